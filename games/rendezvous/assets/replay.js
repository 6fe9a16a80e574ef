// The replay page: wires the controls to the board and the knowledge table.

import { indexField } from "reports/address.js";
import { inspectCanvas } from "reports/details.js";
import { byId, element, formatNumber } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { cellDetails, friendsUnder, markedCells, paintBoard } from "rendezvous/board.js";
import { paintMatrix, paintProgress, pairDetails, pairPixels, pairUnder } from "rendezvous/knowledge.js";
import { everyone, friends, knownCount, replay, shareKnown, shown } from "rendezvous/record.js";

const { rounds, finished } = replay.outcome;
const chooser = /** @type {HTMLSelectElement} */ (byId("friend"));
chooser.append(
  ...everyone.map((friend) => element("option", { value: friend }, `${friend}: ${replay.seats[friend] ?? "unnamed"}`)),
);
byId("rounds").textContent = formatNumber(rounds);
byId("ending").textContent = finished ? "rounds in all" : "rounds, then cut off unfinished";
byId("rounds").classList.toggle("bad", !finished);

function paintRound() {
  const complete = everyone.filter((friend) => knownCount(friend) === friends).length;
  byId("complete").textContent = `${formatNumber(complete)} of ${formatNumber(friends)}`;
  byId("share").textContent = `${Math.floor(100 * shareKnown(shown.round))}%`;
  byId("legend").textContent =
    shown.followed < 0
      ? "A disc is a Friend, and fills up as it learns. Marked cells hold traces. The board wraps both ways."
      : `Friend ${shown.followed} knows ${knownCount(shown.followed)} of ${friends} pieces. The square is its view, ` +
        "outlined cells hold its own trace, and filled ones hold traces of pieces that it still needs.";
  paintMatrix();
  paintProgress();
  refreshDetails();
}

/** @param {number} friend or -1 for everyone */
function follow(friend) {
  shown.followed = friend;
  chooser.value = String(friend);
  paintRound();
  paintBoard();
}

/** @param {number} friend or -1 for everyone */
function choose(friend) {
  follow(friend);
  playback.choiceChanged();
}

const refreshDetails = inspectCanvas(byId("board"), {
  details: cellDetails,
  places: markedCells,
  // Choosing a shared cell again moves on to its next Friend.
  choose(pixel) {
    const here = friendsUnder(pixel);
    if (here.length > 0) choose(here[here.indexOf(shown.followed) + 1] ?? -1);
  },
});
inspectCanvas(byId("matrix"), {
  details: pairDetails,
  places: pairPixels,
  choose(pixel) {
    const friend = pairUnder(pixel)?.friend ?? -1;
    choose(friend === shown.followed ? -1 : friend);
  },
});

const playback = new Playback(byId("controls"), {
  last: rounds,
  rate: Math.min(Math.max(rounds / 30, 4), 60),
  label: (round) => `Round ${formatNumber(round)} of ${formatNumber(rounds)}`,
  choices: { friend: indexField(friends, () => (shown.followed < 0 ? null : shown.followed), (friend) => follow(friend ?? -1)) },
  keys: { escape: () => choose(-1) },
  show(round, fraction) {
    const isNewRound = round !== shown.round;
    Object.assign(shown, { round, fraction });
    if (isNewRound) paintRound();
    paintBoard();
  },
});

chooser.addEventListener("change", () => choose(Number(chooser.value)));
byId("progress").addEventListener("click", ({ offsetX }) => {
  playback.seek((offsetX / byId("progress").clientWidth) * rounds);
});
