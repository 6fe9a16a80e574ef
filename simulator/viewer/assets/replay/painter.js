// Paints the ocean at one moment, layer by layer.

import { color, element } from "reports/page.js";
import { drawBoat, drawGlyph } from "viewer/glyphs.js";
import { coverageImage } from "viewer/replay/coverage.js";
import { wordsJustHeard } from "viewer/replay/messages.js";
import { countUntil, creatures, d, danger, events, inSight, last, noteAt, r, snorkelers, species } from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { Camera, Pixel } from "viewer/replay/camera.js" */
/** @import { Creature, Snorkeler, Track } from "viewer/replay/recording.js" */

const TRAIL_MINUTES = 45;
const RIPPLE_MINUTES = 5;
const MOST_RIPPLES = 60;
/** Cells smaller than this many pixels get no grid lines. */
const DETAILED_CELL = 7;
/** Creatures nearer each other than this, in pixels on average, shrink and lose their counts. */
const ROOMY_SPACING = 26;

const mostHappiness = Math.max(1, ...species.map(({ happiness }) => happiness));
const water = element("canvas", { width: 2 * d + 1, height: 2 * d + 1 });
let waterKey = "";

/** @returns {Creature[]} all of them, or those that the chosen snorkeler sees */
export function creaturesOnShow() {
  const from = state.snorkeler?.track.at(state.minute);
  return from ? creatures.filter(({ track }) => inSight(from, track.at(state.minute))) : creatures;
}

/**
 * @template {{track: Track}} Mover
 * @param {Mover[]} movers
 * @returns {Mover[][]} those that are drawn in one place, together
 */
function byCell(movers) {
  /** @type {Map<number, Mover[]>} */
  const groups = new Map();
  for (const mover of movers) {
    const [x, y] = mover.track.glide(state.minute, state.fraction);
    const key = x * (2 * d + 1) + y;
    if (!groups.get(key)?.push(mover)) groups.set(key, [mover]);
  }
  return [...groups.values()];
}

/** @returns {HTMLCanvasElement} a pixel for each cell, lighter where it has been in sight */
function waterImage() {
  const pen = water.getContext("2d");
  const key = [state.minute, state.snorkeler?.index, color("sea")].join();
  if (!pen || key === waterKey) return water;
  waterKey = key;
  pen.globalCompositeOperation = "copy";
  pen.drawImage(coverageImage(), 0, 0);
  Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: color("explored") }).fillRect(0, 0, water.width, water.height);
  Object.assign(pen, { globalCompositeOperation: "destination-over", fillStyle: color("sea") }).fillRect(0, 0, water.width, water.height);
  return water;
}

export class Painter {
  #pen;
  #camera;
  #creatures = creaturesOnShow();
  #watched = state.snorkeler ? [state.snorkeler] : snorkelers;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.#pen = context;
    this.#camera = camera;
  }

  paint() {
    const { layers } = state;
    Object.assign(this.#pen, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.#pen.save();
    this.#water();
    if (layers.Sight) this.#sightCircles();
    if (layers.Danger) this.#dangerZones();
    if (layers.Trails) this.#trails();
    this.#pen.restore();
    if (layers.Letters) this.#reports();
    this.#goal();
    this.#ripples();
    this.#wildlife();
    this.#team();
  }

  /**
   * @param {{track: Track}} mover
   * @returns {Pixel}
   */
  #place({ track }) {
    return this.#camera.toPixel(track.glide(state.minute, state.fraction));
  }

  /**
   * @param {string} name a colour of the theme
   * @param {number} [alpha]
   * @param {number} [lineWidth]
   * @returns {CanvasRenderingContext2D} with a new path begun
   */
  #ink(name, alpha = 1, lineWidth = 1) {
    const pen = this.#pen;
    pen.fillStyle = pen.strokeStyle = color(name);
    pen.globalAlpha = alpha;
    pen.lineWidth = lineWidth;
    pen.beginPath();
    return pen;
  }

  /**
   * @param {Pixel} centre
   * @param {number} radius
   */
  #circle([x, y], radius) {
    this.#pen.moveTo(x + radius, y);
    this.#pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** Leaves the canvas clipped to the grid. */
  #water() {
    const { scale } = this.#camera;
    const [left, top] = this.#camera.toPixel([-d - 0.5, d + 0.5]);
    const side = (2 * d + 1) * scale;
    const pen = this.#ink("explored");
    // A clip on whole pixels costs nothing, and any other slows all that follows.
    pen.rect(Math.round(left), Math.round(top), Math.round(side), Math.round(side));
    pen.clip();
    pen.imageSmoothingEnabled = false;
    if (state.layers.Explored) pen.drawImage(waterImage(), left, top, side, side);
    else pen.fill();
    if (scale < DETAILED_CELL) return;
    this.#ink("sight", 0.07);
    const { width, height } = this.#camera;
    for (let x = left % scale; x < width; x += scale) pen.fillRect(Math.floor(x), 0, 1, height);
    for (let y = top % scale; y < height; y += scale) pen.fillRect(0, Math.floor(y), width, 1);
  }

  #sightCircles() {
    const radius = Math.min(r, 4 * d) * this.#camera.scale;
    const crowds = byCell(this.#watched);
    for (const [snorkeler] of crowds) {
      const pen = this.#ink("sight", state.snorkeler ? 0.13 : Math.min(0.06, 0.8 / crowds.length));
      this.#circle(this.#place(snorkeler), radius);
      pen.fill();
      pen.globalAlpha = state.snorkeler ? 0.9 : 0.3;
      pen.stroke();
    }
  }

  #dangerZones() {
    const { scale } = this.#camera;
    const pen = this.#ink("c5", 0.22);
    for (const creature of this.#creatures) {
      if (!creature.kind.dangerous) continue;
      const [x, y] = this.#place(creature);
      pen.beginPath();
      danger.forEach((reach, rows) => {
        pen.rect(x - (reach + 0.5) * scale, y - (rows + 0.5) * scale, (2 * reach + 1) * scale, (2 * rows + 1) * scale);
      });
      pen.fill();
    }
  }

  #trails() {
    const { minute, snorkeler: chosen } = state;
    for (const snorkeler of this.#watched) {
      // Three passes of different lengths make the trail fade.
      for (const minutes of [chosen ? last : TRAIL_MINUTES, TRAIL_MINUTES / 1.5, TRAIL_MINUTES / 3]) {
        const pen = this.#ink(chosen ? "accent" : "swimmer", chosen ? 0.55 : 0.28, chosen ? 1.5 : 1);
        pen.moveTo(...this.#place(snorkeler));
        for (let before = minute; before >= Math.max(0, minute - minutes); before--) {
          if (before === 0 || snorkeler.track.arrivesAt(before)) pen.lineTo(...this.#camera.toPixel(snorkeler.track.at(before)));
        }
        pen.stroke();
      }
    }
  }

  /** Rings where the latest words put a creature. */
  #reports() {
    for (const { sender, kind, cell } of wordsJustHeard()) {
      const centre = this.#camera.toPixel(cell ?? sender.track.at(state.minute));
      const pen = this.#ink(kind.glyph.color, 0.9, 1.5);
      pen.setLineDash([2, 4]);
      this.#circle(centre, Math.max(10, this.#camera.scale));
      pen.stroke();
      pen.setLineDash([]);
    }
  }

  #goal() {
    const goal = state.snorkeler && noteAt(state.snorkeler, state.minute).goal;
    if (!state.snorkeler || !goal) return;
    const target = this.#camera.toPixel(goal);
    const pen = this.#ink("accent", 1, 1.5);
    pen.setLineDash([4, 5]);
    pen.moveTo(...this.#place(state.snorkeler));
    pen.lineTo(...target);
    pen.stroke();
    pen.setLineDash([]);
    pen.beginPath();
    for (const radius of [2, 7]) this.#circle(target, radius);
    pen.stroke();
  }

  /** A ring spreads from a creature that has just paid, and from a snorkeler who has just been hurt. */
  #ripples() {
    const recent = events.slice(countUntil(events, state.minute - RIPPLE_MINUTES), countUntil(events, state.minute));
    const shown = recent.filter(({ snorkeler }) => (state.snorkeler ?? snorkeler) === snorkeler);
    for (const { minute, snorkeler, creature, lost } of shown.slice(-MOST_RIPPLES)) {
      const age = (state.minute + state.fraction - minute) / RIPPLE_MINUTES;
      const pen = this.#ink(lost ? "bad" : creature.kind.glyph.color, 0.8 * (1 - age), lost ? 3 : 1.5);
      this.#circle(this.#place(lost ? snorkeler : creature), this.#camera.scale / 2 + (lost ? 9 : 4) + 9 * age);
      pen.stroke();
    }
  }

  #wildlife() {
    const { scale, width, height } = this.#camera;
    const room = (scale * (2 * d + 1)) / Math.sqrt(creatures.length) / ROOMY_SPACING;
    const shrink = state.snorkeler ? 1 : Math.min(1, room);
    for (const creature of this.#creatures) {
      const { kind, track } = creature;
      const centre = this.#place(creature);
      if (centre[0] < -scale || centre[0] > width + scale || centre[1] < -scale || centre[1] > height + scale) continue;
      const worth = kind === state.species ? 1.5 : Math.sqrt(kind.happiness / mostHappiness);
      const usual = Math.max(Math.min(scale * 0.6, 5), 2.5, scale * 0.42) + 3 * worth;
      const radius = kind === state.species ? usual : Math.max(scale * 0.42, usual * shrink ** 2, 1);
      this.#pen.globalAlpha = (state.species ?? kind) === kind ? 1 : 0.15;
      drawGlyph(this.#pen, kind.glyph, centre, radius, kind.glyph.turns ? track.angle(state.minute) : 0);
    }
    if (shrink < 1 && scale < ROOMY_SPACING / 2) return;
    for (const crowd of byCell(this.#creatures)) {
      if (crowd.length < 2) continue;
      const [x, y] = this.#place(crowd[0]);
      this.#tag(String(crowd.length), [x + scale / 2 + 2, y + scale / 2 + 2], "card", "text");
    }
  }

  #team() {
    const radius = Math.max(Math.min(this.#camera.scale * 0.9, 8), Math.min(this.#camera.scale * 0.45, 14), 6.5);
    const crowds = byCell(snorkelers);
    crowds.sort((a, b) => Number(a.some(isChosen)) - Number(b.some(isChosen)));
    const [boatX, boatY] = this.#camera.toPixel([0, 0]);
    this.#pen.globalAlpha = 1;
    drawBoat(this.#pen, [boatX, boatY], radius * 1.7);
    for (const crowd of crowds) {
      const snorkeler = crowd.find(isChosen) ?? crowd[0];
      const [x, y] = this.#place(snorkeler);
      const aboard = x === boatX && y === boatY;
      if (!aboard) this.#swimmer(snorkeler, [x, y], radius);
      if (aboard || crowd.length > 1) this.#tag(`×${crowd.length}`, [x + radius + 7, y + radius + 2], "card", "text");
      const letters = crowd.map((one) => one.letters[state.minute]).join("").replaceAll(" ", "");
      if (letters && state.layers.Letters) {
        this.#tag(letters.slice(0, 3) + (letters.length > 3 ? "…" : ""), [x + radius + 3, y - radius - 3], "accent", "on-accent");
      }
    }
  }

  /**
   * @param {Snorkeler} snorkeler
   * @param {Pixel} centre
   * @param {number} radius
   */
  #swimmer(snorkeler, centre, radius) {
    const stranded = state.minute === last && snorkeler.rescue !== null;
    const usual = state.snorkeler ? "muted" : "swimmer";
    const pen = this.#ink(isChosen(snorkeler) ? "accent" : usual, 1, stranded ? 6 : 2);
    this.#circle(centre, radius);
    pen.strokeStyle = color(stranded ? "bad" : "explored");
    pen.stroke();
    pen.fill();
    this.#ink("card").font = `600 ${radius * 1.15}px Inter, system-ui, sans-serif`;
    pen.fillText(String(snorkeler.index), centre[0], centre[1] + 0.5, 1.7 * radius);
  }

  /**
   * @param {string} text
   * @param {Pixel} centre
   * @param {string} background
   * @param {string} foreground
   */
  #tag(text, [x, y], background, foreground) {
    const width = 6.5 * text.length + 6;
    const pen = this.#ink(background, 0.95);
    pen.roundRect(x - width / 2, y - 6.5, width, 13, 4);
    pen.fill();
    pen.strokeStyle = color(background === "card" ? "muted" : background);
    pen.stroke();
    this.#ink(foreground).font = "700 10px Inter, system-ui, sans-serif";
    pen.fillText(text, x, y + 0.5, width - 2);
  }
}

/**
 * @param {Snorkeler} snorkeler
 * @returns {boolean}
 */
function isChosen(snorkeler) {
  return snorkeler === state.snorkeler;
}
