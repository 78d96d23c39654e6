// The list of keys, which `?` brings up.

import { useId, useRef } from "preact/hooks";
import { startTour } from "./tour";
import { useKeys } from "./transport";

const KEYS: [back: string, forward: string, meaning: string][] = [
  ["X", "C", "A change to the graph or the code"],
  ["←", "→", "One step"],
  [",", ".", "A visit to another node or instruction"],
  ["Shift ←", "Shift →", "A rewrite or a selection"],
  ["[", "]", "The start of a phase"],
  ["B", "N", "Another screen of a lesson"],
];

export function KeysHelp({ offersTour }: { offersTour?: boolean }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const close = useRef<HTMLButtonElement>(null);
  const open = () => {
    dialog.current?.showModal();
    close.current?.focus();
  };
  useKeys({ "?": open });
  return (
    <>
      <button
        type="button"
        class="quiet help"
        aria-label="Keys and help"
        aria-keyshortcuts="?"
        title="Keys and help (?)"
        onClick={open}
      >
        ?
      </button>
      <dialog ref={dialog} class="keys floating" aria-labelledby={heading}>
        <h2 id={heading}>Keys</h2>
        <table>
          <tr>
            <th>Back</th>
            <th>On</th>
            <th>To</th>
          </tr>
          {KEYS.map(([back, forward, meaning]) => (
            <tr key={forward}>
              <td>
                <kbd>{back}</kbd>
              </td>
              <td>
                <kbd>{forward}</kbd>
              </td>
              <td>{meaning}</td>
            </tr>
          ))}
        </table>
        <p>
          They work outside a text field. The <a href="#/manual/site/using-it">manual</a> has the rest.
        </p>
        <form method="dialog">
          <button type="submit" ref={close}>
            Close
          </button>
          {offersTour && (
            <button type="submit" onClick={startTour}>
              Take the tour
            </button>
          )}
        </form>
      </dialog>
    </>
  );
}
