/** Buttons and dialogs that ask the portal for something: one request at a time, and a refusal shown in place. */

import { part } from "./dom.js";

/**
 * Closes the form's dialog once `send` has succeeded.
 * @param {string} name the form's part
 * @param {(fields: HTMLFormControlsCollection) => Promise<unknown>} send
 */
export function onSubmit(name, send) {
  const form = part(name);
  const [alert, button] = [form.querySelector("[role=alert]"), form.querySelector(".primary")];
  form.addEventListener("input", () => (alert.hidden = true));
  form.closest("dialog").addEventListener("close", () => (alert.hidden = true));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    alert.hidden = true;
    await whileBusy(
      button,
      () => send(form.elements).then(() => form.closest("dialog").close()),
      (error) => Object.assign(alert, { hidden: false, textContent: error.message }),
    );
  });
}

/** @param {string} name the button's part @param {import("./model.js").Model} model @param {() => Promise<unknown>} send */
export function onPress(name, model, send) {
  part(name).addEventListener("click", () => whileBusy(part(name), send, (error) => model.fail(error)));
}

// The button is not disabled meanwhile, since that would take the keyboard's focus from it.
async function whileBusy(button, send, onError) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  await send().catch(onError);
  button.ariaBusy = "false";
}
