// Two lists: how a pair of DAGs differ, and the lines that could not be read.

import { useEffect, useState } from "preact/hooks";
import type { Drawn, Frame, Unread } from "../engine/types";
import { Quoted } from "../quoted";
import { NodeChip } from "../stage/node-chip";
import { Scroller } from "../stage/scroller";
import type { Viewer } from "./viewer";

const PAGE = 200;

function usePage(count: number) {
  const [wanted, setFrom] = useState(0);
  const from = wanted < count ? wanted : 0;
  const turn = (to: number, words: string) => (
    <button type="button" class="more" onClick={() => setFrom(to)}>
      {words}
    </button>
  );
  return {
    from,
    earlier: from > 0 && turn(from - PAGE, `${from} earlier`),
    later: from + PAGE < count && turn(from + PAGE, `${count - from - PAGE} more`),
  };
}

export function Differences({ viewer, frame }: { viewer: Viewer; frame: Frame }) {
  const { differences = [], matching = 0 } = frame.comparison ?? {};
  const { from, earlier, later } = usePage(differences.length);
  useEffect(() => viewer.raise("differences"), [viewer]);
  const chip = (side: 0 | 1, drawn: Drawn | null, id: string | null) => {
    const key = drawn?.graph.lines.find(({ text }) => text === id || text.startsWith(`${id}:`))?.key;
    if (key === undefined) return id ?? "–";
    return (
      <NodeChip session={viewer.sessions[side]} node={key}>
        {id}
      </NodeChip>
    );
  };
  return (
    <Scroller label="Differences" class="findings">
      <p>
        {differences.length === 0
          ? "The two have the same structure."
          : `${differences.length} different, ringed in the graphs, and ${matching} matching.`}
      </p>
      {earlier}
      <ul>
        {differences.slice(from, from + PAGE).map(({ first, second, opcode, reason }) => (
          <li key={`${first} ${second}`}>
            {chip(0, frame.drawn, first)} {chip(1, frame.other, second)} <code>{opcode}</code> <small>{reason}</small>
          </li>
        ))}
      </ul>
      {later}
    </Scroller>
  );
}

export function UnreadLines({ viewer, count }: { viewer: Viewer; count: number }) {
  const { from, earlier, later } = usePage(count);
  const [lines, setLines] = useState<Unread[]>([]);
  // The call fails only if another text has taken this one's place.
  useEffect(() => void viewer.engine.call("unreadLines", from, PAGE).then(setLines, () => {}), [viewer, from]);
  return (
    <Scroller label="Not read" class="findings">
      {earlier}
      <ul>
        {lines.map(({ line, lastLine, reason, text }) => (
          <li>
            <small>
              {lastLine > line ? `Lines ${line}–${lastLine}` : `Line ${line}`}: <Quoted text={reason} />
            </small>
            <pre>{text.slice(0, 1000)}</pre>
          </li>
        ))}
      </ul>
      {later}
    </Scroller>
  );
}
