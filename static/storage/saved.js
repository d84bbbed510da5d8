// What the Saved dialog lists and does.

import { tr } from "../boot/language.js";
import { download } from "../page/files.js";
import { page } from "../page/page.js";
import { checkSlot, present, save } from "./autosave.js";
import { allSlots } from "./slots.js";
import { read, readText, remove } from "./storage.js";
import { hasOtherTab } from "./tabs.js";

/** This tab's work is listed as it is now, whether or not it could be stored. */
export function listSaved() {
  const own = present();
  const rows = allSlots().map(({ slot, saved }) => ({
    slot,
    isPresent: slot === own?.slot,
    title: saved ? String(saved.title) : tr("Damaged work"),
    position: slot === own?.slot ? own.position : saved?.position >>> 0,
    when: saved ? new Date(saved.savedAt).toLocaleString(document.documentElement.lang) : "",
  }));
  if (own && !rows.some((row) => row.isPresent)) {
    rows.unshift({ slot: own.slot, isPresent: true, title: own.title, position: own.position, when: "" });
  }
  return rows;
}

/** @param {string} slot */
export function exportSaved(slot) {
  save();
  const own = present();
  download("work.kubestep.json", own?.slot === slot ? own.work : String(read(slot)?.work ?? readText(slot)));
}

/** @param {string} slot */
export async function deleteSaved(slot) {
  if ((await hasOtherTab(slot, "writer")) || (await hasOtherTab(slot, "reader"))) {
    page.closeDialog();
    page.notify(tr("Another tab has this work open. Close it there first."));
  } else if (confirm(tr("Delete this saved work? That cannot be undone."))) {
    remove(slot);
    checkSlot();
  }
}
