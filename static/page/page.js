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
 * It mirrors `src/ui/exports.rs`.
 * @typedef {object} Page
 * @property {(line: string) => Promise<import("../embed/kube-step.js").Reply>} exec
 * @property {(request: Request) => Promise<boolean>} open Resolves to whether all of it opened.
 * @property {() => Snapshot} snapshot
 * @property {(text: string) => void} notify
 * @property {(text: string) => void} withdraw Removes the notice, if it is still this one.
 * @property {(catalogue: string) => void} setLanguage
 * @property {(names: string) => void} choosePanels
 * @property {(isPresenting: boolean) => void} setPresenting
 * @property {(isOnScreen: boolean) => void} setOnScreen
 * @property {() => void} autoplay
 * @property {(isSaved: boolean) => void} setSaved
 * @property {() => void} savedChanged
 * @property {() => void} closeDialog
 * @property {(name: string, text: string) => void} write
 * @property {() => void} apply
 * @property {(before: string, after: string) => import("@codemirror/autocomplete").Completion[]} suggest
 */

/** @typedef {{ serial: number, title: string, position: number, hasOwnWork: boolean, work: string }} Snapshot */

/** It is there once `connect` has fired. @type {Page} */
export let page;

/** Fires `connect`, `draw` after each draw, `step` and `crash`. */
export const events = new EventTarget();

/** @param {Page} exported */
export function connect(exported) {
  page = exported;
  events.dispatchEvent(new Event("connect"));
}
