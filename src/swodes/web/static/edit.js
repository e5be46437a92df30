// The sheet's editor. Each field is saved alone as it is left, with what it held before, so that nobody's
// change is overwritten. What is being typed, and what was refused, stay in this tab's storage.
"use strict";

{
  const url = document.getElementById("editor").dataset.edits;
  const typing = storedTable("sessionStorage", `typing ${url}`);
  const refused = storedTable("sessionStorage", `refused ${url}`);
  const notices = document.getElementById("refused");
  let unseenRefusal = false;
  let leaving = false;
  let uploads = 0;

  const isField = (node) => node.matches?.("#editor [data-path]");
  const isText = (field) => field.type === "text" || field.type === "textarea";
  const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "on" : "") : field.value);
  const queued = (to) => waiting().filter((one) => one.url.startsWith(to)).map((one) => new URLSearchParams(one.body));
  const isQueued = (id) => queued(url).some((body) => body.get("field") === id);

  const show = (field, value, was) => {
    if (isText(field)) field.defaultValue = was;
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
    unsent.add(field);
  };

  const showRefusals = () => {
    const make = (tag, properties, ...children) => {
      const node = Object.assign(document.createElement(tag), properties);
      node.append(...children);
      return node;
    };
    const lines = refused.entries().map(([id, { label, value, why }]) => {
      const dismiss = () => (refused.delete(id), showRefusals());
      const words = make("p", {}, `Not saved: ${label}. ${why}`, make("samp", {}, value));
      return make("div", { className: "notice bad" }, words, make("button", { className: "small", onclick: dismiss }, "Dismiss"));
    });
    notices.replaceChildren(...lines);
  };

  const refuse = (id, label, value, why) => {
    refused.set(id, { label, value, why });
    unseenRefusal = true;
    showRefusals();
  };

  const save = (field) => {
    if (isText(field) && !typing.get(field.id)) return;
    typing.delete(field.id);
    const { path, row, label } = field.dataset;
    const body = new URLSearchParams({ path, row, label, field: field.id, value: valueOf(field) });
    if (isText(field)) {
      if (field.value === field.defaultValue) return release(field);
      body.set("was", field.defaultValue);
      field.defaultValue = field.value;
    }
    post(url, body);
  };

  // Once nothing of this person's is pending in a field, it follows the table again.
  const release = (field) => {
    if (field && !typing.get(field.id) && !isQueued(field.id)) unsent.delete(field);
    refresh();
  };

  const leaveIfSaved = () => {
    if (!leaving || uploads || queued(url.replace(/edit$/, "")).length) return;
    leaving = false;
    const { href } = document.getElementById("done");
    if (unseenRefusal && refused.entries().length) {
      unseenRefusal = false;
      toast("Something was not saved. Mend it, or press Done again to leave it.", true);
    } else if (host) {
      host.playScreen.open(href, window);
    } else {
      location.assign(href);
    }
  };

  document.addEventListener("input", ({ target: field }) => {
    leaving = false;
    if (isField(field) && isText(field)) typing.set(field.id, { value: field.value, was: field.defaultValue, label: field.dataset.label });
    if (field.matches("input.value")) field.size = field.value.length + 2; // for browsers without field-sizing
  });

  // A text field also reports a change when a refresh moves it, or the window loses focus, in mid-word.
  document.addEventListener("change", ({ target: field }) => isField(field) && !isText(field) && save(field));
  document.addEventListener("focusout", ({ target: field }) => {
    if (frameElement?.closest("[hidden]")) return; // Back has closed it, which is like leaving the page
    if (isField(field) && isText(field)) queueMicrotask(() => field.isConnected && document.activeElement !== field && save(field));
  });
  document.addEventListener("keydown", (event) => {
    const { target: field, key, isComposing } = event;
    if (key === "Escape" && !isComposing && isField(field) && field.type === "text") {
      field.value = field.defaultValue;
      save(field);
      field.blur();
    }
    if (key !== "Enter" || isComposing || !isField(field) || field.getAttribute("enterkeyhint") !== "done") return;
    event.preventDefault();
    save(field);
  });

  // A number is typed over, not added to, so the first tap selects it.
  let focusedBeforeTap = null;
  document.addEventListener("pointerdown", () => (focusedBeforeTap = document.activeElement));
  document.addEventListener("click", ({ target }) => {
    if (target.matches("#editor :is(.level, .figure, .counter)") && target !== focusedBeforeTap) target.select();
    if (target.closest("[data-picks-portrait]")) document.getElementById("portrait-file").click();
  });

  document.addEventListener("change", async ({ target: chooser }) => {
    if (chooser.id !== "portrait-file" || !chooser.files.length) return;
    const [file] = chooser.files;
    chooser.value = ""; // so that the same file can be chosen again
    uploads++;
    if (!(await uploadPicture(chooser.dataset.uploads, file, document.getElementById("pick-portrait")))) leaving = false;
    uploads--;
    leaveIfSaved();
  });

  // Half a note does no harm, so it is sent when the page is left. Half a number is only listed as not saved.
  const saveNotes = () => document.querySelectorAll("#editor textarea").forEach(save);
  document.addEventListener("visibilitychange", () => document.hidden && saveNotes());
  addEventListener("pagehide", saveNotes);

  // A refused line returns to its box to be mended. If the box is in use again, it is listed as not saved.
  const giveBackLine = ({ url: action, body, text }) => {
    const box = [...document.forms].find((form) => form.matches("[data-draft]") && form.getAttribute("action") === action)?.elements.name;
    if (!box) return;
    const line = new URLSearchParams(body).get("name");
    if (box.value) return refuse(`${box.id} ${line}`, box.getAttribute("aria-label"), line, text);
    box.value = line;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };

  document.addEventListener("swodes:answered", ({ detail }) => {
    if (detail.url === url) {
      const body = new URLSearchParams(detail.body);
      const field = document.getElementById(body.get("field"));
      if (detail.ok) {
        toast("Saved.");
        refused.delete(body.get("field"));
        showRefusals();
      } else {
        unseenRefusal = true; // sheet_drafts.js has listed it
        showRefusals();
        if (body.has("was") && field?.defaultValue === body.get("value")) field.defaultValue = body.get("was");
      }
      release(field);
    } else if (!detail.ok) {
      leaving = false;
      giveBackLine(detail);
    }
    leaveIfSaved();
  });

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#done")) return;
    event.preventDefault();
    document.querySelectorAll("#editor [data-path]").forEach((field) => isText(field) && save(field));
    for (const form of document.querySelectorAll("#editor form[data-draft]")) {
      if (form.elements.name.value.trim()) form.requestSubmit();
    }
    leaving = true;
    leaveIfSaved();
  });

  const reportLostRows = () => {
    for (const [id, { value, label }] of typing.entries()) {
      if (document.getElementById(id)) continue;
      typing.delete(id);
      refuse(id, label, value, "Someone has just removed its row.");
    }
  };
  new MutationObserver(reportLostRows).observe(document.getElementById("editor"), { childList: true, subtree: true });

  for (const body of queued(url)) {
    const field = document.getElementById(body.get("field"));
    if (field) show(field, body.get("value"), body.get("value"));
  }
  for (const [id, { value, was, label }] of typing.entries()) {
    const field = document.getElementById(id);
    if (!field) continue;
    // Put back in its field, half a number would be saved by the next tap anywhere else.
    if (field.type !== "textarea") {
      typing.delete(id);
      if (value !== was) refused.set(id, { label, value, why: "You left while you were typing it." });
      continue;
    }
    show(field, value, was);
    field.closest("details")?.setAttribute("open", "");
    field.focus();
  }
  unsent.add(notices);
  reportLostRows();
  showRefusals();
}
