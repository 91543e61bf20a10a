// The pages that a GM sees when saved data is damaged.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { DESKTOP } from "./support/browser.js";
import { testInBrowser } from "./support/environment.js";
import {
  clickButton,
  expectText,
  followLink,
  waitForLoadAfter,
  waitForSocket,
} from "./support/page.js";
import { getBinaryPath } from "./support/server.js";

const TIME_ZONE = "Asia/Tokyo";

/** Saves a table, stops the server, and passes the bytes of its database to `damageBytes`. */
async function damageDatabase(environment, damageBytes) {
  const body = { name: "Friday", rules: "defilar" };
  await environment.server.fetchText("/api/tables", { body });
  await environment.runCommands("add pc Zebulon");
  await environment.server.stop("SIGTERM");
  const databasePath = path.join(environment.dataDirectory, "ondeck.db");
  const bytes = fs.readFileSync(databasePath);
  damageBytes(bytes);
  fs.writeFileSync(databasePath, bytes);
}

testInBrowser(
  "a damaged table names the damage, and one click restores it",
  async (environment) => {
    await damageDatabase(environment, (bytes) => {
      bytes.write(
        bytes.toString("latin1").replaceAll("Zebulon", "Xebulon"),
        "latin1",
      );
    });
    await environment.startServer();
    const device = { ...DESKTOP, locale: "en-GB", timezoneId: TIME_ZONE };
    const gm = await environment.openPage(environment.gmUrl, device);
    await expectText(gm, "#damage li strong", "The table Friday");
    const time = new Date(await gm.getAttribute("#damage time", "datetime"));
    const options = { timeStyle: "short", timeZone: TIME_ZONE };
    const expectedTime = time.toLocaleTimeString("en-GB", options);
    await gm.locator("#damage time").getByText(expectedTime).waitFor();

    await followLink(gm, "Your tables");
    await waitForLoadAfter(gm, () => clickButton(gm, "Restore this backup"));
    assert.match(await gm.textContent("#restore-outcome"), /is repaired/);
    await gm.goto(environment.gmUrl);
    await expectText(gm, "#order .row-name", "Zebulon");
  },
);

testInBrowser(
  "a database that does not open leads to a page that restores it",
  async (environment) => {
    await damageDatabase(environment, (bytes) => bytes.fill("x"));
    const args = ["--bind", "127.0.0.1:0", "--data", environment.dataDirectory];
    // `true` stands in for the system's browser.
    const env = { ...process.env, BROWSER: "true" };
    const child = spawn(getBinaryPath("debug"), args, { env });
    const exit = once(child, "exit");
    try {
      let link;
      for await (const line of readline.createInterface(child.stdout)) {
        link = line.match(/http:\S+/)?.[0];
        if (link) {
          break;
        }
      }
      const wrongLinkResponse = await fetch(`${link}0`, { method: "POST" });
      assert.equal(wrongLinkResponse.status, 404);
      const gm = await environment.openPage(link, DESKTOP);
      await waitForLoadAfter(gm, () => clickButton(gm, "Restore this backup"));
      await waitForSocket(gm);
      await expectText(gm, "#order .row-name", "Zebulon");
      await followLink(gm, "See what happened");
      assert.match(await gm.textContent("#restore-outcome"), /is kept in/);
    } finally {
      child.kill("SIGKILL");
      await exit;
    }
  },
);
