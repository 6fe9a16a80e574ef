// The replay page's entry point. It connects the playback controls to the board and the knowledge table.

import { indexField } from "reports/address.js";
import { inspectCanvas } from "reports/details.js";
import { byId, element, formatNumber } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { cellDetails, friendsUnder, markedCells, paintBoard } from "rendezvous/board.js";
import { paintMatrix, paintProgress, pairDetails, pairPixels, pairUnder } from "rendezvous/knowledge.js";
import { everyone, friends, knownCount, replay, shareKnown, shown } from "rendezvous/record.js";

const { rounds, finished } = replay.outcome;
const friendMenu = /** @type {HTMLSelectElement} */ (byId("friend"));
friendMenu.append(
  ...everyone.map((friend) => element("option", { value: friend }, `${friend}: ${replay.seats[friend] ?? "unnamed"}`)),
);
byId("rounds").textContent = formatNumber(rounds);
byId("ending").textContent = finished ? "rounds in all" : "rounds, then cut off unfinished";
byId("rounds").classList.toggle("bad", !finished);

/** Updates everything that depends on the round or on the followed Friend, except the animated board. */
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

/**
 * Shows the game from one Friend's point of view.
 * @param {number} friend the Friend's number, or -1 to show everyone
 */
function follow(friend) {
  shown.followed = friend;
  friendMenu.value = String(friend);
  paintRound();
  paintBoard();
}

/**
 * Follows a Friend whom the user has picked, and records the choice in the page's address.
 * @param {number} friend the Friend's number, or -1 to show everyone
 */
function choose(friend) {
  follow(friend);
  playback.choiceChanged();
}

const refreshDetails = inspectCanvas(byId("board"), {
  details: cellDetails,
  places: markedCells,
  // Repeated clicks on a cell follow each of its Friends in turn, and then show everyone again.
  choose(pixel) {
    const here = friendsUnder(pixel);
    if (here.length === 0) return;
    const next = here[here.indexOf(shown.followed) + 1];
    choose(next ?? -1);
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
  // A game plays in about 30 seconds, but at no fewer than 4 and no more than 60 rounds a second.
  rate: Math.min(Math.max(rounds / 30, 4), 60),
  label: (round) => `Round ${formatNumber(round)} of ${formatNumber(rounds)}`,
  choices: {
    friend: indexField(
      friends,
      () => (shown.followed < 0 ? null : shown.followed),
      (friend) => follow(friend ?? -1),
    ),
  },
  keys: { escape: () => choose(-1) },
  show(round, fraction) {
    const isNewRound = round !== shown.round;
    shown.round = round;
    shown.fraction = fraction;
    if (isNewRound) paintRound();
    paintBoard();
  },
});

friendMenu.addEventListener("change", () => choose(Number(friendMenu.value)));
byId("progress").addEventListener("click", ({ offsetX }) => {
  playback.seek((offsetX / byId("progress").clientWidth) * rounds);
});
