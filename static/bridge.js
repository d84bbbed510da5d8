// The browser's side of the page: keys, files, the prompt, and loading the editor.

/**
 * @typedef {object} Callbacks
 * @property {(line: string) => Promise<string>} exec Runs a command line, and answers with JSON.
 * @property {(action: string) => void} press
 * @property {(name: string, bytes: Uint8Array) => void} addFile
 * @property {(key: string, text: string) => string} type Returns the prompt's new text.
 * @property {(name: string, text: string) => void} edit
 * @property {(before: string, after: string) => string} suggest Answers with JSON.
 */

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
/** Enough to pass the 8 MiB limit in any encoding, and so be refused by name. */
const MOST_BYTES_READ = 2 * 8 * 1024 * 1024 + 8;

/** @type {Callbacks} */
let page;
/** @type {import("./editor.js").Editor | undefined} */
let editor;
let shown = { name: "", text: "", findings: "[]" };
/** @type {Element | null | undefined} */
let lastOutput;
let lastOutputText = "";
/** @type {string | null | undefined} */
let lastStep;
/** What each field was last set to. @type {WeakMap<Element, string>} */
const fieldValues = new WeakMap();

const asset = (/** @type {string} */ name) => new URL(name, document.baseURI).href;

export function root() {
  const element = /** @type {HTMLElement} */ (document.getElementById("app"));
  element.replaceChildren();
  return element;
}

export const hasParameter = (/** @type {string} */ name) => new URLSearchParams(location.search).has(name);
export const now = () => performance.now();

/** @param {Event} event */
export function valueOf(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  // If the page does not take the new value, the next draw puts the old one back.
  fieldValues.delete(field);
  return field.value;
}

export function toggleTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

/** @param {string} message */
export function reportCrash(message) {
  const heading = Object.assign(document.createElement("h2"), { textContent: "kubestep has crashed" });
  const advice = `This is a bug. Copy your file from below, then reload. ${message}`;
  const file = Object.assign(document.createElement("textarea"), { value: shown.text, readOnly: true, rows: 16 });
  const dialog = document.createElement("dialog");
  dialog.append(heading, Object.assign(document.createElement("p"), { textContent: advice }), file);
  document.body.appendChild(dialog).showModal();
}

/** @param {string} name */
export async function fetchText(name) {
  const response = await fetch(asset(name)).catch(() => undefined);
  return response?.ok ? response.text() : undefined;
}

/** @type {{ run: (source: string, name: string, argument: string, host: Function) => string, __wbg_reset_state: () => void }} */
let interpreter;
/** @type {Promise<boolean> | undefined} */
let loadingInterpreter;

export function loadInterpreter() {
  const load = async () => {
    const module = await import(asset("rhai.js"));
    await module.default();
    interpreter = module;
    return true;
  };
  return (loadingInterpreter ??= load().catch(() => ((loadingInterpreter = undefined), false)));
}

/** @param {string} source @param {string} name @param {string} argument @param {Function} host */
export function interpret(source, name, argument, host) {
  try {
    return interpreter.run(source, name, argument, host);
  } catch (trap) {
    // A trap leaves the module's memory broken.
    interpreter.__wbg_reset_state();
    return JSON.stringify({ error: `it used too much memory, or nested its values too deep (${trap})` });
  }
}

export function askForOperator() {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("scaffold"));
  dialog.returnValue = "";
  dialog.onclose = () => {
    const words = Array.from(dialog.querySelectorAll("input"), (field) => field.value);
    if (dialog.returnValue === "create") page.type("Enter", `sim operator new ${words.join(" ")}`);
  };
  dialog.showModal();
}

/** Sets fields only when the page's value changes, so that a redraw never undoes typing. Follows new output. */
export function afterDraw() {
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-value]"))) {
    const value = field.dataset.value ?? "";
    if (fieldValues.get(field) !== value) field.value = value;
    fieldValues.set(field, value);
  }
  const log = document.querySelector(".terminal [role=log]");
  const [output, text] = [log?.lastElementChild, log?.lastElementChild?.textContent ?? ""];
  if (output !== lastOutput || text !== lastOutputText) log?.closest(".terminal")?.scrollTo(0, 0);
  [lastOutput, lastOutputText] = [output, text];
  followStep();
}

/** After a step, shows the top of its explanation and what it changed. Only the panels scroll, never the page. */
function followStep() {
  const step = document.querySelector(".clock span")?.textContent;
  if (step === lastStep) return;
  lastStep = step;
  document.querySelector(".explanation")?.scrollTo(0, 0);
  const picture = document.querySelector(".picture");
  const changed = picture?.querySelector(".rows [data-fresh]") ?? picture?.querySelector("[data-fresh]");
  if (!picture || !changed) return;
  const [frame, box] = [picture, changed.closest(".row") ?? changed].map((element) => element.getBoundingClientRect());
  picture.scrollBy(0, Math.min(box.top - frame.top - 8, Math.max(box.bottom - frame.bottom + 8, 0)));
}

/** @param {FileList | null | undefined} files */
async function openFiles(files) {
  for (const file of Array.from(files ?? [])) {
    page.addFile(file.name, new Uint8Array(await file.slice(0, MOST_BYTES_READ).arrayBuffer()));
  }
}

export function chooseFiles() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => openFiles(input.files));
  input.click();
}

/** @param {string} name @param {string} text @param {string} findings */
export function showFile(name, text, findings) {
  shown = { name, text, findings };
  editor?.show(name, text, JSON.parse(findings));
}

// These two are called from inside the Wasm, and the editor calls back into it, so they wait their turn.
export const goToLine = (/** @type {number} */ line) => queueMicrotask(() => editor?.goToLine(line));
export const applyFix = (/** @type {number} */ index) => queueMicrotask(() => editor?.applyFix(index));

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
  const isButtonKey = event.key === " " && target.matches("button, summary") && target !== clicked;
  const action = ACTIONS[event.key];
  if (!action || isTyping || isSliderKey || isButtonKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  page.press(action);
}

/** @type {Element | null} */
let clicked = null;

/** @param {MouseEvent} event */
function click(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  clicked = event.detail > 0 ? target.closest("button") : null;
  if (target.isConnected && !target.closest(".examples") && document.querySelector(".menu")) page.press("outside-menu");
  if (target.closest(".terminal") && !getSelection()?.toString()) document.getElementById("prompt")?.focus();
}

/** @param {DragEvent} event */
function dragFiles(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") void openFiles(event.dataTransfer.files);
}

async function loadEditor() {
  /** @type {typeof import("./editor.js")} */
  const { createEditor } = await import(asset("editor.js"));
  const hadFocus = document.activeElement?.matches(".source textarea");
  editor = createEditor(/** @type {HTMLElement} */ (document.getElementById("editor")), {
    edit: page.edit,
    suggest: (before, after) => JSON.parse(page.suggest(before, after)),
    apply: () => page.press("apply"),
  });
  showFile(shown.name, shown.text, shown.findings);
  page.press("editor-loaded");
  if (hadFocus) editor.goToLine(Infinity);
}

/**
 * @param {Callbacks["exec"]} exec @param {Callbacks["press"]} press @param {Callbacks["addFile"]} addFile
 * @param {Callbacks["type"]} type @param {Callbacks["edit"]} edit @param {Callbacks["suggest"]} suggest
 */
export function connect(exec, press, addFile, type, edit, suggest) {
  page = { exec, press, addFile, type, edit, suggest };
  addEventListener("keydown", pressKey);
  addEventListener("click", click);
  addEventListener("dragover", dragFiles, true);
  addEventListener("drop", dragFiles, true);
  /** Commands run in the order of the calls, also when nobody awaits them. @type {Promise<unknown>} */
  let previous = Promise.resolve();
  const run = (/** @type {unknown} */ line) => (previous = previous.then(() => exec(String(line))).then(JSON.parse));
  Object.assign(window, { kubestep: { exec: run } });
  // If the editor cannot be loaded, the plain text area stays.
  setTimeout(() => loadEditor().catch(console.warn));
}
