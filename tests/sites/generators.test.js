// Builds a site with each of the large generators, as docs/embedding.md says to. `./x sites` installs them and runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FENCED_PAGE, WEB, built, playsFencedBlock, visit } from "../browser/authors.js";

const [, FIRST_SNIPPET] = /```html\n.*?\n\n(.*?)```/s.exec(readFileSync("docs/embedding.md", "utf8"));
const LINKED_PAGE = `${FENCED_PAGE}\n[Onward](second.md)\n`;

/** Follows a link, which these sites do without loading a page. */
async function goesOn({ page, exec }, deployment) {
  await page.getByRole("link", { name: "Onward" }).click();
  await page.getByRole("heading", { name: "Second" }).waitFor();
  assert.equal(await exec("kubectl get deployment web -o jsonpath='{..image}'"), deployment);
  assert.equal(await page.locator("kube-step").count(), 1);
}

test("VitePress plays a fenced block, and the first snippet of the manual", () => {
  const pages = { "index.md": LINKED_PAGE, "second.md": `# Second\n\n${FIRST_SNIPPET}` };
  return visit(built("vitepress", "public", pages, "vitepress build --outDir out"), {}, async (host) => {
    await playsFencedBlock(host);
    await goesOn(host, "nginx:1.28");
  });
});

test("Docusaurus plays a fenced block, and an element around a block of YAML", () => {
  const element = `<kube-step>\n\n\`\`\`yaml\n${WEB.replace(/nginx:[\d.]+/, "nginx:2")}\`\`\`\n\n</kube-step>\n`;
  const pages = { "docs/index.md": LINKED_PAGE, "docs/second.md": `# Second\n\n${element}` };
  return visit(built("docusaurus", "static", pages, "docusaurus build --no-minify --out-dir out"), {}, async (host) => {
    await playsFencedBlock(host);
    await goesOn(host, "nginx:2");
  });
});

test("Hugo plays a fenced block", () =>
  visit(built("hugo", "static", { "content/_index.md": FENCED_PAGE }, "hugo --destination out"), {}, playsFencedBlock));
