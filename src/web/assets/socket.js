// The page's WebSocket: applies updates, sends commands, and reconnects after a failure.
//
// Attributes of <body>:
//   data-live      The path of the socket.
//   data-revision  The revision that the page shows. The server rejects a command that is stale at it.
//   data-seen      The digest of the rendered page, with which the server skips a redundant first
//                  update. Cleared by the first message.
//   data-assets    The version of the scripts and styles that the page was loaded with.
//   data-leaving   Set while a request is in progress after which the page is replaced.
import { patchPage } from "./patch.js";

/** @import { ApiError } from "./requests.js" */

/**
 * The first line of a server message. The rest of the message is HTML.
 * @typedef {object} MessageHeader
 * @property {number} revision
 * @property {string[]} [rows] The ids of the turn order's rows, if that list has changed.
 * @property {string} [ack] The key of the command that this message acknowledges.
 * @property {ApiError} [error] The reason why that command was rejected.
 * @property {string} [assets] The server's asset version.
 */

/**
 * @typedef {object} PendingCommand
 * @property {string} message
 * @property {(error?: ApiError) => void} resolve
 */

const CLOSE_CODE_UNAUTHORIZED = 4401;
const ACCESS_DENIED_STATUSES = [401, 403, 404];
const RESPONSE_TIMEOUT_MS = 4000;
const PING_INTERVAL_MS = 15000;
const MIN_RETRY_DELAY_MS = 100;
const MAX_RETRY_DELAY_MS = 2000;
const RETRY_BACKOFF_FACTOR = 1.5;

const { dataset } = document.body;
const offlineBanner = document.getElementById("offline-banner");

/**
 * Unacknowledged commands by idempotency key. They are resent after a reconnection, and the key
 * keeps the server from applying one twice.
 * @type {Map<string, PendingCommand>}
 */
const pendingCommands = new Map();
/** @type {WebSocket | undefined} */
let socket;
/** @type {number | undefined} */
let responseTimer;
let retryDelayMs = MIN_RETRY_DELAY_MS;

/** Opens the socket, and keeps it open from then on. */
export function connectSocket() {
  const origin = location.origin.replace("http", "ws");
  socket = new WebSocket(`${origin}${dataset.live}?seen=${dataset.seen}`);
  socket.onopen = resendPendingCommands;
  socket.onmessage = handleMessage;
  socket.onclose = handleClose;
  startResponseTimer();
}

/**
 * Sends the command `line`, and waits for the server to acknowledge it.
 * @param {string} line
 * @returns {Promise<ApiError | undefined>} The error, if the command was not applied.
 */
export async function sendCommand(line) {
  if (!offlineBanner?.hidden) {
    return { code: "offline", message: "offline, so nothing was sent" };
  }
  // `crypto.randomUUID` is unavailable over plain HTTP.
  const key = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const revision = Number(dataset.revision);
  const message = JSON.stringify({ line, revision, key });
  if (socket?.readyState === WebSocket.OPEN) {
    socket.send(message);
  }
  if (socket) {
    startResponseTimer();
  }
  return new Promise((resolve) => {
    pendingCommands.set(key, { message, resolve });
  });
}

function resendPendingCommands() {
  for (const { message } of pendingCommands.values()) {
    socket?.send(message);
  }
}

/** @param {MessageEvent<string>} event */
function handleMessage({ data }) {
  const headerEnd = data.indexOf("\n");
  /** @type {MessageHeader} */
  const header = JSON.parse(data.slice(0, headerEnd));
  if (header.assets && header.assets !== dataset.assets) {
    location.reload();
    return;
  }
  stopResponseTimer();
  retryDelayMs = MIN_RETRY_DELAY_MS;
  dataset.revision = String(header.revision);
  dataset.seen = "";
  offlineBanner?.toggleAttribute("hidden", true);
  patchPage(data.slice(headerEnd + 1), header.rows);
  if (header.ack) {
    pendingCommands.get(header.ack)?.resolve(header.error);
    pendingCommands.delete(header.ack);
  }
}

/** @param {CloseEvent} event */
function handleClose({ code }) {
  if (code === CLOSE_CODE_UNAUTHORIZED && !("leaving" in dataset)) {
    location.reload();
  } else {
    scheduleReconnect();
  }
}

function scheduleReconnect() {
  if (!socket) {
    return;
  }
  socket.onclose = null;
  socket.onmessage = null;
  socket.close();
  socket = undefined;
  stopResponseTimer();
  offlineBanner?.toggleAttribute("hidden", false);
  retryDelayMs *= RETRY_BACKOFF_FACTOR;
  retryDelayMs = Math.min(retryDelayMs, MAX_RETRY_DELAY_MS);
  setTimeout(reconnectSocket, retryDelayMs);
}

/**
 * Reconnects, or reloads the page if its token was revoked in the meantime. A failed WebSocket
 * handshake does not expose its HTTP status, so the page's own URL is probed first.
 */
async function reconnectSocket() {
  const response = await fetch(location.href, {
    method: "HEAD",
    signal: AbortSignal.timeout(RESPONSE_TIMEOUT_MS),
  }).catch(() => null);
  const isDenied = response && ACCESS_DENIED_STATUSES.includes(response.status);
  if (isDenied && !("leaving" in dataset)) {
    location.reload();
  } else {
    connectSocket();
  }
}

/** Detects a half-open connection, which a phone can be left with after sleeping. */
function startResponseTimer() {
  responseTimer ??= setTimeout(scheduleReconnect, RESPONSE_TIMEOUT_MS);
}

function stopResponseTimer() {
  clearTimeout(responseTimer);
  responseTimer = undefined;
}

function sendPing() {
  if (!document.hidden && socket?.readyState === WebSocket.OPEN) {
    socket.send("{}");
    startResponseTimer();
  }
}

setInterval(sendPing, PING_INTERVAL_MS);
for (const type of ["visibilitychange", "online", "offline"]) {
  addEventListener(type, sendPing);
}
