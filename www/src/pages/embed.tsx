// A link's work as a figure for someone else's page. It has no editor, and saves nothing.

import { librarian } from "../engine/engine";
import type { Work } from "../engine/types";
import { standardPanels } from "../panels";
import { addressOf } from "../share/share";
import { WhenRead } from "../share/when-read";
import { useSession } from "../stage/session";
import { Stage } from "../stage/stage";

export function Embed({ link }: { link: string }) {
  return (
    <div class="embed">
      <WhenRead read={() => librarian.call("readLink", link)}>
        {(read) =>
          "Ok" in read ? (
            <Embedded link={link} work={read.Ok} />
          ) : (
            <main class="placard">
              <h1>This figure cannot be shown</h1>
              <p role="alert">Its link {read.Err}.</p>
            </main>
          )
        }
      </WhenRead>
    </div>
  );
}

function Embedded({ link, work }: { link: string; work: Work }) {
  const session = useSession((session) => session.open(work.request, work.anchor));
  const { source: _, ...panels } = standardPanels(session);
  const tools = (
    <a href={addressOf("sandbox", link)} target="_blank" rel="noopener">
      Open in dagstep
    </a>
  );
  return <Stage title="A compile, step by step" session={session} panels={Object.values(panels)} steps tools={tools} />;
}
