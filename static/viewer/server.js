/** The portal as the viewer's source of numbers. Tiles and rows come as little-endian floats. */

import { request } from "../portal/http.js";

/** @param {import("./main.js").Result} result @returns {import("./model.js").Source} */
export function serverSource({ urls, part }) {
  const get = (name, query, options) =>
    request(`${urls[name]}?${new URLSearchParams({ ...(part && { part }), ...query })}`, options);
  const bytes = async (response) => (await response).arrayBuffer();
  return {
    details: async (name) => (await get(name)).json(),
    means: async ({ arrangement }, genes, arrays) =>
      new Float32Array(await bytes(get("tile", { genes, arrays, view: arrangement }))),
    stored: async (gene) => new Float64Array(await bytes(get("stored", { gene }))),
    async profiles({ colouring: { row_scaling } }, genes, lines) {
      return new Float32Array(await bytes(get("profiles", {}, { json: { genes, lines, row_scaling } })));
    },
  };
}
