// The main paths in Firefox and in WebKit, which is Safari's engine, with real clicks and keys.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { DIST, serve } from "../../tools/site.js";
import { BROWSERS, BrowserGone, KEYS, eventually, launch } from "./webdriver.js";

const fixture = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");
const WEB = readFileSync("src/workspace/examples/web.yaml", "utf8");
const PODS = "kubectl get pods --no-headers -o custom-columns=N:.metadata.name,I:.spec.containers[0].image";

/** Runs in the page before its own scripts, since WebDriver cannot read the console. */
function noteProblems() {
  window.problems = [];
  addEventListener("error", (event) => window.problems.push(String(event.message)));
  addEventListener("unhandledrejection", (event) => window.problems.push(String(event.reason)));
  console.error = (...values) => window.problems.push(values.join(" "));
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let user;
    before(async () => (user = await launch(browser)));
    after(() => user?.stop());

    /** Each test has an origin of its own, and so its own storage. */
    async function withSite(body) {
      const host = await serve(DIST);
      host.files["problems.js"] = `(${noteProblems})()`;
      const index = readFileSync(`${DIST}/index.html`, "utf8");
      host.files["index.html"] = index.replace("<script", '<script src="problems.js"></script><script');
      try {
        await body(host.url);
        assert.deepEqual(await user.evaluate(() => window.problems), []);
      } finally {
        await user.visit("about:blank").finally(host.stop);
      }
    }

    /** WebKit 2.50 now and then crashes inside its Wasm interpreter. Only a browser that has gone gets a second try. */
    const onSite = (title, body) =>
      it(title, (test) =>
        withSite(body).catch(async (error) => {
          if (!(error instanceof BrowserGone)) throw error;
          test.diagnostic(`${name} crashed, and is started again`);
          await user.stop();
          user = await launch(browser);
          await withSite(body);
        }),
      );

    async function enter(line) {
      await user.click("#prompt");
      await user.type(line + KEYS.enter);
    }

    onSite("a rollout is stepped, taken back and played to its end", async (url) => {
      await user.visit(url);
      const start = await user.exec("kubectl get all -o yaml");
      await user.press("Step");
      await user.sees(".explanation", "25% of 3 rounds up to 1");
      await user.press("Back");
      assert.equal(await user.exec("kubectl get all -o yaml"), start);
      await user.click("option", "Max");
      await user.press("Play");
      await user.sees(".coach", "at rest");
      assert.match(await user.exec("kubectl rollout status deploy/web"), /successfully rolled out/);
    });

    onSite("the editor takes typing, underlines a slip, fixes it and applies", async (url) => {
      await user.visit(`${url}?blank`);
      await user.click(".cm-content");
      await user.withControl("a");
      // Enter after a word would accept its completion.
      const lines = ["apiVersion: v1", "kind: ConfigMap", "metadata: {name: typed}", "dat: {a: b}"];
      await user.type(lines.join(` ${KEYS.enter}`));
      assert.equal((await user.exec("cat app.yaml")).trim(), lines.join(" \n"));
      await user.sees(".cm-lintRange-error", "dat");
      await user.click(".apply button", "Fix");
      await user.sees(".apply", "Creates ConfigMap typed");
      await user.click(".cm-content");
      await user.withControl(KEYS.enter);
      await eventually(
        "the ConfigMap",
        async () => (await user.exec("kubectl get cm typed -o jsonpath={.data.a}")) === "b",
      );
    });

    onSite("the terminal completes, and gives a prompt inside a pod", async (url) => {
      await user.visit(`${url}?blank`);
      await user.exec("kubectl run server --image=nginx && sim settle");
      await enter(`kubectl get pod/se${KEYS.tab}`);
      await user.sees(".terminal", "Running");
      await enter("kubectl exec -it server -- sh");
      await enter("echo $HOSTNAME-$((6*7)); curl -s localhost");
      await user.sees(".terminal", "server-42");
      await user.sees(".terminal", "Welcome to nginx!");
      await enter("exit");
      await enter("kubectl logs server");
      await user.sees(".terminal", "start worker processes");
    });

    onSite("work is saved, and is there after a reload", async (url) => {
      await user.visit(url);
      const pods = await user.exec(`kubectl scale deploy/web --replicas=5 >/dev/null; sim settle; ${PODS}`);
      await eventually("the save", () =>
        user.evaluate(() => Object.values(localStorage).join().includes("replicas=5")),
      );
      await user.reload();
      assert.equal(await user.exec(PODS), pods);
    });

    onSite("a link opens the same pods, as does one from an earlier release", async (url) => {
      await user.visit(url);
      const pods = await user.exec(`kubectl scale deploy/web --replicas=4 >/dev/null; sim settle; ${PODS}`);
      await user.press("Share");
      const link = await eventually("the link", () => user.evaluate(() => document.getElementById("link").value));
      const links = { [link]: pods, [`${url}#${fixture("link-1.txt").trim()}`]: fixture("work-1.pods.txt") };
      for (const [address, expected] of Object.entries(links)) {
        await user.evaluate(() => localStorage.clear());
        await user.visit("about:blank");
        await user.visit(address);
        assert.equal(await user.exec(PODS), expected);
      }
    });

    onSite("an operator runs, and one that loops for ever is stopped", async (url) => {
      await user.visit(`${url}?blank`);
      await user.exec("sim operator install thermostat; kubectl apply -f thermostat-sample.yaml");
      const run = (body) =>
        user.exec(
          `echo 'fn setup() { #{ reconciles: "Room" } } fn reconcile(key) { ${body} }' > mine.rhai; sim operator run mine`,
        );
      await run("loop {}");
      await user.press("Step");
      await user.sees(".headline", "endless loop");
      await run("log(6 * 7); done()");
      assert.match(await user.exec("sim step"), /So +42/);
    });

    onSite("an element on another origin applies its YAML, steps and fires events", async (url) => {
      const author = await serve("tests/fixtures");
      author.files["index.html"] = `<!doctype html><script type="module" src="${url}embed.js"></script>
        <kube-step><script type="text/yaml">\n${WEB}</script></kube-step>`;
      try {
        await user.visit(author.url);
        const deployments = await user.evaluate(async () => {
          await customElements.whenDefined("kube-step");
          const element = document.querySelector("kube-step");
          window.stepped = new Promise((done) =>
            element.addEventListener("step", (it) => it.detail.controller && done(it.detail)),
          );
          return (await element.exec("kubectl get deployments -o name")).output;
        });
        assert.equal(deployments, "deployment.apps/web\n");
        const frame = await user.evaluate(() => document.querySelector("kube-step").shadowRoot.querySelector("iframe"));
        await user.enterFrame(frame);
        await user.press("Step");
        await user.enterFrame(null);
        assert.match((await user.evaluate(() => window.stepped)).headline, /ReplicaSet/);
        await user.enterFrame(frame);
      } finally {
        author.stop();
      }
    });
  });
}
