// The fight's pages. The server draws them; this tells the server what is chosen but not yet sent.
"use strict";

{
  let actingAs = "";
  let known = null;
  let myTurn = "";
  let hadFocus = false;
  const draft = () => document.querySelector("form[data-draft]");
  const redraw = () => document.body.dispatchEvent(new Event("choice"));

  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (!target.hasAttribute("data-refresh")) return;
    if (actingAs) detail.parameters.as = actingAs;
    for (const [name, value] of draft() ? new FormData(draft()) : []) if (value) detail.parameters[name] = value;
  });

  document.addEventListener("input", ({ target }) => target.form && target.form === draft() && redraw());

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-as]");
    if (!name) return;
    actingAs = actingAs === name.dataset.as ? "" : name.dataset.as;
    redraw();
  });

  document.addEventListener("submit", ({ target: form }) => {
    if (form.matches("[data-ends], [data-last] [data-acts]")) actingAs = "";
  });

  // Bring a player's turn, a new roll or a newly picked fighter into sight.
  const showNews = () => {
    const turn = document.getElementById("turn")?.dataset.mine ?? "";
    const parts = [...document.querySelectorAll("#accept-all, #actions .action, .panel")];
    const watching = !document.querySelector(".panel, .round form");
    const isNew = (part) => known && !known.has(part.id) && !part.closest(".aside");
    const news = parts.find((part) => isNew(part) && (watching || part.matches(":has(button)")));
    if (turn && turn !== myTurn) {
      scrollTo(0, 0);
      if (actingAs) {
        actingAs = "";
        redraw();
      }
    } else if (news && !document.activeElement.matches("input[type=number], input:not([type]), textarea")) {
      news.scrollIntoView({ block: "nearest" });
    }
    // A redraw may have removed the focused control, which would send the keyboard back to the top of the page.
    if (hadFocus && document.activeElement === document.body) document.getElementById("main").focus({ preventScroll: true });
    myTurn = turn;
    known = new Set(parts.map((part) => part.id));
  };

  // A bonus that the GM clicked in the book was promised to the next roll, which here is an attack.
  const takeBonus = () => {
    const field = draft()?.elements.modifier;
    const waiting = document.getElementById("tray")?.elements.modifier;
    if (!field || !waiting?.value) return;
    [field.value, waiting.value] = [waiting.value, ""];
    for (const changed of [field, waiting]) changed.dispatchEvent(new Event("input", { bubbles: true }));
    toast(`${field.value} joins the next attack.`);
  };

  // Closing Deal damage abandons it, so that an old tick cannot catch someone the next time.
  const toggleHarm = (harm) => {
    const form = harm.querySelector("form");
    if (harm.open) return form.elements.level?.focus();
    form.reset();
    for (const field of form.elements) unsent.delete(field);
  };

  // A seat's roll is told only in the log, whose latest line a phone otherwise hides on this page.
  document.addEventListener("swodes:sent", ({ detail: { ok, form } }) => {
    document.getElementById("dock").classList.toggle("shows-latest", ok && form.hasAttribute("data-logs"));
  });

  // A loss that is typed for a vehicle goes with whichever button settles that hit.
  document.addEventListener("swodes:send", ({ detail: { url, body } }) => {
    if (!url.startsWith("/fight/accept")) return;
    for (const { name, value } of document.querySelectorAll("[data-loss]")) if (value) body.set(name, value);
  });

  // The damage table is in a book, so what is typed must outlast a visit there.
  const restoreLosses = () => {
    for (const field of document.querySelectorAll("[data-loss]")) {
      field.value ||= sessionStorage.getItem(field.name) ?? "";
      if (field.value) unsent.add(field);
    }
  };
  document.addEventListener("input", ({ target }) => target.matches("[data-loss]") && sessionStorage.setItem(target.name, target.value));
  for (const name of ["DOMContentLoaded", "htmx:afterSettle"]) document.addEventListener(name, restoreLosses);

  document.addEventListener("toggle", ({ target }) => target.matches("#harm") && toggleHarm(target), true);
  document.addEventListener("DOMContentLoaded", takeBonus);
  document.addEventListener("DOMContentLoaded", showNews);
  document.addEventListener("htmx:beforeSwap", () => (hadFocus = Boolean(document.activeElement.closest("#main"))));
  document.addEventListener("htmx:afterSettle", showNews);
}
