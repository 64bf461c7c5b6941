// From values to pixels and back, and the round values to mark on the way.

import { formatNumber } from "./dom.js";

/** @typedef {[number, number]} Span */
/** @typedef {((value: number) => number) & {invert: (pixel: number) => number}} Scale */

/** @param {Span} domain @param {Span} range @returns {Scale} */
export function scale(domain, [from, to], log = false) {
  const placed = log ? Math.log10 : (value) => value;
  const [low, high] = domain.map(placed);
  const slope = (to - from) / (high - low);
  const invert = (pixel) => low + (pixel - from) / slope;
  return Object.assign((value) => from + (placed(value) - low) * slope, {
    invert: log ? (pixel) => 10 ** invert(pixel) : invert,
  });
}

/**
 * The least and greatest finite value, with a margin of `pad` of their distance. Never of zero width.
 * @param {Iterable<number | null>} values @returns {Span}
 */
export function extent(values, pad = 0, log = false) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value) || (log && value <= 0)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (low > high) return log ? [1, 10] : [0, 1];
  if (log) [low, high] = [Math.log10(low), Math.log10(high)];
  const margin = low === high ? Math.abs(low) / 10 || 1 : (high - low) * pad;
  return log ? [10 ** (low - margin), 10 ** (high + margin)] : [low - margin, high + margin];
}

/** About `count` round values within the domain, each with its text. @returns {[number, string][]} */
export function ticks([low, high], count, log = false, whole = false) {
  const values = (log && decades(low, high, count)) || steps(low, high, count, whole);
  return values.map((value) => [value, tickText(value)]);
}

function steps(low, high, count, whole) {
  const rough = Math.max((high - low) / Math.max(count, 2), whole ? 1 : 0);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit * 1.4 >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** Powers of ten, with 2 and 5 between them if there is room. Null if too few would fall in the domain. */
function decades(low, high, count) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const multiples = Math.log10(high / low) * 3 <= count + 1 ? [1, 2, 5] : [1];
  const stride = Math.ceil((last - first) / (count + 2));
  const values = Array.from({ length: last - first + 1 }, (_, i) => first + i)
    .filter((power) => power % stride === 0)
    .flatMap((power) => multiples.map((times) => Number(`${times}e${power}`)))
    .filter((value) => value >= low && value <= high);
  return values.length > 1 ? values : null;
}

function tickText(value) {
  const size = Math.abs(value);
  if (size >= 1e4 && size < 1e9) {
    return value
      .toLocaleString("en", { notation: "compact", maximumSignificantDigits: 6 })
      .replace("K", "k")
      .replace("-", "−");
  }
  if (size && (size < 1e-3 || size >= 1e9)) return formatNumber(value).replace(".0e", "e");
  return value.toLocaleString("en", { maximumSignificantDigits: 8 }).replace(/^-0$/, "0").replace("-", "−");
}
