// Creates 100 replicas and rolls them, in the page and in webernetes.

import { PEER, timePeer } from "./peer.js";
import { atLeast, atMost, median, milliseconds, times } from "./report.js";
import { CHECK, createAndRoll } from "./scripts.js";
import { inTab } from "./tab.js";

const TABS = 7;
/** For the page to finish loading, or drawing the last command. */
const REST_MS = 1000;

/** @param {import("./tab.js").Site} site @param {number} replicas */
async function measure(site, replicas) {
  const peer = timePeer(replicas);
  const [first, later] = /** @type {number[][]} */ ([[], []]);
  for (let run = 0; run < TABS; run++) {
    await inTab(site, async ({ page, exec }) => {
      await page.waitForTimeout(REST_MS);
      first.push(await exec(createAndRoll(replicas)));
      await exec(`${CHECK} && kubectl delete deployment web && sim settle`);
      await page.waitForTimeout(REST_MS);
      later.push(await exec(createAndRoll(replicas)));
      await exec(CHECK);
    });
  }
  return { peer, first: median(first), later: median(later) };
}

/** @param {import("./tab.js").Site} site */
export async function rollout(site) {
  const [{ peer, first, later }, singles] = [await measure(site, 100), await measure(site, 50)];
  return [
    atMost(PEER, peer, milliseconds),
    atMost("kubestep, first run in a tab", first, milliseconds),
    atMost("kubestep, second run", later, milliseconds),
    atLeast("Faster, first run", peer / first, times, { must: 100, aim: 1000 }),
    {
      what: "50 replicas, moved one by one",
      figure: `${milliseconds(singles.first)} against ${milliseconds(singles.peer)}`,
    },
  ];
}
