// A WebSocket client (RFC 6455) that allocates no buffer for what it receives. With a library,
// Node would collect garbage every second, and the pauses would be measured as server latency.
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import net from "node:net";

/** Shared by all clients, which is safe because each read is processed synchronously. */
const READ_BUFFER = Buffer.alloc(1 << 20);
const UPGRADE_STATUS_LINE = "HTTP/1.1 101";
const END_OF_HEADERS = "\r\n\r\n";

// The first byte of a frame: the FIN bit and an opcode.
const TEXT_FRAME = 0x81;
const PING_FRAME = 0x89;
const PONG_FRAME = 0x8a;

// The second byte: the mask bit, and a payload length or a marker for a 16-bit length.
const MASK_BIT = 0x80;
const LENGTH_16_BIT = 126;

/** Leaves the payload unchanged. */
const ZERO_MASK = [0, 0, 0, 0];

/** Emits "message" with the payload length of each non-empty frame, and discards the payload. */
export class WebSocketClient extends EventEmitter {
  #stream;
  #isUpgraded = false;
  #payloadLength = 0;
  #remainingLength = 0;

  constructor(serverUrl, urlPath, cookie = "") {
    super();
    const { host, hostname, port } = new URL(serverUrl);
    this.#stream = net.connect({
      host: hostname,
      port,
      noDelay: true,
      onread: {
        buffer: READ_BUFFER,
        callback: (byteCount) => this.#handleRead(byteCount),
      },
    });
    const requestLines = [
      `GET ${urlPath} HTTP/1.1`,
      `Host: ${host}`,
      `Cookie: ${cookie}`,
      "Connection: Upgrade",
      "Upgrade: websocket",
      "Sec-WebSocket-Version: 13",
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
    ];
    this.#stream.write(requestLines.join("\r\n") + END_OF_HEADERS);
  }

  /** Sends `text`, which must be ASCII and shorter than 64 KiB. */
  sendText(text) {
    this.#sendFrame(TEXT_FRAME, text);
  }

  close() {
    this.#stream.destroy();
  }

  #sendFrame(frameType, payload) {
    const { length } = payload;
    const lengthBytes =
      length < LENGTH_16_BIT
        ? [MASK_BIT | length]
        : [MASK_BIT | LENGTH_16_BIT, length >> 8, length & 0xff];
    const header = String.fromCharCode(frameType, ...lengthBytes, ...ZERO_MASK);
    this.#stream.write(header + payload, "latin1");
  }

  #handleRead(byteCount) {
    let offset = this.#isUpgraded ? 0 : this.#readHandshake();
    while (offset < byteCount) {
      if (this.#remainingLength === 0) {
        offset += this.#readFrameHeader(offset);
      }
      const chunkLength = Math.min(this.#remainingLength, byteCount - offset);
      this.#remainingLength -= chunkLength;
      offset += chunkLength;
      if (chunkLength > 0 && this.#remainingLength === 0) {
        this.emit("message", this.#payloadLength);
      }
    }
  }

  /** Checks the HTTP response, and returns its length. */
  #readHandshake() {
    const statusLine = READ_BUFFER.toString(
      "latin1",
      0,
      UPGRADE_STATUS_LINE.length,
    );
    assert.equal(statusLine, UPGRADE_STATUS_LINE);
    this.#isUpgraded = true;
    return READ_BUFFER.indexOf(END_OF_HEADERS) + END_OF_HEADERS.length;
  }

  /** Starts the frame at `offset`, answers it if it is a ping, and returns its header's length. */
  #readFrameHeader(offset) {
    const frameType = READ_BUFFER[offset];
    const lengthByte = READ_BUFFER[offset + 1];
    const isKnownType = frameType === TEXT_FRAME || frameType === PING_FRAME;
    if (!isKnownType || lengthByte > LENGTH_16_BIT) {
      assert.fail(`unsupported frame header: ${frameType}, ${lengthByte}`);
    }
    if (frameType === PING_FRAME) {
      this.#sendFrame(PONG_FRAME, "");
    }
    const isExtended = lengthByte === LENGTH_16_BIT;
    this.#payloadLength = isExtended
      ? READ_BUFFER.readUInt16BE(offset + 2)
      : lengthByte;
    this.#remainingLength = this.#payloadLength;
    return isExtended ? 4 : 2;
  }
}
