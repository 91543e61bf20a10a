// A table that keeps playing beside a heavy input. It has a thread of its own, so that building
// and sending that input does not delay its measurements.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Worker,
  isMainThread,
  parentPort,
  workerData,
} from "node:worker_threads";
import { buildLargeFightScript } from "./workloads.js";

const COMBATANT_COUNT = 12;
const COMMAND_INTERVAL_MS = 5;
const WARM_UP_COMMAND_COUNT = 20;

export class Bystander {
  #worker;

  /** Creates a table on `server`, and starts to send it `next`. */
  static async start(server) {
    const table = await server.fetchJson("/api/tables", { body: {} });
    await server.runCommands(table.id, buildLargeFightScript(COMBATANT_COUNT));
    const bystander = new Bystander();
    bystander.#worker = new Worker(new URL(import.meta.url), {
      workerData: {
        url: `${server.url}/api/tables/${table.id}/commands`,
        token: server.gmToken,
      },
    });
    await bystander.takeWorstWaitMs();
    return bystander;
  }

  /** Returns the longest wait for an answer since the last call. */
  async takeWorstWaitMs() {
    this.#worker.postMessage("report");
    const [worstWaitMs] = await once(this.#worker, "message");
    return worstWaitMs;
  }

  stop() {
    return this.#worker.terminate();
  }
}

async function measureCommandMs() {
  const startTime = performance.now();
  const request = http.request(workerData.url, {
    method: "POST",
    headers: { authorization: `Bearer ${workerData.token}` },
  });
  request.end(JSON.stringify({ line: "next" }));
  const [response] = await once(request, "response");
  assert.equal(response.statusCode, 200);
  await once(response.resume(), "end");
  return performance.now() - startTime;
}

async function playUntilTerminated() {
  for (let count = 0; count < WARM_UP_COMMAND_COUNT; count++) {
    await measureCommandMs();
  }
  let isReportRequested = false;
  parentPort.on("message", () => (isReportRequested = true));
  let worstWaitMs = 0;
  for (;;) {
    worstWaitMs = Math.max(worstWaitMs, await measureCommandMs());
    if (isReportRequested) {
      parentPort.postMessage(worstWaitMs);
      isReportRequested = false;
      worstWaitMs = 0;
    }
    await sleep(COMMAND_INTERVAL_MS);
  }
}

if (!isMainThread) {
  await playUntilTerminated();
}
