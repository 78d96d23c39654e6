// What a newcomer meets: one obvious move, the tour, the keys, the story of an instruction, and the manual.

import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { manualHtml, manualPages } from "../www/plugins/manual";
import { GLOSSARY_WORDS } from "../www/src/stage/glossary-words";
import { button, choose, expectNoViolations, openSandbox, press, ROOT, region, slider, source, test } from "./site";

test.use({ reducedMotion: "reduce", hasFineControls: false });

test("the sandbox opens with one obvious move, and keeps the finer ones and their keys", async ({ page }) => {
  await openSandbox(page);
  await expect(region(page, "Explanation")).toContainText(/^This graph is the function.*Next change/);
  await expect(page.locator(".primary:visible")).toHaveText(["Next change"]);
  await expect(button(page, "Next step")).toHaveCount(0);
  await press(page, "Next change");
  await expect(region(page, "Explanation")).toContainText("multiply-by-power-of-two");

  const step = Number(await slider(page).inputValue());
  await page.keyboard.press("ArrowRight");
  await expect(slider(page)).toHaveValue(`${step + 1}`);
  await page.keyboard.press("x");
  await expect(slider(page)).toHaveValue(`${step}`);
  await press(page, "More controls");
  await press(page, "Next step");
  await expect(slider(page)).toHaveValue(`${step + 1}`);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`? lists the keys, and the tour can be taken or skipped, in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await openSandbox(page);
    const tour = page.getByRole("dialog", { name: "Tour" });
    await press(page, "Take the tour");
    await expectNoViolations(page);
    await press(page, "Skip the tour");
    await expect(button(page, "Next change")).toBeFocused();

    await page.keyboard.press("?");
    const keys = page.getByRole("dialog", { name: "Keys" });
    await expect(keys).toContainText("The start of a phase");
    await expectNoViolations(page);
    await keys.getByRole("button", { name: "Take the tour" }).click();
    for (const stop of [1, 2, 3, 4]) {
      await expect(tour).toContainText(`${stop} of 4`);
      await expect(page.locator("[data-toured]")).toBeInViewport();
      await expect(tour.locator(".primary")).toBeFocused();
      await page.keyboard.press("Enter");
    }
    await expect(tour).toHaveCount(0);
  });
}

test("one click on an instruction brings its function, block and line, and tells why it is there", async ({ page }) => {
  const second = "define i32 @g(i32 %x) {\nentry:\n  %z = icmp eq i32 %x, 0\n  br i1 %z, label %out, label %work\n";
  const work = "work:\n  %q = udiv i32 %x, 10\n  %m = and i32 %q, 65280\n  ret i32 %m\nout:\n  ret i32 7\n}";
  await openSandbox(page, `define i32 @f(i32 %x) {\n  ret i32 %x\n}\n${"; far away\n".repeat(80)}${second}${work}`);
  await choose(page, "Target", "arm");
  const multiply = region(page, "Assembly").getByText("umull");
  await multiply.hover();
  await expect(page.locator(".instruction-meaning")).toContainText("product of two unsigned words");
  await multiply.click();
  await expect(page.getByRole("combobox", { name: "Function" }).locator(":checked")).toHaveText("@g");
  await expect(page.getByRole("combobox", { name: "Block" }).locator(":checked")).toHaveText("%work");
  await expect(page.locator("[data-node]", { hasText: "UMULL" })).toBeInViewport();
  await expect(source(page).getByText("udiv")).toBeInViewport();

  const why = page.getByRole("list", { name: "Why" }).getByRole("listitem");
  await expect(why.first()).toContainText(/^x \/ 10 became a multiply .*because dividing by a constant/);
  await expect(page.getByRole("list", { name: "History" })).toBeHidden();
  await why.first().getByRole("button").click();
  await expect(region(page, "Explanation")).toContainText("divide-by-multiplying");
  await expect(page.locator("[data-node]", { hasText: "and" })).toContainText("0xff00");

  await why.getByRole("link", { name: "target" }).click();
  await expect(page.locator(".glossary :focus dt")).toHaveText("Target");
});

test("each word that an explanation links has its entry in the glossary", () => {
  const glossary = readFileSync(`${ROOT}lessons/glossary.md`, "utf8");
  expect(Object.keys(GLOSSARY_WORDS).filter((term) => !glossary.includes(`\n## ${term}\n`))).toEqual([]);
});

test("the manual is in the site, and a link to a section goes there", async ({ page }) => {
  await page.goto("");
  await page.getByRole("link", { name: "Manual" }).click();
  await page.getByRole("link", { name: "Exploring and sharing" }).click();
  await page.getByRole("link", { name: "anchor", exact: true }).click();
  await expect(page).toHaveURL(/#\/manual\/lessons\/anchors$/);
  await expect(page.getByRole("heading", { name: "Anchors" })).toBeInViewport();
  await page.goto("#/manual/nothing");
  await expect(page.getByRole("main")).toContainText("no page of that name");
});

test("every link to the manual, from itself or from the page, leads somewhere", () => {
  const pages = new Map(manualPages().map(({ slug }) => [slug, manualHtml(slug)]));
  const sources = readdirSync(`${ROOT}www/src`, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".tsx"),
  );
  const texts = [...pages.values(), ...sources.map((name) => readFileSync(`${ROOT}www/src/${name}`, "utf8"))];
  const links = [...texts.join().matchAll(/href="#\/manual\/([^"/]+)(?:\/([^"]+))?"/g)];
  expect(links.length).toBeGreaterThan(20);
  const isDead = ([, slug, section]: string[]) =>
    !pages.get(slug)?.includes(`id="manual-${section ? `${section}"` : ""}`);
  expect(links.filter(isDead).map(([link]) => link)).toEqual([]);
});
