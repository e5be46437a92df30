// The one search: "/" opens it on any page, and its results follow the typing.
"use strict";

{
  const makeDialog = () => {
    const dialog = Object.assign(document.createElement("dialog"), { id: "search-dialog", ariaLabel: "Search" });
    dialog.innerHTML = `<form action="/search" role="search" class="search" data-results="short">
      <input type="search" name="q" aria-label="Search the campaign" placeholder="Search the campaign" autocomplete="off">
      <div class="results"></div></form>`;
    dialog.addEventListener("click", ({ target }) => (target === dialog || target.closest("a")) && dialog.close());
    return document.body.appendChild(dialog);
  };

  const open = (event) => {
    event.preventDefault();
    if (host && !document.querySelector("main .search")) return host.document.getElementById("open-search").click();
    const form = document.querySelector(".search[data-results]") ?? makeDialog().firstChild;
    form.closest("dialog:not([open])")?.showModal();
    form.elements.q.focus();
    form.elements.q.select();
  };

  // One request at a time, and always the latest words next. The results are busy until they match those.
  let asking = Promise.resolve();
  const update = (form) => {
    const results = form.querySelector(".results");
    results.setAttribute("aria-busy", "true");
    asking = asking.then(async () => {
      if (!results.hasAttribute("aria-busy")) return;
      const q = form.elements.q.value;
      try {
        const response = await fetch(`/search?${new URLSearchParams({ q, part: form.dataset.results })}`, { redirect: "error" });
        if (!response.ok) throw new Error(response.statusText);
        results.innerHTML = await response.text();
        if (!form.closest("dialog")) history.replaceState(null, "", `/search?${new URLSearchParams({ q })}`);
      } catch {
        results.textContent = "The table did not answer.";
      }
      if (q === form.elements.q.value) results.removeAttribute("aria-busy");
    });
  };

  // It waits, since a result that is about to be replaced would take the focus away with it.
  const moveFocus = async (form, step) => {
    await asking;
    const stops = [form.elements.q, ...form.querySelectorAll(".results a")];
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  };

  document.getElementById("open-search").addEventListener("click", open);
  document.addEventListener("input", ({ target }) => target.form?.dataset.results && update(target.form));

  document.addEventListener("submit", async (event) => {
    if (!event.target.dataset.results) return;
    event.preventDefault();
    await asking;
    (event.target.querySelector(".results a:focus") ?? event.target.querySelector(".results a"))?.click();
  });

  // It listens first, so that a page's own keys do not act behind the dialog.
  document.addEventListener("keydown", (event) => {
    const form = event.target.closest?.(".search[data-results]");
    if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches?.("input, select, textarea")) {
      event.stopPropagation();
      return open(event);
    }
    if (!form) return;
    event.stopPropagation();
    if (event.key === "Escape") form.closest("dialog")?.close();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      moveFocus(form, step);
    } else if (event.key === "Backspace" || (event.key.length === 1 && !event.ctrlKey && !event.metaKey)) {
      form.elements.q.focus();
    }
  }, true);
}
