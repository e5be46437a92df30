// The fight page. The server draws it; this tells the server what is chosen but not yet sent.
"use strict";

{
  let actingAs = "";
  let known = null;
  let spent = [];
  const aim = () => document.querySelector("form.aim");
  const redraw = () => document.body.dispatchEvent(new Event("choice"));

  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (!target.hasAttribute("data-refresh")) return;
    if (actingAs) detail.parameters.as = actingAs;
    for (const [name, value] of aim() ? new FormData(aim()) : []) detail.parameters[name] = value;
  });

  document.addEventListener("input", ({ target }) => target.form && target.form === aim() && redraw());

  document.addEventListener("click", ({ target }) => {
    const name = target.closest("[data-as]");
    if (!name) return;
    actingAs = actingAs === name.dataset.as ? "" : name.dataset.as;
    redraw();
  });

  document.addEventListener("submit", ({ target: form }) => {
    if (form.matches("[data-ends], [data-last] [data-acts]")) actingAs = "";
    if (form === aim()) spent = [...form.elements].filter((field) => field.closest("[data-once]"));
  });

  // A modifier left over from the last attack would be a wrong number on the next.
  const clearSpent = () => {
    const used = spent.filter((field) => (field.type === "checkbox" ? field.checked : field.value));
    for (const field of used) Object.assign(field, field.type === "checkbox" ? { checked: false } : { value: "" });
    spent = [];
    if (used.length) redraw();
  };

  // Bring a new roll, or a newly picked fighter, into sight.
  const showNews = () => {
    const parts = [...document.querySelectorAll("#turn[data-mine], #accept-all, .deed, .panel")];
    const watching = !document.querySelector(".panel, .round form");
    const news = parts.find((part) => known && !known.has(part.id) && (watching || part.matches("#turn, :has(button)")));
    const typing = document.activeElement.matches("input[type=number], input:not([type]), textarea");
    if (news && !typing) news.scrollIntoView({ block: "nearest" });
    if (known && parts.some((part) => part.matches(".deed") && !known.has(part.id))) clearSpent();
    known = new Set(parts.map((part) => part.id));
  };

  // A bonus that the GM clicked in the book was promised to the next roll, which here is an attack.
  const takeBonus = () => {
    const field = aim()?.elements.modifier;
    if (!field || !tray.elements.modifier.value) return;
    field.value = tray.elements.modifier.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    toast(`${field.value} joins the next attack.`);
    tray.elements.modifier.value = "";
    showTray();
  };

  document.addEventListener("toggle", ({ target }) => target.matches("#harm[open]") && target.querySelector("[name=level]")?.focus(), true);
  document.addEventListener("DOMContentLoaded", takeBonus);
  document.addEventListener("DOMContentLoaded", showNews);
  document.addEventListener("htmx:afterSettle", showNews);
}
