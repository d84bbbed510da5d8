// Loads the editor once it is on show, and passes on to it what the Wasm asks.

import { importAsset } from "../boot/assets.js";
import { loadPart } from "../boot/parts.js";
import { tr } from "../boot/language.js";
import { events, page } from "../page/page.js";

/** @type {import("./editor.js").Editor | undefined} */
let editor;
let shown = { name: "", text: "", marks: '{"findings":[]}' };

/** The open file, with what has been typed since the Wasm last heard of it. */
export const openText = () => editor?.text() ?? shown.text;

/** @param {string} name @param {string} text @param {string} marks `Marks`, as JSON. */
export function showFile(name, text, marks) {
  shown = { name, text, marks };
  editor?.show(name, text, JSON.parse(marks));
}

// These two are called from inside the Wasm, and the editor calls back into it, so they wait their turn.
export const goToLine = (/** @type {number} */ line) => queueMicrotask(() => editor?.goToLine(line));
export const applyFix = (/** @type {number} */ index) => queueMicrotask(() => editor?.applyFix(index));

/** Until it has come, the plain text area stays. Going into that, or coming online, tries again. */
async function fetchEditor() {
  for (;;) {
    /** @type {typeof import("./editor.js") | undefined} */
    const module = await loadPart("editor.js", () => importAsset("editor.js"));
    if (module) return module;
    await new Promise((resolve) => {
      document.querySelector(".source")?.addEventListener("focusin", resolve, { once: true });
      addEventListener("online", resolve, { once: true });
    });
  }
}

async function loadEditor() {
  const { createEditor } = await fetchEditor();
  const hadFocus = document.activeElement?.matches(".source textarea");
  editor = createEditor(/** @type {HTMLElement} */ (document.getElementById("editor")), {
    edit: async (name, read) => page.edit(name, read()),
    suggest: async (before, after) => JSON.parse(page.suggest(before, after)),
    apply: async () => page.press("apply"),
    words: () => ({ file: tr("File"), fix: tr("Fix") }),
  });
  showFile(shown.name, shown.text, shown.marks);
  page.press("editor-loaded");
  if (hadFocus) editor.goToLine(Infinity);
}

export function loadEditorWhenShown() {
  const look = () => {
    if (document.querySelector(".source[hidden]")) return events.addEventListener("draw", look, { once: true });
    setTimeout(() => loadEditor().catch(console.warn));
  };
  look();
}
