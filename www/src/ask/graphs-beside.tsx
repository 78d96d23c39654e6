// Our DAG and LLVM's after one phase. Two graphs need the whole window.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Drawn, Phase, PhaseBeside } from "../engine/types";
import { GraphFigure } from "../figure/graph";
import { SharedZoom } from "../figure/shared-zoom";
import { Session } from "../stage/session";
import { Phases } from "../stage/transport";
import { useQuestion } from "./questions";

interface Props {
  session: Session;
  step: number;
  /** LLVM's log. */
  text: string;
  phases: PhaseBeside[];
  phase: Phase;
  /** Without a phase, it closes. */
  choose: (phase: Phase | undefined) => void;
}

export function GraphsBesideDialog({ session, step, text, phases, phase, choose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const graphs = useQuestion(session, phase, () => session.ask("graphsBesideLlvm", step, text, phase));
  // These compile nothing. They hold what is pointed at in each of the two graphs.
  const sessions = useMemo(() => [new Session(), new Session()] as const, []);
  const zoom = useMemo(() => new SharedZoom(), []);
  const figure = ({ title, graph }: Drawn, side: 0 | 1) => (
    <div class="figure">
      <p class="heading">{`${side === 0 ? "dagstep" : "LLVM"}: ${title}`}</p>
      {graph.hidden === 0 ? (
        <GraphFigure session={sessions[side]} graph={graph} layout={graph.layout} sharedZoom={zoom} />
      ) : (
        <div class="placard">
          <h2>This graph is too large to draw</h2>
        </div>
      )}
    </div>
  );
  return (
    <dialog
      ref={dialog}
      class="viewer graphs-beside"
      aria-label="Our DAG beside LLVM's"
      onClose={() => choose(undefined)}
      // The timeline behind must not move.
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div class="heading-bar">
        <Phases
          phases={phases.map((other, index) => ({ name: other.phase, step: index, isCurrent: other.phase === phase }))}
          goTo={(index) => choose(phases[index]?.phase)}
        />
        <p aria-live="polite">
          {graphs &&
            (graphs.comparison.differences.length === 0
              ? "Both have the same operations. Their operands and details may differ."
              : "The marked nodes are operations that only one side has.")}
        </p>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <div class="figures">
        {graphs && figure(graphs.sides[0], 0)}
        {graphs && figure(graphs.sides[1], 1)}
      </div>
    </dialog>
  );
}
