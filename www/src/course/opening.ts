// Finds the lessons among someone's files, has the engine check each, and keeps those that pass.

import { Engine, messageOf } from "../engine/engine";
import type { Cover } from "../engine/types";
import type { LessonFiles } from "../engine/worker";
import { fileText } from "../file-text";
import { withGlossary } from "./library";
import { claimSlug, keepLesson, OWN, type OwnLesson, ownLessons, reloadLessons, simplified } from "./own-lessons";
import type { PickedFile } from "./picked-files";

const MOST_MEBIBYTES = 1;

export type Outcome = { lesson: OwnLesson; isReplacement: boolean; isSaved: boolean } | { refusal: string };

/** A folder with a lesson.md, as it goes through being read and checked. */
interface Candidate {
  folder: string;
  /** Loose files are in no folder, and go by their title. */
  name?: string;
  lesson?: { files: LessonFiles; cover: Cover };
  refusal?: string;
}

/** A lesson replaces the one with the slug `replaced`, or else one with the same title. */
export async function openLessons(picked: PickedFile[], replaced?: string): Promise<Outcome[]> {
  const byPath = new Map(picked.map((file) => [file.path, file]));
  const folders = [...byPath.keys()].flatMap((path) => path.match(/^(|.*\/)lesson\.md$/)?.[1] ?? []);
  if (folders.length === 0) throw new Error("there is no file called lesson.md");
  if (replaced && folders.length > 1)
    throw new Error(`there are ${folders.length} lessons here, and only one can replace it`);
  folders.sort(new Intl.Collator("en", { numeric: true }).compare);
  const candidates = folders.map((folder): Candidate => ({ folder, name: folder.split("/").at(-2) }));
  await readAndCheck(candidates, byPath);
  return keepThosePassed(candidates, replaced);
}

async function readAndCheck(candidates: Candidate[], byPath: Map<string, PickedFile>) {
  // An engine of its own keeps a slow check from holding up the lessons.
  const engine = new Engine();
  async function forEachNotRefused(work: (candidate: Candidate) => Promise<void>) {
    for (const candidate of candidates.filter(({ refusal }) => !refusal)) {
      await work(candidate).catch((error) => {
        const subject = candidate.folder ? `“${candidate.folder.slice(0, -1)}”` : "The lesson";
        candidate.refusal = `${subject} was not opened: ${messageOf(error)}`;
      });
    }
  }

  await forEachNotRefused(async (candidate) => {
    const files = await readLesson(byPath, candidate.folder);
    const cover = await engine.call("cover", files);
    candidate.lesson = { files, cover };
    candidate.name ??= cover.title;
  });
  // How many screens each lesson has that these may link to.
  const neighbours = new Map<string, number | undefined>();
  for (const { slug, cover } of ownLessons.peek()) neighbours.set(slug.slice(OWN.length), cover.screens.length);
  for (const { name = "", lesson } of candidates) {
    neighbours.delete(simplified(name));
    neighbours.set(name, lesson?.cover.screens.length);
  }
  await forEachNotRefused(async ({ lesson }) => {
    if (lesson) await engine.call("checkLesson", await withGlossary(lesson.files), Object.fromEntries(neighbours));
  });
  engine.stop();
}

function keepThosePassed(candidates: Candidate[], replaced: string | undefined): Outcome[] {
  reloadLessons();
  const taken: string[] = [];
  const neighbours: Record<string, string> = {};
  const outcomes: Outcome[] = [];
  for (const { name = "", lesson, refusal = "" } of candidates) {
    if (refusal || !lesson) {
      outcomes.push({ refusal });
      continue;
    }
    const namesake = ownLessons
      .peek()
      .find((old) => old.cover.title === lesson.cover.title && !taken.includes(old.slug));
    const old = replaced ? ownLessons.peek().find(({ slug }) => slug === replaced) : namesake;
    const slug = old?.slug ?? claimSlug(name, taken);
    taken.push(slug);
    neighbours[simplified(name) || name] = slug;
    const kept = { ...lesson, slug, neighbours: old?.neighbours };
    outcomes.push({ lesson: kept, isReplacement: old !== undefined, isSaved: false });
  }
  // Only now does every lesson have its slug.
  for (const outcome of outcomes) {
    if ("refusal" in outcome) continue;
    outcome.lesson.neighbours = { ...outcome.lesson.neighbours, ...neighbours };
    outcome.isSaved = keepLesson(outcome.lesson);
  }
  return outcomes;
}

/** Takes lesson.md, the glossaries and the files whose names it quotes. Pictures and the like are never read. */
async function readLesson(byPath: Map<string, PickedFile>, folder: string): Promise<LessonFiles> {
  let room = MOST_MEBIBYTES << 20;
  const read = async (path: string) => {
    const file = byPath.get(path);
    if (!file) return "";
    room -= file.size;
    if (room < 0) throw new Error(`${path} takes it over the limit of ${MOST_MEBIBYTES} MiB.`);
    const text = await fileText(new Blob([(await file.read()) as BlobPart]));
    if (text.includes("\0")) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
    // The editor knows one kind of line end, and the engine's places must fit the editor's text.
    return text.replace(/\r\n?/g, "\n");
  };
  const lesson = await read(`${folder}lesson.md`);
  const beside = folder ? await read(folder.replace(/[^/]*\/$/, "glossary.md")) : "";
  const files: LessonFiles = {
    "lesson.md": lesson,
    "glossary.md": `${beside}\n\n${await read(`${folder}glossary.md`)}`,
  };
  for (const [, , name = ""] of lesson.matchAll(/=\s*(["'])(?:\.\/)*([^"'\n]+)\1/g)) {
    const path = folder + name.normalize();
    if (byPath.has(path) && !Object.hasOwn(files, name)) files[name] = await read(path);
  }
  return files;
}
