// Takes a file from the learner, chosen or dropped anywhere on the page.

import { fileText } from "../file-text";
import type { Keeper } from "../share/keeping";
import { FIRST_COMBINE, type Session } from "../stage/session";

/** The engine's own limit. A larger file is refused unread. */
const MOST_MEBIBYTES = 32;

export async function openFile(session: Session, keeper: Keeper, file: File) {
  const refuse = (reason: string) => {
    keeper.notices.value = [`“${file.name}” was not opened: ${reason}.`];
  };
  if (file.size > MOST_MEBIBYTES << 20) return refuse(`it is over the limit of ${MOST_MEBIBYTES} MiB`);
  const text = await fileText(file).catch(() => undefined);
  if (text === undefined) return refuse("it cannot be read");
  if (text.includes("\0")) return refuse("it is not UTF-8 text. Clang writes IR as text when given -S -emit-llvm");
  keeper.notices.value = [];
  // The editor knows one kind of line end, and the engine's places must fit the editor's text.
  const source = text.replace(/\r\n?/g, "\n");
  keeper.replace({
    request: { ...session.request.peek(), source, function: null, choices: [] },
    anchor: FIRST_COMBINE,
  });
  session.raised.value = { id: "source" };
}
