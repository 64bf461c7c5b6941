// Small heatmaps of a result, from the viewer's numbers and in the viewer's colours.

import { formatNumber, pageData } from "../plots/dom.js";
import { rampLegend } from "../plots/legend.js";
import { request } from "../portal/http.js";
import { Colours } from "../viewer/colours.js";

export const { id: result, description, urls } = pageData("viewer-data");

const { palette, missing_grey: grey, row_scaling: rowScaling, contrast: chosen } = description.colouring;
export const { caption } = description.scalings[rowScaling];
export const contrast = chosen ?? description.scalings[rowScaling].contrast;
const colours = new Colours(description.colours.palettes[palette], description.colours.greys[grey], contrast);

/** Averages are paler than single values, so they can do with a lower contrast, unless one was asked for. */
export function lowerContrast(to) {
  colours.contrast = chosen ?? Math.min(to, contrast);
}

const numbersIn = async (response) => new Float32Array(await response.arrayBuffer());

/** The drawn values in bins. @param {number[]} genes start, stop and size @param {number[]} arrays likewise */
export async function tile(genes, arrays) {
  const view = JSON.stringify({ row_scaling: rowScaling });
  return numbersIn(await request(`${urls.tile}?${new URLSearchParams({ genes, arrays, view })}`));
}

/** The drawn values of up to 200 genes, in the file's order of arrays. @param {number[]} rows */
export async function profiles(rows) {
  const json = { genes: [rows[0]], lines: rows, row_scaling: rowScaling };
  const values = await numbersIn(await request(urls.profiles, { json }));
  const { arrays } = description.counts;
  return rows.map((_, i) => values.subarray((i + 1) * arrays, (i + 2) * arrays));
}

/** A pixel a value. @param {HTMLCanvasElement} canvas @param {Float32Array} values row by row */
export function paint(canvas, values, width) {
  Object.assign(canvas, { width, height: values.length / width, className: "cells" });
  const pixels = Uint32Array.from(colours.indices({ values }), (index) => colours.table[index]);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
}

export function showColourKey() {
  const stops = [0, 127, 254].map((index) => colours.palette[index]);
  const key = rampLegend(stops, formatNumber(-colours.contrast), formatNumber(colours.contrast), caption);
  document.getElementById("colour-key").append(key);
}
