// The controls of the GM's screen that work the same in every game.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  getButton,
  getRow,
  setAutoRollMode,
  waitUntil,
} from "./support/page.js";
import { START_DEFILAR } from "./support/samples.js";

testInBrowser(
  "hit points, effects, the editor, options and undo",
  async (environment) => {
    const { gm, tv, phones } = await environment.openSampleTable("pathfinder", [
      "Dunmar",
    ]);
    // The phone's second card is that of Dunmar's companion.
    const character = phones[0].locator(".own-character").first();
    const damageInput = gm.getByLabel("Damage or healing for Dunmar");
    await damageInput.pressSequentially("10\n");
    await expectText(character, ".hit-points b", "28");
    await damageInput.fill("3");
    await damageInput.press("Shift+Enter");
    await expectText(character, ".hit-points b", "31");
    await gm.keyboard.press("u");
    await expectText(character, ".hit-points b", "28");

    for (const name of ["Dunmar", "Wenna"]) {
      await gm.getByLabel(`Select ${name}`).check();
    }
    await gm.getByLabel("Amount for the selected").pressSequentially("8\n");
    await expectText(character, ".hit-points b", "20");
    await expectText(getRow(gm, "Wenna"), ".hit-points b", "11");

    await clickButton(gm, "Add an effect to Dunmar");
    await gm.locator("dialog [name=label]").pressSequentially("Shaken\n");
    await expectText(tv, ".tag-effect", "Shaken");
    await gm.getByTitle("End it").click();
    await expectText(tv, ".tag-effect", []);

    await clickButton(gm, "Dunmar");
    await gm.fill("#combatant-form [name=name]", "Dunmar the Bold");
    await environment.runCommands("damage Dunmar 1");
    await clickButton(gm, "Save");
    await expectText(character, "h2", "Dunmar the Bold");
    await expectText(character, ".hit-points b", "19");

    await setAutoRollMode(gm, "none");
    await clickButton(gm, "Start");
    await waitUntil(() => gm.locator("#pending-rolls .roll-entry").count(), 6);

    await gm
      .getByLabel("Command", { exact: true })
      .pressSequentially("damage Nobody 1\n");
    await gm.locator("#error-message", { hasText: "Nobody" }).waitFor();
    assert.equal(await gm.inputValue("#command-bar input"), "damage Nobody 1");
  },
);

testInBrowser(
  "releasing a claim and replacing the links",
  async (environment) => {
    const { gm, tv, phones } = await environment.openSampleTable("defilar", [
      "Ravel",
    ]);
    const [ravel] = phones;
    await clickButton(gm, "Invite players");
    await clickButton(gm, "Release Ravel");
    await getButton(ravel, "Play Ravel").waitFor();
    await clickButton(gm, "Replace the players' links");
    for (const page of [tv, ravel]) {
      await expectText(page, "h1", "That did not open");
    }
    await waitUntil(
      async () =>
        (await gm.getAttribute("#join-link", "href")) !== environment.joinUrl,
    );
    environment.joinUrl = await gm.getAttribute("#join-link", "href");
    await environment.claimCharacter("Ravel");
  },
);

testInBrowser(
  "Space is next turn again once the invitation is closed",
  async (environment) => {
    const { gm } = await environment.openSampleTable("defilar");
    await environment.runCommands(...START_DEFILAR);
    await environment.expectTurn("Ravel");
    await gm.keyboard.press("Space");
    await environment.expectTurn("Odile");
  },
);

testInBrowser("markup in a name is rendered as text", async (environment) => {
  const name = "<img src=x onerror=alert(1)>";
  const { gm } = await environment.openSampleTable("defilar");
  await gm.locator("#add-combatant [name=name]").pressSequentially(`${name}\n`);
  const phone = await environment.claimCharacter(name);
  environment.screens.push(phone);
  await environment.runCommands(
    "start",
    "roll Ravel 1",
    "roll Odile 1",
    "roll Finch 1",
  );
  await clickButton(phone, "8");
  await environment.expectTurn(name);
  await clickButton(gm, name);
  await expectText(gm, "#dialog-title", name);
  await environment.expectTextOnAllScreens("img[src=x]", []);
});

testInBrowser("J and K move between the damage inputs", async (environment) => {
  const { gm } = await environment.openSampleTable("defilar");
  await environment.runCommands(...START_DEFILAR);
  await environment.expectTurn("Ravel");
  await gm.keyboard.type("jjjk");
  const label = await gm.getAttribute("input:focus", "aria-label");
  assert.equal(label, "Damage or healing for Odile");
});

testInBrowser("Tab accepts the first completion", async (environment) => {
  const { gm } = await environment.openSampleTable("defilar");
  const input = gm.getByLabel("Command", { exact: true });
  await input.fill("damage Rav");
  await gm
    .locator("option[value='damage Ravel']")
    .waitFor({ state: "attached" });
  await input.press("Tab");
  assert.equal(await input.inputValue(), "damage Ravel ");
});

testInBrowser(
  "the turn timer is remembered, and expires",
  async (environment) => {
    const { gm } = await environment.openSampleTable("defilar");
    await clickButton(gm, "Options");
    await gm.selectOption("[name=timer]", "60");
    await gm.clock.setFixedTime(0);
    await gm.reload();
    await environment.runCommands(...START_DEFILAR);
    await expectText(gm, "#timer", "1:00");
    await gm.clock.setFixedTime(65_000);
    await expectText(gm, "#timer.is-expired", "0:05 over");

    await clickButton(gm, "Options");
    assert.equal(await gm.inputValue("[name=timer]"), "60");
  },
);
