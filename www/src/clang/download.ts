// Fetches the packed Clang once, and keeps it for use offline.

import file from "virtual:clang";

/** Each copy of the site on an origin has its own, so that none deletes another's version. */
const CACHE = `dagstep-clang-${new URL(".", location.href)}`;

/** A page without HTTPS has no caches, and a browser may refuse them. Clang then lasts as long as the tab. */
const openCache = async () => globalThis.caches?.open(CACHE).catch(() => undefined);

let inThisTab: Blob | undefined;

export async function keptClang(): Promise<Blob | undefined> {
  if (file) inThisTab ??= await (await (await openCache())?.match(file.path))?.blob();
  return inThisTab;
}

export async function fetchClang(signal: AbortSignal, onProgress: (bytes: number) => void): Promise<Blob> {
  if (!file) throw new Error("this copy of dagstep has none");
  const { ok, status, body } = await fetch(file.path, { signal });
  if (!ok || !body) throw new Error(`the host answered ${status}`);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  const reader = body.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    bytes += read.value.length;
    onProgress(bytes);
  }
  return new Blob(chunks);
}

/** Call this only once it has been unpacked, so that a damaged download is never kept. */
export async function keepClang(packed: Blob) {
  if (!file || packed === inThisTab) return;
  inThisTab = packed;
  const cache = await openCache();
  for (const olderVersion of (await cache?.keys()) ?? []) await cache?.delete(olderVersion);
  await cache?.put(file.path, new Response(packed)).catch((error) => console.warn("Clang was not kept.", error));
}
