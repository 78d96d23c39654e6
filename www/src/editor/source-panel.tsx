import { useLayoutEffect, useRef } from "preact/hooks";
import { ProblemText } from "../panels/problems";
import { Quoted } from "../quoted";
import type { Session } from "../stage/session";
import { Editor } from "./editor";

/** The editor, and below it whatever the compiler has to say about the text. */
export function SourcePanel({ session }: { session: Session }) {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(null);
  useLayoutEffect(() => {
    if (holder.current) editor.current = new Editor(holder.current, session);
    return () => editor.current?.destroy();
  }, [session]);
  const outline = session.compiled.value?.outline;
  return (
    <>
      <div class="editor" ref={holder} />
      <div class="problems" role="alert">
        {outline?.problems.map((problem) => (
          <button type="button" onClick={() => problem.place && editor.current?.select(problem.place)}>
            <ProblemText problem={problem} />
          </button>
        ))}
      </div>
      {outline?.notes.map((note) => (
        <p class="notice">
          Note: <Quoted text={note} />
        </p>
      ))}
    </>
  );
}
