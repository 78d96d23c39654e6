import { useEffect, useRef, useState } from "preact/hooks";
import { inspect } from "../ask/questions";
import { lessonFiles } from "../course/library";
import { markReached, markSolved } from "../course/progress";
import { librarian, messageOf } from "../engine/engine";
import type { ExerciseAnswer, Screen } from "../engine/types";
import { useAnswer } from "../engine/use-answer";
import { Controls } from "../lesson/controls";
import { type Attempt, ExerciseCard } from "../lesson/exercise";
import { Pager } from "../lesson/pager";
import { lessonPanels } from "../lesson/panels";
import { Names, ProseText } from "../lesson/prose";
import { isOwn, type Opened, useScene } from "../lesson/scene";
import { useTitle } from "../masthead";
import { isNarrow } from "../media";
import { Scroller } from "../stage/scroller";
import { type Session, useSession } from "../stage/session";
import { Stage } from "../stage/stage";
import { Missing } from "./missing";

export function LessonPage({ slug, screenNumber }: { slug: string; screenNumber: number }) {
  const { value, error } = useAnswer(`${screenNumber}`, async (): Promise<Opened> => {
    const files = await lessonFiles(slug);
    const cover = await librarian.call("cover", files);
    const index = cover.screens[screenNumber - 1] === undefined ? 0 : screenNumber - 1;
    return { slug, files, cover, index, screen: await librarian.call("screen", files, index) };
  });
  if (error) return <Missing>{error}</Missing>;
  return value ? <LessonStage {...value} /> : <main class="placard">Starting the compiler…</main>;
}

function LessonStage(opened: Opened) {
  const { slug, cover, index, screen } = opened;
  useTitle(`${screen.title} · ${cover.title}`);
  const session = useSession();
  const { isOriginal, nodes } = useScene(session, opened);
  const [attempt, submit] = useAttempts(session, opened);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    markReached(slug, screen.title);
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [slug, screen]);

  const task = isOriginal ? screen.exercise?.task.type : undefined;
  const selected = session.selected.value;
  useEffect(() => {
    if (task === "edge" && selected && "user" in selected) void submit({ edge: selected });
  }, [selected]);
  const onPick = (node: number) => (task === "pick" ? submit({ node }) : inspect(session, { node }));

  const text = (
    <Names.Provider value={{ nodes, session }}>
      <Scroller key={index} label="Lesson text" class="prose">
        <h2 ref={heading} tabIndex={-1}>
          {screen.title}
        </h2>
        <ProseText prose={screen.prose} />
        <Controls session={session} controls={screen.controls} />
        {screen.exercise && (
          <ExerciseCard
            session={session}
            exercise={screen.exercise}
            attempt={attempt}
            isOriginal={isOriginal}
            onAnswer={submit}
          />
        )}
      </Scroller>
      <Pager slug={slug} titles={cover.screens} index={index} />
    </Names.Provider>
  );
  return (
    <Stage
      title={cover.title}
      session={session}
      panels={[
        { id: `lesson-${index}`, title: isNarrow.value ? "Lesson" : cover.title, area: "left", content: text },
        ...lessonPanels(session, screen.panels),
      ]}
      steps={screen.panels.includes("steps")}
      onPick={task === "pick" || screen.panels.includes("inspector") ? onPick : undefined}
      tools={<Wandering session={session} screen={screen} isOriginal={isOriginal} />}
    />
  );
}

/** The latest answer to this screen's exercise, and the means to give another. */
function useAttempts(session: Session, { slug, files, index, screen }: Opened) {
  const [attempts, setAttempts] = useState<Record<number, Attempt>>({});
  const shownIndex = useRef(index);
  shownIndex.current = index;
  async function submit(answer: ExerciseAnswer, isGivenAway = false) {
    const record = (attempt: Attempt) => setAttempts((attempts) => ({ ...attempts, [index]: attempt }));
    const request = session.request.peek();
    record({ answer });
    const verdict = await librarian
      .call("judge", files, index, answer)
      .catch((error) => ({ reason: [`That could not be judged: ${messageOf(error)}.`], proof: null }));
    record({ answer, verdict });
    if (verdict.proof === null) return;
    if (!isGivenAway) markSolved(slug, screen.title);
    // The learner may have turned the page meanwhile, or typed on.
    if (shownIndex.current !== index || session.request.peek() !== request) return;
    if ("request" in answer) session.open(answer.request, verdict.proof);
    else if (isOwn(screen, request)) session.move({ to: verdict.proof });
  }
  return [attempts[index], submit] as const;
}

/** The ways back to the lesson's moment, and out to the whole sandbox. */
function Wandering({ session, screen, isOriginal }: { session: Session; screen: Screen; isOriginal: boolean }) {
  const hasWandered = !session.isCompiling.value && (!isOriginal || session.view.value?.place.step !== screen.step);
  const [failure, setFailure] = useState<string>();
  const explore = () =>
    librarian.call("writeLink", session.work()).then(
      (link) => location.assign(`#/sandbox/${link}`),
      (error) => setFailure(`This ${messageOf(error)}.`),
    );
  return (
    <div class="wandering">
      {failure && <small role="alert">{failure}</small>}
      {hasWandered && (
        <button type="button" onClick={() => session.open(screen.request, screen.step)}>
          {isOriginal ? "Back to the lesson’s step" : "Undo my changes"}
        </button>
      )}
      <button type="button" class="quiet" title="Explore this moment with every panel" onClick={explore}>
        Open in the sandbox
      </button>
    </div>
  );
}
