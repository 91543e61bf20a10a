// The stat block beside the GM's turn order, by mouse, touch and keys.
import assert from "node:assert/strict";
import { PHONE, TABLET } from "./support/browser.js";
import {
  expectChecks,
  expectHitPoints,
  expectMatch,
  fillFields,
  getField,
  submitDialog,
} from "./support/combat.js";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  clickLocator,
  expectText,
  getButton,
  getRow,
  tapLocator,
  waitForSocket,
  waitUntil,
} from "./support/page.js";

const NAME = "#stat-panel h2";
const ROLLS = "#turn-rolls li";
/** The order is Old Grumm, Seriel, and then the rest. */
const START_PATHFINDER = [
  "option auto=none",
  "start",
  "set Old count=30",
  "roll Seriel 20",
  "roll Dunmar 9",
  "roll Wenna 12",
  "roll Raiders 10",
  "roll Lurker 2",
];
/** Of twenty rolls, some hit. Each hit deals 7, critical or not. */
const ADD_SWARM = 'add enemy Swarm hp=9 count=40 attack="20 stings:+50:7:x1"';

async function openPathfinderSample(environment) {
  const gm = await environment.openGmPage();
  await gm.click("button[value=pathfinder]");
  await waitForSocket(gm);
  await environment.runCommands(...START_PATHFINDER);
  await expectText(gm, ".turn-banner-active strong", "Old Grumm");
  await expectText(gm, NAME, "Old Grumm");
  return gm;
}

async function openSwarmFight(environment) {
  const gm = await environment.openEmptyTable("pathfinder");
  const addAna = "add pc Ana hp=40 ac=10 count=5";
  await environment.runCommands(ADD_SWARM, addAna, "start");
  await expectText(gm, ".turn-banner-active strong", "Swarm");
  await expectText(gm, NAME, "Swarm");
  return gm;
}

function getPanelButton(page, name) {
  return getButton(page.locator("#stat-panel"), name);
}

testInBrowser(
  "the stat block follows the turn until the GM picks another, and stays current",
  async (environment) => {
    const gm = await openPathfinderSample(environment);
    await gm.keyboard.press("Space");
    await expectText(gm, NAME, "Seriel");

    await clickLocator(getRow(gm, "Old Grumm").locator(".row-numbers"));
    await expectText(gm, NAME, "Old Grumm");
    await environment.runCommands("next", "effect Old Shaken");
    await getPanelButton(gm, "Toll chain +7/+2").waitFor();
    await expectMatch(gm, "#stat-panel .stat-why", /attack.*2 Shaken/);
    await expectMatch(gm, "#stat-panel .stat-why", /Will save.*2 Shaken/);

    await environment.runCommands("remove Old");
    const activeName = await gm.textContent(".turn-banner-active strong");
    await expectText(gm, NAME, activeName);
    await fillFields(gm, { "Whose stat block": "Lurker" });
    await expectText(gm, NAME, "Lurker");
    await fillFields(gm, { "Whose stat block": "Follow the turn" });
    await expectText(gm, NAME, activeName);
  },
);

testInBrowser("every number of a stat block rolls", async (environment) => {
  const gm = await openPathfinderSample(environment);
  for (const [name, pattern, rollCount] of [
    ["Toll chain +9/+4", /Toll chain: .*\+ 9/, 2],
    ["One roll at +4: Toll chain", /Toll chain: .*\+ 4/, 3],
    ["2 Claws +7", /Claws/, 5],
    ["Will +3", /Will save: /, 6],
    ["STR 19 +4", /STR: /, 7],
    ["Intimidate +7", /Intimidate: /, 8],
    ["+11", /\+ 11/, 9],
    ["3d6", /3d6/, 10],
  ]) {
    await clickLocator(getPanelButton(gm, name).first());
    await waitUntil(() => gm.locator(ROLLS).count(), rollCount);
    assert.match(await gm.locator(ROLLS).first().textContent(), pattern);
  }

  await clickLocator(getPanelButton(gm, "Roll hit points: 6d8+18"));
  await expectMatch(gm, "#log", /Old Grumm rolled \d+ hit points/);
  const counterName = "Use Name the toll, 2 of 2 left: Old Grumm";
  await clickLocator(getPanelButton(gm, counterName));
  await expectText(gm, "#stat-panel .pips", ["●", "●○"]);
});

testInBrowser("a DC opens its dialog filled in", async (environment) => {
  const gm = await openPathfinderSample(environment);
  const dialog = gm.locator("dialog[open]");
  await clickButton(gm, "DC 16");
  await fillFields(dialog, { Dunmar: true });
  assert.equal(await getField(dialog, "Amount").inputValue(), "3d6");
  await submitDialog(gm, "Deal the damage");
  await expectMatch(gm, "#checks", /cold damage/);

  await clickButton(gm, "DC 13");
  await fillFields(dialog, { Wenna: true });
  await submitDialog(gm, "Ask for it");
  await expectChecks(gm, [
    "Dunmar: Reflex save, DC 16",
    "Wenna: Will save, DC 13",
  ]);
});

testInBrowser(
  "keys roll an attack and deal its damage",
  async (environment) => {
    const gm = await openSwarmFight(environment);
    for (const key of ["t", "ArrowDown", "Enter", "Enter"]) {
      await gm.keyboard.press(key);
    }
    await expectMatch(gm, ROLLS, /stings at Ana/);
    await gm.keyboard.press("g");
    await expectHitPoints(gm, "Ana", 33);
    await expectText(gm, "#turn-rolls .tag", "dealt");
    await gm.keyboard.press("u");
    await expectText(gm, "#turn-rolls .tag", []);
    await gm.keyboard.press("b");
    await gm.locator(NAME).waitFor({ state: "hidden" });
  },
);

testInBrowser(
  "on a tablet and a phone, a drawer rolls an attack for a target picked afterwards",
  async (environment) => {
    await openSwarmFight(environment);
    for (const [device, expectedHitPoints] of [
      [TABLET, 33],
      [PHONE, 26],
    ]) {
      const page = await environment.openPage(environment.gmUrl, device);
      await tapLocator(getButton(page, "Stat block: Swarm"));
      await tapLocator(getButton(page, "20 stings +50"));
      await page.locator("#turn-rolls .tag").waitFor({ state: "detached" });
      const dealButton = getButton(page, "Deal 7").first();
      await tapLocator(dealButton);
      await expectText(page, "#error-message", "Choose a target first");
      await fillFields(page, { "Target of the attack": "At Ana" });
      await tapLocator(dealButton);
      await expectHitPoints(page, "Ana", expectedHitPoints);
      const getOverflow = (element) =>
        element.scrollWidth - element.clientWidth;
      assert.equal(await page.locator("html").evaluate(getOverflow), 0);
      await page.context().close();
      await environment.runCommands("next", "next");
    }
  },
);
