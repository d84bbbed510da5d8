// A blank cluster in a new browser tab.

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
    exec: (line) => page.evaluate(timeCommand, line),
    memory: () => wasmMemory(page),
  };
}

/** Runs in the page. @param {string} line */
async function timeCommand(line) {
  const start = performance.now();
  const { output, status } = await /** @type {Window & typeof globalThis & Api} */ (window).kubestep.exec(line);
  if (status !== 0) throw new Error(`failed: ${line.slice(0, 200)}\n${output.slice(-500)}`);
  return performance.now() - start;
}

/** In bytes. A Wasm memory never shrinks, so this is also its peak. @param {import("playwright-core").Page} page */
async function wasmMemory(page) {
  const devtools = await page.context().newCDPSession(page);
  const prototype = await devtools.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
  const { objects } = await devtools.send("Runtime.queryObjects", {
    prototypeObjectId: prototype.result.objectId ?? "",
  });
  const { result } = await devtools.send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration: "function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0); }",
  });
  await devtools.detach();
  return Number(result.value);
}
