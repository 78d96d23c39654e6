// The learner's ways of using their list of work.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { button, paste, press, region, settled, source } from "./site";

export const program = (name: string) => `define i32 @${name}(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}`;
export const rule = (name: string) => `rule ${name}\n  match    (mul x 8)\n  rewrite  (shl (add x x) 2)\n`;
export const linkTo = (work: object) => `1.${deflateSync(JSON.stringify(work)).toString("base64url")}`;
export const tab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

export async function openLink(page: Page, name: string) {
  const anchor = { phase: "isel" };
  await page.goto(`#/sandbox/${linkTo({ request: { source: program(name) }, anchor })}`);
  await expect(region(page, "Notices")).toContainText("link");
  await expect(source(page)).toContainText(`@${name}(`);
  await settled(page);
}

export async function writeRule(page: Page, name: string) {
  await tab(page, "Compiler");
  await button(page, "Your rules").click();
  await paste(page, rule(name), "Your rules");
  await tab(page, "Source");
}

/** Compares with the defaults, takes their side, and keeps that over the side that had the rules. */
export async function swapAndKeep(page: Page) {
  await tab(page, "Compare");
  await press(page, "Swap");
  await press(page, "Keep these");
  await tab(page, "Source");
}

export async function openMyWork(page: Page) {
  if (!(await region(page, "My work").isVisible())) await button(page, "My work").click();
}

export async function expectPieces(page: Page, labels: string[]) {
  await openMyWork(page);
  await expect(page.getByRole("list", { name: "Pieces of work" }).locator("button.label")).toHaveText(labels);
  await page.keyboard.press("Escape");
}

export async function openPiece(page: Page, label: string) {
  await openMyWork(page);
  await press(page, label);
}

export async function unfold(page: Page, label: string) {
  await openMyWork(page);
  await button(page, `More about ${label}`).click();
}

export async function downloadBy(page: Page, click: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), click()]);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

export async function exportAll(page: Page) {
  await openMyWork(page);
  const file = await downloadBy(page, () => button(page, "Export all").click());
  await page.keyboard.press("Escape");
  return file;
}

export async function importFile(page: Page, text: string) {
  await openMyWork(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import").click()]);
  await chooser.setFiles({ name: "work.json", mimeType: "application/json", buffer: Buffer.from(text) });
}
