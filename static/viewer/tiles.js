/** Fetches and keeps tiles: rectangles of the map as numbers, averaged along each axis on its own. */

/**
 * @typedef {[number, number, number]} Bins drawn positions: the first, the one past the last, and how many to a bin
 * @typedef {{genes: number, arrays: number}} Level the entries in a bin; powers of two
 * @typedef {object} Tile
 * @property {Bins} genes
 * @property {Bins} arrays
 * @property {Float32Array} values a row for each bin of genes; NaN is missing
 * @property {Uint8Array} [indices] into a table of colours, at `contrast`
 * @property {number} [contrast]
 */

// Wide and low, because the values are stored a gene at a time.
const TILE_BINS = { genes: 128, arrays: 512 };
const SPARE_TILES = 16; // kept beyond two screenfuls; a third of a megabyte each
const RETRY_AFTER = 3000; // ms

/** The least power of two that makes a bin at least a pixel wide, so that no entry goes unseen. */
export const binSize = (entries, pixels) => 2 ** Math.max(0, Math.ceil(Math.log2(entries / pixels)));

/** @param {Bins} bins */
export const binCount = ([start, stop, size]) => Math.ceil((stop - start) / size);

export class Tiles {
  /** @type {Map<string, Tile>} the least recently used first */
  #kept = new Map();
  /** @type {Set<string>} */
  #asked = new Set();
  #screenful = 0;

  /** @param {import("./model.js").Model} model @param {() => void} onArrival */
  constructor(model, onArrival) {
    this.model = model;
    this.onArrival = onArrival;
  }

  /**
   * The tiles at hand under a window on the map.
   * @param {{genes: number[], arrays: number[]}} shown
   * @param {Level} level
   * @param {number} [inFlight] others are asked for, while fewer than this many are on their way
   */
  under(shown, level, inFlight = 0) {
    const tiles = [];
    let complete = true;
    for (const genes of this.#runs("genes", shown, level)) {
      for (const arrays of this.#runs("arrays", shown, level)) {
        const key = `${genes} ${arrays} ${this.model.arrangement}`;
        const tile = this.#kept.get(key);
        if (tile) {
          this.#kept.delete(key);
          this.#kept.set(key, tile);
          tiles.push(tile);
        } else {
          complete = false;
          if (this.#asked.size < inFlight) this.#ask(key, genes, arrays);
        }
      }
    }
    this.#screenful = Math.max(this.#screenful, tiles.length);
    return { tiles, complete };
  }

  /** @returns {Generator<Bins>} */
  *#runs(name, shown, level) {
    const length = TILE_BINS[name] * level[name];
    const [from, to] = shown[name];
    for (let start = Math.floor(from / length) * length; start < to; start += length) {
      yield [start, Math.min(start + length, this.model[name].count), level[name]];
    }
  }

  // Nothing is queued: every arrival brings a new frame, which asks only for what is still in sight.
  async #ask(key, genes, arrays) {
    if (this.#asked.has(key)) return;
    this.#asked.add(key);
    try {
      this.#kept.set(key, {
        genes,
        arrays,
        values: await this.model.source.means(this.model, genes, arrays),
      });
      if (this.#kept.size > 2 * this.#screenful + SPARE_TILES)
        this.#kept.delete(this.#kept.keys().next().value);
    } catch (error) {
      this.model.fail(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
    }
    this.#asked.delete(key);
    this.onArrival();
  }
}
