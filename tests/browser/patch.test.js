// Unit tests of src/web/assets/patch.js. They run in Chromium, and need no server.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { HOST_NAME, launchBrowser } from "./support/browser.js";
import { PROJECT_ROOT } from "./support/server.js";

const ASSET_DIRECTORY = path.join(PROJECT_ROOT, "src/web/assets");
const ROWS = '<li id="a">A</li><li id="b">B</li><li id="c"><input></li>';
const TURN_ORDER = `<ol id="order">${ROWS}</ol>`;

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser?.close());

/** Opens a page whose body is `bodyHtml`, and which loads modules from the source tree. */
async function openFixture(bodyHtml) {
  const page = await browser.newPage();
  await page.route("**/", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: `<!doctype html><body>${bodyHtml}`,
    }),
  );
  await page.route("**/*.js", (route) => {
    const fileName = path.basename(route.request().url());
    return route.fulfill({ path: path.join(ASSET_DIRECTORY, fileName) });
  });
  await page.goto(`http://${HOST_NAME}/`);
  // Lets `listReusedTexts` tell the original elements from inserted ones.
  await page.evaluate(() => {
    window.originalElements = new Set(document.querySelectorAll("*"));
  });
  return page;
}

/** Calls `patchPage(html, rowIds)` in `page`. */
function applyPatch(page, html, rowIds) {
  return page.evaluate(
    async (args) => {
      const { patchPage } = await import("/patch.js");
      patchPage(...args);
    },
    [html, rowIds],
  );
}

/** Returns the text of each element that matches `selector` and was in the original fixture. */
function listReusedTexts(page, selector) {
  return page
    .locator(selector)
    .evaluateAll((elements) =>
      elements
        .filter((element) => window.originalElements.has(element))
        .map((element) => element.textContent),
    );
}

function listRowIds(page) {
  return page
    .locator("#order > *")
    .evaluateAll((rows) => rows.map((row) => row.id));
}

function countAnimations(page) {
  return page.evaluate(() => window.animationCount);
}

/** Counts calls of `animate`, because a finished animation leaves no trace to query. */
function recordAnimations(page) {
  return page.evaluate(() => {
    window.animationCount = 0;
    Element.prototype.animate = () => window.animationCount++;
  });
}

test("text and attributes are updated in place", async () => {
  const page = await openFixture('<p id="a" class="old" hidden>Old</p>');
  const html = '<p id="a" class="new" title="Title">New</p>';
  await applyPatch(page, html);
  assert.equal(await page.innerHTML("body"), html);
  assert.deepEqual(await listReusedTexts(page, "p"), ["New"]);
});

test("a top-level element with an unknown id is dropped", async () => {
  const page = await openFixture('<p id="a">A</p>');
  await applyPatch(page, '<p id="b">B</p>');
  assert.equal(await page.innerHTML("body"), '<p id="a">A</p>');
});

test("children are matched by id", async () => {
  const page = await openFixture(
    '<div id="root"><p id="a">A</p><p id="b">B</p></div>',
  );
  const html = '<div id="root"><p id="c">C</p><p id="b">B2</p></div>';
  await applyPatch(page, html);
  assert.equal(await page.innerHTML("body"), html);
  assert.deepEqual(await listReusedTexts(page, "p"), ["B2"]);
});

test("children without an id are matched by tag and first class, in order", async () => {
  const page = await openFixture('<div id="root"><p class="x old">1</p></div>');
  await applyPatch(
    page,
    '<div id="root"><p class="y">1</p><p class="x new">2</p><p class="x">3</p></div>',
  );
  assert.deepEqual(await listReusedTexts(page, "p"), ["2"]);
});

test("a child whose tag has changed is replaced", async () => {
  const page = await openFixture('<div id="root"><b id="a">A</b></div>');
  const html = '<div id="root"><i id="a">A</i></div>';
  await applyPatch(page, html);
  assert.equal(await page.innerHTML("body"), html);
});

test("a form is matched by its id even if a field is named id", async () => {
  const page = await openFixture('<form id="a"><input name="id">Old</form>');
  await applyPatch(page, '<form id="a"><input name="id">New</form>');
  assert.equal(await page.textContent("form"), "New");
});

test("edited fields keep their values, and unedited ones are updated", async () => {
  const renderForm = (value) =>
    `<form id="form"><input id="edited" value="${value}"><input id="unedited" value="${value}">` +
    '<input id="checkbox" type="checkbox"></form>';
  const page = await openFixture(renderForm("old"));
  await page.fill("#edited", "typed");
  await page.check("#checkbox");
  await applyPatch(page, renderForm("new"));
  assert.equal(await page.inputValue("#edited"), "typed");
  assert.equal(await page.inputValue("#unedited"), "new");
  assert(await page.isChecked("#checkbox"));
});

test("an open details element stays open", async () => {
  const page = await openFixture('<details id="a" open>Old</details>');
  await applyPatch(page, '<details id="a">New</details>');
  assert.equal(await page.textContent("details[open]"), "New");
});

test("rowIds reorders, inserts and removes rows", async () => {
  const page = await openFixture(TURN_ORDER);
  await applyPatch(page, '<li id="d">D</li>', ["b", "d", "a"]);
  assert.deepEqual(await listRowIds(page), ["b", "d", "a"]);
  assert.deepEqual(await listReusedTexts(page, "li"), ["B", "A"]);
});

test("an input keeps the focus when its row moves", async () => {
  const page = await openFixture(TURN_ORDER);
  await page.focus("#c input");
  await applyPatch(page, "", ["c", "a", "b"]);
  assert.equal(await page.locator("#c input:focus").count(), 1);
});

test("moved rows are animated, unless the user prefers reduced motion", async () => {
  const page = await openFixture(TURN_ORDER);
  await recordAnimations(page);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await applyPatch(page, "", ["b", "a", "c"]);
  assert.equal(await countAnimations(page), 0);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await applyPatch(page, "", ["a", "b", "c"]);
  assert.equal(await countAnimations(page), 2);
});

test("observers run once, after the page has been updated", async () => {
  const page = await openFixture('<p id="a">Old</p>');
  await page.evaluate(async () => {
    const { observePage } = await import("/dom.js");
    window.observedTexts = [];
    observePage(() => window.observedTexts.push(document.body.textContent));
  });
  await applyPatch(page, '<p id="a">New</p>');
  assert.deepEqual(await page.evaluate(() => window.observedTexts), [
    "Old",
    "New",
  ]);
});
