// All that `src/ui/browser.rs` imports.

import { events } from "./page.js";

export { fetchDescriptions, fetchLesson } from "../boot/parts.js";
export { reportCrash } from "../boot/crash.js";
export { applyFix, goToLine, mountEditor, showFile } from "../editor/editing.js";
export { chooseFiles, copy, download, receiveDroppedFiles } from "./files.js";
export { loadJq, runJq } from "../boot/jq.js";
export { fetchAddress } from "./web.js";
export { interpret, loadInterpreter } from "../boot/interpreter.js";
export { openFullPage, pack, siteUrl } from "../storage/links.js";
export { connect } from "./page.js";
export { rememberPresenting, rememberSections, switchLanguage, toggleTheme } from "../storage/preferences.js";
export { openSaved } from "../storage/autosave.js";
export { deleteSaved, exportSaved, listSaved } from "../storage/saved.js";
export { clearProgress, readProgress, writeProgress } from "../storage/progress.js";

/**
 * What the page must know before it first draws. It mirrors `Options` in `src/workspace/page/state.rs`.
 * @typedef {object} Options
 * @property {string} [catalogue]
 * @property {boolean} [isBlank]
 * @property {boolean} [isEmbedded]
 * @property {boolean} [isPresenting]
 * @property {string} [panels]
 * @property {string} [openSections]
 */

/** @type {Options} */
export const startOptions = {};

export const options = () => startOptions;
export const now = () => performance.now();
export const reportDraw = () => void events.dispatchEvent(new Event("draw"));

/** @param {import("../embed/kube-step.js").Step} detail */
export const reportStep = (detail) => void events.dispatchEvent(new CustomEvent("step", { detail }));

/** The element to draw in, without the first paint. */
export function root() {
  const element = /** @type {HTMLElement} */ (document.getElementById("app"));
  element.replaceChildren();
  return element;
}

/** Unlike a timer, a message is never delayed. @returns {Promise<void>} */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
