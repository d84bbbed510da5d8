// Serves the built site below a sub-path, as static hosts do, and opens it in Chromium.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

const PREFIX = "/some/where/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

export async function startSite() {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.startsWith(PREFIX) ? pathname.slice(PREFIX.length) || "index.html" : "absent";
    const body = await readFile(new URL(`../dist/${name}`, import.meta.url)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const url = `http://127.0.0.1:${port}${PREFIX}`;
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

  return {
    url,
    /**
     * Opens the page and waits for its editor. `problems` collects errors and requests to other hosts.
     * @param {string} query @param {import("playwright-core").BrowserContextOptions} options
     */
    async open(query = "", options = {}) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
      /** @type {string[]} */
      const problems = [];
      page.on("pageerror", (error) => problems.push(String(error)));
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
      await page.goto(url + query);
      await page.waitForSelector(".cm-content");
      return { page, problems };
    },
    async stop() {
      await browser.close();
      server.close();
    },
  };
}
