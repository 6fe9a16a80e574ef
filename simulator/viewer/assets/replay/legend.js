// The Species panel: a table of the species, with a search box, a filter and sortable columns.

import { wordField } from "reports/address.js";
import { actionButton, byId, element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { seenCount } from "viewer/replay/sightings.js";
import {
  FILTERS,
  ORDERS,
  describeSpecies,
  listedSpecies,
  netPoints,
  neverFound,
} from "viewer/replay/species.js";
import { redraw, setText, state, toggleSpecies, update, watch } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Field } from "reports/address.js" */
/** @import { Species } from "viewer/replay/recording.js" */

/**
 * One row of the table.
 * @typedef {object} LegendRow
 * @property {Species} species
 * @property {HTMLElement} element
 * @property {() => void} refresh updates the row's figures for the current minute
 */

const ROWS_PER_PAGE = 30;

const pager = new Pager(byId("legend-pager"), ROWS_PER_PAGE, redraw, byId("legend-box"));
/** @type {LegendRow[]} */
let rows = [];

/**
 * The settings of this panel that are kept in the URL.
 * @type {Record<string, Field>}
 */
export const legendFields = {
  search: {
    expected: "over any text",
    get: () => state.listing.search,
    set(search) {
      changeListing({ search });
      return true;
    },
  },
  filter: wordField(
    Object.keys(FILTERS),
    state.listing.filter,
    () => state.listing.filter,
    (filter) => changeListing({ filter }),
  ),
  order: wordField(
    Object.keys(ORDERS),
    state.listing.order,
    () => state.listing.order,
    (order) => changeListing({ order }),
  ),
  reversed: wordField(
    ["no", "yes"],
    "no",
    () => (state.listing.isReversed ? "yes" : "no"),
    (word) => changeListing({ isReversed: word === "yes" }),
  ),
  "species-page": pager.field(),
};

/**
 * Returns a word that explains why a species has given no points, or "" if no such word applies.
 * @param {Species} species
 * @param {number} seen the number of the species' creatures that have been seen
 * @returns {string}
 */
function reasonForNoPoints({ count, happiness }, seen) {
  if (count === 0) {
    return "absent";
  }
  if (happiness === 0) {
    return "worthless";
  }
  return seen === 0 ? "unseen" : "";
}

/**
 * Returns the tooltip of a species' row.
 * @param {Species} species
 * @returns {string}
 */
function rowTooltip(species) {
  const { earned, lost } = tally(state.snorkeler, species);
  const lines = [
    `${species.name}: ${describeSpecies(species)}`,
    `Earned ${formatNumber(earned)}, lost ${formatNumber(lost)}`,
  ];
  const missedPoints = neverFound(species);
  if (missedPoints) {
    lines.push(`Points missed because creatures were never found: ${formatNumber(missedPoints)}`);
  }
  return lines.join("\n");
}

/**
 * @param {number} value
 * @returns {HTMLElement}
 */
function numberCell(value) {
  return element("td", { class: "number" }, formatNumber(value));
}

/**
 * Creates a species' row. A click on the row selects the species.
 * @param {Species} species
 * @returns {LegendRow}
 */
function createRow(species) {
  const nameButton = element("button", { type: "button" }, glyphIcon(species.glyph), species.name);
  const seenCell = numberCell(0);
  const pointsCell = numberCell(0);
  const cells = [
    element("th", {}, nameButton),
    seenCell,
    numberCell(species.count),
    numberCell(species.happiness),
    pointsCell,
  ];
  const row = element("tr", {}, ...cells);
  row.addEventListener("click", () => toggleSpecies(species));

  const refresh = () => {
    const seen = seenCount(state.snorkeler, species);
    const reason = reasonForNoPoints(species, seen);
    setText(seenCell, formatNumber(seen));
    setText(pointsCell, reason || formatNumber(netPoints(species)));
    pointsCell.classList.toggle("muted", reason !== "");
    pointsCell.classList.toggle("bad", tally(state.snorkeler, species).lost > 0);
    nameButton.ariaPressed = String(state.species === species);
    row.dataset.tip = rowTooltip(species);
  };
  return { species, element: row, refresh };
}

/** Updates the table for the current minute, selection and listing. */
function refreshTable() {
  const shown = pager.page(listedSpecies());
  // Rebuilding the rows would lose the focus, so they are rebuilt only when the list changes.
  const isSameList =
    shown.length === rows.length &&
    shown.every((species, index) => species === rows[index].species);
  if (!isSameList) {
    rows = shown.map(createRow);
    byId("legend").replaceChildren(...rows.map((row) => row.element));
  }
  for (const row of rows) {
    row.refresh();
  }

  byId("no-match").hidden = shown.length > 0;
  const title = state.snorkeler ? `Species, for snorkeler ${state.snorkeler.index}` : "Species";
  setText(byId("legend-title"), title);
}

/**
 * Changes the search, the filter or the order, and returns to the top of the list.
 * @param {Partial<typeof state.listing>} change
 */
function changeListing(change) {
  pager.reveal(0);
  byId("legend-box").scrollTop = 0;
  update({ listing: { ...state.listing, ...change } });
}

/**
 * Returns the value of a column's `aria-sort` attribute, or null if the table is sorted by another
 * column. Unless the order is reversed, names ascend and numbers descend.
 * @param {string} column a key of `ORDERS`
 * @returns {string | null}
 */
function sortDirection(column) {
  const { order, isReversed } = state.listing;
  if (order !== column) {
    return null;
  }
  const isAscending = column === "Name" ? !isReversed : isReversed;
  return isAscending ? "ascending" : "descending";
}

/**
 * Creates a column's header. A click sorts by the column, and a second click reverses the order.
 * @param {string} column a key of `ORDERS`
 * @returns {HTMLElement}
 */
function columnHeader(column) {
  const button = actionButton(column, () => {
    const { order, isReversed } = state.listing;
    changeListing({ order: column, isReversed: order === column && !isReversed });
  });
  button.title = `${ORDERS[column].tooltip}. Click to sort.`;
  const header = element("th", { class: column === "Name" ? "" : "number" }, button);
  watch(() => {
    header.ariaSort = sortDirection(column);
  }, "throttled");
  return header;
}

/** Sets up the Species panel. */
export function mountLegend() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const filter = /** @type {HTMLSelectElement} */ (byId("filter"));
  filter.append(...Object.entries(FILTERS).map(([key, { label }]) => new Option(label, key)));
  search.addEventListener("input", () => changeListing({ search: search.value }));
  // While the box has the focus, every key types into it. These two keys give the keyboard back to
  // the replay's shortcuts. Enter keeps the search, and Esc clears it.
  search.addEventListener("keydown", ({ key, isComposing }) => {
    if (isComposing || (key !== "Enter" && key !== "Escape")) {
      return;
    }
    if (key === "Escape") {
      changeListing({ search: "" });
    }
    search.blur();
  });
  filter.addEventListener("change", () => changeListing({ filter: filter.value }));
  byId("orders").append(...Object.keys(ORDERS).map(columnHeader));

  watch(() => {
    // The URL can change the listing too, so the controls follow the state.
    if (search.value !== state.listing.search) {
      search.value = state.listing.search;
    }
    if (filter.value !== state.listing.filter) {
      filter.value = state.listing.filter;
    }
    refreshTable();
  }, "throttled");
}
