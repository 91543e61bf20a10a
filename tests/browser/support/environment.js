// The fixture of a browser test: a server with an empty data directory, and a browser.
import assert from "node:assert/strict";
import test from "node:test";
import { DESKTOP, HOST_NAME, PHONE, TV, launchBrowser } from "./browser.js";
import {
  ACTIVE_NAME,
  TIMEOUT_MS,
  clickButton,
  expectText,
  waitForLoadAfter,
  waitForSocket,
} from "./page.js";
import {
  ServerProcess,
  getBinaryPath,
  withTemporaryDirectory,
} from "./server.js";

/** The id of the first table created in an empty data directory. */
const TABLE_ID = 1;
const ALLOWED_HOSTS = [HOST_NAME, "127.0.0.1"];

/** Registers a test whose `body` receives a new `TestEnvironment`. */
export function testInBrowser(name, body) {
  test(name, () => TestEnvironment.run(body));
}

export class TestEnvironment {
  #binaryPath;
  #dataDirectory;
  #browser;
  /** Script errors, alerts, CSP violations and external requests. Any of them fails the test. */
  #violations = [];
  /** For each page, the headers, bodies and socket frames received, as strings or promises. */
  #trafficByPage = new Map();

  server;
  /** The pages that `expectTextOnAllScreens` checks. */
  screens = [];
  joinUrl;
  tvUrl;

  /** Calls `body` with a new environment, and tears that down afterwards. */
  static run(body, binaryPath = getBinaryPath("debug")) {
    return withTemporaryDirectory(async (dataDirectory) => {
      const environment = new TestEnvironment(binaryPath, dataDirectory);
      try {
        await environment.startServer();
        environment.#browser = await launchBrowser();
        await body(environment);
        assert.deepEqual(environment.#violations, []);
      } finally {
        await environment.#browser?.close();
        await environment.killServer();
      }
    });
  }

  constructor(binaryPath, dataDirectory) {
    this.#binaryPath = binaryPath;
    this.#dataDirectory = dataDirectory;
  }

  /** The GM's link. It leads to the latest table, or to the home page if there is none. */
  get gmUrl() {
    return `${this.server.url}/gm/${this.server.gmToken}`;
  }

  get dataDirectory() {
    return this.#dataDirectory;
  }

  /** The URL of each screen by name, once `invitePlayers` has run. */
  get screenUrls() {
    return { GM: this.gmUrl, phone: this.joinUrl, TV: this.tvUrl };
  }

  /** Starts the server. A restart reuses the port, so that open pages can reconnect. */
  async startServer() {
    this.server = await ServerProcess.startOndeck({
      binaryPath: this.#binaryPath,
      dataDirectory: this.#dataDirectory,
      bindAddress: this.server && new URL(this.server.url).host,
      hostName: HOST_NAME,
    });
  }

  async killServer() {
    await this.server?.stop("SIGKILL");
  }

  /** Runs the command `lines` through the HTTP API. */
  runCommands(...lines) {
    return this.server.runCommands(TABLE_ID, lines);
  }

  /** Opens `url` on an emulated `device` that has its own cookies and storage. */
  async openPage(url, device) {
    const context = await this.#browser.newContext(device);
    const page = await context.newPage();
    page.setDefaultTimeout(TIMEOUT_MS);
    this.#recordViolations(page);
    this.#recordTraffic(page);
    await page.goto(url, { waitUntil: "load" });
    return page;
  }

  openGmPage() {
    return this.openPage(this.gmUrl, DESKTOP);
  }

  /**
   * Creates a table from the sample fight `sampleId`. Returns its GM's screen, its TV, and a phone
   * for each of `characterNames`.
   */
  async openSampleTable(sampleId, characterNames = []) {
    const gm = await this.openGmPage();
    await gm.click(`button[value=${sampleId}]`);
    await waitForSocket(gm);
    return this.invitePlayers(gm, characterNames);
  }

  /** Creates a table of the game `rulesetId` with no combatants, and returns its GM's screen. */
  async openEmptyTable(rulesetId) {
    const body = { name: "Friday", rules: rulesetId };
    await this.server.fetchText("/api/tables", { body });
    const gm = await this.openGmPage();
    await waitForSocket(gm);
    return gm;
  }

  /** Opens the TV, and a phone for each of `characterNames`, by the links on the page `gm`. */
  async invitePlayers(gm, characterNames = []) {
    await clickButton(gm, "Invite players");
    this.joinUrl = await gm.getAttribute("#join-link", "href");
    this.tvUrl = await gm.getAttribute("#tv-link", "href");
    await clickButton(gm, "Close");

    const tv = await this.openPage(this.tvUrl, TV);
    const phones = [];
    for (const name of characterNames) {
      phones.push(await this.claimCharacter(name));
    }
    this.screens = [gm, tv, ...phones];
    return { gm, tv, phones };
  }

  /** Opens the join link on a new phone, claims the character `name`, and returns the page. */
  async claimCharacter(name) {
    const phone = await this.openPage(this.joinUrl, PHONE);
    await waitForLoadAfter(phone, () => clickButton(phone, `Play ${name}`));
    await phone
      .locator(".own-character")
      .getByText(name, { exact: true })
      .waitFor();
    return phone;
  }

  async expectTextOnAllScreens(selector, expected) {
    await Promise.all(
      this.screens.map((page) => expectText(page, selector, expected)),
    );
  }

  /** Waits until every screen shows that it is the turn of `name`. */
  expectTurn(name) {
    return this.expectTextOnAllScreens(ACTIVE_NAME, name);
  }

  /** Returns every response header, response body and socket frame that `page` has received. */
  async readTraffic(page) {
    const parts = await Promise.all(this.#trafficByPage.get(page));
    return parts.join("\n");
  }

  /** Returns the bytes that a first visit to `url` transfers, including headers and assets. */
  async measurePageWeight(url) {
    const page = await this.openPage("about:blank", DESKTOP);
    const requests = [];
    page.on("request", (request) => requests.push(request));
    await page.goto(url);
    if (await page.locator("body[data-live]").count()) {
      await waitForSocket(page);
    }
    let byteCount = 0;
    for (const request of [...requests]) {
      const { responseHeadersSize, responseBodySize } = await request.sizes();
      byteCount += responseHeadersSize + Math.max(0, responseBodySize);
    }
    await page.context().close();
    return byteCount;
  }

  #recordViolations(page) {
    const checkHost = (connection) => {
      if (!ALLOWED_HOSTS.includes(new URL(connection.url()).hostname)) {
        this.#violations.push(`external request: ${connection.url()}`);
      }
    };
    page.on("request", checkHost);
    page.on("websocket", checkHost);
    page.on("pageerror", (error) => this.#violations.push(error.stack));
    page.on("dialog", (dialog) => {
      this.#violations.push(`alert: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) {
        this.#violations.push(message.text());
      }
    });
  }

  #recordTraffic(page) {
    const traffic = [];
    this.#trafficByPage.set(page, traffic);
    page.on("response", (response) => {
      traffic.push(JSON.stringify(response.headers()));
      // A redirect has no body to read.
      traffic.push(response.text().catch(() => ""));
    });
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) =>
        traffic.push(String(payload)),
      );
    });
  }
}
