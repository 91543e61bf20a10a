// Whole fights in Pathfinder and 5e, set up and played through the pages' controls alone.
import assert from "node:assert/strict";
import {
  addCombatant,
  dealDamage,
  enterCheck,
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
  enterRoll,
  expectText,
  getButton,
  getRow,
  setAutoRollMode,
} from "./support/page.js";

async function startFight(gm, facesByName) {
  await setAutoRollMode(gm, "none");
  await clickButton(gm, "Start");
  for (const [name, face] of Object.entries(facesByName)) {
    await enterRoll(gm, name, String(face));
  }
}

/** Ends turns until each of `names` has come up. */
async function advanceTo(environment, gm, ...names) {
  for (const name of names) {
    await clickButton(gm, "Next turn");
    await environment.expectTurn(name);
  }
}

async function addPathfinderCombatants(gm) {
  await addCombatant(
    gm,
    { Name: "Ana", HP: 40, AC: 18 },
    { Saves: { Reflex: 2, CON: 14 } },
  );
  await addCombatant(
    gm,
    { Name: "Bram", HP: 20, AC: 14 },
    { Saves: { Reflex: 1, CON: 12 } },
  );
  await addCombatant(
    gm,
    { Ally: true, Name: "Wolf", HP: 13, AC: 14 },
    { Companion: { "Companion of": "Ana" } },
  );
  await addCombatant(
    gm,
    { Enemy: true, Name: "Troll", HP: "60+3", AC: 16 },
    {
      Saves: { Reflex: 4, CON: 23 },
      Defences: { Regeneration: 5, "Stopped by": "acid, fire" },
      Attacks: { Attack: "Bite", "To hit": "+8", Damage: "1d8+5" },
    },
  );
}

testInBrowser(
  "Pathfinder: regeneration, haste, a companion, bleed, a fireball and a dying PC",
  async (environment) => {
    const gm = await environment.openEmptyTable("pathfinder");
    await addPathfinderCombatants(gm);
    const { tv, phones } = await environment.invitePlayers(gm, ["Ana", "Bram"]);
    const [ana, bram] = phones;
    await startFight(gm, { Ana: 18, Bram: 12, Troll: 5 });

    // Round 1: Bram hastes the party, and the troll's bite makes him bleed.
    await environment.expectTurn("Ana");
    await typeDamage(gm, "Troll", "12+8");
    await expectHitPoints(gm, "Troll", 43);
    await clickButton(ana, "End my turn");
    await expectText(ana, ".turn-alert", "Wolf's turn");
    await clickButton(ana, "End my turn");
    await environment.expectTurn("Bram");
    let dialog = await openDialog(gm, "Effect…");
    await dialog.getByRole("radio", { name: /^Haste/ }).check();
    assert.equal(await getField(dialog, "Lasts").inputValue(), "5");
    await clickButton(gm, "The party");
    await submitDialog(gm, "Add the effect");
    await expectMatch(tv, "#order", /(Haste.*){3}/);
    await expectText(getRow(gm, "Ana"), ".armor-class", "AC 19");
    await expectMatch(getRow(gm, "Ana"), ".row-explanation", /18 \+ 1 Haste/);
    await expectMatch(ana, ".own-condition", /Ref \+3/);

    await advanceTo(environment, gm, "Troll");
    await expectMatch(gm, "#turn-events", /Troll.*5/);
    await expectHitPoints(gm, "Troll", 48);
    await fillFields(gm, { "Target of the attack": "At Bram" });
    await clickLocator(gm.getByRole("button", { name: /^Bite/ }));
    await expectMatch(gm, "#turn-rolls", /Bite.*Bram|Bram.*Bite/);
    await typeDamage(gm, "Bram", 9);
    dialog = await openDialog(gm, "Add an effect to Bram");
    await fillFields(dialog, { Effect: "Bleed" });
    await fillFields(await openSection(dialog, "Damage"), { Damage: 2 });
    await submitDialog(gm, "Add the effect");

    // Round 2: Bram bleeds, and catches Ana and himself in his own fireball.
    await advanceTo(environment, gm, "Ana", "Wolf", "Bram");
    await expectMatch(gm, "#turn-events", /Bleed/);
    await expectHitPoints(tv, "Bram", 9);
    await dealDamage(gm, {
      Amount: 24,
      Save: "Reflex",
      DC: 17,
      Ana: true,
      Bram: true,
      Troll: true,
      fire: true,
    });
    await expectChecks(gm, [
      "Ana: Reflex save, DC 17",
      "Bram: Reflex save, DC 17",
      "Troll: Reflex save, DC 17",
    ]);
    await expectChecks(ana, "Ana: Reflex save");
    // Haste makes Ana's 14 enough.
    await clickButton(ana, "14");
    await expectHitPoints(gm, "Ana", 28);
    await enterCheck(gm, "Troll", 3);
    await expectHitPoints(gm, "Troll", 24);
    await clickButton(gm, "Pass: Bram");
    await environment.expectTextOnAllScreens(
      "#turn-panel .dying-alerts",
      "Bram is dying",
    );
    await expectText(bram, "#player-panel .dying-alerts", "Bram is dying");
    await advanceTo(environment, gm, "Troll");
    await expectMatch(gm, "#turn-events", /regenerat/);
    await expectHitPoints(gm, "Troll", 24);

    // Round 3: Ana stops the bleeding, Bram fails his check, and first aid saves him.
    await advanceTo(environment, gm, "Ana");
    await clickLocator(
      getRow(gm, "Bram").getByRole("button", { name: /^Bleed/ }),
    );
    await advanceTo(environment, gm, "Wolf", "Bram");
    await expectMatch(gm, ".cannot-act", /^Bram cannot act/);
    await expectMatch(bram, ".check-description", /DC 10/);
    await clickButton(bram, "2");
    await expectHitPoints(gm, "Bram", -4);
    await clickButton(gm, "Stabilize Bram");
    await expectText(getRow(tv, "Bram"), ".tag-life", "stable");
    await advanceTo(environment, gm, "Troll");
    await expectHitPoints(gm, "Troll", 29);

    await clickButton(gm, "End the fight");
    await expectMatch(gm, "#turn-events", /Haste/);
    await getRow(gm, "Wolf").waitFor();
    assert.doesNotMatch(await environment.readTraffic(ana), /DC 17|\/63/);
  },
);

async function addFifthEditionCombatants(gm) {
  await addCombatant(
    gm,
    { Name: "Cleric", HP: 30, AC: 18 },
    { Saves: { CON: 14 } },
  );
  await addCombatant(gm, { Name: "Rogue", HP: 20, AC: 15 });
  await addCombatant(
    gm,
    { Enemy: true, Name: "Dragon", HP: 200, AC: 19 },
    { Limited: { Ability: "Legendary", Uses: 3 } },
  );
  const dialog = await openDialog(gm, "Dragon");
  await fillFields(await openSection(dialog, "Limited"), {
    Ability: "Breath",
    Uses: 1,
    "They return": "on a 5 or 6",
  });
  await submitDialog(gm, "Save");
}

testInBrowser(
  "5e: concentration, legendary actions, a recharge and death saves",
  async (environment) => {
    const gm = await environment.openEmptyTable("dnd5e-2014");
    await addFifthEditionCombatants(gm);
    const { tv, phones } = await environment.invitePlayers(gm, [
      "Cleric",
      "Rogue",
    ]);
    const [cleric, rogue] = phones;
    await startFight(gm, { Cleric: 18, Dragon: 12, Rogue: 5 });
    await environment.expectTurn("Cleric");

    const dialog = await openDialog(gm, "Effect…");
    await fillFields(dialog, { Effect: "Bless" });
    assert(await getField(dialog, "Needs concentration").isChecked());
    assert.equal(await getField(dialog, "Lasts").inputValue(), "1");
    await clickButton(gm, "The party");
    await submitDialog(gm, "Add the effect");
    await expectMatch(cleric, ".effect-summaries", /Concentrating on Bless/);

    await clickButton(gm, "Use Legendary, 3 of 3 left: Dragon");
    await clickButton(gm, "Use Legendary, 2 of 3 left: Dragon");
    await expectText(getRow(gm, "Dragon"), ".pips", ["●○○", "●"]);
    await typeDamage(gm, "Cleric", 4);
    await expectMatch(cleric, ".check-description", /DC 10.*1d4/);
    await clickButton(cleric, "12");
    await expectChecks(gm, []);

    await advanceTo(environment, gm, "Dragon");
    const panel = gm.locator("#stat-panel");
    await expectText(panel, ".pips", ["●●●", "●"]);
    await clickLocator(getButton(panel, "Use Breath, 1 of 1 left: Dragon"));
    await dealDamage(gm, { Amount: 22, Cleric: true, Rogue: true });
    await expectMatch(gm, "#checks", /Cleric: Concentration.*DC 11/i);
    await fillFields(cleric, { "Total for Cleric's check": 10 });
    await clickButton(cleric, "Enter : Cleric");
    await expectText(tv, ".tag-effect", []);

    await advanceTo(environment, gm, "Rogue");
    await clickButton(rogue, "1");
    await expectText(tv, ".dying-alerts", "Rogue is dying: 0 passed, 2 failed");
    await advanceTo(environment, gm, "Cleric", "Dragon");
    await enterCheck(gm, "Dragon", 5);
    await expectText(panel, ".pips", ["●●●", "●"]);
    await advanceTo(environment, gm, "Rogue");
    await clickButton(rogue, "20");
    await expectHitPoints(tv, "Rogue", 1);
    await environment.expectTextOnAllScreens(".dying-alerts", []);

    await clickButton(gm, "End the fight");
    await clickButton(gm, "Long rest");
    await expectHitPoints(tv, "Rogue", 20);
    await expectMatch(gm, "#turn-events", /Rogue/);
    assert.doesNotMatch(
      await environment.readTraffic(rogue),
      /Legendary|Breath|recharge/i,
    );
  },
);
