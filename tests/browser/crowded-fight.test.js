// Long names and many conditions, on screens of every size.
import assert from "node:assert/strict";
import { DESKTOP, PHONE, TABLET } from "./support/browser.js";
import { openDialog } from "./support/combat.js";
import { testInBrowser } from "./support/environment.js";
import { getRow, waitForSocket, waitUntil } from "./support/page.js";

const LONG_NAME = "Sir Bartholomew Featherstonehaugh III";
const CONDITIONS = ["Entangled", "Shaken", "Prone", "Sickened", "Deafened"];

async function openCrowdedFight(environment) {
  const gm = await environment.openEmptyTable("pathfinder");
  await environment.runCommands(
    'add enemy "Old Grumm" hp=45 ac=17 counter=Roar:3:turn attack=Bite:+8:1d8+5 count=20',
    `add pc "${LONG_NAME}" hp=30 ac=20 fort=4 ref=1 will=2 count=15`,
    "add pc Wenna hp=19 count=10",
    'add enemy "Skeletal Champion of the Ford" x12 hp=17 count=1',
    "start",
    ...CONDITIONS.map((label) => `effect Old Sir ${label} rounds=3`),
    "damage Wenna 22",
    "damage Sir 6d6 type=fire save=ref:15",
  );
  return environment.invitePlayers(gm, [LONG_NAME]);
}

/** Returns the text of each match of `selector` that is truncated or leaves the viewport. */
function listClippedTexts(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    const isClipped = (element) => {
      const { right, bottom } = element.getBoundingClientRect();
      return (
        element.scrollWidth > element.clientWidth ||
        right > innerWidth ||
        bottom > innerHeight
      );
    };
    return elements.filter(isClipped).map((element) => element.textContent);
  });
}

async function assertNoHorizontalOverflow(page, selector) {
  const overflowPx = await page
    .locator(selector)
    .evaluate((element) => element.scrollWidth - element.clientWidth);
  assert.equal(overflowPx, 0, `${selector} at ${page.viewportSize().width}px`);
}

testInBrowser(
  "the TV shows every name and condition whole",
  async (environment) => {
    const { tv } = await openCrowdedFight(environment);
    await getRow(tv, "Old Grumm").getByText("Deafened").waitFor();
    const selector =
      ".turn-banner-active strong, .dying-alerts p, .order-row, .row-name, .tag-effect";
    await waitUntil(
      async () => (await listClippedTexts(tv, selector)).join(),
      "",
    );
  },
);

testInBrowser("no screen or dialog scrolls sideways", async (environment) => {
  const { phones } = await openCrowdedFight(environment);
  await assertNoHorizontalOverflow(phones[0], "html");
  for (const device of [DESKTOP, TABLET, PHONE]) {
    const gm = await environment.openPage(environment.gmUrl, device);
    await waitForSocket(gm);
    await assertNoHorizontalOverflow(gm, "html");
    for (const buttonName of ["Damage…", "Save…", "Effect…", LONG_NAME]) {
      await openDialog(gm, buttonName);
      await assertNoHorizontalOverflow(gm, "dialog");
      await gm.keyboard.press("Escape");
    }
    await gm.context().close();
  }
});
