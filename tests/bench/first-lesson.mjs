// What a newcomer downloads to take the first lesson.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The gzipped bytes of each file that the built site is asked for, by its path. */
export async function firstLessonDownloads() {
  const [first] = JSON.parse(readFileSync(inProject("lessons/course.json"), "utf8")).parts[0].lessons;
  const asked = new Set();
  const note = (request, _, next) => {
    asked.add(request.url === "/" ? "/index.html" : request.url);
    next();
  };
  const plugins = [{ name: "note-requests", configurePreviewServer: (server) => void server.middlewares.use(note) }];
  const server = await preview({ root: inProject("www"), preview: { port: 0 }, plugins });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    // The service worker goes on to fetch the rest of the site, but the lesson does not wait for that.
    const page = await browser.newPage({ serviceWorkers: "block" });
    await page.goto(`${server.resolvedUrls.local[0]}#/lesson/${first}`);
    await page.locator(".dag").first().waitFor();
    await page.waitForLoadState("networkidle");
  } finally {
    await browser.close();
    await server.close();
  }
  return new Map([...asked].map((path) => [path, gzipSync(readFileSync(inProject(`dist/site${path}`))).length]));
}
