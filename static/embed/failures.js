// Why a `<kube-step>` could not load. The element has no catalogue, so its few sentences are here in both languages.

/**
 * @typedef {object} Words
 * @property {(lesson: string, why: string) => string} noLesson
 * @property {(site: URL, why: string) => string} noSite
 * @property {(site: URL) => string} waiting
 * @property {string} noFiles
 * @property {string} notSiteItself
 * @property {string} notFramed
 */

const FETCH_TIMEOUT_MS = 20_000;

/** @type {Words} */
const ENGLISH = {
  noLesson: (lesson, why) => `The lesson ${lesson} could not be fetched (${why}).`,
  noSite: (site, why) => `kubestep could not be loaded from ${site} (${why}).`,
  waiting: (site) => `kubestep is still waiting for an answer from ${site}.`,
  noFiles: '<kube-step> has no YAML. Vue drops a <script> inside it: use <pre><code class="language-yaml"> instead.',
  notSiteItself: "that is another page: embed.js must be served beside the rest of the site",
  notFramed: "its script failed, or X-Frame-Options or a Content-Security-Policy forbids the frame",
};

/** @type {Words} */
const CHINESE = {
  noLesson: (lesson, why) => `无法获取课程 ${lesson}（${why}）。`,
  noSite: (site, why) => `无法从 ${site} 加载 kubestep（${why}）。`,
  waiting: (site) => `kubestep 仍在等待 ${site} 的响应。`,
  noFiles: '<kube-step> 里没有 YAML。Vue 会丢弃其中的 <script>：请改用 <pre><code class="language-yaml">。',
  notSiteItself: "那是另一个页面：embed.js 必须与站点的其余文件放在一起",
  notFramed: "其脚本加载失败，或 X-Frame-Options、Content-Security-Policy 禁止了该框架",
};

/** @param {string} tag Such as "zh-CN". */
export const wordsFor = (tag) => (tag.toLowerCase().startsWith("zh") ? CHINESE : ENGLISH);

/** @param {string | URL} address @returns {Promise<{ text?: string, why?: string }>} */
export async function fetchOrSayWhy(address) {
  try {
    const response = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    return response.ok ? { text: await response.text() } : { why: `HTTP ${response.status}` };
  } catch (error) {
    return { why: /** @type {Error} */ (error).message };
  }
}

/** A frame tells nothing of its failure, so this asks for its page again. @param {URL} site @param {Words} words */
export async function whyNoGreeting(site, words) {
  const { text, why } = await fetchOrSayWhy(site);
  if (text !== undefined) return words.noSite(site, text.includes("/main.js") ? words.notFramed : words.notSiteItself);
  // A host that allows no CORS for its page cannot be told from one that is down.
  return words.noSite(site, why?.startsWith("HTTP") ? why : `${why}; ${words.notFramed}`);
}
