// Sends each heavy input at a tenth of its limit and at its limit, to a server with 1 GiB of
// address space, while another table keeps playing. Prints the input's cost and that table's worst
// wait, and fails if a wait exceeds the target.
//
// Usage: node benches/isolation.js [BINARY [UNIT]...]
import { setTimeout as sleep } from "node:timers/promises";
import {
  ServerProcess,
  withTemporaryDirectory,
} from "../tests/browser/support/server.js";
import { Bystander } from "./support/bystander.js";
import { playScript } from "./support/data-directory.js";
import { SCENARIOS } from "./support/heavy-inputs.js";
import {
  KIB_PER_MIB,
  measureMedianMs,
  readMemoryUsage,
} from "./support/measurement.js";
import { BINARY_PATH } from "./support/servers.js";

const SCALE_FACTOR = 10;
const MAX_WAIT_MS = 50;
const ADDRESS_SPACE_KIB = 1 << 20;
const IDLE_DURATION_MS = 5000;

const [binaryPath = BINARY_PATH, ...selectedUnits] = process.argv.slice(2);

function startLimitedServer(dataDirectory) {
  const script = `ulimit -v ${ADDRESS_SPACE_KIB}; exec "$@"`;
  const command = [binaryPath, "serve", "--no-open", "--json"];
  command.push("--bind", "127.0.0.1:0", "--data", dataDirectory);
  return ServerProcess.start("sh", ["-c", script, "sh", ...command]);
}

/** Returns the cost and the other table's worst wait for each step, and the server's peak memory. */
function runScenario({ buildSavedScript, run }, size) {
  return withTemporaryDirectory(async (dataDirectory) => {
    if (buildSavedScript) {
      await playScript(binaryPath, dataDirectory, buildSavedScript(size));
    }
    const server = await startLimitedServer(dataDirectory);
    let bystander;
    try {
      bystander = await Bystander.start(server);
      const steps = [];
      const measure = async (name, send) => {
        await bystander.takeWorstWaitMs();
        const costMs = await measureMedianMs(send);
        steps.push({ name, costMs, waitMs: await bystander.takeWorstWaitMs() });
      };
      await run({ server, size, measure });
      return { steps, peakKib: readMemoryUsage(server.pid).peakKib };
    } finally {
      await bystander?.stop();
      await server.stop("SIGINT");
    }
  });
}

/** Prints a row for each step of `scenario`, and returns the worst wait of all. */
async function reportScenario(scenario) {
  const { unit, limit } = scenario;
  const smallSize = limit / SCALE_FACTOR;
  const small = await runScenario(scenario, smallSize);
  const large = await runScenario(scenario, limit);
  const peakMib = Math.round(large.peakKib / KIB_PER_MIB);
  console.log(`${smallSize} and ${limit} ${unit} (${peakMib} MiB at most)`);
  const waits = large.steps.map((step, index) => {
    const smallStep = small.steps[index];
    const waitMs = Math.max(smallStep.waitMs, step.waitMs);
    const ratio = step.costMs / smallStep.costMs;
    const columns = [smallStep.costMs, step.costMs, ratio, waitMs];
    printRow(
      `  ${step.name}`,
      columns.map((value) => value.toFixed(1)),
    );
    return waitMs;
  });
  return Math.max(...waits);
}

function printRow(name, columns) {
  const cells = columns.map((column) => column.padStart(12));
  console.log(name.padEnd(40) + cells.join(""));
}

const idleRun = await runScenario({
  run: ({ measure }) => measure("idle", () => sleep(IDLE_DURATION_MS)),
});
const idleWaitMs = idleRun.steps[0].waitMs.toFixed(1);
console.log(`Worst wait with no other input: ${idleWaitMs} ms`);
printRow("", ["tenth, ms", "limit, ms", "ratio", "wait, ms"]);
let worstWaitMs = 0;
for (const scenario of SCENARIOS) {
  if (selectedUnits.length === 0 || selectedUnits.includes(scenario.unit)) {
    worstWaitMs = Math.max(worstWaitMs, await reportScenario(scenario));
  }
}
console.log(`Worst wait: ${worstWaitMs.toFixed(1)} ms (target ${MAX_WAIT_MS})`);
process.exitCode = worstWaitMs > MAX_WAIT_MS ? 1 : 0;
