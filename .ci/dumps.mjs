// Checks `dagstep view` on a folder of real dumps, against the table in that folder's README.
// usage: node .ci/dumps.mjs DAGSTEP FOLDER

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const [dagstep, folder] = process.argv.slice(2);
const view = (file, ...options) =>
  JSON.parse(execFileSync(dagstep, ["view", `${folder}/${file}`, "--format", "json", ...options]));

const rows = readFileSync(`${folder}/README.md`, "utf8").matchAll(/^\| (\S+\.txt) \|.*\| (\d+) \| (\d+) \| \w+ \|$/gm);
const expected = Object.fromEntries([...rows].map(([, file, dags, ids]) => [file, [Number(dags), Number(ids)]]));
const files = readdirSync(folder).filter((file) => file.endsWith(".txt"));
const counts = ({ dags }) => [dags.length, dags[0]?.nodes.length ?? 0];
assert.deepEqual(Object.fromEntries(files.map((file) => [file, counts(view(file))])), expected);

const { differences } = view("2022-arm-two-orders-quoted.txt", "--compare", "1,2");
const marked = differences.flatMap(({ first }) => first ?? []);
const theirUsers = ["t128", "t137", "t140", "t147"];
assert.deepEqual(marked.filter((id) => !theirUsers.includes(id)).sort(), ["t122", "t135"]);

assert.equal(view("2025-aarch64-combine-loop.txt").loops.length, 1);
console.log(`${files.length} dumps have the expected counts`);
