// The finished assembly. An instruction can be selected, and those that the selection became light up.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { inspect } from "../ask/questions";
import type { AssemblySection } from "../engine/types";
import { reveal, Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { holdsLine, shownLines } from "./code-lines";
import { pickable, picksLines } from "./picking";

const FEW_SECTIONS = 10;

export function AssemblyPanel({ session }: { session: Session }) {
  const sections = session.compiled.value?.outline.sections;
  const shownFunction = session.view.value?.place.function ?? 0;
  const current = sections?.find((section) => section.function === shownFunction);
  // A long module is drawn once. Only the sections that gain or lose a mark are drawn again.
  const lit = session.lit.value?.instructions;
  const drawn = useMemo(() => {
    return sections?.map((section) => (
      <Section
        section={section}
        isCurrent={section === current}
        lit={lit?.some((number) => holdsLine(section, number)) ? lit : undefined}
        session={session}
      />
    ));
  }, [sections, current, lit]);

  const code = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => reveal(code.current?.querySelector(".lit")), [lit]);
  return (
    <Scroller label="Assembly" class="code assembly" follows={current} toTop>
      {sections?.length ? (
        <pre
          ref={code}
          data-long={sections.length > FEW_SECTIONS}
          {...picksLines((instruction) => inspect(session, { instruction }))}
        >
          {drawn}
        </pre>
      ) : (
        <p class="aside">There is none until a function compiles.</p>
      )}
    </Scroller>
  );
}

function Section(props: { session: Session; section: AssemblySection; isCurrent: boolean; lit?: number[] }) {
  const { session, section, isCurrent, lit } = props;
  return useMemo(() => {
    const lines = shownLines(section);
    const first = lines.find(({ kind }) => kind === "instruction");
    return (
      <div class="section" style={{ "--lines": lines.length }} data-focus={isCurrent}>
        {lines.map((line) => (
          <span
            class={lit?.includes(line.number) ? `${line.kind} lit` : line.kind}
            {...(session.canSelect &&
              line.kind === "instruction" &&
              pickable(line.number, isCurrent && line === first))}
          >
            {`${line.text}\n`}
          </span>
        ))}
      </div>
    );
  }, [section, isCurrent, lit]);
}
