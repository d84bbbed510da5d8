// The theme, the language, and what the user has unfolded.

import { asset, fetchText } from "../boot/assets.js";
import { language, useLanguage } from "../boot/language.js";
import { hasReleaseGone } from "../boot/release.js";
import { page } from "../page/page.js";
import { read, writeText } from "./storage.js";

// The catalogue cannot translate the news of its own absence.
const NO_CATALOGUE =
  "The Chinese text could not be fetched. Try again, or reload. 无法获取中文文本，请重试或重新加载。";
const RELEASE_GONE = "A newer kubestep has replaced this one. Reload the page. kubestep 已有新版本，请重新加载页面。";

/** @returns {{ theme?: string, language?: string, sections?: unknown }} */
export const preferences = () => read("preferences") ?? {};

/** @param {"theme" | "language" | "sections"} name @param {string} value */
function remember(name, value) {
  writeText("preferences", JSON.stringify({ ...preferences(), version: 1, [name]: value }));
  // The address would override the choice after a reload.
  const address = new URL(location.href);
  address.searchParams.delete(name === "language" ? "lang" : name);
  history.replaceState(null, "", address);
}

/** @param {string} names */
export const rememberSections = (names) => remember("sections", names);

/** It belongs to this tab and not to the browser, so the address holds it. @param {boolean} isPresenting */
export function rememberPresenting(isPresenting) {
  const address = new URL(location.href);
  if (isPresenting) address.searchParams.set("present", "");
  else address.searchParams.delete("present");
  history.replaceState(null, "", address);
}

/** Anything but "light" and "dark" follows the system. @param {string | null | undefined} theme */
export function setTheme(theme) {
  document.documentElement.dataset.theme = theme === "light" || theme === "dark" ? theme : "";
}

export function toggleTheme() {
  const { theme } = document.documentElement.dataset;
  const next = (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "light" : "dark";
  setTheme(next);
  remember("theme", next);
}

/** Resolves to whether the page now speaks it. If not, a notice says why. @param {string} code */
export async function setLanguage(code) {
  const file = `${code}.txt`;
  const catalogue = code === "en" ? "" : await fetchText(file).catch(() => undefined);
  if (catalogue === undefined) {
    page.notify((await hasReleaseGone(asset(file))) ? RELEASE_GONE : NO_CATALOGUE);
    return false;
  }
  useLanguage(code, catalogue);
  page.setLanguage(catalogue);
  page.withdraw(NO_CATALOGUE);
  return true;
}

export async function switchLanguage() {
  if (await setLanguage(language.code === "en" ? "zh" : "en")) remember("language", language.code);
}
