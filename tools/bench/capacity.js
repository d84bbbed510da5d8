// Kubernetes' documented maximum: 150,000 pods on 5,000 nodes.

import { runNatively } from "./native.js";
import { atMost, megabytes, milliseconds } from "./report.js";
import { inTab } from "./tab.js";

const DEPLOYMENTS = 1500;
const REPLICAS = 100;

const SCRIPT = [
  "sim nodes 5000",
  ...Array.from(
    { length: DEPLOYMENTS },
    (_, index) => `kubectl create deployment web-${index} --image=app:1 --replicas=${REPLICAS} >/dev/null`,
  ),
  "sim settle",
  `kubectl get deployments | grep -c ' ${REPLICAS}/${REPLICAS} ' | grep '^${DEPLOYMENTS}$'`,
].join(" && ");

/** @param {import("./tab.js").Site} site */
export async function capacity(site) {
  const native = await runNatively(SCRIPT);
  const inPage = await inTab(site, async ({ exec, watchMemory }) => {
    const memory = await watchMemory();
    return { time: await exec(SCRIPT), memory: await memory() };
  });
  return [
    atMost("Native time", native.time, milliseconds),
    atMost("Native memory", native.memory, megabytes, { must: 2e9 }),
    atMost("Time in a tab", inPage.time, milliseconds),
    atMost("Memory in a tab", inPage.memory, megabytes, { aim: 2e9 }),
  ];
}
