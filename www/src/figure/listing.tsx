// The figure before there is a DAG and after: lines of source or of machine code, with the step's changes marked.

import { inspect } from "../ask/questions";
import type { Listing, ListingLine } from "../engine/types";
import { pickable, picksLines } from "../panels/picking";
import { fromLine } from "../stage/original-lines";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";

const ELEMENTS = { added: "ins", removed: "del", subject: "mark" } as const;

export function ListingFigure({ session, listing }: { session: Session; listing: Listing }) {
  const { lines } = listing;
  const lit = session.lit.value;
  const litPlaces = new Set(lit?.code.map((place) => JSON.stringify(place)));
  const isLit = ({ topic }: ListingLine) => {
    if (topic && "line" in topic) return lit?.source.some(({ line }) => line === topic.line);
    return topic && "code" in topic && litPlaces.has(JSON.stringify(topic.code));
  };
  const pick = (index: number) => {
    const { topic, text = "" } = lines[index] ?? {};
    if (topic && "line" in topic) inspect(session, topic);
    if (topic && "code" in topic) inspect(session, { ...topic, text });
  };
  const tabStop = lines.find(({ mark, topic }) => mark && topic) ?? lines.find(({ topic }) => topic);
  return (
    <Scroller label="Code" follows={listing}>
      <div class="listing" {...picksLines(pick)}>
        {lines.map((line, index) => {
          const Line = line.mark ? ELEMENTS[line.mark] : "div";
          const text = line.text || " ";
          return (
            <Line
              class={isLit(line) ? "lit" : undefined}
              data-focus={line.mark !== null}
              title={line.meaning ?? undefined}
              {...fromLine(line.mark ? null : line.original)}
            >
              {session.canSelect && line.topic ? <span {...pickable(index, line === tabStop)}>{text}</span> : text}
            </Line>
          );
        })}
      </div>
    </Scroller>
  );
}
