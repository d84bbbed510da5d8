// The service worker. It keeps one release whole for use offline, and lets the network go first for the page itself.

/** Both are set by the build. */
const { RELEASE, FILES } = /** @type {{ RELEASE: string, FILES: string[] }} */ (/** @type {any} */ (globalThis).BUILD);
/** A network that takes longer than this for the page counts as absent. */
const PATIENCE = 3000;

// TypeScript cannot check a worker's globals beside a page's.
const worker = /** @type {any} */ (globalThis);
/** @type {string} */
const scope = worker.registration.scope;
const cacheName = `kubestep ${scope} ${RELEASE}`;

async function install() {
  const requests = FILES.map(
    (file) => new Request(file, { cache: file.startsWith(RELEASE) ? "force-cache" : "no-cache" }),
  );
  await (await caches.open(cacheName)).addAll(requests);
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
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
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
    event.respondWith(caches.match(request.url).then((kept) => kept ?? fetch(request)));
});
