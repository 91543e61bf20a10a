// The baseline for load.js: a socket.io server that forwards a GM's update to the other clients
// of the table, and saves nothing.
import { createServer } from "node:http";
import { Server } from "socket.io";

const httpServer = createServer();
const relay = new Server(httpServer, { serveClient: false });
relay.on("connection", (socket) => {
  const { table } = socket.handshake.auth;
  socket.join(table);
  socket.on("update", (state) => socket.to(table).emit("update", state));
});
httpServer.listen(0, "127.0.0.1", () => {
  const url = `http://127.0.0.1:${httpServer.address().port}`;
  console.log(JSON.stringify({ url }));
});
