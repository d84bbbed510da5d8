// What containers cost: 10,000 nginx pods with probes, against as many plain pods in a release that had none.

import { BASELINE, baselineProgram } from "./baseline.js";
import { mediansInTurn, runNatively } from "./native.js";
import { atMost, timeAndMemory, times } from "./report.js";
import { CHECK, addNodes, createAndRoll } from "./scripts.js";
import { createWorkload } from "./workloads.js";

const REPLICAS = 10_000;
const RUNS = 5;
const MOST_RATIO = 1.5;

const PROBE = { httpGet: { path: "/", port: 80 } };
const NGINX = {
  name: "nginx",
  image: "nginx:1.27",
  ports: [{ containerPort: 80 }],
  readinessProbe: PROBE,
  livenessProbe: PROBE,
};

const PLAIN = [addNodes(REPLICAS), createAndRoll(REPLICAS), CHECK].join(" && ");
const PROBED = [
  addNodes(REPLICAS),
  createWorkload("Deployment", { replicas: REPLICAS }, { containers: [NGINX] }),
  "sim settle",
  CHECK,
  "kubectl set image deployment/web nginx=nginx:1.28",
  "sim settle",
  CHECK,
].join(" && ");

export async function containers() {
  const baseline = baselineProgram();
  const [plain, probed] = await mediansInTurn(RUNS, [() => runNatively(PLAIN, baseline), () => runNatively(PROBED)]);
  return [
    timeAndMemory(`Plain pods, in ${BASELINE}`, plain),
    timeAndMemory("nginx pods with two probes", probed),
    atMost("Time", probed.time / plain.time, times, { must: MOST_RATIO }),
    atMost("Memory", probed.memory / plain.memory, times, { must: MOST_RATIO }),
  ];
}
