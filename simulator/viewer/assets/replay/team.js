// The scoreboard, the roster, and what the chosen snorkeler has in mind.

import { byId, element, formatNumber } from "reports/page.js";
import { creaturesOnShow } from "viewer/replay/painter.js";
import { ceiling, events, formatCell, formatClock, noteAt, snorkelers, species } from "viewer/replay/recording.js";
import { neverFound } from "viewer/replay/species.js";
import { setText, showEveryone, state, update, watch } from "viewer/replay/state.js";
import { rescueCost, score, tally } from "viewer/replay/tally.js";

/** @import { Snorkeler } from "viewer/replay/recording.js" */

export function mountScoreboard() {
  const unfound = species.reduce((sum, kind) => sum + neverFound(kind), 0);
  const earnedInAll = events.reduce((sum, { earned }) => sum + earned, 0);
  byId("never-found").textContent = formatNumber(unfound);
  byId("not-by-all").textContent = formatNumber(ceiling - earnedInAll - unfound);
  watch(() => {
    const { earned, lost } = tally(null, null);
    const share = ceiling ? (100 * score(null)) / ceiling : 0;
    setText(byId("clock"), formatClock(state.minute));
    setText(byId("score"), formatNumber(score(null)));
    setText(byId("share"), ceiling ? `${share.toFixed(1).replace("-", "−")}% of the ceiling, ${formatNumber(ceiling)}` : "The ceiling is 0");
    byId("gauge").style.width = `${Math.max(0, share)}%`;
    for (const [id, points] of Object.entries({ earned, danger: -lost, rescues: -rescueCost(null) })) {
      setText(byId(id), formatNumber(points));
      byId(id).classList.toggle("bad", points < 0);
    }
  });
}

/**
 * @param {Snorkeler} snorkeler
 * @returns {HTMLElement}
 */
function rosterButton(snorkeler) {
  const [letter, points] = [element("code"), element("span", { class: "number" })];
  const badge = element("span", { class: "badge" }, String(snorkeler.index));
  const button = element("button", { type: "button", title: `Snorkeler ${snorkeler.index}` }, badge, letter, points);
  button.addEventListener("click", () => update({ snorkeler: state.snorkeler === snorkeler ? null : snorkeler }));
  watch(() => {
    setText(letter, snorkeler.letters[state.minute]);
    setText(points, formatNumber(score(snorkeler)));
    button.ariaPressed = String(state.snorkeler === snorkeler);
  });
  return button;
}

/**
 * @param {Snorkeler} snorkeler
 * @returns {HTMLElement[]}
 */
function mind(snorkeler) {
  const { text, goal } = noteAt(snorkeler, state.minute);
  const { earned, lost } = tally(snorkeler, null);
  const rescue = rescueCost(snorkeler);
  const lines = [
    element("strong", {}, text || `Snorkeler ${snorkeler.index}`),
    `At ${formatCell(snorkeler.track.at(state.minute))}${goal ? `, heading for ${formatCell(goal)}` : ""}`,
    `Creatures in sight: ${creaturesOnShow().length}`,
    `Earned ${formatNumber(earned)}, lost ${formatNumber(lost)}${rescue ? `, rescue ${formatNumber(rescue)}` : ""}`,
  ];
  return lines.map((line) => element("div", {}, line));
}

export function mountRoster() {
  // Room for the best score or the worst, with quarters.
  const losses = snorkelers.map(({ rescue }) => rescue ?? 0);
  for (const { snorkeler, lost } of events) losses[snorkeler.index] += lost;
  const extremes = [ceiling / snorkelers.length, -Math.max(...losses)];
  const digits = Math.max(...extremes.map((points) => formatNumber(Math.trunc(points)).length)) + ".75".length;
  byId("roster").style.setProperty("--digits", String(digits));
  byId("roster").append(...snorkelers.map(rosterButton));
  byId("everyone").addEventListener("click", showEveryone);
  watch(() => {
    const { snorkeler } = state;
    byId("everyone").hidden = !snorkeler && !state.species;
    byId("mind").classList.toggle("chosen", Boolean(snorkeler));
    byId("mind").replaceChildren(...(snorkeler ? mind(snorkeler) : ["Select one to see only what she sees."]));
  });
}
