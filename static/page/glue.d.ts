/** wasm-bindgen's JavaScript for the page's Wasm, which `tools/build/finish.js` bundles under this name. */
declare module "kubestep:glue" {
  /** Instantiates the module, and runs its `main`. */
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}
