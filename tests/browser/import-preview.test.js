// Correcting an import in its preview, and importing several files at once.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  waitForLoadAfter,
  waitUntil,
} from "./support/page.js";

const ITEM_NAMES = "#search-results strong";

async function openLibrary(environment) {
  const page = await environment.openEmptyTable("pathfinder");
  await page.goto(`${environment.server.url}/library?table=1`, {
    waitUntil: "networkidle",
  });
  return page;
}

/** Picks a file for each entry of `contentsByName`, whose characters are its bytes. */
function pickFiles(page, contentsByName) {
  const files = Object.entries(contentsByName).map(([name, content]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(content, "latin1"),
  }));
  return page.setInputFiles("#import-form [type=file]", files);
}

testInBrowser(
  "a sheet is read in another encoding, corrected, and saved as a party",
  async (environment) => {
    const page = await openLibrary(environment);
    await pickFiles(page, { "us.csv": "Name,HP\nFaerûn,9\nTam,8\nMule,13" });
    const firstName = page.getByLabel("Name of item 1");
    assert.equal(await firstName.inputValue(), "Faerûn");
    await page.getByLabel("Encoding").selectOption("windows-1257");
    await waitUntil(() => firstName.inputValue(), "Faerūn");

    await page.getByLabel("Side of Tam").selectOption("ally");
    await page.getByLabel("Side of all").selectOption("pc");
    await waitUntil(() => page.getByLabel("Side of Tam").inputValue(), "pc");
    await page.getByLabel("Side of Mule").selectOption("ally");
    await page.getByLabel("Also make a party").fill("Heroes");
    await page.getByText("A party of 2 PCs").waitFor();
    // The save carries an edit that no preview has shown yet.
    await page.getByLabel("Name of item 2").fill("Tamsin");
    await clickButton(page, "Save");
    await expectText(page, ITEM_NAMES, ["Heroes", "Faerūn", "Mule", "Tamsin"]);
  },
);

testInBrowser(
  "a corrected paste asks about the name, and the box is emptied once it is saved",
  async (environment) => {
    const page = await openLibrary(environment);
    const pasteBox = page.getByLabel("Or paste");
    await pasteBox.fill("Name,HP\nRat,2");
    await clickButton(page, "Read it");
    await clickButton(page, "Save");
    await clickButton(page, "Done");
    assert.equal(await pasteBox.inputValue(), "");

    await pasteBox.fill("Name,HP\nRat,3");
    await clickButton(page, "Read it");
    await page.getByText("this becomes Rat (2)").waitFor();
    await clickButton(page, "Close");
    assert.equal(await pasteBox.inputValue(), "Name,HP\nRat,3");
    await clickButton(page, "Read it");
    await page.getByLabel("The name Rat is taken").selectOption("Replace");
    await page.getByText("This replaces the library's Rat.").waitFor();
    await clickButton(page, "Save");
    await page.getByText("0 new, 1 updated (Rat)").waitFor();
  },
);

testInBrowser(
  "every one of several files is saved, skipped or named with its fault",
  async (environment) => {
    const page = await openLibrary(environment);
    await pickFiles(page, {
      "a.csv": "Name,HP\nAnt,1",
      "b.csv": "Name,HP\nBat,2",
      "c.pdf": "%PDF-1.7",
      "d.csv": "Name,HP\nDog,4",
      "e.csv": "Name,HP\nEel,5",
    });
    await clickButton(page, "Save");
    await page.getByText("File 2 of 5: b.csv").waitFor();
    await clickButton(page, "Save all 4 files");
    await page.getByText("File 3 of 5: c.pdf").waitFor();
    assert.match(await page.textContent("dialog .notice"), /PDF/);
    await clickButton(page, "Skip this file");
    await clickButton(page, "Save all 2 files");
    await expectText(page, ITEM_NAMES, ["Ant", "Bat", "Dog", "Eel"]);
    assert.equal(await page.locator("#upload-batch li").count(), 5);
  },
);

testInBrowser(
  "saving a combatant under a taken name asks first",
  async (environment) => {
    const gm = await environment.openEmptyTable("pathfinder");
    const body = { name: "Rat", keys: "hp=2" };
    await environment.server.fetchText("/api/library", { body });
    await environment.runCommands("add enemy Rat hp=8");
    await gm.locator(".row-name").click();
    await clickButton(gm, "Save to the library");
    await gm.getByText("Rat (2)").waitFor();
    await waitForLoadAfter(gm, () => clickButton(gm, "Keep both"));
    await environment.runCommands("add Rat (2)");
    await expectText(gm, "#order .row-name", ["Rat", "Rat (2)"]);
  },
);
