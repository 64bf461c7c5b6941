/** Bootstrap support, in percent: on every array branch that has room, and on the clusters of the genes' cut. */

import { element, part, whenChanged } from "./dom.js";

const ROOM = { genes: [13, 22], arrays: [36, 20] }; // pixels kept clear for a number, along the leaves and across

export class Support {
  /** @param {import("./axis.js").Axis} axis @param {import("./dendrogram.js").Dendrogram} dendrogram */
  constructor(axis, dendrogram) {
    Object.assign(this, { axis, dendrogram, box: part(`${axis.name}-support`) });
  }

  draw() {
    const { tree, shown, cut, pixels } = this.axis;
    this.#draw(tree, ...shown, cut, pixels);
  }

  #draw = whenChanged(() => {
    const { axis, box } = this;
    const [along, across] = ROOM[axis.name];
    const depth = axis.horizontal ? box.clientHeight : box.clientWidth;
    const placed = [];
    for (const node of this.#scoredNodes()) {
      if (axis.tree.sizes[node] * axis.cellSize < along / 2) break;
      const at = [axis.share(axis.tree.middles[node]), this.dendrogram.depthOf(axis.tree.heights[node])];
      const collides = (other) =>
        Math.abs(other.at[0] - at[0]) * axis.pixels < along && Math.abs(other.at[1] - at[1]) * depth < across;
      if (at[0] >= 0 && at[0] <= 1 && !placed.some(collides)) placed.push({ node, at });
    }
    box.replaceChildren(...placed.map(({ node, at }) => this.#number(node, at)));
  });

  /** The largest first. */
  #scoredNodes() {
    const { tree, cut, horizontal } = this.axis;
    if (!tree?.support) return [];
    const merges = () => Array.from({ length: tree.leafCount - 2 }, (_, merge) => tree.leafCount + merge);
    const nodes = (horizontal ? merges() : (cut?.branches ?? [])).filter(
      (node) => tree.supportOf(node) !== null,
    );
    return nodes.sort((a, b) => tree.sizes[b] - tree.sizes[a]);
  }

  #number(node, [along, across]) {
    const support = this.axis.tree.supportOf(node);
    const number = element(
      "span",
      { className: support >= 0.7 ? "firm" : "" },
      `${Math.round(100 * support)}`,
    );
    const [left, top] = this.axis.horizontal ? [along, across] : [across, along];
    Object.assign(number.style, { left: `${100 * left}%`, top: `${100 * top}%` });
    return number;
  }
}
