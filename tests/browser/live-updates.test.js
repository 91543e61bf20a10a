// Concurrent commands, updates during typing, and reconnection.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import { clickButton, expectText, getButton } from "./support/page.js";
import { START_DEFILAR } from "./support/samples.js";

testInBrowser("four concurrent rolls are all applied", async (environment) => {
  const { phones } = await environment.openSampleTable("defilar", [
    "Ravel",
    "Odile",
    "Finch",
  ]);
  await environment.runCommands("add pc Wren", "remove Captain", "start");
  phones.push(await environment.claimCharacter("Wren"));
  const faces = ["8", "8", "6", "5"];
  const buttons = phones.map((phone, index) => getButton(phone, faces[index]));
  await Promise.all(buttons.map((button) => button.waitFor()));
  await Promise.all(buttons.map((button) => button.dispatchEvent("click")));
  await environment.expectTextOnAllScreens("#order .side-pc .row-name", [
    "Ravel",
    "Odile",
    "Finch",
    "Wren",
  ]);
  await environment.expectTurn("Ravel");
});

testInBrowser(
  "every screen recovers from a killed server",
  async (environment) => {
    const { phones } = await environment.openSampleTable("defilar", [
      "Ravel",
      "Odile",
    ]);
    const [ravel, odile] = phones;
    await environment.runCommands(...START_DEFILAR);
    await environment.expectTurn("Ravel");
    await environment.killServer();
    await environment.expectTextOnAllScreens(
      "#offline-banner:visible",
      "Offline. Trying to reconnect…",
    );
    await clickButton(ravel, "End my turn");
    await expectText(ravel, "#error-message", "Offline, so nothing was sent");
    await environment.startServer();
    await environment.runCommands("next");
    await environment.expectTurn("Odile");
    await environment.expectTextOnAllScreens("#offline-banner:visible", []);
    await clickButton(odile, "End my turn");
    await environment.expectTurn("Captain Scarrow");
  },
);

testInBrowser(
  "typing survives updates, even one that moves the row",
  async (environment) => {
    const { gm, tv, phones } = await environment.openSampleTable("defilar", [
      "Finch",
    ]);
    const [finch] = phones;
    await environment.runCommands(...START_DEFILAR);
    await environment.expectTurn("Ravel");
    await gm.fill("#add-combatant [name=name]", "Half a na");
    await gm.getByLabel("Damage or healing for Finch").pressSequentially("1");
    await finch.getByText("Hit points and effects").click();
    await finch.locator("[name=label]").pressSequentially("Ble");
    await environment.runCommands(
      "move Finch after Ravel",
      "heal Finch 1",
      "next",
    );
    await environment.expectTurn("Finch");
    await gm.keyboard.type("2\n");
    await expectText(finch, ".own-character .hit-points b", "6");
    await finch.keyboard.type("ssed\n");
    await expectText(tv, ".tag-effect", "Blessed");
    assert.equal(
      await gm.inputValue("#add-combatant [name=name]"),
      "Half a na",
    );
  },
);
