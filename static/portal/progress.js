// Shows a job's stage while it runs, and reloads the page when it has ended.

import { Refusal, request } from "./http.js";

const panel = document.querySelector("[data-follows]");
const bar = panel.querySelector("progress");
const stage = panel.querySelector("[data-stage]");

/** @param {string} text @param {number | null} share */
function show(text, share) {
  if (stage.textContent !== text) stage.textContent = text; // a screen reader would repeat it
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

async function look() {
  try {
    const job = await (await request(panel.dataset.follows)).json();
    if (job.state !== "queued" && job.state !== "running") return location.reload();
    const waiting = job.state === "queued" && performance.now() > 1000;
    show(waiting ? "Waiting for a worker" : job.stage || "Starting", job.share);
  } catch (error) {
    if (error instanceof Refusal && error.status < 500) return show(error.message, null);
    show("The server is not answering. Still trying…", null);
  }
  // Often at first, so that a quick job is seen at once; the wait stays a small share of the time taken.
  setTimeout(look, Math.min(Math.max(performance.now() / 25, 80), 1500));
}

look();
