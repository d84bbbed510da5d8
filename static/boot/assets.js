// Fetches the files of this release. Each has a known size, so an error page or a cut stream never passes for one.

import { tr } from "./language.js";

/** A download that brings nothing for this long has failed. */
export const STALL_MS = 30_000;

/** @template T @typedef {(response: Response) => Promise<T>} Reader */
/** @typedef {(received: number) => void} OnProgress */

export const asset = (/** @type {string} */ name) => new URL(name, import.meta.url).href;

/** Counts bytes after decompression, which a Content-Length does not. @param {Response} response @param {OnProgress} onProgress */
async function measure(response, onProgress) {
  let received = 0;
  const counter = new WritableStream({
    write(chunk) {
      received += chunk.length;
      onProgress(received);
    },
  });
  await response.body?.pipeTo(counter);
  return received;
}

/** @template T @param {string} name @param {Response} response @param {Reader<T>} read @param {OnProgress} onProgress */
async function readWhole(name, response, read, onProgress) {
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`HTTP ${response.status}`);
  }
  const measuring = measure(response.clone(), onProgress);
  const reading = read(response);
  await Promise.allSettled([measuring, reading]);
  const received = await measuring;
  const expected = ASSET_SIZES[name];
  if (received !== expected) throw new Error(tr("{received} bytes came, not {expected}", { received, expected }));
  return reading;
}

/**
 * A good copy in the cache is never out of date. A bad answer may be in there too, and is replaced.
 * @template T @param {string} name @param {Reader<T>} read @param {OnProgress} onProgress
 */
export async function fetchAsset(name, read, onProgress = () => {}) {
  const stall = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {OnProgress} */
  const advance = (received) => {
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(new Error(tr("no answer"))), STALL_MS);
    onProgress(received);
  };
  const ask = (/** @type {RequestCache} */ cache) => {
    advance(0);
    return fetch(asset(name), { cache, signal: stall.signal });
  };
  try {
    const first = await ask("force-cache");
    return await readWhole(name, first, read, advance).catch(async () =>
      readWhole(name, await ask("reload"), read, advance),
    );
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} name @param {OnProgress} [onProgress] */
export const fetchText = (name, onProgress) => fetchAsset(name, (response) => response.text(), onProgress);

/** Streaming lets the browser keep the compiled code for the next visit, but it insists on the type. @type {Reader<WebAssembly.Module>} */
async function compile(response) {
  if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @param {string} name @param {OnProgress} [onProgress] */
export const fetchWasm = (name, onProgress) => fetchAsset(name, compile, onProgress);

/** @param {string} name */
export async function importAsset(name) {
  try {
    return await import(asset(name));
  } catch {
    // This mends the cache, or says why it cannot. The browser never retries an import under the same address.
    await fetchText(name);
    return import(`${asset(name)}?try=${Date.now()}`);
  }
}
