// The build puts this inside index.html, so that it runs even if nothing else can be fetched.
// It watches over the two files that the page itself names: the stylesheet and main.js.

import { showFailure } from "./splash.js";

/** Asks under an address that no cache knows, since the bad answer may have come from one. @param {HTMLElement} element @param {string} attribute @param {URL} address */
function tryAgain(element, attribute, address) {
  // A clone of a script that has failed would count as started.
  const again = document.createElement(element.localName);
  for (const { name, value } of element.attributes) again.setAttribute(name, value);
  again.setAttribute(attribute, `${address}?try=${Date.now()}`);
  element.replaceWith(again);
}

/** Puts the host's present answer in the cache, for the next visit, and resolves to its status. @param {URL} address */
async function refresh(address) {
  const response = await fetch(address, { cache: "reload" });
  await response.arrayBuffer();
  return response.status;
}

/** @param {HTMLElement} element @param {URL} address */
async function giveUp(element, address) {
  const name = address.pathname.split("/").at(-1) ?? "";
  const status = await refresh(address).catch(() => 0);
  if (document.readyState === "loading") await new Promise((parsed) => addEventListener("DOMContentLoaded", parsed));
  // The page starts even with no stylesheet, and then removes its first paint.
  const place =
    element instanceof HTMLLinkElement
      ? document.body.insertAdjacentElement("afterbegin", document.createElement("div"))
      : document.querySelector(".loading");
  await showFailure(place, status >= 400 ? `${name}: HTTP ${status}` : name, address.href);
}

/** @param {Event} event */
function onError({ target }) {
  if (!(target instanceof HTMLElement) || !target.hasAttribute("integrity")) return;
  const attribute = target instanceof HTMLLinkElement ? "href" : "src";
  const address = new URL(target.getAttribute(attribute) ?? "", location.href);
  if (address.searchParams.has("try")) return void giveUp(target, address);
  tryAgain(target, attribute, address);
  refresh(address).catch(console.warn);
}

addEventListener("error", onError, { capture: true });
document.currentScript?.remove();
