import type { ComponentChildren } from "preact";
import type { Prose } from "../engine/types";
import { NodeChip } from "../stage/node-chip";
import type { Session } from "../stage/session";

/** Without a session, the names of nodes are plain text. */
export function ProseText({ prose, session }: { prose: Prose[]; session?: Session }) {
  const show = (piece: Prose): ComponentChildren => {
    if (typeof piece === "string") return piece;
    const children = piece.children.map(show);
    if ("tag" in piece) return <piece.tag>{children}</piece.tag>;
    if ("address" in piece) return <a href={piece.address}>{children}</a>;
    return (
      <>
        {children.length > 0 && [children, "\u00a0"]}
        {session ? (
          <NodeChip session={session} node={piece.key}>
            {piece.label}
          </NodeChip>
        ) : (
          <code>{piece.label}</code>
        )}
      </>
    );
  };
  return <>{prose.map(show)}</>;
}
