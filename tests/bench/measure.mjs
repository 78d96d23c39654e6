// Runs a program, and says what it cost.

import { spawnSync } from "node:child_process";

/** Seconds by the clock and peak megabytes, which GNU time reports on the last line of standard error. */
export function once(command, expectedStatus = 0) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync("time", ["--quiet", "--format=%M", ...command], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  const seconds = (performance.now() - start) / 1000;
  if (error || status !== expectedStatus) throw new Error(`${command.join(" ")}: ${error ?? `${status}\n${stderr}`}`);
  const lines = stderr.trimEnd().split("\n");
  return { seconds, megabytes: Number(lines.at(-1)) / 1024, message: lines[0] };
}

/** The least time and memory of each command. They take turns, so that a busy moment is not one command's alone. */
export function sideBySide(commands, rounds = 5) {
  const runs = Array.from({ length: rounds }, () => commands.map((command) => once(command)));
  const least = (which, figure) => Math.min(...runs.map((round) => round[which][figure]));
  return commands.map((_, which) => ({ seconds: least(which, "seconds"), megabytes: least(which, "megabytes") }));
}
