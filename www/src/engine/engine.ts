// The page's side of the worker. The engine runs there so that a long compile can be cancelled, and so that
// a panic costs only the worker.

import { XzReadableStream } from "xz-decompress";
import wasmAddress from "../../generated/engine.xz.bin?url";
import type { Call, CompileProgress, Handlers, Reply } from "./worker";
import EngineWorker from "./worker?worker&inline";

let compiled: Promise<WebAssembly.Module> | undefined;

/** It is unpacked while it arrives. */
async function download(): Promise<ArrayBuffer> {
  const { ok, status, body } = await fetch(wasmAddress);
  if (!ok || !body) throw new Error(`the host answered ${status}`);
  return new Response(new XzReadableStream(body)).arrayBuffer();
}

/** Compiled once, so that a new worker starts in a moment. */
function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= download()
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((error) => {
      compiled = undefined;
      throw new Error(`the compiler could not be loaded (${error})`);
    });
  return compiled;
}

export class Engine {
  #worker: Worker | undefined;
  /** Replies come in the order of the calls. */
  #waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];

  constructor(private onProgress?: (progress: CompileProgress) => void) {}

  async call<Name extends keyof Handlers>(name: Name, ...parameters: Parameters<Handlers[Name]>) {
    const module = await engineModule();
    this.#worker ??= this.#start(module);
    return this.#send(this.#worker, { name, parameters }) as Promise<ReturnType<Handlers[Name]>>;
  }

  /** Fails every call that is under way. The next call starts a new worker. */
  stop(reason = "cancelled") {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const call of this.#waiting.splice(0)) call.reject(new Error(reason));
  }

  #start(module: WebAssembly.Module): Worker {
    const worker = new EngineWorker();
    worker.onerror = (event) => this.stop(event.message);
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      if ("progress" in reply) this.onProgress?.(reply.progress);
      else if ("result" in reply) this.#waiting.shift()?.resolve(reply.result);
      else if (reply.isFatal) this.stop(reply.error);
      else this.#waiting.shift()?.reject(new Error(reply.error));
    };
    // If this fails, so does the call that follows it, which has someone to tell.
    this.#send(worker, { name: "start", parameters: [module] }).catch(() => {});
    return worker;
  }

  #send(worker: Worker, call: Call): Promise<unknown> {
    return new Promise((resolve, reject) => {
      worker.postMessage(call);
      this.#waiting.push({ resolve, reject });
    });
  }
}

/** For questions that are not about the compile on show, which must not be cancelled along with it. */
export const librarian = new Engine();

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
