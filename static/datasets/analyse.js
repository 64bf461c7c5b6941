// The Analyse page.

import "./steps.js";
import "./picking.js";
import "./recipes.js";
import { refresh } from "./outlook.js";

const explain = document.getElementById("explain");
explain.addEventListener("click", () => {
  explain.ariaPressed = String(document.getElementById("selection").classList.toggle("explained"));
});

const wrong = document.querySelector("[aria-invalid=true]");
wrong?.closest("details")?.setAttribute("open", "");
wrong?.focus();
refresh();
