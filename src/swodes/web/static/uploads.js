// Sends dropped books to the table, one at a time. They wait in the browser's storage, so whichever of the
// table's pages is opened next goes on sending them.
"use strict";

const uploads = (() => {
  const RETRY_WAIT = 2000;

  const { campaign } = document.body.dataset;
  const queue = []; // each is { id, campaign, at, name, file, options }
  const unstored = new Set(); // those that would go with this page
  const waiting = new Map(); // by id, the function that is told whether the table took it
  let sending = null;
  let request = null;

  const result = (asked) =>
    new Promise((resolve, reject) => {
      asked.onsuccess = asked.oncomplete = () => resolve(asked.result);
      asked.onerror = asked.onabort = () => reject(asked.error);
    });

  // A browser may refuse storage. Books then wait only as long as their page is open.
  const database = (async () => {
    const opening = indexedDB.open("swodes", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("books", { keyPath: "id" });
    return result(opening);
  })();
  const change = async (edit) => {
    const transaction = (await database).transaction("books", "readwrite");
    edit(transaction.objectStore("books"));
    transaction.commit?.();
    return result(transaction);
  };

  const finish = (book, taken) => {
    if (queue.includes(book)) queue.splice(queue.indexOf(book), 1);
    unstored.delete(book);
    waiting.get(book.id)?.(taken);
    return change((store) => store.delete(book.id)).catch(() => {});
  };

  const card = document.getElementById("sending");
  const bar = card.querySelector("progress");
  const show = () => {
    card.hidden = !queue.length;
    if (queue.length) card.querySelector("p").textContent = `Sending ${queue[0].name}${queue[1] ? `, and ${queue.length - 1} more` : ""}`;
  };

  // Null unless the table itself answered.
  const attempt = ({ id, name, file, options }) =>
    new Promise((resolve) => {
      const own = (request = new XMLHttpRequest()); // fetch does not tell an upload's progress
      own.open("POST", `/books?${new URLSearchParams([...options, ["name", name]])}`);
      const headers = { "X-Request-Id": id, "X-Campaign": campaign, "Content-Type": "application/octet-stream" };
      for (const header of Object.entries(headers)) own.setRequestHeader(...header);
      own.upload.onprogress = ({ loaded, total }) => total && (bar.value = loaded / total);
      own.onloadend = () => resolve(own.getResponseHeader("X-Campaign") === campaign && own.status !== 403 ? own : null);
      own.send(file);
    });

  const canBeRead = ({ file }) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);

  const sendAll = async () => {
    const faults = [];
    while (queue.length) {
      show();
      const [book] = queue;
      const answer = await attempt(book);
      if (!answer && (await canBeRead(book))) {
        if (queue.includes(book)) await new Promise((resolve) => setTimeout(resolve, RETRY_WAIT));
        continue;
      }
      if (answer?.status !== 204) {
        faults.push(`${book.name} was not added. ${answer?.responseText ?? "It has been moved or changed since you dropped it."}`);
        toast(faults.join(" "), true);
      }
      await finish(book, answer?.status === 204);
    }
    sending = null;
    show();
  };

  const enqueue = (books) => {
    queue.push(...books.filter(({ id }) => !queue.some((other) => other.id === id)));
    if (queue.length) sending ??= sendAll();
    show();
  };

  // A page in a frame leaves the sending to the Play screen.
  if (!host) database
    .then((opened) => result(opened.transaction("books").objectStore("books").getAll()))
    .then((books) => enqueue(books.filter((book) => book.campaign === campaign).sort((one, other) => one.at - other.at)))
    .catch(() => {});

  card.querySelector("button").addEventListener("click", () => {
    for (const book of [...queue]) finish(book, false);
    request?.abort();
    show();
  });

  addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());

  // The app's home page cannot go on sending, and Quit there must find every book with the table.
  addEventListener("click", async (event) => {
    const link = event.target.closest?.("a[href]:not([target], [download], [href^='#'])");
    if (!link || !sending || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.origin === location.origin && !unstored.size) return;
    event.preventDefault();
    toast("That page opens once your books are sent.");
    await sending;
    location.assign(link.href);
  });

  return {
    // Takes files as { name, file }, and resolves to whether the table took each.
    send(files, options = []) {
      const books = files.map((file, at) => ({ ...file, id: newRequestId(), campaign, at: Date.now() + at, options }));
      for (const book of books) unstored.add(book);
      // A password is not left in the browser. The book's card asks for it if need be.
      const kept = books.map((book) => ({ ...book, options: options.filter(([name]) => name !== "password") }));
      change((store) => kept.forEach((book) => store.put(book))).then(() => books.forEach((book) => unstored.delete(book)), () => {});
      const taken = books.map(({ id }) => new Promise((resolve) => waiting.set(id, resolve)));
      enqueue(books);
      return Promise.all(taken);
    },
  };
})();
