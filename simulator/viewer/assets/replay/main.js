// The entry point of the replay. It sets up the panels, the playback controls and the keyboard
// shortcuts.
//
// recording.js unpacks the dive, and state.js holds what the user is looking at. Each panel is a
// module that draws from those two, and is redrawn when the state changes.

import { indexField } from "reports/address.js";
import { byId } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { mountCoverage } from "viewer/replay/coverage.js";
import { mountFailure } from "viewer/replay/failure.js";
import { legendFields, mountLegend } from "viewer/replay/legend.js";
import { letterFields, mountLetters } from "viewer/replay/letters.js";
import { mountLog } from "viewer/replay/log.js";
import { mapFields, mountMap, onMapMove, toggleUnseen } from "viewer/replay/map.js";
import { allSpecies, lastMinute, parseClock, snorkelers } from "viewer/replay/recording.js";
import { mountWhoSawWhat, seenFields } from "viewer/replay/seen.js";
import { showEveryone, state, update, watch } from "viewer/replay/state.js";
import { mountRoster, mountScoreboard } from "viewer/replay/team.js";
import { mountTimeline, neighbouringEvent } from "viewer/replay/timeline.js";

/** The number of the dive's minutes that play in one second, at normal speed. */
const MINUTES_PER_SECOND = 10;

/**
 * Selects the next snorkeler. After the last snorkeler comes the whole team, and then the first.
 */
function selectNextSnorkeler() {
  const index = state.snorkeler ? state.snorkeler.index + 1 : 0;
  update({ snorkeler: snorkelers[index] ?? null });
}

/** Selects the previous snorkeler, in the same cycle as `selectNextSnorkeler`. */
function selectPreviousSnorkeler() {
  const index = state.snorkeler ? state.snorkeler.index - 1 : snorkelers.length - 1;
  update({ snorkeler: snorkelers[index] ?? null });
}

mountFailure((minute) => playback.seek(minute));
mountScoreboard();
mountRoster();
mountLegend();
mountLog((minute) => playback.seek(minute));
mountLetters();
mountWhoSawWhat();
mountMap();
mountCoverage();
mountTimeline((minute) => playback.seek(minute));

/** @type {Playback} */
const playback = new Playback(byId("controls"), {
  last: lastMinute,
  rate: MINUTES_PER_SECOND,
  label: (minute) => `Minute ${minute} of ${lastMinute}`,
  show: (minute, fraction) => update({ minute, fraction }),
  time: { write: String, read: parseClock },
  // The fields are read from the URL in this order. The order matters, because setting one field
  // may reset a later field. For example, a new search returns the list to its first page.
  choices: {
    snorkeler: indexField(
      snorkelers.length,
      () => state.snorkeler?.index ?? null,
      (index) => update({ snorkeler: index === null ? null : snorkelers[index] }),
    ),
    species: indexField(
      allSpecies.length,
      () => state.species?.index ?? null,
      (index) => update({ species: index === null ? null : allSpecies[index] }),
    ),
    ...mapFields,
    ...legendFields,
    ...seenFields,
    ...letterFields,
  },
  keys: {
    ",": () => playback.seek(neighbouringEvent(-1)),
    ".": () => playback.seek(neighbouringEvent(1)),
    "+": () => byId("zoom-in").click(),
    "=": () => byId("zoom-in").click(),
    "-": () => byId("zoom-out").click(),
    0: () => byId("zoom-fit").click(),
    "/": () => byId("search").focus(),
    n: selectNextSnorkeler,
    p: selectPreviousSnorkeler,
    u: toggleUnseen,
    escape: showEveryone,
  },
});

// These keep the URL in step with the view.
watch(() => playback.choiceChanged());
onMapMove(() => playback.choiceChanged());
