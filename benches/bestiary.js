// Measures installing the bestiary packs, searching them, and what they cost at a start and in a fight.
// Usage: node benches/bestiary.js MIRROR_DIRECTORY, where that directory has the files of all packs.
import assert from "node:assert/strict";
import { withTemporaryDirectory } from "../tests/browser/support/server.js";
import { runOndeck } from "./support/data-directory.js";
import {
  KIB_PER_MIB,
  getMedian,
  measureMedianMs,
  readMemoryUsage,
} from "./support/measurement.js";
import { BINARY_PATH, withOndeckServer } from "./support/servers.js";

const PACK_IDS = ["pathfinder", "dnd5e-2014", "dnd5e-2024"];
const CREATURE_COUNT = 100_000;
const INSTALL_RUN_COUNT = 3;
const START_RUN_COUNT = 21;
const SEARCH_RUN_COUNT = 21;

const SYLLABLES =
  "ba dra el fi gor hu ka lin mor nag ob pe qua ra sko ti ul ve wy zan".split(
    " ",
  );
const NOUNS = "Goblin Wolf Dragon Cultist Knight Ooze Spider Wraith".split(" ");
const CREATURE_TYPES = "humanoid animal dragon undead ooze fey".split(" ");

const SEARCH_QUERIES = [
  "",
  "q=a",
  "q=goblin",
  "q=golem+flesh",
  "q=gobiln",
  "q=adlut+red+dargon",
  "q=dragormornag+wriath",
  "q=xyzzy",
  "sort=cr&direction=desc",
  "sort=type&offset=50000",
  "q=dragon&game=pathfinder&type=dragon&min_cr=5&max_cr=15&sort=hp",
];

/** Each name has a word of its own, which is the worst case for a search with typos. */
function buildCreatureCsv() {
  const rows = ["Name,CR,Type,Init,HP,AC"];
  for (let index = 0; index < CREATURE_COUNT; index++) {
    // The multiplier is coprime to the number of words, so the names are distinct and unsorted.
    const digits = ((index * 7919) % SYLLABLES.length ** 4)
      .toString(SYLLABLES.length)
      .padStart(4, "0");
    const word = [...digits]
      .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
      .join("");
    const cells = [
      `${word} ${NOUNS[index % NOUNS.length]}`,
      index % 21,
      CREATURE_TYPES[index % CREATURE_TYPES.length],
      index % 9,
      1 + (index % 311),
      10 + (index % 23),
    ];
    rows.push(cells.join(","));
  }
  return rows.join("\n");
}

async function reportInstallation(dataDirectory, mirrorDirectory) {
  for (const packId of PACK_IDS) {
    const args = ["bestiary", "install", packId];
    args.push("--from", mirrorDirectory, "--data", dataDirectory);
    const install = () => runOndeck(BINARY_PATH, args);
    const ms = await measureMedianMs(install, INSTALL_RUN_COUNT);
    console.log(`install ${packId}: ${ms.toFixed(0)} ms`);
  }
}

function measureStart(dataDirectory) {
  return withOndeckServer(dataDirectory, async (server) => {
    await server.fetchText("/t/1");
    const ms = performance.now() - server.startTime;
    return { ms, mib: readMemoryUsage(server.pid).residentKib / KIB_PER_MIB };
  });
}

/** Alternates between the directories, so that a change of load affects all alike. */
async function reportStarts(directoriesByLabel) {
  const samples = [];
  for (let runIndex = 0; runIndex < START_RUN_COUNT; runIndex++) {
    for (const [label, dataDirectory] of Object.entries(directoriesByLabel)) {
      samples.push({ label, ...(await measureStart(dataDirectory)) });
    }
  }
  for (const label of Object.keys(directoriesByLabel)) {
    const runs = samples.filter((sample) => sample.label === label);
    const formatMedian = (key) =>
      getMedian(runs.map((run) => run[key])).toFixed(1);
    console.log(
      `start to the GM's screen, ${label}: ${formatMedian("ms")} ms, ${formatMedian("mib")} MiB`,
    );
  }
}

/** An export has every saved step of the fight, and nothing of the packs. */
async function reportStatBlockCopies(server) {
  const { items } = await server.fetchJson(
    "/api/library?q=goblin&game=pathfinder",
  );
  const { subtitle } = items[0].creature.details;
  await server.runCommands(1, ["add 10 goblins", "add 10 goblins"]);
  const exportText = await server.fetchText("/api/export");
  const copyCount = exportText.split(JSON.stringify(subtitle)).length - 1;
  assert(copyCount > 0, `the export lacks the subtitle ${subtitle}`);
  console.log(`stat blocks saved for twenty goblins: ${copyCount}`);
}

async function reportSearches(server) {
  const search = (query) => server.fetchText(`/api/library?${query}`);
  // The first request of a client is slow for reasons of its own.
  await server.fetchText("/api/tables");
  const firstMs = await measureMedianMs(() => search(""));
  console.log(`first search: ${firstMs.toFixed(0)} ms`);
  for (const query of SEARCH_QUERIES) {
    const { total } = JSON.parse(await search(query));
    const ms = await measureMedianMs(() => search(query), SEARCH_RUN_COUNT);
    console.log(`search "${query}": ${ms.toFixed(1)} ms, ${total} matches`);
  }
  await server.fetchText("/api/library", { body: { name: "Newcomer" } });
  const updateMs = await measureMedianMs(() => search("q=newcomer"));
  console.log(`search after a change: ${updateMs.toFixed(1)} ms`);
  const mib = readMemoryUsage(server.pid).residentKib / KIB_PER_MIB;
  console.log(`memory after searching: ${mib.toFixed(0)} MiB`);
}

const [mirrorDirectory] = process.argv.slice(2);
assert(mirrorDirectory, "usage: node benches/bestiary.js MIRROR_DIRECTORY");
await withTemporaryDirectory(async (parentDirectory) => {
  const emptyDirectory = `${parentDirectory}/empty`;
  const dataDirectory = `${parentDirectory}/packs`;
  for (const directory of [emptyDirectory, dataDirectory]) {
    runOndeck(BINARY_PATH, ["play", "--data", directory], "rules pathfinder");
  }
  await reportInstallation(dataDirectory, mirrorDirectory);
  await reportStarts({ "no pack": emptyDirectory, "all packs": dataDirectory });
  await withOndeckServer(dataDirectory, reportStatBlockCopies);
  const importArgs = ["import", "-", "--data", dataDirectory];
  runOndeck(BINARY_PATH, importArgs, buildCreatureCsv());
  await withOndeckServer(dataDirectory, reportSearches);
});
