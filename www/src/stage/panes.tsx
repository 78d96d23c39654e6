// The sizes of the panes around the figure, and which are folded or maximised. They stay as the learner leaves them.

import type { Signal } from "@preact/signals";
import { Icon } from "../icon";
import { preference } from "./preferences";

export type Area = "left" | "upper" | "lower";
export type Pane = Area | "centre";

/** In hundredths of the stage's width, or of the right column's height. */
const SIZE_LIMITS = { left: [16, 48], right: [14, 40], upper: [10, 90] } as const;
const KEY_STRIDE = 2;

export class Panes {
  /** Each is 0 until the learner drags it. */
  readonly sizes: Record<keyof typeof SIZE_LIMITS, Signal<number>>;
  readonly folded: Record<Area, Signal<boolean>>;
  readonly maximised: Signal<string>;

  constructor(page: string) {
    const size = (name: string) => preference(`${page}.${name}`, 0);
    const folded = (name: string) => preference(`${page}.${name}.isFolded`, false);
    this.sizes = { left: size("left"), right: size("right"), upper: size("upper") };
    this.folded = { left: folded("left"), upper: folded("upper"), lower: folded("lower") };
    this.maximised = preference(`${page}.maximised`, "");
  }

  /** For the style sheet. */
  variables(): Record<string, string> {
    const dragged = Object.entries(this.sizes).filter(([, size]) => size.value > 0);
    return Object.fromEntries(dragged.map(([name, size]) => [`--${name}-size`, `${size.value}`]));
  }
}

export function PaneButtons({ panes, pane, title }: { panes: Panes; pane: Pane; title: string }) {
  const isMaximised = panes.maximised.value === pane;
  const button = (verb: string, icon: "fold" | "maximise" | "restore", onClick: () => void) => (
    <button type="button" class={`quiet ${icon}`} aria-label={`${verb} ${title}`} title={verb} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="pane-buttons">
      {pane !== "centre" && !isMaximised && button("Fold", "fold", () => (panes.folded[pane].value = true))}
      {isMaximised
        ? button("Restore", "restore", () => (panes.maximised.value = ""))
        : button("Maximise", "maximise", () => (panes.maximised.value = pane))}
    </div>
  );
}

const SPLITTER_LABELS = {
  left: "Width of the left pane",
  right: "Width of the right panes",
  upper: "Height of the upper pane",
};

/** The line between two panes, which can be dragged or moved by the arrow keys. A double click puts it back. */
export function Splitter({ panes, name }: { panes: Panes; name: keyof typeof SIZE_LIMITS }) {
  const size = panes.sizes[name];
  const [least, most] = SIZE_LIMITS[name];
  const resize = (wanted: number) => {
    size.value = Math.round(10 * Math.max(least, Math.min(most, wanted))) / 10;
  };
  const sizeAt = (splitter: HTMLElement, x: number, y: number) => {
    const { left, right, top, width, height } = (splitter.parentElement as HTMLElement).getBoundingClientRect();
    return 100 * { left: (x - left) / width, right: (right - x) / width, upper: (y - top) / height }[name];
  };
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    // The same keys step through the compile.
    event.stopPropagation();
    event.preventDefault();
    const { x, y, width, height } = event.currentTarget.getBoundingClientRect();
    const now = sizeAt(event.currentTarget, x + width / 2, y + height / 2);
    resize(now + KEY_STRIDE * (name === "right" ? -direction : direction));
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an `hr` cannot be moved
    <div
      class="splitter"
      data-name={name}
      role="separator"
      tabIndex={0}
      aria-label={SPLITTER_LABELS[name]}
      aria-orientation={name === "upper" ? "horizontal" : "vertical"}
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={size.value || (least + most) / 2}
      aria-valuetext={size.value ? `${size.value}%` : "as usual"}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) && resize(sizeAt(currentTarget, clientX, clientY))
      }
      onDblClick={() => (size.value = 0)}
      onKeyDown={onKeyDown}
    />
  );
}
