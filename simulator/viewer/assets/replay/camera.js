// Zoom and pan: between cells and the map's pixels.

import { d } from "viewer/replay/recording.js";

/** @import { Cell } from "viewer/replay/recording.js" */
/** @typedef {[x: number, y: number]} Pixel */

const MARGIN = 8;
const LARGEST_CELL = 64;

export class Camera {
  /** 1 shows the whole ocean. */
  zoom = 1;
  width = 1;
  height = 1;
  /** @type {Cell} */
  #centre = [0, 0];

  /** @returns {Cell} not rounded */
  get centre() {
    return this.#centre;
  }

  /** @returns {number} pixels to a cell */
  get scale() {
    return (this.zoom * Math.max(1, Math.min(this.width, this.height) - 2 * MARGIN)) / (2 * d + 1);
  }

  /**
   * @param {Cell} cell
   * @returns {Pixel}
   */
  toPixel([x, y]) {
    const { scale } = this;
    return [this.width / 2 + (x - this.#centre[0]) * scale, this.height / 2 - (y - this.#centre[1]) * scale];
  }

  /**
   * @param {Pixel} pixel
   * @returns {Cell} not rounded
   */
  toCell([x, y]) {
    const { scale } = this;
    return [this.#centre[0] + (x - this.width / 2) / scale, this.#centre[1] - (y - this.height / 2) / scale];
  }

  /**
   * @param {number} factor
   * @param {Pixel} [anchor] the point that stays put
   */
  zoomBy(factor, anchor = [this.width / 2, this.height / 2]) {
    const cell = this.toCell(anchor);
    this.zoom = Math.max(1, this.zoom * Math.min(factor, LARGEST_CELL / this.scale));
    const [x, y] = this.toPixel(cell);
    this.panBy([anchor[0] - x, anchor[1] - y]);
  }

  /** @param {Pixel} drag */
  panBy([x, y]) {
    this.centreOn([this.#centre[0] - x / this.scale, this.#centre[1] + y / this.scale]);
  }

  /** @param {Cell} cell comes as near the middle as the edges of the ocean allow */
  centreOn([x, y]) {
    /** @type {(value: number, pixels: number) => number} */
    const keepInside = (value, pixels) => {
      const limit = Math.max(0, d + 0.5 - (pixels / 2 - MARGIN) / this.scale);
      return Math.max(-limit, Math.min(value, limit));
    };
    this.#centre = [keepInside(x, this.width), keepInside(y, this.height)];
  }
}
