/** The names beside the map. They appear as they fit; until then, search hits and a few arrays are named. */

import { clamp, element, part, shares } from "./dom.js";
import { attachGestures } from "./gestures.js";

const LEAST_CELL = 8; // pixels that a readable label needs
const LARGEST_FONT = 12;
const SIGNPOST = 14; // pixels, at least, between the named ones among crowded arrays
const LETTER = 8; // pixels, at the largest font
const MOST_HITS_NAMED = 60; // among more, the few with room would pass for all
const WIDEST_COLUMN = 22; // characters, for all columns but the last

export class Labels {
  /** @type {Map<number, HTMLElement>} by entry */
  #rows = new Map();
  #columns = "";

  /** @param {import("./model.js").Model} model @param {import("./axis.js").Axis} axis */
  constructor(model, axis, tooltip) {
    this.axis = axis;
    this.box = part(`${axis.name}-labels`);
    const at = (point) => axis.cellAt(axis.along(point));
    attachGestures(this.box, model, [axis], {
      click(point, event) {
        axis.selectBetween(at(point), event.shiftKey && axis.selected ? axis.selected[0] : at(point));
        model.changed();
      },
      grab: (point, event) =>
        event.pointerType === "touch" ? undefined : (to) => axis.selectBetween(at(point), at(to)),
    });
    this.box.addEventListener("pointermove", (event) => {
      if (axis.details && (this.#fit || axis.horizontal) && !event.buttons)
        tooltip.showEntry(event, axis, at(shares(event, this.box)));
    });
    this.box.addEventListener("pointerleave", () => tooltip.hide());
  }

  get #fit() {
    return this.axis.cellSize >= LEAST_CELL;
  }

  /** Arrays' names are turned on their side only when they must be. */
  get #fitLevel() {
    const { horizontal, cellSize, labels } = this.axis;
    return horizontal && labels.every((name) => (this.axis.typicalLength(name) + 1) * LETTER <= cellSize);
  }

  draw() {
    const { axis, box } = this;
    if (!axis.details) return;
    const columns = JSON.stringify(axis.labels);
    if (columns !== this.#columns) this.#keepOnly(new Map());
    this.#columns = columns;

    const hits = this.#fit ? [] : this.#hitsWithRoom();
    const named = hits.length ? hits : this.#evenlySpaced().map((position) => [position, 0]);
    const rows = new Map(
      named.map(([position, more]) => [axis.order[position], this.#place(position, more)]),
    );
    this.#keepOnly(rows);
    box.classList.toggle("crowded", !this.#fit && !rows.size);
    box.classList.toggle("sparse", !this.#fit && !hits.length);
    box.classList.toggle("level", this.#fitLevel);
    if (this.#fitLevel) box.style.setProperty("--cell", `${axis.cellSize}px`);
    const room = this.#fit ? Math.floor(axis.cellSize) : hits.length ? Infinity : SIGNPOST - 3;
    box.style.fontSize = `${clamp(room - 1, LEAST_CELL, LARGEST_FONT)}px`;
  }

  #keepOnly(rows) {
    for (const [entry, row] of this.#rows) if (!rows.has(entry)) row.remove();
    this.#rows = rows;
  }

  /** Neighbouring arrays are mostly of one experiment, so a few names tell the way. A few genes' would not. */
  #evenlySpaced() {
    const { axis } = this;
    if (this.#fit) return axis.positionsShown();
    const step = Math.ceil(SIGNPOST / axis.cellSize);
    return axis.horizontal ? axis.positionsShown().filter((position) => position % step === 0) : [];
  }

  /** @returns {[number, number][]} each one's position, and how many more hits its name covers */
  #hitsWithRoom() {
    const { hitPositions, shown, cellSize } = this.axis;
    const room = (LARGEST_FONT + 2) / cellSize;
    const inSight = hitPositions.filter((position) => position >= shown[0] && position < shown[1]);
    const chosen = [];
    for (const position of inSight.length > MOST_HITS_NAMED ? [] : inSight) {
      if (!chosen.length || position - chosen.at(-1)[0] >= room) chosen.push([position, 0]);
      else chosen.at(-1)[1]++;
    }
    return chosen;
  }

  #place(position, more) {
    const { axis } = this;
    const entry = axis.order[position];
    const row = this.#rows.get(entry) ?? this.box.appendChild(this.#row(entry));
    const middle = axis.share(position + 0.5) * axis.pixels;
    row.style[axis.horizontal ? "left" : "top"] = `${Math.round(middle)}px`;
    if (more) row.dataset.more = more;
    else delete row.dataset.more;
    row.classList.toggle("hit", axis.hits.has(entry));
    row.classList.toggle("selected", axis.isSelected(position));
    return row;
  }

  #row(entry) {
    const { axis } = this;
    const cells = axis.labels.map((name) => element("span", {}, axis.column(name)[entry]));
    axis.labels.slice(0, -1).forEach((name, i) => {
      cells[i].style.minInlineSize = `${Math.min(axis.typicalLength(name), WIDEST_COLUMN) * 1.1}ch`;
    });
    return element("div", { className: "label" }, ...cells);
  }
}
