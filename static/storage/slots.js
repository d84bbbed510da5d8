// Each piece of work is stored in a slot of its own.

import { keysFrom, read, readText } from "./storage.js";

const TAB_SLOT = "kubestep.slot";

export const newSlot = () => `work.${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

/** Latest first. `saved` is `undefined` for a damaged one. */
export function allSlots() {
  const slots = keysFrom("work.").map((slot) => ({ slot, saved: read(slot) }));
  return slots.sort((a, b) => Number(b.saved?.savedAt ?? 0) - Number(a.saved?.savedAt ?? 0));
}

/** Names the slot that this tab opens after a reload. @param {string} slot */
export function resumeLater(slot) {
  try {
    sessionStorage.setItem(TAB_SLOT, slot);
  } catch {
    // A reload then opens the latest work.
  }
}

function ownSlot() {
  try {
    return sessionStorage.getItem(TAB_SLOT);
  } catch {
    return null;
  }
}

/** The work to go on with: this tab's own, or else the latest. */
export function slotToResume() {
  const own = ownSlot();
  return own && readText(own) !== undefined ? own : allSlots()[0]?.slot;
}
