import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { serve } from "../../tools/site.js";
import { fixture, onPage, site } from "./support.js";

const LESSON = fixture("lesson-1.md");

onPage("a lesson from a file arranges the page, gives hints, and judges goals and questions", async (user) => {
  const { page, button, sees, type, upload } = user;
  await button("Lessons").click();
  await upload("Open a file", "mine.md", LESSON);
  await sees(".lesson", "Scaling <b>up</b>");
  await sees(".prose", "<img src=x onerror=alert(1)> Not a link");
  assert.equal(await page.locator(".lesson :is(img, a, b), .chart, .timeline").count(), 0);
  assert.equal(await button("Events").count(), 0);
  assert.match(await page.locator(".figures").evaluate((it) => getComputedStyle(it).boxShadow), /5px/);
  await sees(".cm-line.pointed", "replicas: 2");

  await page.locator(".code").getByText("Run").click();
  await sees(".terminal", "Running");
  await button("Hint").click();
  assert.equal(await page.locator("blockquote").count(), 1);
  await button("Hint").click();
  await sees("blockquote", "It is kubectl scale");
  await button("Scale up").click();
  await type('kubectl patch deploy web -p \'{"spec":{"replicas":4}}\'; sim settle');
  await sees(".task[data-state=done]", "That took no new revision");

  await button("Next").click();
  await button("A pod").click();
  await sees(".task[data-state=open]", "Now press Step");
  await button("Step").click();
  await sees(".task[data-state=missed]", "never touches a pod");
  await user.saved('answers\\":[1');
  await page.reload();
  await button("No").click();
  await sees(".task[data-state=done]", "Is a revision added?");
  await page.getByRole("checkbox", { name: "All panels" }).click();
  await button("Events").waitFor();
});

onPage("a lesson opens from a URL on another origin, and one that cannot says why", async (user) => {
  const { page, button, sees, problems } = user;
  const trainer = await serve("tests/fixtures");
  for (const [name, selector, words] of [
    ["absent.md", ".notice", /HTTP 404 for \S+ Check the address/],
    ["work-1.pods.txt", ".notice", "needs a title"],
    ["lesson-1.md", ".lesson", "One number"],
  ]) {
    await button("Lessons").click();
    await button("Open a URL").click();
    await page.getByLabel("URL").fill(trainer.url + name);
    await page.keyboard.press("Enter");
    await sees(selector, words);
  }
  await page.goto(`${site.url}?lesson=${trainer.url}lesson-1.md`);
  await sees(".lesson", "One number");
  trainer.stop();
  assert.deepEqual(
    problems.splice(0).filter((it) => !it.startsWith(trainer.url) && !it.includes("404")),
    [],
  );
});

/** Does each task of the present part with the lesson's own help. */
async function finishPart({ page }) {
  const open = page.locator(".task[data-state=open]");
  while (await open.count()) {
    const before = await page.locator(".reading").innerHTML();
    await open.locator(".answers [aria-disabled=false], .actions button").last().click();
    await page.waitForFunction((html) => document.querySelector(".reading").innerHTML !== html, before);
    assert.equal(await page.locator(".notice > div").count(), 0, await page.locator(".notice").textContent());
  }
}

onPage(
  "the whole course can be taken, and its progress is remembered",
  async (user) => {
    const { page, button, sees } = user;
    for (let number = 1; number <= readdirSync("lessons/en").length; number++) {
      await sees(".lesson > .head", `${number} · `);
      const parts = await page.locator(".parts button").count();
      for (let part = 1; part <= parts; part++) {
        await page.locator(`.parts button:nth-child(${part})[aria-current=true]`).waitFor();
        await finishPart(user);
        await page.locator(".foot [data-primary]").click();
      }
    }
    await page.reload();
    await button("Lessons").click();
    await sees(".course .badge", "Done");
    assert.deepEqual(await page.locator(".course .badge").allTextContents(), Array(15).fill("Done"));
  },
  "?lesson=control-loop",
  { reducedMotion: "reduce" },
);

onPage("a lesson goes on at the part where it was left", async ({ page, button, sees, example }) => {
  const openPause = async () => {
    await button("Lessons").click();
    await page.locator(".course").getByText("Pause, several edits").click();
    await sees(".lesson", "8 · ");
  };
  await openPause();
  await button("Skip").click();
  await example("Recreate");
  await openPause();
  await page.locator(".parts button:nth-child(2)[aria-current=true]").waitFor();
});

onPage("a lesson that hangs can be stopped, and its late answer replaces nothing", async (user) => {
  const { page, button, sees, problems } = user;
  const trainer = await serve("tests/fixtures");
  const held = new Promise((resolve) => {
    trainer.answers["lesson-1.md"] = (response, body) => resolve(() => response.end(body));
  });
  await page.goto(`${site.url}?lesson=${trainer.url}lesson-1.md`);
  await sees(".notice", "Loading the lesson");
  await button("Stop").click();
  await sees(".current", "Rolling update");
  const answered = page.waitForEvent("requestfinished", (request) => request.url().startsWith(trainer.url));
  (await held)();
  await answered;
  await user.position();
  assert.equal(await page.locator(".lesson").count(), 0);
  trainer.stop();
  assert.deepEqual(problems.splice(0), [`${trainer.url}lesson-1.md`]);
});

/** Whether an element, or the first 40 pixels of a taller one, can be seen through every panel that clips it. */
const isInView = (element) =>
  new Promise((resolve) => {
    const observer = new IntersectionObserver(([{ intersectionRect, boundingClientRect }]) => {
      observer.disconnect();
      resolve(intersectionRect.height >= Math.min(boundingClientRect.height, 40) - 1);
    });
    requestAnimationFrame(() => requestAnimationFrame(() => observer.observe(element)));
  });

/** The first element that has a lesson's frame around it. */
function findFramed() {
  const pointer = document.body.appendChild(document.createElement("i"));
  pointer.style.color = "var(--pointer)";
  const { color } = getComputedStyle(pointer);
  pointer.remove();
  return [...document.querySelectorAll(".frame *")].find((element) =>
    getComputedStyle(element).boxShadow.includes(`${color} 0px 0px 0px 5px`),
  );
}

onPage(
  "what a part of the course points at is in view on a small laptop",
  async ({ page, sees }) => {
    const [seen, hidden] = [[], []];
    for (let number = 1; number <= readdirSync("lessons/en").length; number++) {
      await sees(".lesson > .head", `${number} · `);
      const parts = await page.locator(".parts button").count();
      for (let part = 1; part <= parts; part++) {
        await page.locator(`.parts button:nth-child(${part})[aria-current=true]`).waitFor();
        const framed = (await page.evaluateHandle(findFramed)).asElement();
        if (framed) ((await framed.evaluate(isInView)) ? seen : hidden).push(`${number}.${part}`);
        await page.locator(".foot > button").last().click();
      }
    }
    assert.deepEqual(hidden, []);
    assert.ok(seen.length > 10, String(seen));
  },
  "?lesson=control-loop",
  { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" },
);

onPage(
  "on a phone, a block shows what it printed, and Next leads to the top of the next part",
  async ({ page, button, sees, upload }) => {
    await button("Lessons").click();
    await upload("Open a file", "mine.md", LESSON);
    await page.locator(".code").getByText("Run").click();
    await sees(".code output", "Running");
    assert.ok(await page.locator(".code output").evaluate(isInView));
    await page.mouse.wheel(0, 200);
    await page.waitForFunction(() => scrollY > 0);
    await button("Skip").click();
    await page.waitForFunction(() => scrollY === 0);
  },
  "",
  { viewport: { width: 390, height: 700 } },
);

onPage(
  "on a phone, the picture stays above the controls while the lesson is read",
  async ({ page }) => {
    await page.locator(".picture .card").waitFor();
    const [lesson, picture, apply, controls] = await Promise.all(
      [".lesson", ".picture", ".apply", ".transport"].map((part) => page.locator(part).boundingBox()),
    );
    const restsOn = (upper, lower) => Math.abs(upper.y + upper.height - lower.y) < 8;
    assert.ok(lesson.y + lesson.height > picture.y, "the test needs a lesson that reaches below the picture's top");
    assert.ok(picture.height > 100 && restsOn(picture, apply) && restsOn(apply, controls));
  },
  "?lesson=rolling-update",
  { viewport: { width: 390, height: 700 } },
);

onPage(
  "on a phone, Apply is in view while the lesson points at it",
  async ({ button }) => assert.ok(await button("Apply").evaluate(isInView)),
  "?lesson=first-pod",
  { viewport: { width: 390, height: 700 } },
);

onPage(
  "Present keeps the task in view, and the panel that it points at",
  async ({ page, button }) => {
    await button("Present").click();
    await page.locator("[data-presenting]").waitFor();
    assert.ok(await button("Apply").isVisible());
    await page.waitForFunction(() => document.querySelector(".lesson .reading").scrollTop > 0);
  },
  "?lesson=first-pod",
  { viewport: { width: 1280, height: 720 } },
);
