import assert from "node:assert/strict";
import { onPage } from "./support.js";

onPage(
  "a new kind is scaffolded, its script edited, and stepped to a pod",
  async ({ page, button, sees, exec, paste }) => {
    const fetched = () =>
      page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("rhai")));
    assert.equal(await fetched(), false);
    await button("New operator").click();
    await page.getByLabel("Kind").fill("Shop");
    await button("Create").click();
    await sees(".tab[data-open]", "shop.rhai");
    await exec("sim operator install shop; kubectl apply -f shop-sample.yaml");
    await sees(".obstacle", "No controller watches Shop");

    const script = await exec("cat shop.rhai");
    await paste(script.replace("let pod =", "let pod = ="));
    await sees(".cm-lintRange-error", "let");
    await paste(script.replace('name: "main"', 'name: "till"'));
    await sees(".apply", "Starts this reconciler for Shop");
    await button("Run").click();
    await button("Step").click();
    await sees(".headline", "Created Pod shop-sample");
    await sees(".pod", "shop-sample");
    assert.equal(await exec("kubectl get pods -o jsonpath='{..containers[*].name}'"), "till");
  },
  "?blank",
);

onPage("an endless loop ends its reconcile, and the tab lives", async ({ button, sees, paste, example }) => {
  await example("Thermostat");
  await sees(".tab[data-open]", "thermostat.rhai");
  await paste('fn setup() { #{ reconciles: "Room" } }\nfn reconcile(key) { loop {} }');
  await button("Run").click();
  await button("Step").click();
  await sees(".headline", "endless loop");
  await button("Back").click();
  await sees(".command", "sim operator run");
});

onPage(
  "after a script has exhausted the interpreter, the next one runs",
  async ({ exec }) => {
    const stepped = (body) =>
      exec(
        `cat > mine.rhai <<'EOF'\nfn setup() { #{ reconciles: "Room" } }\nfn reconcile(key) { ${body} }\nEOF\nsim operator run mine; sim step`,
      );
    await exec("sim operator install thermostat; kubectl apply -f thermostat-sample.yaml");
    const hoard = 'let s = ""; s.pad(900000, "x"); let f = || 1; loop { let t = s + "y"; let g = f; f = || [g, t]; }';
    assert.match(await stepped(hoard), /more than 100000000 items/);
    assert.match(await stepped("log(6 * 7); done()"), /So +42/);
  },
  "?blank",
);

onPage(
  "New operator refuses a built-in kind in its dialog, and a changed script says that it is not running",
  async (user) => {
    const { page, button, sees, exec, paste } = user;
    await button("New operator").click();
    await page.getByLabel("Kind").fill("Service");
    await button("Create").click();
    await sees("dialog .error", "has the kind Service already");
    await page.getByLabel("Kind").fill("Shop");
    await button("Create").click();
    await sees(".apply .error", "Apply its CRD first");
    const script = await exec("sim operator install shop >/dev/null; sim operator run shop; cat shop.rhai");
    await sees(".apply", "This script is running");
    await paste(script.replace('["Pod"]', '["pods", "Service"]'));
    await page.locator(".apply").getByText("Fix").click();
    await sees(".apply", "Your changes are not running yet");
  },
  "?blank",
);

onPage(
  "in Chinese, a bundled script explains itself and its comments in Chinese",
  async ({ page, sees, exec }) => {
    assert.match(await page.locator("[data-gloss]").first().getAttribute("data-gloss"), /^\/\/ .*控制循环/);
    await exec("sim wait 1m");
    await sees("aside", "不高于 24 °C");
  },
  "?example=thermostat&lang=zh",
);
