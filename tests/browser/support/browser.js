// Launching Chromium, and the devices that it emulates.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1366, height: 900 } };
export const PHONE = {
  viewport: { width: 390, height: 800 },
  hasTouch: true,
  isMobile: true,
};
export const TABLET = {
  viewport: { width: 820, height: 1180 },
  hasTouch: true,
  isMobile: true,
};
export const TV = {
  viewport: { width: 1280, height: 720 },
  colorScheme: "dark",
};

/** Not localhost, which is a secure context: a real phone reaches the server over plain HTTP. */
export const HOST_NAME = "table.test";

/** Launches `$CHROMIUM`, or else `chromium` from `$PATH`. Only `HOST_NAME` resolves in it. */
export function launchBrowser() {
  const directories = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = directories.map((directory) =>
    path.join(directory, "chromium"),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(fs.existsSync);
  assert(executablePath, "chromium is not on $PATH, and $CHROMIUM is not set");
  const resolverRules = [
    `MAP ${HOST_NAME} 127.0.0.1`,
    "MAP * ~NOTFOUND",
    "EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({
    executablePath,
    args: [
      `--host-resolver-rules=${resolverRules.join(", ")}`,
      "--no-proxy-server",
    ],
  });
}
