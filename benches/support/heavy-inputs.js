// The inputs of isolation.js. Each scenario builds its input for a given size.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { PROJECT_ROOT } from "../../tests/browser/support/server.js";
import {
  PARTY_SIZE,
  buildArray,
  buildCreatureCsv,
  buildLargeFightScript,
  buildLongFightScript,
  buildRosterScript,
} from "./workloads.js";

/**
 * @typedef {object} Scenario
 * @property {string} unit What its size counts.
 * @property {number} limit The largest size that is accepted, or that is promised to work.
 * @property {(size: number) => string[]} [buildSavedScript] Is played before the server starts.
 * @property {(context: ScenarioContext) => Promise<void>} run
 *
 * @typedef {object} ScenarioContext
 * @property {import("../../tests/browser/support/server.js").ServerProcess} server
 * @property {number} size
 * @property {(name: string, send: () => Promise<unknown>) => Promise<void>} measure
 */

const MAX_COMBATANTS = 600;
const MAX_SOCKETS = 200;
const MAX_EFFECTS_PER_COMBATANT = 100;
const BYTES_PER_MB = 1 << 20;
const SMALL_FIGHT_SIZE = 10;
const PARTIAL_NAME_COUNT = 50;
const EXPORT_FIXTURE = "tests/fixtures/format-1/export.json";

/** Returns the status of a request that may be refused, and discards the response's body. */
async function sendRequest(server, method, urlPath, body) {
  const request = http.request(server.url + urlPath, {
    method,
    headers: {
      authorization: `Bearer ${server.gmToken}`,
      "accept-encoding": "gzip",
    },
  });
  request.end(body);
  const [response] = await once(request, "response");
  await once(response.resume(), "end");
  return response.statusCode;
}

async function expectSuccess(server, method, urlPath, body) {
  const status = await sendRequest(server, method, urlPath, body);
  assert(status < 300, `${urlPath} returned ${status}`);
}

async function expectRefusal(server, tableId, line) {
  const urlPath = `/api/tables/${tableId}/commands`;
  const body = JSON.stringify({ line });
  assert.equal(await sendRequest(server, "POST", urlPath, body), 422);
}

async function createTable(server, lines) {
  const table = await server.fetchJson("/api/tables", { body: {} });
  await server.runCommands(table.id, lines);
  return table.id;
}

/** Opens a WebSocket that discards what it receives. */
async function openSocket(server, urlPath) {
  const request = http.get(server.url + urlPath, {
    headers: {
      authorization: `Bearer ${server.gmToken}`,
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
    },
  });
  const [, socket, initialBytes] = await once(request, "upgrade");
  if (initialBytes.length === 0) {
    await once(socket, "data");
  }
  return socket.resume();
}

/** Returns a format-1 export of at most `byteCount` bytes, with one table of many fights. */
function buildExport(byteCount) {
  const text = fs.readFileSync(path.join(PROJECT_ROOT, EXPORT_FIXTURE), "utf8");
  const fixture = JSON.parse(text);
  const [fight] = fixture.tables[0].fights;
  const fightBytes = Buffer.byteLength(JSON.stringify(fight)) + 1;
  const fightCount = Math.floor((byteCount - text.length) / fightBytes);
  const fights = buildArray(fightCount, () => fight);
  const tables = [{ name: "Restored", current: 0, fights }];
  return Buffer.from(JSON.stringify({ ...fixture, tables }));
}

async function runLargeEncounter({ server, size, measure }) {
  const tableId = await createTable(
    server,
    buildLargeFightScript(SMALL_FIGHT_SIZE),
  );
  const measureCommands = (name, lines) =>
    measure(name, () => server.runCommands(tableId, lines));
  const count = size - SMALL_FIGHT_SIZE;
  await measureCommands("add in mid-fight", [`add enemy Orc x${count} hp=9`]);
  await measure("the GM's page", () =>
    expectSuccess(server, "GET", `/t/${tableId}`),
  );
  await measure("a misspelled name", () =>
    expectRefusal(server, tableId, `damage ${"x".repeat(100)} 1`),
  );
  await measureCommands("undo", ["undo"]);
  await measureCommands("add, hidden", [`add enemy Orc x${count} hidden=yes`]);
  const turns = buildArray(SMALL_FIGHT_SIZE, () => "next");
  await measureCommands("ten turns among the hidden", turns);
  await measureCommands("end", ["end"]);

  const rosterId = await createTable(server, buildRosterScript(size));
  await measure("odds", () =>
    expectSuccess(server, "GET", `/api/tables/${rosterId}/odds`),
  );
  await measure("start", () => server.runCommands(rosterId, ["start"]));
}

async function runEffects({ server, size, measure }) {
  const tableId = await createTable(
    server,
    buildLargeFightScript(size / MAX_EFFECTS_PER_COMBATANT + PARTY_SIZE),
  );
  const [lastLine, ...lines] = buildArray(size, (index) => {
    const number = Math.floor(index / MAX_EFFECTS_PER_COMBATANT) + 1;
    return `effect g${number} e${index % MAX_EFFECTS_PER_COMBATANT} rounds=1`;
  });
  await server.runCommands(tableId, lines);
  await measure("the last effect", () =>
    server.runCommands(tableId, [lastLine]),
  );
  await measure("the GM's page", () =>
    expectSuccess(server, "GET", `/t/${tableId}`),
  );
  await measure("next", () => server.runCommands(tableId, ["next"]));
}

async function runSockets({ server, size, measure }) {
  const tableId = await createTable(server, buildRosterScript(MAX_COMBATANTS));
  const urlPaths = [
    `/api/tables/${tableId}/live`,
    `/t/${tableId}/live/gm`,
    `/t/${tableId}/live/phone`,
    `/t/${tableId}/live/tv`,
  ];
  let sockets = [];
  await measure("connecting to the largest encounter", async () => {
    sockets = await Promise.all(
      buildArray(size, (index) =>
        openSocket(server, urlPaths[index % urlPaths.length]),
      ),
    );
  });
  await measure("sending them its start", () =>
    Promise.all([
      ...sockets.map((socket) => once(socket, "data")),
      server.runCommands(tableId, ["start"]),
    ]),
  );
  sockets.forEach((socket) => socket.destroy());
}

async function runLibrary({ server, size, measure }) {
  const tableId = await createTable(server, ["rules pathfinder"]);
  const csv = buildCreatureCsv(size);
  const measureImport = (name, body) =>
    measure(name, () =>
      expectSuccess(server, "POST", "/api/import?source=imps.csv", body),
    );
  await measureImport("importing", csv);
  await measureImport("updating all", csv.replaceAll(",16", ",17"));
  await measure("search", () => server.fetchText("/api/library?q=imp+99"));
  await measure("completion", () =>
    server.fetchText(`/api/tables/${tableId}/completions?line=add+im`),
  );
  await measure("an unknown name", () =>
    expectRefusal(server, tableId, "add 3 dire wolves"),
  );
  const names = buildArray(PARTIAL_NAME_COUNT, (index) => size - 1 - index);
  const members = names.map((number) => `mp ${number}`).join("\n");
  await measure("an encounter of 50 partial names", () =>
    server.fetchText("/api/library", { body: { name: "Ambush", members } }),
  );
}

async function runLongFight({ server, measure }) {
  const measureGet = (name, urlPath) =>
    measure(name, () => expectSuccess(server, "GET", urlPath));
  await measureGet("reopening", "/api/tables/1");
  await measureGet("its log", "/api/tables/1/fights/1/log");
  await measureGet("its report", "/t/1/fights/1");
  await server.runCommands(1, ["end"]);
  await measure("leaving it", () => server.runCommands(1, ["add enemy Orc"]));
  await measure("undoing into it", () =>
    server.runCommands(1, ["undo", "undo"]),
  );
}

async function runLargeRuleset({ server, size, measure }) {
  // The base ruleset has two entries, and `define` adds one.
  const entries = buildArray(size - 3, (index) => `e${index}.bonus = 1`);
  const body = ['extends = "defilar"', "[catalogue]", ...entries].join("\n");
  await measure("uploading", () =>
    server.fetchText("/api/rulesets?source=large.toml", { body }),
  );
  await measure("a new table", () =>
    server.fetchText("/api/tables", { body: { rules: "large" } }),
  );
  const tableId = await createTable(server, []);
  await measure("rules", () => server.runCommands(tableId, ["rules large"]));
  await measure("define", () =>
    server.runCommands(tableId, ["define Luck bonus=1"]),
  );
}

async function runExport({ server, size, measure }) {
  const body = buildExport(size * BYTES_PER_MB);
  const restoreExport = () =>
    expectSuccess(server, "POST", "/api/import", body);
  await measure("restoring", restoreExport);
  await measure("restoring again", restoreExport);
  await measure("exporting", () => expectSuccess(server, "GET", "/api/export"));
  const listing = await server.fetchJson("/api/tables");
  const { id } = listing.find((table) => table.name === "Restored");
  await measure("listing its fights", () =>
    expectSuccess(server, "GET", `/t/${id}/fights`),
  );
  await measure("deleting its table", () =>
    expectSuccess(server, "DELETE", `/api/tables/${id}`),
  );
}

/** @type {Scenario[]} */
export const SCENARIOS = [
  { unit: "combatants", limit: MAX_COMBATANTS, run: runLargeEncounter },
  { unit: "effects", limit: 3000, run: runEffects },
  { unit: "sockets", limit: MAX_SOCKETS, run: runSockets },
  { unit: "creatures", limit: 100_000, run: runLibrary },
  {
    unit: "commands",
    limit: 50_000,
    buildSavedScript: buildLongFightScript,
    run: runLongFight,
  },
  { unit: "catalogue entries", limit: 5000, run: runLargeRuleset },
  { unit: "MB of export", limit: 128, run: runExport },
];
