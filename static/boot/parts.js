// The parts that the page fetches once it is up. A failure is never remembered: each call tries anew.

import { page } from "../page/page.js";
import { STALL_MS, asset, fetchText } from "./assets.js";
import { language, tr } from "./language.js";
import { hasReleaseGone } from "./release.js";

/** The notice that each part's last try has left. @type {Map<string, string>} */
const notices = new Map();

/** A sentence for the user. @param {string} name @param {unknown} error */
async function explain(name, error) {
  if (await hasReleaseGone(asset(name))) return tr("A newer kubestep has replaced this one. Reload the page.");
  const why = /** @type {Error} */ (error).message;
  return tr("{name} could not be fetched ({why}). Try again, or reload the page.", { name, why });
}

/**
 * Resolves to `undefined` if the part cannot be had, and a notice then says why.
 * @template T @param {string} name @param {() => Promise<T>} load
 */
export async function loadPart(name, load) {
  try {
    const part = await load();
    const notice = notices.get(name);
    if (notice) page.withdraw(notice);
    notices.delete(name);
    return part;
  } catch (error) {
    const notice = await explain(name, error);
    notices.set(name, notice);
    page.notify(notice);
    return undefined;
  }
}

export const fetchDescriptions = () => loadPart("explain.txt", () => fetchText("explain.txt"));

/** @param {string} name */
async function fetchCourseLesson(name) {
  const file = `lessons/${language.code}/${name}.txt`;
  try {
    return await fetchText(file);
  } catch (error) {
    throw await explain(file, error);
  }
}

/** @param {string} name Its address. */
async function fetchOwnLesson(name) {
  const signal = AbortSignal.timeout(STALL_MS);
  let response, text;
  try {
    response = await fetch(name, { cache: "no-cache", signal });
    text = await response.text();
  } catch (error) {
    const why = signal.aborted ? tr("no answer") : /** @type {Error} */ (error).message;
    // A browser does not tell a refusal by CORS from a server that is not there.
    throw signal.aborted || !name.includes("//")
      ? tr("{name} could not be fetched ({why}). Try again, or reload the page.", { name, why })
      : tr("{name} could not be fetched ({why}). Another origin must use HTTPS and allow CORS.", { name, why });
  }
  if (!response.ok)
    throw tr("The server answered HTTP {status} for {name}. Check the address.", { status: response.status, name });
  if (/^\s*<!doctype html/i.test(text))
    throw tr("{name} is a web page. Give the address of the raw Markdown file.", { name });
  return text;
}

/** Rejects with a sentence. @param {string} name Of a lesson of the course, or an address. */
export const fetchLesson = (name) => (/[./]/.test(name) ? fetchOwnLesson(name) : fetchCourseLesson(name));
