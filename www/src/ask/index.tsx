// The sandbox's panels for asking the compiler why, and for changing it.

import { Switches } from "../panels/switches";
import type { Panel } from "../stage/panel-group";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";

export function askingPanels(session: Session): Panel[] {
  const changed = Object.keys(session.request.value.switches).length;
  return [
    {
      id: "switches",
      title: changed > 0 ? `Switches (${changed})` : "Switches",
      area: "left",
      content: (
        <Scroller label="Switches">
          <Switches session={session} />
          <p class="aside">
            <button type="button" disabled={changed === 0} onClick={() => session.change({ switches: {} })}>
              Back to the defaults
            </button>
          </p>
        </Scroller>
      ),
    },
  ];
}
