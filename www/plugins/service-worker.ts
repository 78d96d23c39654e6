// Builds `service-worker/index.ts` as sw.js, and tells it which files make up the site.

import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

const SOURCE = fileURLToPath(new URL("../service-worker/index.ts", import.meta.url));

export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    // By then index.html is in the bundle.
    enforce: "post",
    buildStart() {
      this.emitFile({ type: "chunk", id: SOURCE, fileName: "sw.js" });
    },
    generateBundle: {
      order: "post",
      handler(_, { "sw.js": worker, "index.html": page, ...others }) {
        if (worker.imports.length > 0) this.error("sw.js is a classic script, so it can share no module with the page");
        // An asset's name has its hash in it, so only the page needs a revision.
        const revision = createHash("sha256").update(page.source).digest("hex");
        const assets = Object.keys(others).filter((name) => name.startsWith("assets/"));
        const site = { revision, assets: assets.sort() };
        worker.code = `self.SITE = ${JSON.stringify(site)};\n${worker.code}`;
      },
    },
  };
}
