// The bytes that a first visit to each screen transfers.
import assert from "node:assert/strict";
import { testInBrowser } from "./support/environment.js";

/** Guards against a measurement that missed the page's requests. */
const MIN_PAGE_BYTES = 1000;
const MAX_PAGE_BYTES = { home: 35_000, GM: 40_000, phone: 25_000, TV: 25_000 };

async function assertPageWeight(environment, name, url) {
  const byteCount = await environment.measurePageWeight(url);
  assert(
    byteCount > MIN_PAGE_BYTES && byteCount < MAX_PAGE_BYTES[name],
    `the ${name} page transferred ${byteCount} bytes`,
  );
}

testInBrowser(
  "the GM's pages are under 40 kB, and the others under 25 kB",
  async (environment) => {
    await assertPageWeight(environment, "home", environment.gmUrl);
    await environment.openSampleTable("pathfinder");
    await environment.runCommands("start", "roll");
    for (const [name, url] of Object.entries(environment.screenUrls)) {
      await assertPageWeight(environment, name, url);
    }
  },
);
