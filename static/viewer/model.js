/** Everything that the viewer shows. Whoever alters it calls `changed` or `moved`, and the parts draw themselves. */

import { Axis } from "./axis.js";
import { Colours } from "./colours.js";
import { announce, element } from "./dom.js";
import { Finder } from "./search.js";

/**
 * @typedef {object} Description what portal/viewer/describe.py says of a heatmap
 * @property {{genes: number, arrays: number}} counts
 * @property {{genes: boolean, arrays: boolean}} trees
 * @property {{palettes: Object<string, string[]>, greys: Object<string, string>, categories: string[], ramp: string[]}} colours
 * @property {Object<string, {contrast: number, caption: string}>} scalings
 * @property {{palette: string, contrast: number|null, missing_grey: string, row_scaling: string}} colouring to start with
 *
 * @typedef {object} Source where the numbers come from: the portal, or the page itself
 * @property {(name: string) => Promise<import("./axis.js").Details>} details
 * @property {(model: Model, genes: import("./tiles.js").Bins, arrays: import("./tiles.js").Bins) => Promise<Float32Array>} means
 * @property {(model: Model, entries: number[], lines: number[]) => Promise<Float32Array>} profiles the mean of
 *   `entries`, then each of `lines`, with the arrays in file order
 * @property {(entry: number) => Promise<Float64Array>} stored a gene's values, with the arrays in file order
 */

export class Model extends EventTarget {
  query = "";
  /** @type {string[]} */
  misses = [];
  /** @type {Map<Axis, Finder>} */
  #finders = new Map();

  /** @param {Description} description @param {Source} source */
  constructor(description, source) {
    super();
    Object.assign(this, { description, source });
    this.axes = ["genes", "arrays"].map(
      (name) => new Axis(name, description.counts[name], description.colours.categories),
    );
    [this.genes, this.arrays] = this.axes;
    this.recolour(description.colouring);
  }

  /** @param {Axis} axis */
  async load(axis) {
    axis.load(await this.source.details(axis.name));
    this.#finders.set(axis, new Finder(axis.details.columns.map(({ texts }) => texts)));
    this.find(this.query);
    this.redraw();
  }

  /** A step that Back undoes. */
  changed() {
    this.dispatchEvent(new Event("change"));
    this.redraw();
  }

  /** Part of a drag, a zoom or typing, which becomes a step once it settles. */
  moved() {
    this.dispatchEvent(new Event("move"));
    this.redraw();
  }

  redraw() {
    this.dispatchEvent(new Event("redraw"));
  }

  /** @param {Error} error */
  fail(error) {
    const message = error instanceof TypeError ? "The server cannot be reached." : error.message;
    announce(element("span", { className: "field-error" }, message));
  }

  /** @param {Partial<Description["colouring"]>} changes */
  recolour(changes) {
    const { palettes, greys } = this.description.colours;
    this.colouring = { ...this.colouring, ...changes };
    const { palette, missing_grey: grey, contrast } = this.colouring;
    this.colours = new Colours(palettes[palette], greys[grey], contrast ?? this.scaling.contrast);
  }

  get scaling() {
    return this.description.scalings[this.colouring.row_scaling];
  }

  clearSelection() {
    for (const axis of this.axes) axis.select(null);
  }

  /** What matches no gene is looked for among the arrays. @param {string} query */
  find(query) {
    this.query = query;
    if (this.#finders.size < this.axes.length) return;
    const genes = this.#finders.get(this.genes).find(query);
    const arrays = this.#finders.get(this.arrays).find(genes.hits.size ? "" : query);
    this.genes.markHits(genes.hits);
    this.arrays.markHits(arrays.hits);
    this.misses = (arrays.hits.size ? arrays : genes).misses;
  }

  /** The axis that the search's hits are on. */
  get searched() {
    return this.arrays.hits.size ? this.arrays : this.genes;
  }

  /** Zooming in on a long, narrow map first squares its cells, so that the arrays stay in sight. */
  axesToZoom(factor) {
    const free = this.axes.filter((axis) => axis.length > axis.leastLength * 1.001);
    const smallest = Math.min(...free.map((axis) => axis.cellSize));
    return factor < 1 ? this.axes : free.filter((axis) => axis.cellSize <= smallest * 1.5);
  }

  /** The part of a View that decides a tile's numbers, as JSON. */
  get arrangement() {
    const ordering = ({ view: { order, sort_by, flips } }) => ({ order, sort_by, flips });
    const { row_scaling } = this.colouring;
    return JSON.stringify({ row_scaling, genes: ordering(this.genes), arrays: ordering(this.arrays) });
  }

  /** A View of analysis/render/view.py. @param {(axis: Axis) => number[]|null} spanOf */
  toView(spanOf) {
    const viewOf = (axis) => ({ ...axis.view, span: spanOf(axis) });
    return { ...this.colouring, genes: viewOf(this.genes), arrays: viewOf(this.arrays) };
  }

  /** The palette is always named, since whoever follows a link may have chosen another. */
  snapshot() {
    const chosen = ([key, value]) => key === "palette" || value !== this.description.colouring[key];
    return {
      ...Object.fromEntries(Object.entries(this.colouring).filter(chosen)),
      ...(this.query && { search: this.query }),
      genes: this.genes.snapshot(),
      arrays: this.arrays.snapshot(),
    };
  }

  restore(snapshot) {
    const { colouring, colours, scalings } = this.description;
    const oneOf = (choices, key) => (Object.hasOwn(choices, snapshot[key]) ? snapshot[key] : colouring[key]);
    const { contrast } = snapshot;
    this.recolour({
      palette: oneOf(colours.palettes, "palette"),
      missing_grey: oneOf(colours.greys, "missing_grey"),
      row_scaling: oneOf(scalings, "row_scaling"),
      contrast:
        contrast === null || (Number.isFinite(contrast) && contrast > 0) ? contrast : colouring.contrast,
    });
    for (const axis of this.axes) axis.restore(snapshot[axis.name]);
    this.find(snapshot.search ?? "");
    this.redraw();
  }
}
