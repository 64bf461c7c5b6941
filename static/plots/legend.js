// What a plot's colours mean.

import { element } from "./dom.js";

/** @param {{name: string, colour: string}[]} entries @returns {HTMLElement} */
export function legend(entries) {
  const items = entries.map(({ name, colour }) => {
    const key = element("i");
    key.style.background = colour;
    return element("li", {}, key, name);
  });
  return element("ul", { className: "plot-legend" }, ...items);
}

/** A ramp of colours between two texts. @param {string[]} colours @param {string} low @param {string} high */
export function rampLegend(colours, low, high, title = "") {
  const ramp = element("i", { className: "plot-ramp" });
  ramp.style.background = `linear-gradient(to right, ${colours.join(",")})`;
  const named = title ? [element("li", {}, title)] : [];
  return element("ul", { className: "plot-legend" }, ...named, element("li", {}, low, ramp, high));
}
