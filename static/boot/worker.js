// The service worker. It keeps one release whole for use offline, and lets the network go first for the page itself.

/** A network that takes longer than this for the page counts as absent. */
const NETWORK_TIMEOUT_MS = 3000;

// TypeScript cannot check a worker's globals beside a page's.
const worker = /** @type {any} */ (globalThis);
/** @type {string} */
const scope = worker.registration.scope;
const cacheName = `kubestep ${scope} ${RELEASE}`;

/** The digest keeps out an error page or a cut stream, which the HTTP cache may hold. @param {string} name */
async function fetchFile(name) {
  const address = `${RELEASE}/${name}`;
  const ask = (/** @type {RequestCache} */ cache) => fetch(address, { cache, integrity: ASSET_DIGESTS[name] });
  return { address, response: await ask("force-cache").catch(() => ask("reload")) };
}

/** Some hosts add to HTML, so the page is known by the release that it names. */
async function fetchPage() {
  const response = await fetch("./", { cache: "reload" });
  const text = await response.clone().text();
  if (!response.ok || !text.includes(`${RELEASE}/`) || !text.includes("</html>")) {
    throw new Error(`the host's page is not that of ${RELEASE}`);
  }
  return { address: "./", response };
}

/** It keeps all or nothing. After a failure, the next visit installs it again. */
async function install() {
  const files = await Promise.all([fetchPage(), ...Object.keys(ASSET_DIGESTS).map(fetchFile)]);
  const cache = await caches.open(cacheName);
  await Promise.all(files.map(({ address, response }) => cache.put(address, response)));
  await worker.skipWaiting();
}

/** The release before this one stays, because a tab that has it open may not have fetched all of it. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(`kubestep ${scope} `) && name !== cacheName);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function latestPage(request) {
  const fetching = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS));
  const response = await Promise.race([fetching.catch(() => undefined), late]);
  if (response instanceof Response && response.status < 500) return response;
  return (await caches.match("./", { cacheName })) ?? fetching;
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {{ request: Request, respondWith: Function }} */ event) => {
  const { request } = event;
  const path = request.url.startsWith(scope) ? request.url.slice(scope.length).split(/[?#]/)[0] : undefined;
  if (path === "" || path === "index.html") event.respondWith(latestPage(request));
  else if (path?.startsWith("release-"))
    event.respondWith(caches.match(scope + path).then((kept) => kept ?? fetch(request)));
});
