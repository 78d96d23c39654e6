// Saved work when storage is slow, full or blocked, and in each format that has been written.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { applyChange, newVersion } from "../www/src/work/pieces";
import { button, choose, openSandbox, paste, press, ROOT, region, settled, slider, source, test } from "./site";
import { downloadBy, expectPieces, exportAll, importFile, openPiece, program } from "./work";

const sample = (name: string) => readFileSync(`${ROOT}tests/formats/${name}`, "utf8");
const SAVED_1 = JSON.parse(sample("saved-1.json"));
const PIECES_1 = JSON.parse(sample("pieces-1.json"));

async function store(page: Page, local: Record<string, unknown>, session: Record<string, unknown> = {}) {
  await page.goto("#/nowhere");
  await page.evaluate(
    ([local, session]) => {
      const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
      for (const [key, value] of Object.entries(local)) localStorage.setItem(key, textOf(value));
      for (const [key, value] of Object.entries(session)) sessionStorage.setItem(key, textOf(value));
    },
    [local, session],
  );
}

const journal = (page: Page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("unsaved")));

function blockDatabase() {
  IDBFactory.prototype.open = () => {
    throw new DOMException("blocked", "SecurityError");
  };
}

function fillLocalStorage() {
  Storage.prototype.setItem = () => {
    throw new DOMException("full", "QuotaExceededError");
  };
}

/** Holds the database busy for as long as the page lasts, so that nothing more is written to it. */
const stallDatabase = (page: Page) =>
  page.evaluate(async () => {
    const request = indexedDB.open("dagstep");
    await new Promise((resolve) => request.addEventListener("success", resolve));
    const pieces = request.result.transaction("pieces", "readwrite").objectStore("pieces");
    const spin = () => pieces.count().addEventListener("success", spin);
    spin();
  });

test("the last keys are kept though the tab closes before the database has them", async ({ page, context }) => {
  await openSandbox(page, program("mine"));
  await stallDatabase(page);
  await page.keyboard.type(" ; last words");
  expect(await journal(page)).not.toEqual([]);
  const next = await context.newPage();
  await page.close();
  await openSandbox(next);
  await expect(source(next)).toContainText("; last words");
  await expectPieces(next, ["@mine"]);
  expect(await journal(next)).toEqual([]);
});

for (const [what, fail] of [
  ["the database blocked", blockDatabase],
  ["localStorage full", fillLocalStorage],
] as const) {
  test(`with ${what}, work is still saved`, async ({ page }) => {
    await page.addInitScript(fail);
    await openSandbox(page, program("mine"));
    await choose(page, "Example", "A loop");
    await paste(page, program("more"));
    await expect(region(page, "Notices")).toHaveText("");
    await page.reload();
    await expect(source(page)).toContainText("@more");
    await expectPieces(page, ["@more", "@mine"]);
  });
}

test("with no storage at all, the list lasts as long as the tab, which says so and offers a file", async ({ page }) => {
  await page.addInitScript(blockDatabase);
  await page.addInitScript(fillLocalStorage);
  await openSandbox(page, program("mine"));
  await choose(page, "Example", "A loop");
  await openPiece(page, "@mine");
  await expect(region(page, "Assembly")).toContainText("mine:");
  await expect(region(page, "Notices")).toContainText("cannot save your text");
  const file = await downloadBy(page, () => button(page, "Export it as a file").click());
  expect(file.pieces[0].versions[0].content.request.source).toBe(program("mine"));
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe("beforeunload");
  await dialog.accept();
});

test("a piece that does not fit holds up no other, and is saved once there is room", async ({ page }) => {
  await page.addInitScript(fillLocalStorage);
  await openSandbox(page);
  const room = await page.evaluateHandle(() => {
    const room = { isShort: true };
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      const request = put.call(this, value, key);
      if (room.isShort && JSON.stringify(value).includes("@huge")) this.transaction.abort();
      return request;
    };
    return room;
  });
  await paste(page, program("huge"));
  await expect(region(page, "Notices")).toContainText("cannot save your text");
  await choose(page, "Example", "A loop");
  await paste(page, program("small"));
  const other = await page.context().newPage();
  await openSandbox(other);
  await expectPieces(other, ["@small"]);

  await room.evaluate((room) => Object.assign(room, { isShort: false }));
  await source(page).press("Space");
  await expect(region(page, "Notices")).toHaveText("");
  await expectPieces(other, ["@small", "@huge"]);
});

test("the browser is asked to keep the storage, once there is work in it", async ({ page }) => {
  await page.addInitScript(() => {
    window.asked = 0;
    navigator.storage.persist = async () => ++window.asked > 0;
  });
  await openSandbox(page);
  await press(page, "Next step");
  expect(await page.evaluate(() => window.asked)).toBe(0);
  await paste(page, program("mine"));
  await page.keyboard.type("  ");
  expect(await page.evaluate(() => window.asked)).toBe(1);
});

test("the single file keeps work, through a reload and between tabs", async ({ page, context }) => {
  const address = `${pathToFileURL(`${ROOT}dist/dagstep.html`)}#/sandbox`;
  await page.goto(`${address}/${sample("link-1.txt").trim()}`);
  await paste(page, program("mine"));
  await page.reload();
  await expect(source(page)).toContainText("@mine");
  const other = await context.newPage();
  await other.goto(address);
  await expect(source(other)).toContainText("@mine");
  await paste(other, program("theirs"));
  await expect(source(page)).toContainText("@theirs");
});

test("every entry that held one piece of work comes across whole, and only once", async ({ page }) => {
  const saved = (name: string) => ({ format: 1, request: { source: program(name) } });
  const link = sample("link-1.txt").trim();
  const kept = { ...SAVED_1.request, source: "" };
  const local = {
    "dagstep.sandbox": sample("saved-1.json"),
    "dagstep.earlier": { ...saved("earlier"), kept },
    "dagstep.sandbox.unread": '{"format":2,"request":"from a later release"}',
    "dagstep.earlier.unread": { format: 1, request: { source: program("odd"), target: 7 } },
    "dagstep.viewer": { format: 1, text: "t1: i32 = viewed" },
  };
  await store(page, local, { "dagstep.link": { ...saved("linked"), link }, "dagstep.link.unread": '{"cut sho' });
  await openSandbox(page);
  await expect(region(page, "Notices")).toContainText("is from a newer dagstep (format 2)");
  await page.reload();
  await expect(region(page, "Explanation")).toContainText("times-three");
  const contents = (await exportAll(page)).pieces.map(({ versions }) => versions[0].content);
  expect(contents).toHaveLength(6);
  expect(contents).toContainEqual({ request: SAVED_1.request });
  expect(contents).toContainEqual({ request: { source: program("earlier"), rules: "" }, kept });
  const sources = contents.map(({ request }) => request.source);
  expect(sources).toEqual(expect.arrayContaining([local["dagstep.sandbox.unread"], '{"cut sho']));

  await openPiece(page, "@odd");
  await expect(region(page, "Notices")).toContainText("settings could not be read");
  await expect(region(page, "Assembly")).toContainText("odd:");
  await page.goto(`#/sandbox/${link}`);
  await press(page, "Open my copy");
  await expect(source(page)).toContainText("@linked");
  await page.goto("#/viewer");
  await expect(source(page)).toHaveValue("t1: i32 = viewed");
  await expect
    .poll(() => page.evaluate((keys) => keys.filter((key) => key in localStorage), Object.keys(local)))
    .toEqual([]);
});

test("a file of pieces in format 1 opens whole", async ({ page }) => {
  await openSandbox(page);
  await importFile(page, sample("pieces-1.json"));
  await openPiece(page, "Times three");
  await expect(region(page, "Explanation")).toContainText("times-three");
  expect((await exportAll(page)).pieces).toEqual([PIECES_1.pieces[0]]);
  await page.goto("#/viewer");
  await settled(page);
  expect((await exportAll(page)).pieces).toEqual([PIECES_1.pieces[1]]);
});

test("a database in format 1 opens whole, with its journal and its places", async ({ page }) => {
  const { indexedDB: stores, localStorage: local } = JSON.parse(sample("database-1.json"));
  await store(page, local);
  await page.evaluate(async (stores) => {
    const request = indexedDB.open("dagstep", 1);
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const keyPath = name === "pieces" ? "id" : null;
        const store = request.result.createObjectStore(name, { keyPath });
        for (const [key, value] of Object.entries(records)) store.put(value, keyPath ? undefined : key);
      }
    };
    await new Promise((resolve) => request.addEventListener("success", resolve));
    request.result.close();
  }, stores);
  await openSandbox(page);
  await expect(source(page)).toContainText("; from the journal");
  await expect(slider(page)).toHaveAttribute("aria-valuetext", /combine1/);
  await expect(region(page, "Explanation")).toContainText("times-three");
  await expectPieces(page, ["Times three"]);
  const [{ versions }] = (await exportAll(page)).pieces;
  expect(versions.slice(1)).toEqual(PIECES_1.pieces[0].versions);
});

test("when there are too many versions, one that was pasted over outlasts those that were only added to", () => {
  let pieces = [];
  const identity = { page: "viewer", name: null, link: null };
  for (let count = 0; count < 150; count++) {
    const base = pieces[0]?.versions[0].id;
    const kind = count === 3 ? "overwriting" : "changing";
    const action = { type: "edit", base, version: newVersion({ text: `${count}` }), kind, identity };
    pieces = applyChange(pieces, { piece: "only", action });
  }
  const titles = pieces[0].versions.map(({ title }) => Number(title));
  expect(titles).toEqual([...Array.from({ length: 100 }, (_, age) => 149 - age), 2]);
});
