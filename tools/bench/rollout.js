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

/**
 * @param {import("./tab.js").Site} site
 * @param {[string, string]} images kubestep's, before and after
 * @param {object} fields of the container, on both sides
 */
async function compare(site, [image, nextImage], fields) {
  const script = [
    createWorkload("Deployment", { replicas: REPLICAS }, { containers: [{ ...fields, name: "app", image }] }),
    "sim settle",
    `kubectl set image deployment/web app=${nextImage}`,
    "sim settle",
  ].join(" && ");
  const peer = timePeer(REPLICAS, fields);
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
  return [
    atMost(`${REPLICAS} replicas, one by one: ${PEER}`, peer, milliseconds),
    atMost("kubestep with its draw, first run in a tab", median(first), milliseconds),
    atMost("kubestep with its draw, second run", median(second), milliseconds),
    atLeast("Faster, first run", peer / median(first), times, { must: 50, aim: 100 }),
  ];
}

/** Each process waits until it is stopped. @param {import("./tab.js").Site} site */
export const rollout = (site) => compare(site, ["registry.k8s.io/pause:3.9", "registry.k8s.io/pause:3.10"], {});

/** Each process is a server that answers a readiness probe. @param {import("./tab.js").Site} site */
export const probes = (site) =>
  compare(site, ["nginx:1.27", "nginx:1.28"], {
    readinessProbe: { httpGet: { path: "/", port: 80 } },
    resources: { requests: { cpu: "10m", memory: "16Mi" } },
  });
