import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { problemsOf } from "../../tools/site.js";
import { onPage, site, userOf } from "./support.js";

/** The budget of 1,100 kB is missed, as docs/performance.md explains. This keeps the miss from growing. */
const CEILING = 1_530_000;
const INTERPRETER_BUDGET = 400_000;

for (const [locale, step] of [
  ["en-GB", "Step"],
  ["zh-CN", "单步"],
]) {
  test(`a first visit in ${locale} fetches under 1,530 kB up to its first command, and plays the rollout`, async (t) => {
    const { page, button, sees, exec } = userOf(await (await site.profile({ locale })).newPage());
    const problems = problemsOf(page, site.url);
    const fetched = [];
    page.on("console", (message) => message.type() === "warning" && problems.push(message.text()));
    page.on("response", (response) => fetched.push(response.url().slice(site.url.length) || "index.html"));
    await page.goto(site.url);
    assert.match(await exec("kubectl get deployments"), /web/);
    assert.deepEqual(problems, []);
    // The editor is outside the budget.
    const counted = fetched.filter((name) => !name.endsWith("editor.js"));
    const bytes = counted.reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length, 0);
    t.diagnostic(`${Math.round(bytes / 1000)} kB gzipped`);
    assert.ok(bytes <= CEILING && counted.some((name) => name.endsWith(".wasm")), `${bytes} bytes in ${counted}`);

    await button(step).click();
    await sees(".row + .row", "nginx:1.28");
    await sees(".headline", locale === "zh-CN" ? "已创建" : "Created");
    for (const key of ["ArrowLeft", "Space", "Space", ...Array(40).fill("ArrowRight")]) await page.keyboard.press(key);
    await page.locator(".buttons :nth-child(3):disabled").waitFor();
    assert.deepEqual(problems, []);
  });
}

test("the interpreter's module stays under 400 kB", (t) => {
  const release = readdirSync("dist").find((name) => name.startsWith("release-"));
  const bytes = gzipSync(readFileSync(`dist/${release}/rhai.wasm`), { level: 9 }).length;
  t.diagnostic(`${Math.round(bytes / 1000)} kB gzipped`);
  assert.ok(bytes <= INTERPRETER_BUDGET, `${bytes} bytes`);
});

test("before the Wasm arrives the page says what it is, and if it never does, says that", async () => {
  const { page, sees } = userOf(await (await site.profile()).newPage());
  const held = new Promise((resolve) => page.route("**/kubestep.wasm", resolve));
  await page.goto(site.url);
  await sees("h2", "A Kubernetes control plane");
  await (await held).abort();
  await sees(".loading", "could not start");
});

onPage("the Content-Security-Policy stops inline scripts and styles", async ({ page, problems }) => {
  const outcome = await page.evaluate(() => {
    for (const [tag, textContent] of [
      ["script", "window.hasRun = true"],
      ["style", "h1 { opacity: 0.5 }"],
    ]) {
      document.head.append(Object.assign(document.createElement(tag), { textContent }));
    }
    return [window.hasRun, getComputedStyle(document.querySelector("h1")).opacity];
  });
  assert.deepEqual(outcome, [undefined, "1"]);
  assert.equal(problems.splice(0).filter((it) => it.includes("Content Security Policy")).length, 2);
});
