// A sheet's cells, to type and paste into.

import { element } from "../plots/dom.js";
import { table } from "../plots/table.js";

const PAGE = 25;

/** Text copied from a spreadsheet, which quotes a cell that holds a tab or a line break. @returns {string[][]} */
function copiedCells(text) {
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n)/gy;
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n").matchAll(cell)) {
    rows.at(-1).push(tidied(quoted?.replaceAll('""', '"') ?? plain));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

const tidied = (text) => text.trim().replace(/\s+/g, " ");

/**
 * @param {HTMLElement} container
 * @param {{noun: string, save: (edit: object) => void, openColumn: (heading: string) => void}} options
 */
export function grid(container, { noun, save, openColumn }) {
  let sheet;
  const list = table(container, {
    label: `The ${noun}`,
    columns: [],
    rows: [],
    pageSize: PAGE,
    search: `Find ${noun}`,
  });
  const inputAt = (row, column) => container.querySelector(`[data-row="${row}"][data-column="${column}"]`);

  function column(heading, at) {
    const value = (row) => sheet.cells[at][row];
    const render = (row) => {
      const input = element("input", {
        value: value(row),
        ariaLabel: `${heading} of ${sheet.ids[row]}`,
        spellcheck: false,
      });
      input.size = Math.min(40, Math.max(6, value(row).length + 1));
      Object.assign(input.dataset, { row, column: at });
      return input;
    };
    const menu = {
      type: "button",
      className: "quiet",
      ariaLabel: `Rename or delete ${heading}`,
      onclick: () => openColumn(heading),
    };
    return { title: heading, value, render, beside: () => element("button", menu, "⋯") };
  }

  /** Writes a block from this cell on, along the rows as they are shown. Columns are added if it needs them. */
  function write({ dataset }, block) {
    const [first, shown] = [Number(dataset.column), list.shown()];
    const targets = shown.slice(shown.indexOf(Number(dataset.row)));
    const width = block.reduce((most, { length }) => Math.max(most, length), 0);
    const add = [];
    for (let number = sheet.columns.length + 1; sheet.columns.length + add.length < first + width; number++) {
      if (!sheet.columns.includes(`Column ${number}`)) add.push(`Column ${number}`);
    }
    const headings = [...sheet.columns, ...add].slice(first, first + width);
    const cells = headings.map((heading, across) => {
      const texts = block.map((line, down) => [targets[down], line[across] ?? ""]);
      for (const [row, text] of sheet.cells[first + across] ? texts : []) {
        sheet.cells[first + across][row] = text;
        Object.assign(inputAt(row, first + across) ?? {}, { value: text });
      }
      return [heading, Object.fromEntries(texts)];
    });
    save({ add, cells: Object.fromEntries(cells) });
  }

  container.addEventListener("change", ({ target }) => {
    const { row, column: at } = target.dataset;
    if (row && tidied(target.value) !== sheet.cells[at][row]) write(target, [[tidied(target.value)]]);
  });

  container.addEventListener("paste", (event) => {
    const [{ target }, text] = [event, event.clipboardData.getData("text/plain")];
    if (!target.dataset.row || !/[\t\n]/.test(text)) return;
    event.preventDefault();
    const [block, shown] = [copiedCells(text), list.shown()];
    const room = shown.length - shown.indexOf(Number(target.dataset.row));
    // Cut short, a block that came with its headings would label every row wrongly.
    target.setCustomValidity(
      block.length > room ? `That is ${block.length} rows, and there are ${room} from here on.` : "",
    );
    if (target.reportValidity()) write(target, block);
  });

  container.addEventListener("keydown", (event) => {
    const { target } = event;
    if (!target.dataset.row) return;
    target.setCustomValidity("");
    if (event.key === "Escape") target.value = sheet.cells[target.dataset.column][target.dataset.row];
    const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = list.shown()[list.shown().indexOf(Number(target.dataset.row)) + step];
    if (next !== undefined && !inputAt(next, target.dataset.column)) {
      target.blur();
      list.turnTo(next);
    }
    const input = inputAt(next, target.dataset.column);
    input?.focus();
    input?.select();
  });

  return {
    /** @param {{title: string, ids: string[], columns: string[], cells: string[][]}} loaded */
    show(loaded) {
      sheet = loaded;
      list.setColumns([
        { title: loaded.title || "ID", value: (row) => sheet.ids[row] },
        ...loaded.columns.map(column),
      ]);
      list.setRows([...loaded.ids.keys()], true);
    },
    focusLastColumn: () => container.querySelector("tbody td:last-child input")?.focus(),
  };
}
