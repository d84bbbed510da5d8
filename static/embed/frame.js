// The inside of a `<kube-step>`. It talks only through a port that its own element hands it.

import { language, languageOf } from "../boot/language.js";
import { events, page } from "../page/page.js";
import { setLanguage, setTheme } from "../storage/preferences.js";

/** With a panel beside the picture, an embed is at least this high. */
const USUAL_HEIGHT = 500;

/** Resolves once the element has said what to open. @returns {Promise<{ port: MessagePort, request: import("./embed.js").Opening }>} */
export function awaitElement() {
  return new Promise((resolve) => {
    addEventListener("message", function hear({ source, data, ports: [port] }) {
      if (source !== parent || data?.kubestep !== 1 || !port) return;
      removeEventListener("message", hear);
      port.postMessage({ type: "heard" });
      resolve({ port, request: data.request });
    });
  });
}

/** The height at which the picture would not have to scroll. */
function wantedHeight() {
  // A slide has the shape of a screen.
  if (document.querySelector("[data-presenting]")) return Math.max(Math.ceil((innerWidth * 9) / 16), USUAL_HEIGHT);
  const [frame, picture, lesson] = [".frame", ".picture", ".lesson"].map((part) => document.querySelector(part));
  const [top, bottom] = [
    picture?.firstElementChild,
    picture?.querySelector(":scope > :nth-last-child(1 of :not(:empty))"),
  ];
  const isEmpty = !top || !bottom || top.matches(".empty");
  const drawn = isEmpty ? 180 : bottom.getBoundingClientRect().bottom - top.getBoundingClientRect().top + 24;
  const height = (frame?.clientHeight ?? 0) + (picture ? drawn - picture.clientHeight : 0);
  const needsRoom = document.querySelector("header .tabs button, .map");
  const stacked = (lesson?.clientHeight ?? 0) + ((picture && document.querySelector(".map")?.clientHeight) ?? 0);
  return Math.ceil(Math.max(height, needsRoom ? USUAL_HEIGHT + stacked : 0));
}

/** @param {MessagePort} port @param {(line: string) => Promise<unknown>} exec */
export function serve(port, exec) {
  let [width, height] = [innerWidth, 0];
  // It only grows, so that the page around it does not jump about at each step.
  const measure = () => {
    const wanted = wantedHeight();
    if (width === innerWidth && wanted <= height) return;
    [width, height] = [innerWidth, wanted];
    port.postMessage({ type: "height", height });
  };
  events.addEventListener("draw", measure);
  addEventListener("resize", measure);
  measure();
  events.addEventListener("step", (event) =>
    port.postMessage({ type: "step", detail: /** @type {CustomEvent} */ (event).detail }),
  );
  events.addEventListener("crash", () => port.postMessage({ type: "failed", why: "kubestep has crashed" }));
  port.onmessage = async ({ data }) => {
    if (data.type === "exec") port.postMessage({ type: "reply", id: data.id, reply: await exec(data.line) });
    if (data.type === "visible") page.setOnScreen(data.value);
    if (data.type === "theme") setTheme(data.value);
    if (data.type === "present") page.setPresenting(data.value);
    if (data.type === "panels") page.choosePanels(data.value);
    if (data.type === "lang" && languageOf(data.value) !== language.code) void setLanguage(languageOf(data.value));
  };
  port.postMessage({ type: "ready" });
}
