// Adds, removes and reorders the steps of a recipe. Their order in the page is their order in the form.

const recipe = document.getElementById("recipe");
const menu = document.getElementById("add-step");

menu.addEventListener("click", ({ target }) => {
  const blank = target.closest("[data-add]")?.nextElementSibling;
  if (!blank) return;
  const prefix = `step${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  recipe.insertAdjacentHTML("beforeend", blank.innerHTML.replaceAll("NEW", prefix));
  menu.open = false;
  const added = recipe.lastElementChild;
  (added.querySelector(".field > [name]") ?? added.querySelector("button")).focus();
});

recipe.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const step = button.closest("li");
  // The neighbour is what moves, so that the button keeps the focus.
  if (button.dataset.move === "up" && step.previousElementSibling) step.after(step.previousElementSibling);
  if (button.dataset.move === "down" && step.nextElementSibling) step.before(step.nextElementSibling);
  if ("remove" in button.dataset) {
    step.remove();
    menu.querySelector("summary").focus();
  }
});

document.querySelector("[aria-invalid=true]")?.focus();
