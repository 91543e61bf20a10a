// Every page and dialog passes axe in both colour schemes, and fits the width of a phone.
import assert from "node:assert/strict";
import { AxeBuilder } from "@axe-core/playwright";
import { PHONE } from "./support/browser.js";
import { testInBrowser } from "./support/environment.js";
import { clickButton } from "./support/page.js";

const FAILING_IMPACTS = ["serious", "critical"];
const DIALOG_BUTTONS = [
  "Options",
  "Keys and commands",
  "Invite players",
  "Seriel",
  "Add an effect to Seriel",
  "Fights",
  "From the library",
  "With more…",
  "Damage…",
  "Save…",
];
const TOOL_PAGE_PATHS = [
  "/library?table=1",
  "/encounters?table=1",
  "/creature?table=1&who=@5",
  "/t/1/fights/1",
  "/rules?table=1",
  "/t/1/odds",
  "/calculator?table=1",
  "/backups",
  "/deleted",
];

/** Returns a description of each serious axe violation on `page` in `colorScheme`. */
async function listAxeViolations(page, colorScheme) {
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
  const axe = new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] });
  if (colorScheme === "dark") {
    // No other rule depends on the colour scheme.
    axe.withRules("color-contrast");
  }
  const { violations } = await axe.analyze();
  return violations
    .filter(({ impact }) => FAILING_IMPACTS.includes(impact))
    .map(
      ({ id, nodes }) =>
        `${id} at ${nodes.map(({ target }) => target).join(", ")}`,
    );
}

/** Returns whether `page` or its dialog scrolls horizontally at the width of a phone. */
async function hasOverflowOnPhone(page) {
  const originalViewport = page.viewportSize();
  await page.setViewportSize(PHONE.viewport);
  const hasOverflow = await page.evaluate(({ width }) => {
    const dialogs = [...document.querySelectorAll("dialog")];
    return (
      document.documentElement.scrollWidth > width ||
      dialogs.some((dialog) => dialog.scrollWidth > dialog.clientWidth)
    );
  }, PHONE.viewport);
  await page.setViewportSize(originalViewport);
  return hasOverflow;
}

function openAllSections(scope) {
  return scope.locator("details").evaluateAll((sections) => {
    for (const section of sections) {
      section.open = true;
    }
  });
}

/** Collects the failures of many pages, so that one run reports them all. */
class AccessibilityAudit {
  failures = [];

  async checkPage(label, page) {
    for (const colorScheme of ["light", "dark"]) {
      for (const violation of await listAxeViolations(page, colorScheme)) {
        this.failures.push(`${label}, ${colorScheme}: ${violation}`);
      }
    }
    if (await hasOverflowOnPhone(page)) {
      this.failures.push(`${label}: overflows`);
    }
  }

  async checkDialogs(gm) {
    for (const buttonName of DIALOG_BUTTONS) {
      await clickButton(gm, buttonName);
      await gm.locator("dialog[open]").waitFor();
      await openAllSections(gm.locator("dialog"));
      await this.checkPage(`dialog "${buttonName}"`, gm);
      await clickButton(gm, "Close");
    }
  }

  async checkToolPages(gm, serverUrl) {
    for (const urlPath of TOOL_PAGE_PATHS) {
      await gm.goto(serverUrl + urlPath);
      await openAllSections(gm);
      await this.checkPage(urlPath, gm);
    }
  }
}

/** Completes the Pathfinder sample's rolls, and adds wounds, effects, checks and a saved encounter. */
async function populateFight(environment, gm) {
  await environment.runCommands(
    "roll Seriel 20",
    "roll Dunmar 9",
    "roll Wenna 12",
    "roll Old 8",
    "roll Raiders 10",
    "roll Lurker 2",
    'damage "Goblin 1" 7',
    "damage Old 20",
    "effect Wenna Blessed rounds=3",
    "effect Seriel Old Entangled",
    "damage Dunmar 40",
    "ask Seriel Wenna will dc=14",
  );
  const duration = await gm.textContent(".tag-effect small");
  await environment.expectTextOnAllScreens(
    "#order .tag-effect:has(small) small",
    duration,
  );
  await environment.server.fetchText("/api/tables/1/saves", {
    body: { kind: "encounter", name: "Raid" },
  });
}

testInBrowser(
  "every page and dialog passes axe, light and dark, and fits a phone",
  async (environment) => {
    const audit = new AccessibilityAudit();
    await audit.checkPage("home", await environment.openGmPage());

    const { gm, tv, phones } = await environment.openSampleTable("pathfinder", [
      "Seriel",
    ]);
    const [phone] = phones;
    const errorPage = await environment.openPage(environment.server.url, PHONE);
    await audit.checkPage("error", errorPage);
    const claimPage = await environment.openPage(environment.joinUrl, PHONE);
    await audit.checkPage("claim", claimPage);

    await environment.runCommands("option auto=none", "start");
    await environment.expectTextOnAllScreens(
      ".status-message",
      "Roll initiative",
    );
    await audit.checkPage("GM, rolling", gm);
    await audit.checkPage("phone, rolling", phone);

    await populateFight(environment, gm);
    await phone.locator(".check-picker").waitFor();
    await openAllSections(phone.locator("#player-panel > .panel"));
    await phone.locator("#dice summary").click();
    await clickButton(gm, /^Stat block of Old Grumm/);
    await clickButton(gm, "2 Claws +5");
    await gm.locator("#turn-rolls").waitFor();
    await audit.checkPage("GM", gm);
    await audit.checkPage("TV", tv);
    await audit.checkPage("phone", phone);
    await audit.checkDialogs(gm);
    await audit.checkToolPages(gm, environment.server.url);
    assert.deepEqual(audit.failures, []);
  },
);
