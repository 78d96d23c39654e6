import { useMemo } from "preact/hooks";
import { foldsMetadata } from "../stage/preferences";
import type { Session } from "../stage/session";
import { HAS_METADATA } from "./llvm";

/** Stands in the corner of an editor whose IR has any. */
export function MetadataToggle({ session }: { session: Session }) {
  const { source } = session.request.value;
  const hasMetadata = useMemo(() => HAS_METADATA.test(source), [source]);
  if (!session.isSandbox || !hasMetadata) return null;
  return (
    <button type="button" class="metadata-toggle" onClick={() => (foldsMetadata.value = !foldsMetadata.value)}>
      {foldsMetadata.value ? "Show metadata" : "Fold metadata"}
    </button>
  );
}
