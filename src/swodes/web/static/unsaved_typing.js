// What is typed in an adventure waits in the browser's storage until the table has it, so it outlasts a
// reload, a closed tab and a stopped table. A change is {id, at, book, base, text}: the table merges it
// into the draft by line, and only once however often it is sent.
"use strict";

const unsavedTyping = (() => {
  const TIMEOUT = 20000;
  const { campaign } = document.body.dataset;
  const prefix = `typing ${campaign} `;
  const forget = (change) => withStorage((storage) => storage.removeItem(prefix + change.id));

  // Resolves to {text, isDraft}, to {refusal}, or to null if the table did not answer.
  const send = async (book, change) => {
    const headers = { "X-Campaign": campaign, "Content-Type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(change ?? {}), signal: AbortSignal.timeout?.(TIMEOUT) };
    try {
      const response = await fetch(`/books/${book}/draft`, request);
      if (response.headers.get("X-Campaign") !== campaign) return null;
      if (!response.ok) return { refusal: await response.text() };
      const answer = await response.json();
      if (change) forget(change);
      return answer;
    } catch {
      return null;
    }
  };

  const leftOver = (withStorage(Object.entries) ?? [])
    .filter(([key]) => key.startsWith(prefix))
    .map(([, change]) => JSON.parse(change))
    .sort((one, other) => one.at - other.at);

  // The editor sends its own book's, so that they go ahead of what is typed next.
  const edited = document.getElementById("writer")?.dataset.book;
  const sendOthers = async () => {
    const stopped = new Set([edited]);
    for (const change of leftOver) {
      if (stopped.has(change.book)) continue;
      const answer = await send(change.book, change);
      if (!answer || "refusal" in answer) stopped.add(change.book);
    }
  };
  sendOthers();

  return {
    send,
    forget,
    leftOver: leftOver.filter(({ book }) => book === edited),
    // Returns whether the browser had room for it.
    keep: (change) => withStorage((storage) => (storage.setItem(prefix + change.id, JSON.stringify(change)), true)) ?? false,
  };
})();
