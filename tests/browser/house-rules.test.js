// Creating, uploading and updating house rules.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  getRow,
  waitForLoadAfter,
  waitForSocket,
} from "./support/page.js";

testInBrowser(
  "a house rule goes from the form to the table, and an invalid file shows its errors by line",
  async (environment) => {
    await environment.openSampleTable("defilar");
    const page = await environment.openGmPage();
    await page.goto(`${environment.server.url}/rules?table=1`, {
      waitUntil: "networkidle",
    });
    await page.setInputFiles("[type=file]", {
      name: "bad.toml",
      mimeType: "text/plain",
      buffer: Buffer.from("extends = 'defilar'\nnmae = '<b>'"),
    });
    assert.match(
      await page.textContent("dialog pre"),
      /did you mean `name`[^]*2 \| nmae = '<b>'/,
    );
    await clickButton(page, "Close");

    await page.getByLabel("A PC's count").fill("d10 + modifier");
    await page.getByLabel("Ties").selectOption("NPCs win");
    await page
      .locator("#house-rule-preview")
      .getByText("Ties: NPCs first")
      .waitFor();
    await clickButton(page, "Save these rules");
    await waitForLoadAfter(page, () =>
      clickButton(page, "Use them at this table"),
    );
    await waitForSocket(page);
    await expectText(page, "#title small", "Our Defilar");
    assert.match(await page.textContent(".roll-entry small"), /^1d10/);

    await environment.runCommands("start");
    await page.goto(
      `${environment.server.url}/rules?table=1&edit=our-defilar`,
      { waitUntil: "networkidle" },
    );
    assert.equal(await page.inputValue("[name=ties]"), "npcs first");
    // The save waits for the preview of this edit.
    await page.getByLabel("A PC's count").fill("d12");
    await clickButton(page, "Save these rules");
    await waitForLoadAfter(page, () =>
      clickButton(page, "Use them after this fight"),
    );
    assert.match(await page.textContent(".roll-entry small"), /^1d10/);
    assert.match(
      await environment.server.fetchText("/api/rulesets/our-defilar"),
      /pc = "d12"/,
    );
  },
);

testInBrowser(
  "changed rules are offered once the fight is over, and the party carries over",
  async (environment) => {
    const rulesetPath = path.join(
      environment.dataDirectory,
      "rulesets/ours.toml",
    );
    fs.mkdirSync(path.dirname(rulesetPath), { recursive: true });
    fs.writeFileSync(rulesetPath, 'extends = "pathfinder"\nname = "First"');
    const gm = await environment.openEmptyTable("ours");
    await environment.runCommands("add pc Ana hp=20 count=10", "start");
    fs.writeFileSync(rulesetPath, 'extends = "pathfinder"\nname = "Second"');
    await environment.runCommands("damage Ana 5");
    await expectText(getRow(gm, "Ana"), ".hit-points b", "15");
    await expectText(gm, "#rules-offer", []);

    await clickButton(gm, "End the fight");
    await clickButton(gm, "Use the current rules");
    await expectText(gm, "#title small", "Second");
    await expectText(gm, "#rules-offer", []);
    await expectText(getRow(gm, "Ana"), ".hit-points b", "15");
  },
);
