// Who saw what: a row for each listed species, and a column for each snorkeler.

import { inspectTips } from "reports/details.js";
import { byId, element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { snorkelers } from "viewer/replay/recording.js";
import { seenCount } from "viewer/replay/sightings.js";
import { listedSpecies } from "viewer/replay/species.js";
import { state, touch, watch } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Snorkeler, Species } from "viewer/replay/recording.js" */

const ROWS = 15;
const COLUMNS = 30;

const rows = new Pager(byId("seen-rows"), ROWS, touch, byId("seen-box"));
const columns = new Pager(byId("seen-columns"), COLUMNS, touch, byId("seen-box"));
let built = { layout: "", listing: state.listing, refreshers: /** @type {(() => void)[]} */ ([]) };

export const seenFields = { "seen-page": rows.field(), "team-page": columns.field() };

/**
 * @param {Snorkeler} snorkeler
 * @param {Species} kind
 * @returns {{cell: HTMLElement, refresh: () => void}}
 */
function seenCell(snorkeler, kind) {
  const cell = element("td");
  let shown = "";
  const refresh = () => {
    const [seen, { paid, earned, lost }] = [seenCount(snorkeler, kind), tally(snorkeler, kind)];
    const figures = [seen, earned, lost].join();
    if (figures === shown) return;
    shown = figures;
    cell.textContent = seen ? String(seen) : "";
    cell.style.setProperty("--paid", String(paid));
    cell.classList.toggle("hurt", lost > 0);
    cell.dataset.tip = `Snorkeler ${snorkeler.index} and ${kind.name}\nSaw ${seen} of ${kind.count}, and ${paid} paid\nEarned ${formatNumber(earned)}, lost ${formatNumber(lost)}`;
  };
  return { cell, refresh };
}

/**
 * @param {Species[]} kinds
 * @param {Snorkeler[]} team
 * @returns {(() => void)[]} each brings a part of the new table up to date
 */
function build(kinds, team) {
  /** @type {(() => void)[]} */
  const refreshers = [];
  const heads = team.map((snorkeler) => {
    const head = element("th", { scope: "col" }, String(snorkeler.index));
    refreshers.push(() => head.classList.toggle("chosen", snorkeler === state.snorkeler));
    return head;
  });
  const lines = kinds.map((kind) => {
    const cells = team.map((snorkeler) => seenCell(snorkeler, kind));
    refreshers.push(...cells.map((one) => one.refresh));
    return element("tr", {}, element("th", { scope: "row" }, glyphIcon(kind.glyph), kind.name), ...cells.map(({ cell }) => cell));
  });
  byId("seen").replaceChildren(element("thead", {}, element("tr", {}, element("th"), ...heads)), element("tbody", {}, ...lines));
  return refreshers;
}

function refresh() {
  const { listing } = state;
  if (listing !== built.listing) rows.reveal(0);
  const [kinds, team] = [rows.page(listedSpecies()), columns.page(snorkelers)];
  const layout = [team[0], ...kinds].map(({ index }) => index).join();
  built = { layout, listing, refreshers: layout === built.layout ? built.refreshers : build(kinds, team) };
  for (const refresher of built.refreshers) refresher();
}

export function mountWhoSawWhat() {
  byId("seen-rows").prepend("Species");
  byId("seen-columns").prepend("Snorkelers");
  inspectTips(byId("seen"));
  watch(refresh, "leisurely");
}
