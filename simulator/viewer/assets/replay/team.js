// The Score panel and the Snorkelers panel. The Snorkelers panel has a button for each snorkeler,
// and shows the details of the selected snorkeler.

import { byId, element, formatNumber } from "reports/page.js";
import { visibleCreatures } from "viewer/replay/painter.js";
import {
  allSpecies,
  ceiling,
  events,
  formatCell,
  formatClock,
  snorkelers,
} from "viewer/replay/recording.js";
import { neverFound } from "viewer/replay/species.js";
import { setText, showEveryone, state, toggleSnorkeler, watch } from "viewer/replay/state.js";
import { rescueCost, score, tally } from "viewer/replay/tally.js";
import { noteAt } from "viewer/replay/thoughts.js";

/** @import { Snorkeler } from "viewer/replay/recording.js" */

/**
 * Shows a number of points in the element with this id, in the warning colour if it is negative.
 * @param {string} id
 * @param {number} points
 */
function showPoints(id, points) {
  setText(byId(id), formatNumber(points));
  byId(id).classList.toggle("bad", points < 0);
}

/** Updates the Score panel for the current minute. */
function refreshScoreboard() {
  const teamScore = score(null);
  setText(byId("clock"), formatClock(state.minute));
  setText(byId("score"), formatNumber(teamScore));

  const percent = ceiling ? (100 * teamScore) / ceiling : 0;
  const percentText = percent.toFixed(1).replace("-", "−");
  const shareText = `${percentText}% of the ceiling, ${formatNumber(ceiling)}`;
  setText(byId("share"), ceiling ? shareText : "This board has no points to earn");
  byId("gauge").style.width = `${Math.max(0, percent)}%`;

  const { earned, lost } = tally(null, null);
  showPoints("earned", earned);
  showPoints("danger", -lost);
  showPoints("rescues", -rescueCost(null));
}

/** Sets up the Score panel. */
export function mountScoreboard() {
  // These two figures describe the whole dive, so they do not change with the minute.
  const totalNeverFound = allSpecies.reduce((sum, species) => sum + neverFound(species), 0);
  const totalEarned = events.reduce((sum, { earned }) => sum + earned, 0);
  byId("never-found").textContent = formatNumber(totalNeverFound);
  byId("not-by-all").textContent = formatNumber(ceiling - totalEarned - totalNeverFound);
  watch(refreshScoreboard);
}

/**
 * Creates the button that selects a snorkeler. It shows her number, her letter and her score.
 * @param {Snorkeler} snorkeler
 * @returns {HTMLElement}
 */
function rosterButton(snorkeler) {
  const badge = element("span", { class: "badge" }, String(snorkeler.index));
  const letter = element("code");
  const points = element("span", { class: "number" });
  const attributes = { type: "button", title: `Snorkeler ${snorkeler.index} and her score` };
  const button = element("button", attributes, badge, letter, points);

  button.addEventListener("click", () => toggleSnorkeler(snorkeler));
  watch(() => {
    setText(letter, snorkeler.letters[state.minute]);
    setText(points, formatNumber(score(snorkeler)));
    button.ariaPressed = String(state.snorkeler === snorkeler);
  });
  return button;
}

/**
 * Creates the lines that describe the selected snorkeler: her note, position, view and points.
 * @param {Snorkeler} snorkeler
 * @returns {HTMLElement[]}
 */
function snorkelerDetails(snorkeler) {
  const { text, goal } = noteAt(snorkeler, state.minute);
  let position = `At ${formatCell(snorkeler.track.at(state.minute))}`;
  if (goal) {
    position += `, heading for ${formatCell(goal)}`;
  }

  const { earned, lost } = tally(snorkeler, null);
  const rescue = rescueCost(snorkeler);
  let points = `Earned ${formatNumber(earned)}, lost ${formatNumber(lost)}`;
  if (rescue) {
    points += `, rescue cost ${formatNumber(rescue)}`;
  }

  const lines = [
    element("strong", {}, text || `Snorkeler ${snorkeler.index}`),
    position,
    `Creatures in sight: ${visibleCreatures().length}`,
    points,
  ];
  return lines.map((line) => element("div", {}, line));
}

/**
 * Returns the number of characters in the longest score that a snorkeler can have in this dive.
 * The buttons are made this wide, so that they keep their size while the replay plays.
 * @returns {number}
 */
function longestScoreLength() {
  const losses = snorkelers.map(({ rescue }) => rescue ?? 0);
  for (const { snorkeler, lost } of events) {
    losses[snorkeler.index] += lost;
  }

  const highest = formatNumber(Math.trunc(ceiling / snorkelers.length));
  const lowest = formatNumber(Math.trunc(-Math.max(...losses)));
  // Scores come in quarters of a point.
  return Math.max(highest.length, lowest.length) + ".75".length;
}

/** Sets up the Snorkelers panel. */
export function mountRoster() {
  byId("roster").style.setProperty("--digits", String(longestScoreLength()));
  byId("roster").append(...snorkelers.map(rosterButton));
  byId("everyone").addEventListener("click", showEveryone);

  const details = byId("snorkeler-details");
  watch(() => {
    const { snorkeler, species } = state;
    byId("everyone").hidden = !snorkeler && !species;
    details.classList.toggle("chosen", snorkeler !== null);
    if (snorkeler) {
      details.replaceChildren(...snorkelerDetails(snorkeler));
    } else {
      details.replaceChildren("Select a snorkeler to see her view and her log.");
    }
  });
}
