import type { ComponentChildren } from "preact";
import type { Keeper, Notice } from "./keeper";
import { cannotSaveWork, changePiece, pieces } from "./store";
import { exportPieces } from "./work-file";

/** The strips across the top of a page that keeps work. */
export function Notices({ keeper, children }: { keeper: Keeper; children?: ComponentChildren }) {
  const open = keeper.list.value.find(({ id }) => id === keeper.pieceId.value);
  const remedy = (notice: Notice) => {
    keeper.dismiss(notice);
    notice.remedy?.apply();
  };
  const exportAll = () =>
    exportPieces(
      pieces.value.filter(({ isListed, deletedAt }) => isListed && deletedAt === null),
      "my-work",
    );
  return (
    <section class="strips" aria-label="Notices" aria-live="polite">
      {children}
      {keeper.notices.value.map((notice) => (
        <p key={notice.text} class="notice" role="alert">
          <span>{notice.text}</span>
          {notice.remedy && (
            <button type="button" onClick={() => remedy(notice)}>
              {notice.remedy.label}
            </button>
          )}
          <button type="button" onClick={() => keeper.dismiss(notice)}>
            Dismiss
          </button>
        </p>
      ))}
      {open?.deletedAt && (
        <p class="notice">
          <span>This work has been deleted. Changing it brings it back.</span>
          <button type="button" onClick={() => changePiece(open.id, { type: "set", fields: { deletedAt: null } })}>
            Bring it back
          </button>
        </p>
      )}
      {cannotSaveWork.value && (
        <p class="notice">
          <span>This browser cannot save your text, since its storage is full or blocked. A reload would lose it.</span>
          <button type="button" onClick={exportAll}>
            Export it as a file
          </button>
        </p>
      )}
    </section>
  );
}
