// Regenerates the screenshots in docs/images.
//
// Usage: cargo build && node tests/browser/screenshots.js
import path from "node:path";
import { TestEnvironment } from "./support/environment.js";
import { PROJECT_ROOT } from "./support/server.js";

const OUTPUT_DIRECTORY = path.join(PROJECT_ROOT, "docs/images");
const COMMANDS = [
  "option auto=none",
  "start",
  "roll Seriel 13",
  "roll Dunmar 9",
  "roll Wenna 12",
  "roll Old 8",
  "roll Raiders 10",
  "roll Lurker 2",
  'damage "Goblin 1" 7',
  "next",
  "damage Dunmar 9",
  "effect Old Shaken rounds=2",
  "next",
  "effect Seriel Dunmar Wenna Bramble Haste rounds=5",
  "next",
  "act",
  "effect Dunmar Entangled rounds=3",
  "ask Dunmar will dc=14",
];

await TestEnvironment.run(async (environment) => {
  const { gm, tv, phones } = await environment.openSampleTable("pathfinder", [
    "Dunmar",
  ]);
  const [phone] = phones;
  await environment.runCommands(...COMMANDS);
  await environment.expectTurn("Dunmar");
  await gm.selectOption("#stat-panel-choice", { label: "Old Grumm" });
  await gm.getByRole("heading", { name: "Old Grumm" }).waitFor();
  for (const [name, page] of Object.entries({ gm, tv, phone })) {
    await page.screenshot({
      path: path.join(OUTPUT_DIRECTORY, `${name}.png`),
      animations: "disabled",
    });
  }
});
