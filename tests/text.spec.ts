// Text reaches the engine whole, however it was saved or copied, and a file test brings its settings along.

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { button, openSandbox, paste, ROOT, region, settled, test } from "./site";

const HALF = "define i32 @half(i32 %x) {\n  %y = sdiv i32 %x, 2\n  ret i32 %y\n}\n";

const asPowerShellWrites = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
const coloured = (text: string) => text.replace(/[a-z]+/g, "\x1b[32m$&\x1b[0m");

async function drop(page: Page, bytes: Buffer) {
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "dropped.ll"));
      return transfer;
    },
    [...bytes],
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

test("a file in UTF-16 opens in the sandbox, in either byte order", async ({ page }) => {
  await openSandbox(page);
  await drop(page, asPowerShellWrites(HALF));
  await expect(region(page, "Assembly")).toContainText("half:");
  await drop(page, asPowerShellWrites(HALF.replace("half", "other")).swap16());
  await expect(region(page, "Assembly")).toContainText("other:");
});

test("a log in UTF-16 opens in the viewer", async ({ page }) => {
  await page.goto("#/viewer");
  await expect(button(page, "Open a file")).toBeVisible();
  await drop(page, asPowerShellWrites("t0: ch = EntryToken\nt1: i32 = mystery t0\n"));
  await expect(page.locator("svg text", { hasText: "mystery" })).toBeVisible();
});

test("pasted text with a fence, colours and no-break spaces compiles, and its error is underlined", async ({
  page,
}) => {
  const pasted = (text: string) => `\`\`\`llvm\n${coloured(text).replaceAll(" ", "\u00a0")}\`\`\`\n`;
  await openSandbox(page, pasted(HALF));
  await expect(region(page, "Assembly")).toContainText("half:");
  await paste(page, pasted(HALF.replace("sdiv", "wrong")));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("wrong");
});

test("a file test opens with its first settings in effect", async ({ page }) => {
  const file = readFileSync(`${ROOT}core/tests/files/memory/worklist-order.ll`, "utf8");
  await openSandbox(page);
  await drop(page, Buffer.from(file));
  await expect(region(page, "Assembly")).toContainText("keep_3:");
  await settled(page);
  await expect(page.getByRole("combobox", { name: "Target", exact: true })).toHaveValue("arm");
  await expect(region(page, "Assembly")).toContainText(/ldm\s+r2, \{r0, r1, r2\}/);

  await drop(page, Buffer.from(`; SETTINGS: --set ldm=maybe\n${HALF}`));
  await expect(region(page, "Assembly")).toContainText("half:");
  await expect(region(page, "Notices")).toContainText("cannot be");
});
