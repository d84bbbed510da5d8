import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FENCED_PAGE, WEB, built, playsFencedBlock, scratch, visit } from "./authors.js";
import { onPage, site, userOf } from "./support.js";

const SCRIPT = `<script type="module" src="${site.url}embed.js"></script>`;
const YAML = `<script type="text/yaml">\n${WEB.replace(/^/gm, "    ")}</script>`;
const GAP = '<div style="height: 4000px"></div>';

const pageOf = (html) => ({ "index.html": `<!doctype html><html lang="en"><link rel="icon" href="data:,">${html}` });
const inPage = (name, html, body, options) =>
  test(name, () => visit("tests/fixtures", pageOf(SCRIPT + html), body, options));
const downloads = (name) => site.host.requests.filter((path) => path.endsWith(name)).length;

inPage(
  "the element applies its YAML, has exec, and fires an event on each step",
  `<kube-step>${YAML}</kube-step>`,
  async (host) => {
    const { page, element, exec, inside } = host;
    assert.match(await exec("kubectl get deployments,replicasets -o name"), /^deployment.apps\/web\n$/);
    assert.equal(await exec("cat app.yaml"), WEB);
    await element().evaluate(
      (it) => ((window.steps = []), it.addEventListener("step", ({ detail }) => window.steps.push(detail))),
    );
    const { button, position } = await inside();
    await button("Step").click();
    await exec("sim settle");
    const steps = await page.evaluate(() => window.steps);
    assert.deepEqual(
      steps.map((step) => step.position),
      Array.from({ length: (await position()) - 1 }, (_, index) => index + 2),
    );
    assert.deepEqual([steps[0].controller, steps[0].time], ["deployment", "0:00"]);
    assert.match(steps[0].headline, /ReplicaSet/);
    await button("Reset").click();
    assert.equal(await position(), 1);
  },
);

inPage(
  "YAML that is refused is reported, and Reset keeps it",
  `<kube-step>${YAML.replace("replicas", "replica")}</kube-step>`,
  async ({ exec, inside }) => {
    const { button, sees } = await inside();
    await sees(".notice", 'unknown field "spec.replica"');
    await button("Reset").click();
    assert.equal(await exec("cat app.yaml"), WEB.replace("replicas", "replica"));
  },
);

inPage(
  "attributes choose the example or lesson, set-up, step, panels, theme and language",
  `<kube-step example="recreate" setup="kubectl scale deploy web --replicas=2" step="end" panels="picture terminal" theme="dark" lang="zh"></kube-step>
   <kube-step lesson="lesson-1.md"></kube-step> <kube-step lesson="healing"></kube-step> <kube-step example="absent"></kube-step>`,
  async ({ element, exec, inside }) => {
    assert.equal(
      await exec("kubectl get deployment web -o jsonpath='{.spec.strategy.type} {.status.readyReplicas}'"),
      "Recreate 2",
    );
    const { page: frame, button } = await inside();
    await button("终端").waitFor();
    assert.equal(await frame.locator(".chart, .explanation, .transport:visible").count(), 0);
    assert.equal(await frame.locator("html").getAttribute("data-theme"), "dark");
    await element().evaluate((it) =>
      Object.entries({ lang: "en", theme: "light", panels: "controls picture" }).forEach(([name, value]) =>
        it.setAttribute(name, value),
      ),
    );
    await button("Step").waitFor();
    await frame.locator("[data-theme=light]").waitFor();
    for (const [index, selector, words] of [
      [1, ".lesson", "One number"],
      [2, ".lesson", "4 · Healing"],
      [3, ".notice", "no example absent"],
    ]) {
      await exec("true", index);
      await (await inside(index)).sees(selector, words);
    }
  },
);

inPage(
  "several are independent, share one download, and load when near or at exec",
  `<kube-step></kube-step><kube-step></kube-step>${GAP}<kube-step></kube-step>${GAP}<kube-step></kube-step>`,
  async ({ page, element, exec, inside }) => {
    await exec("kubectl delete deployment web --wait=false");
    assert.equal(await exec("kubectl get deployments -o name", 1), "deployment.apps/web\n");
    const started = () => page.locator("kube-step iframe[src]").count();
    assert.equal(await started(), 2);
    await exec("true", 3);
    assert.equal(await started(), 3);
    await element(2).scrollIntoViewIfNeeded();
    await inside(2);
    assert.deepEqual(["kubestep.wasm", "main.js", "editor.js"].map(downloads), [1, 1, 0]);
  },
);

inPage(
  "autoplay pauses off screen",
  `<kube-step example="rounding" autoplay></kube-step>${GAP}`,
  async ({ page, inside }) => {
    const { page: frame } = await inside();
    const position = async () => parseInt(await frame.locator(".clock span").textContent());
    const movesFrom = (start) =>
      frame.waitForFunction((it) => parseInt(document.querySelector(".clock span").textContent) > it, start);
    await movesFrom(await position());
    await page.evaluate(() => scrollTo(0, 3000));
    // That nothing happens can only be seen by waiting, here for two beats of Play.
    await page.waitForTimeout(1000);
    const paused = await position();
    await page.waitForTimeout(2200);
    assert.equal(await position(), paused);
    await page.evaluate(() => scrollTo(0, 0));
    await movesFrom(paused);
  },
);

inPage(
  "it takes neither focus nor scroll, mixes with no CSS, and ignores other windows",
  `<style>html { font-size: 62.5% } button, div, header { display: none }</style><input autofocus><kube-step lesson="lesson-1.md"></kube-step><kube-step></kube-step><p id="own" class="muted">Mine</p><iframe id="stranger" srcdoc="."></iframe>`,
  async ({ page, exec, inside }) => {
    await exec("kubectl scale deployment web --replicas=4; sim settle");
    const [{ button, sees, page: frame }, second] = [await inside(), await inside(1)];
    await sees(".task", "Done");
    await button("Step").waitFor();
    assert.deepEqual(
      await page.evaluate(() => [
        document.activeElement.tagName,
        scrollY,
        getComputedStyle(document.getElementById("own")).color,
      ]),
      ["INPUT", 0, "rgb(0, 0, 0)"],
    );
    await page.keyboard.press("ArrowRight");
    const before = await second.position();
    await page.evaluate(() => {
      const [element, stranger] = [
        document.querySelectorAll("kube-step")[1],
        document.getElementById("stranger").contentWindow,
      ];
      element.addEventListener("step", () => (window.wasFooled = true));
      const post = stranger.eval("(target, data) => target.postMessage(data, '*', [new MessageChannel().port1])");
      for (const data of [
        { type: "exec", id: 1, line: "sim settle" },
        { kubestep: 1, request: { example: "job" } },
        { type: "step", detail: {} },
      ]) {
        for (const target of [window, element.shadowRoot.querySelector("iframe").contentWindow]) post(target, data);
      }
    });
    await exec("true", 1);
    assert.deepEqual([await second.position(), await page.evaluate(() => window.wasFooled)], [before, undefined]);
    assert.deepEqual(await frame.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("work"))), []);
  },
  { viewport: { width: 800, height: 500 } },
);

for (const [width, style] of [
  [700, "height: 500px"],
  [360, ""],
]) {
  inPage(
    `it is complete at ${width} wide`,
    `<kube-step style="width: ${width}px; ${style}"></kube-step>`,
    async ({ page, element, exec, inside }) => {
      await exec("sim step 30");
      const { page: frame, button } = await inside();
      const isWhole = () => {
        const [root, picture] = [document.documentElement, document.querySelector(".picture")];
        const inView = (box) =>
          box.width > 0 && box.left >= 0 && box.right <= innerWidth && box.top >= 0 && box.bottom <= innerHeight;
        const parts = [...document.querySelectorAll(".pod, .plot, .headline, .buttons button, .track, header button")];
        return (
          root.scrollWidth <= innerWidth &&
          root.scrollHeight <= innerHeight &&
          picture.scrollHeight <= picture.clientHeight &&
          parts.every((it) => inView(it.getBoundingClientRect()))
        );
      };
      await frame.waitForFunction(isWhole);
      const { height } = await element().boundingBox();
      await exec("kubectl create deployment other --image=a --replicas=2; sim settle");
      if (style) assert.equal((await element().boundingBox()).height, 500);
      else await page.waitForFunction((old) => document.querySelector("kube-step").offsetHeight > old, height);
      await button("Editor").click();
      await frame.locator(".cm-content").waitFor();
    },
    { viewport: { width: 900, height: 1200 } },
  );
}

onPage(
  "the Embed button writes snippets that work, whatever the file holds",
  async ({ page, button, exec, position }) => {
    await exec(`echo '# a < b & "c"' >> web.yaml; sim step 9`);
    const [at, file] = [await position(), await exec("cat web.yaml")];
    const snippet = async (id, sign) =>
      (
        await page.waitForFunction(
          ([it, words]) => document.getElementById(it)?.value.includes(words) && document.getElementById(it).value,
          [id, sign],
        )
      ).jsonValue();
    await button("Embed").click();
    await page.getByRole("checkbox", { name: "Events" }).click();
    const [element, frame] = [await snippet("element", "events"), await snippet("frame", "events")];
    await page.getByLabel("Start").selectOption("Start by applying web.yaml");
    await visit(scratch, pageOf(element + frame + (await snippet("element", "text/yaml"))), async (host) => {
      const plain = userOf(await (await host.page.locator("body > iframe").elementHandle()).contentFrame());
      for (const user of [await host.inside(), plain]) {
        assert.equal(await user.position(), at);
        await user.button("Events").waitFor();
      }
      assert.equal(await host.exec("cat web.yaml", 1), file);
    });

    await button("Close").click();
    await exec("echo '# </script><img src=x>' >> web.yaml");
    await button("Embed").click();
    await visit(scratch, pageOf(await snippet("element", "link=")), async (host) => {
      assert.match(await host.exec("cat web.yaml"), /<\/script><img src=x>/);
      assert.equal(await host.page.locator("img").count(), 0);
    });
    assert.equal(await page.getByLabel("Start").locator("option").count(), 1);
  },
);

for (const [name, pages, command] of [
  ["mdbook", "src", "mdbook build -d out"],
  ["mkdocs", "docs", "mkdocs build --strict -d out"],
]) {
  test(`a fenced block becomes a playground in ${name}`, () =>
    visit(built(name, pages, { [`${pages}/index.md`]: FENCED_PAGE }, command), {}, playsFencedBlock));
}

const [, FIRST_SNIPPET] = /```html\n.*?\n\n(.*?)```/s.exec(readFileSync("docs/embedding.md", "utf8"));

inPage("the first snippet of the manual applies its YAML", FIRST_SNIPPET, async ({ exec }) => {
  assert.equal(await exec("kubectl get deployment web -o jsonpath='{..image}'"), "nginx:1.28");
});

// The markup of Docusaurus, whose lines end in <br>. `./x sites` tests the generators themselves.
const HIGHLIGHTED = `<div class="language-kubestep"><button>Copy</button><pre><code>${WEB.replace(/(.*)\n/g, "<span>$1<br></span>")}</code></pre></div>`;

inPage(
  "a block in a page that a framework takes over is played, and its markup is left alone",
  `<div id="__docusaurus">${HIGHLIGHTED}</div>`,
  async ({ page, exec }) => {
    assert.equal(await exec("cat app.yaml"), WEB);
    assert.equal(await page.locator("#__docusaurus").innerHTML(), HIGHLIGHTED);
    assert.equal(await page.getByText("Copy").isVisible(), false);
  },
);

test("the packed npm package has types, and runs a rollout in a new site", async () => {
  const folder = join(scratch, "site");
  mkdirSync(folder);
  const npm = (cwd, ...words) => execFileSync("npm", [...words, "--silent"], { cwd, encoding: "utf8" }).trim();
  const tarball = join(scratch, npm(".", "pack", "--ignore-scripts", "--pack-destination", scratch));
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  npm(folder, "install", "--offline", "--no-audit", tarball);
  const typed =
    'import type { Reply } from "kubestep";\nconst it = document.querySelector("kube-step")!;\nit.addEventListener("step", (event) => event.detail.position + 1);\nexport const reply: Reply = await it.exec("help");\n';
  writeFileSync(join(folder, "use.ts"), typed);
  execFileSync(
    join(process.cwd(), "node_modules/.bin/tsc"),
    ["--noEmit", "--strict", "--module", "nodenext", "use.ts"],
    { cwd: folder, stdio: "inherit" },
  );
  const html = `<script type="module" src="node_modules/kubestep/dist/embed.js"></script><kube-step setup="sim settle">${YAML}</kube-step>`;
  await visit(folder, pageOf(html), async ({ exec }) => {
    assert.match(
      await exec("kubectl set image deploy/web nginx=nginx:2; kubectl rollout status deploy/web"),
      /successfully rolled out/,
    );
    assert.equal(downloads(""), 0);
  });
});
