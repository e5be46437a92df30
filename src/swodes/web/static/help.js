// A page of help: printing it, and the way back to the page from which help was opened.
"use strict";

document.getElementById("print").addEventListener("click", () => print());

if (document.referrer && !window.frameElement) {
  const { origin, pathname, search } = new URL(document.referrer);
  if (origin === location.origin && !pathname.startsWith("/help")) sessionStorage.setItem("before help", origin + pathname + search);
}
document.getElementById("leave-help").href = sessionStorage.getItem("before help") ?? "/";
