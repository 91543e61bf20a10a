// A mirror on loopback that serves a small bestiary pack in place of the real download.
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import test from "node:test";
import { TestEnvironment } from "./environment.js";
import { withTemporaryDirectory } from "./server.js";

const FILE_NAME = "5e-SRD-Monsters.json";

function buildMonster(name, type, rating, hitPoints) {
  return {
    name,
    size: "Medium",
    type,
    alignment: "unaligned",
    armor_class: [{ type: "natural", value: 13 }],
    hit_points: hitPoints,
    hit_dice: "3d8",
    hit_points_roll: "3d8+3",
    speed: { walk: "30 ft." },
    strength: 14,
    dexterity: 12,
    constitution: 12,
    intelligence: 3,
    wisdom: 10,
    charisma: 5,
    challenge_rating: rating,
    actions: [
      {
        name: "Bite",
        desc: "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage.",
      },
    ],
  };
}

const PACK_BYTES = Buffer.from(
  JSON.stringify([
    buildMonster("Fen Stalker", "monstrosity", 1, 16),
    buildMonster("Cinder Newt", "beast", 0.25, 9),
    buildMonster("Hollow Knight", "undead", 3, 40),
  ]),
);

class PackMirror {
  requestCount = 0;
  /** What is served. The catalogue always pins `PACK_BYTES`. */
  bytes = PACK_BYTES;
  /** The second half of a response is sent once this promise has resolved. */
  secondHalfPermit = Promise.resolve();

  server = http.createServer(async (_request, response) => {
    this.requestCount += 1;
    const halfLength = this.bytes.length >> 1;
    response.writeHead(200, { "content-length": this.bytes.length });
    response.write(this.bytes.subarray(0, halfLength));
    await this.secondHalfPermit;
    response.end(this.bytes.subarray(halfLength));
  });
}

/** Registers a test whose `body` receives a `TestEnvironment`, and the mirror that it uses. */
export function testWithPackMirror(name, body) {
  test(name, () =>
    withTemporaryDirectory(async (directory) => {
      const hash = createHash("sha256").update(PACK_BYTES).digest("hex");
      const cataloguePath = path.join(directory, "catalogue.toml");
      fs.writeFileSync(
        cataloguePath,
        `[[dnd5e-2014]]\nname = "${FILE_NAME}"\nsize = ${PACK_BYTES.length}\nsha256 = "${hash}"\n`,
      );
      const mirror = new PackMirror();
      await once(mirror.server.listen(0, "127.0.0.1"), "listening");
      // The server's process inherits these.
      process.env.ONDECK_BESTIARY_CATALOGUE = cataloguePath;
      process.env.ONDECK_BESTIARY_MIRROR = `http://127.0.0.1:${mirror.server.address().port}`;
      try {
        await TestEnvironment.run((environment) => body(environment, mirror));
      } finally {
        mirror.server.closeAllConnections();
        mirror.server.close();
      }
    }),
  );
}
