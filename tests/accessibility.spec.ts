import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { openSandbox, paste, press, region, settled, test } from "./site";

async function expectNoViolations(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"])
    .analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme, reducedMotion: "reduce" });

    test("the home page is accessible", async ({ page }) => {
      await page.goto("");
      await expect(region(page, "Explanation")).toContainText("worklist");
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      await expectNoViolations(page);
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

    test("each screen of the lesson is accessible", async ({ page }) => {
      await page.goto("#/lesson/worklist");
      await settled(page);
      for (const link of await page.getByRole("navigation", { name: "Screens" }).getByRole("listitem").all()) {
        await link.click();
        await expect(region(page, "Lesson text").getByRole("heading").first()).toHaveText(await link.innerText());
        await settled(page);
        await expectNoViolations(page);
      }
    });
  });
}
