// Loads the page's Wasm.

import init from "kubestep:glue";
import { fetchAsset } from "./assets.js";

/** Resolves to the function that starts the page. */
export async function loadWasm() {
  const response = await fetchAsset("kubestep.wasm");
  // Streaming lets the browser keep the compiled code for the next visit, but it insists on this type.
  const module = await (response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer()));
  return () => init({ module_or_path: module });
}
