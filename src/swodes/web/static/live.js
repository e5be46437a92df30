// Keeps the page in step with the table. The stream sends everything afresh each time it connects.
"use strict";

// Fields that someone has changed and not yet sent. A refresh leaves them alone.
const unsent = new WeakSet();
document.addEventListener("input", (event) => unsent.add(event.target));

Object.assign(Idiomorph.defaults.callbacks, {
  beforeNodeMorphed: (node) => !unsent.has(node),
  beforeAttributeUpdated: (name, node) => !(name === "open" && node.tagName === "DETAILS"),
  afterNodeAdded: (node) => node.classList?.contains("entry") && node.classList.add("fresh"),
});

function refresh() {
  const trigger = document.querySelector("[data-refresh]");
  if (trigger) htmx.trigger(trigger, "sse:change");
}

// From any other page, Books leads straight back to the one being read.
document.querySelector('nav [href="/books"]:not([aria-current])')?.setAttribute("href", sessionStorage.getItem("reading") ?? "/books");

// A form that asks for its own page again keeps the address up to date, so a reload finds the same page.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (detail.successful && target.hasAttribute("data-asks")) history.replaceState(null, "", detail.xhr.responseURL);
});
document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if (target.hasAttribute("data-refresh")) detail.path = location.pathname + location.search;
});

{
  const template = document.getElementById("stream");
  const offline = document.getElementById("offline");
  let stream = null;
  let warning = null;

  // Browsers allow six connections to a host, and a sleeping phone's may be dead: so only a page in
  // view holds one, and it makes a new one each time it comes back.
  const reconnect = (wanted = !document.hidden) => {
    if (stream) htmx.swap(stream, "", { swapStyle: "delete" });
    stream = null;
    if (template && wanted) {
      stream = document.body.appendChild(template.content.firstElementChild.cloneNode(true));
      htmx.process(stream);
    }
  };

  document.addEventListener("DOMContentLoaded", () => reconnect());
  document.addEventListener("visibilitychange", () => reconnect());
  addEventListener("online", () => reconnect());
  addEventListener("pagehide", () => reconnect(false));
  addEventListener("pageshow", (event) => event.persisted && reconnect());

  document.addEventListener("htmx:sseError", () => {
    warning ??= setTimeout(() => (offline.hidden = false), 1500);
  });
  document.addEventListener("htmx:sseBeforeMessage", ({ detail }) => {
    if (detail.type !== "seat") return;
    clearTimeout(warning);
    warning = null;
    offline.hidden = true;
    document.body.dataset.connected = "";
    if (detail.data !== document.body.dataset.seat) location.assign("/");
  });
  document.addEventListener("htmx:responseError", (event) => {
    if (event.target.hasAttribute("data-refresh")) location.reload(); // what the page showed has gone
  });
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (new URL(event.detail.xhr.responseURL).pathname === "/join") event.preventDefault();
  });
}
