// Reading and reviewing a book: the marks on a PDF's page, the contents, the sheet beside it, and the GM's place.
"use strict";

// Returns how far down the window the bars reach, which is where a passage that is scrolled to begins.
function barBottom() {
  return parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
}

function placeBoxes() {
  for (const mark of document.querySelectorAll("[data-box]")) {
    for (const [at, share] of mark.dataset.box.split(" ").entries()) {
      mark.style.setProperty(["--left", "--top", "--width", "--height"][at], `${100 * share}%`);
    }
  }
}

placeBoxes();
document.addEventListener("htmx:afterSwap", placeBoxes);

{
  let shown = null;
  const showFinding = () => {
    const current = [...document.querySelectorAll(".found.current")];
    if (current[0]?.href !== shown) for (const mark of current.reverse()) mark.scrollIntoView({ block: "center" });
    shown = current[0]?.href;
  };
  showFinding();
  document.addEventListener("htmx:afterSwap", showFinding);
}

if (document.getElementById("book")) {
  const { book, page, scrollTo: target } = document.getElementById("book").dataset;
  const root = document.documentElement;
  const blockAt = (offset) => [...document.querySelectorAll("#book [data-start]")].find(({ dataset }) => Number(dataset.end) > offset);
  const setQuery = (changes) => {
    const query = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
    history.replaceState(null, "", `?${query}`);
  };

  // The contents stand at the side where there is room, unless the GM has put them away.
  const kind = document.querySelector(".leaf") ? "printed" : "text";
  const isRoomy = () => innerWidth >= (kind === "text" ? 1200 : 1450);
  const showContents = (shown = root.hasAttribute("data-contents")) => {
    root.toggleAttribute("data-contents", shown);
    document.getElementById("show-contents").ariaExpanded = shown;
  };
  const markSection = () => {
    const headings = [...document.querySelectorAll("#book :is(h2, h3, h4, h5, h6)[data-start]")];
    const passed = headings.findLast((heading) => heading.getBoundingClientRect().top < barBottom() + 70);
    const offset = Number(passed?.dataset.start ?? target ?? document.getElementById("book").dataset.from);
    const links = [...document.querySelectorAll("[data-heading]")];
    const current = links.findLast((link) => Number(link.dataset.heading) <= offset);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    return current;
  };
  showContents(innerWidth >= 1200 && JSON.parse(localStorage.getItem(`contents ${kind}`) ?? isRoomy()));

  // The GM comes and goes all evening, so a book opens where it was left. Looking something up moves no place.
  const left = JSON.parse(localStorage.getItem(`place ${book}`));
  const query = new URLSearchParams(location.search);
  const resumes = left && (query.has("resume") ? left.page === page : !location.search);
  if (resumes && (left.page !== page || (left.text && !query.has("text")))) {
    location.replace(`?${new URLSearchParams({ page: left.page, resume: 1, ...(left.text && { text: 1 }) })}`);
  } else {
    if (!location.search) setQuery({ page }); // or Back would lead here, and from here forward again
    if (left?.page === page && (target === undefined || (resumes && left.width === innerWidth))) {
      scrollTo(0, left.top);
    } else if (target !== undefined) {
      const mark = document.querySelector("#book mark.current, .hit.current");
      (mark ?? document.querySelector("[data-target]") ?? blockAt(Number(target)))?.scrollIntoView({ block: mark ? "center" : "start" });
    }
    const place = () => JSON.stringify({ page, top: scrollY, width: innerWidth, text: query.has("text") });
    const keepPlace = () => localStorage.setItem(`place ${book}`, place());
    if (root.dataset.framed !== "over") {
      addEventListener("scroll", keepPlace, { passive: true }); // a frame that is being closed has lost its scroll
      keepPlace();
    }
  }
  const contents = document.getElementById("contents");
  contents.scrollTop = (markSection()?.offsetTop ?? 0) - contents.clientHeight / 2;
  addEventListener("scroll", markSection, { passive: true });

  // Opening or closing a sheet reflows the text, so the name that was tapped is held where it stood.
  let opener = ""; // the name's id
  let held = null;
  const showSheet = (member) => {
    held = { top: document.getElementById(opener)?.getBoundingClientRect().top, member };
    setQuery({ sheet: member });
    refresh();
  };
  document.addEventListener("htmx:afterSwap", () => {
    showContents();
    markSection();
    const [beside, name] = [document.getElementById("beside"), document.getElementById(opener)];
    if (!held || (beside?.dataset.member ?? "") !== held.member) return;
    if (name) scrollBy(0, name.getBoundingClientRect().top - held.top);
    (beside ?? name)?.focus({ preventScroll: true });
    held = null;
  });

  document.addEventListener("click", (event) => {
    const { sheet, heading } = event.target.closest("[data-sheet], [data-heading]")?.dataset ?? {};
    if (event.detail) event.target.closest(".check button")?.blur(); // or its chances would stay open over the text
    if (event.target.id === "edit-book") {
      const inView = [...document.querySelectorAll("#book [data-start]")].find((block) => block.getBoundingClientRect().bottom > barBottom() + 2);
      if (inView) event.target.search = `span=${inView.dataset.start}`;
    }
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.id === "show-contents") {
      showContents(!root.hasAttribute("data-contents"));
      if (innerWidth >= 1200) localStorage.setItem(`contents ${kind}`, root.hasAttribute("data-contents"));
      if (root.hasAttribute("data-contents") && document.getElementById("beside")) showSheet("");
    } else if (sheet !== undefined) {
      event.preventDefault();
      opener = sheet ? event.target.closest("a").id : opener;
      showSheet(sheet);
    } else if (heading && document.querySelector(`#book [data-start="${heading}"]`)) {
      event.preventDefault();
      if (innerWidth < 1200) showContents(false);
      const block = Object.assign(document.querySelector(`#book [data-start="${heading}"]`), { tabIndex: -1 });
      block.scrollIntoView();
      block.focus({ preventScroll: true });
    }
  });
  document.addEventListener("keydown", ({ key, target: focused }) => {
    if (key !== "Escape" || focused.closest("dialog, #dock, textarea")) return;
    if (document.getElementById("beside")) showSheet("");
    else document.getElementById("end-find")?.click();
  });
}
