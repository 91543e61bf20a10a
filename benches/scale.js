// Startup time and idle memory, then the cost of each feature at two input sizes a factor of ten
// apart, over HTTP or on the command line.
//
// Usage: node benches/scale.js
import fs from "node:fs";
import path from "node:path";
import { withTemporaryDirectory } from "../tests/browser/support/server.js";
import { playScript, runOndeck } from "./support/data-directory.js";
import {
  KIB_PER_MIB,
  getMedian,
  measureMedianMs,
  readMemoryUsage,
} from "./support/measurement.js";
import { BINARY_PATH, withOndeckServer } from "./support/servers.js";
import {
  buildCampaignScript,
  buildCreatureCsv,
  buildLargeFightScript,
  buildLongFightScript,
  buildRosterScript,
  buildSingleAddsScript,
} from "./support/workloads.js";

const SCALE_FACTOR = 10;
const STARTUP_RUN_COUNT = 11;
const CLI_RUN_COUNT = 3;
const BYTES_PER_MIB = 1 << 20;

/** Each runs `subcommand` on the script that `buildScript(size)` returns. */
const CLI_BENCHMARKS = [
  {
    name: "script, commands",
    baseSize: 5000,
    subcommand: "run",
    buildScript: buildLongFightScript,
  },
  {
    name: "script, combatants added one by one",
    baseSize: 60,
    subcommand: "run",
    buildScript: buildSingleAddsScript,
  },
  {
    name: "odds, combatants",
    baseSize: 50,
    subcommand: "odds",
    buildScript: buildRosterScript,
  },
];

/**
 * Each times `sendRequest(server, size)`. If given, `buildScript(size)` is played into the data
 * directory beforehand, and `buildLibrary(size)` is imported.
 */
const HTTP_BENCHMARKS = [
  {
    name: "next over HTTP, combatants",
    baseSize: 60,
    runCount: 21,
    buildScript: buildLargeFightScript,
    sendRequest: (server) => server.runCommands(1, ["next"]),
  },
  {
    name: "GM's page, combatants",
    baseSize: 60,
    runCount: 11,
    buildScript: buildLargeFightScript,
    sendRequest: (server) => server.fetchText("/t/1"),
  },
  {
    name: "reopening, commands",
    baseSize: 1000,
    runCount: 1,
    buildScript: buildLongFightScript,
    sendRequest: (server) => server.fetchText("/api/tables/1"),
  },
  {
    name: "log, commands",
    baseSize: 1000,
    runCount: 5,
    buildScript: buildLongFightScript,
    sendRequest: (server) => server.fetchText("/api/tables/1/fights/1/log"),
  },
  {
    name: "import, creatures",
    baseSize: 10_000,
    runCount: 1,
    sendRequest: (server, size) =>
      server.fetchText("/api/import", { body: buildCreatureCsv(size) }),
  },
  {
    name: "search, creatures",
    baseSize: 10_000,
    runCount: 21,
    buildLibrary: buildCreatureCsv,
    sendRequest: (server) => server.fetchText("/api/library?q=imp+99"),
  },
  {
    name: "list of fights, fights",
    baseSize: 100,
    runCount: 11,
    buildScript: buildCampaignScript,
    sendRequest: (server) => server.fetchText("/t/1/fights"),
  },
  {
    name: "export, fights",
    baseSize: 100,
    runCount: 3,
    buildScript: buildCampaignScript,
    sendRequest: (server) => server.fetchText("/api/export"),
  },
];

function importCreatures(dataDirectory, csv) {
  runOndeck(BINARY_PATH, ["import", "-", "--data", dataDirectory], csv);
}

function measureDirectoryMib(directory) {
  let byteCount = 0;
  for (const name of fs.readdirSync(directory)) {
    byteCount += fs.statSync(path.join(directory, name)).size;
  }
  return byteCount / BYTES_PER_MIB;
}

function measureStartup(dataDirectory, pagePath) {
  return withOndeckServer(dataDirectory, async (server) => {
    const pageMs = await measureMedianMs(() => server.fetchText(pagePath));
    const totalMs = performance.now() - server.startTime;
    const { residentKib, anonymousKib } = readMemoryUsage(server.pid);
    return {
      totalMs,
      pageMs,
      residentMib: residentKib / KIB_PER_MIB,
      anonymousMib: anonymousKib / KIB_PER_MIB,
    };
  });
}

/** Prints the median time from spawning the server to receiving `pagePath`, and the memory then. */
async function reportStartup(name, dataDirectory, pagePath) {
  const runs = [];
  while (runs.length < STARTUP_RUN_COUNT) {
    runs.push(await measureStartup(dataDirectory, pagePath));
  }
  const formatMedian = (key) =>
    getMedian(runs.map((run) => run[key])).toFixed(1);
  console.log(
    `${name}: first page ${formatMedian("totalMs")} ms after the start ` +
      `(${formatMedian("pageMs")} ms of that for the page), ` +
      `${formatMedian("residentMib")} MiB (${formatMedian("anonymousMib")} of data)`,
  );
}

async function measureCliBenchmark({ subcommand, buildScript }, size) {
  const input = buildScript(size).join("\n");
  const runScript = () => runOndeck(BINARY_PATH, [subcommand, "-"], input);
  return { ms: await measureMedianMs(runScript, CLI_RUN_COUNT) };
}

function measureHttpBenchmark(benchmark, size) {
  const { buildScript, buildLibrary, sendRequest, runCount } = benchmark;
  return withTemporaryDirectory(async (dataDirectory) => {
    if (buildScript) {
      await playScript(BINARY_PATH, dataDirectory, buildScript(size));
    }
    if (buildLibrary) {
      importCreatures(dataDirectory, buildLibrary(size));
    }
    const { ms, peakKib } = await withOndeckServer(
      dataDirectory,
      async (server) => ({
        ms: await measureMedianMs(() => sendRequest(server, size), runCount),
        peakKib: readMemoryUsage(server.pid).peakKib,
      }),
    );
    return {
      ms,
      "MiB at most": peakKib / KIB_PER_MIB,
      "MiB on disk": measureDirectoryMib(dataDirectory),
    };
  });
}

/** Prints the figures at both sizes. `measureBenchmark` returns them keyed by their unit. */
async function reportGrowth(benchmark, measureBenchmark) {
  const { name, baseSize } = benchmark;
  const largeSize = baseSize * SCALE_FACTOR;
  const baseFigures = await measureBenchmark(benchmark, baseSize);
  const largeFigures = await measureBenchmark(benchmark, largeSize);
  const parts = [`${name}, ${baseSize} to ${largeSize}`];
  for (const unit of Object.keys(baseFigures)) {
    const baseFigure = baseFigures[unit].toFixed(1);
    const largeFigure = largeFigures[unit].toFixed(1);
    parts.push(`${baseFigure} to ${largeFigure} ${unit}`);
  }
  console.log(parts.join("; "));
}

await withTemporaryDirectory(async (dataDirectory) => {
  await reportStartup("empty", dataDirectory, "/");
  await playScript(BINARY_PATH, dataDirectory, buildCampaignScript(1000));
  importCreatures(dataDirectory, buildCreatureCsv(10_000));
  await reportStartup(
    "10,000 creatures and 1,000 past fights",
    dataDirectory,
    "/t/1",
  );
});
await withTemporaryDirectory(async (dataDirectory) => {
  await playScript(BINARY_PATH, dataDirectory, buildLongFightScript(10_000));
  await reportStartup("a fight of 10,000 commands", dataDirectory, "/t/1");
});
for (const benchmark of CLI_BENCHMARKS) {
  await reportGrowth(benchmark, measureCliBenchmark);
}
for (const benchmark of HTTP_BENCHMARKS) {
  await reportGrowth(benchmark, measureHttpBenchmark);
}
