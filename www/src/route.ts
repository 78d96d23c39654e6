// Reads the part of the address after the `#`. Mail and chat programs add to links, and what they add is left out.

/** The page's name, and then the parts that say what it should show. */
export function readRoute(hash: string): string[] {
  // This is the one decoder of `%3E` and the like that leaves a stray `%` alone.
  const [decoded = ""] = new URLSearchParams(hash).keys();
  const [path = ""] = decoded.replace(/^#\/?/, "").split(/[?#]/);
  return path.split("/").map((part) => (isLink(part) ? part : encodeURI(withoutSurroundings(part))));
}

/** A link's work may end in `-` or `_`, so the engine finds where it ends. */
const isLink = (part: string) => /^\d+\.[\w-]{2}/.test(part);

/** Takes off a closing bracket or quote with whatever follows it, and the punctuation that ends a sentence. */
const withoutSurroundings = (part: string) => part.replace(/[<>)\]"”].*/s, "").replace(/[^\p{L}\p{N}]+$/u, "");
