import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { fixture, onPage, site, userOf } from "./support.js";

const PODS = "kubectl get pods --no-headers -o custom-columns=N:.metadata.name,I:.spec.containers[0].image";
const LINK = fixture("link-1.txt").trim();
const linkTo = (work) => `v1.${deflateSync(work).toString("base64url")}`;

async function sharedLink({ page, button }) {
  await button("Share").click();
  await page.waitForFunction(() => document.getElementById("link")?.value);
  return page.locator("#link").inputValue();
}

onPage("a link shows someone else the same pods at the same step", async (user) => {
  const { page, button, exec, position } = user;
  await exec("kubectl scale deployment web --replicas=4");
  for (let count = 0; count < 7; count++) await button("Step").click();
  const link = await sharedLink(user);
  assert.equal(await page.getByRole("alert").count(), 0);
  const other = userOf(await (await site.profile({ locale: "zh-CN" })).newPage());
  await other.page.goto(link);
  assert.deepEqual([await other.position(), await other.exec(PODS)], [await position(), await exec(PODS)]);
});

onPage("sharing warns of a Secret", async ({ button, sees, exec }) => {
  await exec("kubectl create secret generic db --from-literal=password=x");
  for (const dialog of ["Share", "Embed"]) {
    await button(dialog).click();
    await sees("dialog [role=alert]", "holds a Secret");
    await button("Close").click();
  }
});

onPage("a link of format 1 opens whole, and never overwrites saved work", async (user) => {
  const { page, sees, exec, saved } = user;
  await exec("echo mine > note.txt");
  await saved("echo mine");
  const before = await page.evaluate(() => Object.entries(localStorage));
  const tab = await user.newTab(`${site.url}#${LINK}`);
  await page.goto(`${site.url}#${LINK}`);
  await sees(".tab[data-open]", "笔记.yaml");
  for (const [index, each] of [user, tab].entries()) {
    assert.equal(await each.exec(PODS), fixture("work-1.pods.txt"));
    await each.exec(`echo change${index} > note.txt`);
    await each.saved(`change${index}`);
  }
  assert.deepEqual(await page.evaluate((key) => [[key, localStorage[key]]], before[0][0]), before);
  await page.reload();
  assert.equal(await exec("cat note.txt"), "change0\n");
});

onPage("a damaged link says so, and the saved work is there instead", async ({ page, sees, exec, saved, newTab }) => {
  await exec("echo mine > note.txt");
  await saved("echo mine");
  for (const [link, words] of [
    [LINK.slice(0, -9), "damaged or cut short"],
    [`${LINK.slice(0, 90)}${LINK[90] === "A" ? "B" : "A"}${LINK.slice(91)}`, "damaged or cut short"],
    ...["v1.", "v1", "v2", "v"].map((start) => [start, "damaged or cut short"]),
    [LINK.replace("v1.", "v3."), "newer kubestep"],
    [linkTo('{"kubestep":"work","version":1,"log":[7]}'), "Entry 1 of its log is damaged"],
    [linkTo(Buffer.alloc(65 << 20)), "more than 64 MiB"],
  ]) {
    const tab = await newTab(`${site.url}#${link}`);
    await tab.sees(".notice", words);
    assert.equal(await tab.exec("cat note.txt"), "mine\n");
    await tab.page.close();
  }
  await page.goto(`${site.url}#${LINK.slice(0, 50)}%0A${LINK.slice(50)}).`);
  await sees(".tab[data-open]", "笔记.yaml");
});

onPage("a link that would run for very long shows progress, and can be stopped", async ({ page, button, sees }) => {
  const log = [{ run: "kubectl create cronjob tick --image=a --schedule='* * * * *'" }, { run: "sim wait 8000h" }];
  log.push({ files: [{ name: "last.yaml", text: "# kept" }] });
  await page.goto(`${site.url}#${linkTo(JSON.stringify({ kubestep: "work", version: 1, log }))}`);
  await page.locator(".notice progress").waitFor();
  await button("Stop").click();
  await sees(".cm-content", "# kept");
});

onPage("work is exported and imported as a file", async ({ button, sees, exec, download, upload, example }) => {
  await button("Share").click();
  await upload("Import a file", "old.json", fixture("work-1.kubestep.json"));
  await sees(".tab[data-open]", "笔记.yaml");
  await button("Share").click();
  const exported = await download("Export the work");
  await upload("Import a file", "cut.json", exported.slice(0, 200));
  await sees(".notice", "damaged or cut short");
  await example("Job");
  await upload("Open files", "work.kubestep.json", exported);
  await sees(".tab[data-open]", "笔记.yaml");
  assert.equal(await exec(PODS), fixture("work-1.pods.txt"));
});

onPage("the exported transcript passes kubestep check, and the chart is an SVG", async (user) => {
  const { page, button, exec, download } = user;
  await exec("sim settle; kubectl get pods");
  await button("Share").click();
  writeFileSync("target/tmp/exported.txt", await download("Export a transcript"));
  assert.match(
    execFileSync("target/debug/kubestep", ["check", "target/tmp/exported.txt"], { encoding: "utf8" }),
    /^ok /,
  );
  const read = (svg) => {
    const image = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [
      image.querySelector("parsererror, script"),
      image.querySelector("title").textContent,
      image.querySelectorAll("g path").length > 4,
    ];
  };
  assert.deepEqual(await page.evaluate(read, await download("Export the chart")), [
    null,
    "Pods of web over time",
    true,
  ]);
});

onPage(
  "Compare forks at this step, and plays two strategies side by side",
  async ({ page, button, sees, position, exec }) => {
    const fork = await position();
    await button("Compare").click();
    await page.getByLabel("Strategy of B").selectOption("RollingUpdate");
    await page.getByLabel("maxSurge").last().fill("100%");
    await page.keyboard.press("Enter");
    await page.getByLabel("Speed").selectOption("Max");
    await button("Play").click();
    await page.locator(".buttons :nth-child(3):disabled").waitFor();
    const [first, second] = await page.locator(".comparison .figures").allTextContents();
    assert.deepEqual(
      [first, second].map((text) => /most pods (\d+)/.exec(text)[1]),
      ["4", "6"],
    );
    const [left, right] = await Promise.all(
      (await page.locator(".comparison .plot").all()).map((it) => it.boundingBox()),
    );
    assert.ok(left.y === right.y && left.x + left.width < right.x);
    await button("Stop comparing").click();
    assert.equal(await position(), fork);
    await button("Compare").click();
    await button("Go on with B").click();
    await sees(".command", "kubectl patch");
    assert.equal(await exec("kubectl get deployment web -o jsonpath={.spec.strategy}"), '{"type":"Recreate"}');
  },
);
