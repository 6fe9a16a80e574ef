// The ceiling and the density of the board under a setting, with one random placement.

import { autoCanvas, byId, color, formatNumber } from "reports/page.js";
import { ceiling, rules } from "viewer/editor/board.js";
import { drawBoat, drawGlyph } from "viewer/glyphs.js";

/** @import { Draft } from "viewer/editor/board.js" */
/** @import { Glyph } from "viewer/glyphs.js" */
/** @typedef {{draft: Draft, glyph: Glyph}} Kind */

/** More than this would make typing slow, and they would only hide each other. */
const MOST_DRAWN = 4000;

const [dInput, rInput, nInput] = ["d", "r", "n"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
let setting = { d: dInput.valueAsNumber, r: rInput.valueAsNumber, n: nInput.valueAsNumber };
/** @type {Kind[]} */
let kinds = [];
let shuffles = 0;

/**
 * A fixed stream for each species, so that editing one does not move the others.
 * @param {number} index
 * @returns {() => number} from 0 up to 1
 */
function randomStream(index) {
  let counter = Math.imul(index + 1, 0x632be5ab) + Math.imul(shuffles, 0x2545f491);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    const mixed = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}

/**
 * @param {Kind[]} some
 * @returns {number}
 */
function meanCount(some) {
  return some.reduce((sum, { draft }) => sum + (Number(draft.min) + Number(draft.max)) / 2, 0);
}

const repaint = autoCanvas(byId("preview"), (pen, width) => {
  const side = 2 * setting.d + 1;
  const scale = width / side;
  const drawnShare = Math.min(1, MOST_DRAWN / meanCount(kinds));
  pen.fillStyle = color("sea");
  pen.fillRect(0, 0, width, width);
  pen.arc(width / 2, width / 2, Math.min(setting.r * scale, width), 0, 2 * Math.PI);
  pen.fillStyle = color("explored");
  pen.strokeStyle = color("sight");
  pen.fill();
  pen.stroke();
  kinds.forEach(({ draft, glyph }, index) => {
    const random = randomStream(index);
    const count = Number(draft.min) + Math.floor(random() * (Number(draft.max) - Number(draft.min) + 1));
    for (let left = Math.floor(count * drawnShare + random()); left > 0; left--) {
      const [x, y] = [random(), random()].map((along) => (Math.floor(along * side) + 0.5) * scale);
      if (draft.dangerous) {
        pen.beginPath();
        rules.danger.forEach((reach, rows) => {
          pen.rect(x - (reach + 0.5) * scale, y - (rows + 0.5) * scale, (2 * reach + 1) * scale, (2 * rows + 1) * scale);
        });
        Object.assign(pen, { fillStyle: color("c5"), globalAlpha: 0.22 }).fill();
        pen.globalAlpha = 1;
      }
      const angle = (Math.floor(random() * 8) * Math.PI) / 4;
      drawGlyph(pen, glyph, [x, y], Math.max(2.5, scale * 0.5, Math.min(scale * 0.7, 5)), glyph.turns ? angle : 0);
    }
  });
  drawBoat(pen, [width / 2, width / 2], 10);
});

function refresh() {
  const { least, mean, most } = ceiling(kinds.map(({ draft }) => draft), setting.n);
  const cells = (2 * setting.d + 1) ** 2;
  const creatures = meanCount(kinds);
  const zone = rules.danger.reduce((sum, reach, rows) => sum + (2 * reach + 1) * (rows ? 2 : 1), 0);
  const unsafe = 1 - (1 - Math.min(1, zone / cells)) ** meanCount(kinds.filter(({ draft }) => draft.dangerous));
  byId("ceiling").textContent = formatNumber(mean);
  byId("ceiling-range").textContent = least === most ? "in every dive" : `from ${formatNumber(least)} to ${formatNumber(most)}`;
  byId("creatures").textContent = formatNumber(creatures);
  byId("density").textContent = `${formatNumber((100 * creatures) / cells)} in 100 cells`;
  byId("hazard").textContent =
    `About ${(100 * unsafe).toFixed(1)}% of the cells are too close to danger. The circle is the view from the boat.` +
    (creatures > MOST_DRAWN ? ` About ${formatNumber(MOST_DRAWN)} of the creatures are drawn.` : "");
  repaint();
}

/**
 * @param {Kind[]} faultless the species that can be placed
 * @param {string[]} leftOut the names of the others
 */
export function showPreview(faultless, leftOut) {
  const who = leftOut.length > 1 ? `${leftOut[0]} and ${leftOut.length - 1} more, which have mistakes` : `${leftOut[0]}, which has a mistake`;
  byId("left-out").textContent = leftOut.length ? `These figures leave out ${who}.` : "";
  byId("left-out").hidden = leftOut.length === 0;
  kinds = faultless;
  refresh();
}

dInput.max = String(rules.maxD);
nInput.max = String(rules.maxN);
for (const input of [dInput, rInput, nInput]) {
  input.addEventListener("input", () => {
    const wrong = [dInput, rInput, nInput].find(({ validity }) => !validity.valid);
    byId("setting-problem").hidden = !wrong;
    byId("setting-problem").textContent = wrong ? `${wrong.id}: ${wrong.validationMessage}` : "";
    if (!wrong) setting = { d: dInput.valueAsNumber, r: rInput.valueAsNumber, n: nInput.valueAsNumber };
    refresh();
  });
}
byId("shuffle").addEventListener("click", () => {
  shuffles++;
  repaint();
});
