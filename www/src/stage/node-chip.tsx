import type { ComponentChildren } from "preact";
import type { Session } from "./session";

/** The handlers that make an element light up a node's box. */
export function pointsAt(session: Session, key: number) {
  const point = () => {
    session.pointed.value = key;
  };
  const leave = () => {
    session.pointed.value = undefined;
  };
  return { onPointerEnter: point, onPointerLeave: leave, onFocus: point, onBlur: leave };
}

/** A node's name. Pointing at it lights up the box, and pressing it brings the box into view. */
export function NodeChip(props: { session: Session; node: number; children: ComponentChildren }) {
  const { session, node, children } = props;
  const seek = () => {
    session.pointed.value = node;
    session.sought.value = { key: node };
    if (session.canSelect) session.selected.value = { node };
  };
  const isLit = session.pointed.value === node;
  return (
    <button type="button" class="chip" data-lit={isLit} onClick={seek} {...pointsAt(session, node)}>
      {children}
    </button>
  );
}
