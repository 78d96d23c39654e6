// The table of legalize actions: an operation in each row, and a type in each column.

import type { ActionCell } from "../engine/types";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { without } from "./changes";

export function Actions({ session, cells }: { session: Session; cells: ActionCell[] }) {
  const widths = [...new Set(cells.map(({ width }) => width))].sort((a, b) => a - b);
  return (
    <Scroller label="Legalize actions" class="action-table">
      <p class="aside">
        What legalization does with each operation: keep it (<b>legal</b>), make it of others (<b>expand</b>), hand it
        to the target (<b>custom</b>) or call the runtime library (<b>libcall</b>). Calling it legal does not give the
        target an instruction.
      </p>
      <table>
        <thead>
          <tr>
            <th scope="col">Operation</th>
            {widths.map((width) => (
              <th key={width} scope="col">
                i{width}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...new Set(cells.map(({ op }) => op))].map((op) => (
            <tr key={op}>
              <th scope="row">{op}</th>
              {widths.map((width) => {
                const cell = cells.find((cell) => cell.op === op && cell.width === width);
                return <td key={width}>{cell && <Action session={session} cell={cell} />}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function Action({ session, cell: { op, width, action, choices } }: { session: Session; cell: ActionCell }) {
  const key = `${op}.i${width}`;
  const { actions } = session.request.value;
  const set = (chosen: string) =>
    session.change({ actions: chosen === action ? without(actions, key) : { ...actions, [key]: chosen } });
  return (
    <select
      aria-label={key}
      data-changed={key in actions}
      value={actions[key] ?? action}
      onChange={(event) => set(event.currentTarget.value)}
    >
      {[...new Set([action, ...choices])].map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
