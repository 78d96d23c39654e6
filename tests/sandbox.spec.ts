import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import {
  button,
  choose,
  openSandbox,
  paste,
  press,
  ROOT,
  region,
  settled,
  slider,
  source,
  test,
  worklist,
} from "./site";

const TIMES_EIGHT = "define i32 @eight(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}";
const example = (name: string) => readFileSync(`${ROOT}www/examples/${name}.ll`, "utf8");
const box = (page: Page, title: string) => page.locator("[data-node]", { hasText: title });

test("the home page plays a compile, and leads to the sandbox", async ({ page }) => {
  await page.goto("");
  await expect(region(page, "Explanation")).toContainText("rewrite");
  await page.getByRole("link", { name: "Open the sandbox" }).click();
  await expect(worklist(page).first()).toContainText("RET");
});

test("a rewrite shows what matched, what is new, what died and what was pushed", async ({ page }) => {
  await openSandbox(page, TIMES_EIGHT);
  // A beat is too short to be polled for on a busy machine.
  const beats = await page.locator(".dag").evaluateHandle((dag: HTMLElement) => {
    const seen: unknown[] = [];
    new MutationObserver(() => seen.push(dag.dataset.beat)).observe(dag, { attributeFilter: ["data-beat"] });
    return seen;
  });
  await button(page, "Next rewrite").click();
  await expect.poll(async () => (await beats.jsonValue()).join(" ")).toMatch(/match.*rest$/);
  await expect(box(page, "shl")).toContainText("new");
  await expect(box(page, "mul")).toHaveCount(0);
  await expect(page.locator(".box[data-mark=gone]")).toContainText("mul");
  await expect(worklist(page).first()).toContainText(/shl.*pushed: the replacement/);
  await expect(page.locator(".cm-subject")).toHaveText("%y = mul i32 %x, 8");

  await region(page, "Explanation")
    .getByRole("button", { name: /^t\d+$/ })
    .first()
    .hover();
  await expect(page.locator(".spotlight rect")).toBeVisible();
  await page.getByRole("tab", { name: "DAG text" }).click();
  await expect(region(page, "DAG text")).toContainText(/= shl t\d+, Constant:i32<3>/);
  await press(page, "Previous visit");
  await expect(box(page, "mul")).toHaveCount(1);
});

test("keys step by rewrite and by phase, but not while typing", async ({ page }) => {
  await openSandbox(page, TIMES_EIGHT);
  const start = await slider(page).inputValue();
  await page.keyboard.press("ArrowLeft");
  await settled(page);
  await expect(slider(page)).toHaveValue(start);

  await source(page).blur();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(region(page, "Explanation")).toContainText("rewrite");
  await page.keyboard.press("]");
  await expect(slider(page)).toHaveAttribute("aria-valuetext", /legalize/);
  await page.keyboard.press("[");
  await expect(slider(page)).toHaveValue(start);
});

test("the graph pans, zooms and fits", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openSandbox(page, TIMES_EIGHT);
  await press(page, "Fit");
  const bounds = async () => (await box(page, "mul").boundingBox()) ?? { x: 0, y: 0, width: 0 };
  const fitted = await bounds();
  await page.mouse.move(fitted.x - 60, fitted.y);
  await page.mouse.down();
  await page.mouse.move(fitted.x + 20, fitted.y);
  await page.mouse.up();
  expect((await bounds()).x).toBeCloseTo(fitted.x + 80, 0);
  await press(page, "Zoom in");
  expect((await bounds()).width).toBeGreaterThan(fitted.width * 1.2);
  await press(page, "Fit");
  expect(await bounds()).toEqual(fitted);
});

test("the camera follows a step in a graph that is too large to show whole", async ({ page }) => {
  const steps = Array.from({ length: 40 }, (_, n) => `  %v${n + 1} = mul i32 %v${n}, %x`).join("\n");
  await openSandbox(page, `define i32 @f(i32 %x) {\n  %v0 = mul i32 %x, 8\n${steps}\n  ret i32 %v40\n}`);
  await press(page, "Next step");
  await expect(box(page, "RET")).toBeInViewport();
  await press(page, "Next rewrite");
  await expect(box(page, "shl")).toBeInViewport();
  await expect(box(page, "RET")).not.toBeInViewport();
});

test("the scheduler shows delayed units and the live flags", async ({ page }) => {
  await openSandbox(page, example("3-flags"));
  await press(page, "sched");
  await press(page, "Next rewrite");
  await press(page, "Previous step");
  await expect(page.getByRole("list", { name: "Delayed" }).getByRole("listitem").first()).toBeVisible();
  await expect(region(page, "Scheduler")).toContainText("CPSR is live");
  await expect(page.getByRole("list", { name: "Schedule" }).getByRole("listitem").last()).toContainText("RET");
});

test("the target and the switches change the assembly", async ({ page }) => {
  await openSandbox(page, example("4-loop"));
  await choose(page, "Target", "arm");
  await expect(region(page, "Assembly")).toContainText("], #4");
  await page.getByRole("tab", { name: "Compiler" }).click();
  await choose(page, "indexed", "off");
  await expect(region(page, "Assembly")).not.toContainText("], #4");
});

test("the source chooses the target, until the learner does", async ({ page }) => {
  const withTriple = (triple: string) => `target triple = "${triple}"\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n`;
  const menu = page.getByRole("combobox", { name: "Target" });
  await openSandbox(page, withTriple("thumbv7em-none-eabi"));
  await expect(menu.locator("option:checked")).toHaveText("From the source");
  await expect(page.getByText("this is Cortex-M0 code; a Cortex-M4 has a divide instruction")).toBeVisible();

  await paste(page, withTriple("armebv7a-none-eabi"));
  await expect(menu).toHaveAttribute("title", /big-endian \(Cortex-A8\)/);
  await expect(page.getByText("Note:")).toHaveCount(0);
  await choose(page, "Target", "thumb1");
  await expect(page.getByText("so answers may be wrong")).toBeVisible();
  await page.reload();
  await expect(menu).toHaveValue("thumb1");

  await choose(page, "Target", "source");
  await paste(page, `${withTriple("x86_64-linux-gnu")}@s = global { ptr, i32 } zeroinitializer\n`);
  await expect(page.getByRole("alert").filter({ hasText: "64-bit pointers" })).toContainText("clang --target=");
});

test("a block can be chosen, at the same phase", async ({ page }) => {
  await openSandbox(page, example("4-loop"));
  await expect(box(page, "load")).toHaveCount(0);
  await choose(page, "Block", "%loop");
  await expect(box(page, "load")).toHaveCount(1);
  await expect(slider(page)).toHaveAttribute("aria-valuetext", /combine1/);
});

test("an error is shown at its place, and the text survives it and a reload", async ({ page }) => {
  const text = "; é😀 <b>mine</b>\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, %nobody\n  ret i32 %y\n}";
  await openSandbox(page, text.replaceAll("\n", "\r\n"));
  for (const _ of ["at first", "after a reload"]) {
    await expect(page.getByRole("alert")).toContainText(/Line 3, column 20:.*%nobody/);
    await expect(page.locator(".cm-lintRange-error")).toHaveText("%nobody");
    await expect(source(page)).toHaveText(text.replaceAll("\n", ""));
    await page.reload();
  }
  await page.getByRole("alert").getByRole("button").click();
  await page.keyboard.type("1");
  await expect(region(page, "Assembly")).toContainText("adds");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("pasting a whole file shows its first function, and not its metadata", async ({ page }) => {
  const metadata = Array.from({ length: 200 }, (_, n) => `!${n} = !{i32 ${n}}\n`).join("");
  await openSandbox(page, `${"; a long heading\n".repeat(100)}${TIMES_EIGHT}\n${metadata}`);
  await expect(source(page).getByText("@eight")).toBeInViewport();
});

test("an unsupported function does not stop the others", async ({ page }) => {
  await openSandbox(
    page,
    `define i64 @now() {\n  %t = call i64 @llvm.readcyclecounter()\n  ret i64 %t\n}\n${TIMES_EIGHT}`,
  );
  await expect(page.getByRole("alert")).toContainText(/Line 2, .*readcyclecounter/);
  await expect(page.getByRole("combobox", { name: "Function" })).toContainText("@now (does not compile)");
  await expect(page.getByText("@now is left out of the assembly")).toBeVisible();
  await expect(region(page, "Assembly")).toContainText("eight:");
  await expect(box(page, "mul")).toHaveCount(1);
});

test("a reload keeps the step, and an example does not take the learner's text", async ({ page }) => {
  await openSandbox(page, TIMES_EIGHT);
  await press(page, "isel");
  await press(page, "Next rewrite");
  const step = await slider(page).inputValue();
  await page.reload();
  await expect(slider(page)).toHaveValue(step);
  await choose(page, "Example", "A loop");
  await page.reload();
  await expect(source(page)).toContainText("@total");
  await choose(page, "Example", "@eight");
  await expect(source(page)).toContainText("@eight");
});

for (const stored of ["{", '{"format":1,"request":{"source":"","target":7},"anchor":{"phase":"x"}}', '{"format":99}']) {
  test(`the sandbox works when its storage holds ${stored}`, async ({ page }) => {
    await page.addInitScript((stored) => localStorage.setItem("dagstep.sandbox", stored), stored);
    await openSandbox(page, TIMES_EIGHT);
    await expect(region(page, "Assembly")).toContainText("lsls");
  });
}

/** Has the next compile in the sandbox's worker do this instead. */
async function sabotage(page: Page, how: "trap" | "hang") {
  for (const worker of page.workers()) {
    await worker.evaluate((how) => {
      performance.now = () => {
        while (how === "hang");
        throw new WebAssembly.RuntimeError("unreachable");
      };
    }, how);
  }
}

test("a panic costs only the worker, and leaves a link to the text that caused it", async ({ page }) => {
  await openSandbox(page);
  await sabotage(page, "trap");
  await paste(page, TIMES_EIGHT);
  await expect(page.getByText("The compiler stopped unexpectedly")).toBeVisible();
  await expect(source(page)).toContainText("@eight");
  const link = await page.getByRole("textbox", { name: "Link that reproduces it" }).inputValue();
  await press(page, "Try again");
  await expect(region(page, "Assembly")).toContainText("eight:");

  await paste(page, "; something else");
  await page.goto(link);
  await expect(source(page)).toContainText("@eight");
});

test("a slow compile says how far it is, and can be cancelled", async ({ page }) => {
  await openSandbox(page, ["a", "b", "c"].map((name) => TIMES_EIGHT.replace("eight", name)).join("\n"));
  // The worker hangs just after it has reported the second function.
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      let now = 0;
      Date.now = () => (now += 1000);
      const post = postMessage.bind(self);
      self.postMessage = (message) => {
        post(message);
        while (message.progress?.done === 1);
      };
    });
  }
  await page.getByRole("combobox", { name: "Target" }).selectOption("arm");
  await expect(page.getByText("Compiling function 2 of 3")).toBeVisible();
  await press(page, "Cancel");
  await expect(page.getByText("The compile was cancelled")).toBeVisible();
  await press(page, "Compile again");
  await expect(region(page, "Assembly")).toContainText("c:");
});

test("an edit cancels a compile that is under way", async ({ page }) => {
  await openSandbox(page);
  await sabotage(page, "hang");
  await page.getByRole("combobox", { name: "Target" }).selectOption("arm");
  await expect(page.getByText("compiling…", { exact: true })).toBeVisible();
  await paste(page, TIMES_EIGHT);
  await expect(region(page, "Assembly")).toContainText("eight:");
});

test("at phone width the page scrolls under the step buttons, and nothing is wider than the screen", async ({
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await openSandbox(page, TIMES_EIGHT);
  await press(page, "Next rewrite");
  await expect(worklist(page).first()).toContainText("shl");
  for (const tab of await page.getByRole("tab").all()) {
    expect(await tab.evaluate((tab) => tab.getBoundingClientRect().right)).toBeLessThan(375);
  }
  await source(page).scrollIntoViewIfNeeded();
  await expect(button(page, "Next step")).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("the single file works without a server", async ({ page }) => {
  await page.goto(`${pathToFileURL(`${ROOT}dist/dagstep.html`)}#/sandbox`);
  await paste(page, TIMES_EIGHT);
  await expect(region(page, "Assembly")).toContainText("lsls");
});

test("a long explanation is shown whole, and the tools cover no part of the graph", async ({ page }) => {
  await openSandbox(page);
  await choose(page, "Example", "A store that changes nothing");
  expect(await region(page, "Explanation").evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
  const [tools, graph] = [await button(page, "Tidy").boundingBox(), await page.locator(".dag").boundingBox()];
  expect(tools && graph && graph.y - tools.y - tools.height).toBeGreaterThanOrEqual(0);
});

test("a large graph is drawn wherever the camera goes, and whole when it fits", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const steps = Array.from({ length: 200 }, (_, n) => `  %v${n + 1} = mul i32 %v${n}, %x`).join("\n");
  await openSandbox(page, `define i32 @f(i32 %x) {\n  %v0 = mul i32 %x, 8\n${steps}\n  ret i32 %v200\n}`);
  await press(page, "Next step");
  await expect(box(page, "RET")).toBeInViewport();
  expect(await page.locator(".box").count()).toBeLessThan(30);
  await press(page, "Show more");
  await expect(worklist(page).last()).toContainText("CopyFromReg");
  await press(page, "Next rewrite");
  await expect(box(page, "shl")).toBeInViewport();
  await press(page, "Fit");
  await expect(page.locator(".box")).toHaveCount(Number(await page.locator(".dag").getAttribute("data-boxes")));
});
