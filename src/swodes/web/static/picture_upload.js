// Sends a picture that was chosen on this device. It is too large to wait in the outbox.
"use strict";

// Shows the table's answer, and resolves to whether it took the picture.
async function uploadPicture(url, file, button) {
  button.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(url, { method: "POST", body: file, headers: { "X-Campaign": document.body.dataset.campaign } });
    if (!response.headers.has("X-Campaign")) throw new Error("A proxy answered.");
    toast(await response.text(), !response.ok);
    return response.ok;
  } catch {
    toast("The table did not answer, so the picture was not saved. Try again.", true);
    return false;
  } finally {
    button.removeAttribute("aria-busy");
  }
}
