// The list of spot filters. Any change to it is an "input" event of its form.

/** What is usual for each quality; a new filter is the first of these that is not in the list yet. */
const USUAL = {
  correlation: [">", "0.6"],
  "signal-over-background": [">", "1.5"],
  saturation: ["<", "10"],
  "red-over-background": [">", "1.5"],
  "green-over-background": [">", "1.5"],
  flag: ["=", "0"],
};

export class Filters {
  #list = document.getElementById("filters");
  #adder = document.getElementById("add-filter");

  /** @param {string[][]} conditions each a column, an operator and a value */
  constructor(conditions) {
    for (const condition of conditions) this.#add(condition);
    this.#adder.addEventListener("click", () => {
      const used = this.#conditions.map(([column]) => column);
      const column = Object.keys(USUAL).find((name) => !used.includes(name)) ?? "correlation";
      this.#add([column, ...USUAL[column]]).focus();
      this.#changed();
    });
  }

  /** Those that are filled in. */
  get texts() {
    return this.#conditions.filter((parts) => parts.every(Boolean)).map((parts) => parts.join(" "));
  }

  get #conditions() {
    return [...this.#list.children].map((item) =>
      [...item.children].slice(0, 3).map(({ value }) => value.trim()),
    );
  }

  #add(condition) {
    const item = document.getElementById("filter").content.firstElementChild.cloneNode(true);
    const [column, operator, value, remover] = item.children;
    [column.value, operator.value, value.value] = condition;
    column.addEventListener("input", () => {
      [operator.value, value.value] = Object.hasOwn(USUAL, column.value) ? USUAL[column.value] : [">", ""];
    });
    remover.addEventListener("click", () => {
      item.remove();
      this.#adder.focus();
      this.#changed();
    });
    this.#list.append(item);
    this.#showJoin();
    return column;
  }

  #showJoin() {
    document.getElementById("joining").hidden = this.#list.children.length < 2;
  }

  #changed() {
    this.#showJoin();
    this.#list.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
