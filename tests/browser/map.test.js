import assert from "node:assert/strict";
import { onPage, violationsOf } from "./support.js";

const CREATE = "kubectl create deployment web --image=nginx --replicas=3";
const STILL = { reducedMotion: "reduce" };

const component = (page, name) => page.locator(`.map [data-component="${name}"]`);
const acts = (page, name) => page.locator(`.map [data-component="${name}"][aria-current=true]`).waitFor();

/** The packets' journeys, in the order in which they begin. */
const journeys = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll(".map .packet")]
      .map((packet) => ({ beat: packet.dataset.beat, style: getComputedStyle(packet) }))
      .sort((a, b) => parseFloat(a.style.animationDelay) - parseFloat(b.style.animationDelay))
      .map(({ beat, style }) => `${beat} ${style.animationDirection}`),
  );

onPage(
  "the component that has just acted is the only current one, under its name in sim queues",
  async ({ page, button, exec }) => {
    await exec(CREATE);
    await acts(page, "kubectl");
    const queues = await exec("sim queues");
    for (const name of ["deployment", "replicaset", "scheduler", "scheduler", "scheduler", "kubelet"]) {
      await button("Step").click();
      await acts(page, name);
      assert.equal(await page.locator(".map [aria-current]").count(), 1);
      assert.match(queues, new RegExp(`^${name} `, "m"));
    }
    assert.equal(await page.locator(".map .machine .tenant").count(), 3);
  },
  "?blank",
);

onPage(
  "a write goes to etcd before its events fan out, and Back plays that in reverse",
  async ({ page, button, exec }) => {
    await exec(CREATE);
    await acts(page, "kubectl");
    assert.deepEqual(await journeys(page), ["write normal", "store normal", "watch normal"]);
    await button("Step").click();
    await acts(page, "deployment");
    await button("Back").click();
    await acts(page, "kubectl");
    assert.deepEqual(await journeys(page), ["watch reverse", "watch reverse", "store reverse", "write reverse"]);
    assert.ok(await page.locator(".map").evaluate((map) => map.getAnimations({ subtree: true }).length > 0));
    assert.equal(await page.locator(".map .beat:visible").count(), 0);
  },
  "?blank",
);

onPage(
  "with reduced motion nothing moves, and the arrows are numbered",
  async ({ page, button, exec }) => {
    await exec(CREATE);
    await button("Step").click();
    await acts(page, "deployment");
    const numbers = (selector) => page.locator(`.map ${selector} .beat:visible`).allTextContents();
    assert.deepEqual(await numbers(".taken"), ["1"]);
    assert.deepEqual(await numbers(".arrow[data-beat=write]"), ["2"]);
    assert.deepEqual(await numbers(".arrow[data-beat=watch]"), ["3", "3"]);
    assert.equal(await page.locator(".map").evaluate((map) => map.getAnimations({ subtree: true }).length), 0);
  },
  "?blank",
  STILL,
);

onPage(
  "a click says what a component does, and its faults show on the map",
  async ({ page, button, exec, sees }) => {
    await exec(CREATE);
    await component(page, "scheduler").click();
    await sees(".map .about", "pods that have no node");
    await button("Pause").click();
    await sees("[data-component=scheduler]", "paused");
    assert.match(await exec("sim settle; sim queues"), /^scheduler +3 +0 +paused/m);
    await component(page, "scheduler").locator(".waiting code").nth(2).waitFor();

    await component(page, "replicaset").click();
    await button("Delay cache").click();
    await exec("kubectl scale deployment web --replicas=4");
    await sees(".map .in-flight", "1");

    await page.keyboard.press("Escape");
    await page.locator(".map .about").waitFor({ state: "detached" });
    await page.locator(".map").getByRole("button", { name: "node-2" }).click();
    await button("Fail node-2").click();
    await sees(".map .machine[data-down]", "node-2");
  },
  "?blank",
);

onPage("the keyboard reaches a component's faults, and comes back", async ({ page }) => {
  await component(page, "deployment").press("Enter");
  await page.locator(".map .about:focus").waitFor();
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await component(page, "deployment").getByText("paused").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("[data-component=deployment]:focus").waitFor();
});

onPage("the switch on a Service sends requests to its pods, and a failed node loses its share", async (user) => {
  const { page, button, exec, sees } = user;
  await button("Traffic").click();
  await sees(".service .share", "100% answered by rev 1");
  assert.equal(await page.locator('.map .stream[data-colour="1"]').count(), 3);
  await exec("sim settle; sim node node-2 down; sim wait 3s");
  await sees(".service .share[data-lost]", "33% went to a machine that did not answer");
  await sees(".map .side-title", "100 failed");
  await button("Traffic").click();
  await page.locator(".map .streams").waitFor({ state: "detached" });
});

onPage("the example of a failing node draws its nodes", async ({ page, example, sees }) => {
  await example("A node fails");
  await sees(".map .machine[data-down]", "node-2");
  assert.equal(await page.locator(".map .machine:has(.tenant)").count(), 3);
  await component(page, "node-lifecycle").waitFor();
});

onPage(
  "an embed shows the map when it is asked to",
  async ({ page, button }) => {
    await button("Step").click();
    await acts(page, "deployment");
    const { width, height } = await page.locator(".map").boundingBox();
    assert.ok(width > 400 && height > 180, `${width} by ${height}`);
  },
  "?embed&panels=map,controls",
  { viewport: { width: 720, height: 420 } },
);

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 1280],
  ["light", 360],
]) {
  onPage(
    `axe finds no violation on a map full of faults, ${colorScheme} and ${width} wide`,
    async ({ page, exec, sees }) => {
      await exec(
        "sim pause scheduler; sim delay endpointslice 2s; sim node node-2 down; sim crash kubelet; sim step 4",
      );
      await exec("sim traffic web 100; sim wait 1s");
      await sees(".map .machine[data-down]", "node-2");
      assert.deepEqual(await violationsOf(page, "faults"), []);
      await component(page, "replicaset").click();
      await sees(".map .about", "Pause");
      assert.deepEqual(await violationsOf(page, "a description"), []);
    },
    "",
    { ...STILL, colorScheme, viewport: { width, height: 720 } },
  );
}
