// A blank cluster in a new browser tab.

import { atMost, milliseconds } from "./report.js";

/** The browser reports no task that is shorter. */
const LONG_TASK_MS = 50;

/** @typedef {Awaited<ReturnType<typeof import("../site.js").startSite>>} Site */
/** @typedef {Awaited<ReturnType<typeof connect>>} Tab */
/** @typedef {{ kubestep: { exec(line: string): Promise<{ output: string, status: number }> } }} Api */

/**
 * Closes the tab afterwards, and fails if the page has logged an error.
 * @template T
 * @param {Site} site @param {(tab: Tab) => Promise<T>} work
 */
export async function inTab(site, work) {
  const { page, problems } = await site.open("?blank");
  try {
    const result = await work(await connect(page));
    if (problems.length > 0) throw new Error(problems.join("\n"));
    return result;
  } finally {
    await page.close();
  }
}

/** @param {import("playwright-core").Page} page */
async function connect(page) {
  page.setDefaultTimeout(600_000);
  await page.waitForFunction(() => "kubestep" in window);
  return {
    page,
    button: (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }),
    /** Runs a command line that must succeed, and returns its time in milliseconds. @param {string} line */
    exec: (line) => page.evaluate(timeCommand, line).then(({ start, end }) => end - start),
    /** The same, but the time runs until the result has been drawn. @param {string} line */
    async execAndDraw(line) {
      const drawing = await page.evaluateHandle(watchDrawing);
      const { start, end } = await page.evaluate(timeCommand, line);
      return Math.max(end, await drawing.evaluate((it) => it.lastDraw())) - start;
    },
    watchMemory: () => watchMemory(page),
    /** Returns a way to read the milliseconds of the longest task from now on, or 0 if none was long. */
    async watchTasks() {
      const watcher = await page.evaluateHandle(watchTasks);
      return () => watcher.evaluate((it) => it.longest());
    },
  };
}

/** @param {string} what @param {number} longest */
export function longestTaskRow(what, longest) {
  const row = atMost(what, longest, milliseconds, { must: 100 });
  return longest > 0 ? row : { ...row, figure: `under ${milliseconds(LONG_TASK_MS)}` };
}

/** Runs in the page. */
function watchTasks() {
  const tasks = /** @type {PerformanceEntry[]} */ ([]);
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });
  return { longest: () => Math.max(0, ...[...tasks, ...observer.takeRecords()].map((task) => task.duration)) };
}

/** Runs in the page. @param {string} line */
async function timeCommand(line) {
  const start = performance.now();
  const { output, status } = await /** @type {Window & typeof globalThis & Api} */ (window).kubestep.exec(line);
  if (status !== 0) throw new Error(`failed: ${line.slice(0, 200)}\n${output.slice(-500)}`);
  return { start, end: performance.now() };
}

/** Runs in the page. Once the document has come to rest, `lastDraw` tells when its last change had been painted. */
function watchDrawing() {
  const QUIET_MS = 500;
  let paintedAt = 0;
  let changes = 0;
  const observer = new MutationObserver(() => {
    changes++;
    // A task that is queued in a frame's callback runs after that frame's layout and paint.
    requestAnimationFrame(() => setTimeout(() => (paintedAt = performance.now())));
  });
  observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
  return {
    async lastDraw() {
      for (let seen = -1; seen !== changes;) {
        seen = changes;
        await new Promise((rested) => setTimeout(rested, QUIET_MS));
      }
      observer.disconnect();
      if (paintedAt === 0) throw new Error("the page drew nothing");
      return paintedAt;
    },
  };
}

/** Runs in the page before its own scripts, and notes the memory of each Wasm instance. */
function noteMemories() {
  /** @type {Set<WebAssembly.Memory>} */
  const memories = new Set();
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = Reflect.get(WebAssembly, name);
    Reflect.set(WebAssembly, name, async (/** @type {unknown[]} */ ...values) => {
      const result = await original(...values);
      const { memory } = (result.instance ?? result).exports;
      if (memory) memories.add(memory);
      return result;
    });
  }
  Object.assign(window, { wasmBytes: () => [...memories].reduce((sum, memory) => sum + memory.buffer.byteLength, 0) });
}

/**
 * Loads the page again, and returns a way to read its Wasm memory in bytes. That never shrinks, so it is also the peak.
 * @param {import("playwright-core").Page} page
 */
async function watchMemory(page) {
  await page.addInitScript(noteMemories);
  await page.reload();
  await page.waitForFunction(() => "kubestep" in window);
  return async () => Number(await page.evaluate("wasmBytes()"));
}
