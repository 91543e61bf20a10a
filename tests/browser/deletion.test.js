// Deleting tables, fights, library items and house rules, and taking that back.
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  followLink,
  waitForLoadAfter,
  waitForSocket,
} from "./support/page.js";

testInBrowser(
  "deleting a table leads to the home page, and undo brings back its players",
  async (environment) => {
    const { gm, phones } = await environment.openSampleTable("defilar", [
      "Ravel",
    ]);
    await clickButton(gm, "Options");
    await waitForLoadAfter(gm, () => gm.getByText("Delete this table").click());
    await gm.locator("#undo-bar").getByText("Deleted: ").waitFor();
    await expectText(gm, "h1", "Who goes next? ondeck knows the rules.");
    await expectText(phones[0], "h1", "That did not open");

    await waitForLoadAfter(gm, () => gm.keyboard.press("Enter"));
    await waitForSocket(gm);
    await phones[0].reload();
    await expectText(phones[0], ".own-character h2", "Ravel");
  },
);

testInBrowser(
  "a fight is deleted and brought back without leaving its dialog",
  async (environment) => {
    const { gm } = await environment.openSampleTable("defilar");
    const title = "dialog .result-item a";
    await clickButton(gm, "Fights");
    const originalTitle = await gm.textContent(title);
    await clickButton(gm, `Delete: ${originalTitle}`);
    await expectText(gm, title, "No foes");
    await clickButton(gm, "Undo the deletion");
    await expectText(gm, title, originalTitle);
    await gm.locator("#undo-bar").waitFor({ state: "hidden" });
  },
);

testInBrowser(
  "a library item and a house rule come back from the list of recently deleted things",
  async (environment) => {
    const { server } = environment;
    const name = "<b>Orc</b>";
    await server.fetchText("/api/import", { body: `Name,HP\n${name},7` });
    await server.fetchText("/api/rulesets", {
      body: "extends = 'defilar'\nname = 'Ours'",
    });
    const gm = await environment.openGmPage();
    await followLink(gm, "Library");
    await gm.waitForLoadState("networkidle");
    await clickButton(gm, name);
    await waitForLoadAfter(gm, () => clickButton(gm, `Delete: ${name}`));
    await expectText(gm, "#undo-bar p", `Deleted: ${name}`);
    await followLink(gm, "House rules");
    await gm.click("#game-ours summary");
    await waitForLoadAfter(gm, () => clickButton(gm, "Delete: Ours"));
    await expectText(gm, "#undo-bar p", "Deleted: Ours");

    await followLink(gm, "Recently deleted");
    await expectText(gm, ".result-item strong", ["Ours", name]);
    for (const itemName of [name, "Ours"]) {
      await waitForLoadAfter(gm, () =>
        clickButton(gm, `Bring back: ${itemName}`),
      );
    }
    await expectText(gm, ".result-list li", "Nothing is here.");
    await followLink(gm, "Library");
    await expectText(gm, "#search-results strong", name);
  },
);
