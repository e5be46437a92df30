// Sends actions to the table one at a time and in order, until each is answered. They wait in the browser's
// storage, so they outlive the page. An action keeps its request id, so the table does it only once.
"use strict";

// The Play screen's window, if this page is in one of its frames.
const host = window.frameElement ? parent : null;

// Returns this page and those in its frames.
function everyPage() {
  return [document, ...[...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument).filter(Boolean)];
}

function toast(text, bad = false) {
  if (host) return host.toast(text, bad);
  const line = Object.assign(document.createElement("p"), { textContent: text, className: bad ? "bad" : "" });
  line.onclick = () => line.remove();
  document.getElementById("toast").replaceChildren(line);
  line.popover = "manual"; // which puts it above any open dialog
  line.showPopover?.();
  setTimeout(() => line.remove(), (bad ? 6000 : 2000) + 40 * text.length);
}

function newRequestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

// A browser may refuse storage. Actions then wait only as long as their page is open.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function makeOutbox() {
  const SLOW = 3000; // with no answer by then, the page says so
  const TIMEOUT = 12000;
  const RETRY_WAITS = [300, 1000, 2000];
  const STALE = 3600 * 1000; // an action left over for longer is sent only if its maker says so

  const { campaign, sender } = document.body.dataset;
  const prefix = `outbox ${campaign} ${sender} `;
  const scriptsLoaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  const queue = [];
  let stale = [];
  let sending = null;
  let hurry = () => {}; // ends the wait for a retry, or for an answer on a connection that has died
  let stuck = false;
  let outOfTouch = false;
  let leaving = false;

  const forget = (action) => withStorage((storage) => storage.removeItem(prefix + action.id));
  const changes = (count) => (count === 1 ? "1 change" : `${count} changes`);

  const show = () => {
    const banner = document.getElementById("offline");
    const waits = queue.length ? `${changes(queue.length)} ${queue.length === 1 ? "is" : "are"} waiting to be sent.` : "";
    banner.textContent = `${outOfTouch ? "Out of touch with the table." : "No answer from the table yet."} ${waits} Trying again…`;
    banner.hidden = !(outOfTouch || stuck);
    const left = document.getElementById("left-over");
    left.hidden = !stale.length;
    if (stale.length) left.firstElementChild.textContent = `${changes(stale.length)} from ${new Date(stale[0].at).toLocaleString()} never reached the table.`;
  };

  const setStuck = (value) => {
    stuck = value;
    show();
  };

  // Null unless the table itself answered: a tunnel that is down has error pages of its own.
  const attempt = async ({ url, body, id }) => {
    const controller = new AbortController();
    hurry = () => sender && controller.abort();
    const timer = setTimeout(hurry, TIMEOUT + body.length / 10);
    const headers = { "X-Request-Id": id, "X-Campaign": campaign, "Content-Type": "application/x-www-form-urlencoded" };
    try {
      const response = await fetch(url, { method: "POST", body, headers, signal: controller.signal });
      const text = await response.text();
      const ours = response.headers.get("X-Campaign") === campaign && !response.headers.has("Retry-After");
      return ours ? { ok: response.ok, late: response.status === 409, text, headers: response.headers } : null;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  };

  const deliver = async (action) => {
    const slow = setTimeout(() => {
      if (!sender) return toast("Still waiting for an answer…");
      setStuck(true);
      document.dispatchEvent(new Event("swodes:stuck"));
    }, SLOW);
    let answer = null;
    for (let tries = 0; !(answer = await attempt(action)); tries++) {
      // With no seat there is no game to keep in step, and a Quit must not wait for the next start.
      if (!sender) {
        answer = { ok: false, text: "swodes did not answer. Check that it is running, then try again.", headers: new Headers() };
        break;
      }
      if (tries) setStuck(true);
      await new Promise((resolve) => setTimeout((hurry = resolve), RETRY_WAITS[tries] ?? RETRY_WAITS.at(-1)));
    }
    clearTimeout(slow);
    return answer;
  };

  const sendAll = async () => {
    let next = null;
    let late = 0;
    while (queue.length) {
      const action = queue[0];
      const sentByAnotherTab = !action.resolve && !withStorage((storage) => storage.getItem(prefix + action.id));
      const answer = sentByAnotherTab ? null : await deliver(action);
      forget(queue.shift());
      setStuck(false);
      if (!answer) continue;
      if (answer.late) late++;
      if (answer.text) toast(answer.late && late > 1 ? `${late} taps came too late. ${answer.text}` : answer.text, !answer.ok);
      else if (!queue.length && !action.waited) document.querySelector("#toast .bad")?.remove();
      const detail = { url: action.url, body: action.body, ...answer };
      for (const page of everyPage()) page.dispatchEvent(new CustomEvent("swodes:answered", { detail }));
      if (action.resolve && answer.headers.has("X-Go-To")) next = { address: answer.headers.get("X-Go-To"), from: action.from };
      action.resolve?.(answer.ok);
    }
    sending = null;
    if (next && window.playScreen?.holds(next.address)) playScreen.open(next.address, next.from);
    else if (next) go(next.address);
  };

  const enqueue = (...actions) => {
    // A refusal must stay in sight while what waited behind it goes through.
    for (const action of actions) queue.push(Object.assign(action, { waited: queue.length > 0 }));
    if (queue.length) sending ??= scriptsLoaded.then(sendAll);
    show();
  };

  const go = (address) => {
    leaving = true;
    if (address) location.assign(address);
    else location.reload();
  };
  addEventListener("pageshow", () => (leaving = false));

  const earlier = (withStorage(Object.entries) ?? [])
    .filter(([key]) => key.startsWith(prefix))
    .map(([, action]) => JSON.parse(action))
    .sort((one, other) => one.at - other.at);
  let lastAt = earlier.at(-1)?.at ?? 0;
  if (earlier.length && Date.now() - earlier[0].at > STALE) stale = earlier;
  else enqueue(...earlier);
  show();

  document.getElementById("left-over").addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    if (target.value === "send") enqueue(...stale.splice(0));
    else stale.splice(0).forEach(forget);
    show();
  });
  addEventListener("online", () => hurry());

  // The next page must show what was just typed, and during a cut there would be no next page.
  let wanted = null;
  const followLink = async (event, from) => {
    const link = event.target.closest?.("a[href]:not([target], [download], [href^='#'])");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const staysHere = window.playScreen?.holds(link.href);
    if (!sending && !staysHere && from === window) return;
    event.preventDefault();
    wanted = link;
    if (stuck) toast("That page opens once your changes are sent.");
    await sending;
    if (wanted !== link) return;
    if (staysHere) playScreen.open(link.href, from);
    else location.assign(link.href);
  };

  return {
    followLink,
    // `from` is the window that the answer may lead on from.
    post(url, body, from) {
      const action = { id: newRequestId(), at: (lastAt = Math.max(Date.now(), lastAt + 1)), url, body: String(body ?? "") };
      if (sender) withStorage((storage) => storage.setItem(prefix + action.id, JSON.stringify(action)));
      return new Promise((resolve) => enqueue({ ...action, resolve, from }));
    },
    waiting: () => queue.map(({ url, body }) => ({ url, body })),
    setOutOfTouch(value) {
      if (outOfTouch === value) return;
      outOfTouch = value;
      show();
      if (!value) hurry();
    },
    // An answer on its way may bring a new cookie, or a better page to go to. With no address, it reloads.
    async leaveFor(address) {
      await Promise.race([sending, new Promise((resolve) => setTimeout(resolve, SLOW))]);
      if (!leaving) go(address);
    },
  };
}

// A screen has one outbox, so that its actions keep their order whichever frame they come from.
window.outbox = host ? host.outbox : makeOutbox();
addEventListener("click", (event) => outbox.followLink(event, window));

// Resolves once the table has answered: to true if it saved the action, and to false if it refused.
const post = (url, body) => outbox.post(url, body, window);
// What has not been answered yet, oldest first, as {url, body}.
const waiting = outbox.waiting;
