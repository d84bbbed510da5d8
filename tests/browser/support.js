import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { startSite } from "../../tools/site.js";

export const site = await startSite();
after(() => site.stop());

/** Prints what `work-1.pods.txt` and `work-2.pods.txt` hold. */
export const PODS = "kubectl get pods --no-headers -o custom-columns=N:.metadata.name,I:.spec.containers[0].image";

export const fixture = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");

/** What a user can do on a page, or in the frame of an embed. */
export function userOf(page) {
  const button = (label) => page.getByRole("button", { name: label, exact: true });
  const ready = () => page.waitForFunction(() => window.kubestep, undefined, { polling: 20 });
  return {
    page,
    button,
    ready,
    sees: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    exec: async (line) => (await ready(), await page.evaluate((command) => window.kubestep.exec(command), line)).output,
    async position() {
      await ready();
      // Yew renders in later tasks, so let those that are queued run first.
      for (let turn = 0; turn < 5; turn++) await page.evaluate(() => new Promise((done) => setTimeout(done)));
      return parseInt(await page.locator(".clock span").textContent());
    },
    async paste(text) {
      await page.locator(".cm-content").click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
    },
    async type(line) {
      await page.locator("#prompt").fill(line);
      await page.locator("#prompt").press("Enter");
    },
    async example(title) {
      await button("Examples").click();
      await page.locator(".menu").getByText(title, { exact: true }).click();
      await page.locator(".current", { hasText: title }).waitFor({ state: "attached" });
    },
    async download(label) {
      const [file] = await Promise.all([page.waitForEvent("download"), button(label).first().click()]);
      return readFileSync(await file.path(), "utf8");
    },
    async upload(label, name, text) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(label).click()]);
      await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    },
    /** Waits until the browser's storage holds this text. */
    saved: (text) => page.waitForFunction((it) => Object.values(localStorage).join().includes(it), text),
    /** Another tab of the same browser. */
    async newTab(address = site.url) {
      const tab = userOf(await page.context().newPage());
      await tab.page.goto(address);
      await tab.ready();
      return tab;
    },
  };
}

/** What axe-core finds, each under the name of this state of the page. */
export async function violationsOf(page, state) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((it) => `${state}: ${id}: ${it.target} ${it.any[0]?.message ?? ""}`),
  );
}

/** A test on a fresh page, which must also log no error and ask no other host for anything. */
export function onPage(name, body, query = "", options = {}) {
  test(name, async () => {
    const { page, problems } = await site.open(query, options);
    try {
      await body({ ...userOf(page), problems });
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
    }
  });
}
