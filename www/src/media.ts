import { type ReadonlySignal, signal } from "@preact/signals";

function matches(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const result = signal(media.matches);
  media.addEventListener("change", () => {
    result.value = media.matches;
  });
  return result;
}

/** The style sheets change to one column at the same width. */
export const isNarrow = matches("(width < 960px)");
export const isRoomy = matches("(width >= 1600px)");
export const prefersDark = matches("(prefers-color-scheme: dark)");
export const prefersStillness = matches("(prefers-reduced-motion: reduce)");
