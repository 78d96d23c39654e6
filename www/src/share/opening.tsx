// Works out what a page opens with: a link's work, the learner's own, or the first example.

import type { ComponentChildren } from "preact";
import { librarian } from "../engine/engine";
import type { Work } from "../engine/types";
import { useAnswer } from "../engine/use-answer";
import { FIRST_EXAMPLE } from "../examples";
import { FIRST_COMBINE, newRequest } from "../stage/session";
import { type Entry, load, loadText, setAside } from "../storage";

export interface Opening {
  work: Work;
  /** The link that the work came from. If there is none, the work is the learner's own. */
  link?: string;
  /** The learner's own work from before they last opened an example, a file or a link in its place. */
  earlier?: Work;
  notices: string[];
}

async function readEntry(entry: Entry, notices: string[]): Promise<Work | undefined> {
  const text = loadText(entry);
  if (text === null) return undefined;
  const read = await librarian.call("readSaved", text);
  if ("Ok" in read) return read.Ok;
  setAside(entry);
  // Only this entry is written at every visit, so the others would be reported for ever.
  if (entry === "sandbox") notices.push(`Your saved work ${read.Err}. It is set aside, and this is an example.`);
  return undefined;
}

export async function openWork(link: string | undefined): Promise<Opening> {
  const notices: string[] = [];
  if (link) {
    const read = await librarian.call("readLink", link);
    if ("Ok" in read) {
      const changed = load("link").link === link ? await readEntry("link", notices) : undefined;
      return { work: changed ?? read.Ok, link, notices };
    }
    notices.push(`The link ${read.Err}, so it was not opened. This is your own sandbox, as you left it.`);
  }
  const work = (await readEntry("sandbox", notices)) ?? { request: newRequest(FIRST_EXAMPLE), anchor: FIRST_COMBINE };
  return { work, earlier: await readEntry("earlier", notices), notices };
}

export const ownWork = () => readEntry("sandbox", []);

/** The engine reads links and saved work, so a page that has either must wait for it. */
export function WhenRead<T>({ read, children }: { read: () => Promise<T>; children: (value: T) => ComponentChildren }) {
  const { value, error } = useAnswer("", read);
  if (value !== undefined) return <>{children(value)}</>;
  return (
    <main class="placard" aria-busy={!error}>
      <h1>{error ? "The compiler did not start" : "Starting the compiler…"}</h1>
      {error && (
        <>
          <p role="alert">Your work is safe, but {error}.</p>
          <button type="button" onClick={() => location.reload()}>
            Try again
          </button>
        </>
      )}
    </main>
  );
}
