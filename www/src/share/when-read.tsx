import type { ComponentChildren } from "preact";
import { useAnswer } from "../engine/use-answer";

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
