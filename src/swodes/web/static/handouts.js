// The dialogs in which the GM sees a handout or a portrait before any player does.
"use strict";

document.body.append(document.getElementById("journal-dialogs").content);

const handoutDialog = document.getElementById("handout-dialog");

// `part` names a picture in a book. The form will send it, and shows it meanwhile.
function showPart(form, part) {
  const preview = form.querySelector("img");
  for (const field of form.querySelectorAll('[type="hidden"]')) field.value = part?.[field.name] ?? "";
  preview.removeAttribute("src");
  preview.hidden = !part;
  if (part) preview.src = `/handouts/part?${new URLSearchParams(part)}`;
}

function openPortraitDialog(part, page) {
  const dialog = document.getElementById("portrait-dialog");
  const menu = dialog.querySelector("select");
  showPart(menu.form, part);
  menu.replaceChildren();
  htmx.ajax("GET", `/portraits/part?${new URLSearchParams({ book: part.book, page })}`, { source: dialog, target: menu });
  dialog.showModal();
}

// With neither `part` nor `text`, the GM writes or uploads the handout.
function openHandoutDialog({ text = "", part = null } = {}) {
  const form = handoutDialog.querySelector("form");
  form.reset();
  showPart(form, part);
  Object.assign(form.elements.text, { value: text, rows: part ? 1 : 8 });
  document.getElementById("handout-file").hidden = Boolean(text || part);
  document.getElementById("handout-audience").replaceChildren(document.querySelector("#audience-now > *").cloneNode(true));
  handoutDialog.showModal();
}

{
  handoutDialog.addEventListener("swodes:send", async (event) => {
    const { body, button } = event.detail;
    const [file] = handoutDialog.querySelector('[type="file"]').files;
    if (!file) return;
    event.preventDefault();
    if (await uploadPicture(`/handouts/upload?${body}`, file, button)) handoutDialog.close();
  });

  document.addEventListener("swodes:sent", ({ detail: { ok, form } }) => ok && form?.closest("#handout-dialog, #note-dialog, #portrait-dialog")?.close());
  document.addEventListener("click", ({ target }) => {
    if (target.id === "new-handout") openHandoutDialog();
    if (target.hasAttribute("data-closes")) target.closest("dialog").close();
  });
}
