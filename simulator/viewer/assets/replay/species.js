// Computes the figures of each species, and searches, filters and sorts the list of species.

import { formatNumber } from "reports/page.js";
import { allSpecies, ceilingByCount, events, snorkelers } from "viewer/replay/recording.js";
import { seenCount } from "viewer/replay/sightings.js";
import { state } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Species } from "viewer/replay/recording.js" */

const payingCounts = countPayingCreatures();
const searchableNames = allSpecies.map(({ name }) => toSearchable(name));
// A numeric collator puts "Fish 2" before "Fish 10".
const collator = new Intl.Collator("en", { numeric: true });
const speciesByName = allSpecies.toSorted((a, b) => collator.compare(a.name, b.name));

/**
 * Returns, for each species, how many of its creatures paid some snorkeler during the whole dive.
 * @returns {number[]}
 */
function countPayingCreatures() {
  const payments = events.filter(({ earned }) => earned !== 0);
  const payingCreatures = new Set(payments.map(({ creature }) => creature));
  const counts = allSpecies.map(() => 0);
  for (const { species } of payingCreatures) {
    counts[species.index]++;
  }
  return counts;
}

/**
 * Converts text to lower case and removes its accents, so that a search ignores both.
 * @param {string} text
 * @returns {string}
 */
function toSearchable(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Describes a species in a few words for a tooltip.
 * @param {Species} species
 * @returns {string}
 */
export function describeSpecies({ happiness, dangerous, moves }) {
  const traits = [`happiness ${formatNumber(happiness)}`, moves ? "moves" : "fixed"];
  if (dangerous) {
    traits.push("dangerous");
  }
  return traits.join(", ");
}

/**
 * Returns the most that a snorkeler can earn from `count` creatures of one species, as a multiple
 * of the species' happiness.
 * @param {number} count
 * @returns {number}
 */
function ceilingFactor(count) {
  return ceilingByCount[Math.min(count, ceilingByCount.length - 1)];
}

/**
 * Returns the points that the team missed in the whole dive because some creatures of a species
 * paid nobody. That is the species' ceiling, minus its ceiling with only the creatures that paid.
 * @param {Species} species
 * @returns {number}
 */
export function neverFound({ index, count, happiness }) {
  const missedFactor = ceilingFactor(count) - ceilingFactor(payingCounts[index]);
  return snorkelers.length * happiness * missedFactor;
}

/**
 * Returns the points earned from a species so far, minus the penalties that the species has caused.
 * The figure is for the selected snorkeler, or else for the team.
 * @param {Species} species
 * @returns {number}
 */
export function netPoints(species) {
  const { earned, lost } = tally(state.snorkeler, species);
  return earned - lost;
}

/**
 * The choices in the filter menu. Links contain the keys, so the keys must not change.
 * @type {Record<string, {label: string, accepts: (species: Species) => boolean}>}
 */
export const FILTERS = {
  All: { label: "All species", accepts: () => true },
  Seen: { label: "Seen so far", accepts: (species) => seenCount(state.snorkeler, species) > 0 },
  Unseen: {
    label: "Not yet seen",
    accepts: (species) => species.count > 0 && seenCount(state.snorkeler, species) === 0,
  },
  "Never found": { label: "Some never found", accepts: (species) => neverFound(species) > 0 },
  "Cost points": {
    label: "Gave a penalty",
    accepts: (species) => tally(state.snorkeler, species).lost > 0,
  },
  Dangerous: { label: "Dangerous", accepts: ({ dangerous }) => dangerous },
  Moving: { label: "Moving", accepts: ({ moves }) => moves },
  Fixed: { label: "Not moving", accepts: ({ moves }) => !moves },
  Absent: { label: "Not in this dive", accepts: ({ count }) => count === 0 },
  Worthless: { label: "Worth no points", accepts: ({ happiness }) => happiness === 0 },
};

/**
 * The columns of the table of species, by their headings. Sorting by a column puts the greatest
 * `sortValue` first, with ties in order of name. Links contain the keys, so the keys must not
 * change.
 * @type {Record<string, {tooltip: string, sortValue: (species: Species) => number}>}
 */
export const ORDERS = {
  Name: { tooltip: "The name of the species", sortValue: () => 0 },
  Seen: {
    tooltip: "Creatures of the species that have been in sight so far",
    sortValue: (species) => seenCount(state.snorkeler, species),
  },
  Count: { tooltip: "Creatures of the species in this dive", sortValue: ({ count }) => count },
  Worth: {
    tooltip: "The species' happiness: the points for a snorkeler's first sighting",
    sortValue: ({ happiness }) => happiness,
  },
  Points: {
    tooltip: "Points earned from the species so far, minus penalties",
    sortValue: netPoints,
  },
};

/**
 * Returns the species that match the search and the filter, in the order that the user has chosen.
 * @returns {Species[]}
 */
export function listedSpecies() {
  const { search, filter, order, isReversed } = state.listing;
  const terms = toSearchable(search).split(/\s+/);
  const matching = speciesByName.filter((species) => {
    const name = searchableNames[species.index];
    return terms.every((term) => name.includes(term)) && FILTERS[filter].accepts(species);
  });

  // Each sort value is computed only once, because counting sightings is slow.
  const ranked = matching.map((species) => ({ species, value: ORDERS[order].sortValue(species) }));
  ranked.sort((a, b) => b.value - a.value);
  const sorted = ranked.map(({ species }) => species);
  return isReversed ? sorted.reverse() : sorted;
}
