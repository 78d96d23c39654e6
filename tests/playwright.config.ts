import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "../target/playwright",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 768 },
    // Chromium cannot use its sandbox as root.
    launchOptions: { executablePath: process.env.CHROMIUM, chromiumSandbox: process.getuid?.() !== 0 },
  },
});
