/** Finds genes or arrays by a phrase, or by a pasted list of ids and names. Letter case never matters. */

const LIST_SEPARATOR = /[\n\r\t,;]/;
const QUOTES = /^["']|["']$/g;
// Stanford files keep the systematic name, the symbol and a description in one column, in that order.
const LEADING_WORDS = /^\s*([^\s|,;]+)[\s|,;]+([^\s|,;]*)/;

/** @typedef {{hits: Set<number>, misses: string[]}} Found */

export class Finder {
  /** @param {string[][]} columns the ids and every annotation */
  constructor(columns) {
    this.columns = columns.map((texts) => texts.map((text) => text.toLowerCase()));
    const worded = this.columns.filter((texts) => texts.some((text) => LEADING_WORDS.test(text)));
    const words = (place) => worded.map((texts) => texts.map((text) => LEADING_WORDS.exec(text)?.[place]));
    /** What an item of a list may be, the surest first. */
    this.names = [this.columns, words(1), words(2)];
  }

  /**
   * A phrase matches anywhere in an id or an annotation. An item of a list must be a whole id or name.
   * @param {string} query
   * @returns {Found}
   */
  find(query) {
    const text = query.trim();
    const hits = text && !/[\n\t]/.test(query) ? this.#findPhrase(text.toLowerCase()) : new Set();
    if (hits.size) return { hits, misses: [] };
    const items = text.split(LIST_SEPARATOR.test(query) ? LIST_SEPARATOR : /\s+/);
    return this.#findItems(items.map((item) => item.trim().replace(QUOTES, "")).filter(Boolean));
  }

  #findPhrase(phrase) {
    const hits = new Set();
    for (const texts of this.columns) {
      for (let entry = 0; entry < texts.length; entry++) if (texts[entry].includes(phrase)) hits.add(entry);
    }
    return hits;
  }

  #findItems(items) {
    const missing = new Map(items.map((item) => [item.toLowerCase(), item]));
    const hits = new Set();
    for (const columns of this.names) {
      const wanted = new Set(missing.keys());
      const lengths = new Set([...wanted].map((item) => item.length)); // far quicker to look up than a text
      for (const names of wanted.size ? columns : []) {
        for (let entry = 0; entry < names.length; entry++) {
          if (!(lengths.has(names[entry]?.length) && wanted.has(names[entry]))) continue;
          hits.add(entry);
          missing.delete(names[entry]);
        }
      }
    }
    return { hits, misses: [...missing.values()] };
  }
}
