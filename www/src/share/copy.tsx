import { useState } from "preact/hooks";

/** Whether the text reached the clipboard. It may still be on its way, since Safari lets only a click copy. */
export async function copy(text: Promise<string>): Promise<boolean> {
  try {
    const blob = text.then((text) => new Blob([text], { type: "text/plain" }));
    await Promise.all([blob, navigator.clipboard?.write([new ClipboardItem({ "text/plain": blob })])]);
    return navigator.clipboard !== undefined;
  } catch {
    return false;
  }
}

/** A line of text with a button that copies it. Where the browser forbids that, it can be copied by hand. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const [tried, setTried] = useState<{ text: string; worked: boolean }>();
  const outcome = tried?.text === text && (tried.worked ? "Copied." : "Select the text, and copy it by hand.");
  return (
    <div class="copyable">
      <input type="text" readOnly aria-label={label} value={text} onFocus={(event) => event.currentTarget.select()} />
      <button
        type="button"
        aria-label={`Copy: ${label}`}
        onClick={async () => setTried({ text, worked: await copy(Promise.resolve(text)) })}
      >
        Copy
      </button>
      <small role="status">{outcome}</small>
    </div>
  );
}
