// Creates a Deployment and rolls it, in the page and in webernetes. Both run a process for each container.

import { PEER, timePeer } from "./peer.js";
import { atLeast, atMost, median, milliseconds, times } from "./report.js";
import { CHECK } from "./scripts.js";
import { inTab } from "./tab.js";
import { createWorkload } from "./workloads.js";

const TABS = 7;
/** For the page to finish loading, or drawing the last command. */
const REST_MS = 1000;
/** The most replicas that kubestep moves one by one, as webernetes always does. */
const REPLICAS = 50;
const CROWD = 100;
/** @type {[string, string]} */
const PAUSE = ["registry.k8s.io/pause:3.9", "registry.k8s.io/pause:3.10"];

/**
 * @param {import("./tab.js").Site} site
 * @param {number} replicas
 * @param {[string, string]} images kubestep's, before and after
 * @param {object} fields of the container, on both sides
 */
async function measure(site, replicas, [image, nextImage], fields) {
  const script = [
    createWorkload("Deployment", { replicas }, { containers: [{ ...fields, name: "app", image }] }),
    "sim settle",
    `kubectl set image deployment/web app=${nextImage}`,
    "sim settle",
  ].join(" && ");
  const peer = timePeer(replicas, fields);
  const first = /** @type {number[]} */ ([]);
  const second = /** @type {number[]} */ ([]);
  for (let run = 0; run < TABS; run++) {
    await inTab(site, async ({ page, exec, execAndDraw }) => {
      await page.waitForTimeout(REST_MS);
      first.push(await execAndDraw(script));
      await exec(`${CHECK} && kubectl delete deployment web && sim settle`);
      await page.waitForTimeout(REST_MS);
      second.push(await execAndDraw(script));
      await exec(CHECK);
    });
  }
  return { peer, first: median(first), second: median(second) };
}

/** @param {{ peer: number, first: number, second: number }} measured */
function compared({ peer, first, second }) {
  return [
    atMost(`${REPLICAS} replicas, one by one: ${PEER}`, peer, milliseconds),
    atMost("kubestep with its draw, first run in a tab", first, milliseconds),
    atMost("kubestep with its draw, second run", second, milliseconds),
    atLeast("Faster, first run", peer / first, times, { must: 50, aim: 100 }),
  ];
}

/** Each process waits until it is stopped. @param {import("./tab.js").Site} site */
export const rollout = async (site) => compared(await measure(site, REPLICAS, PAUSE, {}));

/** Each process is a server that answers a readiness probe. @param {import("./tab.js").Site} site */
export async function probes(site) {
  const fields = {
    readinessProbe: { httpGet: { path: "/", port: 80 } },
    resources: { requests: { cpu: "10m", memory: "16Mi" } },
  };
  return compared(await measure(site, REPLICAS, ["nginx:1.27", "nginx:1.28"], fields));
}

/** Different work, so it has no ratio and no target. @param {import("./tab.js").Site} site */
export async function crowd(site) {
  const { peer, first } = await measure(site, CROWD, PAUSE, {});
  return [
    atMost(`${CROWD} replicas, one by one: ${PEER}`, peer, milliseconds),
    atMost("kubestep, in crowds, which is different work", first, milliseconds),
  ];
}
