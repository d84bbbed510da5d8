// The Wasm's side of the page, as JavaScript sees it.

/**
 * What to open. With none of `work`, `lesson`, `lessonText` and `example`, it is an empty cluster.
 * @typedef {object} Request
 * @property {string} [work] Saved work, as JSON.
 * @property {string} [lesson] The name of a lesson of the course, or an address.
 * @property {string} [lessonText]
 * @property {string} [example]
 * @property {{ name: string, text: string }[]} [files] Written, and applied if they are manifests.
 * @property {string} [setup] Commands.
 * @property {string} [step] How often to press Step, or "end".
 * @property {boolean} [isFirst] There is no earlier work to go back to.
 */

/**
 * @typedef {object} Page
 * @property {(action: string) => void} press
 * @property {(text: string) => void} notify
 * @property {(text: string) => void} withdraw
 * @property {(panels: string) => void} configure
 * @property {(catalogue: string) => void} speak
 * @property {(key: string, text: string) => string} type Handles a key at the prompt, and returns its new text.
 * @property {(name: string, text: string) => void} edit
 * @property {(before: string, after: string) => string} suggest Answers with JSON.
 * @property {() => string} snapshot Answers with a `Snapshot` as JSON.
 * @property {(line: string) => Promise<string>} exec Answers with JSON.
 * @property {(request: string) => Promise<boolean>} open Takes a `Request` as JSON, and tells whether all of it opened.
 * @property {(name: string, bytes: Uint8Array, purpose: string) => void} openFile
 */

/** @typedef {{ serial: number, title: string, position: number, hasOwnWork: boolean, work: string }} Snapshot */

export const page = /** @type {Page} */ ({});

/** Fires `connect` once the page has registered its callbacks, `draw` after each draw, `step` and `crash`. */
export const events = new EventTarget();

/** @param {string} name @param {Function} callback */
export const register = (name, callback) => void Object.assign(page, { [name]: callback });

/** @param {string} name @param {string} [detail] JSON */
export const emit = (name, detail = "null") =>
  queueMicrotask(() => events.dispatchEvent(new CustomEvent(name, { detail: JSON.parse(detail) })));

/** Shows a notice. It waits its turn, because the Wasm must not be entered while it is calling out. @param {string} text */
export const notify = (text) => queueMicrotask(() => page.notify(text));

/** Removes the notice, if it is still this one. @param {string} text */
export const withdraw = (text) => queueMicrotask(() => page.withdraw(text));
