// On a book's page: picking a passage to show, note, bookmark or make a portrait of, and keeping the GM's place.
"use strict";

{
  const LEAST_DRAG = 12; // pixels
  const tools = document.getElementById("passage-tools");
  const outline = document.body.appendChild(Object.assign(document.createElement("div"), { id: "passage-outline", hidden: true }));
  const book = () => document.getElementById("book").dataset.book;
  const blocks = () => [...document.querySelectorAll("#book :is(h2, h3, h4, h5, h6, p, li, td, th, figure)[data-start]")];
  const spanOf = (picked) => `${picked[0].dataset.start}-${picked.at(-1).dataset.end}`;
  const pageSpan = () => document.getElementById("passage-hint").dataset.span;
  const blockInView = () => blocks().find((block) => block.getBoundingClientRect().bottom > barBottom() + 2);
  let picked = null; // { span, text?, part? }

  const frame = ({ left, top, width, height }) => {
    Object.assign(outline.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px`, width: `${width}px`, height: `${height}px` });
    outline.hidden = false;
  };

  const pick = (what, box, framed = true) => {
    picked = what;
    tools.hidden = outline.hidden = true;
    if (!what) return;
    if (framed) frame(box);
    tools.querySelector('[data-tool="portrait"]').hidden = !what.part;
    tools.hidden = false;
    const left = Math.max(8, Math.min(box.right, document.documentElement.clientWidth - 8) - tools.offsetWidth);
    Object.assign(tools.style, { left: `${left + scrollX}px`, top: `${Math.min(box.bottom + 6, innerHeight - 180) + scrollY}px` });
  };

  const pickBlock = (block) => {
    const part = block.dataset.picture && { book: book(), picture: block.dataset.picture };
    pick({ span: spanOf([block]), part }, block.getBoundingClientRect());
  };

  const pickRegion = (leaf, box) => {
    const page = leaf.querySelector("img").getBoundingClientRect();
    const region = [(box.left - page.left) / page.width, (box.top - page.top) / page.height, box.width / page.width, box.height / page.height];
    pick({ span: pageSpan(), part: { book: book(), page: leaf.dataset.page, region: region.map((share) => Math.abs(share).toFixed(4)).join() } }, box);
  };

  // Only the selected words, without the original codes and controls that stand among them.
  const selectedText = (range, within) => within.map((block) => {
    const part = document.createRange();
    part.selectNodeContents(block);
    if (block.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (block.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    const copy = part.cloneContents();
    for (const extra of copy.querySelectorAll("[data-extra], [hidden], [data-start], .note")) extra.remove();
    return copy.textContent.replace(/\s+/g, " ").trim().replace(/[\\`*_[\]<>#]/g, "\\$&");
  }).filter(Boolean).join("\n\n");

  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    if (selection.isCollapsed || document.querySelector("dialog[open]")) return;
    const range = selection.getRangeAt(0);
    const within = blocks().filter((block) => range.intersectsNode(block));
    const text = selectedText(range, within);
    if (text) pick({ span: spanOf(within), text }, range.getBoundingClientRect(), false);
  });

  let drag = null;
  const dragged = ({ clientX, clientY }) => {
    const page = drag.leaf.querySelector("img").getBoundingClientRect();
    const [x, y] = [Math.max(page.left, Math.min(clientX, page.right)), Math.max(page.top, Math.min(clientY, page.bottom))];
    const [left, top] = [page.left + drag.x, page.top + drag.y];
    return new DOMRect(Math.min(x, left), Math.min(y, top), Math.abs(x - left), Math.abs(y - top));
  };
  document.addEventListener("pointerdown", (event) => {
    if (!event.target.matches(".leaf img") || event.button) return;
    if (event.pointerType === "touch" && !picked) return; // a finger scrolls, until a tap has picked the page
    event.preventDefault();
    drag = { leaf: event.target.closest(".leaf"), x: event.offsetX, y: event.offsetY };
  });
  document.addEventListener("pointermove", (event) => drag && frame(dragged(event)));
  document.addEventListener("pointercancel", () => (drag = null));
  let draggedAt = -Infinity;
  document.addEventListener("pointerup", (event) => {
    const box = drag && dragged(event);
    if (box && Math.min(box.width, box.height) > LEAST_DRAG) {
      pickRegion(drag.leaf, box);
      draggedAt = event.timeStamp;
    }
    drag = null;
  });

  const use = {
    show: async ({ span, text, part }) => {
      if (!text && !part) {
        const response = await fetch(`/handouts/passage?${new URLSearchParams({ book: book(), span })}`);
        text = await response.text();
        if (!response.ok) return toast(text, true);
      }
      openHandoutDialog({ text, part });
    },
    note: ({ span }) => {
      const dialog = document.getElementById("note-dialog");
      const { elements } = dialog.querySelector("form");
      [elements.book.value, elements.span.value] = [book(), span];
      dialog.showModal();
      elements.text.focus();
    },
    bookmark: ({ span }) => post("/notes", new URLSearchParams({ book: book(), span })),
    portrait: ({ part }) => openPortraitDialog(part, document.getElementById("book").dataset.page),
  };

  document.addEventListener("click", ({ target, timeStamp }) => {
    const [tool, block, leaf] = [target.dataset.tool, target.closest("#book [data-start]"), document.querySelector("#book .leaf")];
    const wasPicked = picked;
    if (!tool && (timeStamp - draggedAt < 100 || (!getSelection().isCollapsed && picked?.text))) return; // it ends a drag
    pick(null);
    if (tool) use[tool](wasPicked);
    else if (target.id === "pick-passage" || (target.matches(".leaf img") && !wasPicked)) {
      if (leaf) pickRegion(leaf, leaf.querySelector("img").getBoundingClientRect());
      else if (blockInView()) pickBlock(blockInView());
      if (target.id) tools.querySelector("button").focus({ preventScroll: true });
    } else if (block && !leaf && !wasPicked && !target.closest("a, button, input, summary, .note")) pickBlock(block);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && pick(null));

  let kept = "";
  let waiting = null;
  const keepPlace = () => {
    const block = !document.querySelector("#book .leaf") && blockInView();
    const span = block ? spanOf([block]) : pageSpan();
    if (span === kept) return;
    kept = span;
    // Not through the outbox: a place that is lost in a network cut is soon replaced.
    fetch("/place", { method: "POST", body: new URLSearchParams({ book: book(), span }), keepalive: true }).catch(() => (kept = ""));
  };
  const keepPlaceSoon = () => {
    clearTimeout(waiting);
    waiting = setTimeout(keepPlace, 1500);
  };
  // What is looked up over the adventure moves no place, even in the adventure's own book.
  if (document.documentElement.dataset.framed !== "over") {
    addEventListener("scroll", keepPlaceSoon, { passive: true });
    addEventListener("pagehide", () => waiting && innerHeight && keepPlace());
    keepPlace();
  }
}
