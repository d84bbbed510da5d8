// `<kube-step>`: a playground in any page. Each has a frame of its own, so that no style, key or focus crosses over.

import { fetchOrSayWhy, whyNoGreeting, wordsFor } from "./failures.js";

/** @typedef {import("../page/page.js").Request & { link?: string, problem?: string }} Opening */
/** @typedef {import("./kube-step.js").Reply} Reply */

const SITE = new URL("index.html", import.meta.url);
const MOST_HEIGHT = 1100;
/** A frame that has loaded and not answered by then is not kubestep's. */
const GREETING_TIMEOUT_MS = 10_000;
/** A frame that has not answered by then may yet do so, but its reader is told what it waits for. */
const SLOW_MS = 4000;
/** Pages that Vue or React take over after they have loaded, and whose elements must stay as the server wrote them. */
const HYDRATED = '#app, [id^="__"]';
const SETTINGS = [
  "example",
  "lesson",
  "link",
  "setup",
  "step",
  "panels",
  "theme",
  "lang",
  "autoplay",
  "present",
  "height",
];

const style = new CSSStyleSheet();
style.replaceSync(`
  :host { display: block; margin: 1em 0; }
  :host([hidden]) { display: none; }
  iframe { display: block; box-sizing: border-box; width: 100%; height: 500px; min-height: 100%; max-height: 100%;
    border: 1px solid #8884; border-radius: 10px; }
  p:empty, iframe:has(+ p:not(:empty)) { display: none; }
  p { margin: 0; padding: 1em; border: 1px solid #8884; border-radius: 10px; overflow-wrap: anywhere; }
`);

/** @type {Set<KubeStep>} */
const connected = new Set();

/** The others wait for the first one's download, and then find it in the cache. @type {Promise<unknown> | undefined} */
let firstDownload;

/** @param {string} text */
function dedented(text) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => `${line.slice(indent)}\n`).join("");
}

/** Highlighters end a line with a line feed, a `<br>`, or both. @param {Node} node @returns {string} */
function textOf(node) {
  if (node.nodeName === "BR") return "\n";
  return node instanceof Text ? node.data : [...node.childNodes].map(textOf).join("");
}

/** Highlighters name the language on the code, or on something around it. @param {string} language */
const codeIn = (language) => `pre > code:is(.language-${language}, .language-${language} *, .${language} > *)`;

export class KubeStep extends HTMLElement {
  static observedAttributes = ["theme", "lang", "panels", "present", "height"];

  #frame = Object.assign(document.createElement("iframe"), { title: "kubestep" });
  #message = Object.assign(document.createElement("p"), { role: "status" });
  /** @type {Promise<MessagePort> | undefined} */
  #ready;
  /** @type {MessagePort | undefined} */
  #port;
  /** @type {Map<number, PromiseWithResolvers<Reply>>} */
  #calls = new Map();
  #lastCall = 0;
  #height = 500;
  #isVisible = false;
  #observers = [
    new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && this.#load().catch(() => {}), {
      rootMargin: "600px",
    }),
    new IntersectionObserver((seen) => this.#tell("visible", (this.#isVisible = Boolean(seen.at(-1)?.isIntersecting)))),
  ];

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style];
    shadow.append(this.#frame, this.#message);
  }

  connectedCallback() {
    connected.add(this);
    for (const observer of this.#observers) observer.observe(this);
  }

  /** A frame that leaves the document loses its cluster, so the element starts again when it comes back. */
  disconnectedCallback() {
    connected.delete(this);
    for (const observer of this.#observers) observer.disconnect();
    this.#fail("the element was removed");
    this.#frame.removeAttribute("src");
    this.#ready = undefined;
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "height") this.#resize();
    if (name === "theme") this.followTheme();
    if (name === "lang") this.#tell(name, this.#language());
    if (name === "present") this.#tell(name, this.hasAttribute(name));
    if (name === "panels") this.#tell(name, this.getAttribute(name) ?? "");
  }

  /** @param {string} command @returns {Promise<Reply>} */
  async exec(command) {
    const port = await this.#load();
    const [id, call] = [++this.#lastCall, /** @type {PromiseWithResolvers<Reply>} */ (Promise.withResolvers())];
    this.#calls.set(id, call);
    port.postMessage({ type: "exec", id, line: String(command) });
    return call.promise;
  }

  followTheme() {
    // A frame whose scheme differs from its element's gets an opaque backdrop.
    this.#frame.style.colorScheme = this.#theme();
    this.#tell("theme", this.#theme());
  }

  /** Unless told, it is dark where the page's text is light. */
  #theme() {
    const [red = 0, green = 0, blue = 0] =
      getComputedStyle(this)
        .color.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    const isLight = getComputedStyle(this).color.startsWith("rgb") ? red + green + blue > 382 : red > 0.5;
    return this.getAttribute("theme") ?? (isLight ? "dark" : "light");
  }

  #language() {
    return this.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang;
  }

  #words() {
    return wordsFor(this.#language() || navigator.language);
  }

  /** @param {string} type @param {unknown} value */
  #tell(type, value) {
    this.#port?.postMessage({ type, value });
  }

  #resize() {
    this.#frame.style.height = `${parseFloat(this.getAttribute("height") ?? "") || this.#height}px`;
  }

  /** @param {string} why */
  #fail(why) {
    for (const call of this.#calls.values()) call.reject(new Error(why));
    this.#calls.clear();
    this.#port?.close();
    this.#port = undefined;
  }

  /** The next `exec`, or coming into view again, loads it anew. @param {string} why */
  #failToLoad(why) {
    this.#fail(why);
    this.#ready = undefined;
  }

  /** @param {unknown} attempt What stands for this load among the calls. */
  async #reportSilence(attempt) {
    const why = await whyNoGreeting(SITE, this.#words());
    if (this.#calls.get(0) !== attempt) return;
    this.#message.textContent = why;
    this.#failToLoad(why);
  }

  /** @returns {Promise<Opening>} */
  async #opening() {
    const [example, lesson, link, setup, step] = SETTINGS.map((name) => this.getAttribute(name) ?? undefined);
    const sources = ["yaml", "rhai"].flatMap((type) =>
      [...this.querySelectorAll(`script[type="text/${type}"], ${codeIn(type)}`)].map((source) => ({ type, source })),
    );
    const files = sources.map(({ type, source }, index) => ({
      name: source.getAttribute("data-name") ?? `app${index ? `-${index + 1}` : ""}.${type}`,
      text: dedented(textOf(source)),
    }));
    if (!example && !lesson && !link && files.length === 0 && this.closest(HYDRATED)) {
      console.warn(this.#words().noFiles);
    }
    const isPlain = !lesson && !link && !setup && files.length === 0;
    const opening = {
      example: example ?? (isPlain ? "rolling-update" : undefined),
      link,
      setup,
      step,
      files: files.length ? files : undefined,
    };
    if (!lesson || !/[./]/.test(lesson)) return { ...opening, lesson };
    // This page fetches it, so that a lesson beside it needs no CORS.
    const { text, why } = await fetchOrSayWhy(lesson);
    return why ? { problem: this.#words().noLesson(lesson, why) } : { ...opening, lessonText: text };
  }

  #load() {
    if (!this.isConnected) return Promise.reject(new Error("kube-step: add the element to the document first"));
    return (this.#ready ??= this.#start());
  }

  async #start() {
    const [downloaded, ready] = [
      Promise.withResolvers(),
      /** @type {PromiseWithResolvers<MessagePort>} */ (Promise.withResolvers()),
    ];
    this.#message.textContent = "";
    const earlier = firstDownload;
    firstDownload ??= Promise.race([downloaded.promise, ready.promise.catch(() => {})]);
    // Until it is ready, it fails as a call does.
    this.#calls.set(0, /** @type {PromiseWithResolvers<any>} */ (ready));
    const slow = setTimeout(() => (this.#message.textContent = this.#words().waiting(SITE)), SLOW_MS);
    ready.promise.catch(() => {}).finally(() => clearTimeout(slow));
    if (document.readyState === "loading") await new Promise((parsed) => addEventListener("DOMContentLoaded", parsed));
    const [request] = await Promise.all([this.#opening(), earlier]);
    if (this.#calls.get(0) !== /** @type {unknown} */ (ready)) return ready.promise;

    const { port1: port, port2 } = new MessageChannel();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let deadline;
    port.onmessage = ({ data }) => {
      clearTimeout(deadline);
      clearTimeout(slow);
      this.#message.textContent = "";
      if (data.type === "loaded") downloaded.resolve(undefined);
      else if (data.type === "failed" && !this.#port) this.#failToLoad(data.why);
      else if (data.type !== "ready") this.#hear(data);
      else {
        this.#port = port;
        this.#calls.delete(0);
        this.#tell("visible", this.#isVisible);
        for (const name of KubeStep.observedAttributes) this.attributeChangedCallback(name);
        ready.resolve(port);
        this.dispatchEvent(new CustomEvent("ready", { bubbles: true, composed: true }));
      }
    };
    this.#frame.onload = () => {
      this.#frame.onload = null;
      deadline = setTimeout(() => this.#reportSilence(ready), GREETING_TIMEOUT_MS);
      this.#frame.contentWindow?.postMessage({ kubestep: 1, request }, SITE.origin, [port2]);
    };
    const query = new URLSearchParams({
      theme: this.#theme(),
      lang: this.#language(),
      panels: this.getAttribute("panels") ?? "",
    });
    this.followTheme();
    this.#frame.title = this.title || this.ariaLabel || "kubestep";
    for (const name of ["autoplay", "present"]) if (this.hasAttribute(name)) query.set(name, "");
    this.#frame.src = `${SITE}?embed&element&${query}`;
    return ready.promise;
  }

  /** @param {any} data */
  #hear(data) {
    if (data.type === "step")
      this.dispatchEvent(new CustomEvent("step", { bubbles: true, composed: true, detail: data.detail }));
    if (data.type === "failed") {
      this.#fail(data.why);
      (this.#ready = Promise.reject(new Error(data.why))).catch(() => {});
    }
    if (data.type === "height") {
      this.#height = Math.min(data.height + 2, MOST_HEIGHT);
      this.#resize();
    }
    if (data.type === "reply") {
      this.#calls.get(data.id)?.resolve(data.reply);
      this.#calls.delete(data.id);
    }
  }
}

/** Shows the element in the place of a block's content, which stays as it is. @param {Element} wrapper @param {Element} element */
function cover(wrapper, element) {
  const shadow = wrapper.attachShadow({ mode: "open" });
  const plain = new CSSStyleSheet();
  plain.replaceSync(":host { all: unset !important; display: block !important; }");
  shadow.adoptedStyleSheets = [plain];
  shadow.append(element);
}

/** Turns code blocks marked `kubestep` into elements. Leading comments such as `# step: 3` become attributes. */
export function upgradeCodeBlocks(/** @type {ParentNode} */ root = document) {
  for (const code of root.querySelectorAll(codeIn("kubestep"))) {
    const wrapper = code.closest(HYDRATED) && code.closest("div.language-kubestep");
    if (wrapper?.shadowRoot) continue;
    const [element, lines] = [document.createElement("kube-step"), textOf(code).split("\n")];
    for (
      let setting;
      (setting = /^#\s*(\w+)(?::\s*(.*))?$/.exec(lines[0]?.trim() ?? "")) && SETTINGS.includes(setting[1]);
      lines.shift()
    ) {
      const [, name, value = ""] = setting;
      element.setAttribute(name, name === "setup" ? `${element.getAttribute(name) ?? ""}${value}\n` : value);
    }
    const yaml = Object.assign(document.createElement("script"), { type: "text/yaml", textContent: lines.join("\n") });
    if (yaml.textContent.trim()) element.append(yaml);
    if (wrapper) cover(wrapper, element);
    else code.parentElement?.replaceWith(element);
  }
}

if (!customElements.get("kube-step")) {
  customElements.define("kube-step", KubeStep);
  const followTheme = () => connected.forEach((element) => element.followTheme());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followTheme);
  const start = () => {
    upgradeCodeBlocks();
    // Documentation sites switch their theme with an attribute here, and some change page without loading.
    const themes = new MutationObserver(followTheme);
    for (const root of [document.documentElement, document.body]) themes.observe(root, { attributes: true });
    new MutationObserver(() => upgradeCodeBlocks()).observe(document.body, { childList: true, subtree: true });
  };
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
  else start();
}
