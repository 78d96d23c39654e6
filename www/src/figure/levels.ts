// Zooming out drops detail before it shrinks text, and zooming in brings the detail back. Each level of detail has a
// layout of its own, so this asks the engine for it, and carries the camera over when it comes.

import type { Layout, LayoutBox, LevelOfDetail } from "../engine/types";
import type { Session } from "../stage/session";
import type { Camera, Point } from "./camera";

const LEVELS: LevelOfDetail[] = ["ports", "names", "operations"];

type Wish = "fit" | { direction: "out" | "in"; box: LayoutBox; level: LevelOfDetail };

export class Levels {
  /** What the layout that is on its way was asked for. */
  #wish: Wish | undefined;
  #shown: LevelOfDetail | undefined;

  constructor(private session: Session) {}

  zoomPast(layout: Layout, direction: "out" | "in", [x, y]: Point) {
    const level = this.#next(layout, direction);
    const distance = (box: LayoutBox) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    const [box] = layout.boxes.toSorted((one, other) => distance(one) - distance(other));
    if (!level || !box || this.#wish) return;
    this.#wish = { direction, box, level };
    this.session.look({ level });
  }

  /** Starts from the engine's own choice, and drops detail for as long as the text would be too small. */
  fit(camera: Camera, layout: Layout) {
    if (this.session.lens.peek().level === null) return this.#goOnFitting(camera, layout);
    this.#wish = "fit";
    this.session.look({ level: null });
  }

  /** Is given each new layout. Says whether it has placed the camera. */
  arrive(camera: Camera, layout: Layout): boolean {
    const wish = this.#wish;
    const hasChanged = this.#shown !== undefined && this.#shown !== layout.level;
    this.#wish = undefined;
    this.#shown = layout.level;
    if (wish === "fit") {
      this.#goOnFitting(camera, layout);
      return true;
    }
    const box = wish?.level === layout.level && layout.boxes.find(({ key }) => key === wish.box.key);
    if (wish && box) camera.carryOver(wish.box, box, layout, wish.direction);
    else if (hasChanged) camera.release();
    return Boolean(box);
  }

  #goOnFitting(camera: Camera, layout: Layout) {
    camera.fit(layout);
    const level = this.#next(layout, "out");
    if (!level || camera.canRead(layout) || !this.session.lens.peek().room) return;
    this.#wish = "fit";
    this.session.look({ level });
  }

  /** A graph that is no compile's, such as a dump, has only the one layout. */
  #next(layout: Layout, direction: "out" | "in"): LevelOfDetail | undefined {
    return this.session.compiled.peek() && LEVELS[LEVELS.indexOf(layout.level) + (direction === "out" ? 1 : -1)];
  }
}
