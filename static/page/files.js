// Files in and out, and the clipboard.

import { tr } from "../boot/language.js";
import { page } from "./page.js";

/** More than any file that can be opened, in any encoding, so that a larger one is refused by name. */
const MOST_BYTES_READ = 64 * 1024 * 1024 + 8;
/** @type {Record<string, string>} */
const TYPES = { json: "application/json", svg: "image/svg+xml" };

/** @param {FileList | null | undefined} files @param {string} purpose "lesson", "work", or "" to go by the file. */
export async function openFiles(files, purpose = "") {
  for (const file of Array.from(files ?? [])) {
    const bytes = new Uint8Array(await file.slice(0, MOST_BYTES_READ).arrayBuffer());
    page.openFile(file.name, bytes, purpose);
  }
}

/** @param {string} purpose */
export function chooseFiles(purpose) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: !purpose });
  input.addEventListener("change", () => openFiles(input.files, purpose));
  input.click();
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: TYPES[name.split(".").at(-1) ?? ""] ?? "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies a field's text, and says so beside it. @param {string} id */
export async function copy(id) {
  const field = /** @type {HTMLTextAreaElement} */ (document.getElementById(id));
  const status = /** @type {HTMLElement} */ (field.parentElement?.querySelector("[role=status]"));
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = tr("Copied");
  } catch {
    field.select();
    status.textContent = tr("Press Ctrl+C");
  }
}
