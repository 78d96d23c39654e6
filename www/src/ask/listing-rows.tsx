import type { DiffRow } from "../engine/types";

/** Two listings side by side, as the rows of a table. */
export function ListingRows({ rows }: { rows: DiffRow[] }) {
  return (
    <>
      {rows.map(({ lines: [ours, theirs], differs }) => (
        <tr>
          <td>{differs && ours ? <ins>{ours}</ins> : ours}</td>
          <td>{differs && theirs ? <del>{theirs}</del> : theirs}</td>
        </tr>
      ))}
    </>
  );
}

export function Heading({ text }: { text: string }) {
  return (
    <tr>
      <th scope="rowgroup" colSpan={2}>
        {text}
      </th>
    </tr>
  );
}
