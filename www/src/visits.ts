// What goes with each entry of the browser's history: why the learner came, and how far they had scrolled.

/** A look-up is a link followed from some text. It must not move the learner's place in the course. */
export type Purpose = "study" | "look-up";

interface Visit {
  id: number;
  purpose?: Purpose;
}

/** Beside the page itself, a lesson's text scrolls. */
const lessonText = () => document.querySelector(".prose");
const INTERRUPTIONS = ["wheel", "touchstart", "pointerdown", "keydown", "hashchange"];
const MOST_WAIT_MS = 5000;

const scrolls = new Map<number, { page: number; text: number }>();
let clicked: { address: string; purpose: Purpose } | undefined;
let visit = arrive();

function arrive(): Visit {
  const purpose = clicked?.address === location.hash ? clicked.purpose : undefined;
  const visit: Visit = history.state?.visit ?? { id: Math.random(), purpose };
  clicked = undefined;
  history.replaceState({ ...history.state, visit }, "");
  // The browser would scroll back before the page is there. It can be trusted with a reload.
  history.scrollRestoration = "manual";
  return visit;
}

addEventListener("hashchange", () => {
  scrolls.set(visit.id, { page: scrollY, text: lessonText()?.scrollTop ?? 0 });
  visit = arrive();
});
addEventListener("pagehide", () => {
  history.scrollRestoration = "auto";
});
addEventListener("pageshow", () => {
  history.scrollRestoration = "manual";
});

export const purposeOfVisit = (): Purpose | undefined => visit.purpose;

/** The attributes of a link that says why it is followed. */
export function linkTo(address: string, purpose: Purpose) {
  return {
    href: address,
    onClick({ currentTarget }: { currentTarget: HTMLAnchorElement }) {
      clicked = { address: currentTarget.hash, purpose };
    },
  };
}

/** Scrolls to where the learner was, if they came by Back or Forward. Says whether they did. */
export function restoreScroll(): boolean {
  const wanted = scrolls.get(visit.id);
  if (!wanted) return false;
  const scroll = () => {
    scrollTo(0, wanted.page);
    lessonText()?.scrollTo(0, wanted.text);
  };
  // The page may still be filling up, so it is held there until the learner takes over.
  const resizes = new ResizeObserver(scroll);
  const stop = () => {
    resizes.disconnect();
    for (const type of INTERRUPTIONS) removeEventListener(type, stop);
  };
  for (const type of INTERRUPTIONS) addEventListener(type, stop, { passive: true });
  resizes.observe(document.body);
  scroll();
  // Dragging a scroll bar sends none of those events.
  setTimeout(stop, MOST_WAIT_MS);
  return true;
}
