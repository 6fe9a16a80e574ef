// The replay page's main script. It connects the playback controls to the board, the table of
// submarines, and the log of frames or reports.

import { indexField } from "reports/address.js";
import { inspectCanvas } from "reports/details.js";
import { autoCanvas, byId, element, readData } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { cellAt, cellPixels, drawChart } from "submarines/chart.js";
import { ROLES, stationScene, trueScene } from "submarines/scene.js";

const DIBIT_SECONDS = 0.1;
/** The number of turns whose reports a station's log lists. */
const REPORTED_TURNS = 12;

/** @type {import("submarines/scene.js").Replay} */
const replay = readData("replay");
const last = replay.steps.length - 1;
const chart = byId("chart");
const viewpoint = /** @type {HTMLSelectElement} */ (byId("viewpoint"));
/** The step that is shown, which is -1 until the first is drawn. */
let step = -1;
/**
 * The audio output. It is created on the first click, because browsers allow no sound before one.
 * @type {AudioContext | undefined}
 */
let speaker;

/** @returns {number | null} the station whose display is shown, or null if everything is shown */
function station() {
  return viewpoint.value === "" ? null : Number(viewpoint.value);
}

/**
 * Returns what the board shows for the current step and the chosen station.
 * @returns {import("submarines/scene.js").Scene}
 */
function scene() {
  const shown = station();
  return shown === null ? trueScene(replay, step) : stationScene(replay, step, shown);
}

/**
 * Creates a table row with these contents in its cells.
 * @param {...(Node | string)} cells
 * @returns {HTMLElement}
 */
function row(...cells) {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

/**
 * Creates a label with a submarine's colour and number.
 * @param {number} submarine
 * @returns {HTMLElement}
 */
function badge(submarine) {
  const swatch = element("span", { class: "swatch", style: `--color: var(--c${submarine})` });
  return element("span", {}, swatch, String(submarine));
}

/**
 * Plays a frame's tones through the speaker.
 * @param {string} digits the frame's base-4 digits
 */
function playTones(digits) {
  speaker ??= new AudioContext();
  const tone = new OscillatorNode(speaker);
  const now = speaker.currentTime;
  for (const [index, digit] of [...digits].entries()) {
    tone.frequency.setValueAtTime(replay.tones[Number(digit)], now + index * DIBIT_SECONDS);
  }
  tone.connect(new GainNode(speaker, { gain: 0.1 })).connect(speaker.destination);
  tone.start(now);
  tone.stop(now + digits.length * DIBIT_SECONDS);
}

/**
 * Creates a table row for each submarine, with its crew, cell and fate at the current step.
 * @returns {HTMLElement[]}
 */
function fleetRows() {
  return trueScene(replay, step).boats.map(({ submarine, cell, afloat }) => {
    const sankAt = replay.steps.findIndex(({ stations }) => !stations[submarine * ROLES.length].afloat);
    const state = afloat ? "afloat" : element("span", { class: "bad" }, `sunk in turn ${sankAt - 1}`);
    return row(badge(submarine), replay.crews[submarine] ?? "", `(${replay.cells[cell].join(",")})`, state);
  });
}

/**
 * Creates a table row for each frame of the current turn, with a button that plays its tones.
 * @returns {HTMLElement[]}
 */
function frameRows() {
  return replay.steps[step].frames.map(({ submarine, kind, digits, text, missed }) => {
    const play = element("button", { type: "button", title: "Play its tones" }, digits);
    play.addEventListener("click", () => playTones(digits));
    const fate = element("span", { class: "bad" }, missed > 0 ? ` missed by ${missed}` : "");
    return row(kind === "sync" ? "" : badge(submarine), play, element("span", {}, text, fate));
  });
}

/**
 * Creates a table row for each of a station's recent reports, newest first.
 * @param {number} shown the station's number
 * @returns {HTMLElement[]}
 */
function reportRows(shown) {
  const rows = [];
  for (let earlier = Math.max(0, step + 1 - REPORTED_TURNS); earlier <= step; earlier += 1) {
    for (const { text } of replay.steps[earlier].stations[shown].reports) {
      rows.push(row(`Turn ${earlier - 1}`, text));
    }
  }
  return rows.reverse();
}

/** Redraws the page for the current step and the chosen station. */
function update() {
  const shown = station();
  const rows = shown === null ? frameRows() : reportRows(shown);
  byId("fleet-card").hidden = shown !== null;
  byId("fleet").replaceChildren(...fleetRows());
  byId("log-title").textContent = shown === null ? "Frames of this turn" : "Reports at this station";
  byId("log").replaceChildren(...(rows.length > 0 ? rows : [row("None")]));
  byId("result").textContent = step === last ? `${replay.result}, after ${last} ${last === 1 ? "turn" : "turns"}` : "";
  repaint();
  refreshDetails();
}

/**
 * Switches the page to a station's display.
 * @param {number | null} index the station's number, or null to show everything
 */
function showStation(index) {
  viewpoint.value = String(index ?? "");
  update();
}

/**
 * Switches to a station's display at the user's request, and records the choice in the page's address.
 * @param {number | null} index the station's number, or null to show everything
 */
function choose(index) {
  showStation(index);
  playback.choiceChanged();
}

/**
 * @param {number} index the station's number
 * @returns {string} a name such as "Submarine 1 SONAR"
 */
function stationName(index) {
  return `Submarine ${Math.floor(index / ROLES.length)} ${ROLES[index % ROLES.length]}`;
}

viewpoint.append(
  new Option("Everything", ""),
  ...replay.steps[0].stations.map((_, index) => new Option(stationName(index), String(index))),
);

/**
 * Returns the tooltip for the cell under a pixel, or an empty list if there is no cell.
 * @param {import("reports/details.js").Pixel} pixel
 * @returns {string[]}
 */
function details(pixel) {
  const cell = cellAt(replay, chart, pixel);
  if (cell < 0) return [];
  const { boats, sightings, shots } = scene();
  const lines = [
    `Cell ${cell} (${replay.cells[cell].join(",")})`,
    ...boats.filter((boat) => boat.cell === cell).map(({ submarine, afloat }) => `Submarine ${submarine}${afloat ? "" : ", sunk"}`),
    ...sightings.filter((seen) => seen.cell === cell).map(({ submarine, age }) => `Submarine ${submarine} was here in turn ${step - 1 - age}`),
    ...shots.filter(({ to }) => to === cell).map(({ submarine }) => `The target of submarine ${submarine}`),
  ];
  return [lines.join("\n")];
}

const refreshDetails = inspectCanvas(chart, { details, places: () => cellPixels(replay, chart) });
const repaint = autoCanvas(chart, (context, width, height) => drawChart(context, width, height, replay, scene()));

// Turns count from 0, as they do in the frames and in the command's output. Step 0 is the start of
// the match, so step n shows turn n - 1. `Playback` calls a step a frame.
const playback = new Playback(byId("controls"), {
  last,
  rate: 2,
  label: (frame) => `${frame === 0 ? "Start" : `Turn ${frame - 1}`}: ${frame} of ${last} played`,
  time: {
    write: (frame) => (frame === 0 ? "start" : String(frame - 1)),
    read: (text) => (text === "start" ? 0 : Number(text) + 1),
  },
  choices: { station: indexField(replay.steps[0].stations.length, station, showStation) },
  keys: { escape: () => choose(null) },
  show: (frame) => {
    if (frame === step) return;
    step = frame;
    update();
  },
});

viewpoint.addEventListener("change", () => choose(station()));
