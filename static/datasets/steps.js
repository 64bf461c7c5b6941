// Adds, removes and reorders the steps of a recipe. Their order in the page is their order in the form.

import { refresh } from "./outlook.js";

const recipe = document.getElementById("recipe");
const menu = document.getElementById("add-step");

const BLANK = "step-to-be-added"; // the prefix of a blank step's fields
const USUAL_ORDER = recipe.dataset.usualOrder.split(" ");
const place = (step) => USUAL_ORDER.indexOf(step.dataset.step);

menu.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-add]");
  if (!button) return;
  const prefix = `step${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  const blank = button.nextElementSibling.innerHTML.replaceAll(BLANK, prefix);
  recipe.insertAdjacentHTML("beforeend", blank);
  const added = recipe.lastElementChild;
  [...recipe.children].find((step) => place(step) > place(added))?.before(added);
  menu.open = false;
  offerAnnotations();
  (added.querySelector(".field > [name]") ?? added.querySelector("button")).focus();
  refresh();
});

recipe.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-move], [data-remove]");
  if (!button) return;
  const step = button.closest("li");
  // The neighbour is what moves, so that the button keeps the focus.
  if (button.dataset.move === "up" && step.previousElementSibling) step.after(step.previousElementSibling);
  if (button.dataset.move === "down" && step.nextElementSibling) step.before(step.nextElementSibling);
  if ("remove" in button.dataset) {
    step.remove();
    menu.querySelector("summary").focus({ preventScroll: true });
  }
  refresh();
});

/** A step that works on genes or on arrays offers only the annotations of the one that is chosen. */
function offerAnnotations() {
  for (const option of recipe.querySelectorAll("option[data-side]")) {
    option.hidden = option.dataset.side !== option.closest("li").querySelector("[name$='-axis']").value;
  }
  for (const { parentElement: list, value } of recipe.querySelectorAll("option[hidden]:checked")) {
    list.selectedIndex = Math.max(
      0,
      [...list].findIndex((other) => !other.hidden && other.value === value),
    );
  }
}

recipe.addEventListener("input", offerAnnotations);
offerAnnotations();
