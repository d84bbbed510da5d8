// What is left to do in the document after the Wasm has drawn it.

import { emit } from "./page.js";

/** What each field was last set to. @type {WeakMap<Element, string>} */
const fieldValues = new WeakMap();
/** @type {Map<string, unknown>} */
const lastSeen = new Map();
/** @type {number | undefined} */
let frame;

/** @param {string} what @param {unknown} value */
function hasChanged(what, value) {
  return lastSeen.get(what) !== value && Boolean(lastSeen.set(what, value));
}

/** The value of the field that an event came from. @param {Event} event */
export function valueOf(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  // If the page does not take the new value, the next draw puts the old one back.
  fieldValues.delete(field);
  return field.value;
}

/** Unlike a timer, a message is never delayed. @returns {Promise<void>} */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export function afterDraw() {
  setFields();
  showDialog();
  emit("draw");
  // Scrolling needs the layout, which is worked out once a frame anyway.
  frame ??= requestAnimationFrame(() => {
    frame = undefined;
    followOutput();
    followStep();
    followLesson();
  });
}

/** Only when the page's value changes, so that a redraw never undoes typing. */
function setFields() {
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-value]"))) {
    const value = field.dataset.value ?? "";
    if (fieldValues.get(field) !== value) field.value = value;
    fieldValues.set(field, value);
  }
}

function showDialog() {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#app dialog"));
  if (dialog.open === dialog.hasAttribute("data-open")) return;
  if (dialog.open) return dialog.close();
  dialog.showModal();
  /** @type {HTMLElement | null} */ (dialog.querySelector("input, [data-primary]"))?.focus();
}

function followOutput() {
  const output = document.querySelector(".terminal [role=log]")?.lastElementChild;
  if ([hasChanged("output", output), hasChanged("text", output?.textContent)].includes(true)) {
    output?.closest(".terminal")?.scrollTo(0, 0);
  }
}

/** Scrolls the panel, and never the page, by as little as shows the element or its top. @param {Element} panel @param {Element} element */
function reveal(panel, element) {
  const [view, box] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  panel.scrollBy(0, Math.min(box.top - view.top - 8, Math.max(box.bottom - view.bottom + 8, 0)));
}

/** After a step, shows the top of its explanation and what it changed. */
function followStep() {
  if (!hasChanged("step", document.querySelector(".clock span")?.textContent)) return;
  document.querySelector(".explanation")?.scrollTo(0, 0);
  const picture = document.querySelector(".picture");
  const changed = picture?.querySelector(".rows [data-fresh]") ?? picture?.querySelector("[data-fresh]");
  if (picture && changed) reveal(picture, changed.closest(".row") ?? changed);
}

/** Shows a new part from its top, and after that what each task adds. */
function followLesson() {
  const reading = /** @type {HTMLElement | null} */ (document.querySelector(".reading"));
  const tasks = Array.from(reading?.querySelectorAll(".task") ?? []);
  const [isNewPart, isNewTask] = [hasChanged("part", reading?.dataset.part), hasChanged("tasks", tasks.length)];
  const hasGrown = hasChanged("task", tasks.at(-1)?.querySelectorAll("*").length);
  if (!reading || isNewPart) return reading?.scrollTo(0, 0);
  if (!isNewTask && !hasGrown) return;
  // The verdict on the task just done comes before the next task.
  for (const task of tasks.slice(isNewTask ? -2 : -1).reverse()) reveal(reading, task.lastElementChild ?? task);
}
