// Shows what the form would do, as the user types. One question is out at a time, and only an answer to
// the form as it now stands is shown.

import { counted } from "../plots/dom.js";
import { histogram } from "../plots/histogram.js";
import { inWords } from "../portal/forms.js";
import { request } from "../portal/http.js";

const form = document.getElementById("plan");
const [total, complaint, notes] = ["outlook", "refusal", "method-notes"].map((id) =>
  document.getElementById(id),
);
const touched = new Set([...form.querySelectorAll("[aria-invalid=true]")].map(({ name }) => name));

let asking = null;
let stale = false;
let justRefused = !complaint.hidden; // why Run was refused stays until something is changed

/** Resolves to the answer for the form as it stands, or to null if there is none. */
export function refresh() {
  stale = true;
  asking ??= ask();
  return asking;
}

async function ask() {
  form.classList.add("asking");
  let answer = null;
  try {
    while (stale) {
      stale = false;
      const body = new URLSearchParams(new FormData(form));
      answer = await (await request(form.dataset.preview, { method: "POST", body })).json();
    }
    show(answer);
  } catch (error) {
    answer = null;
    say(complaint, inWords(error));
  }
  form.classList.remove("asking");
  asking = null;
  return answer;
}

/** @param {HTMLElement} place @param {string | null | undefined} text */
function say(place, text) {
  const sentence = text ? text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".") : "";
  if (place.textContent !== sentence) place.textContent = sentence; // a screen reader would repeat it
  place.hidden = !text;
}

function show(answer) {
  const { problems, genes, arrays, estimated, query } = answer;
  let before = { arrays: Number(form.dataset.arrays) };
  form.querySelectorAll("#recipe > li").forEach((step, i) => {
    showStep(step, answer.steps[i], before, answer.left_out.includes(i), problems[step.dataset.prefix]);
    before = answer.steps[i] ?? before;
  });
  for (const field of form.querySelectorAll(".field > [name]")) {
    // A field that has yet to be filled in is no mistake.
    const problem = touched.has(field.name) || field.value ? problems[field.name] : null;
    field.ariaInvalid = problem ? "true" : null;
    const place = document.getElementById(`${field.id}-error`);
    if (place) say(place, problem);
  }
  const known = answer.recipe && genes !== null;
  total.textContent = known
    ? `${estimated ? "About " : ""}${counted(genes, "gene")} × ${counted(arrays, "array")}`
    : "";
  const refused = answer.steps.findIndex((step) => step?.refusal);
  const begun = [...touched].some((name) => name.startsWith("params-"));
  const reason = refused >= 0 ? `Step ${refused + 1} stops the recipe` : answer.refusal;
  if (!justRefused) say(complaint, reason ?? (begun && problems.params));
  justRefused = false;
  say(notes, answer.notes.join(" "));
  // So that reloading, or coming back from a result, finds the form as it was.
  if (query) history.replaceState(null, "", `?${query}`);
}

function showStep(step, found, before, leftOut, problem) {
  const part = (name) => step.querySelector(`[data-${name}]`);
  const left = [];
  if (Number.isInteger(found?.genes)) {
    left.push(`${found.estimated ? "about " : ""}${counted(found.genes, "gene")}`);
    if (found.arrays !== before.arrays) left.push(counted(found.arrays, "array"));
  }
  part("left").textContent = leftOut ? "not used by this method" : left.join("\n");
  step.classList.toggle("left-out", leftOut);
  step.classList.toggle("refused", Boolean(found?.refusal));
  say(
    part("refusal"),
    problem ?? found?.refusal?.replace(/^Step \d+ \(.*?\): /, "").replace(/^leaves/, "This leaves"),
  );
  say(part("notes"), found?.refusal ? "" : found?.notes.join(" "));

  // While a value is half typed, the last histogram stays, so that the page does not jump.
  const plot = part("histogram");
  plot.classList.toggle("outdated", !found);
  if (found) plot.hidden = !found.histogram;
  if (!found?.histogram) return;
  const [low, high = Infinity] = found.histogram.thresholds;
  const kept = step.dataset.step === "clip" ? undefined : (value) => value >= low && value <= high;
  histogram(plot, { ...found.histogram, kept, height: 120 });
}

form.addEventListener("input", ({ target }) => {
  touched.add(target.name ?? "");
  refresh();
});
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
