import type { SandboxWork } from "./sandbox-work";

/** Says that the work on show is a link's, and offers the copy of it that the learner has, if there is one. */
export function LinkNotice({ work: { keeper, link } }: { work: SandboxWork }) {
  if (!link.value) return null;
  const copy = keeper.list.value.find((piece) => piece.link === link.value && piece.deletedAt === null);
  return (
    <p class="notice">
      <span>
        {copy
          ? `This is the link as it was shared. You have a copy of your own, “${copy.label}”.`
          : "This came from a link. Changing it starts another piece of work, and replaces none."}
      </span>
      <a href="#/sandbox">Back to my work</a>
      {copy && (
        <button type="button" onClick={() => keeper.open(copy.id)}>
          Open my copy
        </button>
      )}
      <button type="button" onClick={() => keeper.keep()}>
        Keep this as my work
      </button>
    </p>
  );
}
