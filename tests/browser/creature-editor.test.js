// The form that writes and edits a library creature.
import assert from "node:assert/strict";
import { PHONE } from "./support/browser.js";
import { expectMatch, fillFields, getField } from "./support/combat.js";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  clickLocator,
  expectText,
  followLink,
  getButton,
  tapLocator,
  waitForLoadAfter,
  waitForSocket,
  waitUntil,
} from "./support/page.js";

function getGroup(scope, name) {
  return scope.getByRole("group", { name, exact: true });
}

/** Presses the button `buttonName`, and fills in the row that it adds. */
async function addRow(page, buttonName, rowName, values) {
  await clickButton(page, buttonName);
  await fillFields(getGroup(page, rowName).first(), values);
}

function saveCreature(page) {
  return waitForLoadAfter(page, () => clickButton(page, "Save"));
}

async function openEditor(environment, page, query) {
  await page.goto(`${environment.server.url}/creature?${query}`);
  await page.waitForLoadState("networkidle");
}

async function listLibrary(environment) {
  const { items } = await environment.server.fetchJson("/api/library");
  return items.map((item) => item.creature);
}

testInBrowser(
  "a new creature has its errors beside their fields, and then joins a fight",
  async (environment) => {
    const gm = await environment.openEmptyTable("pathfinder");
    await openEditor(environment, gm, "table=1");
    await fillFields(gm, { Name: "<b>Eel</b>", CR: "1/2", HP: -5, DEX: 15 });
    await addRow(gm, "Add a feat or trait", "trait 1", {
      "Feat or trait": "Improved Initative",
    });
    await addRow(gm, "Add an attack", "attack 1", {
      Attack: "Bite",
      "To hit": "+4",
      Damage: "1d6+1",
    });
    await addRow(gm, "Add a limited use", "limited use 1", {
      Ability: "Jolt",
      Uses: 2,
      "They return": "after a long rest",
    });
    await addRow(gm, "Add a section", "section 1", {
      Heading: "Offense",
      Label: "Jolt",
      Text: "It deals 2d6 electricity damage (Reflex DC 12 half).",
    });
    await addRow(gm, "Show an attack or a use here", "link 1", {
      "Shown here": "Jolt (uses)",
    });
    await expectMatch(gm, "#creature-preview", /Bite \+4.*Offense.*●●/s);

    await clickButton(gm, "Save");
    await expectText(gm, "#field-hp .field-error", "this is 0 or more, not -5");
    await expectMatch(
      getGroup(gm, "trait 1"),
      ".field-error",
      /did you mean `Improved Initiative`/,
    );
    assert.deepEqual(await listLibrary(environment), []);
    await fillFields(gm, { "Feat or trait": "improved initiative", HP: 9 });
    await waitForLoadAfter(gm, () => gm.keyboard.press("Enter"));

    await environment.runCommands("add @1");
    await followLink(gm, "Back to the fight");
    await expectText(gm, "#stat-panel h2", "<b>Eel</b>");
    await expectMatch(gm, ".stat-vitals", /HP 9.*Init \+6/);
    await getButton(gm, "DC 12").waitFor();
  },
);

testInBrowser(
  "a combatant's stat block leads to the editor, which loses nothing of it",
  async (environment) => {
    const gm = await environment.openGmPage();
    await gm.click("button[value=dnd5e]");
    await waitForSocket(gm);
    await environment.server.fetchText("/api/tables/1/saves", {
      body: { kind: "creature", name: "Lantern Drake" },
    });
    const [original] = await listLibrary(environment);

    await followLink(gm, "Edit a copy for the library");
    await gm.waitForLoadState("networkidle");
    await clickButton(gm, "Save");
    await expectMatch(gm, "#field-name", /has a creature of this name/);
    await fillFields(gm, { Name: "Twin" });
    await saveCreature(gm);
    const twin = { ...original, name: "Twin" };
    assert.deepEqual(await listLibrary(environment), [original, twin]);

    await openEditor(environment, gm, "copy=@2");
    await fillFields(gm, { CR: 5 });
    await clickButton(gm, "Save");
    await fillFields(gm, { "Replace the one in the library": true });
    await saveCreature(gm);
    twin.details = { ...twin.details, cr: "5" };
    assert.deepEqual(await listLibrary(environment), [original, twin]);

    await openEditor(environment, gm, "item=2");
    await waitForLoadAfter(gm, () => clickButton(gm, "Delete: Twin"));
    await expectText(gm, "#undo-message", "Deleted: Twin");
  },
);

testInBrowser(
  "on a phone, rows move and go, and a change of game keeps what was typed",
  async (environment) => {
    await environment.server.fetchText("/api/library", {
      body: {
        name: "Eel",
        keys: "fort=3 attack=Bite:+1:1 attack=Tail:+2:2 attack=Zap:+3:3",
      },
    });
    const phone = await environment.openPage(environment.gmUrl, PHONE);
    await openEditor(environment, phone, "item=1");
    await fillFields(getGroup(phone, "attack 3"), { Attack: "Jolt" });
    await tapLocator(getButton(phone, "Move attack 3 up"));
    const getName = () =>
      getField(getGroup(phone, "attack 2"), "Attack").inputValue();
    await waitUntil(getName, "Jolt");
    await tapLocator(getButton(phone, "Remove attack 1"));
    await waitUntil(getName, "Tail");
    await fillFields(phone, { Game: "D&D 5e (2014)" });
    await fillFields(phone, { "DEX save": 4 });
    const getOverflow = (element) => element.scrollWidth - element.clientWidth;
    assert.equal(await phone.locator("html").evaluate(getOverflow), 0);
    await waitForLoadAfter(phone, () => clickLocator(getButton(phone, "Save")));

    const [eel] = await listLibrary(environment);
    assert.equal(
      eel.keys,
      "dex_save=4 fort=3 attack=Jolt:+3:3 attack=Tail:+2:2",
    );
  },
);
