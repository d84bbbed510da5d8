// The page plays the opening example at 1×, with the map on show and traffic flowing.

import { observe } from "./playback.js";
import { atLeast, atMost, count, milliseconds } from "./report.js";

/** @param {import("./tab.js").Site} site */
export async function animation(site) {
  const { page, problems } = await site.open("", { viewport: { width: 1280, height: 720 } });
  const button = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
  try {
    await button("Traffic").click();
    await page.locator(".map[data-motion=forward] .stream").first().waitFor();
    const step = await button("Step").elementHandle();
    const play = await button("Play").elementHandle();
    const observer = await page.evaluateHandle(observe);
    await play?.dispatchEvent("click");
    await page.waitForFunction((element) => element?.matches(":disabled, [aria-disabled=true]"), step, {
      polling: 100,
      timeout: 120_000,
    });
    const { frames } = await observer.evaluate((it) => it.stop());
    if (problems.length > 0) throw new Error(problems.join("\n"));
    const duration = frames[frames.length - 1] - frames[0];
    const longestFrame = Math.max(...frames.slice(1).map((time, index) => time - frames[index]));
    return [
      atLeast("Frames a second", Math.round(((frames.length - 1) * 1000) / duration), count, { must: 50, aim: 60 }),
      atMost("Longest frame", longestFrame, milliseconds),
    ];
  } finally {
    await page.close();
  }
}
