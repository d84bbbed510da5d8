// Loads the Wasm, which comes in two parts: what a first visit needs to step, and the rest. See `tools/build/split.js`.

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

/** Starts to fetch the rest, which may be before the first part has come. */
export function fetchRest() {
  restBytes ??= fetchAsset("rest.wasm").then((response) => response.arrayBuffer());
  restBytes.catch(() => (restBytes = undefined));
  return restBytes;
}

/** Adds the rest's statics to the memory, and puts its functions in the place of their stand-ins. @param {WebAssembly.Module} rest */
function attach(rest) {
  if (hasRest) return;
  const [overlay] = WebAssembly.Module.customSections(rest, "statics");
  const memory = new Uint8Array(
    /** @type {WebAssembly.Memory} */ (first.memory).buffer,
    new Uint32Array(overlay, 0, 1)[0],
  );
  new Uint8Array(overlay, 4).forEach((byte, at) => (memory[at] |= byte));
  hasRest = Boolean(new WebAssembly.Instance(rest, { primary: first }));
}

/** Resolves to whether all functions are there. If they are not, it has said so. */
export function complete() {
  const load = async () => (attach(await WebAssembly.compile(await fetchRest())), true);
  return (completing ??= load().catch((error) => {
    completing = undefined;
    notify(
      tr("The rest of kubestep could not be fetched ({why}). Check the connection, and try again.", {
        why: error.message,
      }),
    );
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
      console.warn(`Stand-in ${slot} was called before the rest had come. The build lists each in stand-ins.txt.`);
      fetchRestAtOnce();
      // wasm-split adds the table of stand-ins after the module's own.
      const table = Object.values(first).findLast((it) => it instanceof WebAssembly.Table);
      return table?.get(slot)(...values);
    };
  const placeholder = new Proxy({}, { get: (_, slot) => standIn(Number(slot)) });
  const [response, all] = [await fetchAsset("first.wasm"), { ...imports(), placeholder }];
  // Streaming lets the browser keep the compiled code for the next visit, but it insists on this type.
  const { instance, module } = await (response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.instantiateStreaming(response, all)
    : WebAssembly.instantiate(await response.arrayBuffer(), all));
  first = instance.exports;
  return () => start(instance, module);
}
