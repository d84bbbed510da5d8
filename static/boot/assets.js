// Fetching the files of this release, and lessons.

import { language, tr } from "./language.js";

/** A release's files are in a folder that is named after their content, so a cached copy is never out of date. */
export const asset = (/** @type {string} */ name) => new URL(name, import.meta.url).href;

/** @param {string} address @param {RequestCache} cache */
async function fetchWell(address, cache) {
  const response = await fetch(address, { cache });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

export const fetchAsset = (/** @type {string} */ name) => fetchWell(asset(name), "force-cache");

/** Resolves to `undefined` if they cannot be had. */
export const fetchDescriptions = () =>
  fetchAsset("explain.txt").then(
    (response) => response.text(),
    () => undefined,
  );

/** Rejects with a sentence. @param {string} name Of a lesson of the course, or an address. */
export async function fetchLesson(name) {
  try {
    const isAddress = /[./]/.test(name);
    return await (
      await (isAddress ? fetchWell(name, "no-cache") : fetchAsset(`lessons/${language.code}/${name}.txt`))
    ).text();
  } catch (error) {
    const why = /** @type {Error} */ (error).message;
    throw tr("{name} could not be fetched ({why}). Another origin must use HTTPS and allow CORS.", { name, why });
  }
}
