// The map's zoom and pan, and the conversion between the ocean's cells and the canvas's pixels.

import { d } from "viewer/replay/recording.js";

/** @import { Cell } from "viewer/replay/recording.js" */

/**
 * A point on a canvas, in CSS pixels from its top left corner.
 * @typedef {[x: number, y: number]} Pixel
 */

/** The gap between the edge of the ocean and the edge of the canvas, in pixels. */
const MARGIN = 8;
/** The side of a cell at the greatest zoom, in pixels. */
const MAX_CELL_PIXELS = 64;

/** Decides which part of the ocean the map shows. */
export class Camera {
  /** The magnification. At 1, the whole ocean fits on the canvas. */
  zoom = 1;
  /** The canvas's width, in pixels. */
  width = 1;
  /** The canvas's height, in pixels. */
  height = 1;
  /** @type {Cell} */
  #centre = [0, 0];

  /**
   * The position in the ocean that is in the middle of the canvas. It may lie between cells.
   * @returns {Cell}
   */
  get centre() {
    return this.#centre;
  }

  /**
   * The side of a cell, in pixels.
   * @returns {number}
   */
  get scale() {
    const availablePixels = Math.max(1, Math.min(this.width, this.height) - 2 * MARGIN);
    return (this.zoom * availablePixels) / (2 * d + 1);
  }

  /**
   * Returns the pixel in the middle of a cell. A cell's y grows upwards, and a pixel's downwards.
   * @param {Cell} cell
   * @returns {Pixel}
   */
  toPixel([x, y]) {
    const { scale } = this;
    return [
      this.width / 2 + (x - this.#centre[0]) * scale,
      this.height / 2 - (y - this.#centre[1]) * scale,
    ];
  }

  /**
   * Returns the position in the ocean that a pixel shows, without rounding to a whole cell.
   * @param {Pixel} pixel
   * @returns {Cell}
   */
  toCell([x, y]) {
    const { scale } = this;
    return [
      this.#centre[0] + (x - this.width / 2) / scale,
      this.#centre[1] - (y - this.height / 2) / scale,
    ];
  }

  /**
   * Multiplies the zoom by `factor`, within the zoom's limits.
   *
   * The upper limit depends on the canvas's size. So the zoom may already be above that limit, after
   * a link from a smaller screen or after the window has grown. It then only stops rising.
   * @param {number} factor
   * @param {Pixel} [anchor] the pixel that keeps showing the same cell, by default the middle
   */
  zoomBy(factor, anchor = [this.width / 2, this.height / 2]) {
    const anchoredCell = this.toCell(anchor);
    const greatestFactor = Math.max(1, MAX_CELL_PIXELS / this.scale);
    this.zoom = Math.max(1, this.zoom * Math.min(factor, greatestFactor));
    const [x, y] = this.toPixel(anchoredCell);
    this.panBy([anchor[0] - x, anchor[1] - y]);
  }

  /**
   * Moves the picture to the right and down by a number of pixels.
   * @param {Pixel} offset
   */
  panBy([x, y]) {
    this.centreOn([this.#centre[0] - x / this.scale, this.#centre[1] + y / this.scale]);
  }

  /**
   * Puts a cell as near to the middle of the canvas as the ocean's edges allow.
   * @param {Cell} cell
   */
  centreOn([x, y]) {
    this.#centre = [this.#clamp(x, this.width), this.#clamp(y, this.height)];
  }

  /**
   * Limits one coordinate of the centre, so that the map does not pan beyond the ocean's edge.
   * @param {number} coordinate
   * @param {number} canvasPixels the canvas's size along the same axis
   * @returns {number}
   */
  #clamp(coordinate, canvasPixels) {
    const cellsToCanvasEdge = (canvasPixels / 2 - MARGIN) / this.scale;
    const limit = Math.max(0, d + 0.5 - cellsToCanvasEdge);
    return Math.max(-limit, Math.min(coordinate, limit));
  }
}
