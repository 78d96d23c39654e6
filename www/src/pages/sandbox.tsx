import { Fragment } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { askingPanels } from "../ask";
import { inspect } from "../ask/questions";
import { useFileDrops } from "../file-drops";
import { useTitle } from "../masthead";
import { standardPanels } from "../panels";
import { runPanel } from "../run";
import { Export } from "../share/export";
import { Share } from "../share/share";
import { WhenRead } from "../share/when-read";
import { openFile } from "../source/files";
import { LinkNotice } from "../source/link-notice";
import { SandboxWork } from "../source/sandbox-work";
import { SourceBar } from "../source/source-bar";
import type { Panel } from "../stage/panel-group";
import { type Session, useSession } from "../stage/session";
import { Stage } from "../stage/stage";
import { MyWork } from "../work/my-work";
import { Notices } from "../work/notices";

export function Sandbox({ link }: { link: string }) {
  useTitle("Sandbox");
  const session = useSession((session) => {
    session.canSelect = true;
  });
  const work = useMemo(() => new SandboxWork(session), [session]);
  useEffect(() => () => work.close(), [work]);
  const start = () => work.start(link).then(() => work);
  return <WhenRead read={start}>{() => <Workbench session={session} work={work} />}</WhenRead>;
}

function Workbench({ session, work }: { session: Session; work: SandboxWork }) {
  const { keeper } = work;
  // Each piece gets new editors, so that undoing never brings in the text of another.
  const afresh = (content: Panel["content"]) => <Fragment key={keeper.openings.value}>{content}</Fragment>;
  useFileDrops(({ files: [file] }) => file && openFile(session, keeper, file));

  const { source, ...others } = standardPanels(session);
  const panels: Panel[] = [
    {
      ...source,
      area: "left",
      content: (
        <>
          <SourceBar session={session} keeper={keeper} />
          {afresh(source.content)}
          <LeftOut session={session} />
        </>
      ),
    },
    ...Object.values(others),
    runPanel(session),
    ...askingPanels(session).map((panel) => ({ ...panel, content: afresh(panel.content) })),
  ];
  const tools = (
    <>
      <Stopwatch session={session} />
      <div class="handing-on">
        <MyWork keeper={keeper} />
        <Export session={session} />
        <Share session={session} />
      </div>
    </>
  );
  return (
    <>
      <Notices keeper={keeper}>
        <LinkNotice work={work} />
      </Notices>
      <Stage
        title="Sandbox"
        session={session}
        panels={panels}
        onPick={(node) => inspect(session, { node })}
        steps
        explores
        tools={tools}
      />
    </>
  );
}

/** A fault in one function does not stop the others, so the figure may be showing one that the error is not about. */
function LeftOut({ session }: { session: Session }) {
  const functions = session.compiled.value?.outline.functions ?? [];
  const [first, ...others] = functions.filter(({ problem }) => problem);
  if (!first || others.length + 1 === functions.length) return null;
  return (
    <p class="notice">
      <code>@{first.name}</code> {others.length > 0 ? `and ${others.length} more are` : "is"} left out of the assembly.
      The rest compiles.
    </p>
  );
}

function Stopwatch({ session }: { session: Session }) {
  const milliseconds = Math.ceil(session.compiled.value?.milliseconds ?? 0);
  if (session.isCompiling.value) return <small>compiling…</small>;
  return session.view.value && <small title="How long the whole compile took">{milliseconds} ms</small>;
}
