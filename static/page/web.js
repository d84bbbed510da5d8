// Fetches an address that the user has typed in the terminal.

const TIMEOUT_MS = 30_000;

/**
 * Resolves to the HTTP status and the bytes, or to why there are none. It sends no cookie and no referrer.
 * @param {string} address @param {number} mostBytes
 * @returns {Promise<[number, Uint8Array] | "size" | "time" | "unreadable">}
 */
export async function fetchAddress(address, mostBytes) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      received += chunk.length;
      if (received > mostBytes) throw new RangeError("too large");
      stream.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(address, {
      cache: "no-cache",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal,
    });
    return [response.status, new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer())];
  } catch {
    if (received > mostBytes) return "size";
    return signal.aborted ? "time" : "unreadable";
  }
}
