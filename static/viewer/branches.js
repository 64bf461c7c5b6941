/**
 * A tree's lines as pixels. Each line adds its weight at its start and takes it away at its end, and running
 * sums then find the inked pixels. So a frame costs a step for each branch in sight and a step for each pixel,
 * however long and crowded the lines are.
 */

import { clamp, density } from "./dom.js";

// Twigs too fine to tell apart, and bars that only pass through, are faint, so that the branches in sight stand out.
export const TWIG = 3; // pixels
const BOLD = 2 ** 24; // outweighs any number of twigs
const FAINT_INK = 110;

export class Branches {
  /**
   * @param {import("./tree.js").Tree} tree
   * @param {HTMLCanvasElement} canvas
   * @param {boolean} horizontal the leaves run from left to right
   * @param {(height: number) => number} depthOf from 0 at the far edge to 1 at the leaves
   */
  constructor(tree, { width, height }, horizontal, depthOf) {
    const [depth, length] = horizontal ? [height, width] : [width, height];
    Object.assign(this, { tree, horizontal, depth, length, image: new ImageData(width, height) });
    /** Each node's pixel across the strip. */
    this.columns = new Int32Array(tree.heights.map((merge) => depthOf(merge) * (depth - 1)));
    this.stems = new Float64Array(depth * length + 1);
    this.bars = new Float64Array(depth * (length + 1));
  }

  /** Black lines on a clear ground. @param {number[]} shown @returns {ImageData} */
  draw(shown) {
    const { depth, length, horizontal, stems, bars } = this;
    const { data } = this.image;
    this.#trace(shown);
    for (let row = 0, at = 0, stem = 0; row < length; row++) {
      for (let column = 0; column < depth; column++, at++) {
        stem += stems[at];
        bars[at + depth] += bars[at];
        const ink = stem + bars[at];
        data[4 * (horizontal ? column * length + row : at) + 3] = ink >= BOLD ? 255 : ink && FAINT_INK;
      }
    }
    return this.image;
  }

  #trace([from, to]) {
    const { tree, columns, depth, length } = this;
    const [stems, bars] = [this.stems.fill(0), this.bars.fill(0)];
    const scale = length / (to - from);
    const twig = (TWIG * density()) / scale;
    const rowOf = (node) => Math.floor((tree.middles[node] - from) * scale);
    const pending = [tree.root];
    while (pending.length) {
      const node = pending.pop();
      if (tree.starts[node] >= to || tree.starts[node] + tree.sizes[node] <= from) continue;
      const forks = node >= tree.leafCount && tree.sizes[node] * scale > 1;
      const weight = tree.sizes[node] < twig ? 1 : BOLD;
      const row = rowOf(node);
      if (row >= 0 && row < length && node !== tree.root) {
        stems[row * depth + columns[tree.parents[node]]] += weight;
        stems[row * depth + (forks ? columns[node] + 1 : depth)] -= weight;
      }
      if (forks) {
        const [top, bottom] = [rowOf(tree.first(node)), rowOf(tree.second(node)) + 1];
        const ink = top < 0 && bottom > length ? 1 : weight;
        bars[clamp(top, 0, length) * depth + columns[node]] += ink;
        bars[clamp(bottom, 0, length) * depth + columns[node]] -= ink;
        pending.push(tree.first(node), tree.second(node));
      }
    }
  }
}
