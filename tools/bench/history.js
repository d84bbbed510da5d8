// Back, and jumps along the timeline, in a history of 100,000 steps.

import { atLeast, atMost, count, median, megabytes, milliseconds } from "./report.js";
import { create, release } from "./scripts.js";
import { inTab } from "./tab.js";

const STEPS = 100_000;
const MOVES = 60;
const FRAME_MS = 1000 / 60;
/** Its multiples spread evenly, and follow no rhythm that the checkpoints could share. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * Runs in the page. Presses a button, or moves a slider to `position`, and returns the milliseconds until the page has
 * changed and been laid out.
 * @param {HTMLInputElement} control @param {number | undefined} position
 */
async function timeMove(control, position) {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const changed = new Promise((done) => {
    const observer = new MutationObserver(() => done(observer.disconnect()));
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const start = performance.now();
  if (position === undefined) {
    control.click();
  } else {
    control.value = String(position);
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  await changed;
  document.body.getBoundingClientRect();
  return performance.now() - start;
}

/** @param {import("./tab.js").Site} site */
export function history(site) {
  return inTab(site, async ({ page, button, exec, watchMemory }) => {
    const memory = await watchMemory();
    const timeline = page.getByLabel("Timeline", { exact: true });
    const length = async () => Number(await timeline.getAttribute("max"));
    await exec(create(50));
    for (let version = 2; (await length()) < STEPS; version++) await exec(`${release(version)} && sim settle`);
    const [steps, jumps, backs] = [await length(), /** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let move = 1; move <= MOVES; move++) {
      jumps.push(await timeline.evaluate(timeMove, Math.ceil(((move * GOLDEN_RATIO) % 1) * steps)));
      backs.push(await button("Back").evaluate(timeMove, undefined));
    }
    return [
      atLeast("Steps", steps, count),
      atMost("Back, median", median(backs), milliseconds),
      atMost("Jump, median", median(jumps), milliseconds),
      atMost("Slowest of either", Math.max(...backs, ...jumps), milliseconds, { must: 100, aim: FRAME_MS }),
      atMost("Memory", await memory(), megabytes),
    ];
  });
}
