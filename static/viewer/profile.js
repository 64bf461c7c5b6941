/** The chosen genes across the arrays, as they are drawn, with their mean. */

import { density, fitted, part, rounded } from "./dom.js";

const MOST_LINES = 50;
const MOST_POINTS = 8_000;

export class Profile {
  /** @type {Float32Array[]} the mean first */
  #lines = [];
  #latest = null;
  #busy = false;

  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
  }

  /** While a selection is being dragged, only the newest waits its turn. @param {number[]} entries */
  async plot(entries) {
    this.#latest = entries;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#latest) {
      const wanted = this.#latest;
      this.#latest = null;
      await this.#fetch(wanted).catch((error) => this.model.fail(error));
    }
    this.#busy = false;
    this.model.redraw();
  }

  get lines() {
    return this.#lines;
  }

  async #fetch(entries) {
    const width = this.model.arrays.count;
    const count = Math.min(entries.length, MOST_LINES, Math.ceil(MOST_POINTS / width));
    const spread = Array.from(
      { length: count },
      (_, i) => entries[Math.floor(((i + 0.5) * entries.length) / count)],
    );
    const values = count ? await this.model.source.profiles(this.model, entries, spread) : [];
    this.#lines = Array.from({ length: values.length / width }, (_, i) =>
      values.subarray(i * width, (i + 1) * width),
    );
    const some = count < entries.length ? `${count} of them in grey` : "each in grey";
    part("profile-caption").textContent = entries.length > 1 ? `Their mean, and ${some}` : "";
  }

  /** @param {import("./theme.js").Theme} theme */
  draw(theme) {
    const { arrays } = this.model;
    const context = fitted(part("profile"));
    if (!context) return;
    const { width, height } = context.canvas;
    const entries = arrays.order.subarray(...(arrays.selected ?? []));
    const lines = this.#lines.map((line) => Array.from(entries, (entry) => line[entry]));
    const extreme = (pick) =>
      pick(0, ...lines.map((line) => line.reduce((most, value) => pick(most, value || 0), 0)));
    const [low, high] = [extreme(Math.min), extreme(Math.max)];
    const y = (value) => 2 + ((high - value) / (high - low || 1)) * (height - 4);
    const trace = (line, colour, thickness, opacity) => {
      Object.assign(context, {
        strokeStyle: colour,
        lineWidth: thickness * density(),
        globalAlpha: opacity,
        lineCap: "round",
      });
      context.beginPath();
      line.forEach((value, i) => {
        const x = ((i + 0.5) * width) / line.length;
        if (Number.isNaN(value)) return;
        // A missing cell breaks the line; a value between two missing ones is a dot.
        if (!Number.isFinite(line[i - 1])) context.moveTo(x - 0.1, y(value));
        context.lineTo(x, y(value));
      });
      context.stroke();
    };
    context.clearRect(0, 0, width, height);
    context.globalAlpha = 0.6;
    context.fillStyle = theme.line;
    context.fillRect(0, Math.round(y(0)), width, 1);
    for (const line of lines.slice(1))
      trace(line, theme.line, 0.75, Math.max(0.12, 0.7 / Math.sqrt(lines.length)));
    if (lines.length) trace(lines[0], theme.accent, 1.5, 1);
    part("profile-high").textContent = rounded(high);
    part("profile-low").textContent = rounded(low);
  }
}
