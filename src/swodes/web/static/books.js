// Sends books to the table with their progress shown.
"use strict";

if (document.getElementById("adding")) {
  const MOST_FILES = 500;
  sessionStorage.removeItem("reading");

  const upload = (file, name, options) => {
    const most = Number(document.getElementById("adding").dataset.most);
    if (file.size > most) return toast(`${name} is past the limit of ${most / 1e6} MB. Split it into smaller files.`, true);
    const card = Object.assign(document.createElement("label"), { className: "card sending", textContent: `Sending ${name}` });
    const bar = card.appendChild(document.createElement("progress"));
    document.getElementById("main").before(card);
    return new Promise((resolve) => {
      const request = new XMLHttpRequest(); // fetch does not tell an upload's progress
      request.open("POST", `/books?${new URLSearchParams([...options, ["name", name]])}`);
      request.setRequestHeader("X-Request-Id", newRequestId());
      request.setRequestHeader("Content-Type", "application/octet-stream");
      request.upload.onprogress = ({ loaded, total }) => total && (bar.value = loaded / total);
      request.onloadend = () => {
        card.remove();
        if (request.status !== 204) toast(request.responseText || `${name} could not be sent. Try again.`, true);
        resolve(request.status === 204);
      };
      request.send(file);
    });
  };

  // The options hold for the files chosen together, and for no later one.
  const uploadAll = async (files) => {
    const form = document.getElementById("options");
    const options = [...new FormData(form)];
    form.reset();
    document.getElementById("file").value = "";
    if (files.length > MOST_FILES) return toast(`That is past the limit of ${MOST_FILES} files at once.`, true);
    for (const file of files) await upload(file, file.name, options);
  };

  const filesIn = async (entry) => {
    if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
    const [reader, entries] = [entry.createReader(), []];
    // A folder is listed in batches, until one is empty.
    for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) entries.push(...batch);
    const wanted = entries.filter(({ name }) => !/^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)|\.swodes\./i.test(name));
    wanted.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
    return (await Promise.all(wanted.map(filesIn))).flat();
  };

  document.addEventListener("change", ({ target }) => target.id === "file" && uploadAll([...target.files]));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", async (event) => {
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    if (!items.length) return;
    event.preventDefault();
    const dropped = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile()));
    try {
      const files = (await Promise.all(dropped)).flat();
      if (files.length) uploadAll(files);
      else toast("That folder is empty.", true);
    } catch {
      toast("That folder could not be read. Zip it, or choose its files.", true);
    }
  });
  document.addEventListener("submit", async ({ target: form, submitter }) => {
    if (form.id !== "paste") return;
    const { title, text } = form.elements;
    submitter.disabled = true;
    if (await upload(new Blob([text.value]), `${title.value.trim() || "Pasted text"}.txt`, [])) form.reset();
    submitter.disabled = false;
  });
}

// A book that had to be read first is then loaded afresh, so that it finds its place like any other.
if (document.getElementById("opening")) {
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (!event.target.matches("main") || event.detail.serverResponse.includes('id="opening"')) return;
    event.preventDefault();
    location.replace(location.href); // a reload would scroll back to the top
  });
}
