// The board being edited: its checks, its figures and its file.

import { formatNumber, readData } from "reports/page.js";

/**
 * A species as typed, so its numbers are text that may not be numbers yet.
 * @typedef {{name: string, happiness: string, min: string, max: string, moves: boolean, dangerous: boolean}} Draft
 */
/** @typedef {{field: "name" | "happiness" | "min" | "max", message: string, blocks: boolean}} Problem */

/**
 * @type {{maxSpecies: number, maxCreatures: number, maxHappiness: number, maxD: number, maxN: number,
 *   ceilingByCount: number[], danger: number[]}}
 */
export const rules = readData("rules");

/**
 * @param {string} text
 * @param {number} most
 * @returns {boolean}
 */
function isWhole(text, most) {
  return /^\d+$/.test(text.trim()) && Number(text) <= most;
}

/**
 * @param {Draft[]} drafts
 * @returns {Problem[][]} for each species, what stops it being saved and what is only odd
 */
export function check(drafts) {
  const names = new Set();
  let creatures = 0;
  return drafts.map(({ name, happiness, min, max }) => {
    /** @type {Problem[]} */
    const problems = [];
    /** @type {(field: Problem["field"], message: string, blocks?: boolean) => void} */
    const report = (field, message, blocks = true) => void problems.push({ field, message, blocks });
    if (/^[\s\p{White_Space}]*$/u.test(name)) report("name", "Give it a name.");
    else if (/[^\P{Cc}\t\n]|\p{Cs}/u.test(name)) report("name", "Remove the control character from the name.");
    else if (names.has(name.trim())) report("name", "An earlier species has this name. They count as two species.", false);
    names.add(name.trim());
    if (!isWhole(happiness, rules.maxHappiness)) {
      report("happiness", `Happiness is a whole number from 0 to ${formatNumber(rules.maxHappiness)}.`);
    }
    const badCount = `A count is a whole number from 0 to ${formatNumber(rules.maxCreatures)}.`;
    if (!isWhole(min, rules.maxCreatures)) report("min", badCount);
    if (!isWhole(max, rules.maxCreatures)) {
      report("max", badCount);
      return problems;
    }
    if (Number(min) > Number(max)) report("max", "The most cannot be less than the fewest.");
    if (creatures <= rules.maxCreatures && creatures + Number(max) > rules.maxCreatures) {
      report("max", `With these the board can have more than ${formatNumber(rules.maxCreatures)} creatures.`);
    }
    creatures += Number(max);
    return problems;
  });
}

/**
 * @param {Draft[]} drafts without faults
 * @param {number} n
 * @returns {{least: number, mean: number, most: number}} the ceiling over the counts that a dive can draw
 */
export function ceiling(drafts, n) {
  const full = rules.ceilingByCount.length - 1;
  /** @type {(count: number) => number} */
  const pay = (count) => rules.ceilingByCount[Math.min(count, full)];
  const sum = { least: 0, mean: 0, most: 0 };
  for (const draft of drafts) {
    const [worth, min, max] = [n * Number(draft.happiness), Number(draft.min), Number(draft.max)];
    let shortfall = 0;
    for (let count = min; count <= Math.min(max, full); count++) shortfall += pay(full) - pay(count);
    sum.least += worth * pay(min);
    sum.mean += worth * (pay(full) - shortfall / (max - min + 1));
    sum.most += worth * pay(max);
  }
  return sum;
}

/**
 * @param {Draft[]} drafts without faults
 * @returns {string}
 */
export function toToml(drafts) {
  const tables = drafts.map(({ name, happiness, min, max, moves, dangerous }) => {
    const [fewest, most] = [Number(min), Number(max)];
    return [
      "[[species]]",
      // Every escape that JSON writes means the same in TOML.
      `name = ${JSON.stringify(name.trim())}`,
      `happiness = ${Number(happiness)}`,
      `dangerous = ${dangerous}`,
      `moves = ${moves}`,
      `count = ${fewest === most ? most : `[${fewest}, ${most}]`}`,
    ].join("\n");
  });
  return `${["format_version = 1", ...tables].join("\n\n")}\n`;
}
