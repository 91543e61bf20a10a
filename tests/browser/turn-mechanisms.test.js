// Games that order turns by cards, by nomination or by side, on all three screens.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import {
  ORDER_NAMES,
  clickButton,
  expectText,
  getRow,
} from "./support/page.js";

/** Starts a fight of `rulesetId` after `setupCommands`, with phones for Ravel and Odile. */
async function startFight(environment, rulesetId, setupCommands) {
  const screens = await environment.openSampleTable("defilar", [
    "Ravel",
    "Odile",
  ]);
  // Ending the sample's fight removes its enemies.
  await environment.runCommands(
    "option auto=all",
    "start",
    "end",
    "remove Finch",
  );
  await environment.runCommands(
    `rules ${rulesetId} auto=none`,
    ...setupCommands,
    "start",
  );
  return screens;
}

testInBrowser(
  "cards are tapped on a phone and typed by the GM, and a hold carries over",
  async (environment) => {
    const { gm, phones } = await startFight(environment, "savage-worlds", [
      "add enemy Ghoul",
    ]);
    const [ravel, odile] = phones;
    await ravel.getByLabel("K", { exact: true }).check();
    await ravel.getByLabel("hearts").click();
    await clickButton(odile, "Joker");
    await expectText(gm, ".roll-entry strong", "Ghoul");
    await gm.getByLabel("Ghoul drew").pressSequentially("ks\n");
    await environment.expectTextOnAllScreens("#order .card-face", [
      "Joker",
      "K♠",
      "K♥",
    ]);
    await clickButton(odile, "Hold");
    await environment.expectTurn("Ghoul");
    await environment.runCommands("next", "next");
    await environment.expectTextOnAllScreens(
      ".status-message",
      "Draw for initiative",
    );
    await expectText(gm, ".roll-entry strong", ["Ravel", "Ghoul"]);
    await clickButton(gm, "Deal the rest");
    await clickButton(odile, "Go now: Odile");
    await environment.expectTurn("Odile");
  },
);

testInBrowser("a player waits by swapping cards", async (environment) => {
  const { phones } = await startFight(environment, "dragonbane", [
    "add enemy Troll",
    "draw Odile 5",
    "draw Troll 8",
  ]);
  const [ravel] = phones;
  await clickButton(ravel, "2");
  await ravel.getByText("Wait: swap with").click();
  await clickButton(ravel, "8: Troll");
  await environment.expectTextOnAllScreens(ORDER_NAMES, [
    "Troll",
    "Odile",
    "Ravel",
  ]);
  await environment.expectTurn("Troll");
});

testInBrowser(
  "turns are named in popcorn, and taken by side where sides alternate",
  async (environment) => {
    const { gm, phones } = await startFight(environment, "popcorn", [
      "add enemy Orc",
      "roll Ravel 20",
      "roll Odile 1",
      "roll Orc 2",
    ]);
    const [ravel, odile] = phones;
    await clickButton(ravel, "Orc next");
    await environment.expectTurn("Orc");

    await environment.runCommands("rules alternating", "start");
    await environment.expectTextOnAllScreens(
      ".status-message",
      "One of the party goes next",
    );
    await expectText(odile, ".turn-alert", "Your side's turn");
    await clickButton(odile, "Go: Odile");
    await clickButton(odile, "End my turn");
    await environment.expectTextOnAllScreens(
      ".status-message",
      "An enemy goes next",
    );
    assert.equal(
      await getRow(gm, "Ravel")
        .getByRole("button", { name: "Go: Ravel" })
        .count(),
      0,
    );
    await clickButton(gm, "Go: Orc");
    await environment.expectTurn("Orc");
  },
);
