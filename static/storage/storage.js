// The browser's storage, which may be full or blocked. Each value is JSON with a version.

/** @typedef {"done" | "full" | "blocked"} Outcome */

const PREFIX = "kubestep.";

/** @param {string} key @returns {string | undefined} */
export function readText(key) {
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Gives `undefined` for a value that is absent, damaged or of another version. @param {string} key */
export function read(key) {
  try {
    const value = JSON.parse(readText(key) ?? "");
    return value.version === 1 ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A write that fails leaves the old value. @param {string} key @param {string} text @returns {Outcome} */
export function writeText(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text);
    return "done";
  } catch (error) {
    return /** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "blocked";
  }
}

/** @param {string} key */
export function remove(key) {
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Blocked storage holds nothing.
  }
}

/** @param {string} start */
export function keysFrom(start) {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}
