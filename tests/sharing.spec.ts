import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { button, choose, openSandbox, press, ROOT, region, settled, slider, source, test } from "./site";
import { exportAll, linkTo } from "./work";

const MINE = "define i32 @mine(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}";
const LINK_1 = readFileSync(`${ROOT}tests/formats/link-1.txt`, "utf8").trim();
const SAVED_1 = readFileSync(`${ROOT}tests/formats/saved-1.json`, "utf8");
const WORK_1 = JSON.parse(SAVED_1);

async function store(page: Page, text: string) {
  await page.goto("#/nowhere");
  await page.evaluate((text) => localStorage.setItem("dagstep.sandbox", text), text);
}

async function share(page: Page): Promise<string> {
  await button(page, "Share").click();
  await expect(page.getByText("The link is copied.")).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function expectFormatOneWork(page: Page) {
  await expect(region(page, "Explanation")).toContainText("times-three Three is <i>two</i> and one.");
  await expect(source(page)).toContainText("é😀 <b>bold</b>");
  await expect(region(page, "Assembly")).toContainText("__aeabi_uidiv");
}

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a link opens the same work at the same step in another browser", async ({ page, browser }) => {
  await page.goto(`#/sandbox/${LINK_1}`);
  await expectFormatOneWork(page);
  await press(page, "isel");
  await press(page, "Next rewrite");
  const link = await share(page);

  const other = await browser.newPage();
  await other.goto(link);
  await expect(slider(other)).toHaveValue(await slider(page).inputValue());
  await press(other, "Keep this as my work");
  await expect(other).toHaveURL(/#\/sandbox$/);
  expect((await exportAll(other)).pieces[0].versions[0].content.request).toEqual(WORK_1.request);
  await other.close();
});

test("a link opens whatever a mail or chat program has added to it", async ({ page }) => {
  const wrapped = `${LINK_1.slice(0, 70)}%0A%20${LINK_1.slice(70)}`;
  for (const address of [
    `#/sandbox/${LINK_1}?utm_source=mail&utm_campaign=a/b`,
    `#/sandbox/${LINK_1}>`,
    `#/sandbox/${LINK_1}%3E).`,
    `#/sandbox/${LINK_1}/`,
    `#/sandbox/${LINK_1}_100%`,
    `?utm_source=mail#/sandbox/${wrapped}`,
    `#%2Fsandbox%2F${LINK_1}`,
  ]) {
    await page.goto("#/nowhere");
    await page.goto(address);
    await expectFormatOneWork(page);
  }
  for (const [address, shown] of [
    [`#/embed/${LINK_1}&fbclid=x`, region(page, "Explanation")],
    ["#/lesson/worklist/3>.", page.getByRole("heading", { level: 2 }).first()],
    ["#/viewer?utm_source=mail", button(page, "A log")],
    ["#/sandbox).", button(page, "Share")],
  ] as const) {
    await page.goto(address);
    await expect(shown).toBeVisible();
    await expect(page).not.toHaveTitle(/Not found/);
  }
});

test("a link whose step is gone opens at its phase's start, and says so", async ({ page }) => {
  await page.goto(`#/sandbox/${linkTo({ ...WORK_1, anchor: { phase: "isel", rule: "long-gone" } })}`);
  await expect(region(page, "Explanation")).toContainText(/no longer in this compile.*start/);
  await expect(slider(page)).toHaveAttribute("aria-valuetext", /isel/);
});

test("a link that cannot be read gives a message, and the learner's own work", async ({ page }) => {
  await openSandbox(page, MINE);
  for (const [link, message] of [
    [LINK_1.slice(0, -9), "damaged or cut short"],
    ["2.abc", "needs a newer dagstep"],
    [linkTo({ request: { source: " ".repeat(3 << 20) } }), "limit of 2 MiB"],
    [linkTo({ request: { source: "", choices: [null] } }), "damaged"],
  ] as const) {
    await page.goto(`#/sandbox/${link}`);
    await expect(region(page, "Notices")).toContainText(message);
    await expect(region(page, "Assembly")).toContainText("mine:");
  }
});

test("with storage and the clipboard blocked, a link can still be had", async ({ page }) => {
  await page.addInitScript(() => {
    const blocked = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, { get: blocked });
    navigator.clipboard.write = blocked;
  });
  await openSandbox(page, MINE);
  await expect(region(page, "Notices")).toContainText("cannot save your text");
  await button(page, "Share").click();
  await expect(page.getByText("Here is the link to copy.")).toBeVisible();
  await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await page.reload();
  await expect(region(page, "Assembly")).toContainText("mine:");
});

test("work that is too large for a link is refused one", async ({ page }) => {
  await store(page, JSON.stringify({ format: 1, request: { source: MINE, rules: "// filler\n".repeat(220_000) } }));
  await openSandbox(page);
  await button(page, "Share").click();
  await expect(region(page, "Share")).toContainText("No link was made: it holds more than the limit of 2 MiB");
});

test("the embed code gives a live figure that saves nothing", async ({ page }) => {
  await page.goto(`#/sandbox/${LINK_1}`);
  await expectFormatOneWork(page);
  await share(page);
  const code = await page.getByRole("textbox", { name: "Code to embed" }).inputValue();
  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body: code }));
  await page.goto("course.html");
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("region", { name: "Explanation" })).toContainText("times-three");
  await expect(frame.getByRole("banner")).toHaveCount(0);
  await frame.getByRole("button", { name: "Previous step" }).click();
  await expect(frame.locator("[data-node]", { hasText: "mul" })).toBeVisible();
  await expect(frame.getByRole("link", { name: "Open in dagstep" })).toHaveAttribute("href", /#\/sandbox\/1\./);
  await page.goto("#/sandbox");
  await press(page, "My work");
  await expect(button(page, "Export all")).toBeDisabled();
});

test("markup in a link's names stays text, on the page and in each export", async ({ page }) => {
  const text = 'declare void @"<b>&"()\ndefine void @"<i>f"() {\n"<u>":\n  call void @"<b>&"()\n  ret void\n}';
  await page.goto(`#/sandbox/${linkTo({ request: { source: text } })}`);
  await expect(page.locator(".dag")).toContainText('@"<b>&"');
  await press(page, "Export");
  const exported = async (name: string) => {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    return readFileSync(await download.path(), "utf8");
  };
  const drawn = await page.evaluate(
    (svg) => {
      const document = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [document.querySelectorAll("[data-node]").length, document.querySelectorAll("b, parsererror").length];
    },
    await exported("SVG"),
  );
  expect(drawn).toEqual([await page.locator("[data-node]").count(), 0]);
  expect(await exported("DOT")).toMatch(/^digraph/);
  expect(await exported("DAG text")).toContain("SelectionDAG has");
  expect(await exported("Assembly")).toContain('bl\t"<b>&"');
});

test("a file can be chosen or dropped, and the text that it displaces is kept", async ({ page }) => {
  await openSandbox(page, MINE);
  await press(page, "Open");
  await choose(page, "Target", "arm");
  await press(page, "Copy: Clang command");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("--target=armv7a-none-eabi");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose a file").click()]);
  const dag = "\ufefft0: ch = EntryToken\r\nt1: ch = ARMISD::RET_GLUE t9\r\n";
  await chooser.setFiles({ name: "block.dag", mimeType: "text/plain", buffer: Buffer.from(dag) });
  await expect(page.locator(".cm-lintRange-error")).toContainText("t9");
  await choose(page, "Example", "@mine");
  await expect(source(page)).toContainText("@mine");

  const drop = async (text: string) => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.ll"));
      return transfer;
    }, text);
    await source(page).dispatchEvent("drop", { dataTransfer });
  };
  await drop(MINE.replace("mine", "dropped"));
  await expect(region(page, "Assembly")).toContainText("dropped:");
  await drop("BC\0\0");
  await expect(region(page, "Notices")).toContainText("not UTF-8 text");
  await settled(page);
  await expect(source(page)).toHaveText(MINE.replace("mine", "dropped").replaceAll("\n", ""));
});
