// The table of species, with its search, filter and order.

import { wordField } from "reports/address.js";
import { actionButton, byId, element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { seenCount } from "viewer/replay/sightings.js";
import { FILTERS, ORDERS, describeSpecies, listedSpecies, neverFound, points } from "viewer/replay/species.js";
import { setText, state, touch, update, watch } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Field } from "reports/address.js" */
/** @import { Species } from "viewer/replay/recording.js" */

const ROWS = 30;

const pager = new Pager(byId("legend-pager"), ROWS, touch, byId("legend-box"));
/** @type {ReturnType<typeof legendRow>[]} */
let rows = [];

/** @type {Record<string, Field>} */
export const legendFields = {
  search: {
    expected: "over any text",
    get: () => state.listing.search,
    set(search) {
      relist({ search });
      return true;
    },
  },
  filter: wordField(Object.keys(FILTERS), state.listing.filter, () => state.listing.filter, (filter) => relist({ filter })),
  order: wordField(Object.keys(ORDERS), state.listing.order, () => state.listing.order, (order) => relist({ order })),
  reversed: wordField(["no", "yes"], "no", () => (state.listing.isReversed ? "yes" : "no"), (word) => relist({ isReversed: word === "yes" })),
  "species-page": pager.field(),
};

/**
 * @param {Species} kind
 * @param {number} seen
 * @returns {string} why it has brought nothing, if there is a plain reason
 */
function excuse({ count, happiness }, seen) {
  if (count === 0) return "absent";
  if (happiness === 0) return "worthless";
  return seen === 0 ? "unseen" : "";
}

/**
 * @param {Species} kind
 * @returns {{kind: Species, row: HTMLElement, refresh: () => void}}
 */
function legendRow(kind) {
  const name = element("button", { type: "button" }, glyphIcon(kind.glyph), kind.name);
  const [seenCell, count, worth, pointsCell] = [0, kind.count, kind.happiness, 0].map((figure) => element("td", { class: "number" }, formatNumber(figure)));
  const row = element("tr", {}, element("th", {}, name), seenCell, count, worth, pointsCell);
  row.addEventListener("click", () => update({ species: state.species === kind ? null : kind }));
  const unfound = neverFound(kind) ? `\nNever found: ${formatNumber(neverFound(kind))} of the ceiling` : "";
  const refresh = () => {
    const [seen, { earned, lost }] = [seenCount(state.snorkeler, kind), tally(state.snorkeler, kind)];
    setText(seenCell, formatNumber(seen));
    setText(pointsCell, excuse(kind, seen) || formatNumber(points(kind)));
    pointsCell.classList.toggle("muted", Boolean(excuse(kind, seen)));
    pointsCell.classList.toggle("bad", lost > 0);
    name.ariaPressed = String(state.species === kind);
    row.dataset.tip = `${kind.name}: ${describeSpecies(kind)}\nEarned ${formatNumber(earned)}, lost ${formatNumber(lost)}${unfound}`;
  };
  return { kind, row, refresh };
}

function refresh() {
  const shown = pager.page(listedSpecies());
  // Rows that stay keep their elements, and so the focus.
  if (shown.length !== rows.length || shown.some((kind, place) => kind !== rows[place].kind)) {
    rows = shown.map(legendRow);
    byId("legend").replaceChildren(...rows.map(({ row }) => row));
  }
  for (const row of rows) row.refresh();
  byId("no-match").hidden = shown.length > 0;
  setText(byId("legend-title"), state.snorkeler ? `Species, for snorkeler ${state.snorkeler.index}` : "Species");
}

/** @param {Partial<typeof state.listing>} change */
function relist(change) {
  pager.reveal(0);
  byId("legend-box").scrollTop = 0;
  update({ listing: { ...state.listing, ...change } });
}

/**
 * @param {string} order
 * @returns {HTMLElement}
 */
function columnHead(order) {
  const sort = actionButton(order, () => relist({ order, isReversed: state.listing.order === order && !state.listing.isReversed }));
  const head = element("th", { class: order === "Name" ? "" : "number" }, sort);
  watch(() => {
    const rises = (order === "Name") !== state.listing.isReversed;
    head.ariaSort = state.listing.order !== order ? null : rises ? "ascending" : "descending";
  }, "leisurely");
  return head;
}

export function mountLegend() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const filter = /** @type {HTMLSelectElement} */ (byId("filter"));
  filter.append(...Object.keys(FILTERS).map((name) => new Option(name)));
  search.addEventListener("input", () => relist({ search: search.value }));
  filter.addEventListener("change", () => relist({ filter: filter.value }));
  byId("orders").append(...Object.keys(ORDERS).map(columnHead));
  watch(() => {
    if (search.value !== state.listing.search) search.value = state.listing.search;
    if (filter.value !== state.listing.filter) filter.value = state.listing.filter;
    refresh();
  }, "leisurely");
}
