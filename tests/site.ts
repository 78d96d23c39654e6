// What the browser tests share: a server for the built site, and the learner's ways of using it.

import { fileURLToPath } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { preview } from "vite";

export const ROOT = fileURLToPath(new URL("../", import.meta.url));

function preferFineControls() {
  if (!location.protocol.startsWith("http") || window !== top) return;
  if (!localStorage.getItem("dagstep.screen"))
    localStorage.setItem("dagstep.screen", '{"format":1,"showsFineControls":true}');
}

export const test = base.extend<{ noPageErrors: undefined; hasFineControls: boolean }, { site: string }>({
  // Every test runs under a sub-path, as on most static hosts.
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find a fixture's needs
    async ({}, use) => {
      const server = await preview({ root: `${ROOT}www`, base: "/some/path/", preview: { port: 0 } });
      await use(server.resolvedUrls?.local[0] ?? "");
      await server.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  // Most tests are of a learner who has pressed "More controls" on an earlier visit.
  hasFineControls: [true, { option: true }],
  context: async ({ context, hasFineControls }, use) => {
    if (hasFineControls) await context.addInitScript(preferFineControls);
    await use(context);
  },
  noPageErrors: [
    async ({ page }, use) => {
      const errors: Error[] = [];
      page.on("pageerror", (error) => errors.push(error));
      await use(undefined);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export const source = (page: Page) => page.getByRole("textbox", { name: "Source" });
export const slider = (page: Page) => page.getByRole("slider", { name: "Step" });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const worklist = (page: Page) => page.getByRole("list", { name: "Worklist" }).getByRole("listitem");

/** Waits until the engine has answered everything that was asked of it. */
export async function settled(page: Page) {
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false");
}

export async function paste(page: Page, text: string, name = "Source") {
  const editor = page.getByRole("textbox", { name });
  await editor.click();
  await page.keyboard.press("ControlOrMeta+a");
  await editor.evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  await settled(page);
}

export async function openSandbox(page: Page, text?: string) {
  await page.goto("#/sandbox");
  await settled(page);
  if (text !== undefined) await paste(page, text);
}

export async function press(page: Page, name: string) {
  await button(page, name).click();
  await settled(page);
}

export async function choose(page: Page, name: string, option: string) {
  await page.getByRole("combobox", { name, exact: true }).selectOption(option);
  await settled(page);
}

export async function expectNoViolations(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"])
    .analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
