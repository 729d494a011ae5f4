// Entry point. Serves a page from the network if possible, and its files from that page's build.
// It is the same for every build and downloads only what a page requests. offline.js stores pages.
import { registerRoute } from "workbox-routing";
import { CacheFirst, NetworkFirst } from "workbox-strategies";

import { isHashed, OfflineCache } from "./offline-cache.js";

const NETWORK_TIMEOUT_SECONDS = 4;
const BUILD_ATTRIBUTE = /<script defer data-build="(\w+)"/;

const cache = new OfflineCache(self.registration.scope);
const cacheName = cache.fileCacheName;
/** For each client ID, a promise of its page's manifest. The browser may discard it at any time. */
const manifestPromises = new Map();

async function recordBuild(clientId, build) {
  if (!build) return undefined;
  await cache.writeRecord("client", clientId, build);
  return cache.loadManifest(build);
}

function setClientBuild(clientId, buildPromise) {
  // If storage fails, the client's requests go to the network.
  const promise = buildPromise.then((build) => recordBuild(clientId, build)).catch(() => undefined);
  manifestPromises.set(clientId, promise);
  return promise;
}

function getClientManifest(clientId) {
  return manifestPromises.get(clientId) ?? setClientBuild(clientId, cache.readRecord("client", clientId));
}

async function deleteUnusedData() {
  const openBuilds = new Set();
  for (const clientId of await cache.listRecordIds("client")) {
    if (await self.clients.get(clientId)) {
      openBuilds.add(await cache.readRecord("client", clientId));
    } else {
      manifestPromises.delete(clientId);
      await cache.deleteRecord("client", clientId);
    }
  }
  await cache.deleteUnusedBuilds(openBuilds);
}

const pagePlugin = {
  // Revalidation bypasses the host's cache lifetime, which is ten minutes on GitHub Pages.
  requestWillFetch: ({ request }) => new Request(request, { cache: "no-cache" }),
  async fetchDidSucceed({ request, response }) {
    const url = cache.getUrl(cache.getPath(request.url));
    return (response.status >= 500 && (await caches.match(url, { cacheName, ignoreSearch: true }))) || response;
  },
  cacheKeyWillBeUsed: ({ request }) => cache.getUrl(cache.getPath(request.url)),
  cacheWillUpdate: () => null,
  handlerWillRespond({ event, response }) {
    if (response.headers.get("Content-Type")?.startsWith("text/html")) {
      const buildPromise = response.clone().text().then((html) => html.match(BUILD_ATTRIBUTE)?.[1]);
      event.waitUntil(setClientBuild(event.resultingClientId, buildPromise));
    }
    return response;
  },
};

/** Serves a file whose name has no hash, in the version of the requesting page's build. */
async function handleUnhashedFile({ request, event }) {
  const path = cache.getPath(request.url);
  const manifest = await getClientManifest(event.clientId);
  if (!manifest?.files[path]) return fetch(request);
  const { integrity } = manifest.files[path];
  const plugin = {
    cacheKeyWillBeUsed: () => cache.getKey(path, manifest),
    requestWillFetch: () => new Request(request.url, { integrity, cache: "no-cache" }),
    // If the build is still current, the hash differs because the host transforms the file.
    handlerDidError: async () =>
      (await cache.fetchManifest()).build === manifest.build ? fetch(request) : undefined,
    // Otherwise the browser's memory cache would give this response to a page of another build.
    handlerWillRespond({ response }) {
      const copy = new Response(response.body, response);
      copy.headers.set("Cache-Control", "no-store");
      return copy;
    },
  };
  return new CacheFirst({ cacheName, plugins: [plugin] }).handle({ request, event });
}

/** Returns the path of a request for one of the book's files, other than offline.js's downloads. */
function getRoutedPath({ url, integrity }) {
  const path = cache.getPath(url);
  return integrity || path === "offline.json" ? "" : path;
}

registerRoute(
  ({ request }) => request.mode === "navigate" && getRoutedPath(request) !== "",
  new NetworkFirst({
    cacheName,
    networkTimeoutSeconds: NETWORK_TIMEOUT_SECONDS,
    matchOptions: { ignoreSearch: true },
    plugins: [pagePlugin],
  }),
);
const hashedFileStrategy = new CacheFirst({
  cacheName,
  plugins: [{ cacheKeyWillBeUsed: ({ request }) => cache.getKey(cache.getPath(request.url)) }],
});
// Chromium keeps compiled WebAssembly beside the response in the HTTP cache, so that copy is preferred.
registerRoute(
  ({ request }) => getRoutedPath(request).endsWith(".wasm"),
  async (options) => {
    const response = await fetch(options.url, { cache: "only-if-cached", mode: "same-origin" }).catch(() => undefined);
    return response?.ok ? response : hashedFileStrategy.handle(options);
  },
);
registerRoute(({ request }) => isHashed(getRoutedPath(request)), hashedFileStrategy);
registerRoute(({ request }) => getRoutedPath(request) !== "", handleUnhashedFile);

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
// A page sends its build, because on a first visit this worker did not see its HTML.
self.addEventListener("message", (event) => {
  const manifestPromise = setClientBuild(event.source.id, Promise.resolve(event.data.build));
  event.waitUntil(manifestPromise.then(() => navigator.locks.request(cacheName, deleteUnusedData)));
});
