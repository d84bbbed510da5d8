// jq, a Wasm module of its own.

import { fetchWasm, importAsset } from "./assets.js";
import { loadPart } from "./parts.js";

/** @typedef {(words: string[], files: string[], environment: string[], input: string, now: number) => string[]} Run */

/** What `jq/lib.rs` exports. @type {{ run: Run, discard: () => void, warmUp: () => void }} */
let jq;

async function instantiate() {
  const [glue, module] = await Promise.all([importAsset("jq.js"), fetchWasm("jq.wasm")]);
  await glue.default({ module_or_path: module });
  return glue;
}

/** Resolves to whether it could be loaded. */
export async function loadJq() {
  jq ??= await loadPart("jq", instantiate);
  return Boolean(jq);
}

/** Answers nothing if the filter has met a limit. @type {Run} */
export function runJq(...request) {
  try {
    return jq.run(...request);
  } catch {
    // A trap leaves the module's memory broken.
    jq.discard();
    jq.warmUp();
    return [];
  }
}
