// A table that sorts, searches and pages in the browser, and stays quick with a genome's worth of rows.

import { element, formatNumber } from "./dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number | null} [value] what is sorted, searched and shown
 * @property {(row: Row) => Node | string} [render] what is shown instead
 * @property {boolean} [numeric] set to the right, and not searched
 * @property {boolean} [descending] the first click puts the greatest first
 * @property {string} [help] shown over the title
 * @property {() => Node} [beside] put after the title
 */

const collator = new Intl.Collator("en", { numeric: true });
const isBlank = (value) => value === null || value === undefined || value === "" || Number.isNaN(value);

/**
 * @template Row
 * @param {HTMLElement} container
 * @param {object} options
 * @param {string} options.label
 * @param {Column<Row>[]} options.columns
 * @param {Row[]} options.rows in the order that they first show in
 * @param {number} [options.pageSize]
 * @param {string} [options.search] the search field's label; without it there is none
 * @param {string} [options.empty] said when there are no rows
 * @param {(row: Row) => void} [options.onPick] makes each row's first cell a button
 */
export function table(
  container,
  { label, columns, rows, pageSize = 20, search, empty = "Nothing to show.", onPick },
) {
  let [shown, page, picked, sorted, sign] = [rows, 0, undefined, null, 1];
  const [head, body] = [element("tr"), element("tbody")];
  const query = element("input", {
    type: "search",
    placeholder: search,
    ariaLabel: search,
    oninput: () => arrange(0),
  });
  const count = element("small", { role: "status" });
  const turn = (text, by) => element("button", { type: "button", onclick: () => draw(page + by) }, text);
  const [back, on] = [turn("Previous", -1), turn("Next", 1)];
  const grid = element("table", {}, element("thead", {}, head), body);
  const scroller = element(
    "div",
    { className: "card flush", tabIndex: 0, role: "group", ariaLabel: label },
    grid,
  );
  const foot = element(
    "div",
    { className: "row spread" },
    search ? query : element("span"),
    element("div", { className: "row" }, count, back, on),
  );
  container.classList.add("data-table");
  container.replaceChildren(...(search ? [foot, scroller] : [scroller, foot]));

  function heading(column) {
    const cell = element("th", {
      scope: "col",
      className: column.numeric ? "number" : "",
      title: column.help ?? "",
    });
    const onclick = () => {
      [sign, sorted] = [sorted === column ? -sign : column.descending ? -1 : 1, column];
      for (const other of head.cells) other.ariaSort = null;
      cell.ariaSort = sign > 0 ? "ascending" : "descending";
      arrange(0);
    };
    cell.append(
      column.value
        ? element("button", { type: "button", className: "sorter", onclick }, column.title)
        : column.title,
    );
    if (column.beside) cell.append(column.beside());
    return cell;
  }

  function line(row) {
    const contents = columns.map(
      ({ render, value, numeric }) =>
        render?.(row) ?? (numeric ? formatNumber(value(row)) : String(value(row) ?? "")),
    );
    if (onPick) contents[0] = element("button", { type: "button", className: "picker" }, contents[0]);
    const cells = contents.map((content, i) =>
      element("td", { className: columns[i].numeric ? "number" : "" }, content),
    );
    const made = element("tr", { ariaCurrent: row === picked ? "true" : null }, ...cells);
    if (onPick) {
      made.onclick = ({ target }) => {
        if (target.closest("a, input, select, button:not(.picker)")) return;
        picked = row;
        for (const other of body.rows) other.ariaCurrent = other === made ? "true" : null;
        onPick(row);
      };
    }
    return made;
  }

  function arrange(toPage) {
    const wanted = query.value.trim().toLowerCase();
    const searched = columns.filter(({ value, numeric }) => value && !numeric);
    const fits = (row) =>
      searched.some(({ value }) =>
        String(value(row) ?? "")
          .toLowerCase()
          .includes(wanted),
      );
    shown = wanted ? rows.filter(fits) : rows;
    if (sorted) shown = sortedBy(shown, sorted.value, sign);
    draw(toPage);
  }

  function draw(toPage) {
    const pages = Math.ceil(shown.length / pageSize);
    page = Math.max(0, Math.min(toPage, pages - 1));
    const [first, last] = [page * pageSize, Math.min(shown.length, (page + 1) * pageSize)];
    const none = element(
      "td",
      { colSpan: columns.length, className: "muted centered" },
      rows.length ? "Nothing matches." : empty,
    );
    body.replaceChildren(...(shown.length ? shown.slice(first, last).map(line) : [element("tr", {}, none)]));
    count.textContent =
      pages > 1 ? `${formatNumber(first + 1)}–${formatNumber(last)} of ${formatNumber(shown.length)}` : "";
    Object.assign(back, { hidden: pages < 2, disabled: page === 0 });
    Object.assign(on, { hidden: pages < 2, disabled: page >= pages - 1 });
    foot.hidden = !search && pages < 2;
  }

  function turnTo(row) {
    if (!shown.includes(row)) {
      query.value = "";
      arrange(page);
    }
    draw(Math.floor(shown.indexOf(row) / pageSize));
  }

  // In a form, Enter in the search field must not submit it.
  query.onkeydown = (event) => event.key !== "Enter";
  head.append(...columns.map(heading));
  draw(0);

  return {
    /** The rows that the search leaves, in their present order. */
    shown: () => shown,
    /** Other rows, or the same ones after a change. @param {Row[]} others */
    setRows(others, keepPage = false) {
      rows = others;
      arrange(keepPage ? page : 0);
    },
    /** @param {Column<Row>[]} others */
    setColumns(others) {
      [columns, sorted] = [others, null];
      head.replaceChildren(...columns.map(heading));
      arrange(page);
    },
    turnTo,
    /** Marks a row, and turns to its page. @param {Row} row */
    pick(row) {
      picked = row;
      turnTo(row);
    },
  };
}

/** Blanks come last either way. */
function sortedBy(rows, value, sign) {
  const keyed = rows.map((row) => [value(row), row]);
  const compare = (a, b) => (typeof a === "number" ? Math.sign(a - b) || 0 : collator.compare(a, b));
  keyed.sort(([a], [b]) => isBlank(a) - isBlank(b) || (isBlank(a) ? 0 : sign * compare(a, b)));
  return keyed.map(([, row]) => row);
}
