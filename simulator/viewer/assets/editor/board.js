// Validates the species of the board that is being edited, and computes the board's ceiling.

import { formatNumber, readData } from "reports/page.js";

/**
 * One species, as the user has typed it. The numbers are strings, because they may not be valid
 * yet. The browser stores these objects, so the property names must not change.
 * @typedef {object} SpeciesDraft
 * @property {string} name
 * @property {string} happiness
 * @property {string} min the minimum number of creatures in a dive
 * @property {string} max the maximum number of creatures in a dive
 * @property {boolean} moves
 * @property {boolean} dangerous
 */

/**
 * An error or a warning about one field of a species.
 * @typedef {object} Problem
 * @property {"name" | "happiness" | "min" | "max"} field
 * @property {string} message
 * @property {boolean} isError true if the problem prevents saving, and false for a warning
 */

/**
 * The game's limits and scoring rules. `Rules` in src/editor.rs describes each property.
 * @type {{
 *   maxSpecies: number, maxCreatures: number, maxHappiness: number, maxD: number, maxN: number,
 *   ceilingByCount: number[], danger: number[],
 * }}
 */
export const rules = readData("rules");

const BLANK_NAME = /^[\s\p{White_Space}]*$/u;
/**
 * Matches a character that a name cannot contain: a control character other than a tab or a
 * newline, an unpaired surrogate, or one of the noncharacters U+FFFE and U+FFFF.
 */
const FORBIDDEN_CHARACTER = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/u;

/**
 * Returns whether `text` is a whole number from 0 to `limit`.
 * @param {string} text
 * @param {number} limit
 * @returns {boolean}
 */
function isWholeNumber(text, limit) {
  return /^\d+$/.test(text.trim()) && Number(text) <= limit;
}

/**
 * Creates a problem that prevents saving.
 * @param {Problem["field"]} field
 * @param {string} message
 * @returns {Problem}
 */
function error(field, message) {
  return { field, message, isError: true };
}

/**
 * Returns the problems with a species' name.
 * @param {string} name
 * @param {Set<string>} earlierNames the trimmed names of the species that come before this species
 * @returns {Problem[]}
 */
function checkName(name, earlierNames) {
  if (BLANK_NAME.test(name)) {
    return [error("name", "Give the species a name.")];
  }
  if (FORBIDDEN_CHARACTER.test(name)) {
    return [error("name", "Remove the control character from the name.")];
  }
  if (earlierNames.has(name.trim())) {
    const message = "An earlier species has this name. They count as two species.";
    return [{ field: "name", message, isError: false }];
  }
  return [];
}

/**
 * Returns the problems with a species' happiness and counts.
 * @param {SpeciesDraft} draft
 * @returns {Problem[]}
 */
function checkNumbers({ happiness, min, max }) {
  const problems = [];
  if (!isWholeNumber(happiness, rules.maxHappiness)) {
    const limit = formatNumber(rules.maxHappiness);
    problems.push(error("happiness", `Happiness must be a whole number from 0 to ${limit}.`));
  }

  const badCount = `A count must be a whole number from 0 to ${formatNumber(rules.maxCreatures)}.`;
  if (!isWholeNumber(min, rules.maxCreatures)) {
    problems.push(error("min", badCount));
  }
  if (!isWholeNumber(max, rules.maxCreatures)) {
    problems.push(error("max", badCount));
  } else if (Number(min) > Number(max)) {
    problems.push(error("max", "The max count cannot be less than the min count."));
  }
  return problems;
}

/**
 * Validates a board, and returns a list of problems for each of its species.
 * @param {SpeciesDraft[]} drafts
 * @returns {Problem[][]}
 */
export function checkBoard(drafts) {
  const earlierNames = new Set();
  const problems = [];
  for (const draft of drafts) {
    problems.push([...checkName(draft.name, earlierNames), ...checkNumbers(draft)]);
    earlierNames.add(draft.name.trim());
  }

  // A board with too many creatures gets one error, on the species with the largest count.
  const counts = drafts.map(({ max }) =>
    isWholeNumber(max, rules.maxCreatures) ? Number(max) : 0,
  );
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (total > rules.maxCreatures) {
    const largest = counts.lastIndexOf(Math.max(...counts));
    const message =
      `The max counts add up to ${formatNumber(total)} creatures, ` +
      `and the limit is ${formatNumber(rules.maxCreatures)}. This species has the most.`;
    problems[largest].push(error("max", message));
  }
  return problems;
}

/**
 * Returns the lowest, the mean and the highest ceiling that a dive on the board can have. The
 * ceiling varies because each dive draws every species' count uniformly from its range.
 * @param {SpeciesDraft[]} drafts species whose numbers are valid
 * @param {number} teamSize
 * @returns {{lowest: number, mean: number, highest: number}}
 */
export function ceilingRange(drafts, teamSize) {
  // Creatures beyond this count add nothing to a species' ceiling.
  const fullCount = rules.ceilingByCount.length - 1;
  /** @type {(count: number) => number} */
  const factorFor = (count) => rules.ceilingByCount[Math.min(count, fullCount)];

  const ceiling = { lowest: 0, mean: 0, highest: 0 };
  for (const draft of drafts) {
    const teamHappiness = teamSize * Number(draft.happiness);
    const min = Number(draft.min);
    const max = Number(draft.max);

    // A range may hold thousands of counts, but only the few below `fullCount` lower the mean.
    let shortfall = 0;
    for (let count = min; count <= Math.min(max, fullCount); count++) {
      shortfall += factorFor(fullCount) - factorFor(count);
    }

    ceiling.lowest += teamHappiness * factorFor(min);
    ceiling.mean += teamHappiness * (factorFor(fullCount) - shortfall / (max - min + 1));
    ceiling.highest += teamHappiness * factorFor(max);
  }
  return ceiling;
}
