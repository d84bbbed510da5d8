// Trunk's last step: makes the site out of the Wasm that Trunk has built, the scripts, the styles and the lessons.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "";
if (!site) throw new Error("Trunk runs this script: use ./x build");
const target = process.env.CARGO_TARGET_DIR ?? "target";
const interpreter = join(target, "interpreter");
const folder = join(site, "release");
const [glue, wasm] = [join(site, "kubestep.js"), join(site, "kubestep_bg.wasm")];

/** Joins wasm-bindgen's JavaScript and ours, which import each other. @type {import("esbuild").Plugin} */
const bindgen = {
  name: "wasm-bindgen",
  setup({ onResolve }) {
    onResolve({ filter: /^kubestep:glue$/ }, () => ({ path: resolve(glue) }));
    onResolve({ filter: /^\/static\// }, ({ path }) => ({ path: resolve(`.${path}`) }));
  },
};

/** @param {string[]} entryPoints @param {string} outdir @param {import("esbuild").BuildOptions} more */
const bundle = (entryPoints, outdir, more = {}) =>
  build({
    entryPoints,
    outdir,
    entryNames: "[name]",
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    logLevel: "warning",
    logOverride: { "duplicate-object-key": "silent" },
    ...more,
  });

mkdirSync(folder);
renameSync(wasm, join(folder, "kubestep.wasm"));
await bundle(
  ["static/boot/main.js", "static/editor/editor.js", "static/styles/style.css", resolve(interpreter, "rhai.js")],
  folder,
  {
    plugins: [bindgen],
    loader: { ".svg": "dataurl" },
  },
);
for (const name of ["icon.svg", "explain.txt", "zh.txt"]) cpSync(join("static", name), join(folder, name));
cpSync(join(interpreter, "rhai_bg.wasm"), join(folder, "rhai.wasm"));
// Documentation tools would turn Markdown into pages of their own, if the site is copied among those.
for (const name of readdirSync("lessons", { recursive: true, encoding: "utf8" }).filter((it) => it.endsWith(".md"))) {
  cpSync(join("lessons", name), join(folder, "lessons", name.replace(/md$/, "txt")));
}
rmSync(glue);

const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
  statSync(join(folder, file)).isFile(),
);
const page = readFileSync(join(site, "index.html"), "utf8");
const digest = files
  .sort()
  .reduce((hash, file) => hash.update(file).update(readFileSync(join(folder, file))), createHash("sha256"));
const RELEASE = `release-${digest.update(page).digest("hex").slice(0, 12)}`;
renameSync(folder, join(site, RELEASE));
writeFileSync(join(site, "index.html"), page.replaceAll("RELEASE", RELEASE));

const FILES = ["./", ...files.map((file) => `${RELEASE}/${file}`)];
await bundle(["static/boot/worker.js"], site, {
  format: "iife",
  define: { "globalThis.BUILD": JSON.stringify({ RELEASE, FILES }) },
});
await bundle(["static/embed/embed.js"], site);
cpSync("static/embed/kube-step.d.ts", join(site, "embed.d.ts"));
cpSync("NOTICE", join(site, "NOTICE"));
