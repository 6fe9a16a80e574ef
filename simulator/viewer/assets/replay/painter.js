// Paints one frame of the map, layer by layer. Sizes in this file are in pixels unless a comment
// gives another unit.

import { color, element } from "reports/page.js";
import { drawBoat, drawGlyph, traceFootprint } from "viewer/glyphs.js";
import { coverageImage } from "viewer/replay/coverage.js";
import { wordsJustHeard } from "viewer/replay/messages.js";
import {
  BOAT,
  allSpecies,
  countUntil,
  creatures,
  d,
  danger,
  events,
  inSight,
  lastMinute,
  r,
  snorkelers,
} from "viewer/replay/recording.js";
import { includesSnorkeler, includesSpecies, state } from "viewer/replay/state.js";
import { noteAt, visibleMarks } from "viewer/replay/thoughts.js";

/** @import { Camera, Pixel } from "viewer/replay/camera.js" */
/** @import { Creature, Snorkeler, Species, Track } from "viewer/replay/recording.js" */

/** The number of cells along a side of the ocean. */
const SIDE = 2 * d + 1;
/** The length of a trail, in minutes. The selected snorkeler's trail covers her whole dive. */
const TRAIL_MINUTES = 45;
/** How long a ring spreads after a payment or a penalty, in minutes. */
const RIPPLE_MINUTES = 5;
const MAX_RIPPLES = 60;
/** Cells that are smaller than this get no grid lines. */
const MIN_GRID_CELL = 7;
/** Glyphs shrink when the mean distance between neighbouring creatures is less than this. */
const COMFORTABLE_SPACING = 26;
/** The number of letters that are shown beside a group of snorkelers in one cell. */
const MAX_TAG_LETTERS = 3;
/** The number of characters of a mark's text that the map shows. The tooltip has all of them. */
const MAX_LABEL_LENGTH = 24;
/** The opacity of a creature that the selected snorkeler cannot see. */
const UNSEEN_OPACITY = 0.35;
const FONT_FAMILY = "Inter, system-ui, sans-serif";

/**
 * The colours of a tag, which is a short label in a rounded box.
 * @typedef {{background: string, border: string, text: string}} TagStyle
 */
const COUNT_TAG = { background: "card", border: "muted", text: "text" };
const LETTER_TAG = { background: "accent", border: "accent", text: "on-accent" };

const maxHappiness = Math.max(1, ...allSpecies.map(({ happiness }) => happiness));
const waterCanvas = element("canvas", { width: SIDE, height: SIDE });
/** Identifies the minute, the snorkeler and the theme for which `waterCanvas` was painted. */
let waterCacheKey = "";

/**
 * Returns the creatures that the map shows. When a snorkeler is selected, the map shows only the
 * creatures that she can see.
 * @returns {Creature[]}
 */
export function visibleCreatures() {
  if (!state.snorkeler) {
    return creatures;
  }
  const viewpoint = state.snorkeler.track.at(state.minute);
  return creatures.filter(({ track }) => inSight(viewpoint, track.at(state.minute)));
}

/**
 * Returns the creatures that the map shows faintly, because the selected snorkeler cannot see them.
 * There are none unless the user has asked for them.
 * @returns {Creature[]}
 */
export function unseenCreatures() {
  if (!state.snorkeler || !state.showsUnseen) {
    return [];
  }
  const visible = new Set(visibleCreatures());
  return creatures.filter((creature) => !visible.has(creature));
}

/**
 * Returns whether this is the snorkeler that the user has selected.
 * @param {Snorkeler} snorkeler
 * @returns {boolean}
 */
function isSelected(snorkeler) {
  return snorkeler === state.snorkeler;
}

/**
 * Groups snorkelers or creatures by the position at which they are drawn.
 * @template {{track: Track}} Mover
 * @param {Mover[]} movers
 * @returns {Mover[][]}
 */
function groupByPosition(movers) {
  /** @type {Map<number, Mover[]>} */
  const groups = new Map();
  for (const mover of movers) {
    const [x, y] = mover.track.interpolate(state.minute, state.fraction);
    const key = x * SIDE + y;
    const group = groups.get(key);
    if (group) {
      group.push(mover);
    } else {
      groups.set(key, [mover]);
    }
  }
  return [...groups.values()];
}

/**
 * Returns an image of the water with one pixel for each cell. Cells that have been seen are
 * lighter.
 * @returns {HTMLCanvasElement}
 */
function waterImage() {
  const context = waterCanvas.getContext("2d");
  const cacheKey = [state.minute, state.snorkeler?.index, color("sea")].join();
  if (!context || cacheKey === waterCacheKey) {
    return waterCanvas;
  }
  waterCacheKey = cacheKey;

  // The coverage image serves as a mask. Its opaque pixels take the colour of explored water, and
  // the colour of the sea is then painted behind them.
  context.globalCompositeOperation = "copy";
  context.drawImage(coverageImage(), 0, 0);

  context.globalCompositeOperation = "source-in";
  context.fillStyle = color("explored");
  context.fillRect(0, 0, SIDE, SIDE);

  context.globalCompositeOperation = "destination-over";
  context.fillStyle = color("sea");
  context.fillRect(0, 0, SIDE, SIDE);
  return waterCanvas;
}

/** Paints the map for the current state. Each frame needs a new painter. */
export class Painter {
  #context;
  #camera;
  #creatures = visibleCreatures();
  /** The snorkelers whose sight circles and trails are drawn. */
  #viewers = state.snorkeler ? [state.snorkeler] : snorkelers;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.#context = context;
    this.#camera = camera;
  }

  /** Paints the layers from the bottom to the top. */
  paint() {
    const { layers } = state;
    const context = this.#context;
    context.lineJoin = "round";
    context.lineCap = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";

    // These layers are clipped to the ocean. The later layers may overhang its edge.
    context.save();
    this.#paintWaterAndClip();
    if (layers.Sight) {
      this.#paintSightCircles();
    }
    if (layers.Danger) {
      this.#paintDangerZones();
    }
    if (layers.Trails) {
      this.#paintTrails();
    }
    context.restore();

    if (layers.Letters) {
      this.#paintReportedCells();
    }
    this.#paintGoal();
    this.#paintRipples();
    this.#paintCreatures();
    this.#paintMarks();
    this.#paintTeam();
  }

  /**
   * Returns the pixel at which a snorkeler or a creature is drawn in this frame.
   * @param {{track: Track}} mover
   * @returns {Pixel}
   */
  #pixelOf({ track }) {
    return this.#camera.toPixel(track.interpolate(state.minute, state.fraction));
  }

  /**
   * Begins a new path, and sets the style in which the path will be filled or stroked.
   * @param {string} colorName the name of a colour of the theme
   * @param {number} [opacity]
   * @param {number} [lineWidth]
   * @returns {CanvasRenderingContext2D} the canvas's context
   */
  #beginPath(colorName, opacity = 1, lineWidth = 1) {
    const context = this.#context;
    context.fillStyle = color(colorName);
    context.strokeStyle = color(colorName);
    context.globalAlpha = opacity;
    context.lineWidth = lineWidth;
    context.beginPath();
    return context;
  }

  /**
   * Adds a circle to the current path.
   * @param {Pixel} centre
   * @param {number} radius
   */
  #addCircle([x, y], radius) {
    this.#context.moveTo(x + radius, y);
    this.#context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** Paints the water and its grid lines, and leaves the canvas clipped to the ocean. */
  #paintWaterAndClip() {
    const { scale, width, height } = this.#camera;
    const [left, top] = this.#camera.toPixel([-d - 0.5, d + 0.5]);
    const side = SIDE * scale;

    const context = this.#beginPath("explored");
    // The clip is rounded to whole pixels, because any other clip slows all later drawing.
    context.rect(Math.round(left), Math.round(top), Math.round(side), Math.round(side));
    context.clip();
    context.imageSmoothingEnabled = false;
    if (state.layers.Explored) {
      context.drawImage(waterImage(), left, top, side, side);
    } else {
      context.fill();
    }

    if (scale >= MIN_GRID_CELL) {
      this.#beginPath("sight", 0.07);
      for (let x = left % scale; x < width; x += scale) {
        context.fillRect(Math.floor(x), 0, 1, height);
      }
      for (let y = top % scale; y < height; y += scale) {
        context.fillRect(0, Math.floor(y), width, 1);
      }
    }
  }

  /** Paints a circle of radius r round each snorkeler. */
  #paintSightCircles() {
    // A radius of 4d cells already covers the whole ocean, and r may be far larger.
    const radius = Math.min(r, 4 * d) * this.#camera.scale;
    const groups = groupByPosition(this.#viewers);
    // A large team gets fainter circles, so that their overlaps do not hide the water.
    const fillOpacity = state.snorkeler ? 0.13 : Math.min(0.06, 0.8 / groups.length);
    const outlineOpacity = state.snorkeler ? 0.9 : 0.3;

    for (const group of groups) {
      const context = this.#beginPath("sight", fillOpacity);
      this.#addCircle(this.#pixelOf(group[0]), radius);
      context.fill();
      context.globalAlpha = outlineOpacity;
      context.stroke();
    }
  }

  /** Tints the cells that are too close to a dangerous creature. */
  #paintDangerZones() {
    const { scale } = this.#camera;
    const context = this.#beginPath("c5", 0.22);
    for (const creature of this.#creatures) {
      if (creature.species.dangerous) {
        traceFootprint(context, danger, this.#pixelOf(creature), scale);
        context.fill();
      }
    }
  }

  /** Paints the line along which each snorkeler has swum. */
  #paintTrails() {
    const style = state.snorkeler
      ? { colorName: "accent", opacity: 0.55, lineWidth: 1.5, minutes: lastMinute }
      : { colorName: "swimmer", opacity: 0.28, lineWidth: 1, minutes: TRAIL_MINUTES };
    // Three translucent lines of different lengths overlap, so that a trail fades towards its end.
    const lengths = [style.minutes, TRAIL_MINUTES / 1.5, TRAIL_MINUTES / 3];

    for (const snorkeler of this.#viewers) {
      const { track } = snorkeler;
      for (const length of lengths) {
        const context = this.#beginPath(style.colorName, style.opacity, style.lineWidth);
        context.moveTo(...this.#pixelOf(snorkeler));
        const oldestMinute = Math.max(0, state.minute - length);
        for (let minute = state.minute; minute >= oldestMinute; minute--) {
          if (minute === 0 || track.arrivesAt(minute)) {
            context.lineTo(...this.#camera.toPixel(track.at(minute)));
          }
        }
        context.stroke();
      }
    }
  }

  /**
   * Paints a dotted ring on each cell where a recent word reports a creature. If the word gives no
   * cell, the ring goes round its sender.
   */
  #paintReportedCells() {
    for (const { sender, species, cell } of wordsJustHeard()) {
      const centre = this.#camera.toPixel(cell ?? sender.track.at(state.minute));
      const context = this.#beginPath(species.glyph.color, 0.9, 1.5);
      context.setLineDash([2, 4]);
      this.#addCircle(centre, Math.max(10, this.#camera.scale));
      context.stroke();
      context.setLineDash([]);
    }
  }

  /** Paints a target on the selected snorkeler's goal, and a dashed line from her to the target. */
  #paintGoal() {
    const { snorkeler } = state;
    if (!snorkeler) {
      return;
    }
    const { goal } = noteAt(snorkeler, state.minute);
    if (!goal) {
      return;
    }

    const target = this.#camera.toPixel(goal);
    const context = this.#beginPath("accent", 1, 1.5);
    context.setLineDash([4, 5]);
    context.moveTo(...this.#pixelOf(snorkeler));
    context.lineTo(...target);
    context.stroke();
    context.setLineDash([]);

    context.beginPath();
    this.#addCircle(target, 2);
    this.#addCircle(target, 7);
    context.stroke();
  }

  /** Paints a square round each marked cell. The selected snorkeler's marks also get their text. */
  #paintMarks() {
    const side = Math.max(12, this.#camera.scale);
    for (const { cell, text } of visibleMarks()) {
      const [x, y] = this.#camera.toPixel(cell);
      const context = this.#beginPath("c8", state.snorkeler ? 1 : 0.6, state.snorkeler ? 2 : 1);
      context.strokeRect(x - side / 2, y - side / 2, side, side);
      if (!state.snorkeler || !text) {
        continue;
      }

      const characters = [...text];
      const isLong = characters.length > MAX_LABEL_LENGTH;
      const label = isLong ? `${characters.slice(0, MAX_LABEL_LENGTH).join("")}…` : text;
      context.font = `600 11px ${FONT_FAMILY}`;
      // The label goes above the mark, but is moved if it would leave the canvas.
      const halfWidth = context.measureText(label).width / 2 + 2;
      const isOnCanvas = x >= 0 && x <= this.#camera.width;
      const labelX = isOnCanvas
        ? Math.max(halfWidth, Math.min(x, this.#camera.width - halfWidth))
        : x;
      const offset = side / 2 + 8;
      const labelY = y < offset + 6 ? y + offset : y - offset;

      // An outline in the colour of the water keeps the label legible over other things.
      context.strokeStyle = color("explored");
      context.lineWidth = 3;
      context.strokeText(label, labelX, labelY);
      context.fillText(label, labelX, labelY);
    }
  }

  /**
   * Paints a spreading ring round each creature that has just paid, and a thicker ring round each
   * snorkeler who has just had a penalty.
   */
  #paintRipples() {
    const recent = events.slice(
      countUntil(events, state.minute - RIPPLE_MINUTES),
      countUntil(events, state.minute),
    );
    const shown = recent.filter(({ snorkeler }) => includesSnorkeler(snorkeler));
    const cellRadius = this.#camera.scale / 2;

    for (const { minute, snorkeler, creature, lost } of shown.slice(-MAX_RIPPLES)) {
      // The age runs from 0 to 1, while the ring grows and fades.
      const age = (state.minute + state.fraction - minute) / RIPPLE_MINUTES;
      const opacity = 0.8 * (1 - age);
      const growth = 9 * age;
      if (lost) {
        this.#beginPath("bad", opacity, 3);
        this.#addCircle(this.#pixelOf(snorkeler), cellRadius + 9 + growth);
      } else {
        this.#beginPath(creature.species.glyph.color, opacity, 1.5);
        this.#addCircle(this.#pixelOf(creature), cellRadius + 4 + growth);
      }
      this.#context.stroke();
    }
  }

  /**
   * Paints the glyphs of some creatures.
   * @param {Creature[]} shown
   * @param {number} roominess 1 if the creatures have enough room, and less on a crowded map
   * @param {number} opacity
   */
  #paintGlyphs(shown, roominess, opacity) {
    const { scale, width, height } = this.#camera;
    for (const creature of shown) {
      const { species, track } = creature;
      const centre = this.#pixelOf(creature);
      const [x, y] = centre;
      const isOffCanvas = x < -scale || x > width + scale || y < -scale || y > height + scale;
      if (isOffCanvas) {
        continue;
      }

      const radius = glyphRadius(species, scale, roominess);
      const angle = species.glyph.turns ? track.heading(state.minute) : 0;
      this.#context.globalAlpha = includesSpecies(species) ? opacity : 0.15 * opacity;
      drawGlyph(this.#context, species.glyph, centre, radius, angle);
    }
  }

  /** Paints the creatures' glyphs, and a count on each cell that several creatures share. */
  #paintCreatures() {
    const { scale } = this.#camera;
    const meanSpacing = (scale * SIDE) / Math.sqrt(creatures.length);
    const roominessOfAll = Math.min(1, meanSpacing / COMFORTABLE_SPACING);
    const roominess = state.snorkeler ? 1 : roominessOfAll;
    this.#paintGlyphs(unseenCreatures(), roominessOfAll, UNSEEN_OPACITY);
    this.#paintGlyphs(this.#creatures, roominess, 1);

    // On a crowded map with small cells, the counts would hide the creatures.
    if (roominess < 1 && scale < COMFORTABLE_SPACING / 2) {
      return;
    }
    for (const group of groupByPosition(this.#creatures)) {
      if (group.length > 1) {
        const [x, y] = this.#pixelOf(group[0]);
        this.#paintTag(String(group.length), [x + scale / 2 + 2, y + scale / 2 + 2], COUNT_TAG);
      }
    }
  }

  /**
   * Paints the boat and the snorkelers, with their counts and the letters that they are pressing.
   */
  #paintTeam() {
    const { scale } = this.#camera;
    // A disc grows with the cells, but stays large enough for its number to be read.
    const radius = Math.max(Math.min(scale * 0.9, 8), Math.min(scale * 0.45, 14), 6.5);
    const [boatX, boatY] = this.#camera.toPixel(BOAT);
    this.#context.globalAlpha = 1;
    drawBoat(this.#context, [boatX, boatY], radius * 1.7);

    // The selected snorkeler's group is painted last, so that it is on top.
    const groups = groupByPosition(snorkelers);
    groups.sort((a, b) => Number(a.some(isSelected)) - Number(b.some(isSelected)));

    for (const group of groups) {
      const snorkeler = group.find(isSelected) ?? group[0];
      const [x, y] = this.#pixelOf(snorkeler);
      const isAboard = x === boatX && y === boatY;
      if (!isAboard) {
        this.#paintSnorkeler(snorkeler, [x, y], radius);
      }
      if (isAboard || group.length > 1) {
        this.#paintTag(`×${group.length}`, [x + radius + 7, y + radius + 2], COUNT_TAG);
      }

      const letters = letterTagText(group);
      if (letters && state.layers.Letters) {
        this.#paintTag(letters, [x + radius + 3, y - radius - 3], LETTER_TAG);
      }
    }
  }

  /**
   * Paints a snorkeler as a numbered disc. If she needs a rescue, she gets a thick outline in the
   * last minute.
   * @param {Snorkeler} snorkeler
   * @param {Pixel} centre
   * @param {number} radius
   */
  #paintSnorkeler(snorkeler, centre, radius) {
    const isStranded = state.minute === lastMinute && snorkeler.rescue !== null;
    const unselectedColor = state.snorkeler ? "muted" : "swimmer";
    const discColor = isSelected(snorkeler) ? "accent" : unselectedColor;

    const context = this.#beginPath(discColor, 1, isStranded ? 6 : 2);
    this.#addCircle(centre, radius);
    context.strokeStyle = color(isStranded ? "bad" : "explored");
    context.stroke();
    context.fill();

    context.fillStyle = color("card");
    context.font = `600 ${radius * 1.15}px ${FONT_FAMILY}`;
    context.fillText(String(snorkeler.index), centre[0], centre[1] + 0.5, 1.7 * radius);
  }

  /**
   * Paints a short label in a rounded box.
   * @param {string} text
   * @param {Pixel} centre
   * @param {TagStyle} style
   */
  #paintTag(text, [x, y], style) {
    const width = 6.5 * text.length + 6;
    const height = 13;
    const context = this.#beginPath(style.background, 0.95);
    context.roundRect(x - width / 2, y - height / 2, width, height, 4);
    context.fill();
    context.strokeStyle = color(style.border);
    context.stroke();

    context.globalAlpha = 1;
    context.fillStyle = color(style.text);
    context.font = `700 10px ${FONT_FAMILY}`;
    context.fillText(text, x, y + 0.5, width - 2);
  }
}

/**
 * Returns the radius of a species' glyph. More happiness gives a larger glyph, and the selected
 * species is the largest.
 * @param {Species} species
 * @param {number} scale the side of a cell
 * @param {number} roominess 1 if the creatures have enough room, and less on a crowded map
 * @returns {number}
 */
function glyphRadius(species, scale, roominess) {
  const radiusWithinCell = scale * 0.42;
  // When the cells are small, a glyph overflows its cell so that it stays visible.
  const baseRadius = Math.max(Math.min(scale * 0.6, 5), 2.5, radiusWithinCell);
  if (species === state.species) {
    return baseRadius + 4.5;
  }

  const fullRadius = baseRadius + 3 * Math.sqrt(species.happiness / maxHappiness);
  return Math.max(radiusWithinCell, fullRadius * roominess ** 2, 1);
}

/**
 * Returns the letters that a group of snorkelers is pressing in this minute, shortened to fit a
 * tag.
 * @param {Snorkeler[]} group
 * @returns {string}
 */
function letterTagText(group) {
  const pressed = group.map((snorkeler) => snorkeler.letters[state.minute]);
  const letters = pressed.join("").replaceAll(" ", "");
  return letters.length > MAX_TAG_LETTERS ? `${letters.slice(0, MAX_TAG_LETTERS)}…` : letters;
}
