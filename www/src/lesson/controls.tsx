// The settings of the compiler that a screen puts under its prose.

import { Action } from "../ask/actions";
import { setRuleOn } from "../ask/changes";
import type { Control } from "../engine/types";
import { Switches } from "../panels/switches";
import { Quoted } from "../quoted";
import type { Session } from "../stage/session";
import { TargetChoice, targetOf } from "../targets";

export function Controls({ session, controls }: { session: Session; controls: Control[] }) {
  if (controls.length === 0) return null;
  return (
    <div class="controls">
      {controls.map((control) => (
        <Setting session={session} control={control} />
      ))}
    </div>
  );
}

function Setting({ session, control }: { session: Session; control: Control }) {
  const { disabled } = session.request.value;
  if (control.type === "switch") return <Switches session={session} only={[control.name]} />;
  if (control.type === "rule") {
    const isOn = !disabled.includes(control.name);
    return (
      <div class="switch" data-changed={!isOn}>
        <label>
          <input type="checkbox" checked={isOn} onChange={() => setRuleOn(session, control.name, !isOn)} />{" "}
          {control.name}
        </label>
        <p>
          <Quoted text={control.explanation} />
        </p>
      </div>
    );
  }
  if (control.type === "action") {
    // The action that needs no change depends on the target, which may be a control too.
    const cell = control.cells[targetOf(session)];
    return (
      <div class="switch">
        <b class="name">
          {cell?.op} on {cell?.column}
        </b>
        {cell && <Action session={session} cell={cell} />}
      </div>
    );
  }
  return (
    <div class="switch">
      <b class="name">target</b>
      <TargetChoice session={session} />
    </div>
  );
}
