// The number of clicks and key presses that the GM needs for a whole fight.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import {
  ACTIVE_NAME,
  ORDER_NAMES,
  expectText,
  getRow,
  waitForSocket,
} from "./support/page.js";

const MAX_SETUP_INPUTS = 54;
const MAX_PLAY_INPUTS = 24;

const ROUNDS = [
  {
    rollKeys: "7\n6\n1\n",
    expectedOrder: ["Josh", "Alice", "Pirate Captain", "Pirates", "Trevor"],
  },
  {
    rollKeys: "3\n1\n8\n",
    expectedOrder: ["Trevor", "Pirate Captain", "Josh", "Pirates", "Alice"],
  },
];

/** Sends clicks and key presses to a page, and counts them. */
class InputCounter {
  #page;
  inputCount = 0;

  constructor(page) {
    this.#page = page;
  }

  async clickElement(selector) {
    await this.#page.click(selector);
    this.inputCount++;
  }

  async pressKeys(keys) {
    for (const key of keys) {
      await this.#page.keyboard.press(key === "\t" ? "Tab" : key);
      this.inputCount++;
    }
  }
}

testInBrowser(
  "Defilar's example takes at most 54 inputs to enter and 24 to play",
  async (environment) => {
    const gm = await environment.openGmPage();
    const setup = new InputCounter(gm);
    await setup.clickElement("[name=rules][value=defilar]");
    await setup.clickElement("text=Make the table");
    await waitForSocket(gm);
    await setup.pressKeys("aJosh\t1\nAlice\t-1\nTrevor\n");
    await setup.clickElement("#add-combatant [value=enemy]");
    await setup.pressKeys("Pirates\nPirate Captain\t5\n");
    await getRow(gm, "Pirate Captain").waitFor();
    assert(
      setup.inputCount <= MAX_SETUP_INPUTS,
      `setup took ${setup.inputCount} inputs`,
    );

    const play = new InputCounter(gm);
    await play.clickElement("#action-start");
    for (const { rollKeys, expectedOrder } of ROUNDS) {
      await gm.locator("#pending-rolls input:focus").waitFor();
      await play.pressKeys(rollKeys);
      await expectText(gm, ORDER_NAMES, expectedOrder);
      for (const name of expectedOrder) {
        await expectText(gm, ACTIVE_NAME, name);
        await play.pressKeys(" ");
      }
    }
    await expectText(gm, "#turn-panel .round-label", "Round 3");
    assert(
      play.inputCount <= MAX_PLAY_INPUTS,
      `play took ${play.inputCount} inputs`,
    );
  },
);
