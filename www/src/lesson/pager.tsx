// The way from one screen to the next, and at the end to the next lesson.

import { useEffect } from "preact/hooks";
import { nextLesson } from "../course/library";
import { solvedIn } from "../course/progress";
import { standingIn } from "../course/standing";
import { linkTo } from "../visits";

interface Props {
  slug: string;
  titles: string[];
  index: number;
}

const addressOf = (slug: string, index: number): string => `#/lesson/${slug}/${index + 1}`;

function wayOn({ slug, titles, index }: Props): { address: string; words: string } {
  if (index + 1 < titles.length) return { address: addressOf(slug, index + 1), words: "Next" };
  const next = nextLesson(slug);
  return next ? { address: standingIn(next).address, words: "Next lesson" } : { address: "#/", words: "Finish" };
}

/** Comes straight after a screen's heading, so that the keyboard need not pass everything in the text. */
export function SkipLink(props: Props) {
  const isLast = props.index + 1 === props.titles.length;
  return (
    <a class="button skip" {...linkTo(wayOn(props).address, "study")}>
      {isLast ? "Leave this lesson" : "Skip to the next screen"} <kbd>N</kbd>
    </a>
  );
}

/** A key presses the pager's link that has it as its shortcut. */
function onKey({ key, target, altKey, ctrlKey, metaKey }: KeyboardEvent) {
  const isTyping = target instanceof Element && target.closest("textarea, select, [contenteditable], [type=text]");
  if (isTyping || altKey || ctrlKey || metaKey) return;
  const links = [...document.querySelectorAll<HTMLElement>(".pager [aria-keyshortcuts]")];
  links.find((link) => link.getAttribute("aria-keyshortcuts") === key.toUpperCase())?.click();
}

export function Pager(props: Props) {
  const { slug, titles, index } = props;
  const { address, words } = wayOn(props);
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  // Next is drawn last, but the keyboard comes to it first.
  return (
    <nav class="pager" aria-label="Screens">
      <a class="button primary" title={`${words} (N)`} aria-keyshortcuts="N" {...linkTo(address, "study")}>
        {words}
      </a>
      <a class="button" title="Back (B)" aria-keyshortcuts="B" href={index === 0 ? "#/" : addressOf(slug, index - 1)}>
        Back
      </a>
      <ol>
        {titles.map((title, other) => (
          <li key={title}>
            <a
              href={addressOf(slug, other)}
              title={title}
              aria-current={other === index && "step"}
              data-solved={solvedIn(slug).includes(title)}
            >
              <span class="unseen">{title}</span>
            </a>
          </li>
        ))}
      </ol>
    </nav>
  );
}
