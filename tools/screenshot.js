// Takes the README's picture of the built site.

import { startSite } from "./site.js";

const site = await startSite();
const { page } = await site.open("", { reducedMotion: "reduce" });
await page.evaluate("kubestep.exec('sim step 37')");
await page.getByRole("button", { name: "Step", exact: true }).click();
await page.evaluate("kubestep.exec('clear'); kubestep.exec('kubectl get rs')");
await page.mouse.move(0, 0);
await page.screenshot({ path: "docs/page.png" });
await site.stop();
