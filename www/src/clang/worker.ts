// Clang's side of its worker. The first message is the packed Clang, and each of the others a command to run.

import { parseTar } from "nanotar";
import { XzReadableStream } from "xz-decompress";

export interface Command {
  arguments: string[];
  input: { name: string; text: string };
  output: string;
}

/** `output` is absent if Clang found errors. */
export type Outcome = { output: string | undefined; messages: string };
export type Reply = { isReady: true } | Outcome | { crash: string };

type Library = typeof import("@yowasp/clang");

const HEADERS = import.meta.glob<string>("./*", {
  base: "../../clang/include",
  query: "?raw",
  import: "default",
  eager: true,
});
const include = Object.fromEntries(Object.entries(HEADERS).map(([path, text]) => [path.slice("./".length), text]));

let library: Library;

async function start(packed: Blob): Promise<Reply> {
  const entries = parseTar(await new Response(new XzReadableStream(packed.stream())).arrayBuffer());
  const fileNamed = (sought: string, type: string) =>
    new Blob([entries.find(({ name }) => name === sought)?.data as BlobPart], { type });
  // The library has no other way to be given its files. Nothing else in this worker fetches.
  globalThis.fetch = async (address) => new Response(fileNamed(`${address}`.replace(/.*\//, ""), "application/wasm"));
  library = await import(/* @vite-ignore */ URL.createObjectURL(fileNamed("bundle.js", "text/javascript")));
  await library.runLLVM(undefined, {}, { fetchProgress() {} });
  entries.length = 0;
  return { isReady: true };
}

async function run({ arguments: words, input, output }: Command): Promise<Reply> {
  const decoder = new TextDecoder();
  let messages = "";
  const note = (bytes: Uint8Array | null) => {
    if (bytes) messages += decoder.decode(bytes, { stream: true });
  };
  const options = { stdout: note, stderr: note, decodeASCII: false };
  try {
    const files = await library.commands.clang(words, { [input.name]: input.text, include }, options);
    return { output: new TextDecoder().decode(files?.[output] as Uint8Array), messages };
  } catch (error) {
    if (error instanceof library.Exit) return { output: undefined, messages };
    throw error;
  }
}

addEventListener("message", async ({ data }: MessageEvent<Blob | Command>) => {
  const reply = data instanceof Blob ? start(data) : run(data);
  postMessage(await reply.catch((error): Reply => ({ crash: String(error) })));
});
