// The two tables by species: the legend with its points, and who saw what.

import { byId, element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { snorkelers, species } from "viewer/replay/recording.js";
import { setText, state, update, watch } from "viewer/replay/state.js";
import { tally } from "viewer/replay/tally.js";

/** @import { Snorkeler, Species } from "viewer/replay/recording.js" */

const LEGEND_ROWS = 30;
const SEEN_ROWS = 15;
const SEEN_COLUMNS = 30;

const byWorth = species.toSorted((a, b) => b.happiness - a.happiness);

/**
 * @param {Species} kind
 * @returns {string}
 */
export function describeSpecies({ happiness, dangerous, moves }) {
  return `worth ${formatNumber(happiness)}, ${moves ? "moves" : "fixed"}${dangerous ? ", dangerous" : ""}`;
}

/**
 * @param {Species} kind
 * @returns {{row: HTMLElement, refresh: () => void}}
 */
function legendRow(kind) {
  const name = element("button", { type: "button" }, glyphIcon(kind.glyph), kind.name);
  const figures = [kind.count, kind.happiness, 0].map((figure) => element("td", { class: "number" }, formatNumber(figure)));
  const row = element("tr", { "data-tip": `${kind.name}: ${describeSpecies(kind)}` }, element("th", {}, name), ...figures);
  row.addEventListener("click", () => update({ species: state.species === kind ? null : kind }));
  const refresh = () => {
    const { earned, lost } = tally(state.snorkeler, kind);
    setText(figures[2], formatNumber(earned - lost));
    figures[2].classList.toggle("bad", lost > 0);
    name.ariaPressed = String(state.species === kind);
  };
  return { row, refresh };
}

export function mountLegend() {
  /** @type {ReturnType<typeof legendRow>[]} */
  let rows = [];
  const refresh = () => {
    setText(byId("legend-title"), state.snorkeler ? `Species, for snorkeler ${state.snorkeler.index}` : "Species");
    for (const row of rows) row.refresh();
  };
  const build = () => {
    rows = pager.page(byWorth).map(legendRow);
    byId("legend").replaceChildren(...rows.map(({ row }) => row));
    refresh();
  };
  const pager = new Pager(byId("legend-pager"), LEGEND_ROWS, build);
  build();
  watch(refresh, "leisurely");
}

/**
 * @param {Snorkeler} snorkeler
 * @param {Species} kind
 * @returns {{cell: HTMLElement, refresh: () => void}}
 */
function seenCell(snorkeler, kind) {
  const cell = element("td");
  let shown = { earned: -1, lost: -1 };
  const refresh = () => {
    const { paid, earned, lost } = tally(snorkeler, kind);
    if (earned === shown.earned && lost === shown.lost) return;
    shown = { earned, lost };
    cell.textContent = paid ? String(paid) : "";
    cell.style.setProperty("--paid", String(paid));
    cell.classList.toggle("hurt", lost > 0);
    cell.dataset.tip = `Snorkeler ${snorkeler.index} and ${kind.name}\nEarned ${formatNumber(earned)}, lost ${formatNumber(lost)}`;
  };
  return { cell, refresh };
}

export function mountWhoSawWhat() {
  /** @type {(() => void)[]} */
  let refreshers = [];
  const refresh = () => refreshers.forEach((refresher) => refresher());
  const build = () => {
    const team = columns.page(snorkelers);
    refreshers = [];
    const heads = team.map((snorkeler) => {
      const head = element("th", { scope: "col" }, String(snorkeler.index));
      refreshers.push(() => head.classList.toggle("chosen", snorkeler === state.snorkeler));
      return head;
    });
    const lines = rows.page(byWorth).map((kind) => {
      const cells = team.map((snorkeler) => seenCell(snorkeler, kind));
      refreshers.push(...cells.map((one) => one.refresh));
      return element("tr", {}, element("th", { scope: "row" }, glyphIcon(kind.glyph), kind.name), ...cells.map(({ cell }) => cell));
    });
    byId("seen").replaceChildren(element("thead", {}, element("tr", {}, element("th"), ...heads)), element("tbody", {}, ...lines));
    refresh();
  };
  const rows = new Pager(byId("seen-rows"), SEEN_ROWS, build);
  const columns = new Pager(byId("seen-columns"), SEEN_COLUMNS, build);
  byId("seen-rows").prepend("Species");
  byId("seen-columns").prepend("Snorkelers");
  build();
  watch(refresh, "leisurely");
}
