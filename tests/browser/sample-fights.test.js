// A fight in each sample game, played through the pages' own controls.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import {
  ACTIVE_NAME,
  ORDER_NAMES,
  clickButton,
  enterRoll,
  expectText,
  getButton,
  getRow,
  setAutoRollMode,
  waitForSocket,
} from "./support/page.js";

testInBrowser(
  "Immortal Freedom: ties, action points and passing",
  async (environment) => {
    const { gm, tv, phones } = await environment.openSampleTable(
      "immortal-freedom",
      ["Isaura", "Tobren"],
    );
    const [isaura, tobren] = phones;
    await setAutoRollMode(gm, "none");
    await clickButton(gm, "Start");
    await isaura.check("[name=d0][value='2']");
    // The last die submits the form, which can be gone before `check` could verify its state.
    await isaura.click("[name=d1][value='4']");
    await enterRoll(gm, "Tobren", "5 1");
    await enterRoll(gm, "Bell Warden", "4 4 3");
    await enterRoll(gm, "Brood", "5 6 3");
    await expectText(tobren, ".turn-alert", "Roll for the tie");
    await clickButton(tobren, "Tobren first");
    await environment.expectTextOnAllScreens(ORDER_NAMES, [
      "Quill",
      "Tobren",
      "Isaura",
      "Bell Warden",
      "Mireling 1",
      "Mireling 2",
      "Maud",
    ]);
    await expectText(tobren, ".turn-alert", "You're on deck");

    await clickButton(gm, "Spend 2: Quill");
    await getRow(tv, "Quill").getByText("1 AP").waitFor();
    await clickButton(gm, "Next turn");
    await expectText(tobren, ".turn-alert", "Your turn");
    assert.match(await tobren.title(), /^Your turn/);
    await clickButton(tobren, "Pass");
    await environment.expectTurn("Isaura");
    await clickButton(tobren, "Go now: Tobren");
    await environment.expectTurn("Tobren");
    await clickButton(tobren, "Spend 3: Tobren");
    await expectText(tobren, ".own-character .tag", "0 AP");
    await clickButton(tobren, "End my turn");
    await environment.expectTurn("Isaura");
    await clickButton(isaura, "End my turn");
    for (const name of ["Bell Warden", "Mireling 1", "Mireling 2", "Maud"]) {
      await environment.expectTurn(name);
      await gm.keyboard.press("Space");
    }
    await environment.expectTextOnAllScreens(
      "#turn-panel .round-label",
      "Round 2",
    );
  },
);

testInBrowser(
  "Defilar: lowering, moving, a new order each round, and the next fight",
  async (environment) => {
    const { gm, phones } = await environment.openSampleTable("defilar", [
      "Ravel",
      "Odile",
    ]);
    const [ravel, odile] = phones;
    const corsairs = ["Corsair 1", "Corsair 2", "Corsair 3"];
    await clickButton(gm, "Start");
    await clickButton(ravel, "7");
    await clickButton(odile, "8");
    await enterRoll(gm, "Finch", "2");
    await environment.expectTextOnAllScreens(ORDER_NAMES, [
      "Ravel",
      "Odile",
      "Captain Scarrow",
      ...corsairs,
      "Finch",
    ]);
    await ravel.getByLabel("Lower Ravel").click();
    await clickButton(ravel, "after Captain Scarrow");
    await environment.expectTextOnAllScreens(ORDER_NAMES, [
      "Odile",
      "Captain Scarrow",
      "Ravel",
      ...corsairs,
      "Finch",
    ]);

    const handle = getRow(gm, "Finch").locator("[data-drag]");
    await handle.press("ArrowUp");
    await environment.expectTextOnAllScreens(ORDER_NAMES, [
      "Odile",
      "Captain Scarrow",
      "Ravel",
      "Corsair 1",
      "Corsair 2",
      "Finch",
      "Corsair 3",
    ]);
    await handle.dragTo(getRow(gm, "Corsair 1"), {
      targetPosition: { x: 200, y: 5 },
    });
    const order = ["Odile", "Captain Scarrow", "Ravel", "Finch", ...corsairs];
    await environment.expectTextOnAllScreens(ORDER_NAMES, order);
    for (const name of order) {
      await environment.expectTurn(name);
      await gm.keyboard.press("Space");
    }
    await environment.expectTextOnAllScreens(
      "#turn-panel .round-label",
      "Round 2",
    );
    await clickButton(odile, "Roll for me");
    await expectText(ravel, ".pending-rollers", "Waiting for Ravel and Finch");
    await clickButton(gm, "Roll the rest");
    await gm.locator(".turn-banner-active").waitFor();

    await clickButton(gm, "End the fight");
    await environment.expectTextOnAllScreens(
      "#turn-panel .round-label",
      "Fight over",
    );
    await gm.check("#add-combatant [value=enemy]");
    await gm.keyboard.type("Kraken\n");
    await getRow(gm, "Kraken").waitFor();
    await gm.click("#action-start");
    await expectText(ravel, ".turn-alert", "Roll initiative");
    await expectText(ravel, ".own-character h2", "Ravel");
  },
);

testInBrowser(
  "Pathfinder: delay and ready, with a hidden monster that is never sent to players",
  async (environment) => {
    const { gm, tv, phones } = await environment.openSampleTable("pathfinder", [
      "Seriel",
      "Wenna",
    ]);
    const [seriel, wenna] = phones;
    await setAutoRollMode(gm, "none");
    await clickButton(gm, "Start");
    await clickButton(seriel, "13");
    await clickButton(wenna, "15");
    await enterRoll(gm, "Dunmar", "9");
    await enterRoll(gm, "Old Grumm", "8");
    await enterRoll(gm, "Raiders", "10");
    await enterRoll(gm, "Lurker", "2");
    await environment.expectTurn("Seriel");
    await clickButton(seriel, "Delay");
    await environment.expectTurn("Wenna");
    await wenna.locator("summary", { hasText: "Ready" }).click();
    await wenna.getByLabel("What it waits for").fill("a goblin moves");
    await clickButton(wenna, "Ready it");
    await environment.expectTurn("Goblin 1");
    await clickButton(wenna, "Fire readied action: Wenna");
    await getButton(gm, "Fire readied action: Wenna").waitFor({
      state: "detached",
    });
    await clickButton(seriel, "Go next: Seriel");
    await environment.expectTextOnAllScreens(
      ".turn-banner-on-deck strong",
      "Seriel",
    );
    await environment.runCommands(
      "damage Lurker 3",
      "effect Lurker Submerged",
      "effect Wenna Cursed hidden=yes",
    );
    for (const name of [
      "Goblin 1",
      "Seriel",
      "Goblin 2",
      "Dunmar",
      "Bramble",
      "Old Grumm",
      "Lurker",
    ]) {
      await expectText(gm, ACTIVE_NAME, name);
      await gm.keyboard.press("Space");
    }
    await environment.expectTextOnAllScreens(
      "#turn-panel .round-label",
      "Round 2",
    );

    for (const page of [tv, seriel, wenna]) {
      await page.reload();
      await waitForSocket(page);
      const traffic = await environment.readTraffic(page);
      assert.match(traffic, /Old Grumm/);
      assert.doesNotMatch(
        traffic,
        new RegExp(
          `Lurker|Submerged|Cursed|${environment.server.gmToken}`,
          "i",
        ),
      );
    }
    await getRow(gm, "Lurker").getByTitle("Reveal").click();
    await getRow(tv, "Lurker").waitFor();
  },
);
