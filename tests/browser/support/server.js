// A server process for a browser test or a benchmark, and a client for its HTTP API.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";

export const PROJECT_ROOT = fileURLToPath(new URL("../../..", import.meta.url));

// No test or benchmark may download a pack from its real host.
process.env.ONDECK_BESTIARY_MIRROR ??= path.join(PROJECT_ROOT, "no-mirror");

/** Returns `$ONDECK` if it is set, or else the binary that Cargo builds for `profile`. */
export function getBinaryPath(profile) {
  const targetDirectory = process.env.CARGO_TARGET_DIR ?? "target";
  return (
    process.env.ONDECK ??
    path.resolve(PROJECT_ROOT, targetDirectory, profile, "ondeck")
  );
}

/** Calls `callback` with a new directory under `parent`, and deletes the directory afterwards. */
export async function withTemporaryDirectory(callback, parent = os.tmpdir()) {
  const directory = fs.mkdtempSync(path.join(parent, "ondeck-"));
  try {
    return await callback(directory);
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}

/** A child process that prints `{url, token}` as one line of JSON once it is listening. */
export class ServerProcess {
  #child;
  /** The value of `performance.now()` just before the process was spawned. */
  startTime;
  url;
  gmToken;

  /** Spawns `command`, and waits until it is listening. */
  static async start(command, args) {
    const server = new ServerProcess();
    server.startTime = performance.now();
    server.#child = spawn(command, args, {
      stdio: ["ignore", "pipe", "inherit"],
    });
    await once(server.#child, "spawn");
    for await (const line of readline.createInterface(server.#child.stdout)) {
      const { url, token } = JSON.parse(line);
      server.url = url;
      server.gmToken = token;
      return server;
    }
    throw new Error(`${command} exited without printing its URL`);
  }

  /** Starts `ondeck serve`. `hostName` is a further name to accept in the Host header. */
  static startOndeck({
    binaryPath,
    dataDirectory,
    bindAddress = "127.0.0.1:0",
    hostName,
  }) {
    const args = ["serve", "--no-open", "--json"];
    args.push("--bind", bindAddress);
    args.push("--data", dataDirectory);
    if (hostName) {
      args.push("--host", hostName);
    }
    return ServerProcess.start(binaryPath, args);
  }

  get pid() {
    return this.#child.pid;
  }

  /** Sends `signal`, and waits for the process to exit. Does nothing if it has exited already. */
  async stop(signal) {
    if (this.#child.kill(signal)) {
      await once(this.#child, "exit");
    }
  }

  /**
   * Requests `urlPath`, asserts a success status, and returns the response body.
   * With a `body`, which is either text or an object to send as JSON, the method is POST.
   */
  async fetchText(urlPath, { body, token = this.gmToken } = {}) {
    const response = await fetch(this.url + urlPath, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}` },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    assert(response.ok, `${urlPath} returned ${response.status}: ${text}`);
    return text;
  }

  /** Like `fetchText`, but parses the response body. */
  async fetchJson(urlPath, options) {
    return JSON.parse(await this.fetchText(urlPath, options));
  }

  /** Runs the command `lines` at a table, in order, as the GM. */
  async runCommands(tableId, lines) {
    for (const line of lines) {
      const urlPath = `/api/tables/${tableId}/commands`;
      await this.fetchText(urlPath, { body: { line } });
    }
  }
}
