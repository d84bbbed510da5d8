// Presenter mode, and what stays in view on a projector and on a phone.

import assert from "node:assert/strict";
import { onPage, site, violationsOf } from "./support.js";

const PROJECTOR = { viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" };
const PHONE = { viewport: { width: 375, height: 700 }, reducedMotion: "reduce" };

/** Waits until nothing covers or clips the top and the bottom of the first match of each selector. */
const inView = (page, ...selectors) =>
  page.waitForFunction(
    (all) =>
      all.every((selector) => {
        const element = document.querySelector(selector);
        const { x, top, bottom, width } = element?.getBoundingClientRect() ?? {};
        const isAt = (y) => element.contains(document.elementFromPoint(x + width / 2, y));
        return element && isAt(top + 2) && isAt(bottom - 2);
      }),
    selectors,
  );

function smallText() {
  const [walker, found] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    const size = parseFloat(getComputedStyle(parentElement).fontSize);
    if (textContent.trim() && parentElement.checkVisibility() && size < 16) found.push(`${size}px: ${textContent}`);
  }
  return found;
}

for (const colorScheme of ["light", "dark"]) {
  onPage(
    `in presenter mode a clicker drives a rollout, with no text under 16 px, in the ${colorScheme} theme`,
    async ({ page, button, sees, position }) => {
      const start = await position();
      await sees(".coach", "Three pods will be replaced");
      for (let count = 0; count < 14; count++) {
        await page.keyboard.press("PageDown");
        await inView(page, ".headline", ".transport");
        assert.deepEqual(await page.evaluate(smallText), []);
      }
      assert.ok((await position()) >= start + 14);
      assert.deepEqual(await violationsOf(page, "presenting"), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), 720);

      const picture = await page.locator(".picture").boundingBox();
      for (const open of [button("Editor"), page.locator(".picture .pod:enabled").first(), button("Terminal")]) {
        await open.click();
        await position();
        assert.deepEqual(await page.evaluate(smallText), []);
        assert.deepEqual(await page.locator(".picture").boundingBox(), picture);
      }
      await page.keyboard.type("kubectl get nodes\n");
      await sees(".terminal", "node-3");
      const before = await position();
      await page.keyboard.press("PageUp");
      assert.ok((await position()) < before);
    },
    "?present",
    { ...PROJECTOR, colorScheme },
  );
}

onPage("Present lasts through a reload, and Escape ends it", async ({ page, button }) => {
  await button("Present").click();
  await page.reload();
  await button("Stop presenting").waitFor();
  await page.keyboard.press("Escape");
  await button("Examples").waitFor();
  assert.doesNotMatch(page.url(), /present/);
});

onPage("an element presents while it has the attribute", async ({ page }) => {
  site.host.files["slide.html"] =
    '<link rel="icon" href="data:,"><script type="module" src="embed.js"></script><kube-step present></kube-step>';
  await page.goto(`${site.url}slide.html`);
  const slide = page.frameLocator("iframe").locator("[data-presenting]");
  await slide.waitFor();
  await page.locator("kube-step").evaluate((it) => it.removeAttribute("present"));
  await slide.waitFor({ state: "detached" });
});

onPage(
  "a step leads with a sentence and the two states, and what is unfolded stays so",
  async ({ page, button, sees }) => {
    const sum = page.getByText("rounds up to");
    await button("Step").click();
    await inView(page, ".headline", ".states");
    assert.equal(await sum.or(page.locator(".field")).filter({ visible: true }).count(), 0);
    assert.deepEqual(await page.locator(".story button").allTextContents(), ["The set-up"]);
    await page.locator("summary", { hasText: "Reasoning" }).click();
    for (const name of ["Back", "Step"]) await button(name).click();
    await sum.first().waitFor();
    await page.reload();
    await sees(".headline", "Created");
    await sum.first().waitFor();
  },
  "",
  PROJECTOR,
);

onPage(
  "a command takes no room from the picture, which scrolls to what has changed",
  async ({ page, button, sees, exec, type }) => {
    const stage = await page.locator(".stage").boundingBox();
    await type("sim settle; for name in x y z; do kubectl create deployment $name --image=nginx; done; sim settle");
    await sees(".terminal", "z created");
    assert.deepEqual(await page.locator(".stage").boundingBox(), stage);
    for (const name of ["z", "web"]) {
      await exec(`sim settle; kubectl scale deployment ${name} --replicas=4`);
      for (let count = 0; count < 2; count++) await button("Step").click();
      await inView(page, ".picture .pod[data-fresh]");
    }
  },
  "",
  PROJECTOR,
);

onPage(
  "a phone shows the sentence with the picture, a tapped pod with its details, and both copies of Compare",
  async ({ page, button }) => {
    for (let count = 0; count < 2; count++) await button("Step").click();
    await inView(page, ".headline", ".picture .pod[data-fresh]");
    await page.locator(".picture .pod[data-fresh]").click();
    await inView(page, ".inspector h2", ".pod[aria-pressed=true]");
    await button("Compare").click();
    await button("Step").click();
    await inView(page, ".comparison .card:nth-of-type(1) .latest", ".comparison .card:nth-of-type(2) .latest");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  },
  "",
  PHONE,
);

onPage("a watch runs in the second terminal, through a reload, until Ctrl-C anywhere", async (user) => {
  const { page, button, sees, type, saved } = user;
  await page.locator("#prompt").fill("half a line");
  await button("Second terminal").click();
  await page.locator("#second-prompt:focus").waitFor();
  assert.equal(await page.locator("#prompt").inputValue(), "half a line");
  await page.keyboard.type("kubectl get deployments -w\n");
  await type("kubectl scale deployment web --replicas=5");
  await sees(".terminal + .terminal", "3/5");
  assert.deepEqual(await violationsOf(page, "two terminals"), []);
  await saved("--replicas=5");
  await page.reload();
  await type("kubectl scale deployment web --replicas=6");
  await sees(".terminal + .terminal", "3/6");
  await button("Step").click();
  await page.keyboard.press("Control+c");
  await sees(".terminal + .terminal", "^C");
  assert.equal(await page.locator(".busy").count(), 0);
});

onPage("Tab reaches Step at once, and passes through the editor without changing the file", async ({ page, exec }) => {
  const [file, stops] = [await exec("cat web.yaml"), []];
  while (stops.at(-1) !== "Command" && stops.length < 150) {
    await page.keyboard.press("Tab");
    stops.push(await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent));
  }
  assert.deepEqual([stops.indexOf("Step"), stops.includes("File"), stops.at(-1)], [2, true, "Command"]);
  assert.equal(await exec("cat web.yaml"), file);
});

onPage("the Enter that ends a composition in Safari runs nothing", async ({ page, sees }) => {
  const prompt = page.locator("#prompt");
  await prompt.fill("echo 你好");
  await prompt.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  assert.equal(await prompt.inputValue(), "echo 你好");
  await prompt.press("Enter");
  await sees(".terminal .typed", "你好");
});
