import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST, serve } from "../../tools/site.js";
import { site, userOf } from "./support.js";

const RELEASE = readdirSync(DIST).find((name) => name.startsWith("release-"));
const FOR_GOOD = { "cache-control": "max-age=31536000, immutable" };
const sizeOf = (name) => statSync(`${DIST}/${RELEASE}/${name}`).size;
const half = (body) => body.subarray(0, body.length >> 1);

/** Each comes with leave to cache it, as from a host that sets that header for a whole folder. */
const BAD_ANSWERS = {
  503: (response) => response.writeHead(503, FOR_GOOD).end("Try later"),
  404: (response) => response.writeHead(404, FOR_GOOD).end("Not found"),
  HTML: (response) => response.writeHead(200, { ...FOR_GOOD, "content-type": "text/html" }).end("<!doctype html>Hi"),
  "half a file": (response, body) => response.writeHead(200, FOR_GOOD).end(half(body)),
  "a cut stream": (response, body) =>
    response.writeHead(200, { ...FOR_GOOD, "content-length": body.length }).write(half(body), () => response.destroy()),
};

/** A new profile, on a host of its own. The service worker is off unless `options` allow it. */
async function withHost(body, options = {}) {
  const host = await serve(DIST);
  const context = await site.profile({ serviceWorkers: "block", ...options });
  try {
    await body(host, userOf(await context.newPage()));
  } finally {
    await context.close();
    host.stop();
  }
}

/** From now on the host has only a release that the open page does not know. */
function publishAnother(host) {
  host.files["index.html"] = readFileSync(`${DIST}/index.html`, "utf8").replaceAll(RELEASE, "release-next");
  host.folder = `${DIST}/absent`;
}

for (const [fault, answer] of Object.entries(BAD_ANSWERS)) {
  test(`after ${fault} for what the start needs, the page says so in both languages, and a reload recovers`, async () => {
    for (const name of ["kubestep.wasm", "main.js", "style.css"]) {
      await withHost(async (host, { page, sees, exec }) => {
        host.answers[name] = answer;
        await page.goto(host.url);
        await sees("p", "kubestep could not start");
        await sees("p", "无法启动");
        host.answers = {};
        await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Reload" }).click()]);
        assert.match(await exec("kubectl get deployments"), /web/, name);
        await page.waitForFunction(() => getComputedStyle(document.body).margin === "0px");
        assert.equal(await page.getByText("could not start").count(), 0, name);
      });
    }
  });

  test(`after ${fault}, each later part comes at the next try, with no reload`, () =>
    withHost(async (host, { page, button, sees, exec, ready }) => {
      const parts = ["editor.js", "explain.txt", "rhai.js", "rhai.wasm", "healing.txt", "zh.txt"];
      for (const name of parts) host.answers[name] = answer;
      await page.goto(host.url);
      await ready();

      await sees(".notice", "editor.js could not be fetched");
      delete host.answers["editor.js"];
      await page.locator(".source textarea").focus();
      await sees(".cm-content", "Deployment");
      await page.locator(".notice", { hasText: "editor.js" }).waitFor({ state: "detached" });

      await exec("kubectl explain pod.spec.nodeName");
      await sees(".notice", "explain.txt could not be fetched");
      delete host.answers["explain.txt"];
      assert.match(await exec("kubectl explain pod.spec.nodeName"), /NodeName indicates/);

      for (const name of ["rhai.wasm", "rhai.js"]) {
        await exec("sim operator install thermostat; sim operator run thermostat");
        await sees(".notice", "Rhai could not be fetched");
        delete host.answers[name];
      }
      await exec("sim operator new demo.example.com v1 Shop; sim operator install shop; sim operator run shop.rhai");
      assert.match(await exec("kubectl apply -f shop-sample.yaml; sim settle; kubectl get pods"), /shop-sample/);

      const openLesson = async () => {
        if (!(await page.locator(".menu").count())) await button("Lessons").click();
        await page.locator(".menu").getByText("Healing, labels and owners").click();
      };
      await openLesson();
      await sees(".notice", "healing.txt could not be fetched");
      delete host.answers["healing.txt"];
      await openLesson();
      await page.locator(".lesson").waitFor();

      await page.getByText("中文", { exact: true }).click();
      await sees(".notice", "无法获取中文文本");
      delete host.answers["zh.txt"];
      await page.getByText("中文", { exact: true }).click();
      await button("单步").waitFor();
    }));

  test(`the service worker keeps nothing after ${fault}, and keeps all at the next visit`, () =>
    withHost(
      async (host, { page, ready, exec }) => {
        host.answers["explain.txt"] = answer;
        await page.goto(host.url);
        await ready();
        const state = await page.evaluate(async () => {
          const { installing } = await navigator.serviceWorker.register("worker.js");
          await new Promise((changed) => installing.addEventListener("statechange", changed));
          return [installing.state, await caches.keys()];
        });
        assert.deepEqual(state, ["redundant", []]);
        host.answers = {};
        await page.reload();
        await ready();
        await page.keyboard.press("Shift");
        await page.waitForFunction(() => navigator.serviceWorker.controller);
        host.isDown = true;
        await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
        await page.reload();
        assert.match(await exec("kubectl explain pod.spec.nodeName"), /NodeName indicates/);
      },
      { serviceWorkers: "allow" },
    ));
}

test("with no catalogue a Chinese browser starts in English, and is told why", () =>
  withHost(
    async (host, { page, button, sees }) => {
      host.answers["zh.txt"] = BAD_ANSWERS[503];
      await page.goto(host.url);
      await sees(".notice", "无法获取中文文本");
      await button("Step").waitFor();
      host.answers = {};
      await page.reload();
      await button("单步").waitFor();
    },
    { locale: "zh-CN" },
  ));

test("a release that has gone says to reload, before the start and after it", async () => {
  await withHost(async (host, { page, sees, exec }) => {
    await page.goto(host.url);
    await sees(".cm-content", "Deployment");
    publishAnother(host);
    await exec("kubectl explain pod");
    await sees(".notice", "A newer kubestep has replaced this one. Reload");
  });
  for (const name of ["main.js", "kubestep.wasm"]) {
    await withHost(async (host, { page, sees }) => {
      host.answers[name] = (response) => {
        publishAnother(host);
        BAD_ANSWERS[404](response);
      };
      await page.goto(host.url);
      await sees(".loading", "A newer kubestep has replaced this one. Reload");
    });
  }
});

for (const [locale, files] of [
  ["en-GB", ["kubestep.wasm"]],
  ["zh-CN", ["kubestep.wasm", "zh.txt"]],
]) {
  test(`in ${locale} the first paint has the frame, and a bar that counts bytes under gzip too`, () =>
    withHost(
      async (host, { page, sees, ready }) => {
        const finish = new Promise((resolve) => {
          host.answers["kubestep.wasm"] = (response, body) => {
            const packed = gzipSync(body);
            response
              .writeHead(200, { "content-encoding": "gzip", "content-length": packed.length })
              .write(half(packed));
            resolve(() => response.end(packed.subarray(half(packed).length)));
          };
        });
        await page.goto(host.url);
        await page.locator(".splash header h1").waitFor();
        await sees(".loading", /Loading\s+正在加载/);
        await page.waitForFunction(() => document.querySelector("progress").position > 0.25);
        const { value, max } = await page.locator("progress").evaluate((bar) => ({ value: bar.value, max: bar.max }));
        const total = files.reduce((sum, name) => sum + sizeOf(name), 0);
        assert.equal(max, total);
        assert.ok(value < 0.9 * total, `${value} of ${total}`);
        await sees(".loading", `/ ${Math.round(total / 1000).toLocaleString("en")} kB`);
        (await finish)();
        await ready();
        assert.equal(await page.locator(".splash").count(), 0);
      },
      { locale },
    ));
}

for (const [name, fault, why, lang] of [
  ["kubestep.wasm", 503, /could not start \(HTTP 503\)/, "en"],
  ["index.html", 404, /could not be loaded from .* \(HTTP 404\)/, "en"],
  ["index.html", "HTML", /无法从 .* 加载.*另一个页面/, "zh"],
]) {
  test(`an embed says why it cannot load after ${fault} for ${name}, and the next call tries again`, () =>
    withHost(async (host, { page }) => {
      host.files["author.html"] = `<html lang="${lang}"><script type="module" src="embed.js"></script><kube-step>`;
      host.answers[name] = (response) => {
        const uncached = { writeHead: (status) => response.writeHead(status, { "cache-control": "no-store" }) };
        BAD_ANSWERS[fault](uncached);
      };
      await page.goto(`${host.url}author.html`);
      const exec = () => page.locator("kube-step").evaluate((it) => it.exec("echo hello"));
      await assert.rejects(exec, why);
      const place = name === "index.html" ? page : page.frameLocator("iframe");
      await place.getByText(why).waitFor();
      host.answers = {};
      assert.equal((await exec()).output, "hello\n");
      assert.equal(await place.getByText(why).count(), 0);
    }));
}

test("an embed whose site is slow to answer says what it waits for, and goes on when the answer comes", () =>
  withHost(async (host, { page }) => {
    host.files["author.html"] = '<html lang="en"><script type="module" src="embed.js"></script><kube-step>';
    const asked = new Promise(
      (resolve) => (host.answers["index.html"] = (response, body) => resolve(() => response.end(body))),
    );
    await page.goto(`${host.url}author.html`, { waitUntil: "commit" });
    await page.getByText("still waiting for an answer").waitFor();
    (await asked)();
    await page.frameLocator("iframe").locator(".frame").waitFor();
    assert.equal(await page.getByText("still waiting").count(), 0);
  }));
