// Command scripts for the built-in sample fights.

/** Starts the Defilar sample. Ravel goes first, then Odile, then Captain Scarrow. */
export const START_DEFILAR = [
  "start",
  "roll Ravel 7",
  "roll Odile 8",
  "roll Finch 2",
];
