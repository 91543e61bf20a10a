// Entry point: loads the modules that the current page needs, then opens its socket.
//
// The scripts hold no game rules. They patch server-rendered HTML into the page, and send the
// commands and requests that `data-*` attributes declare.
//
// Every shared module is imported here, even if another imports it too, so that the browser
// requests them all in one round trip. Each module adds about 700 bytes to a first visit, in
// headers and lost compression, so small features that load together share a module.
import "./command-line.js";
import "./commands.js";
import "./controls.js";
import "./dom.js";
import "./patch.js";
import "./requests.js";
import { connectSocket } from "./socket.js";

/** Maps each page-specific module to a selector that matches on the pages that need it. */
const OPTIONAL_MODULES = {
  "./creature-editor.js": "#creature-editor",
  "./gm-keyboard.js": ".gm-screen",
  "./gm-order.js": ".gm-screen",
  "./encounter-builder.js": "[data-draft]",
  "./library-page.js": "#library-search",
  "./phone-alerts.js": ".phone-screen",
  "./tv-layout.js": ".tv-screen",
  "./recovery.js": "#undo-bar, time",
  "./refresh.js": "[data-refresh]",
  "./stat-panel.js": ".gm-screen",
  "./upload.js": "[data-upload]",
};

const pendingImports = Object.entries(OPTIONAL_MODULES)
  .filter(([, selector]) => document.querySelector(selector))
  .map(([path]) => import(path));
await Promise.all(pendingImports);

if (document.body.dataset.live) {
  connectSocket();
}
