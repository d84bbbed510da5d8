// The language of the page. The Wasm reads the same catalogue for its own words.

export const language = { code: "en", catalogue: "" };

/** @param {string | null | undefined} tag Such as "zh-CN". */
export const languageOf = (tag) => (tag?.toLowerCase().startsWith("zh") ? "zh" : "en");

/** The first of the browser's languages that the page has. */
export const browserLanguage = () => languageOf(navigator.languages.find((tag) => /^(en|zh)/i.test(tag)));

/**
 * Give it a literal, so that the catalogue's test finds it.
 * @param {string} english @param {Record<string, unknown>} values
 */
export function tr(english, values = {}) {
  const template = language.catalogue.split(`\n${english}\n`)[1]?.split("\n")[0] ?? english;
  return template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} code @param {string} catalogue Empty for English. */
export function useLanguage(code, catalogue) {
  Object.assign(language, { code, catalogue });
  document.documentElement.lang = code === "zh" ? "zh-Hans" : code;
  document.documentElement.style.setProperty("--not-simulated", JSON.stringify(tr("not simulated")));
  document.title = tr("kubestep: step through Kubernetes");
}
