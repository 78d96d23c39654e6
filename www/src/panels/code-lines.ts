// Lines of machine code, as the page shows them. An export keeps them as they are.

/** The label of a first block that has no name says nothing. */
export const isIdleLabel = (line: string) => line === "@ %bb.0:";

/** A panel has no room for a whole tab of indentation, or for a column of comments. */
export const narrowed = (line: string) => line.replace(/^\t/, "  ").replace(/(\S)\s+@ (?=[^"]*$)/, "$1  @ ");
