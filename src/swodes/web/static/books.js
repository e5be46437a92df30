// The shelf and the converting page. It takes the books that are chosen, dropped or pasted, for uploads.js to send.
"use strict";

if (document.getElementById("adding")) {
  // The options hold for the files chosen together, and for no later one.
  const uploadAll = (files) => {
    const form = document.getElementById("options");
    const options = [...new FormData(form)];
    form.reset();
    document.getElementById("library")?.removeAttribute("open");
    const most = Number(document.getElementById("adding").dataset.most);
    const tooLarge = files.filter(({ size }) => size > most).map(({ name }) => name);
    if (tooLarge.length) toast(`Past the limit of ${most / 1e6} MB: ${tooLarge.join(", ")}. Split such a book into smaller files.`, true);
    uploads.send(files.filter(({ size }) => size <= most).map((file) => ({ name: file.name, file })), options);
    document.getElementById("file").value = "";
  };

  const entriesIn = async (entry) => {
    if (entry.isFile) return [entry];
    const [reader, entries] = [entry.createReader(), []];
    // A folder is listed in batches, until one is empty.
    for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) entries.push(...batch);
    return (await Promise.all(entries.map(entriesIn))).flat();
  };

  // The table picks a folder's books as it does a zip's, and names the rest.
  const booksIn = async (folder) => {
    const entries = new Map((await entriesIn(folder)).map((entry) => [entry.fullPath.slice(folder.fullPath.length + 1), entry]));
    const body = new URLSearchParams([["name", folder.name], ...[...entries.keys()].map((path) => ["path", path])]);
    const answer = await fetch("/books/folder", { method: "POST", body });
    if (!answer.ok) {
      toast(answer.headers.has("X-Campaign") ? await answer.text() : "The table did not answer. Drop the folder again.", true);
      return [];
    }
    return Promise.all((await answer.json()).map((path) => new Promise((resolve, reject) => entries.get(path).file(resolve, reject))));
  };

  document.addEventListener("change", ({ target }) => target.id === "file" && uploadAll([...target.files]));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", async (event) => {
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    if (!items.length) return;
    event.preventDefault();
    const unread = (folder) => {
      toast(`${folder.name} could not be read. Zip it, or choose its files.`, true);
      return [];
    };
    const dropped = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? booksIn(entry).catch(() => unread(entry)) : item.getAsFile();
    });
    uploadAll((await Promise.all(dropped)).flat());
  });
  document.addEventListener("submit", async ({ target: form, submitter }) => {
    if (form.id !== "paste") return;
    const { title, text } = form.elements;
    submitter.disabled = true;
    const file = { name: `${title.value.trim() || "Pasted text"}.txt`, file: new Blob([text.value]) };
    const [taken] = await uploads.send([file], [["title", title.value]]);
    if (taken) form.reset();
    submitter.disabled = false;
  });

  // What a book's panel has set going shows on the shelf behind it.
  document.addEventListener("swodes:sent", ({ detail }) => detail.ok && detail.form.isConnected && detail.form.closest(".book-more")?.togglePopover?.(false));
  document.addEventListener("click", ({ target }) => target.dataset.slow && toast(target.dataset.slow));
}

// A book that had to be read first is then loaded afresh, so that it finds its place like any other.
if (document.getElementById("opening")) {
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (!event.target.matches("main") || event.detail.serverResponse.includes('id="opening"')) return;
    event.preventDefault();
    location.replace(location.href); // a reload would scroll back to the top
  });
}
