import { type Signal, useSignal, useSignalEffect } from "@preact/signals";
import { withAskingPanels } from "../ask";
import { inspect } from "../ask/questions";
import type { Anchor, Request, TargetName } from "../engine/types";
import { EXAMPLES, FIRST_EXAMPLE } from "../examples";
import { useTitle } from "../masthead";
import { standardPanels } from "../panels";
import { runPanel } from "../run";
import type { Panel } from "../stage/panel-group";
import { FIRST_COMBINE, newRequest, type Session, useSession } from "../stage/session";
import { Stage } from "../stage/stage";
import { cannotSave, load, save } from "../storage";
import { TARGETS } from "../targets";

interface Saved {
  request: Request;
  anchor: Anchor;
  /** The last source that was not an example, so that looking at one loses nothing. */
  ownText: string;
}

function loadSandbox(): Saved {
  const { request, anchor, ownText } = load("sandbox") as Partial<Saved>;
  return {
    request: {
      ...newRequest(typeof request?.source === "string" ? request.source : FIRST_EXAMPLE),
      target: request && Object.hasOwn(TARGETS, request.target) ? request.target : "thumb1",
      switches: { ...request?.switches },
    },
    anchor: anchor ?? FIRST_COMBINE,
    ownText: typeof ownText === "string" ? ownText : "",
  };
}

export function Sandbox() {
  useTitle("Sandbox");
  const ownText = useSignal("");
  const session = useSession((session) => {
    const saved = loadSandbox();
    session.canSelect = true;
    ownText.value = saved.ownText;
    session.open(saved.request, saved.anchor);
  });
  useSignalEffect(() => {
    const request = session.request.value;
    if (request.source && !EXAMPLES.some(({ source }) => source === request.source)) ownText.value = request.source;
    const anchor = session.view.value?.place.anchor ?? loadSandbox().anchor;
    save("sandbox", { request, anchor, ownText: ownText.peek() } satisfies Saved);
  });

  const { source, ...others } = standardPanels(session);
  const panels: Panel[] = [
    {
      ...source,
      area: "left",
      content: (
        <>
          <SourceBar session={session} ownText={ownText} />
          {source.content}
          {cannotSave.value && <p class="notice">This browser cannot save your text, so a reload would lose it.</p>}
        </>
      ),
    },
    ...Object.values(others),
    runPanel(session),
  ];
  return (
    <Stage
      title="Sandbox"
      session={session}
      panels={withAskingPanels(session, panels)}
      onPick={(node) => inspect(session, { node })}
      steps
      tools={<Stopwatch session={session} />}
    />
  );
}

function SourceBar({ session, ownText }: { session: Session; ownText: Signal<string> }) {
  const request = session.request.value;
  const open = (index: number) =>
    session.open({ ...request, source: EXAMPLES[index]?.source ?? ownText.value }, FIRST_COMBINE);
  const shown = EXAMPLES.findIndex(({ source }) => source === request.source);
  return (
    <div class="bar">
      <select aria-label="Example" value={shown} onChange={(event) => open(Number(event.currentTarget.value))}>
        {(ownText.value || shown < 0) && <option value={-1}>Your own text</option>}
        {EXAMPLES.map(({ title }, index) => (
          <option key={title} value={index}>
            {title}
          </option>
        ))}
      </select>
      <TargetChoice session={session} />
    </div>
  );
}

function TargetChoice({ session }: { session: Session }) {
  return (
    <select
      aria-label="Target"
      value={session.request.value.target}
      onChange={(event) => session.change({ target: event.currentTarget.value as TargetName })}
    >
      {Object.entries(TARGETS).map(([target, title]) => (
        <option key={target} value={target}>
          {title}
        </option>
      ))}
    </select>
  );
}

function Stopwatch({ session }: { session: Session }) {
  const milliseconds = Math.ceil(session.compiled.value?.milliseconds ?? 0);
  if (session.isCompiling.value) return <small>compiling…</small>;
  return session.view.value && <small title="How long the whole compile took">{milliseconds} ms</small>;
}
