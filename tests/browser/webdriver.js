// Firefox and WebKit as Debian builds them. Playwright can drive only its own builds, so these go through WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export const KEYS = { tab: "\uE004", enter: "\uE007", control: "\uE009", up: "\uE013", right: "\uE014" };

export const BROWSERS = {
  Firefox: {
    driver: ["geckodriver"],
    capabilities: { "moz:firefoxOptions": { args: ["-headless"], prefs: { "intl.accept_languages": "en" } } },
  },
  WebKit: {
    // It has no headless mode.
    driver: ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24", "WebKitWebDriver"],
    capabilities: {},
  },
};

export class BrowserGone extends Error {}

/** Tries again until `attempt` neither throws nor returns something false. */
export async function eventually(what, attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    let cause;
    const result = await attempt().catch((error) => void (cause = error));
    if (result) return result;
    if (cause instanceof BrowserGone) throw cause;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`, { cause });
    await sleep(100);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a browser with a profile of its own. */
export async function launch({ driver: [program, ...args], capabilities }) {
  const port = await freePort();
  const driver = spawn(program, [...args, `--port=${port}`], { stdio: "ignore", detached: true });
  await once(driver, "spawn");
  const stopDriver = () => process.kill(-driver.pid);
  async function request(method, path, body) {
    const options = { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, options);
    const { value } = await response.json();
    if (response.ok) return value;
    throw new (value.error === "invalid session id" ? BrowserGone : Error)(`${path}: ${value.error}: ${value.message}`);
  }
  try {
    await eventually(program, () => request("GET", "/status"));
    const alwaysMatch = { ...capabilities, timeouts: { script: PATIENCE_MS } };
    const { sessionId } = await request("POST", "/session", { capabilities: { alwaysMatch } });
    const send = (path, body = {}) => request("POST", `/session/${sessionId}/${path}`, body);
    await send("window/rect", { width: 1440, height: 900 });
    const stop = () => request("DELETE", `/session/${sessionId}`).then(stopDriver, stopDriver);
    return { ...userOf(send), stop };
  } catch (error) {
    stopDriver();
    throw error;
  }
}

/** Runs in the page. */
function findWithText(selector, text) {
  return [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text));
}

/** Runs in the page. */
function findButton(label) {
  const isIt = (it) => [it.getAttribute("aria-label"), it.textContent.trim()].includes(label) && it.checkVisibility();
  return [...document.querySelectorAll("button:enabled")].find(isIt);
}

function userOf(send) {
  const evaluate = (code, ...args) => send("execute/sync", { script: `return (${code})(...arguments)`, args });
  const sees = (selector, text = "") => eventually(`${selector} ${text}`, () => evaluate(findWithText, selector, text));
  // The page may draw the element anew between finding and clicking.
  const clickOn = (what, ...search) =>
    eventually(what, async () => {
      await send(`element/${(await evaluate(...search))[ELEMENT]}/click`);
      return true;
    });
  const keys = (actions) => send("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  const [down, up] = ["keyDown", "keyUp"].map((type) => (value) => ({ type, value }));
  return {
    evaluate,
    sees,
    visit: (url) => send("url", { url }),
    reload: () => send("refresh"),
    enterFrame: (element) => send("frame", { id: element }),
    click: (selector, text = "") => clickOn(`${selector} ${text}`, findWithText, selector, text),
    press: (label) => clickOn(label, findButton, label),
    type: (text) => keys([...text].flatMap((key) => [down(key), up(key)])),
    withControl: (key) => keys([down(KEYS.control), down(key), up(key), up(KEYS.control)]),
    async exec(line) {
      await eventually("the page", () => evaluate(() => "kubestep" in window));
      return (await evaluate((command) => window.kubestep.exec(command), line)).output;
    },
  };
}
