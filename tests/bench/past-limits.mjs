// For each limit in docs/input.md that a large input can run into: the command, and an input that is past it.

import { mixed } from "./mixed.mjs";
import { lines, longBlock } from "./shapes.mjs";

const inFunction = (body) => `define void @f(ptr %p, ptr %q, i1 %c, i512 %w0) {\n${body}\nret void\n}`;

/** Each of these products becomes hundreds of nodes. */
function wideProducts() {
  const products = lines(5000, (n) => `%w${n + 1} = mul i512 %w${n}, %w0`);
  return inFunction(`${products}\nstore i512 %w5000, ptr %p`);
}

/** Two lines become a load and a store for each of 65,536 bytes, and the combiner has visited most before the limit. */
function unalignedCopy() {
  return inFunction("%all = load [1024 x i512], ptr %p, align 1\nstore [1024 x i512] %all, ptr %q, align 1");
}

export const PAST_LIMITS = [
  ["source", "compile", () => longBlock(1_100_000)],
  ["nesting", "compile", () => `@g = global ${"[1 x ".repeat(5e6)}i8${"]".repeat(5e6)} zeroinitializer`],
  ["instructions", "compile", () => longBlock(900_000)],
  ["array", "compile", () => "@g = global [4000000000 x i64] zeroinitializer"],
  ["frame", "compile", () => inFunction("%slot = alloca [1000000000 x i8]")],
  ["constants", "compile", () => inFunction(lines(1e5, () => "store [1000 x i32] zeroinitializer, ptr %p"))],
  ["nodes", "compile", wideProducts],
  ["nodes", "trace", wideProducts],
  ["nodes, late", "compile", unalignedCopy],
  ["steps", "trace", () => mixed(400_000)],
];
