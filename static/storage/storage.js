// The browser's storage, which may be full or blocked. Each value is JSON with a version.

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

/** A write that fails leaves the old value. @param {string} key @param {string} text @returns {"done" | "full" | "blocked"} */
export function writeText(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text);
    return "done";
  } catch (error) {
    return /** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "blocked";
  }
}

export const remove = (/** @type {string} */ key) => localStorage.removeItem(PREFIX + key);

/** @param {string} start */
export function keysFrom(start) {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

export const readProgress = (/** @type {string} */ lesson) => JSON.stringify(read(`progress.${lesson}`) ?? null);

/** Keeps the parts that another tab has done meanwhile. @param {string} lesson @param {string} text */
export function writeProgress(lesson, text) {
  const [progress, stored] = [JSON.parse(text), read(`progress.${lesson}`)?.done];
  const done = new Set([...progress.done, ...(Array.isArray(stored) ? stored : [])]);
  writeText(
    `progress.${lesson}`,
    JSON.stringify({ ...progress, done: [...done].filter((part) => part < progress.parts) }),
  );
}
