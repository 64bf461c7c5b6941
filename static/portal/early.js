// A button that is pressed before the page's modules have run is pressed again once they have.
// Otherwise the press would be lost, or a form that a script sends would be sent without it.
{
  const loading = new AbortController();
  let pressed;
  const hold = (event) => {
    const button = event.target.closest?.("button:not([data-theme-switch])");
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    pressed?.classList.remove("deferred");
    pressed = button;
    pressed.classList.add("deferred");
  };
  addEventListener("click", hold, { capture: true, signal: loading.signal });
  addEventListener("DOMContentLoaded", () => {
    loading.abort();
    pressed?.classList.remove("deferred");
    pressed?.click();
  });
}
