// Notes and handouts, wherever they are shown.
"use strict";

// An edit is merged from the text that it began with, so that is kept for as long as the edit is.
document.addEventListener("input", ({ target }) => {
  const was = target.form?.hasAttribute("data-note-form") && target.form.elements.was;
  if (was && was !== target) was.dispatchEvent(new Event("input", { bubbles: true }));
});

// Until an edit is answered it stays in its box, and a second edit begins from it.
document.addEventListener("swodes:send", ({ target: form }) => {
  const { was, text } = form.elements;
  if (!form.hasAttribute("data-note-form") || !was) return;
  was.value = text.value;
  queueMicrotask(() => [was, text].forEach((field) => unsent.add(field)));
});

document.addEventListener("swodes:sent", ({ detail: { ok, form, body } }) => {
  if (!form?.hasAttribute("data-note-form")) return;
  const { was, text } = form.elements;
  if (!ok && was) was.value = body.get("was");
  const hasGoneOn = text.value !== (was ? body.get("text").replaceAll("\r\n", "\n") : "");
  if (!ok || hasGoneOn) return;
  for (const field of [was, text]) unsent.delete(field);
  form.closest("details")?.removeAttribute("open");
  refresh();
});

document.addEventListener("change", ({ target }) => {
  const boxes = [...(target.closest("[data-audience]")?.elements ?? [])];
  const isEveryone = (box) => box.value === "everyone";
  for (const box of boxes) {
    if (target.checked && isEveryone(box) !== isEveryone(target)) box.checked = false;
    unsent.add(box);
  }
});

// A tap on a handout's picture zooms in on that spot, or out again.
document.addEventListener("click", ({ target, offsetX, offsetY }) => {
  if (!target.matches(".zoomable img")) return;
  const [across, down] = [offsetX / target.clientWidth, offsetY / target.clientHeight];
  document.getElementById("zoom").click();
  const frame = target.parentElement;
  frame.scrollTo(across * target.clientWidth - frame.clientWidth / 2, down * target.clientHeight - frame.clientHeight / 2);
});
