// The "Who saw what" panel: a table with a row for each listed species and a column for each
// snorkeler. A cell counts the creatures of that species that she has had in sight.

import { inspectTips } from "reports/details.js";
import { byId, element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { snorkelers } from "viewer/replay/recording.js";
import { seenCount } from "viewer/replay/sightings.js";
import { listedSpecies } from "viewer/replay/species.js";
import { redraw, state, watch } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Snorkeler, Species } from "viewer/replay/recording.js" */

/**
 * A cell of the table, with a function that updates the cell for the current state.
 * @typedef {{element: HTMLElement, refresh: () => void}} TableCell
 */

const ROWS_PER_PAGE = 15;
const COLUMNS_PER_PAGE = 30;

const rowPager = new Pager(byId("seen-rows"), ROWS_PER_PAGE, redraw, byId("seen-box"));
const columnPager = new Pager(byId("seen-columns"), COLUMNS_PER_PAGE, redraw, byId("seen-box"));

/** The search, filter and order for which the table was last drawn. */
let shownListing = state.listing;
/** Identifies the table's current columns and rows. The table is rebuilt when they change. */
let shownLayout = "";
/** @type {TableCell[]} */
let tableCells = [];

/** The settings of this panel that are kept in the URL. */
export const seenFields = { "seen-page": rowPager.field(), "team-page": columnPager.field() };

/**
 * Creates the header of a snorkeler's column, which is highlighted while she is selected.
 * @param {Snorkeler} snorkeler
 * @returns {TableCell}
 */
function columnHeader(snorkeler) {
  const header = element("th", { scope: "col" }, String(snorkeler.index));
  const refresh = () => header.classList.toggle("chosen", snorkeler === state.snorkeler);
  return { element: header, refresh };
}

/**
 * Creates the cell for one snorkeler and one species.
 * @param {Snorkeler} snorkeler
 * @param {Species} species
 * @returns {TableCell}
 */
function countCell(snorkeler, species) {
  const cell = element("td");
  let shownFigures = "";

  const refresh = () => {
    const seen = seenCount(snorkeler, species);
    const { payments, earned, lost } = tally(snorkeler, species);
    // The table has hundreds of cells, so those whose figures have not changed are skipped.
    const figures = [seen, earned, lost].join();
    if (figures === shownFigures) {
      return;
    }
    shownFigures = figures;

    cell.textContent = seen > 0 ? String(seen) : "";
    cell.style.setProperty("--paid", String(payments));
    cell.classList.toggle("hurt", lost > 0);
    cell.dataset.tip = [
      `Snorkeler ${snorkeler.index} and ${species.name}`,
      `Saw ${seen} of ${species.count}, and got points for ${payments}`,
      `Earned ${formatNumber(earned)}, lost ${formatNumber(lost)}`,
    ].join("\n");
  };
  return { element: cell, refresh };
}

/**
 * Replaces the table's content, and returns the new cells that need refreshing.
 * @param {Species[]} shownSpecies
 * @param {Snorkeler[]} shownSnorkelers
 * @returns {TableCell[]}
 */
function buildTable(shownSpecies, shownSnorkelers) {
  const headers = shownSnorkelers.map(columnHeader);
  const headerRow = element("tr", {}, element("th"), ...headers.map((header) => header.element));

  const allCells = [...headers];
  const body = element("tbody");
  for (const species of shownSpecies) {
    const name = element("th", { scope: "row" }, glyphIcon(species.glyph), species.name);
    const cells = shownSnorkelers.map((snorkeler) => countCell(snorkeler, species));
    body.append(element("tr", {}, name, ...cells.map((cell) => cell.element)));
    allCells.push(...cells);
  }

  byId("seen").replaceChildren(element("thead", {}, headerRow), body);
  return allCells;
}

/** Updates the table for the current minute, selection and listing. */
function refreshTable() {
  if (state.listing !== shownListing) {
    shownListing = state.listing;
    rowPager.reveal(0);
  }

  const shownSpecies = rowPager.page(listedSpecies());
  const shownSnorkelers = columnPager.page(snorkelers);
  const layout = [shownSnorkelers[0], ...shownSpecies].map(({ index }) => index).join();
  if (layout !== shownLayout) {
    shownLayout = layout;
    tableCells = buildTable(shownSpecies, shownSnorkelers);
  }
  for (const cell of tableCells) {
    cell.refresh();
  }
}

/** Sets up the "Who saw what" panel. */
export function mountWhoSawWhat() {
  byId("seen-rows").prepend("Species");
  byId("seen-columns").prepend("Snorkelers");
  inspectTips(byId("seen"));
  watch(refreshTable, "throttled");
}
