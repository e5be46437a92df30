// Closes the form for a new countdown once the table has taken it.
"use strict";

document.addEventListener("swodes:sent", ({ detail: { ok, form } }) => ok && form.closest("#new-countdown")?.hidePopover?.());
