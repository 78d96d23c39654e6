// The wasm module that the site ships, against the native command line. Both compile here and now.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, delimiter } from "node:path";
import { expect } from "@playwright/test";
import { ROOT, test } from "./site";

const examples = readdirSync(`${ROOT}www/examples`).map((name) => `${ROOT}www/examples/${name}`);
const inputs = [...examples, `${ROOT}tests/mixed.ll`, ...(process.env.DAGSTEP_EXTRA_INPUTS?.split(delimiter) ?? [])];

for (const input of inputs) {
  test(`${basename(input)} gives the same trace natively and in wasm`, async ({ page }) => {
    await page.route("**/generated/*", (route) =>
      route.fulfill({ path: `${ROOT}www/generated/${basename(route.request().url())}` }),
    );
    await page.goto("#/nowhere");
    for (const target of ["thumb1", "arm", "armeb"]) {
      const native = (...words: string[]) =>
        execFileSync(`${ROOT}target/release/dagstep`, [...words, input, "--target", target], {
          encoding: "utf8",
          maxBuffer: 1 << 28,
          stdio: "pipe",
        });
      const wasm = await page.evaluate(
        async (request) => {
          const engine = await import(new URL("generated/dagstep_wasm.js", location.href).href);
          await engine.default({ module_or_path: "generated/dagstep_wasm_bg.wasm" });
          const compile = new engine.Compile(request);
          return { assembly: compile.outline().assembly, steps: compile.stepsAsJson() };
        },
        { source: readFileSync(input, "utf8"), target },
      );
      expect(wasm.steps.length).toBeGreaterThan(20);
      expect(wasm.steps).toEqual(native("trace", "--json").trimEnd().split("\n"));
      expect(wasm.assembly).toBe(native("compile"));
    }
  });
}
