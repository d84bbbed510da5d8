// Trunk's last step: makes the site out of the Wasm that Trunk has built, the scripts, the styles and the lessons.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "";
if (!site) throw new Error("Trunk runs this script: use ./x site");
const folder = join(site, "release");
const pageGlue = join(site, "kubestep.js");
const jqGlue = join(site, "kubestep-jq.js");
const interpreterGlue = join(site, "kubestep-interpreter.js");

/** Joins wasm-bindgen's JavaScript and ours, which import each other. @type {import("esbuild").Plugin} */
const bindgen = {
  name: "wasm-bindgen",
  setup({ onResolve }) {
    onResolve({ filter: /^kubestep:glue$/ }, () => ({ path: resolve(pageGlue) }));
    onResolve({ filter: /^\/static\// }, ({ path }) => ({ path: resolve(`.${path}`) }));
  },
};

/** Resolves to the text. @param {string} entry @param {import("esbuild").BuildOptions} more */
async function bundle(entry, more = {}) {
  const { outputFiles = [] } = await build({
    entryPoints: [resolve(entry)],
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    plugins: [bindgen],
    loader: { ".svg": "dataurl" },
    logLevel: "warning",
    logOverride: { "duplicate-object-key": "silent" },
    write: false,
    ...more,
  });
  return outputFiles[0].text;
}

/** @param {string} parent */
function filesIn(parent) {
  const paths = readdirSync(parent, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(parent, path)).isFile());
  return files.map((path) => path.replaceAll(sep, "/")).sort();
}

/** Says something of each file of the release, by its name. @template T @param {(content: Buffer) => T} describe */
const eachFile = (describe) =>
  Object.fromEntries(filesIn(folder).map((name) => [name, describe(readFileSync(join(folder, name)))]));

/** As `integrity` and a Content-Security-Policy write it. @param {string | Buffer} content */
const digestOf = (content) => `sha256-${createHash("sha256").update(content).digest("base64")}`;

async function gatherRelease() {
  mkdirSync(folder);
  renameSync(join(site, "kubestep_bg.wasm"), join(folder, "kubestep.wasm"));
  renameSync(join(site, "kubestep-jq_bg.wasm"), join(folder, "jq.wasm"));
  renameSync(join(site, "kubestep-interpreter_bg.wasm"), join(folder, "rhai.wasm"));
  for (const name of ["icon.svg", "explain.txt", "zh.txt"]) cpSync(join("static", name), join(folder, name));
  // Documentation tools would turn Markdown into pages of their own, if the site is copied among those.
  for (const name of filesIn("lessons").filter((it) => it.endsWith(".md"))) {
    cpSync(join("lessons", name), join(folder, "lessons", name.replace(/md$/, "txt")));
  }
  writeFileSync(join(folder, "jq.js"), await bundle(jqGlue));
  writeFileSync(join(folder, "rhai.js"), await bundle(interpreterGlue));
  writeFileSync(join(folder, "editor.js"), await bundle("static/editor/editor.js"));
  writeFileSync(join(folder, "style.css"), await bundle("static/styles/style.css"));
  // It comes last, because it holds the sizes of the others.
  const define = { ASSET_SIZES: JSON.stringify(eachFile((content) => content.length)) };
  writeFileSync(join(folder, "main.js"), await bundle("static/boot/main.js", { define }));
  for (const glue of [pageGlue, jqGlue, interpreterGlue]) rmSync(glue);
}

/** Fills in all but the name of the release, which depends on the result. @param {Record<string, string>} digests */
async function filledPage(digests) {
  const guard = await bundle("static/boot/guard.js", { format: "iife" });
  return readFileSync(join(site, "index.html"), "utf8")
    .replace("GUARD_DIGEST", digestOf(guard))
    .replace(/<script>\s*GUARD;?\s*<\/script>/, () => `<script>${guard}</script>`)
    .replace("STYLE_DIGEST", digests["style.css"])
    .replace("MAIN_DIGEST", digests["main.js"]);
}

await gatherRelease();
const digests = eachFile(digestOf);
const page = await filledPage(digests);
const release = `release-${createHash("sha256").update(page).update(JSON.stringify(digests)).digest("hex").slice(0, 12)}`;
renameSync(folder, join(site, release));
writeFileSync(join(site, "index.html"), page.replaceAll("RELEASE/", `${release}/`));

const define = { RELEASE: JSON.stringify(release), ASSET_DIGESTS: JSON.stringify(digests) };
writeFileSync(join(site, "worker.js"), await bundle("static/boot/worker.js", { format: "iife", define }));
writeFileSync(join(site, "embed.js"), await bundle("static/embed/embed.js"));
cpSync("static/embed/kube-step.d.ts", join(site, "embed.d.ts"));
cpSync("NOTICE", join(site, "NOTICE"));
