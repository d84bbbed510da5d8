// The sites of authors who embed kubestep.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { problemsOf, serve } from "../../tools/site.js";
import { site, userOf } from "./support.js";

export const WEB = readFileSync("src/workspace/examples/web.yaml", "utf8");
export const FENCED_PAGE = `# Docs\n\n\`\`\`kubestep\n# setup: sim settle\n# panels: picture controls\n${WEB}\`\`\`\n\n\`\`\`yaml\nkept: true\n\`\`\`\n`;

export const scratch = mkdtempSync(join(tmpdir(), "kubestep-"));
after(() => rmSync(scratch, { recursive: true }));

/** Opens a folder's site, which is on another origin than kubestep. */
export async function visit(folder, files, body, options = {}) {
  const author = await serve(folder);
  Object.assign(author.files, files);
  const page = await (await site.profile(options)).newPage();
  const problems = problemsOf(page, site.url, author.url);
  site.host.requests.length = 0;
  const element = (index = 0) => page.locator("kube-step").nth(index);
  try {
    await page.goto(author.url);
    await body({
      page,
      element,
      exec: async (line, index) => (await element(index).evaluate((it, command) => it.exec(command), line)).output,
      async inside(index) {
        await element(index).locator("iframe").contentFrame().locator(".frame").waitFor();
        const user = userOf(await (await element(index).locator("iframe").elementHandle()).contentFrame());
        return user.ready().then(() => user);
      },
    });
    assert.deepEqual(problems, []);
  } finally {
    await page.context().close();
    author.stop();
  }
}

/**
 * Builds one of the sites in `tests/sites`, with the built kubestep among its assets.
 * @param {string} name @param {string} assets @param {Record<string, string>} pages @param {string} command
 */
export function built(name, assets, pages, command) {
  const folder = join(scratch, name);
  cpSync(join("tests/sites", name), folder, { recursive: true });
  cpSync("dist", join(folder, assets, "kubestep"), { recursive: true });
  if (process.env.GENERATORS) symlinkSync(process.env.GENERATORS, join(folder, "node_modules"));
  for (const [path, text] of Object.entries(pages)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  execSync(command, { cwd: folder, stdio: "pipe" });
  return join(folder, "out");
}

/** What a reader can do on `FENCED_PAGE`. */
export async function playsFencedBlock({ page, inside }) {
  await page.waitForLoadState("networkidle");
  const { button, sees, page: frame } = await inside();
  await sees(".figures", "3 available");
  await button("Scale up").click();
  await page.keyboard.press("ArrowRight");
  await sees(".size", "4");
  assert.equal(await frame.locator(".chart").count(), 0);
  const shown = await page.locator("pre code:visible").allTextContents();
  assert.deepEqual(
    shown.map((text) => text.trim()),
    ["kept: true"],
  );
}
