// Nobody scrolls the shared screen, so a long handout is made smaller, and then turned a page at a time.
"use strict";

{
  const SIZES = [1.15, 1, 0.9, 0.8, 0.7]; // rem
  const PAGE_TIME = 30000;
  let place = { handout: "", page: 0 }; // kept here, since a redraw resets the text's size and moves its scroll

  const show = (turns = 0) => {
    const box = document.querySelector(".shown .written");
    if (!box) return;
    for (const size of SIZES) {
      box.style.fontSize = `${size}rem`;
      if (box.scrollHeight <= box.clientHeight) break;
    }
    box.parentElement.toggleAttribute("data-goes-on", box.scrollHeight > box.clientHeight);
    const step = 0.85 * box.clientHeight;
    const pages = 1 + Math.ceil((box.scrollHeight - box.clientHeight) / step);
    const handout = box.parentElement.id;
    place = { handout, page: handout === place.handout ? (place.page + turns) % pages : 0 };
    box.scrollTo(0, place.page * step);
  };

  show();
  addEventListener("resize", () => show());
  document.addEventListener("htmx:afterSwap", () => show());
  setInterval(() => show(1), PAGE_TIME);
}
