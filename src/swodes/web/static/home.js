// The app's home page: sending a backup, and saying goodbye.
"use strict";

document.getElementById("backup")?.addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  toast(`Opening ${file.name}…`);
  try {
    const headers = { "Content-Type": "application/octet-stream" };
    const query = new URLSearchParams({ name: file.name, in_place: document.getElementById("in-place").checked });
    const response = await fetch(`/upload?${query}`, { method: "POST", body: file, headers });
    if (response.ok) location.assign(response.headers.get("X-Go-To"));
    else toast(await response.text(), true);
  } catch {
    toast("swodes did not answer. Start it again.", true);
  }
  target.value = "";
});

document.getElementById("quit")?.addEventListener("swodes:sent", ({ target, detail }) => {
  if (!detail.ok) return;
  document.getElementById("main").replaceChildren(document.getElementById("closed").content);
  target.remove();
});

// Back from a table, the list must say what is running now.
addEventListener("pageshow", (event) => event.persisted && location.reload());
