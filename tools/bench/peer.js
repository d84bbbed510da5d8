// Installs webernetes, the nearest other simulator, outside the checkout, and times its rollout.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { cacheFolder } from "./cache.js";

const PACKAGE = "@ngrok/webernetes";
const VERSION = "0.3.5";
export const PEER = `webernetes ${VERSION}`;

/** Returns the path of a bundle, because Node.js cannot load the package's imports, which have no extensions. */
function install() {
  const folder = cacheFolder("peer");
  const outfile = join(folder, `webernetes-${VERSION}.mjs`);
  if (!existsSync(outfile)) {
    mkdirSync(folder, { recursive: true });
    const options = ["--prefix", folder, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"];
    execFileSync("npm", ["install", ...options, `${PACKAGE}@${VERSION}`], { cwd: folder, stdio: "inherit" });
    const stdin = { contents: `export { BaseImage, Cluster } from "${PACKAGE}";`, resolveDir: folder };
    buildSync({ stdin, outfile, bundle: true, format: "esm", logLevel: "error" });
  }
  return outfile;
}

/** In milliseconds, in a process of its own. @param {number} replicas @param {object} fields of the container */
export function timePeer(replicas, fields) {
  const driver = fileURLToPath(new URL("peer-driver.js", import.meta.url));
  const options = /** @type {const} */ ({ encoding: "utf8", timeout: 120_000 });
  return Number(execFileSync(process.execPath, [driver, install(), String(replicas), JSON.stringify(fields)], options));
}
