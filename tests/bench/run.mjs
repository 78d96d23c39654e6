// Prints each speed figure beside its goal. `./x bench` builds what it needs, and docs/performance.md has the method.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { firstLessonDownloads } from "./first-lesson.mjs";
import { once, sideBySide } from "./measure.mjs";
import { mixed } from "./mixed.mjs";
import { PAST_LIMITS } from "./past-limits.mjs";
import { longBlock, manyBlocks, manyFunctions, storeChain, tangle } from "./shapes.mjs";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const DAGSTEP = process.env.DAGSTEP ?? "target/release/dagstep";
const INPUTS = "target/bench";
const TRIPLES = { thumb1: "thumbv6m-none-eabi", arm: "armv7a-none-eabi" };

function saved(name, text) {
  mkdirSync(INPUTS, { recursive: true });
  writeFileSync(`${INPUTS}/${name}`, text);
  return `${INPUTS}/${name}`;
}

const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8", timeout: 600_000 });
const cost = ({ seconds, megabytes }) => `${seconds.toFixed(3)} s, ${megabytes.toFixed(0)} MB`;
const times = (ratio) => `${ratio.toFixed(1)}x`;
const heading = (text) => console.log(`\n${text}`);
const row = (name, figures, isMet) =>
  console.log(`  ${name.padEnd(22)}${figures.padEnd(72)}${isMet ? "met" : "MISSED"}`);

const mixedModule = () => saved("mixed.ll", mixed(60_000));
const llc = (file, target) => ["llc-22", "-O2", `-mtriple=${TRIPLES[target]}`, file, "-o", "-"];

function compile() {
  heading("60,000 mixed lines: at least 5x as fast as llc -O2, in less memory");
  const file = mixedModule();
  for (const target of Object.keys(TRIPLES)) {
    const command = [DAGSTEP, "compile", "--target", target, file];
    const [ours, alone, theirs] = sideBySide([command, [...command, "--threads", "1"], llc(file, target)], 11);
    const ratio = theirs.seconds / ours.seconds;
    row(target, `${cost(ours)}; llc ${cost(theirs)}: ${times(ratio)}`, ratio >= 5 && ours.megabytes < theirs.megabytes);
    console.log(`${"    on one thread".padEnd(24)}${cost(alone)}: ${times(theirs.seconds / alone.seconds)}`);
  }
}

function scale() {
  heading("20,000 lines, then 200,000: at most 15x the time and memory");
  const shapes = {
    "one long block": longBlock,
    "many blocks": manyBlocks,
    "many functions": manyFunctions,
    "a chain of stores": storeChain,
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const command = (count) => [DAGSTEP, "compile", saved(`${shape.name}-${count}.ll`, shape(count))];
    const [small, large] = sideBySide([20_000, 200_000].map(command), 3);
    const ratios = [large.seconds / small.seconds, large.megabytes / small.megabytes];
    row(name, `${cost(small)}; ${cost(large)}: ${ratios.map(times).join(", ")}`, Math.max(...ratios) <= 15);
  }
  // This records the compile, so it takes a tenth of the lines.
  const dags = (count) => [DAGSTEP, "dag", saved(`dags-${count}.ll`, manyBlocks(count)), "--after", "build"];
  const [small, large] = sideBySide([2_000, 20_000].map(dags), 3);
  const ratio = large.seconds / small.seconds;
  row("dag, at a tenth", `${cost(small)}; ${cost(large)}: ${times(ratio)}`, ratio <= 15);
}

function layout() {
  heading("A fresh layout, as SVG: at least 10x as fast as dot");
  const draw = [DAGSTEP, "dag", saved("tangle.ll", tangle(500)), "--after", "build", "--format"];
  const graph = output(...draw, "dot");
  const commands = [
    [...draw, "svg"],
    ["dot", "-Tsvg", saved("tangle.dot", graph)],
  ];
  const [ours, theirs] = sideBySide(commands, 3);
  const ratio = theirs.seconds / ours.seconds;
  row(`${graph.match(/\[label=/g).length} boxes`, `${cost(ours)}; dot ${cost(theirs)}: ${times(ratio)}`, ratio >= 10);
}

function limits() {
  heading("Past a limit: a refusal that names it, within 2 s and 500 MB");
  const isQuick = ({ seconds, megabytes }) => seconds <= 2 && megabytes <= 500;
  for (const [name, command, source] of PAST_LIMITS) {
    // `check` records a compile as `trace` does, but does not print the steps before its error.
    const refusal = once([DAGSTEP, command === "trace" ? "check" : command, saved("past.ll", source())], 1);
    const label = command === "trace" ? `${name}, recorded` : name;
    row(label, cost(refusal), isQuick(refusal) && refusal.message.includes("limit"));
  }
  const zeros = once([DAGSTEP, "compile", saved("zeros.ll", "@g = global [2000000000 x i8] zeroinitializer")]);
  row("2 GB of zeros", `${cost(zeros)}, and it compiles`, isQuick(zeros));
}

function browser() {
  const file = mixedModule();
  const figures = JSON.parse(output(process.execPath, "tests/bench/browser.mjs", file, "thumb1"));
  const { step150, step2000, jump150, compile } = figures;
  const [theirs] = sideBySide([llc(file, "thumb1")], 3);
  const llcTime = Math.round(1000 * theirs.seconds);
  heading(`${figures.browser}: a step in 16 ms or 100 ms, a jump in 100 ms, and a compile no slower than llc`);
  row(`step, ${step150.boxes} boxes`, `${step150.p95} ms at the 95th percentile`, step150.p95 <= 16);
  row(`step, ${step2000.boxes} boxes`, `${step2000.p95} ms at the 95th percentile`, step2000.p95 <= 100);
  row("jump", `${jump150.worst} ms at worst, among ${jump150.steps} steps`, jump150.worst <= 100);
  row("recorded compile", `${compile.best} ms for ${compile.steps} steps; llc ${llcTime} ms`, compile.best <= llcTime);
}

async function download() {
  heading("The first lesson: at most 700 KB gzipped");
  const sizes = [...(await firstLessonDownloads())];
  const kilobytes = (files) => Math.ceil(files.reduce((sum, [, bytes]) => sum + bytes, 0) / 1000);
  const engine = kilobytes(sizes.filter(([path]) => path.endsWith(".bin")));
  row(`${sizes.length} files`, `${kilobytes(sizes)} KB, of which the engine is ${engine} KB`, kilobytes(sizes) <= 700);
}

const PARTS = { compile, scale, layout, limits, browser, download };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((part) => Object.hasOwn(PARTS, part))) {
  console.error(`error: the parts are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}
console.log(`${cpus().length} cores of ${cpus()[0].model}`);
for (const part of chosen) await PARTS[part]();
