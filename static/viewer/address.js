/** Keeps the view in the page's address, so that reload, back and a copied link all show the same thing. */

const SETTLED_AFTER = 200; // ms; a whole drag or zoom is one step back

/** @param {import("./model.js").Model} model @param {string} [initial] the view to show when the address holds none */
export function keepInAddress(model, initial = "") {
  let timer = 0;
  let recorded = "";

  function restore() {
    clearTimeout(timer);
    // A jump within the page, such as to "#main", leaves the view as it is.
    if (recorded && /^#[^=]+$/.test(location.hash)) return history.replaceState(null, "", `#${recorded}`);
    model.restore(decode(location.hash.slice(1) || initial));
    recorded = encode(model.snapshot());
  }

  function record() {
    clearTimeout(timer);
    const address = encode(model.snapshot());
    if (address !== recorded) history.pushState(null, "", `#${address}`);
    recorded = address;
  }

  model.addEventListener("change", record);
  model.addEventListener("move", () => {
    clearTimeout(timer);
    timer = setTimeout(record, SETTLED_AFTER);
  });
  window.addEventListener("popstate", restore);
  restore();
}

/** One parameter a setting, such as `genes.zoom=[10,50]`. @param {object} snapshot */
export function encode({ genes, arrays, ...shared }) {
  const prefixed = (name, settings) =>
    Object.entries(settings).map(([key, value]) => [`${name}.${key}`, value]);
  return [...Object.entries(shared), ...prefixed("genes", genes), ...prefixed("arrays", arrays)]
    .map(([key, value]) => `${key}=${readable(typeof value === "string" ? value : JSON.stringify(value))}`)
    .join("&");
}

const readable = (text) => encodeURIComponent(text.toWellFormed()).replaceAll("%2C", ",");

const TEXTS = new Set(["palette", "missing_grey", "row_scaling", "search", "order", "sort_by"]);

function decode(address) {
  const snapshot = { genes: {}, arrays: {} };
  for (const [name, text] of new URLSearchParams(address)) {
    const [, axis, key] = name.match(/^(?:(genes|arrays)\.)?(.*)$/s);
    try {
      if (key !== "genes" && key !== "arrays")
        (snapshot[axis] ?? snapshot)[key] = TEXTS.has(key) ? text : JSON.parse(text);
    } catch {
      // A link that was cut short still opens, without the setting that it lost.
    }
  }
  return snapshot;
}
