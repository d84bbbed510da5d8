// If the Wasm fails, says so and hands the user's work back.

import { openText } from "../editor/editing.js";
import { download } from "../page/files.js";
import { tr } from "./language.js";
import { events } from "../page/page.js";
import { latestWork } from "../storage/autosave.js";

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {object} properties */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {string} message */
export function reportCrash(message) {
  if (document.getElementById("crash")) return;
  events.dispatchEvent(new Event("crash"));
  const [work, title] = [latestWork(), tr("kubestep has crashed")];
  const actions = make("div", { className: "actions" });
  actions.append(
    make("button", {
      textContent: tr("Export the work"),
      disabled: !work,
      onclick: () => download("work.kubestep.json", work ?? ""),
    }),
    make("button", { textContent: tr("Reload"), onclick: () => location.reload() }),
    // The saved work may be what crashes it.
    make("a", { textContent: tr("Start with an example"), href: "?example=rolling-update" }),
  );
  const dialog = make("dialog", {
    id: "crash",
    ariaLabel: title,
    oncancel: (/** @type {Event} */ event) => event.preventDefault(),
  });
  dialog.append(
    make("h2", { textContent: title }),
    make("p", {
      textContent: tr(
        "This is a bug. You can export your work as it was a moment ago, or copy the open file from below.",
      ),
    }),
    make("textarea", { value: openText(), readOnly: true, rows: 12, ariaLabel: tr("File") }),
    make("pre", { className: "muted", textContent: message }),
    actions,
  );
  document.body.appendChild(dialog).showModal();
}

/** Running out of memory or stack is a trap, which passes Rust's panic hook by. */
export function watchForTraps() {
  const inspect = (/** @type {unknown} */ error) => {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) reportCrash(String(error));
  };
  addEventListener("error", (event) => inspect(event.error));
  addEventListener("unhandledrejection", (event) => inspect(event.reason));
}
