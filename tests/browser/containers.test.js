import assert from "node:assert/strict";
import { onPage } from "./support.js";

onPage(
  "a pod's inspector shows what its probe found, and its log as text",
  async ({ page, exec, sees }) => {
    await exec("sim wait 30s");
    await page.locator('.row[data-colour="2"] .pod').first().click();
    await sees(".containers [data-bad]", "asked for /healthz and got 404");
    await sees(".container-log", "GET /healthz");

    await exec(`kubectl run note --image=busybox -- sh -c 'echo "<b>bold</b>"; sleep 600'; sim wait 5s`);
    await page.locator('.pod[title*="note"]').click();
    await sees(".container-log", "<b>bold</b>");
    assert.equal(await page.locator(".container-log b").count(), 0);
  },
  "?example=wrong-probe",
);

onPage(
  "an unknown image is marked as assumed, and its override can be taken back",
  async ({ page, exec, sees }) => {
    await exec("kubectl run shop --image=shop:1; sim settle");
    await page.locator(".pod").click();
    await sees(".containers", "does not know shop:1");
    const choice = page.getByLabel("What shop:1 does");
    await choice.selectOption("runs out of memory");
    assert.match(await exec("sim image"), /shop:1 oom/);
    await choice.selectOption("is unknown, and assumed to work");
    assert.doesNotMatch(await exec("sim image"), /shop:1/);
  },
  "?blank",
);
