// Starts the page: loads the Wasm and the language, and opens what the address, an element or the storage asks for.

import init from "kubestep:glue";
import { startOptions } from "../page/bridge.js";
import { watchForTraps } from "./crash.js";
import { awaitElement, serve } from "../embed/frame.js";
import { browserLanguage, language, languageOf, useLanguage } from "./language.js";
import { isLink, unpack } from "../storage/links.js";
import { events, page } from "../page/page.js";
import { preferences, setLanguage, setTheme } from "../storage/preferences.js";
import { keepUp, openSaved, openUnsaved } from "../storage/autosave.js";
import { slotToResume } from "../storage/slots.js";
import { downloadPage } from "./download.js";
import { keepForOfflineUse } from "./offline.js";
import { showFailure } from "./splash.js";

const query = new URLSearchParams(location.search);
const [isEmbedded, isBlank] = [query.has("embed"), query.has("blank")];
const element = query.has("element") ? awaitElement() : undefined;

/** @returns {import("../embed/embed.js").Opening | undefined} */
function requestInAddress() {
  const [example, lesson, step] = ["example", "lesson", "step"].map((name) => query.get(name) ?? undefined);
  if (isLink(location.hash)) return { link: location.hash, step };
  return example || lesson || step ? { example: example ?? "rolling-update", lesson, step } : undefined;
}

/** Resolves to whether it opened. @param {import("../embed/embed.js").Opening & { isFirst?: boolean }} request */
async function open({ link, problem, ...request }) {
  try {
    if (problem) throw new Error(problem);
    return await openUnsaved({ ...request, work: link === undefined ? undefined : await unpack(link) });
  } catch (error) {
    page.notify(/** @type {Error} */ (error).message);
    return false;
  }
}

/** Opens the first that can be opened: what was asked for, the saved work, or an example. @param {import("../embed/embed.js").Opening | undefined} request @param {string | undefined} slot */
async function openFirst(request, slot) {
  const isEmpty = () => page.snapshot().serial === 0;
  if (request) await open({ ...request, isFirst: true });
  if (slot && isEmpty()) await openSaved(slot, true);
  if (!isEmbedded && isEmpty()) await open({ example: "rolling-update", isFirst: true });
}

/** Commands run in the order of the calls, also when nobody awaits them. @param {unknown} line */
const exec = async (line) => page.exec(String(line));

async function start() {
  const chosen = isEmbedded ? {} : preferences();
  document.documentElement.toggleAttribute("data-embedded", isEmbedded);
  setTheme(query.get("theme") ?? chosen.theme);
  const slot = isEmbedded || isBlank ? undefined : slotToResume();
  const wanted = languageOf(query.get("lang") || (isBlank ? "en" : chosen.language) || browserLanguage());
  const { module, catalogue } = await downloadPage(wanted);
  if (catalogue !== undefined) useLanguage(wanted, catalogue);
  const { port, request = requestInAddress() } = (await element) ?? {};
  port?.postMessage({ type: "loaded" });

  const panels = query.get("panels") ?? "";
  Object.assign(startOptions, {
    catalogue: language.catalogue,
    isEmbedded,
    isPresenting: query.has("present"),
    panels,
    openSections: typeof chosen.sections === "string" ? chosen.sections : undefined,
    isBlank: isBlank || Boolean(request || slot),
  });
  // Until the work is open, the page shows nothing but its progress.
  document.documentElement.toggleAttribute("data-opening", Boolean(request || slot));
  const connected = new Promise((resolve) => events.addEventListener("connect", resolve));
  await init({ module_or_path: module });
  await connected;
  if (request || slot) await openFirst(request, slot);
  document.documentElement.removeAttribute("data-opening");

  keepUp(!isEmbedded && !isBlank);
  addEventListener("hashchange", () => isLink(location.hash) && open({ link: location.hash }));
  if (query.has("autoplay") && !matchMedia("(prefers-reduced-motion: reduce)").matches) page.autoplay();
  Object.assign(window, { kubestep: { exec } });
  if (port) serve(port, exec);
  if (catalogue === undefined) void setLanguage(wanted);
  if (!isEmbedded && !isBlank) void keepForOfflineUse();
}

watchForTraps();
start().catch(async (error) => {
  const why = await showFailure(document.querySelector(".loading"), error.message, import.meta.url);
  (await element)?.port.postMessage({ type: "failed", why });
});
