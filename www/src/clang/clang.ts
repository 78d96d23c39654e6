// The page's side of Clang's worker. A crash or an endless compile costs only the worker.

import type { Language, Program } from "../engine/types";
import type { Command, Outcome, Reply } from "./worker";
import ClangWorker from "./worker?worker&inline";

const FILE_NAMES: Record<Language, string> = { c: "main.c", "c++": "main.cpp" };

const FLAGS = [
  ["-S", "-emit-llvm"],
  // These let a line be followed to its IR, and give that IR the source's names.
  ["-gline-tables-only", "-fno-discard-value-names"],
  // No target has a vector unit, which this Clang does not know.
  ["-fno-vectorize", "-fno-slp-vectorize"],
  ["-nostdinc", "-isystem", "include", "-isystem", "/usr/include"],
  ["-Wall", "-fno-caret-diagnostics", "-fdiagnostics-print-source-range-info"],
].flat();

/** The back end has no exceptions. */
const LANGUAGE_FLAGS: Record<Language, string[]> = { c: [], "c++": ["-std=gnu++20", "-fno-exceptions"] };

export class Clang {
  #worker = new ClangWorker();
  #fail: (error: Error) => void = () => {};

  async start(packed: Blob) {
    await this.#send(packed);
  }

  /** One at a time. */
  async compile({ language, optimization, text }: Program, triple: string): Promise<Outcome & { fileName: string }> {
    const input = { name: FILE_NAMES[language], text };
    const output = "main.ll";
    const flags = [`--target=${triple}`, `-${optimization}`, ...FLAGS, ...LANGUAGE_FLAGS[language]];
    const outcome = await this.#send({ arguments: [...flags, input.name, "-o", output], input, output });
    return { ...(outcome as Outcome), fileName: input.name };
  }

  stop() {
    this.#worker.terminate();
    this.#fail(new Error("it was stopped"));
  }

  #send(message: Blob | Command): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message));
      };
      this.#worker.onmessage = ({ data: reply }: MessageEvent<Reply>) =>
        "crash" in reply ? reject(new Error(reply.crash)) : resolve(reply);
      this.#worker.postMessage(message);
    });
  }
}
