// node peer-driver.js BUNDLE REPLICAS FIELDS: prints the milliseconds that webernetes takes to create a Deployment and
// roll it. FIELDS are those of its container, as JSON. It gets its best case: no latency, no page, and a clock that jumps
// whenever the cluster is idle.

import { writeSync } from "node:fs";
import { setImmediate as nextTask } from "node:timers/promises";
import { pathToFileURL } from "node:url";

/** @typedef {{ metadata: { name: string, namespace: string }, spec: { containers: { image: string }[] }, status?: { phase?: string } }} Pod */
/** @typedef {{ replicas?: number, updatedReplicas?: number, availableReplicas?: number }} Counts */
/** @typedef {{ waitUntilKilled(): Promise<number>, listenHttp(port: number, answer: () => Promise<object>): void }} Process */

const JUMP_MS = 100;
/** The cluster counts as idle after this many tasks in which nothing changed. */
const IDLE_TASKS = 8;
/** The pods that a cluster of three nodes starts for itself. */
const SYSTEM_PODS = 8;
/** Its HTTP probes cannot reach port 80. */
const PORT = 8080;

const { BaseImage, Cluster } = await import(pathToFileURL(process.argv[2]).href);
const replicas = Number(process.argv[3]);
const fields = JSON.parse(process.argv[4]);
if (fields.readinessProbe) fields.readinessProbe.httpGet.port = PORT;
const cluster = new Cluster({ nodes: 3 });
/** @type {Map<string, Pod>} */
const pods = new Map();
/** @type {Counts} */
let counts = {};
let idleTasks = 0;

const podsIn = (/** @type {string} */ namespace) =>
  [...pods.values()].filter((pod) => pod.metadata.namespace === namespace);

/** @param {() => boolean} isDone */
async function runUntil(isDone) {
  while (!isDone()) {
    const isIdle = ++idleTasks > IDLE_TASKS;
    if (isIdle) idleTasks = 0;
    cluster.clock.step(isIdle ? JUMP_MS : 0);
    await nextTask();
  }
}

/** @param {string} image */
async function deploy(image) {
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ ...fields, name: "app", image }] } };
  const spec = { replicas, selector: { matchLabels: labels }, template };
  // The status has no observedGeneration, so only the pods can show that it is about this image.
  const isRolledOut = () =>
    [counts.replicas, counts.updatedReplicas, counts.availableReplicas].every((count) => count === replicas) &&
    podsIn("default").length === replicas &&
    podsIn("default").every((pod) => pod.spec.containers[0].image === image);
  const applying = cluster.apply([{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec }]);
  await Promise.all([applying, runUntil(isRolledOut)]);
}

for (const version of ["1", "2"]) {
  cluster.registerImage(
    class extends BaseImage {
      static imageName = "app";
      static imageVersion = version;
      defaultCommand = ["serve"];
      exec = (/** @type {Process} */ process) => {
        if (fields.readinessProbe) process.listenHttp(PORT, async () => ({ status: 200, body: "ok" }));
        return process.waitUntilKilled();
      };
    },
  );
}
await cluster.init();
cluster.informer("deployments", (/** @type {string} */ _, /** @type {{ status?: Counts }} */ deployment) => {
  [counts, idleTasks] = [deployment.status ?? {}, 0];
});
cluster.informer("pods", (/** @type {string} */ change, /** @type {Pod} */ pod) => {
  if (change === "delete") pods.delete(pod.metadata.name);
  else pods.set(pod.metadata.name, pod);
  idleTasks = 0;
});
cluster.pause();
await runUntil(() => podsIn("kube-system").filter((pod) => pod.status?.phase === "Running").length >= SYSTEM_PODS);

const start = performance.now();
await deploy("app:1");
await deploy("app:2");
writeSync(1, `${performance.now() - start}\n`);
// Its timers would keep the process alive.
process.exit(0);
