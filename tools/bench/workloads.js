// Kinds of work whose cost must grow in step with their size. Each script fails unless its work is complete.

import { CHECK, addNodes, createAndRoll, release } from "./scripts.js";

/** @typedef {{ name: string, size: number, script: (size: number) => string[] }} Workload */

const HOSTNAME = "kubernetes.io/hostname";
const LABELS = { app: "web" };
const APP = { name: "app", image: "app:1" };
const PEERS = { topologyKey: HOSTNAME, labelSelector: { matchLabels: LABELS } };
const SETTLE = "sim settle";

/**
 * The command that creates a workload named `web`.
 * @param {string} kind @param {object} spec @param {object} pod
 */
export function createWorkload(kind, spec, pod = {}) {
  const template = { metadata: { labels: LABELS }, spec: { containers: [APP], ...pod } };
  const [apiVersion, selector] = kind === "Job" ? ["batch/v1"] : ["apps/v1", { matchLabels: LABELS }];
  const manifest = { apiVersion, kind, metadata: { name: "web" }, spec: { selector, template, ...spec } };
  return `echo '${JSON.stringify(manifest)}' | kubectl create -f -`;
}

/** @param {string} kind @param {string} field @param {number} count */
const expect = (kind, field, count) => `kubectl get ${kind} web -o jsonpath='{.status.${field}}' | grep '^${count}$'`;

/** @param {number} nodes */
const createDaemonSet = (nodes) => [
  `sim nodes ${nodes}`,
  createWorkload("DaemonSet", {}),
  SETTLE,
  expect("daemonset", "numberAvailable", nodes),
];

/** @param {number} replicas @param {object} pod */
const createDeployment = (replicas, pod) => [createWorkload("Deployment", { replicas }, pod), SETTLE, CHECK];

/** @type {Workload[]} */
export const WORKLOADS = [
  { name: "A plain rollout", size: 1000, script: (size) => [addNodes(size), createAndRoll(size), CHECK] },
  {
    name: "A rollout behind a Service",
    size: 500,
    script: (size) => [addNodes(size), "kubectl create service clusterip web --tcp=80", createAndRoll(size), CHECK],
  },
  {
    name: "Deployments of 3 with a Service each",
    size: 100,
    script: (size) => [
      addNodes(size * 3),
      ...Array.from({ length: size }, (_, index) => [
        `kubectl create deployment web-${index} --image=app:1 --replicas=3`,
        `kubectl expose deployment web-${index} --port=80`,
      ]).flat(),
      SETTLE,
      `kubectl get deployments | grep -c ' 3/3 ' | grep '^${size}$'`,
    ],
  },
  {
    name: "A Deployment under a quota",
    size: 500,
    script: (size) => [
      addNodes(size),
      `kubectl create quota most --hard=pods=${size},requests.cpu=${size},requests.memory=${size}Gi`,
      ...createDeployment(size, { containers: [{ ...APP, resources: { requests: { cpu: "10m", memory: "16Mi" } } }] }),
    ],
  },
  {
    name: "Required anti-affinity, a pod on each node",
    size: 200,
    script: (size) => [
      `sim nodes ${size}`,
      ...createDeployment(size, {
        affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [PEERS] } },
      }),
    ],
  },
  {
    name: "Topology spread, 10 pods on each node",
    size: 500,
    script: (size) => [
      `sim nodes ${size / 10}`,
      ...createDeployment(size, {
        topologySpreadConstraints: [{ ...PEERS, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" }],
      }),
    ],
  },
  {
    name: "A Job's completions, 10 at a time",
    size: 200,
    script: (size) => [
      createWorkload("Job", { completions: size, parallelism: 10 }, { restartPolicy: "Never" }),
      "kubectl wait job/web --for=condition=complete --timeout=10h",
      expect("job", "succeeded", size),
    ],
  },
  { name: "A DaemonSet's creation", size: 200, script: createDaemonSet },
  {
    name: "A DaemonSet's rollout",
    size: 50,
    script: (size) => [
      ...createDaemonSet(size),
      release(2, "daemonset"),
      SETTLE,
      expect("daemonset", "updatedNumberScheduled", size),
    ],
  },
  {
    name: "A StatefulSet's rollout, with claims",
    size: 100,
    script: (size) => [
      addNodes(size),
      createWorkload("StatefulSet", {
        replicas: size,
        volumeClaimTemplates: [
          {
            metadata: { name: "data" },
            spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
          },
        ],
      }),
      SETTLE,
      release(2, "statefulset"),
      SETTLE,
      expect("statefulset", "currentReplicas", size),
    ],
  },
  {
    name: "Pods that run a script for a minute",
    size: 200,
    script: (size) => [
      addNodes(size),
      ...createDeployment(size, {
        containers: [
          {
            name: "app",
            image: "busybox",
            command: ["sh", "-c", "while true; do n=$((n+1)); echo $n >/tmp/count; echo tick $n; sleep 5; done"],
          },
        ],
      }),
      "sim wait 60s",
      "kubectl logs deployment/web | grep 'tick 12'",
    ],
  },
];
