// What every page does: menus close as one expects, and buttons open and close dialogs.

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", ({ target }) => {
  const opener = target.closest?.("[data-opens]");
  for (const menu of openMenus()) {
    if (opener || !menu.contains(target)) menu.open = false;
  }
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  target.closest?.("[data-closes]")?.closest("dialog").close();
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
