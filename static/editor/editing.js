// Loads the editor, and passes on to it what the Wasm asks.

import { importAsset } from "../boot/assets.js";
import { loadPart } from "../boot/parts.js";
import { tr } from "../boot/language.js";
import { page } from "../page/page.js";

/** @type {import("./editor.js").Editor | undefined} */
let editor;
/** @type {Promise<boolean> | undefined} */
let mounting;
/** @type {import("./editor.js").OpenFile | undefined} */
let shown;

/** The open file, with what has been typed since the Wasm last heard of it. */
export const openText = () => editor?.text() ?? shown?.text ?? "";

/** @param {import("./editor.js").OpenFile} file */
export function showFile(file) {
  shown = file;
  editor?.show(file);
}

export const goToLine = (/** @type {number} */ line) => editor?.goToLine(line);
export const applyFix = (/** @type {number} */ index) => editor?.applyFix(index);

/** @param {HTMLElement} parent */
async function mount(parent) {
  /** @type {typeof import("./editor.js") | undefined} */
  const module = await loadPart("editor.js", () => importAsset("editor.js"));
  editor = module?.createEditor(parent, {
    edit: (name, text) => page.write(name, text),
    suggest: (before, after) => page.suggest(before, after),
    apply: () => page.apply(),
    words: () => ({ file: tr("File"), fix: tr("Fix") }),
  });
  if (shown) editor?.show(shown);
  if (!editor) mounting = undefined;
  return Boolean(editor);
}

/** Resolves to whether the editor could be fetched. @param {HTMLElement} parent */
export const mountEditor = (parent) => (mounting ??= mount(parent));
