// LLVM's scheduler at one of its steps, laid out as the sandbox lays out ours.

import type { LoggedSchedule, LoggedUnit } from "../engine/types";
import { NodeChip } from "../stage/node-chip";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";

/** Without a session there is no graph, and so nothing for a unit to light up. */
export function Units({ session, schedule }: { session?: Session; schedule: LoggedSchedule }) {
  const named = ({ number, key, title, isClone }: LoggedUnit) => (
    <span class="named">
      {session && key !== null ? (
        <NodeChip session={session} node={key}>
          SU({number})
        </NodeChip>
      ) : (
        `SU(${number})`
      )}{" "}
      {title} {isClone && <small>a clone</small>}
    </span>
  );
  const list = (label: string, units: LoggedUnit[]) => (
    <div class="units">
      <h3>{label}</h3>
      <ul aria-label={`${label} in LLVM`}>
        {units.map((unit) => (
          <li key={unit.number}>{named(unit)}</li>
        ))}
      </ul>
    </div>
  );
  return (
    <Scroller label="LLVM's scheduler" class="schedule">
      {list("Ready", schedule.ready)}
      {list("Delayed", schedule.delayed)}
      {schedule.takenBack.length > 0 && list("Taken back", schedule.takenBack)}
      <p class="aside frontier">
        {schedule.live.length === 0 && "No register is live"}
        {schedule.live.map(([register, writer]) => (
          <span key={`${register} ${writer.number}`}>
            {register} is live, up to {named(writer)}
          </span>
        ))}
      </p>
      <ol aria-label="LLVM's schedule">
        {schedule.placed.map((unit) => (
          <li key={unit.number} data-subject={unit.number === schedule.subject}>
            {named(unit)}
            {unit.glued.length > 0 && <small>with {unit.glued.join(", ")}</small>}
          </li>
        ))}
      </ol>
    </Scroller>
  );
}
