// Keys, clicks, forms and dropped files.

import { openFiles } from "./files.js";
import { page } from "./page.js";

/** A presenter's clicker sends Page Down and Page Up. @type {Record<string, string>} */
const ACTIONS = {
  ArrowRight: "step",
  PageDown: "step",
  ArrowLeft: "back",
  PageUp: "back",
  " ": "play",
  Home: "start",
  End: "end",
  Escape: "close",
};

/** @type {Element | null} */
let clicked = null;

/** @param {KeyboardEvent} event @param {HTMLTextAreaElement} prompt */
function typeAtPrompt(event, prompt) {
  const { key } = event;
  const [before, after] = [prompt.value.slice(0, prompt.selectionStart), prompt.value.slice(prompt.selectionEnd)];
  const hasSelection = prompt.selectionStart !== prompt.selectionEnd || Boolean(getSelection()?.toString());
  const isOurs =
    (key === "Enter" && !event.shiftKey) ||
    (key === "Tab" && !event.shiftKey && before.trim() !== "") ||
    (key === "ArrowUp" && !before.includes("\n")) ||
    (key === "ArrowDown" && !after.includes("\n")) ||
    (key === "c" && event.ctrlKey && !hasSelection);
  if (key === "Escape") prompt.blur();
  if (!isOurs || event.isComposing) return;
  event.preventDefault();
  const text = page.type(key, key === "Tab" ? before : prompt.value);
  prompt.value = key === "Tab" ? text + after : text;
  prompt.setSelectionRange(text.length, text.length);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target instanceof HTMLTextAreaElement && target.id === "prompt") return typeAtPrompt(event, target);
  const isTyping = target.closest("textarea, select, input:not([type=range]), .cm-editor, dialog");
  const isSliderKey = target.matches("input[type=range]") && !event.key.startsWith("Page") && event.key !== " ";
  // Space presses a button that was reached by keyboard, but not one that merely kept the focus after a click.
  const isButtonKey = event.key === " " && target.matches("button") && target !== clicked;
  // A panel that was reached by keyboard scrolls with its usual keys.
  const isScrollKey =
    target.matches("[tabindex]:focus-visible") && !event.key.startsWith("Arrow") && event.key !== "Escape";
  const action = isScrollKey ? undefined : ACTIONS[event.key];
  if (!action || isTyping || isSliderKey || isButtonKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (action === "close")
    /** @type {HTMLElement | null} */ (document.querySelector(".opener[aria-expanded=true]"))?.focus();
  page.press(action);
}

/** @param {MouseEvent} event */
function click(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  clicked = event.detail > 0 ? target.closest("button") : null;
  if (target.isConnected && !target.closest("nav") && document.querySelector(".menu")) page.press("close-menu");
  if (target.closest(".terminal") && !getSelection()?.toString()) document.getElementById("prompt")?.focus();
}

/** @param {SubmitEvent} event */
function submit(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const words = Array.from(form.querySelectorAll("input"), (field) => field.value.trim());
  page.press("close-dialog");
  if (form.dataset.action === "operator") page.type("Enter", `sim operator new ${words.join(" ")}`);
  else void page.open(JSON.stringify({ lesson: words[0] }));
}

/** @param {DragEvent} event */
function dragFiles(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") void openFiles(event.dataTransfer.files);
}

export function listen() {
  addEventListener("keydown", pressKey);
  addEventListener("click", click);
  addEventListener("submit", submit);
  addEventListener("cancel", ({ target }) => target instanceof HTMLDialogElement && page.press("close-dialog"), true);
  addEventListener("dragover", dragFiles, true);
  addEventListener("drop", dragFiles, true);
}
