// The table of legalize actions: an operation in each row, and a type in each column.

import type { ActionCell } from "../engine/types";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { without } from "./changes";

export function Actions({ session, cells }: { session: Session; cells: ActionCell[] }) {
  const ofKind = (letter: string) => cells.filter(({ column }) => column.startsWith(letter));
  return (
    <Scroller label="Legalize actions" class="action-table">
      <p class="aside">
        What legalization does with each operation: keep it (<b>legal</b>), make it of others (<b>expand</b>), hand it
        to the target (<b>custom</b>) or call the runtime library (<b>libcall</b>). Calling it legal does not give the
        target an instruction.
      </p>
      <Table session={session} cells={ofKind("i")} />
      <details>
        <summary>Floats</summary>
        <p class="aside">
          No register holds a float, so each is <b>softened</b>: it becomes an integer with the same bits, and its
          arithmetic becomes a call.
        </p>
        <Table session={session} cells={ofKind("f")} />
      </details>
      <details>
        <summary>Vectors</summary>
        <p class="aside">
          The number of lanes decides. One lane becomes a plain value (<b>scalarize</b>), a power of two is halved (
          <b>split</b>), and any other number grows to the next power of two (<b>widen</b>).
        </p>
        <Table session={session} cells={ofKind("v")} />
      </details>
    </Scroller>
  );
}

function Table({ session, cells }: { session: Session; cells: ActionCell[] }) {
  const columns = [...new Set(cells.toSorted((a, b) => a.width - b.width).map(({ column }) => column))];
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">Operation</th>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...new Set(cells.map(({ op }) => op))].map((op) => (
          <tr key={op}>
            <th scope="row">{op}</th>
            {columns.map((column) => {
              const cell = cells.find((cell) => cell.op === op && cell.column === column);
              if (cell?.choices.length) {
                return (
                  <td key={column}>
                    <Action session={session} cell={cell} />
                  </td>
                );
              }
              return <td key={column}>{cell?.function ?? cell?.action}</td>;
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Action({ session, cell: { op, column, action, choices } }: { session: Session; cell: ActionCell }) {
  const key = `${op}.${column}`;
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
