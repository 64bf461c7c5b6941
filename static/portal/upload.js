// The drop zone: sends the files as one upload, with a progress bar, then opens the dataset.

import { onDrop } from "./forms.js";
import { HEADERS, refusal } from "./http.js";

const zone = document.getElementById("upload");
const picker = zone.querySelector("input");
const busy = zone.querySelector("[data-busy]");
const bar = busy.querySelector("progress");
const status = busy.querySelector("[role=status]");
const complaint = zone.querySelector("[role=alert]");

/** @param {boolean} sending @param {string} [error] */
function show(sending, error = "") {
  zone.querySelector("[data-idle]").hidden = sending;
  busy.hidden = !sending;
  complaint.hidden = !error;
  complaint.textContent = error;
  picker.value = "";
}

/** XMLHttpRequest, because fetch tells nothing of an upload's progress. @param {File[]} files */
function upload(files) {
  if (!files.length || !busy.hidden) return;
  if (files.reduce((sum, file) => sum + file.size, 0) > Number(zone.dataset.maxBytes)) {
    show(false, zone.dataset.tooLarge);
    return;
  }
  const form = new FormData();
  for (const file of files) form.append("file", file);

  const sending = new XMLHttpRequest();
  sending.open("POST", zone.dataset.url);
  sending.responseType = "json";
  for (const [name, value] of Object.entries(HEADERS)) sending.setRequestHeader(name, value);
  sending.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  sending.upload.onload = () => bar.removeAttribute("value");
  sending.onabort = () => show(false);
  sending.onerror = () =>
    show(false, "The upload broke off. Check the connection, and choose files rather than a folder.");
  sending.onload = () => {
    if (sending.status < 300) location.assign(`${sending.response.page}?new`);
    else show(false, refusal(sending.status, sending.response).message);
  };
  busy.querySelector("button").onclick = () => sending.abort();

  status.textContent = `Uploading ${files.length === 1 ? files[0].name : `${files.length} files`}`;
  bar.value = 0;
  show(true);
  sending.send(form);
}

picker.addEventListener("change", () => upload([...picker.files]));
upload([...picker.files]); // on a slow network, they can be chosen before this script has come
onDrop(zone, upload);
document.querySelector("#paste form")?.addEventListener("submit", () => {
  const [text, name] = ["pasted", "pasted-name"].map((id) => document.getElementById(id).value);
  upload([new File([text], `${name}.txt`)]);
});
// A table pasted on the page itself never goes through a text box, which would choke on a genome.
addEventListener("paste", ({ target, clipboardData }) => {
  if (target.closest?.("input, textarea, dialog")) return;
  const text = clipboardData.getData("text/plain");
  upload(text.trim().includes("\n") ? [new File([text], "Pasted table.txt")] : []);
});
addEventListener("pageshow", ({ persisted }) => persisted && show(false));
