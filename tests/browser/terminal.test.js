import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { onPage, site } from "./support.js";

onPage("the prompt completes, recalls, and takes a pasted tutorial", async ({ page, sees, type }) => {
  const prompt = page.getByLabel("Command");
  await prompt.fill("k get deploy/w");
  await page.keyboard.press("Tab");
  assert.equal(await prompt.inputValue(), "k get deploy/web ");
  await page.keyboard.press("Enter");
  await sees(".terminal", "UP-TO-DATE");
  await page.keyboard.press("ArrowUp");
  assert.equal(await prompt.inputValue(), "k get deploy/web ");
  await type("# a tab\n$ cat > a.yaml <<EOF\nkind: Pod\nEOF\n$ kubectl explain deploy.spec.paused");
  await sees(".terminal", "Indicates that the deployment is paused");
  await sees(".files", "a.yaml");
});

onPage(
  "rollout status streams while the picture moves, and Ctrl-C ends a watch",
  async ({ page, button, sees, type }) => {
    await page.getByLabel("Speed").selectOption("5×");
    await type("kubectl rollout status deploy/web");
    await sees(".terminal", "1 out of 3 new replicas");
    await sees(".pod", "Terminating");
    await sees(".terminal", "successfully rolled out");
    await type("kubectl get deploy -w");
    await button("Scale up").click();
    await sees(".terminal", "3/4");
    await page.getByLabel("Command").press("Control+c");
    await page.locator(".busy").waitFor({ state: "detached" });
  },
);

onPage("kubectl edit opens a tab, and Save sends the change", async ({ button, sees, exec, paste, type }) => {
  await type("kubectl edit deploy/web");
  await sees(".cm-content", "last-applied-configuration");
  await paste((await exec("cat edit-web.yaml")).replace("replicas: 3", "replicas: 6"));
  await button("Save").click();
  await sees(".terminal", "deployment.apps/web edited");
  await sees(".figures", "6 desired");
});

onPage("an opened file becomes a tab, and the editor completes fields", async ({ page, button, sees }) => {
  const choosing = page.waitForEvent("filechooser");
  await button("Open files").click();
  const buffer = Buffer.from("\ufeffapiVersion: apps/v1\r\nkind: Deployment\r\nspec:\r\n  minRe", "utf16le");
  await (await choosing).setFiles({ name: "web.yaml", mimeType: "text/yaml", buffer });
  await sees(".tab[data-open]", "web-2.yaml");
  await page.locator(".cm-line").last().click();
  await page.keyboard.type("a");
  await sees(".cm-tooltip-autocomplete", "minReadySeconds");
});

// The native tests hold the command line to the recordings, so the page need only agree with it.
onPage("every recording prints in the browser what it prints natively", async ({ page }) => {
  const names = readdirSync("tests/transcripts", { recursive: true }).filter((name) => name.endsWith(".txt"));
  assert.ok(names.length > 60);
  for (const name of names) {
    const path = `tests/transcripts/${name}`;
    const blocks = readFileSync(path, "utf8").match(/^\$ .*(\n>( .*)?$)*/gm);
    await page.goto(`${site.url}?blank`);
    await page.waitForFunction(() => window.kubestep);
    const commands = blocks.map((block) => block.replace(/^(\$|>) ?/gm, ""));
    const replies = await page.evaluate((all) => Promise.all(all.map((each) => window.kubestep.exec(each))), commands);
    const printed = replies.map(
      ({ output, status }, index) => `${blocks[index]}\n${output}\n${status ? `[${status}]` : ""}\n`,
    );
    const native = execFileSync("target/debug/kubestep", ["replay", path], { encoding: "utf8" });
    const lines = (text) =>
      text
        .split("\n")
        .map((line) => line.trimEnd())
        .filter((line) => line && !line.startsWith("## "));
    assert.deepEqual(lines(printed.join("")), lines(native), name);
  }
});

onPage("kubectl exec -it gives the container's prompt, until Ctrl-D", async ({ page, sees, type, exec }) => {
  await exec("kubectl run box --image=busybox -- sleep 3600; sim settle");
  await type("kubectl exec -it box -- sh");
  await page.locator('.prompt[data-prompt="/ #"]').waitFor();
  await type("echo in $(hostname)");
  await sees('.typed[data-prompt="/ #"] + pre', "in box");
  await page.keyboard.press("Control+d");
  await page.locator('.prompt[data-prompt="$"]').waitFor();
});
