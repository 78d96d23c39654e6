import { useEffect } from "preact/hooks";
import { glossaryText } from "../course/library";
import { ownLessons } from "../course/own-lessons";
import { librarian } from "../engine/engine";
import type { Term } from "../engine/types";
import { useAnswer } from "../engine/use-answer";
import { ProseText } from "../lesson/prose";
import { useTitle } from "../masthead";
import { restoreScroll } from "../visits";
import { Missing } from "./missing";

/** The course's terms, and those that a teacher's lessons add, since their entries link here too. */
async function allTerms(): Promise<Term[]> {
  const course = await glossaryText();
  const own = ownLessons.peek().map(({ files }) => files["glossary.md"] ?? "");
  // An entry that no screen uses has never been checked.
  return librarian.call("glossary", [...own, course].join("\n\n")).catch(() => librarian.call("glossary", course));
}

/** `sought` is the term that the address names. */
export function GlossaryPage({ sought }: { sought: string }) {
  useTitle("Glossary");
  const { value: terms, error } = useAnswer("", allTerms);
  useEffect(() => {
    const isReturn = restoreScroll();
    document.getElementById(`term-${encodeURI(sought)}`)?.focus({ preventScroll: isReturn });
  }, [terms, sought]);
  if (error) return <Missing>{error}</Missing>;
  return (
    <main class="glossary" aria-busy={!terms}>
      <h1>Glossary</h1>
      <dl>
        {terms?.map(({ term, definition }) => (
          <div key={term} id={`term-${encodeURI(term)}`} tabIndex={-1}>
            <dt>{term}</dt>
            <dd>
              <ProseText prose={definition} />
            </dd>
          </div>
        ))}
      </dl>
    </main>
  );
}
