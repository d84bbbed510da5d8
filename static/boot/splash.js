// What the page shows until its Wasm runs. It is in both languages, because the catalogue may be what is missing.

import { hasReleaseGone } from "./release.js";

const kilobytes = (/** @type {number} */ bytes) => Math.round(bytes / 1000).toLocaleString("en");

/** @param {number} received @param {number} total */
export function showProgress(received, total) {
  const bar = document.querySelector(".loading progress");
  if (bar) Object.assign(bar, { max: total, value: received });
  document.querySelector(".loading .amount")?.replaceChildren(`${kilobytes(received)} / ${kilobytes(total)} kB`);
}

/**
 * Resolves to the English sentence.
 * @param {Element | null} place @param {string} why @param {string} address Of a file of this release.
 */
export async function showFailure(place, why, address) {
  const [english, chinese] = (await hasReleaseGone(address))
    ? ["A newer kubestep has replaced this one. Reload the page.", "kubestep 已有新版本，请重新加载页面。"]
    : [`kubestep could not start (${why}). Reload to try again.`, `kubestep 无法启动（${why}）。请重新加载后再试。`];
  const parts = [
    Object.assign(document.createElement("p"), { textContent: english, lang: "en" }),
    Object.assign(document.createElement("p"), { textContent: chinese, lang: "zh-Hans" }),
  ];
  // An element that embeds the page must greet it anew, so there the reader reloads the page around it.
  const reload = Object.assign(document.createElement("button"), {
    textContent: "Reload 重新加载",
    hidden: new URLSearchParams(location.search).has("element"),
    onclick: () => location.reload(),
  });
  place?.replaceChildren(...parts, reload);
  return english;
}
