import { byId } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { mountCoverage } from "viewer/replay/coverage.js";
import { mountLetters } from "viewer/replay/letters.js";
import { mountMap } from "viewer/replay/map.js";
import { last, snorkelers } from "viewer/replay/recording.js";
import { mountLegend, mountWhoSawWhat } from "viewer/replay/species.js";
import { state, update } from "viewer/replay/state.js";
import { mountRoster, mountScoreboard } from "viewer/replay/team.js";
import { mountTimeline, neighbouringEvent } from "viewer/replay/timeline.js";

const MINUTES_A_SECOND = 10;

mountScoreboard();
mountRoster();
mountLegend();
mountLetters();
mountWhoSawWhat();
mountMap();
mountCoverage();
mountTimeline((minute) => playback.seek(minute));

const playback = new Playback(byId("controls"), {
  last,
  rate: MINUTES_A_SECOND,
  label: (minute) => `Minute ${minute} of ${last}`,
  show: (minute, fraction) => update({ minute, fraction }),
});

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ",": () => playback.seek(neighbouringEvent(-1)),
  ".": () => playback.seek(neighbouringEvent(1)),
  "+": () => byId("zoom-in").click(),
  "=": () => byId("zoom-in").click(),
  "-": () => byId("zoom-out").click(),
  0: () => byId("zoom-fit").click(),
  n: () => update({ snorkeler: snorkelers[(state.snorkeler?.index ?? -1) + 1] ?? null }),
  p: () => update({ snorkeler: snorkelers[(state.snorkeler?.index ?? snorkelers.length) - 1] ?? null }),
  escape: () => update({ snorkeler: null, species: null }),
};
document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key.toLowerCase()]?.();
});
