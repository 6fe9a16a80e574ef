// What is known of each species, and which of them the reader has asked for.

import { formatNumber } from "reports/page.js";
import { ceilingByCount, events, snorkelers, species } from "viewer/replay/recording.js";
import { seenCount } from "viewer/replay/sightings.js";
import { state } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Species } from "viewer/replay/recording.js" */

/** For each species, its individuals that paid someone in the whole dive. */
const found = species.map(() => 0);
for (const { kind } of new Set(events.filter(({ earned }) => earned).map(({ creature }) => creature))) found[kind.index]++;

const { compare } = new Intl.Collator("en", { numeric: true });
const searchable = species.map(({ name }) => fold(name));

/**
 * @param {string} text
 * @returns {string} without case or accents
 */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * @param {Species} kind
 * @returns {string}
 */
export function describeSpecies({ happiness, dangerous, moves }) {
  return `worth ${formatNumber(happiness)}, ${moves ? "moves" : "fixed"}${dangerous ? ", dangerous" : ""}`;
}

/**
 * @param {Species} kind
 * @returns {number} the part of the ceiling that needed those of its individuals which paid nobody
 */
export function neverFound({ index, count, happiness }) {
  const [most, reached] = [count, found[index]].map((some) => ceilingByCount[Math.min(some, ceilingByCount.length - 1)]);
  return snorkelers.length * happiness * (most - reached);
}

/**
 * @param {Species} kind
 * @returns {number} what it has brought the chosen snorkeler, or the team, so far
 */
export function points(kind) {
  const { earned, lost } = tally(state.snorkeler, kind);
  return earned - lost;
}

/** @type {Record<string, (kind: Species) => boolean>} */
export const FILTERS = {
  All: () => true,
  Seen: (kind) => seenCount(state.snorkeler, kind) > 0,
  Unseen: (kind) => kind.count > 0 && seenCount(state.snorkeler, kind) === 0,
  "Never found": (kind) => neverFound(kind) > 0,
  "Cost points": (kind) => tally(state.snorkeler, kind).lost > 0,
  Dangerous: ({ dangerous }) => dangerous,
  Moving: ({ moves }) => moves,
  Fixed: ({ moves }) => !moves,
  Absent: ({ count }) => count === 0,
  Worthless: ({ happiness }) => happiness === 0,
};

const byName = species.toSorted((a, b) => compare(a.name, b.name));

/** What each column sorts by, the greatest first. Ties stay in the order of names. @type {Record<string, (kind: Species) => number>} */
export const ORDERS = {
  Name: () => 0,
  Seen: (kind) => seenCount(state.snorkeler, kind),
  Count: ({ count }) => count,
  Worth: ({ happiness }) => happiness,
  Points: points,
};

/** @returns {Species[]} those that match the search and the filter, in the chosen order */
export function listedSpecies() {
  const { search, filter, order, isReversed } = state.listing;
  const terms = fold(search).split(/\s+/);
  const matching = byName.filter((kind) => terms.every((term) => searchable[kind.index].includes(term)) && FILTERS[filter](kind));
  const sorted = matching.map((kind) => ({ kind, key: ORDERS[order](kind) })).sort((a, b) => b.key - a.key).map(({ kind }) => kind);
  return isReversed ? sorted.reverse() : sorted;
}
