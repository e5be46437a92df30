// The tray holds whatever makes the next roll differ, and empties when that roll is made.
"use strict";

const tray = document.getElementById("tray");

function trayFields() {
  return tray ? [...new FormData(tray)].filter(([, value]) => value) : [];
}

function showTray() {
  const words = {
    die: (value) => value,
    modifier: (value) => value,
    difficulty: (value) => `vs ${value}`,
    faces: () => "real dice",
    force_point: () => "Force",
    against: () => "opposed",
    secret: () => "secret",
    secret_difficulty: () => "secret difficulty",
  };
  const fields = trayFields();
  document.getElementById("tray-summary").textContent = fields.map(([name, value]) => words[name](value)).join(", ");
  document.getElementById("opposing").hidden = !tray.elements.against.checked;
  // It follows the roller to the next page: a bonus from the book, say, to a sheet in the cast.
  sessionStorage.setItem("tray", JSON.stringify([fields, document.querySelector("#opposing span").textContent]));
}

// Secrecy stays on until it is switched off, since forgetting it costs more than the reverse.
function clearTray() {
  if (!tray) return;
  const kept = [...tray.querySelectorAll("[data-sticky]:checked")];
  tray.reset();
  for (const box of kept) box.checked = true;
  showTray();
  openDock("");
}

function openDock(part) {
  const dock = document.getElementById("dock");
  dock.dataset.open = part;
  for (const tab of dock.querySelectorAll("[data-opens]")) tab.setAttribute("aria-expanded", tab.dataset.opens === part);
  dock.querySelector(".scroll").scrollTop = 0;
}

if (tray) {
  const oppose = (entry, label) => {
    Object.assign(tray.elements.against, { value: entry, checked: true });
    document.querySelector("#opposing span").textContent = label;
  };

  const [fields, label] = JSON.parse(sessionStorage.getItem("tray") ?? "[[]]");
  for (const [name, value] of fields) {
    const field = tray.elements[name];
    if (name === "against") oppose(value, label);
    else if (field?.type === "checkbox") field.checked = true;
    else if (field) field.value = value;
  }
  showTray();
  tray.addEventListener("input", showTray);

  // A call takes the tray's place while it is written, and is as secret as the tray says.
  const calling = document.getElementById("calling");
  calling?.addEventListener("toggle", () => {
    if (!calling.open) return;
    const { skill, secret_difficulty: secret } = calling.querySelector("form").elements;
    secret.checked ||= tray.elements.secret_difficulty.checked;
    skill.focus();
  });
  const closeCall = () => {
    calling.open = false;
    calling.querySelector("summary").focus();
    openDock("");
  };
  calling?.addEventListener("reset", closeCall);
  calling?.addEventListener("keydown", ({ key }) => key === "Escape" && closeCall());

  document.addEventListener("click", ({ target }) => {
    const { opens, bonus, oppose: entry, label } = target.closest("button")?.dataset ?? {};
    if (opens) openDock(document.getElementById("dock").dataset.open === opens ? "" : opens);
    if (bonus) {
      tray.elements.modifier.value = `${tray.elements.modifier.value} ${bonus}`.trim();
      toast(`${bonus} joins the next roll.`);
    }
    if (entry) {
      oppose(entry, label);
      openDock("");
      toast("Now make the roll that opposes it.");
    }
    if (bonus || entry) showTray();
  });
}
