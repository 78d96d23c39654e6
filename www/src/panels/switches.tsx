import { useId } from "preact/hooks";
import { librarian } from "../engine/engine";
import { useAnswer } from "../engine/use-answer";
import { Quoted } from "../quoted";
import type { Session } from "../stage/session";

/** The compiler's switches with their explanations: all of them, or only those named. */
export function Switches({ session, only }: { session: Session; only?: string[] }) {
  const all = useAnswer("switches", () => librarian.call("switches")).value ?? [];
  const settings = session.request.value.switches;
  const prefix = useId();
  return (
    <div class="switches">
      {all
        .filter(({ name }) => only?.includes(name) ?? true)
        .map(({ name, values, explanation }) => {
          const { [name]: setting, ...others } = settings;
          const set = (value: string) =>
            session.change({ switches: value === values[0] ? others : { ...others, [name]: value } });
          return (
            <div key={name} class="switch" data-changed={setting !== undefined}>
              <label for={prefix + name}>{name}</label>
              <select
                id={prefix + name}
                aria-describedby={`${prefix + name}-why`}
                value={setting ?? values[0]}
                onChange={(event) => set(event.currentTarget.value)}
              >
                {values.map((value) => (
                  <option key={value}>{value}</option>
                ))}
              </select>
              <p id={`${prefix + name}-why`}>
                <Quoted text={explanation} />
              </p>
            </div>
          );
        })}
    </div>
  );
}
