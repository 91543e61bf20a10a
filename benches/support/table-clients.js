// The clients of one table in load.js, for each kind of server.
//
// `prepareOndeckTable` and `prepareRelayTable` do the setup that needs no socket, so that memory
// can be measured before any is open. Each returns a function that connects the sockets, and
// resolves to a `TableClients`.
import { once } from "node:events";
import { WebSocketClient } from "./websocket-client.js";

/**
 * @typedef {object} TableClients
 * @property {WebSocketClient[]} sockets Every socket of the table. The first is the GM's.
 * @property {WebSocketClient[]} receivers The sockets that receive an update for each command.
 * @property {() => string} buildCommand Returns the GM's next message.
 */

const PLAYER_NAMES = ["Ana", "Bram", "Cato", "Dara", "Edda"];
export const SOCKETS_PER_TABLE = PLAYER_NAMES.length + 1;

const SETUP_COMMANDS = [
  ...PLAYER_NAMES.map((name) => `add pc ${name} dex=14 hp=30 ac=17`),
  "add enemy Goblin x7 dex=15 hp=6 ac=16",
  "start",
];

// Packet prefixes of the Engine.IO and Socket.IO protocols.
const RELAY_PONG = "3";
const RELAY_CONNECT = "40";
const RELAY_EVENT = "42";
const RELAY_PING_LENGTH = 1;

/** Twelve combatants, as a tracker without server-side rules would send them: about 2.4 kB. */
const RELAY_UPDATE = JSON.stringify([
  "update",
  Array.from({ length: 12 }, (_, index) => ({
    id: `combatant-${index}`,
    name: `Goblin ${index}`,
    initiative: 20 - index,
    hitPoints: "Healthy",
    colour: "green",
    armourClass: 16,
    isPlayerCharacter: index < PLAYER_NAMES.length,
    tags: [{ text: "Blessed", roundsLeft: 3 }],
  })),
]);

export async function prepareOndeckTable(server) {
  const table = await server.fetchJson("/api/tables", {
    body: { rules: "pathfinder auto=all" },
  });
  await server.runCommands(table.id, SETUP_COMMANDS);

  const screens = [
    { kind: "gm", pagePath: `/t/${table.id}`, token: server.gmToken },
  ];
  for (const name of PLAYER_NAMES) {
    const { token } = await server.fetchJson(`/api/tables/${table.id}/claims`, {
      body: { name },
      token: table.watch_token,
    });
    screens.push({ kind: "phone", pagePath: `/t/${table.id}/phone`, token });
  }
  // Like a browser, each client reports the digest of its page, and so gets no full first update.
  for (const screen of screens) {
    const html = await server.fetchText(screen.pagePath, {
      token: screen.token,
    });
    screen.digest = /data-seen="(\w+)"/.exec(html)[1];
  }
  return () => connectOndeckTable(server, table.id, screens);
}

async function connectOndeckTable(server, tableId, screens) {
  const sockets = screens.map(({ kind, token, digest }) => {
    const urlPath = `/t/${tableId}/live/${kind}?seen=${digest}`;
    return new WebSocketClient(server.url, urlPath, `ondeck_any=${token}`);
  });
  await Promise.all(sockets.map((socket) => once(socket, "message")));

  let revision = SETUP_COMMANDS.length;
  const buildCommand = () => {
    const command = { line: "next", revision, key: `${tableId}-${revision}` };
    revision++;
    return JSON.stringify(command);
  };
  return { sockets, receivers: sockets, buildCommand };
}

export function prepareRelayTable(server, tableIndex) {
  return async () => {
    const connections = Array.from({ length: SOCKETS_PER_TABLE }, () =>
      connectToRelay(server, tableIndex),
    );
    const sockets = await Promise.all(connections);
    return {
      sockets,
      // The relay does not echo an update to its sender.
      receivers: sockets.slice(1),
      buildCommand: () => RELAY_EVENT + RELAY_UPDATE,
    };
  };
}

async function connectToRelay(server, tableIndex) {
  const socket = new WebSocketClient(
    server.url,
    "/socket.io/?EIO=4&transport=websocket",
  );
  await once(socket, "message");
  socket.sendText(
    RELAY_CONNECT + JSON.stringify({ table: String(tableIndex) }),
  );
  await once(socket, "message");
  socket.on("message", (length) => {
    if (length === RELAY_PING_LENGTH) {
      socket.sendText(RELAY_PONG);
    }
  });
  return socket;
}
