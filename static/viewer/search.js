/** Finds genes by a phrase, or by a pasted list of ids and names. Letter case never matters. */

const LIST_SEPARATOR = /[\n\r\t,;]/;
const QUOTES = /^["']|["']$/g;
// Stanford files keep the systematic name, the symbol and a description in one column, in that order.
const LEADING_WORDS = /^\s*([^\s|,;]+)[\s|,;]*([^\s|,;]*)/;

/**
 * A phrase matches anywhere in an id or an annotation. An item of a list must be a whole id or name.
 * @param {string} query
 * @param {string[][]} columns in lower case, the ids first
 * @returns {{hits: Set<number>, misses: string[]}}
 */
export function search(query, columns) {
  const text = query.trim();
  if (!text) return { hits: new Set(), misses: [] };
  const hits = query.includes("\n") ? new Set() : findPhrase(text.toLowerCase(), columns);
  if (hits.size) return { hits, misses: [] };
  const items = text.split(LIST_SEPARATOR.test(query) ? LIST_SEPARATOR : /\s+/);
  return findItems(items.map((item) => item.trim().replace(QUOTES, "")).filter(Boolean), columns);
}

function findPhrase(phrase, columns) {
  const hits = new Set();
  for (const column of columns) {
    for (let entry = 0; entry < column.length; entry++) if (column[entry].includes(phrase)) hits.add(entry);
  }
  return hits;
}

function findItems(items, columns) {
  const missing = new Map(items.map((item) => [item.toLowerCase(), item]));
  const hits = new Set();
  const looserNames = [(text) => text, (text) => text.match(LEADING_WORDS)?.[1], (text) => text.match(LEADING_WORDS)?.[2]];
  for (const nameOf of looserNames) {
    const wanted = new Set(missing.keys());
    for (const column of wanted.size ? columns : []) {
      for (let entry = 0; entry < column.length; entry++) {
        const name = nameOf(column[entry]);
        if (!wanted.has(name)) continue;
        hits.add(entry);
        missing.delete(name);
      }
    }
  }
  return { hits, misses: [...missing.values()] };
}
