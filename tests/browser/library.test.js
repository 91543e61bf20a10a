// Importing creatures into the library, and using them in fights.
import assert from "node:assert/strict";
import fs from "node:fs";
import { testInBrowser } from "./support/environment.js";
import {
  ACTIVE_NAME,
  clickButton,
  enterRoll,
  expectText,
  followLink,
  waitForSocket,
} from "./support/page.js";

const STAT_BLOCK = `Bog Imp CR 1
XP 400
NE Small fey
Init +6; Senses low-light vision; Perception +4
DEFENSE
AC 14, touch 13, flat-footed 12 (+2 Dex, +1 natural, +1 size)
hp 9 (2d6+2)
STATISTICS
Str 8, Dex 15, Con 12, Int 7, Wis 10, Cha 9
Feats Improved Initiative`;

/** Drops a file with this `name` and `content` on `page`. */
function dropFile(page, name, content) {
  return page.evaluate(
    (file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.content], file.name));
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true }),
      );
    },
    { name, content },
  );
}

testInBrowser(
  "a pasted stat block is shown, saved, added three times and takes its turn",
  async (environment) => {
    const { gm } = await environment.openSampleTable("pathfinder", ["Dunmar"]);
    await environment.runCommands("option auto=none", "start", "roll", "end");
    await followLink(gm, "Library");
    await gm.getByLabel("Or paste").fill(STAT_BLOCK);
    await clickButton(gm, "Read it");
    assert.equal(await gm.getByLabel("Name of item 1").inputValue(), "Bog Imp");
    await expectText(gm, ".import-table td:nth-child(n + 3)", [
      "+6",
      "15",
      "9",
      "14",
    ]);
    await expectText(gm, "#search-results strong", []);
    await clickButton(gm, "Save");
    await expectText(gm, "#search-results strong", "Bog Imp");
    await clickButton(gm, "Done");

    await followLink(gm, "Back to the fight");
    await waitForSocket(gm);
    await gm.keyboard.press("l");
    await gm
      .getByLabel("Search, or say how many")
      .pressSequentially("3 bog imps");
    await expectText(gm, "#search-results button", "Add 3");
    await gm.keyboard.press("Enter");
    await gm.locator("dialog[open]").waitFor({ state: "detached" });
    await clickButton(gm, "Start");
    await enterRoll(gm, "Bog Imp 2", "20");
    await environment.runCommands(
      "roll Seriel 1",
      "roll Dunmar 2",
      "roll Wenna 5",
      'roll "Bog Imp 1" 10',
      'roll "Bog Imp 3" 11',
    );
    await environment.expectTurn("Bog Imp 2");
    await expectText(
      gm,
      ".order-row.is-active .row-count",
      "26: move Bog Imp 2",
    );
    await expectText(gm, ".order-row.is-active .armor-class", "AC 12");
  },
);

testInBrowser(
  "a dropped table fills the library, and a prepared fight starts in one click beside a paused one",
  async (environment) => {
    const { gm } = await environment.openSampleTable("defilar");
    await environment.runCommands("start", "roll");
    const activeName = await gm.textContent(ACTIVE_NAME);
    const library = await environment.openGmPage();
    await followLink(library, "Library");
    await library.getByLabel("Or paste").waitFor();
    await library.waitForLoadState("networkidle");
    await dropFile(
      library,
      "pests.csv",
      "Name;Score;HP\n<b>Rat</b>;9;2\nBat;many;1",
    );
    assert.match(
      await library.textContent("dialog .notice"),
      /Line 3 \(Bat\) is left out/,
    );
    await clickButton(library, "Save");
    await clickButton(library, "Done");
    await followLink(library, "New encounter");
    await library.waitForLoadState("networkidle");
    await clickButton(library, "Add <b>Rat</b>");
    await clickButton(library, "One more <b>Rat</b>");
    await library.getByLabel("Name", { exact: true }).fill("Cellar");
    await clickButton(library, "Save");
    await expectText(library, "#save-state", "Saved");
    await followLink(library, "Library");

    await gm.reload();
    await waitForSocket(gm);
    await clickButton(gm, "Cellar");
    await environment.expectTextOnAllScreens(
      ".order-row.side-enemy .row-name",
      ["<b>Rat</b> 1", "<b>Rat</b> 2"],
    );
    await environment.expectTextOnAllScreens(
      ".status-message",
      "Roll initiative",
    );
    await clickButton(gm, "Fights");
    await gm.getByRole("button", { name: /^Resume/ }).click();
    await environment.expectTurn(activeName);

    const [download] = await Promise.all([
      library.waitForEvent("download"),
      library.getByText("Export everything").click(),
    ]);
    const exportJson = fs.readFileSync(await download.path(), "utf8");
    assert.equal(JSON.parse(exportJson).tables[0].fights.length, 2);
  },
);
