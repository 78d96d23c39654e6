import { useState } from "preact/hooks";
import { librarian, messageOf } from "../engine/engine";
import type { Session } from "../stage/session";
import { Copyable, copy } from "./copy";
import { Menu } from "./menu";

/** The address of a page of this site that shows a link's work. */
export const addressOf = (page: "sandbox" | "embed", link: string) => new URL(`#/${page}/${link}`, location.href).href;

function embedding(link: string): string {
  const frame = document.createElement("iframe");
  Object.assign(frame, { src: addressOf("embed", link), title: "dagstep", width: "100%", height: "620" });
  return frame.outerHTML;
}

export function Share({ session }: { session: Session }) {
  const [shared, setShared] = useState<{ message: string; link?: string }>();
  const share = async () => {
    setShared(undefined);
    const link = librarian.call("writeLink", session.work());
    const isCopied = await copy(link.then((link) => addressOf("sandbox", link)));
    try {
      setShared({ link: await link, message: isCopied ? "The link is copied." : "Here is the link to copy." });
    } catch (error) {
      setShared({ message: `No link was made: it ${messageOf(error)}. Try it with fewer functions.` });
    }
  };
  return (
    <Menu label="Share" icon="link" onOpen={share}>
      <p role="status">
        <b>{shared?.message ?? "Making a link…"}</b>
      </p>
      {shared?.link && (
        <>
          <p>
            It holds your text, your changes to the compiler and this step. No server keeps any of it.{" "}
            <a href="#/manual/sharing/links">About links</a>
          </p>
          <Copyable label="Link" text={addressOf("sandbox", shared.link)} />
          <p>To put the live figure in a page of your own:</p>
          <Copyable label="Code to embed" text={embedding(shared.link)} />
          {location.protocol === "file:" && <p>This page is a file, so both work only where that file is.</p>}
        </>
      )}
    </Menu>
  );
}
