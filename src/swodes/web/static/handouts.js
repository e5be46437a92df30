// The dialog in which the GM sees a handout before any player does.
"use strict";

document.body.append(document.getElementById("journal-dialogs").content);

const handoutDialog = document.getElementById("handout-dialog");

// `part` names a picture in a book; with neither it nor `text`, the GM writes or uploads the handout.
function openHandoutDialog({ text = "", part = null } = {}) {
  const form = handoutDialog.querySelector("form");
  const preview = form.querySelector("img");
  form.reset();
  for (const field of form.querySelectorAll('[type="hidden"]')) field.value = part?.[field.name] ?? "";
  Object.assign(form.elements.text, { value: text, rows: part ? 1 : 8 });
  preview.removeAttribute("src");
  preview.hidden = !part;
  if (part) preview.src = `/handouts/part?${new URLSearchParams(part)}`;
  document.getElementById("handout-file").hidden = Boolean(text || part);
  document.getElementById("handout-audience").replaceChildren(document.querySelector("#audience-now > *").cloneNode(true));
  handoutDialog.showModal();
}

{
  const upload = async (file, fields, button) => {
    button.setAttribute("aria-busy", "true");
    try {
      const response = await fetch(`/handouts/upload?${fields}`, { method: "POST", body: file });
      toast(await response.text(), !response.ok);
      if (response.ok) handoutDialog.close();
    } catch {
      toast("The table did not answer. Try again.", true);
    }
    button.removeAttribute("aria-busy");
  };

  handoutDialog.addEventListener("swodes:send", (event) => {
    const { body, button } = event.detail;
    const [file] = handoutDialog.querySelector('[type="file"]').files;
    if (!file) return;
    event.preventDefault();
    upload(file, body, button);
  });

  document.addEventListener("swodes:sent", ({ detail: { ok, form } }) => ok && form?.closest("#handout-dialog, #note-dialog")?.close());
  document.addEventListener("click", ({ target }) => {
    if (target.id === "new-handout") openHandoutDialog();
    if (target.hasAttribute("data-closes")) target.closest("dialog").close();
  });
}
