// The replay page: wires the controls to the board and the knowledge table.

import { byId, element, formatNumber } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { friendsUnder, paintBoard } from "rendezvous/board.js";
import { paintMatrix, paintProgress, pairUnder } from "rendezvous/knowledge.js";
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
}

/** @param {number} friend or -1 for everyone */
function follow(friend) {
  shown.followed = friend;
  chooser.value = String(friend);
  paintRound();
  paintBoard();
}

const playback = new Playback(byId("controls"), {
  last: rounds,
  rate: Math.min(Math.max(rounds / 30, 4), 60),
  label: (round) => `Round ${formatNumber(round)} of ${formatNumber(rounds)}`,
  show(round, fraction) {
    const isNewRound = round !== shown.round;
    Object.assign(shown, { round, fraction });
    if (isNewRound) paintRound();
    paintBoard();
  },
});
follow(-1);

chooser.addEventListener("change", () => follow(Number(chooser.value)));
// Clicking a shared cell again moves on to its next Friend.
byId("board").addEventListener("click", (event) => {
  const here = friendsUnder(event);
  follow(here[here.indexOf(shown.followed) + 1] ?? -1);
});
byId("matrix").addEventListener("click", (event) => {
  const friend = pairUnder(event)?.friend ?? -1;
  follow(friend === shown.followed ? -1 : friend);
});
byId("progress").addEventListener("click", ({ offsetX }) => {
  playback.seek((offsetX / byId("progress").clientWidth) * rounds);
});
