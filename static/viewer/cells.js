/** Paints tiles on a canvas, pixel by pixel: exact cell edges, and quick with no graphics card. */

import { clamp, fitted } from "./dom.js";
import { binCount, binSize } from "./tiles.js";

// Tiles asked for during a zoom are mostly out of date when they come, and cost the frames their time.
const IN_FLIGHT = { moving: 1, resting: 4 };

export class CellPainter {
  /** @type {import("./tiles.js").Level|null} the last level that covered the canvas */
  level = null;
  /** @type {ImageData|null} */
  #image = null;
  #painted = "";
  #wanted = "";

  /** @param {HTMLCanvasElement} canvas @param {import("./tiles.js").Tiles} tiles @param {CellPainter} [standIn] */
  constructor(canvas, tiles, standIn) {
    this.canvas = canvas;
    this.tiles = tiles;
    this.standIn = standIn;
  }

  /**
   * Until the right tiles arrive, those of an earlier level are stretched in their place.
   * @param {{genes: number[], arrays: number[]}} shown
   * @param {import("./colours.js").Colours} colours
   * @param {number} [coarseness] the least pixels to a bin
   * @returns {boolean} whether the picture is final
   */
  paint(shown, colours, coarseness = 1) {
    const context = fitted(this.canvas);
    if (!context) return true;
    const { width, height } = this.canvas;
    const picture = `${shown.genes} ${shown.arrays} ${width} ${height} ${colours.key} ${this.tiles.model.arrangement}`;
    if (picture === this.#painted) return true;

    const level = {
      genes: binSize(shown.genes[1] - shown.genes[0], height / coarseness),
      arrays: binSize(shown.arrays[1] - shown.arrays[0], width / coarseness),
    };
    const moving = this.level && picture !== this.#wanted;
    this.#wanted = picture;
    const { tiles, complete } = this.tiles.under(shown, level, IN_FLIGHT[moving ? "moving" : "resting"]);
    if (complete) this.level = level;
    else tiles.unshift(...this.#standIns(shown));
    this.#painted = complete && coarseness === 1 ? picture : "";
    if (tiles.length) this.#compose(context, tiles, shown, colours, complete);
    return this.#painted !== "";
  }

  #standIns(shown) {
    const levels = [this.standIn?.level, this.level].filter(Boolean);
    return levels.flatMap((level) => this.tiles.under(shown, level).tiles);
  }

  #compose(context, tiles, shown, colours, complete) {
    const { width, height } = this.canvas;
    if (this.#image?.width !== width || this.#image.height !== height)
      this.#image = new ImageData(width, height);
    const screen = new Uint32Array(this.#image.data.buffer);
    if (!complete) screen.fill(0);
    for (const tile of tiles) {
      const rows = binsUnderPixels(tile.genes, shown.genes, height);
      const columns = binsUnderPixels(tile.arrays, shown.arrays, width);
      stretch(tile, colours, rows, columns, screen, width);
    }
    context.putImageData(this.#image, 0, 0);
  }
}

/** The first pixel whose middle lies in a tile, and from there on the bin under each pixel's middle. */
function binsUnderPixels(bins, [from, to], pixels) {
  const [start, stop, size] = bins;
  const entriesPerPixel = (to - from) / pixels;
  const pixelAt = (position) => clamp(Math.ceil((position - from) / entriesPerPixel - 0.5), 0, pixels);
  const first = pixelAt(start);
  const last = binCount(bins) - 1;
  const under = new Int32Array(pixelAt(stop) - first);
  for (let pixel = 0; pixel < under.length; pixel++) {
    under[pixel] = clamp((from + (first + pixel + 0.5) * entriesPerPixel - start) / size, 0, last);
  }
  return { first, under };
}

function stretch(tile, colours, rows, columns, screen, width) {
  const [indices, table, across] = [colours.indices(tile), colours.table, columns.under];
  for (let y = 0; y < rows.under.length; y++) {
    const at = (rows.first + y) * width + columns.first;
    if (y > 0 && rows.under[y] === rows.under[y - 1]) {
      screen.copyWithin(at, at - width, at - width + across.length);
    } else {
      const row = rows.under[y] * binCount(tile.arrays);
      for (let x = 0; x < across.length; x++) screen[at + x] = table[indices[row + across[x]]];
    }
  }
}
