// The ways in: typing, pasting, a file, and the examples.

import { messageOf } from "../engine/engine";
import { FileButton } from "../file-button";
import { fileText } from "../file-text";
import { isNarrow } from "../media";
import { MyWork } from "../work/my-work";
import { importPieces, isWorkFile } from "../work/work-file";
import cannotSelect from "./examples/cannot-select.txt?raw";
import log from "./examples/log.txt?raw";
import loop from "./examples/loop.txt?raw";
import { MOST_EDITABLE, type Viewer } from "./viewer";

/** Written for a made-up target, in the form that LLVM prints. */
export const EXAMPLES = [
  { title: "A log", text: log },
  { title: "An error", text: cannotSelect },
  { title: "A combine loop", text: loop },
];

/** More than the engine accepts, even in UTF-16, so that it is the engine that states the limit. */
const MOST_FILE_BYTES = 128 << 20;

export async function openFile(viewer: Viewer, file: File) {
  if (await isWorkFile(file)) return viewer.keeper.notify({ text: await importPieces(file) });
  try {
    viewer.open(await fileText(file.slice(0, MOST_FILE_BYTES)), file.name);
  } catch (error) {
    viewer.refuse(`${file.name} could not be read (${messageOf(error)})`);
  }
}

export function DumpInput({ viewer }: { viewer: Viewer }) {
  const longText = viewer.longText.value;
  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length <= MOST_EDITABLE) return;
    event.preventDefault();
    viewer.open(text, "The pasted text");
  };
  return (
    <>
      <textarea
        aria-label="Source"
        placeholder={
          longText ? `${longText}, is open. It is too long to show here.` : "Paste a dump here, or drop a file."
        }
        spellcheck={false}
        wrap="off"
        value={longText ? "" : viewer.text.value}
        onInput={(event) => viewer.edit(event.currentTarget.value)}
        onPaste={onPaste}
      />
      <div class="ways">
        <FileButton takes="file" onChoose={([file]) => openFile(viewer, file)}>
          Open a file
        </FileButton>
        {(longText || viewer.text.value) && (
          <button type="button" onClick={() => (longText ? viewer.keeper.resume() : viewer.open(""))}>
            {longText ? "Close" : "Clear"}
          </button>
        )}
        {isNarrow.value && <MyWork keeper={viewer.keeper} />}
      </div>
    </>
  );
}
