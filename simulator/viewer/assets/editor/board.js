// The board being edited: its checks and its figures.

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
  const counts = drafts.map(({ max }) => (isWhole(max, rules.maxCreatures) ? Number(max) : 0));
  const creatures = counts.reduce((sum, count) => sum + count, 0);
  const largest = counts.lastIndexOf(Math.max(...counts));
  return drafts.map(({ name, happiness, min, max }, index) => {
    /** @type {Problem[]} */
    const problems = [];
    /** @type {(field: Problem["field"], message: string, blocks?: boolean) => void} */
    const report = (field, message, blocks = true) => void problems.push({ field, message, blocks });
    if (/^[\s\p{White_Space}]*$/u.test(name)) report("name", "Give it a name.");
    else if (/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/u.test(name)) report("name", "Remove the control character from the name.");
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
    if (creatures > rules.maxCreatures && index === largest) {
      report("max", `The board can have ${formatNumber(creatures)} creatures, and the limit is ${formatNumber(rules.maxCreatures)}. This is its largest count.`);
    }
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
