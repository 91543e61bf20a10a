// The weight of each page, and the latency from a key press to the DOM.
//
// Usage: cargo build --release && node benches/pages.js
import { TestEnvironment } from "../tests/browser/support/environment.js";
import { waitUntil } from "../tests/browser/support/page.js";
import { getMedian } from "./support/measurement.js";
import { BINARY_PATH } from "./support/servers.js";

const WARM_UP_COUNT = 5;
const SAMPLE_COUNT = 41;
/** Lets each turn be painted before the next key press, as it would be for a real GM. */
const KEY_INTERVAL_MS = 100;
const INITIAL_COMBATANT_COUNT = 12;
const COMBATANT_COUNTS = [INITIAL_COMBATANT_COUNT, 100, 500];
const COMBATANTS_PER_COMMAND = 4;

/** Runs in a page. Records key presses and turn changes on a clock that all pages share. */
function installTimingProbes() {
  const getTime = () => performance.timeOrigin + performance.now();
  const getTurn = () => document.querySelector("[data-turn]")?.dataset.turn;
  const recordKeyPress = () => {
    window.keyPressTime = getTime();
  };
  addEventListener("keydown", recordKeyPress, { capture: true });
  window.watchForTurnChange = () => {
    const previousTurn = getTurn();
    window.turnChangeTime = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (getTurn() !== previousTurn) {
          resolve(getTime());
          observer.disconnect();
        }
      });
      observer.observe(document.body, {
        subtree: true,
        childList: true,
        attributes: true,
      });
    });
  };
}

/** Returns the median time from Space on the page `gm` to the new turn in `observedPage`. */
async function measureKeyLatencyMs(gm, observedPage) {
  const latencies = [];
  while (latencies.length < WARM_UP_COUNT + SAMPLE_COUNT) {
    await observedPage.evaluate(() => window.watchForTurnChange());
    await gm.keyboard.press("Space");
    const endTime = await observedPage.evaluate(() => window.turnChangeTime);
    const startTime = await gm.evaluate(() => window.keyPressTime);
    latencies.push(endTime - startTime);
    await gm.waitForTimeout(KEY_INTERVAL_MS);
  }
  return getMedian(latencies.slice(WARM_UP_COUNT));
}

function printLatency(viewer, combatantCount, latencyMs) {
  console.log(
    `key to ${viewer}'s DOM, ${combatantCount} combatants: ${latencyMs.toFixed(1)} ms`,
  );
}

async function runBenchmark(environment) {
  const { gm, tv, phones } = await environment.openSampleTable("pathfinder", [
    "Seriel",
  ]);
  const [phone] = phones;
  await tv.close();
  await environment.runCommands(
    "set Lurker hidden=no",
    "option auto=all",
    "add enemy Orc x4 hp=6",
    "start",
  );
  for (const [name, url] of Object.entries(environment.screenUrls)) {
    const byteCount = await environment.measurePageWeight(url);
    console.log(`${name} page: ${byteCount} bytes`);
  }

  await gm.evaluate(installTimingProbes);
  await phone.evaluate(installTimingProbes);
  let combatantCount = INITIAL_COMBATANT_COUNT;
  printLatency(
    "a player",
    combatantCount,
    await measureKeyLatencyMs(gm, phone),
  );
  await phone.close();

  for (const targetCount of COMBATANT_COUNTS) {
    while (combatantCount < targetCount) {
      await environment.runCommands(
        `add enemy Orc x${COMBATANTS_PER_COMMAND} hp=6`,
      );
      combatantCount += COMBATANTS_PER_COMMAND;
    }
    await waitUntil(() => gm.locator(".order-row").count(), targetCount);
    printLatency("the GM", targetCount, await measureKeyLatencyMs(gm, gm));
  }
}

await TestEnvironment.run(runBenchmark, BINARY_PATH);
