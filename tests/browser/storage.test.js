import assert from "node:assert/strict";
import { test } from "node:test";
import { PODS, fixture, site, userOf } from "./support.js";

const DIFFERS = "does not go as it did";
const FIXTURE_KEY = "kubestep.work.fixture";
const entries = (page) =>
  page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith("kubestep.work.")));
const otherRow = (page) => page.locator(".saved li", { hasNotText: "in this tab" });

/** Puts work in the storage, and returns the text of its entry. */
async function store(page, work) {
  const text = JSON.stringify({ version: 1, savedAt: 1, title: "Stored", position: 0, work });
  await page.evaluate(([key, value]) => (localStorage[key] = value), [FIXTURE_KEY, text]);
  return text;
}

/** As over plain HTTP. Loopback counts as secure, so they have to be taken away. */
function removeSecureFeatures() {
  for (const name of ["locks", "storage", "serviceWorker"]) delete Navigator.prototype[name];
}

function fillStorage() {
  for (let size = 1 << 22, key = 0; size > 8;) {
    try {
      localStorage[`other.${key++}`] = "x".repeat(size);
    } catch {
      size >>= 1;
    }
  }
}

/** `prepare` runs in each tab before the page starts. */
function inBrowser(name, body, prepare = () => {}, argument = undefined) {
  test(name, async () => {
    const context = await site.profile();
    await context.addInitScript(prepare, argument);
    context.on("dialog", (dialog) => dialog.accept());
    const user = userOf(await context.newPage());
    try {
      await user.page.goto(site.url);
      await user.ready();
      await body(user);
    } finally {
      await context.close();
    }
  });
}

inBrowser("with storage full, Saved exports the present work, and the notice goes once there is room", async (user) => {
  const { page, button, sees, exec, saved, example, download } = user;
  await exec(`echo ${"old".repeat(2000)} > old.txt`);
  await saved("oldold");
  await example("Recreate");
  await exec("echo first > note.txt");
  await saved("echo first");
  await page.evaluate(fillStorage);
  await exec("echo second > note.txt");
  await sees(".notice", "storage is full");
  await button("Not saved").click();
  assert.match(await download("Export"), /echo second/);
  await otherRow(page).getByRole("button", { name: "Delete" }).click();
  await saved("echo second");
  await page.locator(".notice", { hasText: "storage is full" }).waitFor({ state: "detached" });
  await otherRow(page).waitFor({ state: "detached" });
  await button("Not saved").waitFor({ state: "detached" });
});

inBrowser(
  "work that could never be stored is under Saved too",
  async ({ button, sees, exec, download }) => {
    await exec("echo mine > note.txt");
    await button("Not saved").click();
    await sees(".saved li", "in this tab");
    assert.match(await download("Export"), /echo mine/);
  },
  fillStorage,
);

/** The first tab has work of its own, and the second has gone on to an example and opened Saved. */
async function twoTabs(first) {
  await first.exec("echo one > note.txt");
  await first.saved("echo one");
  const second = await first.newTab();
  await second.example("Recreate");
  await second.saved("Recreate");
  await second.button("Saved").click();
  return { second, remove: () => otherRow(second.page).getByRole("button", { name: "Delete" }).click() };
}

inBrowser("work cannot be deleted while another tab has it open, and can once that has left it", async (first) => {
  const { second, remove } = await twoTabs(first);
  await remove();
  await second.sees(".notice", "Another tab has this work open");
  assert.equal((await entries(second.page)).length, 2);
  await first.page.close();
  while ((await second.page.evaluate(() => navigator.locks.query().then(({ held }) => held.length))) > 1);
  await second.button("Saved").click();
  await remove();
  await otherRow(second.page).waitFor({ state: "detached" });
  assert.equal((await entries(second.page)).length, 1);
});

inBrowser(
  "with no locks, a tab stores its work again when another deletes it",
  async (first) => {
    const { second, remove } = await twoTabs(first);
    const [[key]] = (await entries(first.page)).filter(([, text]) => text.includes("echo one"));
    await remove();
    await first.page.waitForFunction((it) => !(it in localStorage), key);
    await second.saved("echo one");
    await first.page.reload();
    assert.equal(await first.exec("cat note.txt"), "one\n");
  },
  removeSecureFeatures,
);

inBrowser(
  "with no locks, a new tab goes on in the same entry",
  async (first) => {
    let tab = first;
    for (const word of ["one", "two", "three"]) {
      await tab.exec(`echo ${word} >> note.txt`);
      await tab.saved(`echo ${word}`);
      const next = await tab.newTab();
      await tab.page.close();
      tab = next;
    }
    assert.equal(await tab.exec("cat note.txt"), "one\ntwo\nthree\n");
    assert.equal((await entries(tab.page)).length, 1);
  },
  removeSecureFeatures,
);

inBrowser(
  "with no locks, two open tabs still each keep their own work",
  async (first) => {
    await first.exec("echo one > note.txt");
    await first.saved("echo one");
    const second = await first.newTab();
    await second.exec("echo two > note.txt");
    await first.page.waitForFunction(() => Object.keys(localStorage).filter((key) => key.includes("work")).length > 1);
    await Promise.all([first.page.reload(), second.page.reload()]);
    assert.deepEqual([await first.exec("cat note.txt"), await second.exec("cat note.txt")], ["one\n", "two\n"]);
    assert.equal((await entries(first.page)).length, 2);
  },
  removeSecureFeatures,
);

inBrowser(
  "persistent storage is asked for once there is work of one's own, and only once",
  async ({ page, button, exec, saved }) => {
    await button("Step").click();
    await saved("Rolling update");
    assert.equal(await page.evaluate(() => window.timesAsked), 0);
    for (const word of ["one", "two"]) {
      await exec(`echo ${word} > note.txt`);
      await saved(`echo ${word}`);
    }
    assert.equal(await page.evaluate(() => window.timesAsked), 1);
  },
  () => {
    window.timesAsked = 0;
    StorageManager.prototype.persist = async () => Boolean(++window.timesAsked);
  },
);

const VERSION_1 = JSON.parse(fixture("storage-1.json"))[FIXTURE_KEY];

inBrowser(
  "work of version 1 stays as it is stored until it is changed",
  async ({ page, ready, exec, saved }) => {
    await page.reload();
    await ready();
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    assert.deepEqual(await entries(page), [[FIXTURE_KEY, VERSION_1]]);
    await exec("echo changed > note.txt");
    await saved("echo changed");
    assert.deepEqual(
      (await entries(page)).map(([key]) => key),
      [FIXTURE_KEY],
    );
  },
  ([key, text]) => (localStorage[key] ??= text),
  [FIXTURE_KEY, VERSION_1],
);

const LONG_LOG = [{ run: "kubectl create cronjob tick --image=a --schedule='* * * * *'" }, { run: "sim wait 8000h" }];

inBrowser("work whose replay was stopped keeps its entry, and changes go to a new one", async (user) => {
  const { page, button, exec, saved } = user;
  const text = await store(page, JSON.stringify({ kubestep: "work", version: 1, log: LONG_LOG }));
  await page.reload();
  await button("Stop").click();
  await exec("echo changed > note.txt");
  await saved("echo changed");
  assert.equal(await page.evaluate((key) => localStorage[key], FIXTURE_KEY), text);
});

inBrowser("a link of version 2 replays in the page as it did natively, and Share writes that version", async (user) => {
  const { page, button, sees, exec } = await user.newTab(
    `${site.url}#${fixture("link-2.txt").trim().split("#").at(-1)}`,
  );
  await sees(".tab[data-open]", "笔记.yaml");
  assert.equal(await page.locator(".notice", { hasText: DIFFERS }).count(), 0);
  assert.equal(await exec(PODS), fixture("work-2.pods.txt"));
  await button("Share").click();
  assert.match(await page.locator("#link").inputValue(), /#v2\./);
});

inBrowser("work whose replay differs keeps its entry for good, and changes go to a new one", async (user) => {
  const { page, sees, exec, saved } = user;
  const text = await store(page, fixture("work-2.kubestep.json").replace(/("cluster":\s*")\w+/, "$1deadbeef"));
  await page.reload();
  await sees(".notice", DIFFERS);
  for (const word of ["one", "two"]) {
    await exec(`echo ${word} > note.txt`);
    await saved(`echo ${word}`);
    await page.reload();
    assert.equal(await exec("cat note.txt"), `${word}\n`);
  }
  assert.equal(await page.evaluate((key) => localStorage[key], FIXTURE_KEY), text);
  assert.equal((await entries(page)).length, 2);
});
