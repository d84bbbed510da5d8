import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { DIST, serve } from "../../tools/site.js";
import { PODS, fixture, onPage, site, userOf } from "./support.js";

const stored = (page) => page.evaluate(() => ({ ...localStorage }));

/** A tab whose storage has been prepared before the page starts. */
async function tabAfter(prepare, argument) {
  const user = userOf(await (await site.profile()).newPage());
  await user.page.addInitScript(prepare, argument);
  await user.page.goto(site.url);
  await user.ready();
  return user;
}

onPage("work survives a reload, with its files, its future and its terminal", async (user) => {
  const { page, button, sees, exec, paste, position, type } = user;
  await type("kubectl scale deployment web --replicas=5; sim settle");
  await sees(".figures", "5 available");
  await button("Back").click();
  await paste("# unapplied 中文");
  await sees(".apply", "Paste a Deployment");
  const [at, pods, clock] = [await position(), await exec(PODS), await page.locator(".clock").textContent()];
  await page.reload();
  await sees(".cm-content", "# unapplied 中文");
  await sees(".terminal", "deployment.apps/web scaled");
  assert.deepEqual([await position(), await exec(PODS), await page.locator(".clock").textContent()], [at, pods, clock]);
  await page.goto(`${site.url}?blank`);
  assert.match(await exec("kubectl get pods"), /No resources/);
});

onPage("two tabs each keep their own work", async (first) => {
  await first.exec("echo one > note.txt");
  await first.saved("echo one");
  const second = await first.newTab();
  assert.equal(await second.exec("cat note.txt; echo two > note.txt"), "one\n");
  await second.saved("echo two");
  await first.exec("echo more >> note.txt");
  await Promise.all([first.page.reload(), second.page.reload()]);
  assert.deepEqual([await first.exec("cat note.txt"), await second.exec("cat note.txt")], ["one\nmore\n", "two\n"]);
});

onPage("work that an example replaced is under Saved", async ({ page, button, sees, exec, example, saved }) => {
  await exec("echo mine > note.txt");
  await example("Recreate");
  await saved("Recreate");
  await example("No surge");
  await saved("No surge");
  await page.reload();
  await button("Saved").click();
  await sees(".saved li", "in this tab");
  assert.deepEqual(await page.locator(".saved strong").allTextContents(), ["No surge", "Rolling update"]);
  await button("Open").last().click();
  await sees(".current", "Rolling update");
  assert.equal(await exec("cat note.txt"), "mine\n");
});

test("a save, progress and preferences of format 1 open whole", async () => {
  const { page, exec, sees } = await tabAfter(
    (all) => Object.assign(localStorage, all),
    JSON.parse(fixture("storage-1.json")),
  );
  assert.equal(await exec(PODS), fixture("work-1.pods.txt"));
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await page.getByRole("button", { name: "课程" }).click();
  await sees(".course .badge", "2 / 4");
});

test("a damaged save is reported, and kept for export", async () => {
  const whole = JSON.parse(fixture("storage-1.json"))["kubestep.work.fixture"];
  for (const damaged of [
    whole.slice(0, 99),
    whole.replace("handOver", "handOvr"),
    whole.replace('"version":1', '"version":2'),
  ]) {
    const { page, button, sees, exec, saved, download } = await tabAfter(
      (it) => (localStorage["kubestep.work.a"] = it),
      damaged,
    );
    await sees(".notice", /damaged/);
    await exec("echo new > note.txt");
    await saved("echo new");
    assert.equal((await stored(page))["kubestep.work.a"], damaged);
    await button("Saved").click();
    await page
      .locator(".saved li")
      .first()
      .evaluate((own) => (own.hidden = true));
    assert.ok((await download("Export")).length >= 99);
    await page.context().close();
  }
});

test("storage that is full or blocked is reported, and the work can still be exported", async () => {
  const fill = () => {
    for (let size = 1 << 22, key = 0; size > 8;) {
      try {
        localStorage[`other.${key++}`] = "x".repeat(size);
      } catch {
        size >>= 1;
      }
    }
  };
  const block = () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  };
  for (const [prepare, words] of [
    [fill, "storage is full"],
    [block, "blocks storage"],
  ]) {
    const { page, button, sees, exec, download } = await tabAfter(prepare);
    await exec("echo mine > note.txt");
    await sees(".notice", words);
    await button("Step").click();
    await button("Not saved").waitFor();
    await button("Share").click();
    assert.match(await download("Export the work"), /echo mine/);
    await page.context().close();
  }
});

test("after one visit the site works offline, and still picks up a new release", async () => {
  const host = await serve(DIST);
  const { page, button, sees, exec, example, ready } = userOf(await (await site.profile()).newPage());
  await page.goto(host.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const devtools = await page.context().newCDPSession(page);
  const serveFrom = async (folder) => {
    host.folder = folder;
    await devtools.send("Network.clearBrowserCache");
    await page.reload();
    await ready();
  };
  await page.context().setOffline(true);
  host.isDown = true;
  await serveFrom(DIST);
  await example("Thermostat");
  await button("Step").click();
  await sees(".step", "thermostat");
  assert.match(await exec("kubectl explain pod.spec.nodeName"), /DESCRIPTION/);

  const next = mkdtempSync(join(tmpdir(), "kubestep-"));
  cpSync(DIST, next, { recursive: true });
  const release = readdirSync(next).find((name) => name.startsWith("release-"));
  renameSync(join(next, release), join(next, "release-next"));
  for (const name of ["index.html", "worker.js"]) {
    writeFileSync(join(next, name), readFileSync(join(next, name), "utf8").replaceAll(release, "release-next"));
  }
  await page.context().setOffline(false);
  host.isDown = false;
  await serveFrom(next);
  assert.match(await page.locator("script").getAttribute("src"), /release-next/);
  await sees(".current", "Thermostat");
  await button("Step").click();
  while (!(await page.evaluate(() => caches.match("release-next/rhai.wasm").then(Boolean))))
    await page.waitForTimeout(100);
  host.stop();
  // `waitForFunction` would take a promise for a yes.
  const registration = await page.evaluateHandle(() => navigator.serviceWorker.ready);
  await page.waitForFunction((it) => !it.installing && !it.waiting && it.active.state === "activated", registration);
  await serveFrom(next);
  assert.match(await page.locator("script").getAttribute("src"), /release-next/);
  rmSync(next, { recursive: true });
});

onPage("if the Wasm panics, the page says so and offers the work back", async (user) => {
  const { page, button, sees, exec, paste, saved, download, problems } = user;
  await exec("kubectl scale deployment web --replicas=7");
  await paste("# not applied yet");
  await saved("not applied yet");
  // An exception that passes through the Wasm leaves the page borrowed, so the next use of it is a real panic.
  await page.evaluate(() => {
    let calls = 0;
    performance.now = () => {
      if (++calls === 1) return 0;
      delete performance.now;
      throw new Error("sabotage");
    };
    void window.kubestep.exec("sim settle");
  });
  await button("Step").click();
  await sees("#crash", "panicked");
  assert.equal(await page.locator("#crash textarea").inputValue(), "# not applied yet");
  assert.match(await download("Export the work"), /--replicas=7/);
  await button("Reload").click();
  await sees(".figures", "7 desired");
  problems.length = 0;
});
