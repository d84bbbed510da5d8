// Rhai, the Wasm module that runs operators.

import { fetchWasm, importAsset } from "./assets.js";
import { loadPart } from "./parts.js";

/** What `interpreter/lib.rs` exports. @type {{ run: (source: string, name: string, argument: string, host: Function) => string, discard: () => void, warmUp: () => void }} */
let interpreter;
/** @type {Promise<boolean> | undefined} */
let loading;

async function instantiate() {
  const [glue, module] = await Promise.all([importAsset("rhai.js"), fetchWasm("rhai.wasm")]);
  await glue.default({ module_or_path: module });
  return glue;
}

async function load() {
  interpreter = await loadPart("Rhai", instantiate);
  if (!interpreter) loading = undefined;
  return Boolean(interpreter);
}

/** Resolves to whether it could be loaded. */
export const loadInterpreter = () => (loading ??= load());

/** @param {string} source @param {string} name @param {string} argument @param {Function} host */
export function interpret(source, name, argument, host) {
  try {
    return interpreter.run(source, name, argument, host);
  } catch {
    // A trap leaves the module's memory broken.
    interpreter.discard();
    interpreter.warmUp();
    return JSON.stringify({ limit: "trap" });
  }
}
