// The sandbox's examples. Each file's first line is a comment that gives its title.

const files = import.meta.glob<string>("../examples/*.ll", { query: "?raw", import: "default", eager: true });

export const EXAMPLES = Object.values(files).map((source) => ({
  title: source.slice(1, source.indexOf("\n")).trim(),
  source,
}));

export const FIRST_EXAMPLE = EXAMPLES[0]?.source ?? "";
