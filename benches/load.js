// Latency, CPU and memory under load: tables of a GM and five players, each at one command a
// second. Runs on ondeck, and then on a socket.io relay as the baseline.
//
// Usage: node benches/load.js [TABLES] [SECONDS] [ondeck|relay]
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { withTemporaryDirectory } from "../tests/browser/support/server.js";
import {
  KIB_PER_MIB,
  getMedian,
  getQuantile,
  readCpuMicroseconds,
  readMemoryUsage,
} from "./support/measurement.js";
import { withOndeckServer, withRelayServer } from "./support/servers.js";
import {
  SOCKETS_PER_TABLE,
  prepareOndeckTable,
  prepareRelayTable,
} from "./support/table-clients.js";

const TABLE_COUNT = Number(process.argv[2] ?? 1000);
const DURATION_SECONDS = Number(process.argv[3] ?? 20);
const SELECTED_SERVER = process.argv[4];

const WARM_UP_SECONDS = 5;
const SETUP_BATCH_SIZE = 20;
/** How long the last commands of a run have to reach their receivers. */
const DRAIN_MS = 1000;
/** A shorter message is a ping or an acknowledgement. */
const MIN_UPDATE_BYTES = 100;

/** Sends a table's commands, and times each until its last receiver has the update. */
class LatencyRecorder {
  #clients;
  #sendTimes;
  #updateCounts;
  latenciesMs;

  /** @param {import("./support/table-clients.js").TableClients} clients */
  constructor(clients) {
    this.#clients = clients;
    this.clear();
    for (const [index, socket] of clients.receivers.entries()) {
      socket.on("message", (length) => this.#recordMessage(index, length));
    }
  }

  clear() {
    this.#sendTimes = [];
    this.#updateCounts = this.#clients.receivers.map(() => 0);
    this.latenciesMs = [];
  }

  sendCommand() {
    this.#sendTimes.push(performance.now());
    this.#clients.sockets[0].sendText(this.#clients.buildCommand());
  }

  close() {
    for (const socket of this.#clients.sockets) {
      socket.close();
    }
  }

  #recordMessage(receiverIndex, length) {
    if (length < MIN_UPDATE_BYTES) {
      return;
    }
    this.#updateCounts[receiverIndex]++;
    const commandIndex = this.latenciesMs.length;
    if (Math.min(...this.#updateCounts) > commandIndex) {
      this.latenciesMs.push(performance.now() - this.#sendTimes[commandIndex]);
    }
  }
}

/** Maps `items` through the asynchronous `callback`, `SETUP_BATCH_SIZE` at a time. */
async function mapInBatches(items, callback) {
  const results = [];
  for (let start = 0; start < items.length; start += SETUP_BATCH_SIZE) {
    const batch = items.slice(start, start + SETUP_BATCH_SIZE);
    results.push(...(await Promise.all(batch.map(callback))));
  }
  return results;
}

/** Sends one command a second at each table, evenly spaced, and returns every latency. */
async function generateLoad(recorders, seconds) {
  for (const recorder of recorders) {
    recorder.clear();
  }
  const commandCount = recorders.length * seconds;
  const startTime = performance.now();
  let sentCount = 0;
  while (sentCount < commandCount) {
    const elapsedSeconds = (performance.now() - startTime) / 1000;
    const dueCount = Math.min(elapsedSeconds * recorders.length, commandCount);
    for (; sentCount < dueCount; sentCount++) {
      recorders[sentCount % recorders.length].sendCommand();
    }
    await sleep(1);
  }
  await sleep(DRAIN_MS);
  const latenciesMs = recorders.flatMap((recorder) => recorder.latenciesMs);
  assert.equal(
    latenciesMs.length,
    commandCount,
    `${latenciesMs.length} of ${commandCount} commands reached every receiver`,
  );
  return latenciesMs;
}

/** Prints the figures for `server`, and returns its CPU microseconds per update. */
async function measureServer(name, server, prepareTable) {
  const tableIndexes = [...Array(TABLE_COUNT).keys()];
  const connectors = await mapInBatches(tableIndexes, (index) =>
    prepareTable(server, index),
  );
  const idleKib = readMemoryUsage(server.pid).residentKib;
  const tables = await mapInBatches(connectors, (connectTable) =>
    connectTable(),
  );
  const recorders = tables.map((clients) => new LatencyRecorder(clients));
  const connectedKib = readMemoryUsage(server.pid).residentKib;

  await generateLoad(recorders, WARM_UP_SECONDS);
  const cpuAtStart = readCpuMicroseconds(server.pid);
  const latenciesMs = await generateLoad(recorders, DURATION_SECONDS);
  const cpuUsed = readCpuMicroseconds(server.pid) - cpuAtStart;
  const cpuPerUpdate = cpuUsed / latenciesMs.length;
  const finalKib = readMemoryUsage(server.pid).residentKib;
  for (const recorder of recorders) {
    recorder.close();
  }

  const socketCount = TABLE_COUNT * SOCKETS_PER_TABLE;
  const formatPerSocket = (kib) => ((kib - idleKib) / socketCount).toFixed(1);
  console.log(
    `${name}: ${cpuPerUpdate.toFixed(0)} µs of CPU an update; ` +
      `median ${getMedian(latenciesMs).toFixed(2)} ms, ` +
      `p99 ${getQuantile(latenciesMs, 0.99).toFixed(2)} ms; ` +
      `${formatPerSocket(connectedKib)} KiB a new connection ` +
      `and ${formatPerSocket(finalKib)} after play, ` +
      `${Math.floor(finalKib / KIB_PER_MIB)} MiB in all`,
  );
  return cpuPerUpdate;
}

function measureOndeck() {
  return withTemporaryDirectory((dataDirectory) =>
    withOndeckServer(dataDirectory, (server) =>
      measureServer("ondeck", server, prepareOndeckTable),
    ),
  );
}

function measureRelay() {
  return withRelayServer((server) =>
    measureServer("relay", server, prepareRelayTable),
  );
}

if (SELECTED_SERVER === "ondeck") {
  await measureOndeck();
} else if (SELECTED_SERVER === "relay") {
  await measureRelay();
} else {
  const ondeckCpu = await measureOndeck();
  const relayCpu = await measureRelay();
  const ratio = (ondeckCpu / relayCpu).toFixed(2);
  console.log(`ondeck takes ${ratio} of the relay's CPU`);
}
