/** Opens the viewer on a result's page. */

import { request } from "../portal/http.js";
import { element, part } from "./dom.js";
import { offerExports } from "./exports.js";
import { Model } from "./model.js";
import { offerSaving } from "./saving.js";
import { serverSource } from "./server.js";
import { openViewer } from "./viewer.js";

/**
 * @typedef {object} Result
 * @property {string} id
 * @property {string} part names one of its further heatmaps; "" is its own
 * @property {Object<string, string>} urls
 */

const { description, extensions, ...result } = JSON.parse(document.getElementById("viewer-data").textContent);
const model = new Model(description, serverSource(result));

offerExports(model, result);
if (result.urls.lists) offerSaving(model, result);
part("colouring").elements.palette.addEventListener("change", ({ target }) => {
  if (!result.urls.palette) return; // there is no account to remember it in
  request(result.urls.palette, { json: { palette: target.value } }).catch((error) => model.fail(error));
});

/** An extension's module, once its stylesheet is there too: it measures what it draws on. */
async function load({ module, stylesheet: href }) {
  const addStyles = (done) =>
    document.head.append(element("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  const [loaded] = await Promise.all([import(module), href && new Promise(addStyles)]);
  return loaded;
}

try {
  const viewer = await openViewer(model);
  const modules = await Promise.all(extensions.map(load));
  // Started in one order, so that their buttons and sections always stand in the same places.
  await Promise.all(extensions.map(({ data }, i) => modules[i].extend(viewer, data)));
} catch (error) {
  model.fail(error);
  throw error;
}
