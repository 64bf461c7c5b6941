/** Annotations and clusters as strips of colour beside the map. */

import { pixel } from "./colours.js";
import { density, element, fitted, part, shares, whenChanged } from "./dom.js";
import { attachGestures } from "./gestures.js";

export class Tracks {
  /** @type {{name: string, groups: ArrayLike<unknown>, pixels: Uint32Array}[]} */
  #strips = [];

  /** @param {import("./model.js").Model} model @param {import("./axis.js").Axis} axis */
  constructor(model, axis, tooltip) {
    this.axis = axis;
    const canvas = part(`${axis.name}-tracks`);
    this.canvas = canvas;
    attachGestures(canvas, model, [axis], {
      click: (point) => {
        axis.select(this.#runAt(point));
        model.changed();
      },
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!event.buttons) tooltip.showEntry(event, axis, axis.cellAt(axis.along(shares(event, canvas))));
    });
    canvas.addEventListener("pointerleave", () => tooltip.hide());
  }

  /** Before the frame is measured, since the strips take room from the map. */
  layOut() {
    this.#gather(this.axis.details && this.axis.tracks, this.axis.cut);
  }

  #gather = whenChanged((names, cut) => {
    const { axis } = this;
    this.#strips = (names ?? []).map((name) => {
      const { texts, track } = axis.columns.get(name);
      return { name, groups: texts, pixels: Uint32Array.from(track.colours, pixel) };
    });
    if (cut) {
      const colours = cut.colours.map(pixel);
      const pixels = new Uint32Array(cut.clusterOf).map((cluster) => colours[cluster]);
      this.#strips.unshift({ name: "Cluster", groups: cut.clusterOf, pixels });
    }
    part("map").style.setProperty(`--${axis.name}-tracks`, this.#strips.length);
    part(`${axis.name}-track-names`).replaceChildren(
      ...this.#strips.map(({ name }) => element("div", { title: name }, name)),
    );
  });

  draw() {
    const { axis, canvas } = this;
    this.#draw(this.#strips, axis.order, ...axis.shown, canvas.clientWidth, canvas.clientHeight, density());
  }

  #draw = whenChanged(() => {
    const context = this.#strips.length ? fitted(this.canvas) : null;
    if (!context) return;
    const { width, height } = this.canvas;
    const { horizontal } = this.axis;
    const [depth, length] = horizontal ? [height, width] : [width, height];
    const image = new ImageData(width, height);
    const screen = new Uint32Array(image.data.buffer);
    const edge = (i) => Math.round((i * depth) / this.#strips.length);
    this.#strips.forEach(({ pixels }, i) => {
      for (let along = 0; along < length; along++) {
        const colour = this.#colourUnder(pixels, along, length);
        for (let across = edge(i); across < edge(i + 1) - 1; across++) {
          screen[horizontal ? across * width + along : along * width + across] = colour;
        }
      }
    });
    context.putImageData(image, 0, 0);
  });

  /** Where entries share a pixel their colours are mixed, so that none is skipped. */
  #colourUnder(pixels, along, length) {
    const { axis } = this;
    if (axis.length <= length) return pixels[axis.order[axis.cellAt((along + 0.5) / length)]];
    const [start, stop] = [
      Math.round(axis.positionAt(along / length)),
      Math.round(axis.positionAt((along + 1) / length)),
    ];
    let [red, green, blue] = [0, 0, 0];
    for (let position = start; position < stop; position++) {
      const colour = pixels[axis.order[position]];
      red += colour & 0xff;
      green += (colour >> 8) & 0xff;
      blue += (colour >> 16) & 0xff;
    }
    const count = stop - start;
    return 0xff000000 | ((blue / count) << 16) | ((green / count) << 8) | (red / count);
  }

  /** The neighbours that share a cluster or an annotation with the entry at a point. */
  #runAt(point) {
    const { axis } = this;
    const { groups } =
      this.#strips[Math.floor(axis.across(point) * this.#strips.length)] ?? this.#strips.at(-1);
    let start = axis.cellAt(axis.along(point));
    let stop = start + 1;
    const group = groups[axis.order[start]];
    while (start > 0 && groups[axis.order[start - 1]] === group) start--;
    while (stop < axis.count && groups[axis.order[stop]] === group) stop++;
    return [start, stop];
  }
}
