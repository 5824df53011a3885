// Runs the WebAssembly module, so that a search never holds up the page.

import type { Message } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  ngame_reserve(length: number): number;
  ngame_answer(): void;
}

let library: Exports | undefined;

const send = (message: Message) => postMessage(message);

function receive(start: number, length: number): void {
  send(JSON.parse(new TextDecoder().decode(new Uint8Array(library!.memory.buffer, start, length))) as Message);
}

async function answer({ module, request }: { module: WebAssembly.Module; request: string }): Promise<void> {
  library ??= (await WebAssembly.instantiate(module, { host: { receive } })).exports as unknown as Exports;
  const bytes = new TextEncoder().encode(request);
  const start = library.ngame_reserve(bytes.length);
  new Uint8Array(library.memory.buffer, start).set(bytes);
  library.ngame_answer();
}

onmessage = (event: MessageEvent<Parameters<typeof answer>[0]>) =>
  answer(event.data).catch((cause: unknown) => {
    const isDeep = /stack|recursion/i.test(String(cause));
    send({ crash: isDeep ? "this recursion is too deep for a browser" : "the solver ran out of memory, or failed" });
  });
