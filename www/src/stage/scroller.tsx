import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  class?: string;
  /** When this changes, the first element with `data-focus` is scrolled into view. */
  follows?: unknown;
  children: ComponentChildren;
}

/** A named region that scrolls, by the keyboard too. */
export function Scroller({ label, class: extra = "", follows, children }: Props) {
  const region = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const outer = region.current?.getBoundingClientRect();
    const inner = region.current?.querySelector('[data-focus="true"]')?.getBoundingClientRect();
    // `scrollIntoView` would scroll the whole page as well.
    if (outer && inner && (inner.top < outer.top || inner.bottom > outer.bottom - inner.height)) {
      region.current?.scrollBy(0, inner.top - outer.top - outer.height / 3);
    }
  }, [follows]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari cannot otherwise scroll it from the keyboard
    <section ref={region} class={`scroller ${extra}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
