// What the figure says of a compile that is slow, was cancelled, or broke the compiler.

import { useEffect, useState } from "preact/hooks";
import { librarian } from "../engine/engine";
import { useAnswer } from "../engine/use-answer";
import { Copyable } from "../share/copy";
import { addressOf } from "../share/share";
import type { Session } from "../stage/session";

/** Most compiles are over sooner, and should cause no flicker. */
const PATIENCE_MS = 700;

/** Whether `task` has stayed the same for long enough to say that it is slow. */
export function usePatience(task: object): boolean {
  const [slowTask, setSlowTask] = useState<object>();
  useEffect(() => {
    const timer = setTimeout(() => setSlowTask(task), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [task]);
  return slowTask === task;
}

export function CompileProgress({ session }: { session: Session }) {
  const isSlow = usePatience(session.request.value);

  if (!isSlow) return null;
  const { done = 0, all = 0 } = session.progress.value ?? {};
  return (
    <div class="compiling floating">
      <span>{all > 1 ? `Compiling function ${done + 1} of ${all}` : "Compiling…"}</span>
      {all > 1 ? <progress aria-label="Compiling" value={done} max={all} /> : <progress aria-label="Compiling" />}
      <button type="button" onClick={() => session.cancel()}>
        Cancel
      </button>
    </div>
  );
}

export function Cancelled({ session }: { session: Session }) {
  return (
    <div class="placard" role="status">
      <h2>The compile was cancelled</h2>
      <p>Your text is as you left it. The next change to it starts another.</p>
      <button type="button" onClick={() => session.change({})}>
        Compile again
      </button>
    </div>
  );
}

export function Failure({ session, reason }: { session: Session; reason: string }) {
  const work = session.work();
  const link = useAnswer(JSON.stringify(work), () => librarian.call("writeLink", work));
  return (
    <div class="placard" role="alert">
      <h2>The compiler stopped unexpectedly</h2>
      <p>This is not your fault, and your text is safe. The next change to it starts a fresh compiler.</p>
      <code>{reason}</code>
      <button type="button" onClick={() => session.change({})}>
        Try again
      </button>
      {link.value && (
        <>
          <p>For a bug report, this link holds your text, your settings and the last step that you saw.</p>
          <Copyable label="Link that reproduces it" text={addressOf("sandbox", link.value)} />
        </>
      )}
      {link.error && <p>There is no link for a bug report: {link.error}.</p>}
    </div>
  );
}
