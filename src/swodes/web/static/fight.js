// The fight's pages. The server draws them; this tells the server what is chosen but not yet sent.
"use strict";

{
  const draft = () => document.querySelector("form[data-draft]");
  const redraw = () => document.body.dispatchEvent(new Event("choice"));
  const moment = () => document.getElementById("moment").dataset.mark;

  // What is chosen for an attack outlasts a visit to another page, within its round.
  const kept = storedTable("sessionStorage", "fight");
  const keeps = !document.querySelector(".add-fighters") && !host;
  let returning = keeps && kept.get("choices")?.moment === moment() ? kept.get("choices") : null;
  let actingAs = returning?.actingAs ?? "";
  let known = null;
  let myTurn = "";
  let hadFocus = false;
  let wasOn = false; // a fight that has just begun is shown from its top
  const chosen = () => returning?.fields ?? (draft() ? [...new FormData(draft())] : []);
  addEventListener("pagehide", () => keeps && kept.set("choices", { moment: moment(), actingAs, fields: chosen() }));

  // The server has drawn the weapon and the range again, and the rest is filled in here.
  const restoreChoices = ({ target }) => {
    if (!returning || !target.matches("main")) return;
    const fields = new Map(returning.fields);
    returning = null;
    if (draft()?.elements.attack.value !== fields.get("attack")) return;
    for (const field of draft()?.elements ?? []) {
      if (!field.matches("input:not([type=hidden], [type=radio]), select") || !fields.get(field.name)) continue;
      if (field.type === "checkbox") field.checked = true;
      else field.value = fields.get(field.name);
      unsent.add(field);
      field.closest("details")?.setAttribute("open", ""); // whatever changes the attack stays in sight
    }
  };

  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (!target.hasAttribute("data-refresh")) return;
    if (actingAs) detail.parameters.as = actingAs;
    for (const [name, value] of chosen()) if (value) detail.parameters[name] = value;
    // The GM's attack takes the tray's modifier, so the chance to hit must count it.
    const waiting = document.body.dataset.sender === "gm" && tray && modifierOf(new FormData(tray));
    if (waiting) Object.assign(detail.parameters, { waiting, modifier: `${waiting} ${detail.parameters.modifier ?? ""}` });
  });

  document.addEventListener("input", ({ target }) => {
    if (!draft() || ![draft(), tray].includes(target.form)) return;
    if (target.form === draft()) returning = null;
    redraw();
  });
  document.addEventListener("swodes:tray", () => draft() && redraw());

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-as]");
    if (!name) return;
    returning = null;
    actingAs = actingAs === name.dataset.as ? "" : name.dataset.as;
    redraw();
  });

  document.addEventListener("submit", ({ target: form }) => {
    if (form.matches("[data-ends], [data-last] [data-acts]")) actingAs = "";
  });

  // The GM's order of play scrolls by itself when it is long.
  let inTurn = "";
  const showTurnInOrder = () => {
    const row = document.querySelector("main > .order > [aria-current]");
    if (row && row.id !== inTurn) row.parentElement.scrollTop = row.offsetTop - row.parentElement.offsetTop - row.offsetHeight;
    inTurn = row?.id;
  };

  // Bring a player's turn, a new roll or a newly picked fighter into sight.
  const showNews = () => {
    const turn = document.getElementById("turn")?.dataset.mine ?? "";
    const parts = [...document.querySelectorAll("#accept-all, #actions .action, .panel")];
    const watching = !document.querySelector(".panel, .round form");
    const isNew = (part) => known && !known.has(part.id) && !part.closest(".aside") && (wasOn || !part.matches(".panel"));
    const news = parts.find((part) => isNew(part) && (watching || part.matches(":has(button)")));
    if (turn && turn !== myTurn) {
      scrollTo(0, 0);
      if (actingAs && known) {
        actingAs = "";
        redraw();
      }
    } else if (news && !document.activeElement.matches("input[type=number], input:not([type]), textarea")) {
      news.scrollIntoView({ block: "nearest" });
    }
    showTurnInOrder();
    // A redraw may have removed the focused control, which would send the keyboard back to the top of the page.
    if (hadFocus && document.activeElement === document.body) document.getElementById("main").focus({ preventScroll: true });
    myTurn = turn;
    wasOn = Boolean(document.getElementById("turn"));
    known = new Set(parts.map((part) => part.id));
  };

  // Closing Deal damage abandons it, so that an old tick cannot catch someone the next time.
  const toggleHarm = (harm) => {
    const form = harm.querySelector("form");
    if (harm.open) return form.elements.level?.focus();
    form.reset();
    for (const field of form.elements) unsent.delete(field);
  };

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
  document.addEventListener("htmx:afterSwap", restoreChoices);
  document.addEventListener("DOMContentLoaded", showNews);
  document.addEventListener("htmx:beforeSwap", () => (hadFocus = Boolean(document.activeElement.closest("#main"))));
  document.addEventListener("htmx:afterSettle", showNews);
}
