import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { onPage } from "./support.js";

/** A workload named after its kind. */
function workload(kind, spec, pod = {}) {
  const name = kind.toLowerCase();
  const labels = { app: name };
  const containers = [{ name: "main", image: "app:1", resources: { requests: { cpu: "10m", memory: "5Mi" } } }];
  const manifest = {
    apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
    kind,
    metadata: { name },
    spec: {
      ...spec,
      selector: kind === "Job" ? undefined : { matchLabels: labels },
      template: { metadata: { labels }, spec: { ...pod, containers } },
    },
  };
  return `echo '${JSON.stringify(manifest)}' | kubectl apply -f -`;
}

onPage(
  "the largest replica count meets the pod limit, and the page says so and goes on working",
  async ({ page, exec, sees }) => {
    await exec(`${workload("Deployment", { replicas: 2147483647 })}; sim settle`);
    assert.match(await exec("kubectl describe rs"), /FailedCreate.*kubestep simulates at most 5,000 pods/);
    await sees("body", "2147483647");
    assert.ok((await page.locator("*").count()) < 3000);
    await exec("kubectl scale deployment/deployment --replicas=2; sim wait 20m");
    assert.equal(await exec("kubectl get pods --no-headers | grep -c Running"), "2\n");
  },
  "?blank",
);

onPage(
  "a CronJob runs for a month, and the page can still step back",
  async ({ button, exec, position }) => {
    await exec("kubectl create cronjob tick --image=app:1 --schedule='*/5 * * * *'; sim wait 30d; sim wait 30s");
    assert.equal(await exec("kubectl get cronjob tick -o jsonpath={.status.lastScheduleTime}"), "2026-01-31T00:00:00Z");
    assert.equal(await exec("kubectl get jobs --no-headers | grep -c Complete"), "3\n");
    const end = await position();
    await button("Back").click();
    assert.ok((await position()) < end);
  },
  "?blank",
);

// `sim step` prints all of a step: its cause, its reasoning, its writes and the queues that it leaves.
onPage(
  "native and Wasm runs give identical traces, through crowds, faults and going back",
  async ({ exec }) => {
    const moves = [
      "sim nodes 25; sim image app:bad missing; sim image app:crash crash",
      workload("Deployment", { replicas: 600, minReadySeconds: 3 }),
      workload("StatefulSet", { replicas: 3 }),
      workload("DaemonSet", {}),
      workload("Job", { completions: 9, parallelism: 3, completionMode: "Indexed" }, { restartPolicy: "Never" }),
      "kubectl expose deployment/deployment --port=80; kubectl create cronjob tick --image=a --schedule='* * * * *'",
      "kubectl set image deployment/deployment main=app:2; sim delay replicaset 2s; sim crash deployment",
      "kubectl set image statefulset/statefulset main=app:bad; kubectl set image daemonset/daemonset main=app:crash",
      "kubectl autoscale deployment/deployment --max=40; sim load deployment 170m; sim node node-2 down",
      "sim back 100; kubectl delete deployment/deployment --cascade=foreground --wait=false",
    ];
    const script = `${moves.map((move) => `${move}; sim step 300\n`).join("")}kubectl get all,events -o yaml`;
    const native = execSync("target/debug/kubestep 2>&1", { input: script, encoding: "utf8", maxBuffer: 2 ** 28 });
    const [inPage, expected] = [(await exec(script)).split("\n"), native.split("\n")];
    assert.ok(expected.filter((line) => line.startsWith("Step ")).length > 500);
    const differing = expected.findIndex((line, index) => line !== inPage[index]);
    assert.equal(inPage[differing], expected[differing], `line ${differing + 1}`);
    assert.equal(inPage.length, expected.length);
  },
  "?blank",
);
