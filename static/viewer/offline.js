/** Opens the viewer in the exported file, which holds its own numbers and so does the server's averaging here. */

import { Model } from "./model.js";
import { binCount } from "./tiles.js";
import { openViewer } from "./viewer.js";

const script = document.getElementById("viewer-data");
const { description, details, scalings, values: packed, address } = JSON.parse(script.textContent);
script.remove();
const values = await unpack(packed);
const width = description.counts.arrays;

/** @param {string} base64 of gzipped floats */
async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Float64Array(await new Response(unzipped).arrayBuffer());
}

/**
 * As `average` in analysis/render/averaging.py.
 * @param {ArrayLike<number>[]} geneBins the entries in each
 * @param {ArrayLike<number>} columns
 * @param {number} size columns to a bin
 */
function average({ colouring }, geneBins, columns, size) {
  const { floor, centres, spreads } = scalings[colouring.row_scaling];
  const across = Math.ceil(columns.length / size);
  const sums = new Float64Array(geneBins.length * across);
  const counts = new Int32Array(sums.length);
  geneBins.forEach((genes, row) => {
    for (const gene of genes) {
      for (let place = 0; place < columns.length; place++) {
        const value = values[gene * width + columns[place]];
        if (Number.isNaN(value)) continue;
        const bin = row * across + Math.floor(place / size);
        sums[bin] +=
          ((floor > 0 ? Math.log2(Math.max(value, floor)) : value) - centres[gene]) / spreads[gene];
        counts[bin]++;
      }
    }
  });
  return new Float32Array(sums.map((sum, bin) => sum / counts[bin]));
}

/** @type {import("./model.js").Source} */
const source = {
  details: async (name) => details[name],
  stored: async (gene) => values.subarray(gene * width, (gene + 1) * width),
  async means(model, genes, [first, last, size]) {
    const [start, stop, height] = genes;
    const bin = (_, i) =>
      model.genes.order.subarray(start + i * height, Math.min(start + (i + 1) * height, stop));
    return average(
      model,
      Array.from({ length: binCount(genes) }, bin),
      model.arrays.order.subarray(first, last),
      size,
    );
  },
  async profiles(model, entries, lines) {
    return average(model, [entries, ...lines.map((entry) => [entry])], [...Array(width).keys()], 1);
  },
};

await openViewer(new Model(description, source), address);
