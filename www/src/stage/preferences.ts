// How the learner has arranged the screen. Each preference is a signal that saves itself when it changes.

import { type Signal, signal } from "@preact/signals";
import { load, save } from "../storage";

/** A stored value of another type is passed over. */
export function preference<T extends boolean | number | string>(name: string, usual: T): Signal<Widened<T>> {
  const stored = load("screen")[name];
  let last = (typeof stored === typeof usual ? stored : usual) as Widened<T>;
  const chosen = signal(last);
  chosen.subscribe((value) => {
    if (value !== last) save("screen", { ...load("screen"), [name]: value });
    last = value;
  });
  return chosen;
}

type Widened<T> = T extends boolean ? boolean : T extends number ? number : string;

export const showsFineControls = preference("showsFineControls", false);
export const foldsPlumbing = preference("foldsPlumbing", false);
export const foldsMetadata = preference("foldsMetadata", true);
