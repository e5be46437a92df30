// Sends every form that posts, through the outbox. A double tap is sent once.
"use strict";

const DOUBLE_TAP = 500;

// Fields that someone has changed and not yet sent. A refresh leaves them alone.
const unsent = new WeakSet();
document.addEventListener("input", (event) => unsent.add(event.target));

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

  // A form marked data-clears is emptied as it is sent, so that the next thing can be typed during a cut.
  // This returns a function that gives the text back, unless something else has been typed by then.
  const clear = (form, typed) => {
    const held = [...typed].map((field) => ({ field, value: field.value, checked: field.checked }));
    form.reset();
    return () => {
      if ([...form.elements].some((field) => unsent.has(field) && field.value)) return;
      for (const { field, ...values } of held) Object.assign(field, values).dispatchEvent(new Event("input", { bubbles: true }));
    };
  };

  // The requests of each button that have no answer yet. Pressing it again sends only something new.
  const unanswered = new WeakMap();
  const setUnanswered = (button, requests) => {
    if (!button) return;
    unanswered.set(button, requests);
    if (requests.length) button.setAttribute("aria-busy", "true");
    else button.removeAttribute("aria-busy");
  };

  const send = async (form, button) => {
    const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.append(button.name, button.value);
    if (button?.dataset.note) body.append("note", button.dataset.note);
    const clears = form.hasAttribute("data-clears");
    const request = `${url} ${body}`;
    const earlier = unanswered.get(button) ?? [];
    const isNew = earlier.length && (clears ? [...form.elements].some((field) => unsent.has(field)) : earlier.at(-1) !== request);
    if (button?.hasAttribute("aria-busy") && !isNew) return;
    // The table refuses a roll that reaches it in a later round than the one in which it was tapped.
    const moment = (host ?? window).document.getElementById("moment")?.dataset.mark;
    if (moment) body.append("moment", moment);
    if (!form.dispatchEvent(new CustomEvent("swodes:send", { bubbles: true, cancelable: true, detail: { url, body, button } }))) return;
    // The saved values may come back on the stream before this request is answered.
    const typed = new Set([...form.elements].filter((field) => unsent.delete(field)));
    const giveBack = clears ? clear(form, typed) : null;
    setUnanswered(button, [...earlier, request]);
    const saved = await post(url, body);
    setUnanswered(button, unanswered.get(button)?.slice(1));
    if (giveBack) {
      if (!saved) giveBack();
    } else if (saved ? form.hasAttribute("data-keep") : !form.hasAttribute("data-autosave")) {
      for (const field of typed) unsent.add(field);
    } else if (!saved && [...form.elements].every((field) => field.matches("select"))) {
      form.reset(); // a refused choice must not go on showing
    }
    (form.isConnected ? form : document).dispatchEvent(new CustomEvent("swodes:sent", { bubbles: true, detail: { ok: saved, button, form, body } }));
  };

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (form.getAttribute("method") !== "post") {
      const turnsAFrame = host && form.matches(".pager");
      if (turnsAFrame || !form.hasAttribute("action")) event.preventDefault();
      if (turnsAFrame) host.playScreen.open(`${form.action}?${new URLSearchParams(new FormData(form))}`, window);
      return;
    }
    event.preventDefault();
    if (!isSecondTap()) send(form, submitter);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.dataset.fills && target.files[0]) {
      fill(target.form.elements[target.dataset.fills], target.files[0]);
    } else if (target.form?.hasAttribute("data-autosave")) {
      send(target.form, null);
    }
  });

  document.addEventListener("click", ({ target }) => {
    const step = target.closest("[data-step]");
    if (!step) return;
    const field = step.parentElement.querySelector("input");
    field.value = Math.max(0, Number(field.value) + Number(step.dataset.step)) || "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // The table decodes the file, so that it reads the same here as on the command line.
  const fill = async (field, file) => {
    try {
      const response = await fetch("/text", { method: "POST", body: file, headers: { "Content-Type": "application/octet-stream" } });
      const text = await response.text();
      if (!response.ok) return toast(response.headers.has("X-Campaign") ? text : "The table did not answer. Try again.", true);
      field.value = text;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    } catch {
      toast("The table did not answer. Choose the file again.", true);
    }
  };

  document.addEventListener("click", async ({ target }) => {
    const text = target.closest("[data-copies]")?.parentElement.querySelector(".link");
    if (!text) return;
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(text.textContent);
      toast("Copied.");
    } catch {
      toast("It is selected. Copy it as you would any text."); // an unencrypted page has no clipboard
    }
  });

  // A menu closes on any click but one on its own heading, and on Escape.
  const closeMenus = (except) => {
    for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
  };
  document.addEventListener("click", ({ target }) => closeMenus(target.closest(".menu > summary")?.parentElement));
  addEventListener("blur", () => closeMenus());
  document.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape") return;
    target.closest(".menu[open]")?.querySelector("summary").focus();
    closeMenus();
  });

  // On the Play screen a key works wherever the focus is, and the page that has the focus comes first.
  const controlFor = (key) => {
    const wanted = `[data-key="${CSS.escape(key)}"]`;
    const inFrame = (page) => page?.querySelector(`main ${wanted}`);
    if (document.querySelector("#which-way[open]")) return null;
    if (!host) return document.querySelector(wanted) ?? inFrame(window.playScreen?.frontPage());
    return inFrame(document) ?? (document.querySelector("dialog[open]") ? null : host.document.querySelector(wanted));
  };
  document.addEventListener("keydown", (event) => {
    const isTick = event.target.matches("[type=checkbox], [type=radio]") && !event.key.startsWith("Arrow");
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target.matches("input, select, textarea") && !isTick)) return;
    const control = controlFor(event.key);
    if (!control) return;
    event.preventDefault();
    if (control.matches("input")) control.focus();
    else control.click();
  });
}
