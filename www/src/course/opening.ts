// Finds the lessons among someone's files, has the engine check each, and keeps those that pass.

import { Engine, messageOf } from "../engine/engine";
import type { LessonFiles } from "../engine/worker";
import { fileText } from "../file-text";
import { withGlossary } from "./library";
import { keepLesson, OWN, type OwnLesson, ownLessons } from "./own-lessons";
import type { PickedFile } from "./picked-files";

const MOST_MEBIBYTES = 1;

export type Outcome = { lesson: OwnLesson; isReplacement: boolean; isSaved: boolean } | { refusal: string };

/** A lesson replaces the one with the slug `replaced`, or else one with the same title. */
export async function* openLessons(picked: PickedFile[], replaced?: string): AsyncGenerator<Outcome> {
  const byPath = new Map(picked.map((file) => [file.path, file]));
  const folders = [...byPath.keys()].flatMap((path) => path.match(/^(|.*\/)lesson\.md$/)?.[1] ?? []);
  if (folders.length === 0) throw new Error("there is no file called lesson.md");
  if (replaced && folders.length > 1)
    throw new Error(`there are ${folders.length} lessons here, and only one can replace it`);
  const opened = new Set<string>();
  // An engine of its own keeps a slow check from holding up the lessons.
  const engine = new Engine();
  try {
    for (const folder of folders.sort(new Intl.Collator("en", { numeric: true }).compare)) {
      try {
        const files = await readLesson(byPath, folder);
        const whole = await withGlossary(files);
        await engine.call("checkLesson", whole, {});
        const cover = await engine.call("cover", whole);
        const namesake = ownLessons.peek().find((old) => old.cover.title === cover.title && !opened.has(old.slug));
        const oldSlug = replaced ?? namesake?.slug;
        const lesson = { slug: oldSlug ?? newSlug(folder.split("/").at(-2) ?? cover.title), cover, files };
        opened.add(lesson.slug);
        yield { lesson, isReplacement: oldSlug !== undefined, isSaved: keepLesson(lesson) };
      } catch (error) {
        yield { refusal: `${folder ? `“${folder.slice(0, -1)}”` : "The lesson"} was not opened: ${messageOf(error)}` };
      }
    }
  } finally {
    engine.stop();
  }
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
  for (const [, , name = ""] of lesson.matchAll(/=\s*(["'])([^"'/\n]+)\1/g)) {
    const path = folder + name.normalize();
    if (byPath.has(path) && !Object.hasOwn(files, name)) files[name] = await read(path);
  }
  return files;
}

function newSlug(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ["lesson"];
  const stem = OWN + words.join("-");
  let slug = stem;
  for (let count = 2; ownLessons.peek().some((lesson) => lesson.slug === slug); count++) slug = `${stem}-${count}`;
  return slug;
}
