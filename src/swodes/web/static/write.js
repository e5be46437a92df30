// The editor of an adventure: saving its draft, the preview, the buttons that insert, and leaving it.
"use strict";

{
  const PAUSE = 250; // after a key, before the draft is saved
  const LONGEST_WAIT = 1500; // while the typing goes on
  const RETRY = 2000;

  const [writer, box, preview, status, fault] = ["writer", "text", "preview", "draft-status", "draft-fault"].map((id) => document.getElementById(id));
  const { book } = writer.dataset;

  // The table counts in letters, where a browser counts an emoji as two.
  const caret = () => [...box.value.slice(0, box.selectionStart)].length;
  const indexOf = (offset) => [...box.value].slice(0, offset).join("").length;

  // Returns a function that runs `work`, never twice at once. Calls made meanwhile share the next run.
  const inTurn = (work) => {
    let running = Promise.resolve();
    let next = null;
    return () => (next ??= running.then(() => {
      next = null;
      return (running = work());
    }));
  };

  // Saving

  const sent = [...unsavedTyping.leftOver]; // changes that may have reached the table, and so must stay as they are
  let open = null; // the change that takes what is typed now
  let base = box.value; // what the next change starts from
  let isDraft = "hasDraft" in writer.dataset;
  let isInBrowser = true;
  let timer = null;
  const isUnsaved = () => Boolean(open || sent.length);

  const saveIn = (wait) => {
    clearTimeout(timer);
    timer = setTimeout(save, wait);
  };

  const tellFault = (words) => {
    const kept = isInBrowser ? "Your typing is kept in this browser." : "Keep this page open, or copy your text.";
    Object.assign(fault, { hidden: !words, textContent: words && `${words} ${kept}` });
  };

  // Puts in another window's typing, or what Undo did, and leaves the caret among its own words.
  const takeText = (text) => {
    const old = box.value;
    base = text;
    if (text === old) return;
    const most = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === text[head]) head++;
    while (tail < most - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const [at, top] = [box.selectionStart, box.scrollTop];
    box.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, "preserve");
    if (head < at && at < old.length - tail) {
      const before = old.slice(Math.max(0, at - 30), at);
      const found = text.indexOf(before, Math.max(0, head - 30));
      box.selectionStart = box.selectionEnd = found < 0 ? at : found + before.length;
    }
    box.scrollTop = top;
  };

  const sendChanges = async () => {
    let answer;
    for (let hasSentOpen = false; sent.length || (open && !hasSentOpen); sent.shift()) {
      if (!sent.length) {
        sent.push(open);
        [base, open, hasSentOpen] = [open.text, null, true];
      }
      answer = await unsavedTyping.send(book, sent[0]);
      if (!answer || "refusal" in answer) return answer;
    }
    return answer ?? unsavedTyping.send(book);
  };

  // A refused change was not made, so it can take in what mends it.
  const reopenRefused = () => {
    if (sent.length !== 1 || sent[0].text !== base) return;
    const later = open;
    open = { ...sent.pop(), text: box.value };
    base = open.base;
    isInBrowser = unsavedTyping.keep(open);
    if (later && isInBrowser) unsavedTyping.forget(later);
  };

  // Resolves to whether the table has all that was typed when it began.
  const save = inTurn(async () => {
    clearTimeout(timer);
    const answer = await sendChanges();
    if (!answer || "refusal" in answer) {
      if (answer) reopenRefused();
      if (answer || isUnsaved()) {
        status.textContent = "Not saved yet";
        tellFault(answer?.refusal ?? "The table does not answer.");
      }
      saveIn(RETRY);
      return false;
    }
    isDraft = answer.isDraft;
    tellFault("");
    if (!open) {
      if (answer.text !== null) takeText(answer.text);
      status.textContent = isDraft ? "Draft saved" : "";
    }
    showPreview();
    return true;
  });

  box.addEventListener("input", () => {
    open ??= { id: newRequestId(), at: Date.now(), book, base };
    open.text = box.value;
    isInBrowser = unsavedTyping.keep(open);
    if (fault.hidden) status.textContent = "Saving…";
    follows = true;
    saveIn(Math.min(PAUSE, open.at + LONGEST_WAIT - Date.now()));
  });
  for (const name of ["focus", "blur", "online"]) addEventListener(name, () => save());
  document.addEventListener("visibilitychange", () => save());
  document.addEventListener("sse:change", () => save());
  addEventListener("beforeunload", (event) => isUnsaved() && !isInBrowser && event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });

  // The preview

  let place = Number(writer.dataset.at); // an offset on the page that is shown
  let follows = true; // whether the preview is to move to the caret

  const scrollPreview = () => {
    const blocks = [...preview.querySelectorAll("[data-start]")];
    const block = blocks.findLast(({ dataset }) => Number(dataset.start) <= place) ?? blocks[0];
    if (!block) return;
    const [own, pane] = [block.getBoundingClientRect(), preview.getBoundingClientRect()];
    if (own.top < pane.top || own.bottom > pane.bottom) preview.scrollTop += own.top - pane.top - Math.max(0, pane.height - own.height) / 2;
  };

  const showPreview = inTurn(async () => {
    if (!preview.offsetParent) return;
    const moves = follows;
    if (moves) [place, follows] = [caret(), false];
    try {
      const response = await fetch(`/books/${book}/write/part?span=${place}`, { headers: { "X-Campaign": document.body.dataset.campaign } });
      const html = await response.text();
      if (!response.headers.has("X-Campaign")) return;
      if (!response.ok) return preview.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: html }));
      htmx.swap(preview, html, { swapStyle: "morph:innerHTML" }, { contextElement: preview });
      if (moves) scrollPreview();
    } catch {
      // The next save that is answered asks again.
    }
  });

  const followCaret = () => {
    const { from, to } = preview.querySelector(".prose")?.dataset ?? {};
    if (isUnsaved()) return;
    place = caret();
    follows = !(Number(from) <= place && place <= Number(to));
    if (follows) showPreview();
    else scrollPreview();
  };
  for (const name of ["click", "keyup"]) box.addEventListener(name, followCaret);

  const showPane = (pane) => {
    writer.dataset.shows = pane;
    for (const button of document.querySelectorAll("[data-show]")) button.ariaPressed = button.dataset.show === pane;
    follows = true;
    if (pane === "text") box.focus();
    else save();
  };

  // The log makes both panes narrower, so each is scrolled back to what it showed.
  const showLog = (button) => {
    const [top, share] = [button.getBoundingClientRect().top, box.scrollTop / box.scrollHeight];
    writer.dataset.rolled = "";
    preview.scrollTop += button.getBoundingClientRect().top - top;
    box.scrollTop = share * box.scrollHeight;
  };

  // Inserting

  // An example goes in as a paragraph of its own, after the one that the caret is in.
  const insert = ({ example, selected }) => {
    const text = box.value;
    const isBetween = /(^|\n\n)$/.test(text.slice(Math.max(0, box.selectionEnd - 2), box.selectionEnd));
    const gap = text.indexOf("\n\n", Math.max(0, box.selectionEnd - 1));
    const at = isBetween ? box.selectionEnd : gap < 0 ? text.length : gap;
    const before = at ? "\n\n".slice(/\n{0,2}$/.exec(text.slice(Math.max(0, at - 2), at))[0].length) : "";
    const after = "\n\n".slice(/^\n{0,2}/.exec(text.slice(at, at + 2))[0].length);
    box.focus();
    box.setSelectionRange(at, at);
    // Only this way of inserting joins the browser's own undo.
    if (!document.execCommand("insertText", false, before + example + after)) {
      box.setRangeText(before + example + after);
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const start = at + before.length + example.indexOf(selected);
    box.setSelectionRange(start, start + selected.length);
  };

  // Putting the draft into the book

  const finish = async (fields) => {
    if (await save()) return post(`/books/${book}/finish`, new URLSearchParams(fields));
    toast("Your typing is not saved yet.", true);
    return false;
  };

  // A link, or a button that needs the book's cast, checks or tables, first puts the draft into the book.
  const controls = () => [...preview.querySelectorAll("a, button")];
  const nameOf = (control) => control?.ariaLabel ?? control?.textContent;
  let repeated = null;
  const finishAndRepeat = async (control) => {
    const [index, name] = [controls().indexOf(control), nameOf(control)];
    // A page still opens when the draft cannot be put in, since the draft is kept.
    if (!(await finish()) && (index >= 0 || isUnsaved())) return;
    await save();
    await showPreview();
    repeated = index < 0 ? control : controls()[index];
    if (nameOf(repeated) === name) repeated.click();
    repeated = null;
  };
  document.addEventListener("click", (event) => {
    const control = event.target.closest("a[href]:not([href^='#']), #preview button:not([data-note], [data-bonus], [data-turn])");
    if (!control || control === repeated || !(isDraft || isUnsaved())) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    finishAndRepeat(control);
  }, true);

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!target.closest("#downloads summary")) document.getElementById("downloads").open = false;
    if (!button) return;
    if (button.dataset.example) insert(button.dataset);
    else if (button.dataset.show) showPane(button.dataset.show);
    else if (button.id === "done") finish({ span: Math.max(0, Math.min(caret(), [...box.value.trimEnd()].length - 1)) });
    else if (button.dataset.turn) {
      [place, follows] = [Number(button.dataset.turn), false];
      showPreview().then(() => (preview.scrollTop = 0));
    } else if (preview.contains(button)) showLog(button);
  });

  // The height of the text above the caret says how far to scroll.
  const openAt = (index) => {
    const text = box.value;
    box.value = text.slice(0, index);
    const top = box.scrollHeight > box.clientHeight ? box.scrollHeight - box.clientHeight / 4 : 0;
    box.value = text;
    box.setSelectionRange(index, index);
    if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
    box.scrollTop = top;
  };
  openAt(indexOf(place));
  document.addEventListener("DOMContentLoaded", () => save());
}
