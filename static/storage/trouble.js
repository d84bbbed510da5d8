// Tells the user while the work is not being saved.

import { tr } from "../boot/language.js";
import { page } from "../page/page.js";

/** @type {import("./storage.js").Outcome} */
let lastOutcome = "done";
let notice = "";

export const isFailing = () => lastOutcome !== "done";

/** @param {"full" | "blocked"} failure */
function sentenceFor(failure) {
  if (failure === "full") {
    return tr(
      "Your work is not being saved: this browser's storage is full. Export it under Share, or delete some under Saved.",
    );
  }
  return tr(
    "Your work is not being saved: this browser blocks storage. To keep it, export it or copy its link under Share.",
  );
}

/** @param {import("./storage.js").Outcome} outcome Of the latest write. */
export function report(outcome) {
  if (outcome === lastOutcome) return;
  lastOutcome = outcome;
  page.setSaved(outcome === "done");
  if (outcome === "done") return page.withdraw(notice);
  notice = sentenceFor(outcome);
  page.notify(notice);
}
