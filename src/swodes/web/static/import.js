// The Import page: a zip of characters is sent as it is, where any other file fills the text box.
"use strict";

document.getElementById("import-file").addEventListener("change", async (event) => {
  const { target } = event;
  const [file] = target.files;
  if (!file?.name.toLowerCase().endsWith(".zip")) return;
  event.stopPropagation();
  toast(`Adding ${file.name}…`);
  try {
    const headers = { "Content-Type": "application/octet-stream", "X-Request-Id": newRequestId() };
    const response = await fetch(`/cast/import/zip?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file, headers });
    if (response.ok) location.assign(response.headers.get("X-Go-To"));
    else toast(await response.text(), true);
  } catch {
    toast("The table did not answer. Look at Cast before you choose the file again.", true);
  }
  target.value = "";
});
