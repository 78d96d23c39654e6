import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { Icon } from "../icon";
import { isNarrow } from "../media";

interface Props {
  label: string;
  /** Stands for the label on a narrow screen. */
  icon?: "link" | "download" | "upload" | "folder";
  onOpen?: () => void;
  children: ComponentChildren;
}

export const closeMenuAround = (element: HTMLElement) => element.closest<HTMLElement>("[popover]")?.hidePopover();

/** A button, and a card that drops from it until Escape or a click elsewhere. */
export function Menu({ label, icon, onOpen, children }: Props) {
  const id = useId();
  const card = useRef<HTMLElement>(null);
  const open = (button: HTMLElement) => {
    const { right, bottom } = button.getBoundingClientRect();
    card.current?.style.setProperty("--right", `${right}px`);
    // From a button that is low on the screen, there would be no room to drop.
    card.current?.style.setProperty("--top", `${Math.min(bottom, innerHeight / 3)}px`);
    card.current?.showPopover({ source: button });
    onOpen?.();
  };
  return (
    <>
      <button
        type="button"
        aria-label={label}
        popovertarget={id}
        popovertargetaction="show"
        onClick={(event) => open(event.currentTarget)}
      >
        {icon && isNarrow.value ? <Icon name={icon} /> : label}
      </button>
      <section ref={card} id={id} class="menu floating" popover="auto" aria-label={label}>
        {children}
      </section>
    </>
  );
}
