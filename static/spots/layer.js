/** Draws the scanned spots over the cells, from tiles that the portal puts together. */

import { request } from "../portal/http.js";
import { density, element, fitted } from "../viewer/dom.js";

export const LEAST_SIDE = 8; // pixels; a smaller spot shows no more than its square does
const SIZES = [16, 32, 48]; // of a cell in a tile
const TILE = 32; // cells a side
const MOST_TILES = 96;
const MOST_FETCHES = 4; // at once, so that a quick pan leaves no queue of tiles that are out of sight

export class SpotLayer {
  /** @type {boolean[]} for each array's entry */
  scanned = [];
  #canvas = element("canvas", { className: "spots" });
  /** @type {Map<string, ImageBitmap|null>} by address, the last used last; null until it has come, or if it failed */
  #tiles = new Map();
  #fetches = 0;
  #drawn = "";

  /** @param {import("../viewer/model.js").Model} model @param {HTMLElement} pane @param {import("./viewer.js").Address} address */
  constructor(model, pane, address) {
    Object.assign(this, { model, address });
    this.#canvas.dataset.part = "spots";
    pane.firstElementChild.after(this.#canvas);
  }

  get #parts() {
    return this.model.colouring.cells === "both" ? 2 : 1;
  }

  /** Of a spot's square on the screen. */
  get side() {
    return Math.min(this.model.genes.cellSize, this.model.arrays.cellSize / this.#parts);
  }

  forget() {
    this.#tiles = new Map();
    this.#drawn = "";
  }

  draw() {
    const { genes, arrays, colouring, arrangement } = this.model;
    const canvas = this.#canvas;
    canvas.hidden = !colouring.cells || this.side < LEAST_SIDE;
    const context = !canvas.hidden && fitted(canvas);
    if (!context) return;
    const picture = [
      genes.shown,
      arrays.shown,
      canvas.width,
      canvas.height,
      colouring.cells,
      colouring.missing_grey,
      arrangement,
    ].join();
    if (picture === this.#drawn) return;
    context.clearRect(0, 0, canvas.width, canvas.height);
    const size = SIZES.find((size) => size >= 0.9 * this.side * density()) ?? SIZES.at(-1);
    let complete = true;
    for (const top of tileStarts(genes)) {
      for (const left of tileStarts(arrays)) {
        const exact = this.#tile(top, left, size, true);
        const tile = exact ?? SIZES.map((other) => this.#tile(top, left, other, false)).find(Boolean);
        if (tile) this.#paint(context, tile, top, left);
        complete &&= Boolean(exact);
      }
    }
    this.#drawn = complete ? picture : "";
    canvas.dataset.complete = complete;
  }

  #tile(top, left, size, fetchIt) {
    const { genes, arrays, colouring } = this.model;
    const entries = (axis, start) => axis.order.subarray(start, start + TILE).join();
    const url = this.address("tile", {
      genes: entries(genes, top),
      arrays: entries(arrays, left),
      size,
      grey: colouring.missing_grey,
    });
    const tile = this.#tiles.get(url);
    if (this.#tiles.delete(url)) this.#tiles.set(url, tile);
    else if (fetchIt && this.#fetches < MOST_FETCHES) this.#fetch(url, this.#tiles);
    return tile;
  }

  async #fetch(url, tiles) {
    tiles.set(url, null);
    this.#fetches++;
    try {
      tiles.set(url, await createImageBitmap(await (await request(url)).blob()));
    } catch (error) {
      this.model.fail(error);
    }
    this.#fetches--;
    for (const old of [...tiles.keys()].slice(0, -MOST_TILES)) {
      tiles.get(old)?.close();
      tiles.delete(old);
    }
    this.model.redraw();
  }

  /** Each spot is a square in the middle of its cell, or of the cell's right half. */
  #paint(context, tile, top, left) {
    const { genes, arrays } = this.model;
    const { width, height } = this.#canvas;
    const [rows, columns] = [Math.min(TILE, genes.count - top), Math.min(TILE, arrays.count - left)];
    const [size, side] = [tile.height / rows, this.side * density()];
    const y = (row) => genes.share(top + row) * height;
    const x = (column) => arrays.share(left + column) * width;
    const run = y(1) - y(0) - side < 1 ? rows : 1; // spots that touch are drawn in one go
    for (let column = 0; column < columns; column++) {
      if (!this.scanned[arrays.order[left + column]]) continue;
      const [from, to] = [x(column + 1 - 1 / this.#parts), x(column + 1)].map(Math.round);
      context.fillRect(from, Math.round(y(0)), to - from, Math.round(y(rows)) - Math.round(y(0)));
      for (let row = 0; row < rows; row += run) {
        const tall = run > 1 ? y(rows) - y(0) : side;
        const [across, down] = [(from + to - side) / 2, (y(row) + y(row + run) - tall) / 2];
        // Half a pixel in, or smoothing would let the next column show.
        context.drawImage(
          tile,
          column * size + 0.5,
          row * size,
          size - 1,
          run * size,
          across,
          down,
          side,
          tall,
        );
      }
    }
  }
}

/** @param {import("../viewer/axis.js").Axis} axis */
function tileStarts({ shown: [from, to] }) {
  const first = Math.floor(from / TILE);
  return Array.from({ length: Math.ceil(to / TILE) - first }, (_, i) => (first + i) * TILE);
}
