// Marks a page that the Play screen shows in one of its frames. It runs before the page is drawn, so that the
// page's own top bar and roll panel never flash by. The Play screen's do their jobs instead.
"use strict";

if (window.frameElement) document.documentElement.dataset.framed = frameElement.id;
