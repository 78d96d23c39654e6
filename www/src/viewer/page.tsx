// `#/viewer`: dumps and logs from real LLVM, in the sandbox's frame.

import { useEffect } from "preact/hooks";
import type { Drawn, Frame, LoggedSchedule, Waypoint } from "../engine/types";
import { GraphFigure } from "../figure/graph";
import { useFileDrops } from "../file-drops";
import { useTitle } from "../masthead";
import { isNarrow } from "../media";
import { Quoted } from "../quoted";
import { type Panel, PanelGroup } from "../stage/panel-group";
import { Scroller } from "../stage/scroller";
import { MyWork } from "../work/my-work";
import { Notices } from "../work/notices";
import { Differences, UnreadLines } from "./findings";
import { DumpInput, EXAMPLES, openFile } from "./input";
import { Inspector } from "./inspector";
import { DagText, DumpSearch } from "./text";
import { DumpTimeline } from "./timeline";
import { Units } from "./units";
import { theViewer, type Viewer } from "./viewer";
import { Gloss, LessonLink, Words } from "./words";

export function ViewerPage() {
  useTitle("Viewer");
  const viewer = theViewer();
  useFileDrops(({ files: [file] }) => file && openFile(viewer, file));
  const frame = viewer.frame.value;
  const contents = viewer.contents.value;
  const unread = contents?.unreadCount ?? 0;
  const panel = (id: string, title: string, area: Panel["area"], content: Panel["content"]) => ({
    id,
    title,
    area,
    content,
  });
  const panels = [
    panel("source", "Source", "upper", <DumpInput viewer={viewer} />),
    frame?.schedule &&
      panel("scheduler", "Scheduler", "lower", <Scheduler viewer={viewer} schedule={frame.schedule} />),
    frame && panel("text", "DAG text", "lower", <DagText viewer={viewer} frame={frame} />),
    frame && panel("inspector", "Inspector", "lower", <Inspector viewer={viewer} frame={frame} />),
    frame?.comparison && panel("differences", "Differences", "lower", <Differences viewer={viewer} frame={frame} />),
    unread > 0 && panel("unread", `Not read (${unread})`, "upper", <UnreadLines viewer={viewer} count={unread} />),
  ].filter((shown) => !!shown);
  const group = (area: string) => (
    <PanelGroup
      area={area}
      panels={panels.filter((it) => area === "all" || it.area === area)}
      raised={viewer.sessions[0].raised}
    />
  );
  const side = (
    <div class="side" key="side">
      {isNarrow.value ? group("all") : group("upper")}
      {!isNarrow.value && group("lower")}
      {frame && <Gloss viewer={viewer} />}
    </div>
  );
  const centre = (
    <div class="centre" key="centre">
      {frame && <Whereabouts viewer={viewer} frame={frame} />}
      <Figures viewer={viewer} />
      {frame && <Caption viewer={viewer} frame={frame} />}
    </div>
  );
  const isBusy = viewer.isStarting.value || viewer.progress.value !== undefined || viewer.isMoving.value;
  return (
    <>
      <Notices keeper={viewer.keeper} />
      <main class="stage viewer" aria-busy={isBusy}>
        <h1 class="unseen">Viewer</h1>
        {!isNarrow.value && (
          <div class="handing-on">
            <MyWork keeper={viewer.keeper} />
          </div>
        )}
        {isNarrow.value ? [centre, side] : [side, centre]}
        {frame && contents && contents.stopCount > 1 && (
          <DumpTimeline viewer={viewer} contents={contents} frame={frame} />
        )}
      </main>
    </>
  );
}

function Scheduler({ viewer, schedule }: { viewer: Viewer; schedule: LoggedSchedule }) {
  useEffect(() => viewer.raise("scheduler"), [viewer]);
  return <Units session={viewer.sessions[0]} schedule={schedule} />;
}

function Whereabouts({ viewer, frame }: { viewer: Viewer; frame: Frame }) {
  const against = viewer.against.value;
  const { nearby, blocks } = frame.place;
  const others = against && !nearby.some(({ stop }) => stop === against.stop) ? [against, ...nearby] : nearby;
  const choice = (label: string, places: Waypoint[]) =>
    places.some(({ name }) => name !== "(no name)") && (
      <select
        aria-label={label}
        value={places.findLast(({ stop }) => stop <= frame.stop)?.stop}
        onChange={(event) => viewer.go(Number(event.currentTarget.value))}
      >
        {places.map(option)}
      </select>
    );
  return (
    <div class="bar">
      <div class="whereabouts">
        {choice("Function", viewer.contents.value?.functions ?? [])}
        {choice("Block", blocks)}
        <span class="purpose">{frame.drawn.title}</span>
      </div>
      {(viewer.contents.value?.dags.length ?? 0) > 1 && (
        <select
          class="against"
          aria-label="Compare with"
          value={against?.stop ?? -1}
          onChange={(event) =>
            viewer.compareWith(others.find(({ stop }) => stop === Number(event.currentTarget.value)))
          }
        >
          <option value={-1}>{against ? "Stop comparing" : "Compare with…"}</option>
          {others.map(option)}
        </select>
      )}
    </div>
  );
}

const option = ({ name, stop }: Waypoint) => (
  <option key={stop} value={stop}>
    {name}
  </option>
);

function Figures({ viewer }: { viewer: Viewer }) {
  const [frame, progress, problem] = [viewer.frame.value, viewer.progress.value, viewer.problem.value];
  if (progress !== undefined && (!frame || viewer.longText.value)) {
    return (
      <div class="figure">
        <div class="placard">
          <h2>Reading…</h2>
          <progress aria-label="Reading" value={progress} />
        </div>
      </div>
    );
  }
  if (!frame && viewer.isStarting.value) return <div class="figure" />;
  if (!frame) return <div class="figure">{problem ? <Refusal problem={problem} /> : <Welcome viewer={viewer} />}</div>;
  const inspect = (key: number) => {
    viewer.picked.value = key;
    viewer.raise("inspector");
  };
  const figure = ({ title, graph }: Drawn, side: 0 | 1) => (
    <div class="figure" data-error={side === 0 && frame.causes.length > 0 && !frame.other}>
      {frame.other && <p class="heading">{`${side === 0 ? "First" : "Second"}: ${title}`}</p>}
      {!frame.other && graph.nodeCount > 0 && <DumpSearch viewer={viewer} frame={frame} />}
      {graph.nodeCount === 0 ? (
        <div class="placard">
          <p>The text prints no node here, so there is no graph to draw.</p>
        </div>
      ) : graph.hidden === 0 ? (
        <GraphFigure
          session={viewer.sessions[side]}
          graph={graph}
          layout={graph.layout}
          ringed={side === 0 ? viewer.picked.value : undefined}
          sharedZoom={viewer.zoom}
          onPick={side === 0 ? inspect : undefined}
        />
      ) : (
        <div class="placard">
          <h2>This graph is too large to draw</h2>
          <p>
            You can still search its {graph.nodeCount} nodes, read them under “DAG text”, and follow their edges in the
            inspector.
          </p>
        </div>
      )}
    </div>
  );
  return (
    <div class="figures">
      {figure(frame.drawn, 0)}
      {frame.other && figure(frame.other, 1)}
    </div>
  );
}

function Refusal({ problem }: { problem: string }) {
  const sentences = problem.split("\n").filter(Boolean);
  return (
    <div class="placard" role="alert">
      <h2>There is nothing to draw</h2>
      {sentences.map((text) => (
        <p key={text}>
          <Quoted text={`${text.charAt(0).toUpperCase()}${text.slice(1)}.`} />
        </p>
      ))}
    </div>
  );
}

function Welcome({ viewer }: { viewer: Viewer }) {
  return (
    <div class="placard">
      <h2>Read a dump from real LLVM</h2>
      <p>
        Paste a DAG, a “Cannot select” error or a whole <code class="option">-debug-only=isel,dagcombine</code> log, for
        any target. Quoting and wrapped lines do no harm. Nothing leaves this tab.
      </p>
      <p class="examples">
        {EXAMPLES.map(({ title, text }) => (
          <button key={title} type="button" onClick={() => viewer.open(text)}>
            {title}
          </button>
        ))}
      </p>
      <LessonLink slug="reading-real-llvm" />
    </div>
  );
}

function Caption({ viewer, frame }: { viewer: Viewer; frame: Frame }) {
  const loops = viewer.contents.value?.loops ?? [];
  const loop = loops.find(({ lastStop }) => lastStop >= frame.stop) ?? loops.at(-1);
  return (
    <Scroller label="Explanation" class="caption">
      {loop && (
        <p class="notice">
          <Quoted text={loop.message} />{" "}
          <button type="button" class="chip" onClick={() => viewer.go(loop.firstStop)}>
            line {loop.line}
          </button>
        </p>
      )}
      <p aria-live="polite">
        <Quoted text={frame.summary} />
      </p>
      {frame.causes.length > 0 && (
        <>
          <p class="evidence">The usual causes:</p>
          <ul class="causes" aria-label="Usual causes">
            {frame.causes.map((cause) => (
              <li key={cause}>
                <Quoted text={cause} />
              </li>
            ))}
          </ul>
          <LessonLink slug="cannot-select" />
        </>
      )}
      {frame.trace.map((line) => (
        <Words viewer={viewer} frame={frame} line={line} isTabbable />
      ))}
    </Scroller>
  );
}
