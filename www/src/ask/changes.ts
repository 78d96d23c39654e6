// The ways in which a Request differs from the compiler as it comes, each with the means to undo it.

import type { Choice, Request } from "../engine/types";
import type { Session } from "../stage/session";

export interface Change {
  /** Code is quoted between backticks. */
  text: string;
  /** Absent for the learner's own text, which one press must not lose. */
  undo?: Partial<Request>;
}

export function changesOf({ switches, disabled, actions, rules, choices }: Request): Change[] {
  return [
    ...Object.entries(switches).map(([name, value]) => ({
      text: `\`${name}\` is ${value}`,
      undo: { switches: without(switches, name) },
    })),
    ...disabled.map((name) => ({
      text: `\`${name}\` is off`,
      undo: { disabled: disabled.filter((other) => other !== name) },
    })),
    ...Object.entries(actions).map(([key, action]) => ({
      text: `\`${key}\` is ${action}`,
      undo: { actions: without(actions, key) },
    })),
    ...choices.map((choice, index) => ({ text: describe(choice), undo: { choices: choices.toSpliced(index, 1) } })),
    ...(rules.trim() ? [{ text: "Your own rules come first" }] : []),
  ];
}

function describe({ function: name, phase, decision }: Choice): string {
  const what =
    "veto" in decision
      ? `Rewrite ${decision.veto.occurrence} by \`${decision.veto.rule}\` is vetoed`
      : `Turn ${decision.visit.turn} goes to \`${decision.visit.op}\` number ${decision.visit.nth}`;
  return `${what}, in ${phase} of \`@${name}\``;
}

export function without(settings: Record<string, string>, key: string): Record<string, string> {
  const { [key]: _, ...others } = settings;
  return others;
}

export function setRuleOn(session: Session, rule: string, isOn: boolean) {
  const others = session.request.peek().disabled.filter((name) => name !== rule);
  session.change({ disabled: isOn ? others : [...others, rule] });
}
