// The page plays a rollout of 10,000 pods at its top speed.

import { atLeast, atMost, count, milliseconds } from "./report.js";
import { CHECK, addNodes, create, release } from "./scripts.js";
import { inTab, longestTaskRow } from "./tab.js";

const REPLICAS = 10_000;

/** Runs in the page, and watches it until `stop`. */
export function observe() {
  const seen = { mostElements: 0, frames: /** @type {number[]} */ ([]) };
  let request = requestAnimationFrame(function noteFrame(time) {
    seen.frames.push(time);
    seen.mostElements = Math.max(seen.mostElements, document.getElementsByTagName("*").length);
    request = requestAnimationFrame(noteFrame);
  });
  return {
    stop() {
      cancelAnimationFrame(request);
      return seen;
    },
  };
}

/** @param {import("./tab.js").Site} site */
export async function playback(site) {
  const { longestTask, mostElements, frames } = await inTab(site, async ({ page, button, exec, watchTasks }) => {
    await exec(`${addNodes(REPLICAS)} && ${create(REPLICAS)} && ${release(2)}`);
    await page.getByLabel("Speed").selectOption("Max");
    const step = await button("Step").elementHandle();
    const play = await button("Play").elementHandle();
    const [observer, longest] = [await page.evaluateHandle(observe), await watchTasks()];
    // Handles and a slow poll, because Playwright's own searches run in the page and would be measured too.
    await play?.dispatchEvent("click");
    await page.waitForFunction((element) => element?.matches(":disabled, [aria-disabled=true]"), step, { polling: 20 });
    const seen = { ...(await observer.evaluate((it) => it.stop())), longestTask: await longest() };
    await exec(CHECK);
    return seen;
  });
  const duration = frames[frames.length - 1] - frames[0];
  return [
    atMost("Time", duration, milliseconds),
    longestTaskRow("Longest task", longestTask),
    atMost("Most elements", mostElements, count, { must: REPLICAS / 4 }),
    atLeast("Frames a second", Math.round(((frames.length - 1) * 1000) / duration), count, { aim: 60 }),
  ];
}
