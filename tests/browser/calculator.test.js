// The initiative calculator, and the odds page.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  getButton,
  waitUntil,
} from "./support/page.js";

/** Searches the catalogue for `query`, and adds the first result, which must be `expectedName`. */
async function addEntry(page, query, expectedName) {
  await page.getByLabel(/^Search/).fill(query);
  await expectText(
    page,
    ".catalogue-entry:first-child strong >> nth=0",
    expectedName,
  );
  await page.locator(".catalogue-entry").first().press("Enter");
  await getButton(page, `Take back ${expectedName} ✕`).waitFor();
}

testInBrowser(
  "the calculator sums bonuses, prompts for parameters, and shows the effect of a feat on the odds",
  async (environment) => {
    const { gm } = await environment.openSampleTable("pathfinder");
    await gm.getByRole("link", { name: "Calculator" }).click();
    await gm.waitForLoadState("networkidle");
    await gm.getByLabel("DEX", { exact: true }).fill("17");
    await expectText(gm, ".breakdown-total strong", "+3");

    await addEntry(gm, "improved init", "Improved Initiative");
    assert.match(
      await gm.textContent("#odds-comparison"),
      /Improved Initiative takes you from \d+% to \d+% to go first/,
    );
    await addEntry(gm, "reactionery", "Reactionary");
    await addEntry(gm, "tactician", "Tactician");
    await expectText(
      gm,
      ".breakdown-terms .is-uncounted small",
      "trait; Reactionary is a higher trait bonus",
    );

    await addEntry(gm, "anticipate peril", "Anticipate Peril");
    await gm.getByLabel("caster level").fill("9");
    await expectText(gm, ".breakdown-total strong", "+14");
    await gm.getByRole("switch").press("Enter");
    await expectText(gm, ".breakdown-total strong", "+9");
    await waitUntil(() => gm.url().includes("off%3D"));
    await gm.reload({ waitUntil: "networkidle" });
    await expectText(gm, ".breakdown-total strong", "+9");

    await gm.getByText("Add an entry of your own").click();
    await gm.locator("#custom-entry").getByLabel("Name").fill("Battle Hunch");
    await gm.locator("#custom-entry").getByLabel("Bonus").fill("2");
    await clickButton(gm, "Add the entry");
    await addEntry(gm, "hunch", "Battle Hunch");
    await expectText(gm, ".breakdown-total strong", "+11");
  },
);

testInBrowser(
  "the editor's entries change the real roll, and the heat map shows the odds",
  async (environment) => {
    const { gm } = await environment.openSampleTable("pathfinder");
    await clickButton(gm, "Dunmar");
    await gm.getByLabel("Feat, ability, item…").fill("Ill Omen");
    await gm.keyboard.press("Enter");
    await expectText(gm, ".breakdown-total span", "rolls 2d20kl1+1");
    await clickButton(gm, "Close");

    await environment.runCommands(
      "rules defilar",
      "remove Seriel",
      "remove Wenna",
      "remove Bramble",
      "remove g1",
      "remove g2",
      "remove Lurker",
      'set "Old Grumm" score=7',
    );
    await gm.getByRole("link", { name: "Odds" }).click();
    await expectText(gm, ".heat-map >> nth=0 >> td[class]", [
      "75%",
      "25%",
      "25%",
      "75%",
    ]);
  },
);
