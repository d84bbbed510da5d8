/** wasm-bindgen's JavaScript, as `tools/build/finish.js` offers it. */
declare module "kubestep:glue" {
  export function imports(): WebAssembly.Imports;
  export function start(instance: WebAssembly.Instance, module: WebAssembly.Module): void;
}
