// Under the editor of C or C++: how Clang is getting on, and why the IR may be older than the text.

import file from "virtual:clang";
import type { ComponentChildren } from "preact";
import { usePatience } from "../figure/mishaps";
import type { Session } from "../stage/session";
import { type FrontEnd, MOST_SECONDS } from "./front-end";

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

export function ClangStatus({ session, frontEnd }: { session: Session; frontEnd: FrontEnd }) {
  const status = frontEnd.status.value;
  const program = session.program.value;
  const isSlow = usePatience(status);
  const isExplained = session.isAwaitingClang.value || frontEnd.diagnostics.value.text === program?.text;
  const offer = (label: string) => (
    <button type="button" onClick={() => frontEnd.compile()}>
      {label}
    </button>
  );
  const waiting = (text: ComponentChildren, done?: number) => (
    <>
      <span>{text}</span>
      {done === undefined ? <progress aria-label="Clang" /> : <progress aria-label="Fetching Clang" value={done} />}
      <button type="button" onClick={() => frontEnd.cancel()}>
        Cancel
      </button>
    </>
  );
  const content = () => {
    if (!file) return <Absent />;
    switch (status.type) {
      case "fetching":
        return waiting(
          <>
            Fetching Clang, {megabytes(file.bytes)} MB. It stays in this browser, and then works offline.{" "}
            <a href={file.licences} target="_blank" rel="noopener">
              Its licences
            </a>
          </>,
          status.bytes / file.bytes,
        );
      case "starting":
        return waiting("Starting Clang…");
      case "compiling":
        return isSlow && waiting("Clang is compiling…");
      case "cancelled":
        return [<span>Clang was cancelled. Your text is as you left it.</span>, offer("Try again")];
      case "overtime":
        return [<span>Clang was stopped after {MOST_SECONDS} seconds. Your text is safe.</span>, offer("Try again")];
      case "crashed":
        return [<span>Clang stopped unexpectedly ({status.reason}). Your text is safe.</span>, offer("Try again")];
      case "unfetched":
        return [<span>Clang could not be fetched or started ({status.reason}).</span>, offer("Try again")];
      case "idle":
        if (program?.triple !== null || isExplained) return null;
        return [
          <span>This text has not been compiled. Clang is a download of {megabytes(file.bytes)} MB, once.</span>,
          offer("Compile it"),
        ];
    }
  };
  return (
    <div class="clang-status notice" role="status">
      {content() || null}
    </div>
  );
}

function Absent() {
  return (
    <span>
      This single file has no room for Clang, so it cannot compile C or C++. The whole site has it: use a hosted copy,
      or serve <code>dagstep-site.zip</code>. Or run your own Clang, and paste the IR. <a href="#/manual/c">How</a>
    </span>
  );
}
