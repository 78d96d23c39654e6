// Keeps a session's IR in step with its C or C++: it fetches Clang, runs it after each edit, and says how that goes.

import file from "virtual:clang";
import { batch, effect, signal, untracked } from "@preact/signals";
import { librarian, messageOf } from "../engine/engine";
import type { Program, Request } from "../engine/types";
import type { Session } from "../stage/session";
import type { Clang } from "./clang";
import { type Diagnostic, readDiagnostics } from "./diagnostics";
import { fetchClang, keepClang, keptClang } from "./download";

const TYPING_PAUSE_MS = 400;
/** A compile of an older text may go on for this long, since stopping it means starting Clang afresh. */
const GRACE_MS = 3000;
export const MOST_SECONDS = 60;

export type Status =
  | { type: "idle" | "starting" | "compiling" | "cancelled" | "overtime" }
  | { type: "fetching"; bytes: number }
  | { type: "unfetched" | "crashed"; reason: string };

export class FrontEnd {
  readonly status = signal<Status>({ type: "idle" });
  /** Their places hold for that text alone. */
  readonly diagnostics = signal<{ text: string; list: Diagnostic[] }>({ text: "", list: [] });

  #session: Session;
  #clang: Clang | undefined;
  /** Present from the first wish to compile until the IR is up to date. */
  #job: AbortController | undefined;
  /** The learner has cancelled the download, and typing must not start it again. */
  #isDeclined = false;
  /** The request that came from storage. Whichever tab stored it has seen to its IR. */
  #adopted: Request | undefined;
  #pause: number | undefined;
  #grace: number | undefined;
  #stopWatching: () => void;

  constructor(session: Session) {
    this.#session = session;
    this.#stopWatching = effect(() => {
      const request = session.request.value;
      if (request !== this.#adopted) untracked(() => void this.#followTarget());
    });
  }

  /** Shows the program that goes with the session's request. That needs no Clang. */
  adopt(program: Program | undefined) {
    this.#adopted = this.#session.request.peek();
    this.#session.program.value = program;
    this.diagnostics.value = { text: "", list: [] };
    this.#end({ type: "idle" });
  }

  /** Brings old IR up to date, if that costs no download. */
  async catchUp() {
    const program = this.#session.program.peek();
    if (program?.triple === null && (await keptClang()) && program === this.#session.program.peek()) this.compile();
  }

  edit(changes: Partial<Program>) {
    const program = this.#session.program.peek();
    if (!program) return;
    this.#session.program.value = { ...program, ...changes, triple: null };
    if (!file || this.#isDeclined) return;
    this.#session.isAwaitingClang.value = true;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.compile(), "text" in changes ? TYPING_PAUSE_MS : 0);
  }

  compile() {
    if (!file) return;
    this.#isDeclined = false;
    this.#session.isAwaitingClang.value = true;
    if (!this.#job) {
      this.#job = new AbortController();
      void this.#work(this.#job.signal);
    } else if (this.status.peek().type === "compiling") {
      this.#grace ??= setTimeout(() => {
        this.#end({ type: "idle" });
        this.compile();
      }, GRACE_MS);
    }
  }

  cancel() {
    this.#isDeclined = this.status.peek().type === "fetching";
    this.#end({ type: "cancelled" });
  }

  close() {
    this.#stopWatching();
    this.#end({ type: "idle" });
    this.#clang?.stop();
  }

  #triple(): Promise<string> {
    return librarian.call("tripleFor", { ...this.#session.request.peek(), source: "" });
  }

  async #followTarget() {
    const program = this.#session.program.peek();
    if (!program?.triple) return;
    const triple = await this.#triple();
    if (program === this.#session.program.peek() && triple !== program.triple) this.edit({});
  }

  /** Gives up whatever is under way. */
  #end(status: Status) {
    this.#job?.abort();
    this.#job = undefined;
    clearTimeout(this.#pause);
    this.status.value = status;
    this.#session.isAwaitingClang.value = false;
  }

  /** Compiles the newest text again and again, until it has not changed meanwhile. */
  async #work(job: AbortSignal) {
    try {
      const clang = this.#clang ?? (await this.#start(job));
      for (let done: Program | undefined; done !== this.#session.program.peek(); ) done = await this.#run(clang, job);
      this.#end({ type: "idle" });
    } catch (error) {
      if (job.aborted) return;
      const hadStarted = this.status.peek().type === "compiling";
      this.#end({ type: hadStarted ? "crashed" : "unfetched", reason: messageOf(error) });
    }
  }

  async #start(job: AbortSignal): Promise<Clang> {
    const report = (status: Status) => {
      job.throwIfAborted();
      this.status.value = status;
    };
    let packed = await keptClang();
    if (!packed) {
      report({ type: "fetching", bytes: 0 });
      packed = await fetchClang(job, (bytes) => report({ type: "fetching", bytes }));
    }
    const { Clang } = await import("./clang");
    report({ type: "starting" });
    const clang = new Clang();
    await this.#stoppably(clang, job, clang.start(packed));
    await keepClang(packed);
    return clang;
  }

  /** Gives the program as it stands once this has dealt with it. */
  async #run(clang: Clang, job: AbortSignal): Promise<Program | undefined> {
    const session = this.#session;
    const program = session.program.peek();
    const triple = await this.#triple();
    job.throwIfAborted();
    if (!program) return undefined;
    this.status.value = { type: "compiling" };
    const limit = setTimeout(() => this.#end({ type: "overtime" }), MOST_SECONDS * 1000);
    const { output, messages, fileName } = await this.#stoppably(clang, job, clang.compile(program, triple)).finally(
      () => {
        clearTimeout(limit);
        clearTimeout(this.#grace);
        this.#grace = undefined;
      },
    );
    if (program !== session.program.peek()) return program;
    const list = readDiagnostics(messages, fileName, program.text);
    if (output === undefined && !list.some(({ severity }) => severity === "error")) throw new Error(messages);
    batch(() => {
      this.diagnostics.value = { text: program.text, list };
      if (output === undefined) return;
      session.program.value = { ...program, triple };
      session.change({ source: output }, 0);
    });
    return session.program.peek();
  }

  /** A worker that is stopped or has crashed is never used again. */
  async #stoppably<T>(clang: Clang, job: AbortSignal, work: Promise<T>): Promise<T> {
    const discard = () => {
      clang.stop();
      if (this.#clang === clang) this.#clang = undefined;
    };
    job.addEventListener("abort", discard);
    try {
      const result = await work;
      this.#clang = clang;
      return result;
    } catch (error) {
      discard();
      throw error;
    } finally {
      job.removeEventListener("abort", discard);
    }
  }
}
