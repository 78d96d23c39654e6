// After a swap under Compare, the kept settings may be all that holds the learner's rules, and "Keep these" replaces
// them. They are then in an earlier version, but nobody would think to look there.

import { effect } from "@preact/signals";
import type { Session } from "../stage/session";
import { difference } from "../work/content";
import type { Keeper, Notice } from "../work/keeper";

/** Offers to bring back rules that vanish from both sides of the comparison. Gives the means to stop watching. */
export function watchKeptRules(session: Session, keeper: Keeper): () => void {
  let before = { opening: keeper.openings.peek(), keptRules: "" };
  let lost: { rules: string; notice: Notice } | undefined;
  return effect(() => {
    const now = { opening: keeper.openings.value, keptRules: session.kept.value?.rules ?? "" };
    const sides = [session.request.value.rules, now.keptRules];
    const isPresent = (rules: string) => sides.some((side) => hasMostOf(side, rules));
    const isSamePiece = now.opening === before.opening;
    if (lost && (!isSamePiece || isPresent(lost.rules))) {
      keeper.dismiss(lost.notice);
      lost = undefined;
    }
    if (isSamePiece && !isPresent(before.keptRules)) {
      lost = { rules: before.keptRules, notice: offerBack(session, before.keptRules) };
      keeper.notify(lost.notice);
    }
    before = now;
  });
}

const hasMostOf = (text: string, rules: string) =>
  text.includes(rules.trim()) || difference(rules, text).removed <= rules.length / 2;

function offerBack(session: Session, rules: string): Notice {
  const apply = () => {
    const present = session.request.peek().rules;
    session.change({ rules: present.trim() ? `${present}\n${rules}` : rules });
  };
  return {
    text: "The settings that were kept before had rules of yours. They are in an earlier version, under “My work”.",
    remedy: { label: "Bring the rules back", apply },
  };
}
