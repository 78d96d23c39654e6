// The two panels of plain code: the finished assembly, and the DAG as LLVM would print it.

import { useMemo } from "preact/hooks";
import { pointsAt } from "../stage/node-chip";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";

export function AssemblyPanel({ session }: { session: Session }) {
  const outline = session.compiled.value?.outline;
  const assembly = outline?.functions.every(({ problem }) => problem) ? "" : (outline?.assembly ?? "");
  const label = `${outline?.functions[session.view.value?.place.function ?? 0]?.name}:`;
  const lines = useMemo(() => {
    // Lines of one sort share an element, which keeps a long module light.
    const runs = assembly.match(/(?:^\t\..*\n)+|(?:^\t[^.].*\n)+|.*\n/gm) ?? [];
    return runs.map((run) => (
      <span
        class={run.startsWith("\t.") ? "directive" : run.startsWith("\t") ? "instruction" : "label"}
        data-focus={run.trim() === label}
      >
        {run}
      </span>
    ));
  }, [assembly, label]);
  return (
    <Scroller label="Assembly" class="code assembly" follows={lines} toTop>
      {assembly ? <pre>{lines}</pre> : <p class="aside">There is none until a function compiles.</p>}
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
              <div key={key} data-mark={mark} data-focus={mark !== undefined} {...pointsAt(session, key)}>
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
