// Installs the service worker, which fetches the whole site for use offline.

/** It waits for the user's first action, or this long, so as not to compete with the first download. */
const IDLE_MS = 4000;

function install() {
  navigator.serviceWorker?.register("worker.js").catch(console.warn);
}

export async function keepForOfflineUse() {
  await new Promise((resolve) => {
    setTimeout(resolve, IDLE_MS);
    for (const sign of ["click", "keydown"]) addEventListener(sign, resolve, { capture: true, once: true });
  });
  install();
  addEventListener("online", install);
}
