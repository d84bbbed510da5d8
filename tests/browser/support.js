import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "../../tools/site.js";

export const site = await startSite();
after(() => site.stop());

/** A test on a fresh page, which must also log no error and ask no other host for anything. */
export function onPage(name, body, query = "", options = {}) {
  test(name, async () => {
    const { page, problems } = await site.open(query, options);
    page.setDefaultTimeout(30_000);
    const button = (label) => page.getByRole("button", { name: label, exact: true });
    await body({
      page,
      button,
      sees: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
      exec: async (line) => (await page.evaluate((command) => window.kubestep.exec(command), line)).output,
      async position() {
        // Yew renders in later tasks, so let those that are queued run first.
        for (let frame = 0; frame < 3; frame++) {
          await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
        }
        return Number(await page.getByLabel("Timeline").inputValue());
      },
      async paste(text) {
        await page.locator(".cm-content").click();
        await page.keyboard.press("ControlOrMeta+a");
        await page.keyboard.insertText(text);
      },
      async type(line) {
        await page.getByLabel("Command").fill(line);
        await page.keyboard.press("Enter");
      },
      async example(title) {
        await button("Examples").click();
        await page.locator(".menu").getByText(title, { exact: true }).click();
      },
    });
    assert.deepEqual(problems, []);
    await page.close();
  });
}
