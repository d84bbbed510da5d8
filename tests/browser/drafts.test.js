// No action of the page destroys what a user has typed, and nothing opens as something else.

import assert from "node:assert/strict";
import { PODS, fixture, onPage, site } from "./support.js";

const editorText = (page) => page.locator(".cm-content").innerText();

onPage("three clicks on Scale up within one task add three replicas", async ({ button, sees }) => {
  await button("Scale up").evaluate((it) => [1, 2, 3].forEach(() => it.click()));
  await sees(".figures", "6 desired");
});

onPage("a double click on Reset can be undone", async ({ button, exec, paste }) => {
  await paste("mine: true");
  await button("Reset").dblclick();
  await button("Undo reset").click();
  assert.equal(await exec("cat web.yaml"), "mine: true");
});

onPage("Ctrl+Z after opening an example brings in no other work's text", async ({ page, sees, paste, example }) => {
  await paste("mine: true");
  await example("Recreate");
  await sees(".cm-content", "Recreate");
  const opened = await editorText(page);
  await page.locator(".cm-content").click();
  for (let count = 0; count < 3; count++) await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await editorText(page), opened);
});

onPage("the edits of kubectl edit outlast another command and a reload", async (user) => {
  const { page, button, sees, exec, paste, type, saved } = user;
  await type("kubectl edit deploy/web");
  await sees(".cm-content", "last-applied-configuration");
  await paste((await exec("cat edit-web.yaml")).replace("replicas: 3", "replicas: 6"));
  await type("kubectl get nodes");
  await saved("kubectl get nodes");
  await page.reload();
  await button("Save").click();
  await sees(".figures", "6 desired");
});

onPage(
  "a lesson's Previous and Next keep an edit, also across a reload",
  async ({ page, button, sees, paste, saved }) => {
    await page.locator(".parts button").nth(1).click();
    await page.locator(".parts button:nth-child(2)[aria-current=true]").waitFor();
    await paste("# my attempt");
    await button("Previous").click();
    await page.locator(".cm-content", { hasText: "my attempt" }).waitFor({ state: "detached" });
    await saved("my attempt");
    await page.reload();
    await page.locator(".parts button").nth(1).click();
    await sees(".cm-content", "# my attempt");
  },
  "?lesson=first-pod",
);

onPage("the up arrow has the commands from before a reload", async ({ page, ready, type, saved }) => {
  await type("kubectl get nodes");
  await saved("kubectl get nodes");
  await page.reload();
  await ready();
  await page.locator("#prompt").press("ArrowUp");
  assert.equal(await page.locator("#prompt").inputValue(), "kubectl get nodes");
});

onPage("Reset in an embed of a step returns to that step", async ({ page, button, exec, position, newTab }) => {
  await exec("kubectl scale deployment web --replicas=4; sim step 9");
  await button("Share").click();
  const embed = await newTab((await page.locator("#link").inputValue()).replace("#", "?embed#"));
  await embed.button("Step").click();
  await embed.button("Reset").click();
  assert.deepEqual([await embed.position(), await embed.exec(PODS)], [await position(), await exec(PODS)]);
});

onPage("Share warns of a Secret that has been deleted since", async ({ button, sees, exec }) => {
  await exec("kubectl create secret -n default generic db --from-literal=a=b; kubectl delete secret db");
  await button("Share").click();
  await sees("dialog [role=alert]", "Secret");
});

onPage("dropped work opens as work however it is laid out, and YAML given to Import becomes a tab", async (user) => {
  const { page, button, sees, exec, upload } = user;
  const pretty = JSON.stringify(JSON.parse(fixture("work-2.kubestep.json")), null, 2);
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "mine.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, pretty);
  await sees(".tab[data-open]", "笔记.yaml");
  assert.equal(await exec(PODS), fixture("work-2.pods.txt"));
  await button("Share").click();
  await upload("Import a file", "pod.yaml", "apiVersion: v1\nkind: Pod\n");
  await sees(".tab[data-open]", "pod.yaml");
});

onPage("earlier work is offered running containers, and taking that can be undone", async ({ newTab }) => {
  const { page, button, sees, exec } = await newTab(`${site.url}#${fixture("link-1.txt").trim()}`);
  await sees(".notice", "containers do not run their commands");
  const note = await exec("cat 笔记.yaml");
  await button("Start again with running containers").click();
  await page.locator(".notice", { hasText: "do not run" }).waitFor({ state: "detached" });
  assert.equal(await exec("cat 笔记.yaml"), note);
  assert.doesNotMatch(await exec("sim rules"), /\b1\b/);
  await button("Undo reset").click();
  assert.equal(await exec(PODS), fixture("work-1.pods.txt"));
  await button("Dismiss").click();
  await page.locator(".notice > div").waitFor({ state: "detached" });
});

onPage("a runaway pipe meets a limit, a wait inside $() can be stopped, and the page lives", async (user) => {
  const { page, sees, exec, type } = user;
  const grown = await exec(`echo ${"x".repeat(16)}${` | sed s/x/${"x".repeat(16)}/g`.repeat(9)} | wc -c`);
  assert.match(grown, /MiB|limit|at most/);
  await exec("kubectl create cronjob tick --image=a --schedule='* * * * *'");
  await type("echo $(sim wait 300d)");
  await page.locator(".busy").waitFor();
  await page.keyboard.press("Control+c");
  await sees(".terminal", "^C");
  assert.match(await exec("kubectl get cronjobs"), /tick/);
});
