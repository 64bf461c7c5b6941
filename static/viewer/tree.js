/** A tree as it is drawn. Leaves are 0 … n − 1 and merge i is node n + i. Trees run deep, so nothing recurses. */

/**
 * @typedef {object} StoredTree
 * @property {number[]} children two a merge
 * @property {number[]} heights
 * @property {boolean} correlation
 * @property {(number|null)[]|null} support from the bootstrap, one a merge
 */

export class Tree {
  /** @param {StoredTree} stored @param {number[]} flips the merges whose branches change places */
  constructor({ children, heights, correlation, support }, flips) {
    this.support = support;
    this.leafCount = heights.length + 1;
    this.root = children.length;
    this.correlation = correlation;
    this.children = Int32Array.from(children);
    for (const merge of flips) this.children.subarray(2 * merge, 2 * merge + 2).reverse();
    this.heights = new Float64Array(this.root + 1).fill(
      heights.reduce((least, height) => Math.min(least, height), 0),
    );
    this.heights.set(heights, this.leafCount);
    this.#layOut();
  }

  #layOut() {
    const nodes = this.root + 1;
    this.parents = new Int32Array(nodes).fill(-1);
    this.sizes = new Int32Array(nodes).fill(1);
    this.starts = new Int32Array(nodes);
    this.middles = new Float64Array(nodes);
    const { parents, sizes, starts, middles } = this;
    this.order = new Int32Array(this.leafCount);
    for (let node = this.leafCount; node < nodes; node++) {
      parents[this.first(node)] = parents[this.second(node)] = node;
      sizes[node] = sizes[this.first(node)] + sizes[this.second(node)];
    }
    for (let node = this.root; node >= this.leafCount; node--) {
      starts[this.first(node)] = starts[node];
      starts[this.second(node)] = starts[node] + sizes[this.first(node)];
    }
    for (let leaf = 0; leaf < this.leafCount; leaf++) {
      this.order[starts[leaf]] = leaf;
      middles[leaf] = starts[leaf] + 0.5;
    }
    for (let node = this.leafCount; node < nodes; node++) {
      middles[node] = (middles[this.first(node)] + middles[this.second(node)]) / 2;
    }
  }

  /** @param {number} node */
  first(node) {
    return this.children[2 * (node - this.leafCount)];
  }

  /** @param {number} node */
  second(node) {
    return this.children[2 * (node - this.leafCount) + 1];
  }

  /** From 0 to 1; null where the bootstrap did not score it. @param {number} node */
  supportOf(node) {
    return this.support?.[node - this.leafCount] ?? null;
  }

  /** The drawn positions under a node. @param {number} node @returns {[number, number]} */
  span(node) {
    return [this.starts[node], this.starts[node] + this.sizes[node]];
  }

  /** The smallest branch that holds these drawn positions. @param {number[]} span */
  branchOver([start, stop]) {
    let node = this.order[start];
    while (this.starts[node] + this.sizes[node] < stop) node = this.parents[node];
    return node;
  }

  /**
   * One step of a walk. A step that leads nowhere stays put.
   * @param {number} node
   * @param {"parent"|"child"|"previous"|"next"} step
   */
  walk(node, step) {
    if (step === "parent") return node === this.root ? node : this.parents[node];
    if (step === "child") return node < this.leafCount ? node : this.first(node);
    for (let from = node; from !== this.root; from = this.parents[from]) {
      const beside = step === "next" ? this.second(this.parents[from]) : this.first(this.parents[from]);
      if (beside !== from) return beside;
    }
    return node;
  }

  /** From the leaves to the root. The leaves lie at 0, unless a file's tree has merges below that. */
  get rise() {
    return this.heights[this.root] - this.heights[0] || 1;
  }

  /** How many clusters a cut at this height leaves. @param {number} height */
  clustersAt(height) {
    return this.heights.subarray(this.leafCount).reduce((count, merge) => count + (merge > height), 1);
  }

  /** Undoes the highest merges, the later first among equals. @param {number} count */
  cut(count) {
    const merges = Int32Array.from({ length: this.leafCount - 1 }, (_, merge) => this.leafCount + merge);
    merges.sort((a, b) => this.heights[b] - this.heights[a] || b - a);
    const undone = new Set(merges.subarray(0, count - 1));
    const branches = [...undone].flatMap((node) => [this.first(node), this.second(node)]);
    return {
      branches: branches.filter((node) => !undone.has(node)).sort((a, b) => this.starts[a] - this.starts[b]),
      height: (this.heights[merges[count - 2]] + (this.heights[merges[count - 1]] ?? this.heights[0])) / 2,
    };
  }
}
