// Keeps the page in step with the table, which sends everything afresh each time the page connects.
"use strict";

// New rolls, whose dice are still landing.
const tumbling = new WeakSet();
function markFresh(node) {
  tumbling.add(node);
  node.classList.add("fresh");
  setTimeout(() => tumbling.delete(node) && node.classList.remove("fresh"), 2000);
}

Object.assign(Idiomorph.defaults.callbacks, {
  beforeNodeMorphed: (node) => !unsent.has(node),
  beforeAttributeUpdated: (name, node) => !(name === "open" && node.tagName === "DETAILS"),
  afterNodeAdded: (node) => node.matches?.(".entry, .action") && markFresh(node),
  // The next redraw may come while the dice still tumble.
  afterNodeMorphed: (node) => tumbling.has(node) && node.classList.add("fresh"),
});

function refresh() {
  const trigger = document.querySelector("[data-refresh]");
  if (trigger) htmx.trigger(trigger, "sse:change");
}

// Tells this page that these parts of the table have changed.
function announce(names) {
  const trigger = document.querySelector("[data-refresh]") ?? document.body;
  for (const name of names) htmx.trigger(trigger, `sse:${name}`);
}

// A form that asks for its own page again keeps the address up to date, so a reload finds the same page.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (detail.successful && target.hasAttribute("data-asks")) history.replaceState(null, "", detail.xhr.responseURL);
});
document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  detail.headers["X-Campaign"] = document.body.dataset.campaign;
  if (target.hasAttribute("data-refresh")) detail.path = location.pathname + location.search;
});
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === "/join") event.preventDefault();
});

{
  const fetchFailed = ({ target, detail: { xhr } }) => {
    const refused = xhr.getResponseHeader("X-Campaign") && !xhr.getResponseHeader("Retry-After") && xhr.status < 500;
    if (!target.hasAttribute("data-refresh")) toast(refused ? xhr.responseText : "The table did not answer. Try again.", true);
    else if (!refused) setTimeout(refresh, 3000);
    else if (host) location.reload(); // what the page showed has gone
    else outbox.leaveFor();
  };
  for (const name of ["responseError", "sendError", "timeout"]) document.addEventListener(`htmx:${name}`, fetchFailed);
}

if (host) {
  // The Play screen passes its news on, but some may have come while this page was loading.
  document.addEventListener("DOMContentLoaded", () => announce(["change"]));
} else {
  const PARTS = ["status", "notices", "alerts", "log", "called", "pinned"];
  const GREETING = 4000; // how long a new connection may take to say something
  const SILENCE = 35000; // the table's heartbeat comes every 15 seconds
  const POLL = 1500;

  const { campaign, seat } = document.body.dataset;
  const isScreen = document.body.matches(".screen");
  const query = `?campaign=${campaign}${isScreen ? "&screen=1" : ""}`;

  // Each way to listen takes `hear` and `fail`, and returns a function that stops it.
  const bySocket = (hear, fail) => {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket${query}`);
    socket.onmessage = ({ data }) => hear(JSON.parse(data));
    socket.onclose = fail;
    return () => socket.close();
  };

  const byStream = (hear, fail) => {
    const stream = new EventSource(`/events${query}`);
    for (const name of [...PARTS, "seat", "change"]) stream.addEventListener(name, ({ data }) => hear({ [name]: data }));
    stream.onerror = fail;
    return () => stream.close();
  };

  const ask = async (signal) => {
    const response = await fetch(`/events${query}&once=1`, { signal });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  };

  const byAsking = (hear, fail) => {
    const controller = new AbortController();
    let known = {};
    const poll = async () => {
      const now = await ask(controller.signal);
      hear(Object.fromEntries(Object.entries(now).filter(([name, value]) => known[name] !== value)));
      known = now;
    };
    const again = () => poll().catch(fail);
    const timer = setInterval(again, POLL);
    document.addEventListener("swodes:answered", again, { signal: controller.signal });
    again();
    return () => {
      controller.abort();
      clearInterval(timer);
    };
  };

  const apply = (update) => {
    outbox.setOutOfTouch(false);
    if (update.seat && update.seat !== seat) return outbox.leaveFor(isScreen ? null : "/");
    const names = [...PARTS, "change"].filter((name) => name in update);
    for (const name of names) {
      const part = name === "change" ? null : document.getElementById(name);
      if (part) htmx.swap(part, update[name], { swapStyle: "morph:innerHTML" }, { contextElement: part });
    }
    for (const page of everyPage()) page.defaultView.announce?.(names);
  };

  // A way is given up when it brings nothing twice although the table answers plain requests.
  const failures = new Map([[bySocket, 0], [byStream, 0]]);
  // Browsers allow six plain connections to a host, so only the window last used may keep one for a stream.
  const windowId = newRequestId();
  const claimStream = () => withStorage((storage) => storage.setItem("stream", windowId));
  const mayStream = () => failures.get(byStream) < 2 && withStorage((storage) => storage.getItem("stream")) === windowId;
  const bestWay = () => (failures.get(bySocket) < 2 ? bySocket : mayStream() ? byStream : byAsking);

  let stop = () => {};
  let way = null;
  let warning = null;

  // A sleeping phone's connection may be dead, so a page makes a new one each time it comes into view.
  const connect = (wanted = !document.hidden) => {
    stop();
    delete document.body.dataset.connected;
    if (!wanted || seat === "gone") return;
    const used = (way = bestWay());
    let over = false;
    let greeted = false;
    let timer = setTimeout(() => fail(), used === byAsking ? SILENCE / 3 : GREETING);

    const hear = (update) => {
      if (over) return;
      greeted = true;
      failures.set(used, 0);
      document.body.dataset.connected = used.name;
      clearTimeout(timer);
      clearTimeout(warning);
      warning = null;
      if (used !== byStream) timer = setTimeout(fail, used === byAsking ? SILENCE / 3 : SILENCE); // a stream's heartbeat cannot be heard
      apply(update);
    };

    const fail = async () => {
      if (over) return;
      stop();
      const mine = stop;
      delete document.body.dataset.connected;
      warning ??= setTimeout(() => outbox.setOutOfTouch(true), 1500);
      const update = await ask(AbortSignal.timeout?.(GREETING)).catch(() => null);
      if (stop !== mine) return;
      if (update) {
        if (!greeted) failures.set(used, failures.get(used) + 1);
        clearTimeout(warning);
        warning = null;
        apply(update);
      }
      timer = setTimeout(connect, update && !greeted ? 200 : 1000);
    };

    const close = used(hear, fail);
    stop = () => {
      over = true;
      clearTimeout(timer);
      close();
      stop = () => clearTimeout(timer);
    };
  };

  document.addEventListener("DOMContentLoaded", () => connect());
  document.addEventListener("visibilitychange", () => connect());
  for (const name of ["online", "offline"]) addEventListener(name, () => connect());
  addEventListener("pagehide", () => connect(false));
  addEventListener("pageshow", (event) => event.persisted && connect());
  const changeWay = () => way && way !== bestWay() && connect();
  addEventListener("storage", changeWay);
  addEventListener("focus", () => {
    claimStream();
    changeWay();
  });
  claimStream();
  // An action that gets no answer may be the first sign that the connection is dead.
  document.addEventListener("swodes:stuck", () => connect());
}
