// A sequence logo: at each position the bases are stacked, as tall together as the position is informative.

import { shape } from "../plots/dom.js";

// Each letter fills a square of 100.
const LETTERS = {
  A: "M0 100 39 0h22l39 100H78l-9-25H31l-9 25zm37-42h26L50 22z",
  C: "M99 27C92 9 75 0 53 0 20 0 0 21 0 50s20 50 53 50c22 0 39-9 46-27l-19-6c-5 10-14 15-27 15-20 0-32-13-32-32s12-32 32-32c13 0 22 5 27 15z",
  G: "M98 25C90 8 74 0 53 0 20 0 0 21 0 50s20 50 53 50c19 0 35-6 47-16V46H52v17h28v12c-7 5-16 7-27 7-20 0-32-13-32-32s12-32 32-32c12 0 21 4 26 13z",
  T: "M0 0h100v18H61v82H39V18H0z",
};
const MOST_BITS = 2;

/** @param {number[][]} shares of A, C, G and T at each position @param {string} label */
export function logo(shares, label, { height = 40, column = 15 } = {}) {
  const letters = shares.flatMap((position, at) => {
    const bits = position.reduce((sum, share) => sum + (share ? share * Math.log2(share) : 0), MOST_BITS);
    let top = height;
    return Object.keys(LETTERS)
      .map((base, i) => [base, (position[i] * bits * height) / MOST_BITS])
      .filter(([, tall]) => tall > 0.3)
      .sort(([, a], [, b]) => a - b)
      .map(([base, tall]) => {
        top -= tall;
        const transform = `translate(${at * column},${top}) scale(${(column - 1) / 100},${tall / 100})`;
        return shape("path", { class: `base-${base}`, d: LETTERS[base], transform });
      });
  });
  const width = shares.length * column;
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return shape("svg", { class: "logo", ...size, role: "img", "aria-label": label }, ...letters);
}
