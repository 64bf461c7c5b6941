// A plot of profiles across the arrays, on which the user can draw one.

import { frame } from "../plots/axes.js";
import { keepDrawn, pointIn, shape } from "../plots/dom.js";
import { extent } from "../plots/scales.js";

/**
 * @param {HTMLElement} container
 * @param {{names: string[], title: string, reach: number, onDrawn: (values: number[]) => void}} options
 *   an empty plot runs from −reach to reach; NaN is an array without a value
 * @returns {(main?: ArrayLike<number>, others?: ArrayLike<number>[]) => void} shows profiles
 */
export function sketch(container, { names, title, reach, onDrawn }) {
  let [values, area, line, last] = [[], null, null, null];

  function path(profile) {
    const steps = Array.from(profile, (value, i) => {
      if (!Number.isFinite(value)) return "";
      const point = `${area.x(i).toFixed(1)},${area.y(value).toFixed(1)}`;
      return Number.isFinite(profile[i - 1]) ? `L${point}` : `M${point}h0.5`;
    });
    return steps.join("");
  }

  function show(main = names.map(() => NaN), others = []) {
    values = Array.from(main);
    const all = [...values, ...others.flatMap((profile) => [...profile])];
    const domain = all.some(Number.isFinite) ? extent([0, ...all], 0.08) : [-reach, reach];
    keepDrawn(container, () => {
      area = frame(container, {
        label: "Profiles across the arrays",
        x: { names },
        y: { domain, title },
        height: 230,
      });
      const stroke = (profile, colour, kind) =>
        shape(
          "g",
          { colour, class: `plot-series ${kind}` },
          shape("path", { class: "plot-line", d: path(profile) }),
        );
      line = stroke(values, "var(--accent)", "");
      area.marks.append(...others.map((profile) => stroke(profile, "var(--muted)", "faint")), line);
    });
  }

  /** A quick stroke skips arrays, which get the values on a straight line. */
  function drawTo(event) {
    const [x, y] = pointIn(event, container);
    const at = Math.max(0, Math.min(names.length - 1, Math.round(area.x.invert(x))));
    const value = area.y.invert(Math.max(area.top, Math.min(area.bottom, y)));
    const [from, start] = last ?? [at, value];
    for (let i = Math.min(from, at); i <= Math.max(from, at); i++) {
      values[i] = i === at ? value : start + ((value - start) * (i - from)) / (at - from);
    }
    last = [at, value];
    line.firstChild.setAttribute("d", path(values));
  }

  container.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    container.setPointerCapture(event.pointerId);
    drawTo(event);
  });
  container.addEventListener("pointermove", (event) => last && drawTo(event));
  container.addEventListener("lostpointercapture", () => {
    last = null;
    onDrawn(values);
  });
  show();
  return show;
}
