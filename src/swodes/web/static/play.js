// The GM's Play screen. The adventure stays in one frame, and whatever is looked up opens in another, over it.
// Each frame holds an ordinary page, which uses this page's outbox, roll panel and live connection.
"use strict";

{
  const SCENE = ["/", "/fight"];
  const LOOKED_UP = new RegExp(
    "^/(books/[0-9a-f]+(/checks)?|cast/shop|cast/[0-9a-f]+(/(edit|gear|loot|raise|stat-block))?" +
      "|fight/(fighters|encounters)/\\w+|handouts/[0-9a-f]+|log(/\\w+)?|help(/.*)?|odds|search)$",
  );
  const [adventure, over, lookUp] = ["adventure", "over", "look-up"].map((id) => document.getElementById(id));
  const chosen = storedTable("sessionStorage", "play");
  let opener = null;

  // On a narrow screen the two panes take turns.
  const showPane = (name) => {
    document.body.dataset.pane = name;
    for (const button of document.querySelectorAll("#panes button")) button.ariaPressed = button.dataset.pane === name;
    chosen.set("pane", name);
  };

  // A frame that is sent on during a network cut would be left with the browser's error page.
  // This resolves once the table answers, to whether nothing else has been asked for meanwhile.
  let asked = 0;
  const tableAnswers = async () => {
    const mine = ++asked;
    const answers = () => fetch("/static/die.svg", { cache: "no-store" }).then(({ ok }) => ok, () => false);
    for (let tries = 0; mine === asked && !(await answers()); tries++) {
      if (!tries) toast("That opens once the table answers again.");
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    return mine === asked;
  };

  const openOver = (url, from) => {
    if (lookUp.hidden) {
      // So that Back closes it. The frames themselves add nothing to the browser's history.
      if (!history.state?.lookUp) history.pushState({ lookUp: true }, "");
      opener = { control: from.document.activeElement, pane: document.body.dataset.pane };
      document.getElementById("look-up-title").textContent = "Opening…";
    }
    lookUp.hidden = false;
    if (adventure) adventure.inert = true;
    over.contentWindow.location.replace(url);
    showPane("reading");
  };

  const close = () => {
    if (lookUp.hidden) return;
    lookUp.hidden = true;
    if (adventure) adventure.inert = false;
    over.contentWindow.location.replace("about:blank");
    showPane(opener.pane);
    opener.control?.focus({ preventScroll: true });
  };

  const showScene = (url, from) => {
    if (from === over.contentWindow) close();
    history.replaceState(history.state, "", `/${url.search}`);
    document.getElementById("harm")?.toggleAttribute("open", url.searchParams.has("roll")); // a redraw leaves a fold as it is
    document.getElementById("main").scrollTop = 0;
    showPane("scene");
    refresh();
  };

  // Escape belongs first to whatever is open or being typed in the page itself.
  const closeOnEscape = (page) =>
    page.addEventListener("keydown", ({ key, target }) => {
      if (key !== "Escape" || target.closest("input, textarea, select, #dock")) return;
      if (!page.querySelector("dialog[open], .menu[open], #beside, #passage-tools:not([hidden]), #new-countdown:popover-open")) close();
    }, true);

  window.playScreen = {
    // Returns whether the address is opened within this screen.
    holds: (address) => {
      const { origin, pathname } = new URL(address, location.href);
      return origin === location.origin && (SCENE.includes(pathname) || LOOKED_UP.test(pathname));
    },
    // `from` is the window in which the link was followed.
    async open(address, from) {
      const url = new URL(address, location.href);
      if (SCENE.includes(url.pathname)) return showScene(url, from);
      if (!(await tableAnswers())) return;
      if (from === adventure?.contentWindow && url.pathname === from.location.pathname) from.location.replace(url);
      else openOver(url, from);
    },
    frontPage: () => (lookUp.hidden ? adventure : over)?.contentDocument,
  };

  over.addEventListener("load", () => {
    if (lookUp.hidden || !over.contentDocument?.title) return;
    document.getElementById("look-up-title").textContent = over.contentDocument.title.replace(/ · swodes$/, "");
    closeOnEscape(over.contentDocument);
    if (!over.contentDocument.querySelector(":focus")) over.contentWindow.focus();
  });
  closeOnEscape(document);
  addEventListener("popstate", close);
  document.getElementById("close-look-up").addEventListener("click", close);
  document.getElementById("panes").addEventListener("click", ({ target }) => target.dataset.pane && showPane(target.dataset.pane));

  // Another adventure may be chosen in any window, and a book may come or go.
  const pinned = () => JSON.stringify(document.getElementById("pinned-book").dataset);
  const pinnedAtFirst = pinned();
  document.addEventListener("htmx:afterSettle", () => pinned() !== pinnedAtFirst && outbox.leaveFor());

  // A form that is half filled in outlasts a visit to another tab. An attack's choices are fight.js's.
  const KEPT_FORMS = ["call", "quick-form", "award", "new-encounter"];
  const fieldsOf = (id) => [...(document.getElementById(id)?.querySelectorAll("input, select") ?? [])];
  const keyOf = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
  addEventListener("pagehide", () => {
    for (const id of KEPT_FORMS) {
      const isBegun = fieldsOf(id).some((field) => unsent.has(field) && field.type !== "checkbox" && field.value && !field.closest("details:not([open])"));
      const values = fieldsOf(id).map((field) => [keyOf(field), field.type === "checkbox" ? field.checked : field.value]);
      chosen.set(id, isBegun ? Object.fromEntries(values) : undefined);
    }
  });
  for (const id of KEPT_FORMS) {
    for (const field of fieldsOf(id).filter((field) => keyOf(field) in (chosen.get(id) ?? {}))) {
      field[field.type === "checkbox" ? "checked" : "value"] = chosen.get(id)[keyOf(field)];
      unsent.add(field);
      field.closest("details")?.setAttribute("open", "");
    }
  }

  showPane(location.pathname === "/fight" ? "scene" : (chosen.get("pane") ?? "scene"));
  // Only now, since the page in the frame needs this page's scripts.
  if (adventure) {
    const { book, start } = adventure.dataset;
    adventure.addEventListener("load", () => document.getElementById("first-opening")?.remove());
    adventure.contentWindow.location.replace(`/books/${book}${start === "0" ? "" : `?span=${start}&resume=1`}`);
  }
}
