// Nobody scrolls the shared screen, so a long handout is made smaller, and then turned a page at a time.
"use strict";

{
  const SIZES = [1.15, 1, 0.9, 0.8, 0.7]; // rem
  const PAGE_TIME = 30000;
  const text = () => document.querySelector(".shown .written");

  const fit = () => {
    const box = text();
    const top = box?.scrollTop;
    for (const size of box ? SIZES : []) {
      box.style.fontSize = `${size}rem`;
      if (box.scrollHeight <= box.clientHeight) break;
    }
    box?.scrollTo(0, top);
    box?.parentElement.toggleAttribute("data-goes-on", box.scrollHeight > box.clientHeight);
  };
  fit();
  addEventListener("resize", fit);
  document.addEventListener("htmx:afterSwap", fit);

  setInterval(() => {
    const box = text();
    const isAtEnd = box && box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
    box?.scrollTo(0, isAtEnd ? 0 : box.scrollTop + 0.85 * box.clientHeight);
  }, PAGE_TIME);
}
