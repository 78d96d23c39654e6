// Keeps compared graphs at one scale, so that equal boxes look equal.

import type { Camera } from "./camera";

export class SharedZoom {
  /** The scale that each camera last chose for itself. */
  #wishes = new Map<Camera, number>();
  #shared: number | undefined;
  #isAdopting = false;

  /** A scale that the learner chose holds for all. Otherwise the smallest does, so that no graph is cut off more. */
  notice(camera: Camera, scale: number) {
    if (this.#isAdopting || (scale === this.#shared && this.#wishes.has(camera))) return;
    const { keepsScale } = camera;
    this.#wishes.set(camera, scale);
    // A camera must not be moved while it is reporting a move.
    queueMicrotask(() => this.#settle(keepsScale ? scale : Math.min(...this.#wishes.values()), keepsScale));
  }

  leave(camera: Camera) {
    this.#wishes.delete(camera);
    this.#shared = undefined;
  }

  #settle(scale: number, keepsScale: boolean) {
    if (this.#wishes.size < 2) return;
    this.#shared = scale;
    this.#isAdopting = true;
    for (const camera of this.#wishes.keys()) camera.adopt(scale, keepsScale);
    this.#isAdopting = false;
  }
}
