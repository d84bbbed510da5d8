// Starts the page: loads the Wasm and the language, and opens what the address, an element or the storage asks for.

import * as glue from "kubestep:glue";
import { startOptions } from "./bridge.js";
import { listen } from "./controls.js";
import { watchForTraps } from "./crash.js";
import { loadEditorWhenShown } from "./editing.js";
import { awaitElement, serve } from "./frame.js";
import { browserLanguage, language, languageOf, tr } from "./language.js";
import { isLink, unpack } from "./links.js";
import { events, notify, page } from "./page.js";
import { loadLanguage, preferences, setLanguage, setTheme } from "./preferences.js";
import { keepUp, openSaved, openUnsaved, slotToResume } from "./slots.js";
import { complete, fetchRest, isComplete, load } from "./wasm.js";

/** If the user does nothing, the rest of the site is fetched this much later, for use offline. */
const IDLE_DELAY = 4000;

const query = new URLSearchParams(location.search);
const [isEmbedded, isBlank] = [query.has("embed"), query.has("blank")];
const element = query.has("element") ? awaitElement() : undefined;

/** @returns {import("./embed.js").Opening | undefined} */
function requestInAddress() {
  const [example, lesson, step] = ["example", "lesson", "step"].map((name) => query.get(name) ?? undefined);
  if (isLink(location.hash)) return { link: location.hash, step };
  return example || lesson || step ? { example: example ?? "rolling-update", lesson, step } : undefined;
}

/** Resolves to whether it opened. @param {import("./embed.js").Opening & { isFirst?: boolean }} request */
async function open({ link, problem, ...request }) {
  if (!(await complete())) return false;
  try {
    if (problem) throw new Error(problem);
    return await openUnsaved({ ...request, work: link === undefined ? undefined : await unpack(link) });
  } catch (error) {
    notify(/** @type {Error} */ (error).message);
    return false;
  }
}

/** Opens the first that can be opened: what was asked for, the saved work, or an example. @param {import("./embed.js").Opening | undefined} request @param {string | undefined} slot */
async function openFirst(request, slot) {
  const isEmpty = () => JSON.parse(page.snapshot()).serial === 0;
  if (request) await open({ ...request, isFirst: true });
  if (slot && isEmpty()) await openSaved(slot, true);
  if (!isEmbedded && isEmpty()) await open({ example: "rolling-update", isFirst: true });
}

/** Resolves to whether the rest of the Wasm has come, with the rest of its words. */
async function completeAll() {
  await Promise.all([complete(), language.isWhole || setLanguage(language.code)]);
  return isComplete();
}

/** @type {Promise<unknown>} */
let previous = Promise.resolve();

/** Commands run in the order of the calls, also when nobody awaits them. @param {unknown} line */
function exec(line) {
  const run = async () => {
    if (!(await completeAll())) return { output: "kubestep could not be fetched\n", status: 1 };
    return JSON.parse(await page.exec(String(line)));
  };
  return (previous = previous.then(run));
}

function fetchTheRestSoon() {
  const fetchAll = async () => {
    if ((await completeAll()) && !isEmbedded && !isBlank)
      navigator.serviceWorker?.register("worker.js").catch(console.warn);
  };
  const wanted = new Promise((resolve) => {
    setTimeout(resolve, IDLE_DELAY);
    for (const sign of ["click", "keydown"]) addEventListener(sign, resolve, { capture: true, once: true });
  });
  void wanted.then(fetchAll);
}

async function start() {
  const chosen = isEmbedded ? {} : preferences();
  document.documentElement.toggleAttribute("data-embedded", isEmbedded);
  setTheme(query.get("theme") ?? chosen.theme);
  const slot = isEmbedded || isBlank ? undefined : slotToResume();
  const needsAll = Boolean(element || isBlank || slot || requestInAddress());
  if (needsAll) void fetchRest();
  const wanted = query.get("lang") || (isBlank ? "en" : chosen.language) || browserLanguage();
  const [run] = await Promise.all([load(glue), loadLanguage(languageOf(wanted), needsAll).catch(console.warn)]);
  if (needsAll) await complete();
  const { port, request = requestInAddress() } = (await element) ?? {};
  port?.postMessage({ type: "loaded" });

  const panels = query.get("panels") ?? "";
  Object.assign(startOptions, {
    catalogue: language.catalogue,
    isEmbedded,
    panels,
    isBlank: isBlank || Boolean(request || slot),
  });
  // Until the work is open, the page shows nothing but its progress.
  document.documentElement.toggleAttribute("data-opening", Boolean(request || slot));
  await new Promise((connected) => (events.addEventListener("connect", connected), run()));
  listen();
  if (request || slot) await openFirst(request, slot);
  document.documentElement.removeAttribute("data-opening");

  keepUp(!isEmbedded && !isBlank);
  addEventListener("hashchange", () => isLink(location.hash) && open({ link: location.hash }));
  if (query.has("autoplay") && !matchMedia("(prefers-reduced-motion: reduce)").matches) page.press("autoplay");
  Object.assign(window, { kubestep: { exec } });
  if (port) serve(port, exec);
  loadEditorWhenShown();
  fetchTheRestSoon();
}

watchForTraps();
start().catch(async (error) => {
  const why = tr("kubestep could not start ({why}). Reload to try again.", { why: error.message });
  document.querySelector(".loading")?.replaceChildren(why);
  (await element)?.port.postMessage({ type: "failed", why });
});
