// The GM's and a player's controls for damage, effects and checks.
import {
  clickButton,
  clickLocator,
  expectText,
  getButton,
  getRow,
  waitUntil,
} from "./page.js";

/** Opens the dialog of the button called `name`, and returns it. */
export async function openDialog(gm, name) {
  await clickButton(gm, name);
  const dialog = gm.locator("dialog[open]");
  await dialog.waitFor();
  return dialog;
}

/** Clicks the dialog's button called `name`, and waits until its command is accepted. */
export async function submitDialog(gm, name) {
  await clickLocator(getButton(gm.locator("dialog"), name));
  await gm.locator("dialog").waitFor({ state: "hidden" });
}

/** Returns the visible input or select in `scope` whose accessible name is `label`. */
export function getField(scope, label) {
  const options = { name: label, exact: true };
  return ["textbox", "combobox", "checkbox", "radio"]
    .map((role) => scope.getByRole(role, options))
    .reduce((union, locator) => union.or(locator));
}

/** Sets each field of `scope` that `values` names by label. `true` checks a box. */
export async function fillFields(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = getField(scope, label);
    if (value === true) {
      await field.check();
    } else if (await field.evaluate((element) => element.matches("select"))) {
      await field.selectOption({ label: value });
    } else {
      await field.fill(String(value));
    }
  }
}

/** Opens the collapsed section of `scope` whose title starts with `title`, and returns it. */
export async function openSection(scope, title) {
  const summary = scope.locator("summary", {
    hasText: new RegExp(`^${title}`),
  });
  await clickLocator(summary);
  return summary.locator("..");
}

/** Adds a combatant through the dialog. `sections` has the fields of each section, by title. */
export async function addCombatant(gm, fields, sections = {}) {
  const dialog = await openDialog(gm, "With more…");
  await fillFields(dialog, fields);
  for (const [title, values] of Object.entries(sections)) {
    await fillFields(await openSection(dialog, title), values);
  }
  await submitDialog(gm, "Add to the fight");
}

export async function dealDamage(gm, fields) {
  await fillFields(await openDialog(gm, "Damage…"), fields);
  await submitDialog(gm, "Deal the damage");
}

/** Types `amount` into the row of `name`, and sends it as damage. */
export function typeDamage(gm, name, amount) {
  const input = gm.getByLabel(`Damage or healing for ${name}`, { exact: true });
  return input.pressSequentially(`${amount}\n`);
}

/** Enters `face` for the check of `name` on the GM's screen. */
export function enterCheck(gm, name, face) {
  const input = getField(gm, `Die for ${name}'s check`);
  return input.pressSequentially(`${face}\n`);
}

/** Waits until the checks that `page` can answer have the `expected` titles. */
export function expectChecks(page, expected) {
  return expectText(page, ".check-description strong", expected);
}

export function expectHitPoints(page, name, expected) {
  return expectText(getRow(page, name), ".hit-points b", String(expected));
}

/** Waits until the text of the elements in `scope` that `selector` selects matches `pattern`. */
export function expectMatch(scope, selector, pattern) {
  const getText = async () =>
    (await scope.locator(selector).allTextContents()).join("\n");
  // On a mismatch the text is returned, so that a timeout reports it.
  return waitUntil(async () => {
    const text = await getText();
    return pattern.test(text) || text;
  });
}
