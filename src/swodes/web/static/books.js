// Sends books to the table with their progress shown, and places the marks on a PDF's page.
"use strict";

function upload(file, name) {
  const most = Number(document.getElementById("adding").dataset.most);
  if (file.size > most) return toast(`${name} is past the limit of ${most / 1e6} MB. Split it into smaller files.`, true);
  const query = new URLSearchParams(new FormData(document.getElementById("options")));
  query.set("name", name);
  const card = Object.assign(document.createElement("label"), { className: "card sending", textContent: `Sending ${name}` });
  const bar = card.appendChild(document.createElement("progress"));
  document.getElementById("main").before(card);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // fetch does not tell an upload's progress
    request.open("POST", `/books?${query}`);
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
}

async function uploadAll(files) {
  for (const file of [...files]) await upload(file, file.name);
  document.getElementById("file").value = "";
}

if (document.getElementById("adding")) {
  document.addEventListener("change", ({ target }) => target.id === "file" && uploadAll(target.files));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    uploadAll(event.dataTransfer.files);
  });
  document.addEventListener("submit", async ({ target: form, submitter }) => {
    if (form.id !== "paste") return;
    const { title, text } = form.elements;
    submitter.disabled = true;
    if (await upload(new Blob([text.value]), `${title.value.trim() || "Pasted text"}.txt`)) form.reset();
    submitter.disabled = false;
  });
}

{
  let shown = null;
  // The policy forbids styles in the markup, so each box comes as data.
  const place = () => {
    for (const mark of document.querySelectorAll("[data-box]")) {
      const [left, top, width, height] = mark.dataset.box.split(" ").map((share) => `${100 * share}%`);
      Object.assign(mark.style, { left, top, width, height });
    }
    const current = [...document.querySelectorAll(".found.current")];
    if (current[0]?.href !== shown) for (const mark of current.reverse()) mark.scrollIntoView({ block: "center" });
    shown = current[0]?.href;
  };
  place();
  document.addEventListener("htmx:afterSwap", place);
}

// A book that had to be read first is then loaded afresh, so that it finds its place like any other.
if (document.getElementById("opening")) {
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (!event.target.matches("main") || event.detail.serverResponse.includes('id="opening"')) return;
    event.preventDefault();
    location.reload();
  });
}

// The GM comes and goes all evening, so a book opens where it was left.
{
  const book = document.querySelector("[data-book]")?.dataset;
  if (document.getElementById("adding")) sessionStorage.removeItem("reading");
  if (book) {
    sessionStorage.setItem("reading", `/books/${book.book}`);
    const key = `place ${book.book}`;
    const left = JSON.parse(localStorage.getItem(key));
    if (left && left.page !== book.page && !location.search) {
      location.replace(`?page=${left.page}`);
    } else {
      if (left?.page === book.page && !location.search.includes("find=")) scrollTo(0, left.top);
      addEventListener("pagehide", () => localStorage.setItem(key, JSON.stringify({ page: book.page, top: scrollY })));
    }
  }
}
