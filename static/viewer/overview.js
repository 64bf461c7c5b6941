/** The whole map in small, with the part on show, the selection and the search hits marked on it. */

import { CellPainter } from "./cells.js";
import { fitted, part, shares, whenChanged } from "./dom.js";

export class Overview {
  /** @param {import("./model.js").Model} model @param {import("./tiles.js").Tiles} tiles */
  constructor(model, tiles) {
    this.model = model;
    this.painter = new CellPainter(part("overview"), tiles);
    this.window = part("overview-window");
    this.marks = part("overview-marks");
    const surface = this.window.parentElement;
    const steer = (event) => {
      if (!surface.hasPointerCapture(event.pointerId)) return;
      for (const axis of model.axes) axis.centreOn(axis.along(shares(event, surface)) * axis.count);
      model.moved();
    };
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      steer(event);
    });
    surface.addEventListener("pointermove", steer);
  }

  /** @param {import("./theme.js").Theme} theme @returns {boolean} whether the picture is final */
  draw(theme) {
    const { genes, arrays, colours } = this.model;
    const isFinal = this.painter.paint({ genes: [0, genes.count], arrays: [0, arrays.count] }, colours);
    frame(
      this.window,
      ...[genes, arrays].map(({ shown, count }) => shown.map((position) => position / count)),
    );
    this.window.hidden = genes.isWhole && arrays.isWhole;
    this.#mark(genes.hitPositions, genes.selected, theme, genes.pixels);
    return isFinal;
  }

  #mark = whenChanged((hitPositions, selected, theme) => {
    const { count } = this.model.genes;
    const context = fitted(this.marks);
    const { width, height } = this.marks;
    if (!context) return;
    const y = (position) => Math.floor((position / count) * height);
    const thickness = Math.max(y(1), width / 5);
    context.clearRect(0, 0, width, height);
    context.fillStyle = theme.accent;
    if (selected)
      context.fillRect(0, y(selected[0]), width / 3, Math.max(y(selected[1]) - y(selected[0]), thickness));
    context.fillStyle = theme.hit;
    for (const top of new Set(hitPositions.map(y)))
      context.fillRect(0, Math.min(top, height - thickness), width, thickness);
  });
}

/** Places a box by shares of its parent. @param {HTMLElement} box @param {number[]} down @param {number[]} across */
export function frame(box, [top, bottom], [left, right]) {
  box.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
}
