import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { lessonText, SLUGS, screensOf, verdict } from "./lessons";
import { button, ROOT, region, settled, test } from "./site";

const LISTED: string[] = JSON.parse(readFileSync(`${ROOT}lessons/course.json`, "utf8")).parts.flatMap(
  (part) => part.lessons,
);
const PROGRESS_1 = readFileSync(`${ROOT}tests/formats/progress-1.json`, "utf8");

const row = (page: Page, slug: string) =>
  page.getByRole("listitem").filter({ has: page.locator(`a[href="#/lesson/${slug}"], a[href^="#/lesson/${slug}/"]`) });
const wayIn = (page: Page) => page.locator(".way-in .primary");
const report = (page: Page) => region(page, "Your progress").getByRole("status");
const stored = (page: Page, key: string) => page.evaluate((key) => localStorage.getItem(`dagstep.${key}`), key);

async function importProgress(page: Page, text: string) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Import progress").click();
  await (await chooser).setFiles({ name: "mine.json", mimeType: "application/json", buffer: Buffer.from(text) });
}

async function exportProgress(page: Page, name = "Export progress") {
  const download = page.waitForEvent("download");
  await button(page, name).click();
  return JSON.parse(readFileSync(await (await download).path(), "utf8"));
}

/** Solves one of the worklist lesson's exercises in picking a node, and gives its screen's title. */
async function solve(page: Page, which: 0 | 1): Promise<string> {
  const screens = screensOf("worklist");
  const screen = screens.filter(({ exercise }) => exercise && "node" in exercise.solution)[which];
  await page.goto(`#/lesson/worklist/${screens.indexOf(screen) + 1}`);
  // A page that is already in the lesson shows its last screen for a moment.
  await expect(page.getByRole("heading", { name: screen.title, exact: true })).toBeFocused();
  await settled(page);
  await page.locator(`[data-node="t${screen.exercise.solution.node}"]`).dispatchEvent("click");
  await expect(verdict(page)).toContainText("Right.");
  return screen.title;
}

test("course.json lists each lesson's folder, once", () => {
  expect(LISTED.toSorted()).toEqual(SLUGS.toSorted());
});

test("the map needs neither the engine nor the lessons, and agrees with both", async ({ page }) => {
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.route("**/*.bin", () => {});
  const slugs = LISTED.filter((slug) => SLUGS.includes(slug));
  const exercisesOf = (slug: string) => screensOf(slug).flatMap(({ title, exercise }) => (exercise ? title : []));
  const solved = Object.fromEntries(slugs.map((slug) => [slug, exercisesOf(slug)]));
  await page.goto("");
  await expect(wayIn(page)).toContainText("Start the course");
  await expect(wayIn(page)).toHaveAttribute("href", `#/lesson/${slugs[0]}`);
  const addresses = await page.locator(".lesson-list a").evaluateAll((links) => links.map((link) => link.hash));
  expect(addresses).toEqual(slugs.map((slug) => `#/lesson/${slug}`));

  await importProgress(page, JSON.stringify({ format: 1, solved }));
  for (const [slug, { length }] of Object.entries(solved)) {
    await expect(row(page, slug)).toContainText(`${length} of ${length} exercises solved`);
  }
  await expect(wayIn(page)).toContainText("You have finished the course");
  expect(asked.filter((address) => slugs.some((slug) => address.includes(`/assets/${slug}-`)))).toEqual([]);
});

test("the home page's figure is a live compile", async ({ page }) => {
  await page.goto("");
  const figure = page.getByRole("figure", { name: "A live compile" });
  await expect(figure).toContainText(/lsls\s+r0, r0, #3/);
  await expect(region(page, "Explanation")).toContainText("rewrite");
  await button(page, "Pause").click();
  for (const words of ["select", "start"]) {
    await expect(async () => {
      await button(page, "Step").click();
      await expect(figure.locator(".kind")).toHaveText(words, { timeout: 500 });
    }).toPass({ intervals: [0] });
  }
});

test("Continue leads to the screen last open, and from a lesson's end to the next lesson", async ({ page }) => {
  const { length } = screensOf("worklist");
  const next = LISTED.slice(LISTED.indexOf("worklist") + 1).find((slug) => SLUGS.includes(slug));
  for (const [screen, address] of [
    [3, "#/lesson/worklist/3"],
    [length, `#/lesson/${next}`],
  ]) {
    await page.goto(`#/lesson/worklist/${screen}`);
    await expect(lessonText(page)).toBeVisible();
    await settled(page);
    await page.goto("");
    await expect(wayIn(page)).toContainText("Continue");
    await expect(wayIn(page)).toHaveAttribute("href", address);
  }
});

test("a file in format 1 adds to the progress here, and all of it can be exported", async ({ page }) => {
  const title = await solve(page, 1);
  await page.goto("");
  await importProgress(page, `\ufeff${PROGRESS_1.replaceAll("\n", "\r\n")}`);
  await expect(report(page)).toContainText("adds 2 solved exercises. It also names 1 that no lesson here has");
  await importProgress(page, PROGRESS_1);
  await expect(report(page)).toContainText("adds 0 solved exercises");
  await importProgress(
    page,
    JSON.stringify({ format: 1, solved: { selection: ["Lost", screensOf("selection")[0].title] } }),
  );
  await expect(report(page)).toContainText("adds 0 solved exercises. It also names 2");
  await page.reload();
  await expect(row(page, "worklist")).toContainText("3 of ");

  const exported = await exportProgress(page);
  const { solved } = JSON.parse(PROGRESS_1);
  expect(exported).toMatchObject({ format: 1, solved: { ...solved, worklist: [title, ...solved.worklist] } });
  expect(exported.reached.worklist.screen, "the later place wins").toBe(title);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Erase progress").click();
  await expect(wayIn(page)).toContainText("Start the course");
  await importProgress(page, JSON.stringify(exported));
  await expect(row(page, "worklist")).toContainText("3 of ");
});

test("a file that is damaged, newer or too large is refused, and changes nothing", async ({ page }) => {
  await page.goto("");
  await importProgress(page, PROGRESS_1);
  await expect(row(page, "worklist")).toContainText("2 of ");
  const before = await stored(page, "progress");
  for (const [text, message] of [
    [PROGRESS_1.slice(0, 60), "is damaged, or is not from dagstep"],
    ['{"format": 2, "solved": {}}', "is from a newer dagstep (format 2)"],
    ["null", "is damaged, or is not from dagstep"],
    [readFileSync(`${ROOT}tests/formats/saved-1.json`, "utf8"), "holds no progress"],
    ['{"format": 1, "solved": {"a": ["b"], "c": [3]}}', "is damaged where it speaks of “c”"],
    ['{"format": 1, "solved": {}, "reached": {"d": null}}', "is damaged where it speaks of “d”"],
    [" ".repeat(2 << 20), "is over the limit of 1 MiB"],
  ]) {
    await importProgress(page, text);
    await expect(report(page)).toHaveText(`“mine.json” ${message}. Your progress is as it was.`);
  }
  expect(await stored(page, "progress")).toBe(before);
});

for (const [text, message] of [
  ['{"format": 1, "solved": [', "is damaged"],
  ['{"format": 7, "solved": {}}', "is from a newer dagstep"],
]) {
  test(`progress in storage that ${message} is set aside`, async ({ page }) => {
    await page.goto("");
    await page.evaluate((text) => localStorage.setItem("dagstep.progress", text), text);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(message);
    await importProgress(page, PROGRESS_1);
    await page.reload();
    await expect(row(page, "worklist")).toContainText("2 of ");
    expect(await stored(page, "progress.unread")).toBe(text);
  });
}

for (const state of ["full", "blocked"]) {
  test(`with storage ${state}, progress lasts as long as the tab, and can be saved as a file`, async ({ page }) => {
    await page.addInitScript((state) => {
      const refuse = () => {
        throw new DOMException(state);
      };
      if (state === "full") Storage.prototype.setItem = refuse;
      else Object.defineProperty(window, "localStorage", { get: refuse });
    }, state);
    const title = await solve(page, 0);
    await page.getByRole("link", { name: "Progress not saved" }).click();
    await expect(page.getByRole("alert")).toContainText("full or blocked");
    await expect(row(page, "worklist")).toContainText("1 of ");
    expect((await exportProgress(page, "Save it as a file")).solved).toEqual({ worklist: [title] });
  });
}

test("two tabs keep each other's progress", async ({ page, context }) => {
  const other = await context.newPage();
  // As if it were frozen in the background, it hears of no change.
  await other.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await other.goto("#/lesson/worklist");
  await settled(other);
  const first = await solve(page, 0);
  await page.goto("#/");
  const second = await solve(other, 1);
  await expect(row(page, "worklist")).toContainText("2 of ");
  expect(JSON.parse(await stored(page, "progress")).solved.worklist).toEqual([first, second]);

  // This is what is left when both write at the same moment.
  await other.evaluate(() => localStorage.setItem("dagstep.progress", '{"format": 1, "solved": {"a": ["b"]}}'));
  const solved = async () => JSON.parse(await stored(other, "progress")).solved;
  await expect.poll(solved).toEqual({ a: ["b"], worklist: [first, second] });
});
