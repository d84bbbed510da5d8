// Creates a Deployment and rolls it, in the page and in webernetes.

import { PEER, timePeer } from "./peer.js";
import { atLeast, atMost, median, milliseconds, times } from "./report.js";
import { CHECK, createAndRoll } from "./scripts.js";
import { inTab } from "./tab.js";

const TABS = 7;
/** For the page to finish loading, or drawing the last command. */
const REST_MS = 1000;
/** The most replicas that kubestep moves one by one, as webernetes always does. */
const SINGLES = 50;
const CROWD = 100;

/** @param {import("./tab.js").Site} site @param {number} replicas */
async function measure(site, replicas) {
  const peer = timePeer(replicas);
  const first = /** @type {number[]} */ ([]);
  const second = /** @type {number[]} */ ([]);
  for (let run = 0; run < TABS; run++) {
    await inTab(site, async ({ page, exec, execAndDraw }) => {
      await page.waitForTimeout(REST_MS);
      first.push(await execAndDraw(createAndRoll(replicas)));
      await exec(`${CHECK} && kubectl delete deployment web && sim settle`);
      await page.waitForTimeout(REST_MS);
      second.push(await execAndDraw(createAndRoll(replicas)));
      await exec(CHECK);
    });
  }
  return { peer, first: median(first), second: median(second) };
}

/** The headline: both sides move each pod on its own. @param {import("./tab.js").Site} site */
export async function rollout(site) {
  const { peer, first, second } = await measure(site, SINGLES);
  return [
    atMost(`${SINGLES} replicas, one by one: ${PEER}`, peer, milliseconds),
    atMost("kubestep with its draw, first run in a tab", first, milliseconds),
    atMost("kubestep with its draw, second run", second, milliseconds),
    atLeast("Faster, first run", peer / first, times, { must: 30 }),
  ];
}

/** Different work, so it has no ratio and no target. @param {import("./tab.js").Site} site */
export async function crowd(site) {
  const { peer, first } = await measure(site, CROWD);
  return [
    atMost(`${CROWD} replicas, one by one: ${PEER}`, peer, milliseconds),
    atMost("kubestep, in crowds, which is different work", first, milliseconds),
  ];
}
