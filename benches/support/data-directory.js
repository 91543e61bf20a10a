// Filling a data directory with the command line, before a server opens it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { withTemporaryDirectory } from "../../tests/browser/support/server.js";

const RAM_DISK = "/dev/shm";

export function runOndeck(binaryPath, args, input) {
  execFileSync(binaryPath, args, {
    input,
    stdio: ["pipe", "ignore", "inherit"],
  });
}

/** Plays `lines` on a RAM disk and copies the result: an fsync per command would take minutes. */
export function playScript(binaryPath, dataDirectory, lines) {
  return withTemporaryDirectory((ramDirectory) => {
    runOndeck(binaryPath, ["play", "--data", ramDirectory], lines.join("\n"));
    fs.cpSync(ramDirectory, dataDirectory, { recursive: true });
  }, RAM_DISK);
}
