// The controls for checks, damage, effects and time, by keyboard and by touch.
import assert from "node:assert/strict";
import { TABLET } from "./support/browser.js";
import {
  addCombatant,
  expectChecks,
  expectHitPoints,
  expectMatch,
  fillFields,
  getField,
  openDialog,
  openSection,
  submitDialog,
  typeDamage,
} from "./support/combat.js";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  clickLocator,
  expectText,
  getButton,
  getRow,
  pressKeys,
  tapLocator,
  waitForSocket,
} from "./support/page.js";

const PATHFINDER_FIGHT = [
  "option auto=none",
  "add pc Ana hp=40 ac=18 ref=2 will=1 con=14 count=20",
  "add pc Bram hp=30 ac=14 ref=5 count=15",
  "add enemy Imp hp=50 ac=17 will=3 resist=fire:10 attack=Sting:+8:1d4 count=10",
  "start",
];

async function openPathfinderFight(environment, characterNames = []) {
  const gm = await environment.openEmptyTable("pathfinder");
  await environment.runCommands(...PATHFINDER_FIGHT);
  const screens = await environment.invitePlayers(gm, characterNames);
  await environment.expectTurn("Ana");
  return screens;
}

/** Presses Tab until `locator` has the focus. */
async function tabTo(page, locator) {
  const maxTabCount = 60;
  const isFocused = () => locator.evaluate((node) => node.matches(":focus"));
  for (let tabCount = 0; !(await isFocused()); tabCount++) {
    assert(tabCount < maxTabCount, `Tab does not reach ${locator}`);
    await page.keyboard.press("Tab");
  }
}

/** Presses the shortcut `key`, and returns the dialog that it opens. */
async function openDialogByKey(gm, key) {
  await gm.keyboard.press(key);
  const dialog = gm.locator("dialog[open]");
  await dialog.waitFor();
  return dialog;
}

async function chooseByKeys(gm, locator) {
  await tabTo(gm, locator);
  await gm.keyboard.press("Space");
}

testInBrowser("a turn is run by keys alone", async (environment) => {
  const { gm } = await openPathfinderFight(environment);
  let dialog = await openDialogByKey(gm, "d");
  await pressKeys(gm, "20\tR\t15");
  await chooseByKeys(gm, getField(dialog, "fire"));
  await chooseByKeys(gm, getButton(dialog, "The party"));
  await tabTo(gm, getField(dialog, "Ana"));
  await gm.keyboard.press("Enter");
  await dialog.waitFor({ state: "hidden" });
  await pressKeys(gm, "p13\t9\n");
  await expectHitPoints(gm, "Ana", 30);
  await expectHitPoints(gm, "Bram", 10);

  dialog = await openDialogByKey(gm, "s");
  await chooseByKeys(gm, getButton(dialog, "The enemies"));
  await gm.keyboard.press("Tab");
  await gm.keyboard.press("Enter");
  await expectChecks(gm, "Imp: Fortitude save");
  await pressKeys(gm, "p\n");
  await expectChecks(gm, []);

  dialog = await openDialogByKey(gm, "x");
  await pressKeys(gm, "daze\t ");
  await chooseByKeys(gm, getField(dialog, "Bram"));
  await gm.keyboard.press("Enter");
  await dialog.waitFor({ state: "hidden" });
  await gm.keyboard.press("Space");
  await expectText(gm, ".cannot-act", "Bram cannot act: Dazed");
  await gm.keyboard.press("Space");
  await environment.expectTurn("Imp");

  await expectText(gm, "#stat-panel h2", "Imp");
  await pressKeys(gm, "tAt B\n\n");
  await expectMatch(gm, "#turn-rolls", /Sting.*Bram|Bram.*Sting/);
  await gm.keyboard.press("i");
  await gm.locator("[name=formula]:focus").waitFor();
  await pressKeys(gm, "3d6\n");
  await expectMatch(gm, "#turn-rolls", /3d6 \(/);
});

testInBrowser("a turn is run by touch alone", async (environment) => {
  const { phones } = await openPathfinderFight(environment, ["Ana"]);
  const [ana] = phones;
  const gm = await environment.openPage(environment.gmUrl, TABLET);
  await waitForSocket(gm);
  const dialog = gm.locator("dialog");
  for (const name of ["Bram", "Imp"]) {
    await tapLocator(getField(gm, `Select ${name}`));
  }
  await gm.getByLabel("Amount for the selected").fill("30");
  await tapLocator(getButton(gm, "Damage…"));
  await tapLocator(getField(dialog, "Half for Bram"));
  await tapLocator(getField(dialog, "fire"));
  await tapLocator(getButton(dialog, "Deal the damage"));
  await expectHitPoints(gm, "Bram", 15);
  await expectHitPoints(gm, "Imp", 30);
  await gm.locator("#selection-form").waitFor({ state: "hidden" });

  await tapLocator(getButton(gm, "Save…"));
  await tapLocator(getField(dialog, "Will"));
  await tapLocator(getButton(dialog, "The party"));
  await tapLocator(getButton(dialog, "Ask for it"));
  await tapLocator(getButton(gm, "Skip: Bram"));
  await expectText(ana, ".turn-alert", "Your turn");
  await tapLocator(getButton(ana, "Roll for me : Ana"));
  await expectChecks(gm, []);

  await tapLocator(ana.locator("#dice summary"));
  await tapLocator(getButton(ana, "d8"));
  await expectMatch(ana, "#table-log :first-child", /Ana.*d8/);
});

testInBrowser(
  "a typed die survives updates, and is never replaced or misdirected",
  async (environment) => {
    const { gm } = await openPathfinderFight(environment);
    await environment.runCommands(
      "damage Bram Ana 10 save=ref:15",
      "ask Ana will dc=12",
    );
    const die = getField(gm, "Die for Ana's check");
    await die.fill("13");
    await environment.runCommands("check Bram pass", "next");
    await environment.expectTurn("Bram");
    assert.equal(await getButton(gm, "Roll : Ana").count(), 0);

    await fillFields(gm, { "Total for Ana's check": 4 });
    await clickButton(gm, "Enter : Ana");
    await expectMatch(gm, "#error-message", /not both/);
    await fillFields(gm, { "Total for Ana's check": "" });
    await clickButton(gm, "Enter : Ana");
    await expectHitPoints(gm, "Ana", 35);
    await expectChecks(gm, "Ana: Will save, DC 12");

    await die.pressSequentially("99\n");
    await gm.locator("#error-message").waitFor();
    assert.equal(await die.inputValue(), "99");
    await environment.runCommands("ask Ana ref", "check Ana skip");
    await expectChecks(gm, "Ana: Reflex save");
    assert.equal(await die.inputValue(), "");
  },
);

testInBrowser(
  "a suggestion follows the effect, and never replaces what was typed",
  async (environment) => {
    const { gm } = await openPathfinderFight(environment);
    const dialog = await openDialog(gm, "Add an effect to Ana");
    const [duration, unit, until, value] = [
      "duration",
      "unit",
      "until",
      "value",
    ].map((name) => dialog.locator(`[name=${name}]`));

    await fillFields(dialog, { Effect: "charge" });
    assert.equal(await until.inputValue(), "start:@1");
    await fillFields(dialog, { Effect: "Heroism" });
    await value.fill("7");
    assert.equal(await until.inputValue(), "");
    assert.equal(await duration.inputValue(), "70");
    assert.equal(await unit.inputValue(), "minutes");
    await duration.fill("3");
    await fillFields(dialog, { Effect: "Mage Armor" });
    assert.equal(await duration.inputValue(), "3");
    assert.equal(await unit.inputValue(), "minutes");
    assert.equal(await value.inputValue(), "7");
  },
);

testInBrowser(
  "an incomplete dialog says what is missing, and keeps its input",
  async (environment) => {
    const { gm } = await openPathfinderFight(environment);
    const dialog = await openDialog(gm, "Damage…");
    await fillFields(dialog, { Amount: "2d", DC: 15 });
    for (const [expectedError, correction] of [
      [/which save/, { Save: "Reflex" }],
      [/one target/, { Imp: true }],
      [/2d/, { Amount: "2d6" }],
    ]) {
      await clickButton(gm, "Deal the damage");
      await expectMatch(gm, "#error-message", expectedError);
      await fillFields(dialog, correction);
    }
    await submitDialog(gm, "Deal the damage");
    await expectChecks(gm, "Imp: Reflex save, DC 15");
  },
);

testInBrowser(
  "the editor applies every section, and takes each part back",
  async (environment) => {
    const { gm, tv } = await openPathfinderFight(environment);
    const dialog = await openDialog(gm, "Imp");
    await fillFields(await openSection(dialog, "Companion"), {
      "The table knows it as": "Small cat",
      "Leaves after rounds": 3,
    });
    // What was typed in a section is sent even if that has been closed again.
    await openSection(dialog, "Companion");
    await fillFields(await openSection(dialog, "Defences"), {
      "Immune to": "poison, cold",
      DR: 5,
      "Bypassed by": "good or silver",
      "Fast healing": 2,
      Evasion: true,
    });
    await clickButton(gm, "Apply: Defences and traits");
    await getRow(tv, "Small cat").waitFor();
    await expectMatch(getRow(gm, "Imp"), ".row-body", /DR 5\/good or silver/);

    const tags = dialog.locator("[id^=section-Defences] .tag");
    for (let tagCount = 6; tagCount > 0; tagCount--) {
      await tags.nth(tagCount - 1).waitFor();
      await clickLocator(tags.first());
      await tags.nth(tagCount - 1).waitFor({ state: "detached" });
    }
    await submitDialog(gm, "Save");
    await environment.runCommands("damage Imp 10 type=fire type=slashing");
    await expectHitPoints(gm, "Imp", 40);
    await expectMatch(getRow(gm, "Imp"), ".tag-line", /leaves after/);
  },
);

testInBrowser(
  "a row's numbers say why they differ, and attack outside its turn",
  async (environment) => {
    const { gm } = await openPathfinderFight(environment);
    await environment.runCommands("effect Imp Prone", "effect Imp Shaken");
    await clickLocator(getRow(gm, "Imp").locator(".row-numbers"));
    const panel = gm.locator("#stat-panel");
    await expectMatch(panel, ".stat-why", /Will save.*2 Shaken/);
    await expectMatch(panel, ".effect-summaries", /ranged/i);
    await clickLocator(panel.getByRole("button", { name: /^Sting \+2/ }));
    await expectMatch(gm, "#turn-rolls", /Sting/);
  },
);

testInBrowser(
  "Pathfinder 2e shows values, and offers four degrees",
  async (environment) => {
    const gm = await environment.openEmptyTable("pathfinder2e");
    await environment.runCommands(
      "add pc Ana hp=20 count=20",
      "start",
      "effect Ana Frightened value=2",
      "damage Ana 11 save=ref:20",
    );
    const { tv } = await environment.invitePlayers(gm);
    await expectText(tv, ".tag-effect", "Frightened 2");
    await clickButton(gm, "Crit fail: Ana");
    await expectText(tv, ".dying-alerts", "Ana is dying 2");
  },
);

testInBrowser(
  "copies, hit points and rounds accept a formula",
  async (environment) => {
    const { gm } = await openPathfinderFight(environment);
    await addCombatant(gm, {
      Enemy: true,
      Name: "Rat",
      HP: "24/4",
      "How many": "1d2 + 1",
    });
    await expectHitPoints(gm, "Rat 2", 6);
    const dialog = await openDialog(gm, "Add an effect to Bram");
    await fillFields(dialog, { Effect: "Shaken", Lasts: "2+1" });
    await submitDialog(gm, "Add the effect");
    await expectText(getRow(gm, "Bram"), ".tag-effect small", "3 rounds");
  },
);

testInBrowser("waiting says what ended", async (environment) => {
  const { gm } = await openPathfinderFight(environment);
  await environment.runCommands("effect Ana Heroism minutes=10", "end");
  await clickLocator(gm.locator("#wait summary"));
  await fillFields(gm, { "How long to wait": 9 });
  await clickButton(gm, "Let it pass");
  await expectMatch(gm, "#turn-events", /Heroism/);
  await expectText(gm, "#order .tag-effect", []);
});

testInBrowser(
  "a player is sent neither a GM-only effect nor an NPC's numbers",
  async (environment) => {
    const { gm, tv, phones } = await openPathfinderFight(environment, ["Ana"]);
    await environment.runCommands(
      'set Imp alias="Small cat" counter=Augury:1:long',
      "effect Ana Hexed hidden=yes damage=1 save=will:23",
    );
    for (const page of [tv, ...phones]) {
      await getRow(page, "Small cat").waitFor();
    }
    await typeDamage(gm, "Imp", 7);
    await expectHitPoints(gm, "Imp", 43);
    await environment.runCommands("ask Imp will", "next", "next");
    await environment.runCommands("attack Imp Sting", "dice 7d12", "next");
    await environment.expectTurn("Ana");
    for (const page of [tv, ...phones]) {
      await page.reload();
      await waitForSocket(page);
      assert.doesNotMatch(
        await environment.readTraffic(page),
        /Hexed|Augury|Sting|7d12|DC 23|43\/50|Will save/,
      );
    }
  },
);

for (const sampleId of ["immortal-freedom", "defilar"]) {
  testInBrowser(`${sampleId} has no combat controls`, async (environment) => {
    const { gm, phones } = await environment.openSampleTable(sampleId);
    const selector =
      "#turn-tools, #dice, #wait, #long-rest, #turn-details, .row-numbers, [data-key=m]";
    const rows = gm.locator(".order-row.side-pc .row-name");
    phones.push(
      await environment.claimCharacter(await rows.first().innerText()),
    );
    for (const [line, roundText] of [
      ["option auto=all", "Getting ready"],
      ["start", "Round 1"],
      ["end", "Fight over"],
    ]) {
      await environment.runCommands(line);
      for (const page of [gm, ...phones]) {
        await expectText(page, "#turn-panel .round-label", roundText);
        await expectText(page, selector, []);
      }
    }
  });
}
