// The sandbox's examples. Each file's first line is a comment that gives its title.

import type { Anchor, Request } from "./engine/types";

export interface Example {
  title: string;
  source: string;
  /** What makes a story happen, and the step at which it does. */
  story?: { settings: Pick<Request, "target" | "switches">; at: Partial<Anchor> };
}

const STORIES: Record<string, Example["story"]> = {
  "story-1-order.ll": { settings: { target: "arm", switches: {} }, at: { phase: "combine2", rule: "post-increment" } },
  "story-2-store.ll": { settings: { target: "arm", switches: { rechain: "off" } }, at: { rule: "store-of-load" } },
  "story-3-clone.ll": { settings: { target: "thumb1", switches: {} }, at: { phase: "sched", kind: "clone" } },
  "story-4-frame.ll": { settings: { target: "arm", switches: {} }, at: { phase: "isel", rule: "load-frame-slot" } },
  "story-5-or.ll": { settings: { target: "arm", switches: {} }, at: { rule: "add-to-or" } },
};

const files = import.meta.glob<string>("./*", { base: "../examples", query: "?raw", import: "default", eager: true });

export const EXAMPLES: Example[] = Object.entries(files).map(([path, source]) => ({
  title: source.slice(1, source.indexOf("\n")).trim(),
  source,
  story: STORIES[path.slice("./".length)],
}));

export const FIRST_EXAMPLE = EXAMPLES[0]?.source ?? "";

export const exampleWith = (source: string) => EXAMPLES.find((example) => example.source === source);
