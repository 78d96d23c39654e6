// Times the built site (dist/site) in Chromium, and prints the figures as JSON, in milliseconds.
//
//     node tests/bench/browser.mjs [FILE.ll [TARGET]]
//
// A step is timed from its key press, and a jump from the slider's input, until the page has painted a frame that
// shows it. The wait for the display's next frame is left out, except in `p95WithWait`. Motion is reduced, so that
// each step is one frame, and nothing is laid out beforehand. With a file, its recorded compile is timed too.
// CHROMIUM may name the browser.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const PHASES = ["build", "combine1", "legalize", "combine2", "isel", "sched"];
const LONG_TRACE = 100_000;
const JUMPS = 100;
const COMPILES = 3;

/** Numbers below a bound, the same in every run. */
function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** One block of arithmetic and loads, which is built as about that many boxes and has rewrites throughout. */
function block(name, boxes, random) {
  const lines = ["%v0 = load i32, ptr %p"];
  for (let n = 1, made = 5; made < boxes; n++, made++) {
    const [last, near] = [`%v${n - 1}`, `%v${Math.max(0, n - 2 - random(6))}`];
    const kind = random(8);
    if (kind === 0) {
      lines.push(`%a${n} = getelementptr i8, ptr %p, i32 ${last}`, `%v${n} = load i32, ptr %a${n}`);
      made++;
    } else if (kind === 1) lines.push(`%v${n} = mul i32 ${last}, ${2 << random(2)}`);
    else lines.push(`%v${n} = ${["add", "xor", "mul"][kind % 3]} i32 ${last}, ${near}`);
  }
  return `define i32 @${name}(ptr %p) {\n  ${lines.join("\n  ")}\n  ret i32 ${lines.at(-1).split(" ")[0]}\n}\n`;
}

const settled = (page) => page.locator("main[aria-busy=false]").waitFor();
const lastStep = async (page) => Number(await page.getByRole("slider", { name: "Step" }).getAttribute("max"));

async function open(page, source) {
  await page
    .locator("[aria-label=Open] input[type=file]")
    .setInputFiles({ name: "a.ll", mimeType: "", buffer: Buffer.from(source) });
  await page.locator(".cm-content", { hasText: source.trim().split("\n", 1)[0] }).waitFor();
  await settled(page);
  const problem = await page.locator(".problems, .placard").allTextContents();
  if (problem.join("")) throw new Error(`the input does not compile: ${problem.join(" ")}`);
}

/** Runs in the page. A move is a step's number, or "next". */
async function timeMoves(moves) {
  const [slider, count] = [document.querySelector(".slider input"), document.querySelector(".count")];
  const nextFrame = () => new Promise((begun) => requestAnimationFrame(begun));
  const afterThisTask = () => scheduler.postTask(() => performance.now(), { priority: "user-blocking" });
  // Always being registered first, this sees each frame begin.
  let frameStart = 0;
  let watcher = requestAnimationFrame(function watch() {
    [frameStart, watcher] = [performance.now(), requestAnimationFrame(watch)];
  });
  const times = [];
  for (const move of moves) {
    if (move === slider.valueAsNumber) continue;
    const shown = new Promise((resolve) => {
      const changes = new MutationObserver(() => resolve(changes.disconnect()));
      changes.observe(count, { characterData: true, childList: true, subtree: true });
    });
    const start = performance.now();
    if (move === "next") dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    else Object.assign(slider, { value: move }).dispatchEvent(new Event("input", { bubbles: true }));
    await shown;
    const ready = afterThisTask();
    await nextFrame();
    const [begun, painted] = [frameStart, await afterThisTask()];
    times.push({ work: painted - start - Math.max(0, begun - (await ready)), whole: painted - start });
    await nextFrame();
    await nextFrame();
  }
  cancelAnimationFrame(watcher);
  return times;
}

function summary(times) {
  const at = (fraction, kind = "work") => {
    const sorted = times.map((time) => time[kind]).sort((a, b) => a - b);
    return Number(sorted[Math.ceil(fraction * sorted.length) - 1].toFixed(1));
  };
  return { samples: times.length, median: at(0.5), p95: at(0.95), worst: at(1), p95WithWait: at(0.95, "whole") };
}

/** Steps on from the start of each phase that has a graph. */
async function timeSteps(page, size, stepsInPhase) {
  await open(page, block(`block${size}`, size, seeded(size)));
  const boxes = Number(await page.locator(".dag").getAttribute("data-boxes"));
  const times = [];
  for (const phase of PHASES) {
    await page.getByRole("button", { name: phase, exact: true }).click();
    await settled(page);
    times.push(...(await page.evaluate(timeMoves, Array(stepsInPhase).fill("next"))));
  }
  return { boxes, ...summary(times) };
}

async function timeJumps(page) {
  const random = seeded(1);
  await open(page, block("one", 150, random));
  const functions = Math.ceil((1.05 * LONG_TRACE) / (await lastStep(page)));
  await open(page, Array.from({ length: functions }, (_, n) => block(`f${n}`, 150, random)).join(""));
  const last = await lastStep(page);
  const destinations = Array.from({ length: JUMPS }, () => random(last));
  return { steps: last + 1, ...summary(await page.evaluate(timeMoves, destinations)) };
}

/** The engine's own time, as the page reports it. The best of a few, with another source between them. */
async function timeCompile(page, file, target) {
  const times = [];
  for (let round = 0; round < COMPILES; round++) {
    await open(page, block("small", 10, seeded(1)));
    await page.getByRole("combobox", { name: "Target" }).selectOption(target);
    await open(page, `; ${file}\n${readFileSync(file, "utf8")}`);
    times.push(Number.parseInt(await page.getByTitle("How long the whole compile took").textContent(), 10));
  }
  return { file, target, steps: (await lastStep(page)) + 1, best: Math.min(...times) };
}

const [file, target = "thumb1"] = process.argv.slice(2);
const server = await preview({ root: fileURLToPath(new URL("../../www", import.meta.url)), preview: { port: 0 } });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
});
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(300_000);
  await page.goto(`${server.resolvedUrls.local[0]}#/sandbox`);
  await page.getByRole("button", { name: "More controls" }).click();
  await settled(page);
  const figures = {
    browser: `Chromium ${browser.version()}`,
    step150: await timeSteps(page, 150, 50),
    step2000: await timeSteps(page, 2000, 20),
    jump150: await timeJumps(page),
    compile: file && (await timeCompile(page, file, target)),
  };
  console.log(JSON.stringify(figures, null, 2));
} finally {
  await browser.close();
  await server.close();
}
