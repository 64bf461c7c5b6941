/** The zoomed map: its cells, the selection's outline, and what the pointer and the keys do there. */

import { CellPainter } from "./cells.js";
import { clamp, density, part, shares } from "./dom.js";
import { attachGestures } from "./gestures.js";
import { frame } from "./overview.js";

const ARROWS = {
  ArrowUp: ["genes", -1],
  ArrowDown: ["genes", 1],
  ArrowLeft: ["arrays", -1],
  ArrowRight: ["arrays", 1],
};
const PAGES = { PageUp: -0.9, PageDown: 0.9, Home: -Infinity, End: Infinity };
const AXIS_ZOOMS = { g: ["genes", 2], G: ["genes", 0.5], a: ["arrays", 2], A: ["arrays", 0.5] };
const ZOOMS = { "+": 2, "=": 2, "-": 0.5, _: 0.5 };
const LEAST_OUTLINED = 4; // pixels; an outline would hide a smaller cell and its neighbours

export class Pane {
  /** @type {{genes: number, arrays: number}|null} the positions of the cell that the tooltip describes */
  #cursor = null;

  /** @param {import("./model.js").Model} model @param {import("./tooltip.js").Tooltip} tooltip */
  constructor(model, tiles, overview, tooltip) {
    Object.assign(this, { model, tooltip, surface: part("pane") });
    this.painter = new CellPainter(part("cells"), tiles, overview.painter);
    const { surface } = this;
    attachGestures(surface, model, model.axes, {
      click: (point, event) => this.#click(point, event),
      grab: (point, event) => (event.shiftKey ? this.#lasso(this.#cellAt(point)) : undefined),
    });
    surface.addEventListener("pointermove", (event) => this.#hover(event));
    surface.addEventListener("wheel", () => this.#point(null), { passive: true });
    surface.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.#point(null));
    surface.addEventListener("blur", () => this.#point(null));
    surface.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event)) event.preventDefault();
    });
  }

  /** @returns {boolean} whether the picture is final */
  draw() {
    const { genes, arrays, axes, colours } = this.model;
    // On a dense screen the first picture is drawn from a quarter of the bytes, and then sharpened.
    const coarseness = this.painter.level ? 1 : density();
    const isFinal = this.painter.paint({ genes: genes.shown, arrays: arrays.shown }, colours, coarseness);
    const outline = (box, spanOf) => {
      const spans = axes.map(spanOf);
      box.hidden = !spans.some(Boolean);
      frame(
        box,
        ...axes.map((axis, i) => (spans[i] ?? [0, axis.count]).map((at) => clamp(axis.share(at), -0.1, 1.1))),
      );
    };
    outline(part("outline"), (axis) => axis.selected);
    const cursor = axes.every((axis) => axis.cellSize >= LEAST_OUTLINED) ? this.#cursor : null;
    outline(part("cursor"), ({ name }) => cursor && [cursor[name], cursor[name] + 1]);
    return isFinal;
  }

  #cellAt({ x, y }) {
    return { genes: this.model.genes.cellAt(y), arrays: this.model.arrays.cellAt(x) };
  }

  #point(cell, place) {
    this.#cursor = this.model.genes.details ? cell : null;
    if (this.#cursor) this.tooltip.showCell(place, cell, this.painter);
    else this.tooltip.hide();
    this.model.redraw();
  }

  #hover(event) {
    this.#point(event.buttons ? null : this.#cellAt(shares(event, this.surface)), event);
  }

  #click(point, event) {
    const cell = this.#cellAt(point);
    const { genes, arrays } = this.model;
    genes.selectBetween(cell.genes, event.shiftKey && genes.selected ? genes.selected[0] : cell.genes);
    arrays.select(null);
    this.#point(cell, event);
    this.model.changed();
    this.#tellClick(cell);
  }

  #tellClick(cell) {
    const { genes, arrays } = this.model;
    const detail = { gene: genes.order[cell.genes], array: arrays.order[cell.arrays] };
    this.model.dispatchEvent(new CustomEvent("cellclick", { detail }));
  }

  #lasso(from) {
    return (point) => {
      for (const axis of this.model.axes) axis.selectBetween(from[axis.name], this.#cellAt(point)[axis.name]);
    };
  }

  /** @returns {boolean} whether the key means something here */
  #press({ key, shiftKey }) {
    const { model } = this;
    if (key in ARROWS && shiftKey) this.#step(...ARROWS[key]);
    else if (key in ARROWS) model[ARROWS[key][0]].pan(ARROWS[key][1] / 8);
    else if (key in PAGES) model.genes.pan(PAGES[key]);
    else if (key in ZOOMS) for (const axis of model.axesToZoom(ZOOMS[key])) axis.zoom(ZOOMS[key]);
    else if (key in AXIS_ZOOMS) model[AXIS_ZOOMS[key][0]].zoom(AXIS_ZOOMS[key][1]);
    else if (key === "0") for (const axis of model.axes) axis.zoomTo([0, axis.count]);
    else if (key === "Enter" && this.#cursor) this.#selectToCursor(shiftKey);
    else return false;
    if (!(key in ARROWS && shiftKey) && key !== "Enter") this.#point(null);
    model.moved();
    return true;
  }

  #selectToCursor(extend) {
    const { genes } = this.model;
    genes.selectBetween(
      this.#cursor.genes,
      extend && genes.selected ? genes.selected[0] : this.#cursor.genes,
    );
    this.#tellClick(this.#cursor);
  }

  #step(name, step) {
    const { genes, arrays } = this.model;
    const axis = this.model[name];
    const cell = this.#cursor
      ? { ...this.#cursor }
      : { genes: Math.round(genes.shown[0]), arrays: Math.round(arrays.shown[0]) };
    if (this.#cursor) cell[name] = clamp(cell[name] + step, 0, axis.count - 1);
    const share = axis.share(cell[name] + 0.5);
    if (share < 0 || share > 1) axis.centreOn(cell[name]);
    const box = this.surface.getBoundingClientRect();
    const clientX = box.left + arrays.share(cell.arrays + 0.5) * box.width;
    this.#point(cell, { clientX, clientY: box.top + genes.share(cell.genes + 0.5) * box.height });
  }
}
