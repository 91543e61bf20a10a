// Runs a server for the duration of a callback.
import { fileURLToPath } from "node:url";
import {
  ServerProcess,
  getBinaryPath,
} from "../../tests/browser/support/server.js";

export const BINARY_PATH = getBinaryPath("release");
const RELAY_PATH = fileURLToPath(new URL("relay.js", import.meta.url));

/** Calls `callback` with an ondeck server on `dataDirectory`, and returns its result. */
export async function withOndeckServer(dataDirectory, callback) {
  const server = await ServerProcess.startOndeck({
    binaryPath: BINARY_PATH,
    dataDirectory,
  });
  return callback(server).finally(() => server.stop("SIGINT"));
}

/** Calls `callback` with the socket.io relay, and returns its result. */
export async function withRelayServer(callback) {
  const server = await ServerProcess.start(process.execPath, [RELAY_PATH]);
  return callback(server).finally(() => server.stop("SIGINT"));
}
