// One node: each word of its line explained, and its users.

import type { Frame, TextLine } from "../engine/types";
import { Quoted } from "../quoted";
import { Scroller } from "../stage/scroller";
import type { Viewer } from "./viewer";
import { Words } from "./words";

const MOST_USERS = 100;

export function Inspector({ viewer, frame }: { viewer: Viewer; frame: Frame }) {
  const { lines, marks } = frame.drawn.graph;
  const node = lines.find(({ key }) => key === viewer.picked.value) ?? lines.find(({ key }) => key === marks.subject);
  if (!node) return <p class="aside">Click a box of the graph, or an id in the DAG text.</p>;
  const line = frame.text.find(({ key }) => key === node.key);
  const users = frame.text.filter(({ words }) => words.slice(1).some((word) => word.node === node.key));
  const words = (line: TextLine) => <Words key={line.key} viewer={viewer} frame={frame} line={line} isTabbable />;
  return (
    <Scroller label="Inspector" class="dissection">
      <h3>{line ? `From line ${line.number}` : `${node.text} is used, but the text does not define it here`}</h3>
      {line && words(line)}
      <dl>
        {line?.words.slice(1).map(
          ({ text, meaning }) =>
            meaning !== null && (
              <>
                <dt>{text}</dt>
                <dd>
                  <Quoted text={frame.meanings[meaning]?.text ?? ""} />
                </dd>
              </>
            ),
        )}
      </dl>
      <h3>{users.length > 0 ? `Used by ${users.length}` : "No line here uses its id"}</h3>
      {users.slice(0, MOST_USERS).map(words)}
    </Scroller>
  );
}
