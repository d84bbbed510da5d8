// Loads the Wasm, which comes in two parts: what a first visit needs to step, and the rest. See `tools/split.js`.

import { asset, fetchAsset } from "./assets.js";
import { tr } from "./language.js";
import { notify } from "./page.js";

/** @type {WebAssembly.Exports} */
let first;
/** @type {Promise<ArrayBuffer> | undefined} */
let restBytes;
/** @type {Promise<boolean> | undefined} */
let completing;
let hasRest = false;

export const isComplete = () => hasRest;

const bytesOf = async (/** @type {string} */ name) => (await fetchAsset(name)).arrayBuffer();

/** Starts to fetch the rest, which may be before the first part has come. */
export function fetchRest() {
  restBytes ??= bytesOf("rest.wasm");
  restBytes.catch(() => (restBytes = undefined));
  return restBytes;
}

/** Puts the rest's functions into the table, in the place of their stand-ins. @param {WebAssembly.Module} rest */
function attach(rest) {
  hasRest ||= Boolean(new WebAssembly.Instance(rest, { primary: first }));
}

/** Resolves to whether all functions are there. If they are not, it has said so. */
export function complete() {
  const load = async () => (attach(await WebAssembly.compile(await fetchRest())), true);
  return (completing ??= load().catch((error) => {
    completing = undefined;
    notify(tr("The rest of kubestep could not be fetched ({why}). Check the connection, and try again.", { why: error.message }));
    return false;
  }));
}

/** A function of the rest was called before it came. Wasm cannot wait, so this has to block. */
function fetchRestAtOnce() {
  const request = new XMLHttpRequest();
  request.open("GET", asset("rest.wasm"), false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  attach(new WebAssembly.Module(Uint8Array.from(request.responseText, (letter) => letter.charCodeAt(0))));
}

/** Resolves to the function that starts the page. @param {typeof import("kubestep:glue")} glue */
export async function load({ imports, start }) {
  /** @param {number} slot */
  const standIn =
    (slot) =>
    (/** @type {unknown[]} */ ...values) => {
      fetchRestAtOnce();
      return /** @type {WebAssembly.Table} */ (first.functions).get(slot)(...values);
    };
  const placeholder = new Proxy({}, { get: (_, slot) => standIn(Number(slot)) });
  const { instance, module } = await WebAssembly.instantiate(await bytesOf("first.wasm"), { ...imports(), placeholder });
  first = instance.exports;
  return () => start(instance, module);
}
