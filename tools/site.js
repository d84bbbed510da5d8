// Serves the built site below a sub-path, as static hosts do, and opens it in Chromium.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));
const PREFIX = "/some/where/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** Serves a folder on loopback with the headers of GitHub Pages. @param {string} folder */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    if (host.isDown) return void request.destroy();
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.startsWith(PREFIX)
      ? pathname.slice(PREFIX.length).replace(/(^|\/)$/, "$1index.html")
      : "absent";
    const body = host.files[name] ?? (await readFile(join(host.folder, name)).catch(() => undefined));
    host.requests.push(name);
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("cache-control", "max-age=600");
    response.setHeader("content-type", TYPES[extname(name)] ?? "text/plain");
    const answer = host.answers[basename(name)];
    if (answer && body) answer(response, Buffer.from(body));
    else response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const host = {
    url: `http://127.0.0.1:${port}${PREFIX}`,
    folder,
    isDown: false,
    /** Served in the place of the folder's. @type {Record<string, string>} */
    files: { absent: "" },
    /** Answer for a file, by the last part of its name. @type {Record<string, (response: import("node:http").ServerResponse, body: Buffer) => void>} */
    answers: {},
    /** @type {string[]} */
    requests: [],
    stop: () => void server.close().closeAllConnections(),
  };
  return host;
}

/** Collects a page's errors, and its requests to any other address. @param {import("playwright-core").Page} page @param {string[]} urls */
export function problemsOf(page, ...urls) {
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => urls.some((url) => request.url().startsWith(url)) || problems.push(request.url()));
  return problems;
}

export async function startSite() {
  const host = await serve(DIST);
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  /** A browser profile of its own. @param {import("playwright-core").BrowserContextOptions} options */
  const profile = (options = {}) =>
    browser.newContext({ viewport: { width: 1440, height: 900 }, locale: "en-GB", ...options });

  return {
    url: host.url,
    host,
    profile,
    /**
     * Opens the page in a new profile, and waits until it is ready.
     * @param {string} query @param {import("playwright-core").BrowserContextOptions} options
     */
    async open(query = "", options = {}) {
      const page = await (await profile(options)).newPage();
      const problems = problemsOf(page, host.url);
      page.on("close", () =>
        page
          .context()
          .close()
          .catch(() => {}),
      );
      await page.goto(host.url + query);
      const editorOrItsAbsence =
        ".cm-content, .frame:is(:has(.lesson), [data-presenting], :not(:has(.stage))) .source[hidden]";
      await page.locator(editorOrItsAbsence).first().waitFor({ state: "attached" });
      return { page, problems };
    },
    async stop() {
      await browser.close();
      host.stop();
    },
  };
}
