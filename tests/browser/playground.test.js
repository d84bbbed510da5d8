import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { onPage } from "./support.js";

const WEB = readFileSync("src/workspace/examples/web.yaml", "utf8");

onPage(
  "a pasted Deployment is stepped through a rolling update, forwards and back",
  async ({ page, button, sees, exec, paste }) => {
    await paste(WEB);
    await sees(".apply", "Creates Deployment web");
    await button("Apply").click();
    await button("Step").click();
    await sees(".row", "rev 1");
    assert.equal(await page.locator(".pod").count(), 0);
    await page.getByLabel("Speed").selectOption("Max");
    await button("Play").click();
    await sees(".coach", "at rest");

    await paste(WEB.replace("1.27", "1.28"));
    await sees(".apply", "Starts a rollout of web: image changes");
    await page.keyboard.press("ControlOrMeta+Enter");
    const before = await exec("kubectl get all -o yaml");
    await button("Step").click();
    await sees(".explanation", "25% of 3 rounds up to 1");
    await button("Back").click();
    assert.equal(await exec("kubectl get all -o yaml"), before);
    await button("Play").click();
    await sees(".coach", "at rest");
    assert.equal(await page.locator('.row[data-colour="2"] [data-state=available]').count(), 3);
  },
  "?blank",
);

onPage("invalid YAML is underlined, changes nothing, and has a fix", async ({ page, button, sees, exec, paste }) => {
  const [before, broken] = [await exec("kubectl get all -o yaml"), WEB.replace("replicas: 3", "replica: 5")];
  await paste(broken);
  await sees(".cm-lintRange-error", "replica");
  await button("Apply").click();
  await sees(".notice span", "Nothing was applied");
  assert.equal(await exec("kubectl get all -o yaml"), before);
  assert.equal(await exec("cat web.yaml"), broken);
  await page.locator(".apply").getByText("Fix").click();
  await sees(".apply", "Scales web from 3 to 5");
});

onPage("keys, a clicker and the timeline move through time", async ({ page, button, position }) => {
  const start = await position();
  for (const key of ["ArrowRight", "PageDown", "PageUp"]) await page.keyboard.press(key);
  assert.equal(await position(), start + 1);
  await page.keyboard.press("Space");
  await button("Pause").waitFor();
  await page.keyboard.press("Space");
  await page.getByLabel("Timeline").fill("1");
  await page.getByText("No ReplicaSet yet").waitFor();
  await page.keyboard.press("End");
  await page.locator(".folded").first().click();
  const [folded, end] = [page.locator(".folded + button").first(), await position()];
  const step = parseInt(await folded.textContent());
  await folded.click();
  assert.ok((await position()) === step && step < end);
  await page.locator(".columns").click({ position: { x: 2, y: 20 } });
  assert.equal(await position(), 1);
});

onPage("Reset can be undone", async ({ button, exec, paste, position }) => {
  await paste("mine: true");
  await button("Step").click();
  const stepped = await position();
  await button("Reset").click();
  assert.equal(await position(), stepped - 1);
  await button("Undo reset").click();
  assert.deepEqual([await position(), await exec("cat web.yaml")], [stepped, "mine: true"]);
});

onPage("the picture's controls run kubectl, and a pod knows why it exists", async ({ page, button, sees }) => {
  await page.locator(".pod").first().click();
  await sees(".inspector", "kind: Pod");
  await page.getByRole("button", { name: "Go to step" }).click();
  await sees(".headline", "Created 3 pods");
  await page.keyboard.press("End");
  await page.locator(".pod").first().click();
  await button("Delete pod").click();
  await sees(".command", "kubectl delete pod/web-");
  await sees(".pod", "Terminating");
  await button("Scale up").click();
  await sees(".command", "kubectl scale deployment/web --replicas=4");
  await page.getByLabel("Image", { exact: true }).fill("nginx:1.91");
  await page.keyboard.press("Enter");
  await sees(".command", "nginx=nginx:1.91");
  await page.getByLabel("Speed").selectOption("Max");
  await button("Play").click();
  await sees(".obstacle", "progress deadline has passed");
  await button("Undo rollout").click();
  await sees(".command", "kubectl rollout undo");
  await button("Pause rollout").click();
  await button("Resume rollout").waitFor();
});

onPage("nodes and controllers can be broken from their panels", async ({ page, button, sees, example }) => {
  await example("DaemonSet");
  await page.getByRole("button", { name: "Queues" }).click();
  await page.locator("tr", { hasText: "DaemonSet controller" }).getByText("Pause").click();
  await sees(".obstacle", "DaemonSet controller, which you have paused");
  await button("Nodes").click();
  await button("Add a node").click();
  await sees(".nodes", "node-4");
  await button("Fail").first().click();
  await sees(".command", "sim node node-1 down");
  await button("etcd").click();
  await button("Cordon").waitFor({ state: "detached" });
  await sees(".panel", "/registry/minions/node-4");
});

onPage("the load slider drives the autoscaler", async ({ page, button, sees, example }) => {
  await example("Autoscaling");
  await page.locator(".load input").fill("300");
  await button("Step").click();
  await sees(".explanation", "1 × 150% / 50% rounds up to 3");
});

onPage("markup in an object stays text", async ({ page, sees, exec }) => {
  await exec(`kubectl set image deploy/web 'nginx=<img src=x>'; kubectl annotate deploy web 'a=<b id=x>'`);
  await page.locator(".card > .head .object").click();
  await sees(".inspector", "<img src=x>");
  assert.equal(await page.locator("img, #x").count(), 0);
});

onPage(
  "on a phone nothing spills sideways, and Step is in reach",
  async ({ page, button }) => {
    for (let count = 0; count < 6; count++) await button("Step").click();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.ok((await button("Step").boundingBox()).y < 700);
  },
  "",
  { viewport: { width: 360, height: 700 } },
);
