// What the benchmarks compare against is kept with the other tools of `./x`, outside the checkout.

import { homedir } from "node:os";
import { join } from "node:path";

/** @param {string} name */
export const cacheFolder = (name) => join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "kubestep", name);
