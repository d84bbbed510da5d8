// A CronJob runs every minute for a simulated month in the page. History is full within the first half.

import { atMost, megabytes, milliseconds } from "./report.js";
import { inTab } from "./tab.js";

/** @param {import("./tab.js").Site} site */
export function month(site) {
  return inTab(site, async ({ exec, watchMemory }) => {
    const memory = await watchMemory();
    await exec("kubectl create cronjob tick --image=app:1 --schedule='* * * * *'");
    const [firstTime, halfway] = [await exec("sim wait 15d"), await memory()];
    const [secondTime, atEnd] = [await exec("sim wait 15d"), await memory()];
    return [
      atMost("Time", firstTime + secondTime, milliseconds),
      atMost("Memory after 15 days", halfway, megabytes),
      atMost("Memory after 30 days", atEnd, megabytes, { must: halfway * 1.1 }),
    ];
  });
}
