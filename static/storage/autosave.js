// Saves the work as it changes. Opening writes nothing, and no tab writes over what another has stored.

import { tr } from "../boot/language.js";
import { events, page } from "../page/page.js";
import { newSlot, resumeLater } from "./slots.js";
import { read, readText, writeText } from "./storage.js";
import { announce, hasOtherTab } from "./tabs.js";
import { isFailing, report } from "./trouble.js";

const SAVE_DELAY_MS = 300;

/**
 * @typedef {object} Claim Ties a piece of work in this tab to a slot.
 * @property {string} slot
 * @property {import("./tabs.js").Role} role A reader's first change goes to a new slot.
 * @property {string} [stored] What the slot held when this tab last read or wrote it.
 * @property {string} [work] What the page gave out at that time.
 * @property {boolean} isWorthKeeping Whether it holds work of the user's own.
 * @property {boolean} hasWritten
 */

/** By the serial of the work. @type {Map<number, Claim>} */
const claims = new Map();
/** @type {import("../page/page.js").Snapshot | undefined} */
let latest;
/** Work that has no slot yet, as it was opened. @type {string | undefined} */
let opened;
/** Work from a link gets a new slot, whatever the last one holds. */
let isForeign = false;
let isSaving = false;
let hasAskedToPersist = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** The last work that the page gave out, for when it can no longer be asked. */
export const latestWork = () => latest?.work;

const presentClaim = () => latest && claims.get(latest.serial);

/** The work of this tab and the slot that it writes to, which is behind or even empty while saving fails. */
export function present() {
  const claim = presentClaim();
  return latest && claim?.role === "writer" ? { ...latest, slot: claim.slot } : undefined;
}

/** @param {number} serial @param {number | undefined} earlier The serial of the work that was open before. */
function claimToWrite(serial, earlier = -1) {
  const spare = claims.get(earlier);
  let claim = claims.get(serial);
  if (!claim && spare && !spare.isWorthKeeping && !isForeign) {
    claim = spare;
    claims.delete(earlier);
  }
  // A slot that has changed behind this tab's back is another tab's.
  if (claim?.role !== "writer" || readText(claim.slot) !== claim.stored) {
    claim = { slot: newSlot(), role: "writer", isWorthKeeping: false, hasWritten: false };
  }
  claims.set(serial, claim);
  return claim;
}

/** @param {import("../page/page.js").Snapshot} snapshot @param {Claim} claim */
function write({ title, position, work, hasOwnWork }, claim) {
  const stored = JSON.stringify({ version: 1, savedAt: Date.now(), title, position, work });
  const outcome = writeText(claim.slot, stored);
  report(outcome);
  if (outcome !== "done") return;
  Object.assign(claim, { stored, work, isWorthKeeping: hasOwnWork, hasWritten: true });
  isForeign = false;
  resumeLater(claim.slot);
  forgetAddress();
  if (hasOwnWork) askToPersist();
}

export function save() {
  clearTimeout(timer);
  timer = undefined;
  const earlier = latest?.serial;
  const snapshot = page.snapshot();
  latest = snapshot;
  if (!isSaving) return;
  const claim = presentClaim();
  if (snapshot.work !== (claim ? claim.work : opened)) {
    opened = undefined;
    write(snapshot, claimToWrite(snapshot.serial, earlier));
  } else if (claim) {
    resumeLater(claim.slot);
    report("done");
  }
  announce(presentClaim());
}

/** Stores the work again if its slot has gone, or if another tab has written over this one's changes. */
export function checkSlot() {
  const claim = presentClaim();
  if (claim) {
    const stored = readText(claim.slot);
    if (stored === undefined || (stored !== claim.stored && claim.hasWritten)) claim.work = undefined;
  }
  save();
  page.savedChanged();
}

/** Otherwise a browser may clear the storage on its own. Some ask the user, so it waits for work that is worth it. */
function askToPersist() {
  if (hasAskedToPersist) return;
  hasAskedToPersist = true;
  navigator.storage?.persist().catch(console.warn);
}

/** A reload must now open the saved work, and not the link or example that it began as. */
function forgetAddress() {
  const address = new URL(location.href);
  for (const name of ["example", "lesson", "step", "autoplay"]) address.searchParams.delete(name);
  address.hash = "";
  if (address.href !== location.href) history.replaceState(null, "", address);
}

/**
 * Opens other work after saving the present one, and then has `tie` say where it came from.
 * @param {import("../page/page.js").Request} request
 * @param {(snapshot: import("../page/page.js").Snapshot, isWhole: boolean) => void} tie
 */
async function openWork(request, tie) {
  const wasSaving = isSaving;
  save();
  isSaving = false;
  const before = latest?.serial;
  const isWhole = await page.open(request);
  save();
  if (latest && latest.serial !== before) tie(latest, isWhole);
  isSaving = wasSaving;
  announce(presentClaim());
  return isWhole;
}

/** Resolves to whether all of it opened. @param {import("../page/page.js").Request} request */
export function openUnsaved(request) {
  return openWork(request, ({ work }) => {
    opened = work;
    isForeign = true;
  });
}

/** A slot whose replay is damaged, stopped or different is never written to. @param {string} slot */
export async function openSaved(slot, isFirst = false) {
  const stored = readText(slot);
  const work = read(slot)?.work;
  if (typeof work !== "string") {
    page.closeDialog();
    page.notify(tr("The saved work is damaged, or from a newer kubestep. It is kept as it is: see Saved."));
    return false;
  }
  const isTaken = await hasOtherTab(slot, "writer");
  return openWork({ work, isFirst }, (snapshot, isWhole) => {
    const role = isWhole && !isTaken ? "writer" : "reader";
    for (const claim of claims.values()) if (claim.slot === slot) claim.role = "reader";
    const isWorthKeeping = snapshot.hasOwnWork;
    claims.set(snapshot.serial, { slot, role, stored, work: snapshot.work, isWorthKeeping, hasWritten: false });
    isForeign = false;
    if (isWhole) resumeLater(slot);
  });
}

/** Follows the work from now on. @param {boolean} saves If not, it is only kept at hand for a crash. */
export function keepUp(saves) {
  const following = new AbortController();
  const { signal } = following;
  save();
  isSaving = saves;
  opened = latest?.work;
  events.addEventListener("draw", () => (timer ??= setTimeout(save, SAVE_DELAY_MS)), { signal });
  // A click may replace the work, whose last change must not be lost.
  addEventListener("click", () => timer && save(), { signal, capture: true });
  addEventListener("pagehide", save, { signal });
  document.addEventListener("visibilitychange", save, { signal });
  if (saves) addEventListener("storage", checkSlot, { signal });
  addEventListener("beforeunload", (event) => isFailing() && latest?.hasOwnWork && event.preventDefault());
  events.addEventListener("crash", () => {
    following.abort();
    clearTimeout(timer);
  });
}
