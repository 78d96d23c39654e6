// The panel for running the program on an input, and for checking it on many.

import type { Panel } from "../stage/panel-group";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { Check } from "./check";
import { InputForm } from "./input-form";
import { Machine } from "./machine";
import { runningOf } from "./running";
import { ValueControls } from "./values";

export function runPanel(session: Session): Panel {
  const running = runningOf(session);
  return {
    id: "run",
    title: "Run",
    area: "left",
    content: (
      <Scroller label="Run" class="run">
        <Check session={session} running={running} />
        <InputForm session={session} running={running} />
        <ValueControls running={running} />
        <Machine session={session} running={running} />
      </Scroller>
    ),
  };
}
