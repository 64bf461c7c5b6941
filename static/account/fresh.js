// A page that shows a new token or link is the answer to a form. Reloading it must not make another.

history.replaceState(null, "", document.getElementById("fresh").dataset.page);
