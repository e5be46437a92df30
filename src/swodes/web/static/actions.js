// Sends every form that posts. A double tap is sent once, and a retry carries the same request id.
"use strict";

const DOUBLE_TAP = 500;
const RETRY_WAITS = [300, 1000, 2500];

function toast(text, bad = false) {
  const line = Object.assign(document.createElement("p"), { textContent: text, className: bad ? "bad" : "" });
  line.onclick = () => line.remove();
  document.getElementById("toast").replaceChildren(line);
  setTimeout(() => line.remove(), (bad ? 6000 : 2000) + 40 * text.length);
}

function newRequestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

// What has been sent and may not have arrived. Sent again, it keeps its id.
const unanswered = new Map();

// Resolves to true once the table has saved the action.
async function post(url, body) {
  const action = `${url} ${body}`;
  if (!unanswered.has(action)) unanswered.set(action, newRequestId());
  const headers = { "X-Request-Id": unanswered.get(action) };
  for (const wait of [...RETRY_WAITS, 0]) {
    try {
      const response = await fetch(url, { method: "POST", body, headers });
      const text = await response.text();
      unanswered.delete(action);
      if (text) toast(text, !response.ok);
      else document.querySelector("#toast .bad")?.remove();
      if (response.headers.has("X-Go-To")) location.assign(response.headers.get("X-Go-To"));
      return response.ok;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
  toast("The table did not answer. Try again: it will not count twice.", true);
  return false;
}

{
  let click = null;
  let last = null;
  document.addEventListener("click", (event) => (click = event), true);

  // The first tap may have put another button under the finger, so a second is known by its place alone.
  // Keys are pressed on purpose, however fast; only a finger bounces.
  const isSecondTap = () => {
    if (!click?.detail) return false;
    if (last && click.timeStamp - last.timeStamp < DOUBLE_TAP && Math.hypot(click.x - last.x, click.y - last.y) < 24) return true;
    last = click;
    return false;
  };

  const send = async (form, button) => {
    const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.append(button.name, button.value);
    if (button?.dataset.note) body.append("note", button.dataset.note);
    if (!form.dispatchEvent(new CustomEvent("swodes:send", { bubbles: true, cancelable: true, detail: { url, body, button } }))) return;
    const tray = typeof trayFields === "function" && form.hasAttribute("data-tray") && !button?.hasAttribute("data-no-tray");
    if (tray) for (const [name, value] of trayFields()) if (!body.has(name)) body.append(name, value);
    // The saved values may come back on the stream before this request is answered.
    const typed = new Set([...form.elements].filter((field) => unsent.delete(field)));
    button?.setAttribute("aria-busy", "true");
    const saved = await post(url, body);
    button?.removeAttribute("aria-busy");
    if (saved ? form.hasAttribute("data-keep") : !form.hasAttribute("data-autosave")) {
      for (const field of typed) unsent.add(field);
    }
    if (saved && tray) clearTray(button);
    (form.isConnected ? form : document).dispatchEvent(new CustomEvent("swodes:sent", { bubbles: true, detail: { ok: saved, button, form, body } }));
    if (saved && form.hasAttribute("data-clears")) form.reset();
  };

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (form.getAttribute("method") !== "post") {
      if (!form.hasAttribute("action")) event.preventDefault();
      return;
    }
    event.preventDefault();
    if (!isSecondTap() && !submitter?.hasAttribute("aria-busy")) send(form, submitter);
  });

  document.addEventListener("change", async ({ target, handled }) => {
    if (handled) return;
    if (target.dataset.fills && target.files[0]) {
      const field = target.form.elements[target.dataset.fills];
      field.value = await textOf(target.files[0]);
      unsent.add(field);
    } else if (target.dataset.path) {
      saveField(target);
    } else if (target.form?.hasAttribute("data-autosave")) {
      send(target.form, null);
    }
  });

  // A field of a sheet is saved alone, with what it held before, so that nobody's change is overwritten.
  let saving = Promise.resolve();
  const saveField = (field) => {
    const { path, item = "" } = field.dataset;
    const body = new URLSearchParams({ path, item, value: field.value });
    if (field.type === "checkbox") body.set("value", field.checked ? "on" : "");
    else if (field.tagName !== "SELECT") body.set("was", field.defaultValue);
    const url = field.closest("[data-edits]").dataset.edits;
    saving = saving.then(async () => {
      const saved = await post(url, body);
      if (saved) toast("Saved.");
      if (saved && body.has("was")) field.defaultValue = body.get("value");
      if (!unanswered.size && (field.type === "checkbox" || field.value === body.get("value"))) unsent.delete(field);
      refresh();
    });
  };

  document.addEventListener("click", ({ target }) => {
    const step = target.closest("[data-step]");
    if (!step) return;
    const field = step.parentElement.querySelector("input");
    field.value = Math.max(0, Number(field.value) + Number(step.dataset.step)) || "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });

  const textOf = async (file) => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
    try {
      return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
    } catch {
      return new TextDecoder("windows-1252").decode(bytes);
    }
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
    const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
    if (!control) return;
    event.preventDefault();
    if (control.matches("input")) control.focus();
    else control.click();
  });
}
