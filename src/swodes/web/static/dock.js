// The tray holds whatever makes the next roll differ, and empties when that roll is made.
"use strict";

const tray = host ? null : document.getElementById("tray");

// Returns the modifier that the tray's fields make. What makes a roll harder comes off it.
function modifierOf(fields) {
  const { modifier, harder } = Object.fromEntries(fields);
  return [modifier, harder && `-${harder}`].filter(Boolean).join(" ");
}

function openDock(part) {
  const dock = document.getElementById("dock");
  dock.dataset.open = part;
  for (const tab of dock.querySelectorAll("[data-opens]")) tab.setAttribute("aria-expanded", tab.dataset.opens === part);
  dock.querySelector(".scroll").scrollTop = 0;
}

// Enter in the real dice of a damage table rolls that table. It would otherwise accept the hit around it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".loss-table input")) return;
  event.preventDefault();
  event.target.parentElement.querySelector("button").click();
});

// Whether the odds are shown is remembered by the browser, and all its windows and frames agree.
{
  const show = (shown = withStorage((storage) => storage.getItem("odds"))) => {
    document.documentElement.toggleAttribute("data-odds", Boolean(shown));
    for (const button of document.querySelectorAll("[data-shows-odds]")) button.ariaPressed = Boolean(shown);
  };
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-shows-odds]")) return;
    const shown = target.ariaPressed === "true" ? "" : "shown";
    withStorage((storage) => storage.setItem("odds", shown));
    show(shown);
  });
  document.addEventListener("htmx:afterSwap", () => show(document.documentElement.hasAttribute("data-odds")));
  addEventListener("storage", ({ key }) => key === "odds" && show());
  show();
}

const SECRECY = ["secret", "secret_difficulty"]; // kept by the campaign, so that every window agrees

if (host) {
  host.serveWithTray(document);
} else if (document.getElementById("rolled")) {
  // A page with no roll panel can still answer a call. The GM's secrecy holds, and the result shows for a while.
  const rolled = document.getElementById("rolled");
  let timer = null;
  document.addEventListener("swodes:send", ({ target: form, detail: { body } }) => {
    const kept = document.getElementById("secrecy")?.dataset ?? {};
    if (form.hasAttribute("data-tray")) for (const name of SECRECY) if (kept[name]) body.set(name, kept[name]);
  });
  document.addEventListener("swodes:sent", ({ detail: { ok, form, button } }) => {
    if (!ok || !form.matches("[data-tray], .keypad") || button?.hasAttribute("data-no-tray")) return;
    rolled.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => (rolled.hidden = true), 8000);
  });
} else if (tray) {
  const WORDS = {
    die: (value) => value,
    modifier: (value) => value,
    harder: (value) => `${value} harder`,
    difficulty: (value) => `vs ${value}`,
    faces: () => "real dice",
    together: (value) => `${value} together`,
    time: (value) => (value === "rushed" ? value : "prepared"),
    force_point: () => "Force",
    against: () => "opposed",
    secret: () => "secret",
    secret_difficulty: () => "secret difficulty",
  };
  // What a request that is no ordinary roll uses of the tray, by the end of its path. The rest waits for the next roll.
  const USES = {
    amount: ["faces", "secret"],
    table: ["faces", "modifier"],
    calls: ["die", "modifier", "harder", "difficulty", ...SECRECY],
    attack: ["modifier", "harder"],
    "group-attack": ["modifier", "harder"],
    blast: ["modifier", "harder"],
    defend: ["modifier"], // it has no difficulty
  };
  const opposing = document.querySelector("#opposing span");
  const calling = document.getElementById("calling");
  const storageKey = `tray ${document.body.dataset.campaign}`;

  const filled = () => [...new FormData(tray)].filter(([, value]) => value);
  const passing = (fields) => fields.filter(([name]) => !SECRECY.includes(name));
  const describe = (fields) => fields.map(([name, value]) => WORDS[name](value)).join(", ");

  const ticked = () => [...document.querySelectorAll("#called :checked")];
  const tickedNames = () => ticked().map((box) => box.parentElement.textContent.trim()).join(", ");

  const show = () => {
    const asks = tickedNames() && `asks ${tickedNames()}`;
    document.getElementById("tray-summary").textContent = [describe(filled()), asks].filter(Boolean).join(", ");
    if (calling) document.getElementById("call-summary").textContent = asks;
    for (const place of everyPage().flatMap((page) => [...page.querySelectorAll("[data-asked]")])) place.textContent = tickedNames() || "everyone";
    // Whatever will change the next roll stays in sight.
    tray.classList.toggle("filled", passing(filled()).length > 0);
    if (tray.elements.together.value || tray.elements.time.value) tray.querySelector("#effort").open = true;
    document.getElementById("hindering").hidden = !tray.elements.harder.checked;
    document.querySelector("#hindering span").textContent = `Harder by ${tray.elements.harder.value}`;
    opposing.parentElement.hidden = !tray.elements.against.checked;
    if (calling) document.getElementById("call-secret").hidden = !tray.elements.secret.checked;
    // It follows the roller to the next page: a bonus from the book, say, to a sheet in the cast.
    sessionStorage.setItem(storageKey, JSON.stringify([passing(filled()), opposing.textContent, ticked().map((box) => box.value)]));
  };

  const tick = (members) => {
    for (const box of document.querySelectorAll("#called input")) {
      box.checked = members.includes(box.value);
      if (box.checked) unsent.add(box);
    }
    show();
  };

  const fill = (fields) => {
    for (const [name, value] of fields) {
      const field = tray.elements[name];
      // Giving a group of radio buttons an empty value does not tick the one that has it.
      if (field instanceof RadioNodeList) for (const radio of field) radio.checked = radio.value === value;
      else if (field.type === "checkbox") field.checked = Boolean(value);
      else field.value = value;
      if (name === "against" || name === "harder") field.value = value;
    }
    show();
    if (fields.length) tray.dispatchEvent(new Event("swodes:tray", { bubbles: true }));
  };

  const [stored, label = "", members = []] = JSON.parse(sessionStorage.getItem(storageKey) ?? "[[]]");
  opposing.textContent = label;
  fill(stored);
  tick(members);
  tray.addEventListener("input", show);

  // Each roll is shown once: the log leaves out a line while its card is on the page.
  const markLog = () => {
    const cards = new Map([...document.querySelectorAll(":is(#actions, #notices) > [data-entry]")].map(({ dataset }) => [`entry-${dataset.entry}`, dataset.shows]));
    for (const line of document.querySelectorAll("#log > li")) line.dataset.cardShows = cards.get(line.id) ?? "";
  };
  markLog();
  document.addEventListener("htmx:afterSwap", markLog);

  // When everyone answers a call, a player's own result stays in the closed drawer under the latest.
  const markOwnRoll = () => {
    const { runs } = document.getElementById("dock").dataset;
    const lines = [...document.querySelectorAll("#log > .entry")];
    const end = lines.findIndex((line) => !line.dataset.member);
    const own = (end < 0 ? lines : lines.slice(0, end)).slice(0, 8).find((line) => runs.includes(line.dataset.member));
    for (const line of lines) line.toggleAttribute("data-own", line === own);
  };
  document.addEventListener("htmx:afterSwap", markOwnRoll);

  // It empties as the request leaves, so that a second roll made during a network cut is a plain one.
  const taken = new WeakMap();
  const take = ({ target: form, detail: { url, body, button }, defaultPrevented }) => {
    if (defaultPrevented || !form.hasAttribute("data-tray") || button?.hasAttribute("data-no-tray")) return;
    const uses = USES[new URL(url, location.href).pathname.split("/").pop()];
    const fields = filled().filter(([name]) => !uses || uses.includes(name));
    for (const [name, value] of fields) {
      if (!body.has(name) && name !== "modifier" && name !== "harder") body.append(name, value);
    }
    const modifier = modifierOf(fields);
    if (modifier) body.set("modifier", `${modifier} ${body.get("modifier") ?? ""}`.trim()); // an attack may have its own
    taken.set(body, passing(fields));
    fill(passing(fields).map(([name]) => [name, ""]));
  };
  // What was chosen for a roll whose moment has passed is not given back, as it would join some later roll.
  let cameLate = false;
  document.addEventListener("swodes:answered", ({ detail: { late } }) => (cameLate = late));
  const giveBack = ({ detail: { ok, body } }) => {
    if (!taken.has(body)) return;
    if (ok) openDock("");
    else if (!cameLate) fill(taken.get(body));
  };

  tray.addEventListener("change", ({ target }) => {
    if (SECRECY.includes(target.name)) post("/secrecy", new URLSearchParams(filled().filter(([name]) => SECRECY.includes(name))));
  });
  new MutationObserver((changes) => {
    const kept = changes.find(({ target }) => target.id === "secrecy")?.target.dataset;
    if (kept) fill(SECRECY.map((name) => [name, kept[name]]));
  }).observe(document.getElementById("status"), { subtree: true, attributeFilter: SECRECY.map((name) => `data-${name}`) });

  // A call takes the tray's place while it is written, and starts from what the tray holds.
  calling?.addEventListener("toggle", () => {
    if (!calling.open) return;
    const { skill, difficulty, secret_difficulty: secret } = calling.querySelector("form").elements;
    const carried = describe(filled().filter(([name]) => ["die", "modifier", "harder"].includes(name)));
    Object.assign(document.getElementById("call-carries"), { hidden: !carried, textContent: `From Next roll: ${carried}.` });
    difficulty.value ||= tray.elements.difficulty.value;
    secret.disabled = tray.elements.secret_difficulty.checked;
    secret.checked ||= secret.disabled;
    if (!document.activeElement.closest("#called")) skill.focus();
  });
  const closeCall = () => {
    calling.open = false;
    calling.querySelector("summary").focus();
    openDock("");
  };
  calling?.addEventListener("reset", () => {
    tick([]);
    closeCall();
  });
  calling?.addEventListener("keydown", ({ key }) => key === "Escape" && closeCall());

  // A book's check asks those who are ticked, unless it names someone. Like the tray, the ticks serve once.
  const asked = new WeakMap();
  calling?.addEventListener("input", show);
  const takeTicks = ({ target: form, detail: { body }, defaultPrevented }) => {
    if (defaultPrevented || form.id !== "book-call" || body.has("member") || !ticked().length) return;
    for (const box of ticked()) body.append("member", box.value);
    asked.set(body, body.getAll("member"));
    tick([]);
    calling.open = false;
  };
  const giveTicksBack = ({ detail: { ok, body } }) => !ok && asked.has(body) && tick(asked.get(body));

  // The words around some bonuses do not say which way they count, so the GM is asked.
  const whichWay = document.getElementById("which-way");
  const askWhichWay = (size) => {
    Object.assign(document.getElementById("harder"), { textContent: `Harder by ${size}`, value: size });
    Object.assign(document.getElementById("easier"), { textContent: `Easier by ${size}` }).dataset.bonus = `+${size}`;
    whichWay.showModal();
  };
  whichWay?.addEventListener("click", ({ target, detail: clicks }) => {
    if (!target.matches("button") || clicks > 1) return;
    whichWay.close();
    if (target.id !== "harder") return;
    const { harder } = tray.elements;
    fill([["harder", Number(harder.checked && harder.value) + Number(target.value)]]);
    toast(`The next roll is harder by ${harder.value}.`);
  });

  const answerClick = ({ target, detail: clicks }) => {
    const { opens, bonus, eitherWay, oppose, label, ticks } = target.closest("button")?.dataset ?? {};
    if (ticks !== undefined) {
      openDock("tray");
      calling.open = true;
      document.querySelector("#called input")?.focus();
    }
    if (opens) openDock(document.getElementById("dock").dataset.open === opens ? "" : opens);
    if (bonus && clicks < 2) {
      fill([["modifier", `${tray.elements.modifier.value} ${bonus}`.trim()]]);
      toast(`${bonus} joins the next roll.`);
    }
    if (eitherWay) askWhichWay(Math.abs(eitherWay));
    if (oppose) {
      opposing.textContent = label;
      fill([["against", oppose]]);
      openDock("");
      toast("Now make the roll that opposes it.");
    }
  };

  // The pages in the Play screen's frames roll with this tray too.
  window.serveWithTray = (page) => {
    for (const listener of [take, takeTicks]) page.addEventListener("swodes:send", listener);
    for (const listener of [giveBack, giveTicksBack]) page.addEventListener("swodes:sent", listener);
    page.addEventListener("click", answerClick);
    page.addEventListener("htmx:afterSwap", show);
    show();
  };
  serveWithTray(document);
}
