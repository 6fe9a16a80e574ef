import { indexField } from "reports/address.js";
import { byId } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { mountCoverage } from "viewer/replay/coverage.js";
import { mountFailure } from "viewer/replay/failure.js";
import { legendFields, mountLegend } from "viewer/replay/legend.js";
import { letterFields, mountLetters } from "viewer/replay/letters.js";
import { mapFields, mountMap, onMapMove } from "viewer/replay/map.js";
import { last, parseClock, snorkelers, species } from "viewer/replay/recording.js";
import { mountWhoSawWhat, seenFields } from "viewer/replay/seen.js";
import { showEveryone, state, update, watch } from "viewer/replay/state.js";
import { mountRoster, mountScoreboard } from "viewer/replay/team.js";
import { mountTimeline, neighbouringEvent } from "viewer/replay/timeline.js";

const MINUTES_A_SECOND = 10;

mountFailure((minute) => playback.seek(minute));
mountScoreboard();
mountRoster();
mountLegend();
mountLetters();
mountWhoSawWhat();
mountMap();
mountCoverage();
mountTimeline((minute) => playback.seek(minute));

/** @type {Playback} */
const playback = new Playback(byId("controls"), {
  last,
  rate: MINUTES_A_SECOND,
  label: (minute) => `Minute ${minute} of ${last}`,
  show: (minute, fraction) => update({ minute, fraction }),
  time: { write: String, read: parseClock },
  choices: {
    snorkeler: indexField(snorkelers.length, () => state.snorkeler?.index ?? null, (index) => update({ snorkeler: snorkelers[index ?? -1] ?? null })),
    species: indexField(species.length, () => state.species?.index ?? null, (index) => update({ species: species[index ?? -1] ?? null })),
    // In this order, since each may reset those after it.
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
    n: () => update({ snorkeler: snorkelers[(state.snorkeler?.index ?? -1) + 1] ?? null }),
    p: () => update({ snorkeler: snorkelers[(state.snorkeler?.index ?? snorkelers.length) - 1] ?? null }),
    escape: showEveryone,
  },
});
watch(() => playback.choiceChanged());
onMapMove(() => playback.choiceChanged());
