// Fetches what the page needs to start, and shows how far that has come.

import { fetchText, fetchWasm } from "./assets.js";
import { showProgress } from "./splash.js";

const WASM = "kubestep.wasm";

/**
 * The page can start in English, so a catalogue that cannot be had is only `undefined`.
 * @param {string} languageCode
 */
export async function downloadPage(languageCode) {
  const catalogueFile = languageCode === "en" ? undefined : `${languageCode}.txt`;
  const total = ASSET_SIZES[WASM] + (catalogueFile ? ASSET_SIZES[catalogueFile] : 0);
  const received = { wasm: 0, catalogue: 0 };
  /** @param {keyof typeof received} part */
  const follow = (part) => (/** @type {number} */ bytes) => {
    received[part] = bytes;
    showProgress(received.wasm + received.catalogue, total);
  };
  const [module, catalogue] = await Promise.all([
    fetchWasm(WASM, follow("wasm")),
    catalogueFile ? fetchText(catalogueFile, follow("catalogue")).catch(() => undefined) : "",
  ]);
  return { module, catalogue };
}
