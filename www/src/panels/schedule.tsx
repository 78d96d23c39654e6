import type { NodeName, ScheduleView } from "../engine/types";
import { Scroller } from "../stage/scroller";
import type { Session } from "../stage/session";
import { useFirstFew } from "./first-few";
import { Named } from "./worklist";

/** The scheduler works upwards, so the units still to place are above and the schedule grows from the bottom. */
export function SchedulePanel({ session, schedule }: { session: Session; schedule: ScheduleView }) {
  const named = (node: NodeName) => (
    <span>
      <Named session={session} node={node} /> {schedule.clones.includes(node.key) && <small>a clone</small>}
    </span>
  );
  const units = (label: string, nodes: NodeName[]) => (
    <div class="units">
      <h3>{label}</h3>
      <ul aria-label={label}>
        {nodes.map((node) => (
          <li key={node.key}>{named(node)}</li>
        ))}
      </ul>
    </div>
  );
  const { flagsName, liveFlags, orders } = schedule;
  const [placed, more] = useFirstFew(schedule.placed);
  return (
    <Scroller label="Scheduler" class="schedule">
      {units("Ready", schedule.ready)}
      {units("Delayed", schedule.delayed)}
      {schedule.takenBack.length > 0 && units("Taken back", schedule.takenBack)}
      {orders.map(([first, second]) => (
        <p class="aside">
          {named(first)} must run before {named(second)}
        </p>
      ))}
      <p class="aside frontier">
        {flagsName && `${flagsName} is ${liveFlags ? "live, up to" : "free;"} `}
        {liveFlags ? named(liveFlags) : `${schedule.waiting} waiting`}
      </p>
      <ol aria-label="Schedule">
        {placed.map(({ node, glued, flagsLiveAbove }, index) => (
          <li
            key={node.key}
            data-live-above={flagsLiveAbove}
            data-live-below={schedule.placed[index + 1]?.flagsLiveAbove}
            data-subject={node.key === subjectOf(session)}
          >
            {named(node)}
            {glued.length > 0 && <small>with {glued.map(({ label }) => label).join(", ")}</small>}
            {flagsLiveAbove && <span class="unseen">{flagsName} is live before it</span>}
          </li>
        ))}
      </ol>
      {more && <p class="aside">{more}</p>}
    </Scroller>
  );
}

function subjectOf(session: Session): number | null {
  const figure = session.view.value?.figure;
  return figure?.type === "graph" ? figure.marks.subject : null;
}
