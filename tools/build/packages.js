// Trunk's first step: installs the npm packages, if they are missing or older than their lock file.

import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (/** @type {string} */ file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  execSync("npm ci --no-audit --no-fund", { stdio: "inherit" });
}
