// Keeps the whole site for use offline.
//
// The page comes from the network if it can, so a new deployment shows at the next load. Everything else has a hash
// in its name, so a page can only ever ask for files of its own version. Old files stay until no tab needs them.

import { cacheNames, clientsClaim, setCacheNameDetails } from "workbox-core";
import { addPlugins, getCacheKeyForURL, matchPrecache, precache } from "workbox-precaching";

/** `www/plugins/service-worker.ts` fills in SITE. */
declare const self: ServiceWorkerGlobalScope & { SITE: { revision: string; assets: string[] } };

const PATIENCE_MS = 3000;
const { revision, assets } = self.SITE;
const { scope } = self.registration;

// Workbox ends the cache's name with the scope, so each copy of the site on an origin has its own.
setCacheNameDetails({ prefix: "dagstep" });
addPlugins([{ fetchDidSucceed: ({ request, response }) => refuseOtherVersions(request, response) }]);
precache([{ url: "index.html", revision }, ...assets.map((url) => ({ url, revision: null }))]);
clientsClaim();

/** In mid-upload a host may send the old page, or a page in place of a missing file. The next visit tries again. */
async function refuseOtherVersions(request: Request, response: Response): Promise<Response> {
  const isOurs = request.url.endsWith("/index.html")
    ? (await response.clone().text()).match(/assets\/[^"]+/g)?.every((name) => assets.includes(name))
    : !response.headers.get("content-type")?.startsWith("text/html");
  if (!isOurs) throw new Error(`${request.url} is not of this version of the site`);
  return response;
}

/** Other things, even another copy of the site, may live below the scope. */
const isOurPage = (address: string) => [scope, `${scope}index.html`].includes(address.replace(/[?#].*/, ""));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (isOurPage(request.url)) event.respondWith(page(request));
  else if (request.url.startsWith(`${scope}assets/`)) event.respondWith(asset(request));
});

async function page(request: Request): Promise<Response> {
  // The browser's own cache could hold a page whose assets are long gone.
  const fetched = fetch(request, { cache: "no-cache" });
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched.catch(() => undefined), tooLate]);
  return response && response.status < 400 ? response : ((await matchPrecache("index.html")) ?? fetched);
}

/** All versions share the cache, so this also finds the assets of a version that is waiting to take over. */
async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName: cacheNames.precache, ignoreVary: true })) ?? fetch(request);
}

// Each page greets the newest worker with the address of its script, which tells its version.
self.addEventListener("message", (event) => {
  if (assets.some((name) => scope + name === event.data)) event.waitUntil(takeOverIfAlone().then(refillIfEmptied));
});

/** Taking over deletes the old files, which another tab might need. */
async function takeOverIfAlone() {
  const windows = await self.clients.matchAll({ includeUncontrolled: true });
  if (windows.filter(({ url }) => isOurPage(url)).length === 1) await self.skipWaiting();
}

/** Many sites delete every cache but their own, and on a host such as github.io we share an origin with them. */
async function refillIfEmptied() {
  if (self.registration.installing || (await matchPrecache("index.html"))) return;
  const cache = await caches.open(cacheNames.precache);
  await cache.addAll(assets);
  await cache.put(getCacheKeyForURL("index.html") ?? "", await fetch(scope, { cache: "no-cache" }));
}
