import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";
import { completeLesson } from "./lessons";
import { expectNoViolations, openSandbox, paste, press, ROOT, region, test } from "./site";

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme, reducedMotion: "reduce" });

    test("the home page is accessible", async ({ page }) => {
      await page.goto("");
      await expect(region(page, "Explanation")).toContainText("rewrite");
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      await expectNoViolations(page);
    });

    test("so it is with progress, a teacher's lesson and messages, at any width", async ({ page }) => {
      await page.goto("");
      for (const entry of ["progress", "lessons"]) {
        const text = readFileSync(`${ROOT}tests/formats/${entry}-1.json`, "utf8");
        await page.evaluate(([entry, text]) => localStorage.setItem(`dagstep.${entry}`, text), [entry, text]);
      }
      await page.reload();
      const choosers = page.locator("input[type=file]");
      await choosers.first().setInputFiles(`${ROOT}tests/formats/progress-1.json`);
      await choosers.last().setInputFiles(`${ROOT}tests/mixed.ll`);
      await expect(page.locator("[data-tone]")).toHaveCount(2);
      for (const width of [1366, 320]) {
        await page.setViewportSize({ width, height: 740 });
        await expectNoViolations(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      }
    });

    test("the other routes are accessible", async ({ page }) => {
      const link = readFileSync(`${ROOT}tests/formats/link-1.txt`, "utf8").trim().split("/").at(-1);
      for (const [route, landmark] of [
        ["glossary", "dt"],
        ["manual", "dt"],
        ["manual/c", "table"],
        ["viewer", ".examples"],
        [`embed/${link}`, "[data-node]"],
        ["embed/1.damaged", "[role=alert]"],
        ["lesson/nothing", ".placard a"],
        ["nowhere", ".placard a"],
      ]) {
        await page.goto(`#/${route}`);
        await page.reload();
        await expect(page.locator(landmark).first()).toBeVisible();
        await expectNoViolations(page);
      }
    });

    test("the sandbox is accessible in each kind of phase, and with an error", async ({ page }) => {
      await openSandbox(page);
      for (const name of ["Next rewrite", "sched", "regalloc"]) {
        await press(page, name);
        await press(page, "Next step");
        await expectNoViolations(page);
      }
      await paste(page, "define nonsense");
      await expectNoViolations(page);
      await page.getByRole("tab", { name: "Compiler" }).click();
      await page.setViewportSize({ width: 375, height: 740 });
      await expectNoViolations(page);
    });

    test("each screen of a lesson is accessible, before and after its exercise", async ({ page }) => {
      test.slow();
      await page.goto("#/lesson/worklist");
      await completeLesson(page, "worklist", () => expectNoViolations(page));
    });
  });
}
