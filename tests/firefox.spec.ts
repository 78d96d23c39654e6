// Playwright drives only its own build of Firefox, so Puppeteer drives the system's, over WebDriver BiDi.

import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { launch, type Page } from "puppeteer-core";
import type { Screen } from "../www/src/engine/types";
import { Host } from "./host";
import { screensOf } from "./lessons";
import { ROOT } from "./site";

const test = base.extend<{ firefox: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to find a fixture's needs
  firefox: async ({}, use) => {
    const browser = await launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      defaultViewport: { width: 1366, height: 768 },
    });
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    await browser.close();
    expect(errors).toEqual([]);
  },
});

const textOf = (page: Page, selector: string) =>
  expect.poll(() => page.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector));
const settled = (page: Page) => page.waitForSelector('main[aria-busy="false"]');
const press = (page: Page, name: string) => page.locator(`:is(a, button)::-p-text(${name})`).click();

async function solve(page: Page, { request, exercise }: Screen) {
  const answer = exercise.solution;
  if ("node" in answer) {
    await press(page, "Fit");
    await page.locator(`[data-node="t${answer.node}"]`).click();
  } else if ("option" in answer) {
    await page.locator(`.answers button:nth-child(${answer.option + 1})`).click();
  } else {
    if (answer.request.source !== request.source) {
      await page.locator(".cm-content").click();
      await page.keyboard.down("Control");
      await page.keyboard.press("a");
      await page.keyboard.up("Control");
      await page.keyboard.type(answer.request.source);
    }
    for (const [name, value] of Object.entries(answer.request.switches)) {
      await page.locator(`::-p-aria([name="${name}"][role="combobox"])`).fill(value);
    }
    await press(page, "Check my answer");
  }
  await textOf(page, ".verdict").toContain("Right.");
}

test("a learner completes a lesson in Firefox, offline after one visit", async ({ firefox: page }) => {
  test.slow();
  const host = new Host();
  host.folders.set("/course/", `${ROOT}dist/site`);
  await host.start();
  await page.goto(`${host.origin}/course/`);
  await page.waitForSelector("::-p-text(works offline)").finally(() => host.stop());
  await page.reload();

  await page.locator('.lesson-list a[href="#/lesson/worklist"]').click();
  for (const [index, screen] of screensOf("worklist").entries()) {
    if (index > 0) await page.locator(".pager .primary").click();
    await textOf(page, ".prose h2").toBe(screen.title);
    await settled(page);
    if (screen.exercise) await solve(page, screen);
  }
  await press(page, "Lessons");
  await page.reload();
  await textOf(page, '.lesson-list [data-done="true"]').toMatch(/The worklist.*(\d+) of \1 exercises solved/);
});

test("the single file works in Firefox", async ({ firefox: page }) => {
  await page.goto(`${pathToFileURL(`${ROOT}dist/dagstep.html`)}#/lesson/worklist/2`);
  await page.waitForSelector("[data-node]");
  await press(page, "Lessons");
  await page.reload();
  await textOf(page, ".way-in .primary").toContain("ContinueThe worklist");
});

test("Clang works in Firefox", async ({ firefox: page }) => {
  test.slow();
  const host = new Host();
  host.folders.set("/", `${ROOT}dist/site`);
  await host.start();
  await page.goto(`${host.origin}/#/sandbox`);
  await settled(page);
  await page.select('[aria-label="Language"]', "c++");
  await page.waitForSelector(".assembly ::-p-text(_Z5twice)", { timeout: 120_000 }).finally(() => host.stop());
});
