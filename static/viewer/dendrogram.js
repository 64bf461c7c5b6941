/** A tree beside the map: drawing it, picking and walking its branches, and dragging the line that cuts it. */

import { Branches, TWIG } from "./branches.js";
import { clamp, counted, density, part, rounded, shares, strip, whenChanged } from "./dom.js";
import { attachGestures } from "./gestures.js";

const ROOT_MARGIN = 0.08; // of the strip's depth; the cutting line rests here

const STEPS = {
  genes: { ArrowLeft: "parent", ArrowRight: "child", ArrowUp: "previous", ArrowDown: "next" },
  arrays: { ArrowUp: "parent", ArrowDown: "child", ArrowLeft: "previous", ArrowRight: "next" },
};

export class Dendrogram {
  /** @type {number|null} the branch under the pointer */
  #hovered = null;
  /** @type {number|null} */
  #draggedHeight = null;
  /** @type {Branches|null} */
  #branches = null;

  /** @param {import("./model.js").Model} model @param {import("./axis.js").Axis} axis */
  constructor(model, axis, tooltip) {
    Object.assign(this, { model, axis, tooltip });
    this.canvas = part(`${axis.name}-tree`);
    this.cutLine = part(`${axis.name}-cut`);
    attachGestures(this.canvas, model, [axis], { click: (point) => this.#choose(this.#branchNear(point)) });
    this.canvas.addEventListener("pointermove", (event) => this.#hover(event));
    this.canvas.addEventListener("pointerleave", () => this.#hover(null));
    this.canvas.addEventListener("keydown", (event) => this.#walk(event));
    this.#letCutBeDragged();
  }

  /** @param {import("./theme.js").Theme} theme */
  draw(theme) {
    const { tree, shown, cut, selected } = this.axis;
    const size = `${this.canvas.clientWidth} ${this.canvas.clientHeight} ${density()}`;
    this.#draw(theme, tree, ...shown, size, cut, selected, this.#hovered, this.#draggedHeight);
  }

  #draw = whenChanged((theme) => {
    const { axis } = this;
    const surface = strip(this.canvas, axis.horizontal);
    this.cutLine.hidden = !axis.tree;
    if (!surface || !axis.tree) return;
    const { context, depth, length } = surface;
    this.#fitBranches(axis.tree, depth, length);
    context.putImageData(this.#branches.draw(axis.shown), 0, 0);

    // Nothing but a branch's own lines lies between its height and its leaves, so a rectangle colours it.
    const fill = (node, colour) => {
      const [top, bottom] = axis.tree.span(node).map((position) => Math.floor(axis.share(position) * length));
      if (bottom < 0 || top > length) return;
      const left = this.#branches.columns[node];
      context.fillStyle = colour;
      context.fillRect(left, Math.max(top, 0), depth, Math.max(bottom - Math.max(top, 0), 1));
    };
    context.globalCompositeOperation = "source-atop";
    context.fillStyle = theme.line;
    context.fillRect(0, 0, depth, length);
    axis.cut?.branches.forEach((node, cluster) => {
      if (axis.tree.sizes[node] * axis.cellSize >= 1) fill(node, axis.cut.colours[cluster]);
    });
    if (axis.branch !== null && !axis.cut) fill(axis.branch, theme.accent);
    context.globalCompositeOperation = "destination-over";
    for (const node of [axis.branch, this.#hovered]) if (node !== null) fill(node, theme.wash);
    context.globalCompositeOperation = "source-over";

    const height = this.#draggedHeight ?? axis.cut?.height;
    this.cutLine.classList.toggle("resting", height === undefined);
    this.cutLine.style.setProperty("--depth", height === undefined ? ROOT_MARGIN / 3 : this.depthOf(height));
  });

  /** From 0 at the strip's far edge to 1 at the leaves. Zooming never changes it, so a tree keeps its shape. */
  depthOf(height) {
    const { heights, rise } = this.axis.tree;
    return 1 - ((1 - ROOT_MARGIN) * (height - heights[0])) / rise;
  }

  #fitBranches = whenChanged((tree) => {
    this.#branches = new Branches(tree, this.canvas, this.axis.horizontal, (height) => this.depthOf(height));
  });

  /** The node whose bar or stem is nearest to a point; of two as near, the larger. Twigs cannot be aimed at. */
  #branchNear(point) {
    const { axis } = this;
    const { tree } = axis;
    if (!tree) return null;
    const depth = (axis.horizontal ? this.canvas.height : this.canvas.width) / density();
    const across = axis.across(point) * depth;
    const position = axis.positionAt(axis.along(point));
    const { cellSize } = axis;
    const gap = (value, from, to) => Math.max(from - value, value - to, 0);
    let [nearest, least] = [null, Infinity];
    for (let node = 0; node <= tree.root; node++) {
      if (tree.sizes[node] * cellSize < TWIG) continue;
      if (gap(position, tree.starts[node], tree.starts[node] + tree.sizes[node]) * cellSize > 4) continue;
      const x = this.depthOf(tree.heights[node]) * depth;
      const parentX = node === tree.root ? 0 : this.depthOf(tree.heights[tree.parents[node]]) * depth;
      let distance = Math.hypot(gap(across, parentX, x), (position - tree.middles[node]) * cellSize);
      if (node >= tree.leafCount) {
        const beyond = gap(position, tree.middles[tree.first(node)], tree.middles[tree.second(node)]);
        distance = Math.min(distance, Math.hypot(across - x, beyond * cellSize));
      }
      if (Math.round(distance) <= least) [nearest, least] = [node, Math.round(distance)];
    }
    return nearest;
  }

  #hover(event) {
    const node = event && !event.buttons ? this.#branchNear(shares(event, this.canvas)) : null;
    if (node === null) this.tooltip.hide();
    else this.tooltip.showText(event, describeBranch(this.axis, node));
    if (node !== this.#hovered) this.model.redraw();
    this.#hovered = node;
  }

  #choose(node) {
    if (node === null) return;
    this.#hover(null);
    this.axis.select(this.axis.tree.span(node));
    this.axis.zoomTo(this.axis.selected);
    this.model.changed();
  }

  #walk(event) {
    const { tree, selected, name } = this.axis;
    const step = STEPS[name][event.key];
    if (!tree || event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) {
      event.preventDefault();
      this.#choose(selected ? tree.walk(tree.branchOver(selected), step) : tree.root);
    } else if (event.key.toLowerCase() === "f") {
      this.axis.flip();
      this.model.changed();
    }
  }

  #letCutBeDragged() {
    const { axis, cutLine } = this;
    cutLine.addEventListener("pointerdown", (event) => cutLine.setPointerCapture(event.pointerId));
    cutLine.addEventListener("pointermove", (event) => {
      if (!cutLine.hasPointerCapture(event.pointerId)) return;
      const depth = clamp(axis.across(shares(event, this.canvas)), 0, 1);
      this.#draggedHeight = axis.tree.heights[0] + ((1 - depth) / (1 - ROOT_MARGIN)) * axis.tree.rise;
      axis.cutInto(axis.tree.clustersAt(this.#draggedHeight));
      const clusters = counted(axis.view.clusters ?? 1, "cluster");
      this.tooltip.showText(event, `${clusters} at height ${rounded(this.#draggedHeight)}`);
      this.model.redraw();
    });
    cutLine.addEventListener("lostpointercapture", () => {
      this.#draggedHeight = null;
      this.tooltip.hide();
      this.model.changed();
    });
  }
}

/** @param {import("./axis.js").Axis} axis @param {number} node */
export function describeBranch({ tree, noun }, node) {
  const size = counted(tree.sizes[node], noun);
  if (node < tree.leafCount) return size;
  const height = tree.heights[node];
  const joined = `joined at ${tree.correlation ? `r = ${rounded(1 - height)}` : `height ${rounded(height)}`}`;
  const support = tree.supportOf(node);
  return `${size}, ${joined}${support === null ? "" : `, bootstrap support ${Math.round(100 * support)}%`}`;
}
