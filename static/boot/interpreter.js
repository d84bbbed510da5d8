// Rhai, the Wasm module that runs operators.

import { asset, fetchAsset } from "./assets.js";

/** @type {{ run: (source: string, name: string, argument: string, host: Function) => string, __wbg_reset_state: () => void }} */
let interpreter;
/** @type {Promise<boolean> | undefined} */
let loadingInterpreter;

/** Resolves to whether it could be loaded. */
export function loadInterpreter() {
  const load = async () => {
    const module = await import(asset("rhai.js"));
    await module.default({ module_or_path: (await fetchAsset("rhai.wasm")).arrayBuffer() });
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
