// The editor's preview. For the chosen d, r and n, it shows the board's ceiling, the density of
// its creatures, and one random placement of them.

import { autoCanvas, byId, color, formatNumber } from "reports/page.js";
import { ceilingRange, rules } from "viewer/editor/board.js";
import { drawBoat, drawGlyph, traceFootprint } from "viewer/glyphs.js";

/** @import { SpeciesDraft } from "viewer/editor/board.js" */
/** @import { Glyph } from "viewer/glyphs.js" */

/**
 * A species whose numbers are valid, so that the preview can include it.
 * @typedef {{draft: SpeciesDraft, glyph: Glyph}} PreviewSpecies
 */

/**
 * The approximate limit on the number of creatures that are drawn. More creatures would make
 * typing slow, and would only hide each other.
 */
const MAX_DRAWN = 4000;

const settingInputs = ["d", "r", "n"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
const [dInput, rInput, nInput] = settingInputs;
const repaint = autoCanvas(byId("preview"), paint);

/** The last valid values of d, r and n. */
let setting = readSetting();
/** @type {PreviewSpecies[]} */
let previewed = [];
/** The number of times that the user has asked for a new placement. It seeds the placement. */
let shuffleCount = 0;

/** @returns {{d: number, r: number, n: number}} */
function readSetting() {
  return { d: dInput.valueAsNumber, r: rInput.valueAsNumber, n: nInput.valueAsNumber };
}

/**
 * Returns a seeded generator of random numbers in [0, 1). Each species has its own generator, so
 * that editing one species does not move the others.
 * @param {number} speciesIndex
 * @returns {() => number}
 */
function randomGenerator(speciesIndex) {
  // Like SplitMix, it steps a counter by an odd constant and scrambles the counter's bits.
  let counter = Math.imul(speciesIndex + 1, 0x632be5ab) + Math.imul(shuffleCount, 0x2545f491);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    const mixed = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}

/**
 * Returns the mean number of creatures that these species have in a dive, all together.
 * @param {PreviewSpecies[]} species
 * @returns {number}
 */
function meanCount(species) {
  let total = 0;
  for (const { draft } of species) {
    total += (Number(draft.min) + Number(draft.max)) / 2;
  }
  return total;
}

/**
 * Paints the ocean, the view from the boat, and a random placement of the creatures.
 * @param {CanvasRenderingContext2D} context
 * @param {number} width the side of the square canvas, in pixels
 */
function paint(context, width) {
  const cellsAcross = 2 * setting.d + 1;
  const cellPixels = width / cellsAcross;

  context.fillStyle = color("sea");
  context.fillRect(0, 0, width, width);
  context.arc(width / 2, width / 2, Math.min(setting.r * cellPixels, width), 0, 2 * Math.PI);
  context.fillStyle = color("explored");
  context.strokeStyle = color("sight");
  context.fill();
  context.stroke();

  const drawnFraction = Math.min(1, MAX_DRAWN / meanCount(previewed));
  // A glyph fills its cell, but keeps a legible size when the cells are small.
  const radius = Math.max(2.5, cellPixels * 0.5, Math.min(cellPixels * 0.7, 5));
  for (const [index, { draft, glyph }] of previewed.entries()) {
    const random = randomGenerator(index);
    const min = Number(draft.min);
    const count = min + Math.floor(random() * (Number(draft.max) - min + 1));
    // Rounding at random gives a rare species its fair chance to be drawn.
    const drawnCount = Math.floor(count * drawnFraction + random());

    for (let drawn = 0; drawn < drawnCount; drawn++) {
      const x = (Math.floor(random() * cellsAcross) + 0.5) * cellPixels;
      const y = (Math.floor(random() * cellsAcross) + 0.5) * cellPixels;
      if (draft.dangerous) {
        traceFootprint(context, rules.danger, [x, y], cellPixels);
        context.fillStyle = color("c5");
        context.globalAlpha = 0.22;
        context.fill();
        context.globalAlpha = 1;
      }
      const heading = (Math.floor(random() * 8) * Math.PI) / 4;
      drawGlyph(context, glyph, [x, y], radius, glyph.turns ? heading : 0);
    }
  }
  drawBoat(context, [width / 2, width / 2], 10);
}

/**
 * Estimates the fraction of the ocean that is too close to a dangerous creature. The estimate
 * assumes that the creatures are placed independently, and ignores the ocean's edges.
 * @param {number} cellCount the number of cells in the ocean
 * @returns {number}
 */
function unsafeFraction(cellCount) {
  let zoneCells = 0;
  for (const [rowsAway, reach] of rules.danger.entries()) {
    // The middle row occurs once. Every other row occurs both to the north and to the south.
    zoneCells += (2 * reach + 1) * (rowsAway === 0 ? 1 : 2);
  }
  const safeFromOneCreature = 1 - Math.min(1, zoneCells / cellCount);
  const dangerousCount = meanCount(previewed.filter(({ draft }) => draft.dangerous));
  return 1 - safeFromOneCreature ** dangerousCount;
}

/** Updates the preview's figures and its picture. */
function refresh() {
  const drafts = previewed.map(({ draft }) => draft);
  const { lowest, mean, highest } = ceilingRange(drafts, setting.n);
  const range = `from ${formatNumber(lowest)} to ${formatNumber(highest)}`;
  byId("ceiling").textContent = formatNumber(mean);
  byId("ceiling-range").textContent = lowest === highest ? "in every dive" : range;

  const cellCount = (2 * setting.d + 1) ** 2;
  const creatureCount = meanCount(previewed);
  byId("creatures").textContent = formatNumber(creatureCount);
  byId("density").textContent = `${formatNumber((100 * creatureCount) / cellCount)} per 100 cells`;

  const unsafePercent = (100 * unsafeFraction(cellCount)).toFixed(1);
  const caption = [
    `About ${unsafePercent}% of the cells are too close to a dangerous creature.`,
    "The circle shows what a snorkeler can see from the boat.",
  ];
  if (creatureCount > MAX_DRAWN) {
    caption.push(`Only about ${formatNumber(MAX_DRAWN)} of the creatures are drawn.`);
  }
  byId("hazard").textContent = caption.join(" ");
  repaint();
}

/**
 * Returns a sentence about the species that the preview omits, or "" if it omits none.
 * @param {string[]} names
 * @returns {string}
 */
function describeOmitted(names) {
  if (names.length === 0) {
    return "";
  }
  if (names.length === 1) {
    return `These figures leave out ${names[0]}, which has a mistake.`;
  }
  return `These figures leave out ${names[0]} and ${names.length - 1} more, which have mistakes.`;
}

/**
 * Shows a board in the preview.
 * @param {PreviewSpecies[]} species the species whose numbers are valid
 * @param {string[]} omittedNames the names of the other species
 */
export function showPreview(species, omittedNames) {
  byId("left-out").textContent = describeOmitted(omittedNames);
  byId("left-out").hidden = omittedNames.length === 0;
  previewed = species;
  refresh();
}

/** Applies the values of d, r and n if all three are valid. Otherwise it says what is wrong. */
function onSettingInput() {
  const invalid = settingInputs.find((input) => !input.validity.valid);
  byId("setting-problem").hidden = !invalid;
  byId("setting-problem").textContent = invalid
    ? `${invalid.id}: ${invalid.validationMessage}`
    : "";
  if (!invalid) {
    setting = readSetting();
  }
  refresh();
}

dInput.max = String(rules.maxD);
nInput.max = String(rules.maxN);
for (const input of settingInputs) {
  input.addEventListener("input", onSettingInput);
}
byId("shuffle").addEventListener("click", () => {
  shuffleCount++;
  repaint();
});
