// A sample sheet or gene table. Every change is saved at once, one after another.

import { formatNumber } from "../plots/dom.js";
import { inWords, onDrop, onSubmit } from "../portal/forms.js";
import { request } from "../portal/http.js";
import { grid } from "./grid.js";
import { showPairing } from "./pairing.js";

const page = document.getElementById("sheet");
const { url, noun } = page.dataset;
const [status, complaint, undo, picker] = ["saved", "complaint", "undo", "sheet-file"].map((id) =>
  document.getElementById(id),
);
const changing = document.getElementById("change-column");

let sheet;
let queue = Promise.resolve();
let unsaved = 0;
let undoable = undo.hidden ? 0 : 1;

const cells = grid(document.getElementById("cells"), {
  noun,
  save: (edit) => shown(change(edit, Boolean(edit.add?.length))),
  openColumn(heading) {
    changing.querySelector("input").value = changing.dataset.heading = heading;
    changing.showModal();
  },
});

async function load() {
  sheet = await (await request(url)).json();
  document.getElementById("no-columns").hidden = sheet.columns.length > 0 || sheet.unused.length > 0;
  cells.show(sheet);
  showPairing(sheet, noun, (edit) => shown(change(edit)));
}

/** Waits its turn. After a failure, the page goes back to what the server has. */
function inTurn(send, reload = true, steps = 1) {
  unsaved += 1;
  status.textContent = "Saving…";
  const done = queue.then(async () => {
    try {
      await send();
      undoable += steps;
      undo.hidden = undoable < 1;
      if (reload) await load();
      complaint.hidden = true;
      status.textContent = unsaved > 1 ? "Saving…" : "Saved";
    } catch (error) {
      status.textContent = "Not saved";
      await load();
      throw error;
    } finally {
      unsaved -= 1;
    }
  });
  queue = done.catch(() => {});
  return done;
}

const change = (edit, reload) =>
  inTurn(() => request(url, { method: "PATCH", json: { reading: sheet.reading, ...edit } }), reload);

async function upload(file) {
  const body = new FormData();
  body.append("file", file);
  await inTurn(() => request(url, { method: "POST", body }));
  if (!sheet.unmatched.length) status.textContent = `Matched all ${formatNumber(sheet.ids.length)} ${noun}`;
}

/** For work that has no form to show its failure in. @param {Promise<unknown>} work */
const shown = (work) =>
  work.catch((error) => Object.assign(complaint, { hidden: false, textContent: inWords(error) }));

picker.addEventListener("change", () => shown(upload(picker.files[0])).then(() => (picker.value = "")));
onDrop(page, (files) => files.forEach((file) => void shown(upload(file))));
onSubmit(document.querySelector("#paste-sheet form"), ({ text }) =>
  upload(new File([text], "The pasted table")),
);
onSubmit(document.querySelector("#add-column form"), async ({ name }) => {
  await change({ add: [name] });
  document.getElementById("add-column").close();
  document.querySelector("#add-column form").reset();
  cells.focusLastColumn();
});
onSubmit(changing.querySelector("form"), ({ name }) =>
  change({ rename: { [changing.dataset.heading]: name } }),
);
changing.querySelector("[data-delete]").onclick = () => shown(change({ remove: [changing.dataset.heading] }));
undo.onclick = () =>
  shown(inTurn(() => undoable > 0 && request(page.dataset.undo, { method: "POST" }), true, -1));

addEventListener("beforeunload", (event) => {
  document.activeElement.blur(); // which saves the cell that is being typed in
  if (unsaved) event.preventDefault();
});
shown(load());
