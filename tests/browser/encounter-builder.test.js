// Building, saving and editing encounters with no command syntax.
import assert from "node:assert/strict";
import { PHONE } from "./support/browser.js";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  followLink,
  waitForLoadAfter,
  waitUntil,
} from "./support/page.js";

const CREATURE_TABLE = `Name,CR,Init,HP,AC
<b>Imp</b>,1/3,+6,6 (1d10+1),16
Enemy Archer,1,+3,11,14
Guard #2,,+1,9,15`;
const VERDICT = "#encounter-verdict > *";

async function openBuilder(environment) {
  const gm = await environment.openEmptyTable("pathfinder");
  await environment.runCommands("add pc Ana", "add pc Bo");
  await environment.server.fetchText("/api/import", { body: CREATURE_TABLE });
  await followLink(gm, "Library");
  await followLink(gm, "New encounter");
  await gm.waitForLoadState("networkidle");
  return gm;
}

async function listEncounters({ server }) {
  return (await server.fetchJson("/api/library?kind=encounter")).items;
}

async function saveDraft(page) {
  await expectText(page, "#save-state", "Not saved");
  await clickButton(page, "Save");
  await expectText(page, "#save-state", "Saved");
}

testInBrowser(
  "an encounter is built, rated, saved, reopened and started",
  async (environment) => {
    const gm = await openBuilder(environment);
    for (const name of ["<b>Imp</b>", "<b>Imp</b>", "Enemy Archer"]) {
      await clickButton(gm, `Add ${name}`);
    }
    await expectText(gm, VERDICT, "CR 2 · 670 XP");
    await gm.getByLabel("Party size").fill("4");
    await gm.getByLabel("Party level").fill("2");
    await expectText(gm, VERDICT, ["Average", "CR 2 · 670 XP · 167 XP each"]);
    await clickButton(gm, "One more <b>Imp</b>");
    await expectText(gm, "#budgets [aria-current] strong", "Challenging");
    await gm.getByLabel("Roll hit points").check();
    await clickButton(gm, "Add Guard #2");
    await expectText(gm, "#difficulty-notes li", [
      "Not counted, with no CR: Guard #2.",
    ]);
    await gm.getByLabel("Name", { exact: true }).fill("The gate");
    await saveDraft(gm);

    await followLink(gm, "Library");
    await gm.getByRole("button", { name: /^The gate/ }).click();
    await followLink(gm, "Edit");
    await expectText(gm, "#encounter-verdict strong", "Challenging or harder");
    assert(await gm.getByLabel("Roll hit points").isChecked());
    await gm.getByLabel("Name of Enemy Archer").fill("Sergeant");
    const guardRow = gm.locator(".member").last();
    await guardRow.getByLabel("Side").selectOption("ally");
    await guardRow.getByLabel("Hidden").check();
    await waitForLoadAfter(gm, () => clickButton(gm, "Save and start"));

    const { view } = await environment.server.fetchJson("/api/tables/1");
    const findRow = (name) => view.order.find((row) => row.name === name);
    assert.equal(findRow("Sergeant").hp, 11);
    assert.equal(findRow("Guard #2").side, "ally");
    assert.equal(findRow("Guard #2").hidden, true);
    assert(findRow("<b>Imp</b> 3").hp <= 11);
    assert.equal((await listEncounters(environment)).length, 1);
  },
);

testInBrowser(
  "unsaved work survives a search, another save and leaving the page",
  async (environment) => {
    const gm = await openBuilder(environment);
    await clickButton(gm, "Add Enemy Archer");
    await gm.getByLabel("How many Enemy Archer").fill("1d4+");
    await gm.locator(".member [role=alert]").waitFor();
    await gm.getByLabel("Name", { exact: true }).fill("Half do");
    await gm.getByLabel("Search").fill("guard");
    await expectText(gm, "#search-results strong", "Guard #2");
    const body = { name: "Rat", keys: "hp=4" };
    await environment.server.fetchText("/api/library", { body });
    await followLink(gm, "Library");
    await followLink(gm, "New encounter");
    const listValues = () =>
      gm
        .locator("#encounter-fields [name=name], .member-main input")
        .evaluateAll((inputs) => inputs.map((input) => input.value));
    await waitUntil(listValues, ["Half do", "Enemy Archer", "1d4+"]);

    await waitForLoadAfter(gm, () => clickButton(gm, "Discard changes"));
    await gm.waitForLoadState("networkidle");
    assert.deepEqual(await listValues(), [""]);
  },
);

testInBrowser(
  "editing a typed encounter on a phone changes only what was edited",
  async (environment) => {
    await environment.openEmptyTable("pathfinder");
    const members = `enemy Ogre init=+12/-8 hp=4d8+12 with=Deafened hidden=yes
      enemy Worg x1d4+1 owner=Ogre note="Flees # early" speed=3
      ally Scout x1 alias=Stranger
      event "Rising tide" count=10
      enemy Extra`;
    const body = { name: "Old ford", members };
    await environment.server.fetchText("/api/library", { body });
    const [expected] = await listEncounters(environment);
    expected.prepared.name = "New ford";
    expected.prepared.members.pop();

    const phone = await environment.openPage(environment.gmUrl, PHONE);
    await followLink(phone, "Library");
    await phone.waitForLoadState("networkidle");
    await phone.getByRole("button", { name: /^Old ford/ }).tap();
    await followLink(phone, "Edit");
    await phone.waitForLoadState("networkidle");
    await clickButton(phone, "Remove Extra");
    await phone.getByLabel("Name", { exact: true }).fill("New ford");
    await saveDraft(phone);
    const [actual] = await listEncounters(environment);
    assert.deepEqual(actual.prepared, expected.prepared);
    assert.equal(actual.table, undefined);
  },
);
