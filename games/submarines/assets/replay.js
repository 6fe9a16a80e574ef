// The replay page: its controls, the fleet and the log.

import { indexField } from "reports/address.js";
import { inspectCanvas } from "reports/details.js";
import { autoCanvas, byId, element, readData } from "reports/page.js";
import { Playback } from "reports/playback.js";
import { cellAt, cellPixels, drawChart } from "submarines/chart.js";
import { ROLES, display, truth } from "submarines/scene.js";

const DIBIT_SECONDS = 0.1;
const REPORTED_TURNS = 12;

/** @type {import("submarines/scene.js").Replay} */
const replay = readData("replay");
const last = replay.steps.length - 1;
const chart = byId("chart");
const viewpoint = /** @type {HTMLSelectElement} */ (byId("viewpoint"));
let step = -1;
/** @type {AudioContext | undefined} */
let speaker;

/** @returns {number | null} the station on show, or null for the truth */
function station() {
  return viewpoint.value === "" ? null : Number(viewpoint.value);
}

/** @returns {import("submarines/scene.js").Scene} */
function scene() {
  const shown = station();
  return shown === null ? truth(replay, step) : display(replay, step, shown);
}

/**
 * @param {...(Node | string)} cells
 * @returns {HTMLElement}
 */
function row(...cells) {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

/**
 * @param {number} submarine
 * @returns {HTMLElement}
 */
function badge(submarine) {
  const swatch = element("span", { class: "swatch", style: `--color: var(--c${submarine})` });
  return element("span", {}, swatch, String(submarine));
}

/** @param {string} digits a frame, whose tones are played */
function sound(digits) {
  speaker ??= new AudioContext();
  const [tone, now] = [new OscillatorNode(speaker), speaker.currentTime];
  for (const [index, digit] of [...digits].entries()) {
    tone.frequency.setValueAtTime(replay.tones[Number(digit)], now + index * DIBIT_SECONDS);
  }
  tone.connect(new GainNode(speaker, { gain: 0.1 })).connect(speaker.destination);
  tone.start(now);
  tone.stop(now + digits.length * DIBIT_SECONDS);
}

/** @returns {HTMLElement[]} */
function fleetRows() {
  return truth(replay, step).boats.map(({ submarine, cell, afloat }) => {
    const sankAt = replay.steps.findIndex(({ stations }) => !stations[submarine * ROLES.length].afloat);
    const state = afloat ? "afloat" : element("span", { class: "bad" }, `sunk in turn ${sankAt - 1}`);
    return row(badge(submarine), replay.crews[submarine] ?? "", `(${replay.cells[cell].join(",")})`, state);
  });
}

/** @returns {HTMLElement[]} */
function frameRows() {
  return replay.steps[step].frames.map(({ submarine, kind, digits, text, missed }) => {
    const play = element("button", { type: "button", title: "Play its tones" }, digits);
    play.addEventListener("click", () => sound(digits));
    const fate = element("span", { class: "bad" }, missed > 0 ? ` missed by ${missed}` : "");
    return row(kind === "sync" ? "" : badge(submarine), play, element("span", {}, text, fate));
  });
}

/**
 * @param {number} shown a station
 * @returns {HTMLElement[]} its latest reports, newest first
 */
function reportRows(shown) {
  const steps = [...replay.steps.keys()].slice(Math.max(0, step + 1 - REPORTED_TURNS), step + 1);
  const rows = steps.flatMap((at) => replay.steps[at].stations[shown].reports.map(({ text }) => row(`Turn ${at - 1}`, text)));
  return rows.reverse();
}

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

/** @param {number | null} index a station, or null for the truth */
function view(index) {
  viewpoint.value = String(index ?? "");
  update();
}

/** @param {number | null} index as for `view` */
function choose(index) {
  view(index);
  playback.choiceChanged();
}

const stationName = (/** @type {number} */ index) => `Submarine ${Math.floor(index / ROLES.length)} ${ROLES[index % ROLES.length]}`;
viewpoint.append(
  new Option("Everything", ""),
  ...replay.steps[0].stations.map((_, index) => new Option(stationName(index), String(index))),
);

/**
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

// Turns count from 0, as in the frames and the command's output, and step 0 comes before them.
const playback = new Playback(byId("controls"), {
  last,
  rate: 2,
  label: (frame) => `${frame === 0 ? "Start" : `Turn ${frame - 1}`}: ${frame} of ${last} played`,
  time: {
    write: (frame) => (frame === 0 ? "start" : String(frame - 1)),
    read: (text) => (text === "start" ? 0 : Number(text) + 1),
  },
  choices: { station: indexField(replay.steps[0].stations.length, station, view) },
  keys: { escape: () => choose(null) },
  show: (frame) => {
    if (frame === step) return;
    step = frame;
    update();
  },
});

viewpoint.addEventListener("change", () => choose(station()));
