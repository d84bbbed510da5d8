// The theme and the language.

import { fetchAsset } from "../boot/assets.js";
import { language, tr } from "../boot/language.js";
import { notify, page } from "../page/page.js";
import { read, writeText } from "./storage.js";

/** @returns {{ theme?: string, language?: string }} */
export const preferences = () => read("preferences") ?? {};

/** @param {"theme" | "language"} name @param {string} value */
function remember(name, value) {
  writeText("preferences", JSON.stringify({ ...preferences(), version: 1, [name]: value }));
  // The address would override the choice after a reload.
  const address = new URL(location.href);
  address.searchParams.delete(name === "language" ? "lang" : name);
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

/** @param {string} code */
export async function loadLanguage(code) {
  const catalogue = code === "en" ? "" : await (await fetchAsset(`${code}.txt`)).text();
  Object.assign(language, { code, catalogue });
  document.documentElement.lang = code === "zh" ? "zh-Hans" : code;
  document.documentElement.style.setProperty("--not-simulated", JSON.stringify(tr("not simulated")));
  document.title = tr("kubestep: step through Kubernetes");
}

/** @param {string} code */
export async function setLanguage(code) {
  try {
    await loadLanguage(code);
    page.speak(language.catalogue);
  } catch {
    notify("The Chinese text could not be fetched. 无法获取中文文本。");
  }
}

export async function switchLanguage() {
  await setLanguage(language.code === "en" ? "zh" : "en");
  remember("language", language.code);
}
