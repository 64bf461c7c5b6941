// Lists the names that an added sheet did not match, and lets the user pair them by hand.

import { element, formatNumber } from "../plots/dom.js";
import { table } from "../plots/table.js";

const panel = document.getElementById("pairing");
const part = (name) => panel.querySelector(`[data-${name}]`);
const MOST_IN_A_LIST = 500; // beyond so many, a name is typed
const MOST_NAMED = 30;

/**
 * @param {{ids: string[], unmatched: string[], unused: string[], suggestions: Record<string, string>}} sheet
 * @param {string} noun @param {(edit: object) => void} save
 */
export function showPairing({ ids, unmatched, unused, suggestions }, noun, save) {
  panel.hidden = !unmatched.length && !unused.length;
  if (panel.hidden) return;
  const pairs = new Map(Object.entries(suggestions));
  const canPair = unmatched.length > 0 && unused.length > 0;
  const some = (names) => names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ", …" : "");

  function chooser(name) {
    const onchange = ({ target }) => pairs.set(name, target.value.trim());
    const properties = { ariaLabel: `Row for ${name}`, onchange };
    const options = () => unused.map((other) => new Option(other, other));
    const made =
      unused.length > MOST_IN_A_LIST
        ? element("input", properties)
        : element("select", properties, new Option("—", ""), ...options());
    made.value = pairs.get(name) ?? "";
    return made;
  }

  part("tally").textContent =
    `${formatNumber(unmatched.length)} of the ${formatNumber(ids.length)} ${noun} got no row, ` +
    `and ${formatNumber(unused.length)} of the table's rows found no name.` +
    (pairs.size ? " Likely pairs are filled in: check them." : "");
  table(part("table"), {
    label: "Names without a row",
    rows: unmatched,
    pageSize: 10,
    search: unmatched.length > 10 ? "Find a name" : undefined,
    columns: [
      { title: "In the dataset", value: (name) => name },
      ...(canPair ? [{ title: "In the table", render: chooser }] : []),
    ],
  });
  part("table").hidden = !unmatched.length;
  part("unused").hidden = !unused.length || (canPair && unused.length <= MOST_IN_A_LIST);
  part("unused").textContent = `Rows that found no name: ${some(unused)}`;
  part("pair").hidden = !canPair;
  part("pair").onclick = () => save({ pairs: Object.fromEntries([...pairs].filter(([, other]) => other)) });
  part("forget").onclick = () => save({ forget_unpaired: true });
}
