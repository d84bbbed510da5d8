// Saves the work as it changes. Each piece of work has a slot, which only one tab at a time writes to.

import { download } from "../page/files.js";
import { tr } from "../boot/language.js";
import { events, notify, page } from "../page/page.js";
import { keysFrom, read, readText, remove, writeText } from "./storage.js";

const SAVE_DELAY = 300;
const TAB_SLOT = "kubestep.slot";

/**
 * @typedef {object} Claim A slot that this tab writes to.
 * @property {string} slot
 * @property {string | undefined} stored What it held when this tab last read or wrote it.
 * @property {boolean} isWorthKeeping Whether it holds work of the user's own.
 */

/** By the serial of the work. @type {Map<number, Claim>} */
const claims = new Map();
/** @type {import("../page/page.js").Snapshot | undefined} */
let latest;
/** The work as it was last saved or opened. @type {string | undefined} */
let unchanged;
/** Work from a link gets a new slot, whatever the last one holds. */
let isForeign = false;
let isSaving = false;
let failure = "";
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** The last work that the page gave out, for when it can no longer be asked. */
export const latestWork = () => latest?.work;

/** Resolves to whether no other tab has the slot. This one then has it until it closes. @param {string} slot */
function lock(slot) {
  if ([...claims.values()].some((claim) => claim.slot === slot)) return Promise.resolve(true);
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(slot === tabSlot());
    const hold = (/** @type {Lock | null} */ held) => (resolve(Boolean(held)), held && new Promise(() => {}));
    navigator.locks.request(`kubestep.${slot}`, { ifAvailable: true }, hold).catch(() => resolve(false));
  });
}

/** The slot that this tab opens after a reload. @param {string} [slot] Sets it. */
function tabSlot(slot) {
  try {
    if (slot) sessionStorage.setItem(TAB_SLOT, slot);
    return sessionStorage.getItem(TAB_SLOT) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Latest first. */
function allSlots() {
  const slots = keysFrom("work.").map((slot) => ({ slot, saved: read(slot) }));
  return slots.sort((a, b) => Number(b.saved?.savedAt ?? 0) - Number(a.saved?.savedAt ?? 0));
}

/** The work to go on with: this tab's own, or else the latest. */
export function slotToResume() {
  const own = tabSlot();
  return own && readText(own) !== undefined ? own : allSlots()[0]?.slot;
}

/** @param {number} serial @param {number | undefined} earlier The serial of the work that was open before. */
function claimFor(serial, earlier = -1) {
  const spare = claims.get(earlier);
  let claim = claims.get(serial);
  if (!claim && spare && !spare.isWorthKeeping && !isForeign) {
    claim = spare;
    claims.delete(earlier);
  }
  // Where there are no locks, a slot that has changed behind this tab's back is another tab's.
  if (!claim || readText(claim.slot) !== claim.stored) {
    const slot = `work.${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
    void lock(slot);
    claim = { slot, stored: undefined, isWorthKeeping: false };
  }
  claims.set(serial, claim);
  return claim;
}

function save() {
  clearTimeout(timer);
  timer = undefined;
  const earlier = latest;
  const now = (latest = /** @type {import("../page/page.js").Snapshot} */ (JSON.parse(page.snapshot())));
  if (!isSaving || now.work === unchanged) return;
  const claim = claimFor(now.serial, earlier?.serial);
  const { title, position, work } = now;
  const text = JSON.stringify({ version: 1, savedAt: Date.now(), title, position, work });
  const outcome = writeText(claim.slot, text);
  if (outcome === "done") {
    Object.assign(claim, { stored: text, isWorthKeeping: now.hasOwnWork });
    [unchanged, isForeign] = [work, false];
    tabSlot(claim.slot);
    forgetAddress();
  }
  report(outcome === "done" ? "" : outcome);
}

/** A reload must now open the saved work, and not the link or example that it began as. */
function forgetAddress() {
  const address = new URL(location.href);
  for (const name of ["example", "lesson", "step", "autoplay"]) address.searchParams.delete(name);
  address.hash = "";
  if (address.href !== location.href) history.replaceState(null, "", address);
}

/** @param {string} problem */
function report(problem) {
  if (problem === failure) return;
  failure = problem;
  page.press(problem ? "unsaved" : "saved");
  if (problem === "full")
    notify(
      tr(
        "Your work is not being saved: this browser's storage is full. Export it under Share, or delete some under Saved.",
      ),
    );
  if (problem === "blocked")
    notify(
      tr(
        "Your work is not being saved: this browser blocks storage. To keep it, export it or copy its link under Share.",
      ),
    );
}

/**
 * Opens other work, after saving the present one. Nothing is written for it until it changes.
 * @param {import("../page/page.js").Request} request
 */
export async function openUnsaved(request) {
  const wasSaving = isSaving;
  if (latest) save();
  isSaving = false;
  const before = latest?.serial;
  const isWhole = await page.open(JSON.stringify(request));
  save();
  if (latest?.serial !== before) [unchanged, isForeign] = [latest?.work, true];
  isSaving = wasSaving;
  return isWhole;
}

/** A slot that cannot be opened whole is never written to. @param {string} slot */
export async function openSaved(slot, isFirst = false) {
  const [stored, work] = [readText(slot), read(slot)?.work];
  if (typeof work !== "string") {
    page.press("close-dialog");
    notify(tr("The saved work is damaged, or from a newer kubestep. It is kept as it is: see Saved."));
    return false;
  }
  const isWhole = await openUnsaved({ work, isFirst });
  if (isWhole && latest && (await lock(slot))) {
    for (const [serial, claim] of claims) if (claim.slot === slot) claims.delete(serial);
    claims.set(latest.serial, { slot, stored, isWorthKeeping: latest.hasOwnWork });
    isForeign = false;
  }
  if (isWhole) tabSlot(slot);
  return isWhole;
}

export function listSaved() {
  const present = claims.get(latest?.serial ?? -1)?.slot;
  const describe = (/** @type {{ slot: string, saved: any }} */ { slot, saved }) => ({
    slot,
    isPresent: slot === present,
    title: saved ? String(saved.title) : tr("Damaged work"),
    position: saved?.position,
    when: saved && new Date(saved.savedAt).toLocaleString(document.documentElement.lang),
  });
  return JSON.stringify(allSlots().map(describe));
}

/** @param {string} slot */
export const exportSaved = (slot) => download("work.kubestep.json", String(read(slot)?.work ?? readText(slot)));

/** @param {string} slot */
export function deleteSaved(slot) {
  if (confirm(tr("Delete this saved work? That cannot be undone."))) remove(slot);
}

/** Follows the work from now on. @param {boolean} saves If not, it is only kept at hand for a crash. */
export function keepUp(saves) {
  const following = new AbortController();
  const { signal } = following;
  save();
  [isSaving, unchanged] = [saves, latest?.work];
  events.addEventListener("draw", () => (timer ??= setTimeout(save, SAVE_DELAY)), { signal });
  // A click may replace the work, whose last change must not be lost.
  addEventListener("click", () => timer && save(), { signal, capture: true });
  addEventListener("pagehide", save, { signal });
  document.addEventListener("visibilitychange", save, { signal });
  addEventListener("beforeunload", (event) => failure && latest?.hasOwnWork && event.preventDefault());
  events.addEventListener("crash", () => (following.abort(), clearTimeout(timer)));
}
