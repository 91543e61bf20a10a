// Locators, actions and waits for a Playwright page.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

export const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 30_000);
const POLL_INTERVAL_MS = 20;

export const ACTIVE_NAME = ".turn-banner-active strong";
export const ORDER_NAMES = "#order .row-name";

/** Polls `getActual` until it returns a value deeply equal to `expected`, or fails on timeout. */
export async function waitUntil(getActual, expected = true) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!isDeepStrictEqual(await getActual(), expected)) {
    if (Date.now() > deadline) {
      assert.deepEqual(await getActual(), expected);
    }
    await sleep(POLL_INTERVAL_MS);
  }
}

/**
 * Waits until the elements in `scope` that match `selector` have exactly the `expected` texts.
 * `expected` is an array, or a string for a single element.
 */
export function expectText(scope, selector, expected) {
  // A navigation makes the query throw. As a string the error is a mismatch, and so is retried.
  const getTexts = () =>
    scope.locator(selector).allTextContents().catch(String);
  return waitUntil(getTexts, [expected].flat());
}

/** Waits for the first socket message, by which time every module of `page` has run. */
export function waitForSocket(page) {
  const connectedBody = page.locator("body[data-seen='']");
  return waitUntil(() => connectedBody.count().catch(String), 1);
}

/** Runs `action`, and waits for the page load that it causes. */
export async function waitForLoadAfter(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}

export function getButton(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

/** Returns the row of the turn order for the combatant called `name`. */
export function getRow(page, name) {
  const nameLocator = page
    .locator(".row-name")
    .getByText(name, { exact: true });
  return page.locator(".order-row", { has: nameLocator });
}

/**
 * Replaces the timestamp of the next click on the page of `locator` by NaN, so that the page's
 * double-tap filter never drops the click, however fast the test runs.
 */
async function clearNextClickTimestamp(locator) {
  await locator.waitFor();
  await locator.page().evaluate(() => {
    const clearTimestamp = (event) => {
      Object.defineProperty(event, "timeStamp", { value: Number.NaN });
    };
    addEventListener("click", clearTimestamp, { once: true, capture: true });
  });
}

export async function clickLocator(locator) {
  await clearNextClickTimestamp(locator);
  await locator.click();
}

export async function tapLocator(locator) {
  await clearNextClickTimestamp(locator);
  await locator.tap();
}

export function clickButton(page, name) {
  return clickLocator(getButton(page, name));
}

/** Presses the key of each character of `keys`. Unlike `keyboard.type`, it makes `\t` a Tab. */
export async function pressKeys(page, keys) {
  for (const key of keys) {
    await page.keyboard.press(key === "\t" ? "Tab" : key);
  }
}

/** Clicks the link called `name`, and waits for its page to load. */
export function followLink(page, name) {
  const link = page.getByRole("link", { name, exact: true });
  return waitForLoadAfter(page, () => link.click());
}

/** Enters `faces` for `rollerName` on the GM's screen, and waits until the roll is accepted. */
export async function enterRoll(gm, rollerName, faces) {
  const input = gm.getByLabel(`${rollerName} rolled`, { exact: true });
  const entryId = await input.evaluate(
    (element) => element.closest(".roll-entry").id,
  );
  await input.fill(faces);
  await input.press("Enter");
  await gm.locator(`[id="${entryId}"]`).waitFor({ state: "detached" });
}

/** Sets the table's `auto` option to `mode` through the GM's options dialog. */
export async function setAutoRollMode(gm, mode) {
  await clickButton(gm, "Options");
  await gm.selectOption("#options [name=auto]", mode);
  await clickButton(gm, "Save");
  await gm.locator("dialog").waitFor({ state: "hidden" });
}
