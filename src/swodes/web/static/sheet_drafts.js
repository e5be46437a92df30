// Keeps what is typed in a form or a field marked data-draft until the table has saved it, so that it
// outlasts Back, a reload and a closed tab. Its fields need ids. The mark's value tells namesakes apart.
"use strict";

// A table of values in the browser's storage. Where that is full or forbidden, they last for this page.
function storedTable(storage, name) {
  const key = `${document.body.dataset.campaign} ${name}`;
  let fallback = null;
  const read = () => {
    try {
      return fallback ?? JSON.parse(window[storage].getItem(key)) ?? {};
    } catch {
      return {};
    }
  };
  const set = (id, value) => {
    const table = { ...read(), [id]: value };
    try {
      window[storage].setItem(key, JSON.stringify(table));
    } catch {
      fallback = JSON.parse(JSON.stringify(table));
    }
  };
  return { get: (id) => read()[id], entries: () => Object.entries(read()), set, delete: (id) => set(id, undefined) };
}

{
  const drafts = storedTable("localStorage", "drafts");
  const markOf = (field) => (field.id && field.form && field.type !== "file" ? field.closest("[data-draft]") : null);
  const keyOf = (field) => [location.pathname, markOf(field).dataset.draft, field.id].join(" ");
  const keptIn = (form) => [...form.elements].filter(markOf);
  const isTick = (field) => field.type === "checkbox";

  document.addEventListener("input", ({ target: field }) => {
    if (!markOf(field)) return;
    drafts.set(keyOf(field), { value: isTick(field) ? field.checked : field.value });
  });

  // A draft is forgotten once the request that carried it is confirmed, which may be on a later page.
  document.addEventListener("swodes:send", ({ target: form, detail }) => {
    for (const key of keptIn(form).map(keyOf)) if (drafts.get(key)) drafts.set(key, { ...drafts.get(key), sentTo: detail.url });
  });
  document.addEventListener("swodes:answered", ({ detail }) => {
    for (const [key, { value, sentTo }] of drafts.entries()) if (sentTo === detail.url) drafts.set(key, detail.ok ? undefined : { value });
  });

  document.addEventListener("click", ({ target }) => {
    const form = target.closest("[data-discards]")?.form;
    if (!form) return;
    for (const field of keptIn(form)) drafts.delete(keyOf(field));
    location.reload();
  });

  // After htmx has started, so that a form which follows its own input hears of it.
  addEventListener("load", () => {
    for (const field of [...document.forms].flatMap(keptIn)) {
      const draft = drafts.get(keyOf(field));
      if (draft?.sentTo && field.form.hasAttribute("data-clears")) continue; // it is on its way, and would be added twice
      if (!draft || draft.value === (isTick(field) ? field.checked : field.value)) continue;
      field[isTick(field) ? "checked" : "value"] = draft.value;
      field.closest("details")?.setAttribute("open", "");
      field.dispatchEvent(new Event("input", { bubbles: true }));
      drafts.set(keyOf(field), draft);
    }
  });
}

// An edit of a sheet may be refused after its editor has been left. The editor lists it when it is next opened.
document.addEventListener("swodes:answered", ({ detail: { url, body, ok, text } }) => {
  if (ok || !/^\/cast\/\w+\/edit$/.test(url)) return;
  const { field, label, value } = Object.fromEntries(new URLSearchParams(body));
  storedTable("sessionStorage", `refused ${url}`).set(field, { label, value, why: text });
  if (!host && !everyPage().some((page) => page.getElementById("editor"))) toast(`Your edit of ${label} was not saved. ${text} That sheet’s Edit still lists it.`, true);
});
