// All that `src/ui/browser.rs` imports.

import { emit } from "./page.js";

export { fetchDescriptions, fetchLesson } from "../boot/parts.js";
export { reportCrash } from "../boot/crash.js";
export { afterDraw, nextTask, valueOf } from "./draw.js";
export { applyFix, goToLine, showFile } from "../editor/editing.js";
export { chooseFiles, copy, download } from "./files.js";
export { interpret, loadInterpreter } from "../boot/interpreter.js";
export { openFullPage, pack, siteUrl } from "../storage/links.js";
export { emit, register } from "./page.js";
export { switchLanguage, toggleTheme } from "../storage/preferences.js";
export { openSaved } from "../storage/autosave.js";
export { deleteSaved, exportSaved, listSaved } from "../storage/saved.js";
export { readProgress, writeProgress } from "../storage/progress.js";

/**
 * What the page must know before it first draws.
 * @typedef {{ catalogue?: string, isBlank?: boolean, isEmbedded?: boolean, panels?: string }} Options
 * @type {Options}
 */
export const startOptions = {};

export const options = () => JSON.stringify(startOptions);
export const now = () => performance.now();
export const connect = () => emit("connect");

export function root() {
  const element = /** @type {HTMLElement} */ (document.getElementById("app"));
  element.replaceChildren();
  return element;
}
