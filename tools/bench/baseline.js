// The command line of the last release whose pods ran no containers.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cacheFolder } from "./cache.js";

export const BASELINE = "c527865";

/** Returns the path of its program, which is built from this repository's history if it is missing. */
export function baselineProgram() {
  const program = join(cacheFolder(`baseline-${BASELINE}`), "kubestep");
  if (existsSync(program)) return program;
  console.error(`Building ${BASELINE}. A shallow clone needs \`git fetch --unshallow\` for that.`);
  const source = mkdtempSync(join(tmpdir(), "kubestep-"));
  try {
    execFileSync("git", ["archive", "--output", join(source, "source.tar"), BASELINE], { stdio: "inherit" });
    execFileSync("tar", ["-xf", "source.tar"], { cwd: source });
    execFileSync("cargo", ["build", "--release", "--locked", "--target-dir", "target"], {
      cwd: source,
      stdio: "inherit",
    });
    cpSync(join(source, "target/release/kubestep"), program);
  } finally {
    rmSync(source, { recursive: true });
  }
  return program;
}
