// Installing a bestiary pack from the library page, and playing with its creatures.
import assert from "node:assert/strict";
import { testWithPackMirror } from "./support/pack-mirror.js";
import {
  clickButton,
  clickLocator,
  expectText,
  followLink,
  waitForLoadAfter,
  waitForSocket,
  waitUntil,
} from "./support/page.js";

const MAX_ATTACK_ROLLS = 10;
const NAMES = "#search-results strong";
const ALL_NAMES = ["Cinder Newt", "Fen Stalker", "Hollow Knight"];

function clickInstall(page) {
  const offer = page.locator("#pack-offer");
  return clickLocator(offer.getByRole("button", { name: /^Install/ }));
}

testWithPackMirror(
  "from an empty data directory to a pack's monster hitting a PC",
  async (environment, mirror) => {
    const gm = await environment.openEmptyTable("dnd5e-2014");
    await environment.runCommands("add pc Ana hp=30 ac=1 level=1 count=1");
    await followLink(gm, "Library");
    await gm.waitForLoadState("networkidle");
    assert.equal(mirror.requestCount, 0);

    let finishDownload;
    mirror.secondHalfPermit = new Promise((resolve) => {
      finishDownload = resolve;
    });
    await clickInstall(gm);
    await gm.locator("#pack-offer progress").waitFor();
    finishDownload();
    assert.match(await gm.textContent("#pack-licence"), /OGL|Open Game/);
    assert.match(await gm.textContent("#pack-credit"), /Wizards of the Coast/);
    await clickButton(gm, "Done");
    await expectText(gm, NAMES, ALL_NAMES);

    await followLink(gm, "New encounter");
    await clickButton(gm, "Add Fen Stalker");
    await expectText(gm, "#encounter-verdict strong", "Beyond High");
    await gm.getByLabel("Name", { exact: true }).fill("The ford");
    await waitForLoadAfter(gm, () => clickButton(gm, "Save and start"));
    await waitForSocket(gm);
    environment.screens = [gm];
    await environment.runCommands("set Fen count=20", "set Ana count=1");
    await environment.expectTurn("Fen Stalker");

    await gm
      .getByLabel("Target of the attack")
      .selectOption({ label: "At Ana" });
    const dealButton = gm.getByRole("button", { name: /^Deal \d+/ });
    const rolls = gm.locator("#turn-rolls li");
    // Only a natural 1 misses AC 1.
    for (let rollCount = 1; rollCount <= MAX_ATTACK_ROLLS; rollCount += 1) {
      await clickButton(gm.locator("#stat-panel"), "Bite +4");
      await waitUntil(() => rolls.count(), rollCount);
      if (/at Ana.* hit, for/.test(await rolls.first().textContent())) {
        break;
      }
    }
    const dealText = await dealButton.first().textContent();
    const damage = Number(dealText.match(/\d+/)[0]);
    assert(damage >= 3);
    await clickLocator(dealButton.first());
    const getHitPoints = async () => {
      const { view } = await environment.server.fetchJson("/api/tables/1");
      return view.order.find((row) => row.name === "Ana").hp;
    };
    await waitUntil(getHitPoints, 30 - damage);
  },
);

testWithPackMirror(
  "a changed download installs nothing, and a pack is browsed, picked from and removed",
  async (environment, mirror) => {
    const gm = await environment.openEmptyTable("dnd5e-2014");
    await followLink(gm, "Library");
    const { bytes } = mirror;
    mirror.bytes = Buffer.from(String(bytes).replace("Fen", "Fun"));
    await clickInstall(gm);
    await gm.locator("#pack-offer [role=alert]").waitFor();
    await expectText(gm, NAMES, []);
    mirror.bytes = bytes;
    await clickInstall(gm);
    await clickButton(gm, "Done");

    await clickButton(gm, "Sort by HP");
    await gm.locator("[aria-sort=ascending]").waitFor();
    await clickButton(gm, "Sort by HP");
    await expectText(gm, NAMES, ALL_NAMES.toReversed());
    await gm.getByLabel("CR to").selectOption("1");
    await expectText(gm, NAMES, ["Fen Stalker", "Cinder Newt"]);
    await gm.locator("select[name=type]").selectOption("beast");
    await expectText(gm, NAMES, "Cinder Newt");
    await waitUntil(() => gm.url().includes("type=beast"));
    await gm.reload();
    await expectText(gm, NAMES, "Cinder Newt");

    await clickButton(gm, "Cinder Newt");
    await expectText(gm, ".item-preview a", "Edit a copy");
    assert.match(await gm.textContent(".stat-block"), /Bite/);
    await gm.getByLabel("How many").fill("2");
    await waitForLoadAfter(gm, () => clickButton(gm, "Add to the fight"));
    await waitForSocket(gm);
    await clickButton(gm, "From the library");
    await gm.getByLabel("Search, or say how many").fill("holow knight");
    await gm.keyboard.press("Enter");
    const names = ["Cinder Newt 1", "Cinder Newt 2", "Hollow Knight"];
    await expectText(gm, "#order .row-name", names);

    await followLink(gm, "Library");
    const removeButton = gm.getByRole("button", { name: /^Remove/ });
    await waitForLoadAfter(gm, () => clickLocator(removeButton));
    await expectText(gm, NAMES, []);
    await gm.locator("#pack-offer").waitFor();
  },
);
