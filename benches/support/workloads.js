// Inputs of a given size for the benchmarks: command scripts, as arrays of lines, and a creature table.

const RULES_COMMAND = "rules pathfinder auto=all";
export const PARTY_SIZE = 4;
const PARTY_COMMANDS = [
  RULES_COMMAND,
  `add pc Hero x${PARTY_SIZE} dex=16 hp=30`,
];
const FIGHT_COMMANDS = ["add enemy Goblin x8 dex=15 hp=6", "start"];
const COMMAND_CYCLE = [
  "damage h1 3",
  "next",
  "next",
  "next",
  "heal h1 3",
  "next",
  "next",
  "next",
];
const TURNS_PER_PAST_FIGHT = 10;

export function buildArray(length, buildElement) {
  return Array.from({ length }, (_, index) => buildElement(index));
}

/** One fight that continues for `commandCount` commands after its start. */
export function buildLongFightScript(commandCount) {
  const commands = buildArray(
    commandCount,
    (index) => COMMAND_CYCLE[index % COMMAND_CYCLE.length],
  );
  return [...PARTY_COMMANDS, ...FIGHT_COMMANDS, ...commands];
}

/** `fightCount` finished fights, and one more in progress. */
export function buildCampaignScript(fightCount) {
  const turns = buildArray(TURNS_PER_PAST_FIGHT, () => "next");
  const pastFights = buildArray(fightCount, () => [
    ...FIGHT_COMMANDS,
    ...turns,
    "end",
  ]);
  return [...PARTY_COMMANDS, ...pastFights.flat(), ...FIGHT_COMMANDS];
}

/** A fight of `combatantCount` combatants that has not started. */
export function buildRosterScript(combatantCount) {
  const enemyCount = combatantCount - PARTY_SIZE;
  return [...PARTY_COMMANDS, `add enemy Goblin x${enemyCount} dex=15 hp=6`];
}

/** A started fight of `combatantCount` combatants. */
export function buildLargeFightScript(combatantCount) {
  return [...buildRosterScript(combatantCount), "start"];
}

/** A started fight of `combatantCount` combatants, each added by a command of its own. */
export function buildSingleAddsScript(combatantCount) {
  const commands = buildArray(
    combatantCount,
    (index) => `add enemy N${index}x dex=${index % 20}`,
  );
  return [RULES_COMMAND, ...commands, "start"];
}

export function buildCreatureCsv(creatureCount) {
  const rows = buildArray(creatureCount, (index) => `Imp ${index},+6,15,9,16`);
  return ["Name,Init,Dex,HP,AC", ...rows].join("\n");
}
