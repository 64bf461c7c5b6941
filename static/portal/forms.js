// Forms that a script sends, and files that are dropped on the page.

/**
 * Runs `send` in place of submitting. A failure is shown in the form's alert; success closes its dialog.
 * @param {HTMLFormElement} form @param {(fields: Record<string, string>) => Promise<unknown> | void} send
 */
export function onSubmit(form, send) {
  const alert = form.querySelector("[role=alert]");
  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    [busy, alert.hidden] = [true, true];
    try {
      await send(Object.fromEntries(new FormData(form)));
      form.closest("dialog")?.close();
    } catch (error) {
      Object.assign(alert, { hidden: false, textContent: inWords(error) });
    }
    busy = false;
  });
}

/** `fetch` throws a TypeError when it cannot reach the server. @param {Error} error */
export const inWords = (error) =>
  error instanceof TypeError ? "The server is not answering." : error.message;

/**
 * The whole window takes a drop: a near miss would otherwise open the file in place of the portal.
 * @param {HTMLElement} zone has the class "over" meanwhile @param {(files: File[]) => void} take
 */
export function onDrop(zone, take) {
  const withFiles = (handle) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    handle?.([...event.dataTransfer.files]);
  };
  addEventListener("dragover", withFiles());
  addEventListener("dragleave", withFiles());
  addEventListener("drop", withFiles(take));
}
