// The two panels of plain code: the finished assembly, and the DAG as LLVM would print it.

import { useMemo } from "preact/hooks";
import { useAssemblyMarks } from "../ask/assembly-marks";
import { selects } from "../ask/questions";
import { pointsAt } from "../stage/node-chip";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";

export function AssemblyPanel({ session }: { session: Session }) {
  const outline = session.compiled.value?.outline;
  const assembly = outline?.functions.every(({ problem }) => problem) ? "" : (outline?.assembly ?? "");
  const label = `${outline?.functions[session.view.value?.place.function ?? 0]?.name}:`;
  const lines = useMemo(() => {
    return assembly.split(/(?<=\n)/).map((line) => (
      <span
        class={line.startsWith("\t.") ? "directive" : line.startsWith("\t") ? "instruction" : "label"}
        data-focus={line.trim() === label}
      >
        {line}
      </span>
    ));
  }, [assembly, label]);
  const marks = useAssemblyMarks(session, lines);
  return (
    <Scroller label="Assembly" class="code assembly" follows={lines} toTop>
      {assembly ? <pre {...marks}>{lines}</pre> : <p class="aside">There is none until a function compiles.</p>}
    </Scroller>
  );
}

export function DagTextPanel({ session }: { session: Session }) {
  const figure = session.view.value?.figure;
  const graph = figure?.type === "graph" ? figure : undefined;
  const made = new Set(graph?.marks.new);
  return (
    <Scroller label="DAG text" class="code wrapped" follows={graph}>
      {graph ? (
        <pre>
          <span class="label">SelectionDAG has {graph.nodeCount} nodes:</span>
          {graph.lines.map(({ key, text }) => {
            const mark = made.has(key) ? "new" : key === graph.marks.subject ? "subject" : undefined;
            return (
              <div
                key={key}
                data-mark={mark}
                data-focus={mark !== undefined}
                {...selects(session, key)}
                {...pointsAt(session, key)}
              >
                {text}
              </div>
            );
          })}
        </pre>
      ) : (
        <p class="aside">A block has a DAG from build to sched.</p>
      )}
    </Scroller>
  );
}
