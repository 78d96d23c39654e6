// The ways in which a Request differs from the compiler as it comes, each with the means to undo it.

import type { Choice, Request } from "../engine/types";
import type { Session } from "../stage/session";

export interface Change {
  /** Code is quoted between backticks. */
  text: string;
  /** Absent for the learner's own text, which one press must not lose. */
  undo?: Partial<Request>;
  /** Why it has no effect on the compile on show, if it has none. */
  lapse?: string;
}

/** With a session, each change is described as it turned out in the compile on show. */
export function changesOf({ switches, disabled, actions, rules, choices }: Request, session?: Session): Change[] {
  const outline = session?.compiled.value?.outline;
  const choiceChange = (choice: Choice, index: number): Change => {
    const outcome = session?.outcomeOf(choice);
    // A compile that stops early may just not have reached the choice.
    const hasLapsed = outcome?.step === null && outline?.problems.length === 0;
    return {
      text: describe(outcome?.choice ?? choice),
      undo: { choices: choices.toSpliced(index, 1) },
      lapse: hasLapsed ? "Lapsed: it no longer fits the compile, and has no effect." : undefined,
    };
  };
  return [
    ...Object.entries(switches).map(([name, value]) => ({
      text: `\`${name}\` is ${value}`,
      undo: { switches: without(switches, name) },
    })),
    ...disabled.map((name) => ({
      text: `\`${name}\` is off`,
      undo: { disabled: disabled.filter((other) => other !== name) },
      lapse: outline?.staleNames.includes(name) ? "Lapsed: no rule has that name now." : undefined,
    })),
    ...Object.entries(actions).map(([key, action]) => ({
      text: `\`${key}\` is ${action}`,
      undo: { actions: without(actions, key) },
    })),
    ...choices.map(choiceChange),
    ...(rules.trim() ? [{ text: "Your own rules come first" }] : []),
  ];
}

function describe({ function: name, phase, decision, node }: Choice): string {
  const what =
    "veto" in decision
      ? `Rewrite ${decision.veto.occurrence} by \`${decision.veto.rule}\` is vetoed`
      : `Turn ${decision.visit.turn} goes to \`${decision.visit.op}\` number ${decision.visit.nth}`;
  const line = node?.text ? ` at \`${node.text}\`` : "";
  return `${what}${line}, in ${phase} of \`@${name}\``;
}

export function without(settings: Record<string, string>, key: string): Record<string, string> {
  const { [key]: _, ...others } = settings;
  return others;
}

export function setRuleOn(session: Session, rule: string, isOn: boolean) {
  const others = session.request.peek().disabled.filter((name) => name !== rule);
  session.change({ disabled: isOn ? others : [...others, rule] });
}

/** `index` counts among the choices of the compile on show. */
export function undoVeto(session: Session, index: number) {
  const veto = session.compiled.peek()?.request.choices[index];
  session.change({ choices: session.request.peek().choices.filter((choice) => choice !== veto) });
}
