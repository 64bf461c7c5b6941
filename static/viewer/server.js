/** The portal as the viewer's source of numbers. Tiles and rows come as little-endian floats. */

import { request } from "../portal/http.js";

/** @param {Object<string, string>} urls @returns {import("./model.js").Source} */
export function serverSource(urls) {
  const get = (name, query) => request(`${urls[name]}?${new URLSearchParams(query)}`);
  const bytes = async (response) => (await response).arrayBuffer();
  return {
    details: async (name) => (await request(urls[name])).json(),
    means: async ({ arrangement }, genes, arrays) =>
      new Float32Array(await bytes(get("tile", { genes, arrays, view: arrangement }))),
    stored: async (gene) => new Float64Array(await bytes(get("stored", { gene }))),
    async profiles({ colouring: { row_scaling } }, genes, lines) {
      return new Float32Array(await bytes(request(urls.profiles, { json: { genes, lines, row_scaling } })));
    },
  };
}
