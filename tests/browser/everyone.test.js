import assert from "node:assert/strict";
import { onPage, violationsOf } from "./support.js";

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1440],
  ["light", 360],
]) {
  onPage(
    `axe finds no violation in the ${colorScheme} theme, ${width} wide`,
    async ({ page, button, sees, exec, problems }) => {
      const audit = async (state) => problems.push(...(await violationsOf(page, state)));
      await exec("kubectl set image deploy/web nginx=nginx:1.91; sim settle; kubectl get pods; kubectl get podz");
      await audit("a stuck rollout");
      await exec("kubectl rollout undo deploy/web; sim step 14");
      for (const name of [
        "Events",
        "Nodes",
        "Images",
        "Queues",
        "etcd",
        "Lessons",
        "Examples",
        "Share",
        "Embed",
        "Saved",
        "New operator",
      ]) {
        await page
          .getByRole("button", { name: new RegExp(`^${name}`) })
          .first()
          .click();
        if (["Share", "Embed"].includes(name)) await page.locator("dialog[open]").waitFor();
        await audit(name);
        await page.keyboard.press("Escape");
      }
      await page.locator(".picture .pod:enabled").first().click();
      await audit("the inspector");
      await button("Compare").click();
      for (let count = 0; count < 5; count++) await button("Step").click();
      await audit("Compare");
      await button("Lessons").click();
      await page.locator(".course").getByText("From apply to a running pod").click();
      await page.locator(".answers button").first().click();
      await audit("a question");
      await button("Apply").click();
      await sees(".task", "Not quite");
      await audit("a verdict");
      await page.goto(`${page.url().split(/[?#]/)[0]}?embed&step=6`);
      await sees(".headline", /./);
      await audit("an embed");
    },
    "",
    { colorScheme, viewport: { width, height: 900 }, reducedMotion: "reduce" },
  );
}

onPage(
  "a Chinese browser gets Chinese, kubectl stays English, and the switch is remembered",
  async ({ page, button, sees, exec }) => {
    assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
    await button("单步").click();
    for (const words of ["期望状态", "实际状态", "控制器"]) await sees(".explanation", words);
    assert.match(
      await exec("kubectl get podz"),
      /^error: the server doesn't have a resource type "podz"\nhint: .*\p{Script=Han}/u,
    );
    await button("课程").click();
    await page.locator(".course").getByText("控制循环").click();
    await button("跳过").click();
    await button("English").click();
    await sees(".lesson", "1 · The control loop");
    await page.locator(".parts button:nth-child(2)[aria-current=true]").waitFor();
    await page.reload();
    await button("Step").waitFor();
  },
  "",
  { locale: "zh-CN" },
);

onPage("the keyboard alone takes a lesson's question, steps, inspects and shares", async ({ page, sees }) => {
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const press = async (name) => {
    for (let tabs = 0; !name.test(await focused()); tabs++) {
      assert.ok(tabs < 150, `${name} cannot be reached`);
      // The editor takes Tab for itself, unless Escape comes first.
      if ((await focused()) === "File") await page.keyboard.press("Escape");
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  await press(/Readynode-1$/);
  await sees(".inspector", "Why it exists");
  await press(/^Share$/);
  await sees("dialog[open]", "Share this step");
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => document.activeElement.textContent === "Share");
  await press(/^Lessons$/);
  await press(/^2From apply/);
  await sees(".lesson", "The API server");
  await press(/^Only a Deployment$/);
  await press(/^Apply$/);
  await sees(".task", "Right");
  await press(/^Next$/);
  await sees(".lesson", "Two controllers");
  await press(/^Step$/);
  await sees(".announcement[role=status]", /^Step \d+\. Deployment controller: .*ReplicaSet/);
});

for (const [reducedMotion, moves] of [
  ["reduce", false],
  ["no-preference", true],
]) {
  onPage(
    `with motion set to ${reducedMotion}, pods ${moves ? "are" : "are not"} animated, and autoplay ${moves ? "starts" : "waits"}`,
    async ({ page, button, position }) => {
      await position();
      assert.equal(await button("Pause").count(), Number(moves));
      for (const name of ["Reset", "Step", "Step"]) await button(name).click();
      const animation = await page.locator(".pod[data-new]").evaluate((pod) => getComputedStyle(pod).animationName);
      assert.equal(animation !== "none", moves);
    },
    "?autoplay",
    { reducedMotion },
  );
}
