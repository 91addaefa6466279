// Unpacks the engine that scripts/lib/bundle.py put into this file, and starts the page.
(async () => {
  // The build writes the page as browsers serialise it, so this copy has the published checksum.
  const page = `<!DOCTYPE html>${document.documentElement.outerHTML}`;
  try {
    const engine = await unpack();
    const glue = new TextDecoder().decode(engine.subarray(0, engine.indexOf(0)));
    const module = await WebAssembly.compile(engine.subarray(engine.indexOf(0) + 1));
    // Module workers do not start from file://, so the worker is a classic one, and is sent the compiled module.
    const receive = `addEventListener("message", ({ data }) => wasm_bindgen.initSync({ module: data }), { once: true });`;
    // A crash inside an async task would otherwise never reach the page.
    const rethrow = `addEventListener("unhandledrejection", ({ reason }) => reportError(reason));`;
    const workerUrl = URL.createObjectURL(new Blob([glue, receive, rethrow], { type: "text/javascript" }));
    globalThis.planDoctorHost = {
      pristinePage: () => page,
      spawnWorker() {
        const worker = new Worker(workerUrl);
        worker.postMessage(module);
        return worker;
      },
    };
    // The security policy lists this script's hash.
    document.head.append(Object.assign(document.createElement("script"), { text: glue }));
    await wasm_bindgen({ module_or_path: module });
  } catch (error) {
    const advice = "It needs an undamaged copy of this file and a browser from 2024 or later, with WebAssembly.";
    document.getElementById("app")?.replaceChildren(`Plan Doctor could not start. ${advice} (${error})`);
  }

  /** @returns {Promise<Uint8Array<ArrayBuffer>>} wasm-bindgen's glue, a zero byte, and the module */
  async function unpack() {
    const unzipped = new Response(embedded("unpacker")).body?.pipeThrough(new DecompressionStream("gzip"));
    const { instance } = await WebAssembly.instantiate(await new Response(unzipped).arrayBuffer());
    const { memory, reserve, unpack } = /** @type {Unpacker} */ (instance.exports);
    /** @param {number} length */
    const room = (length) => {
      const start = reserve(length);
      return new Uint8Array(memory.buffer, start, length);
    };
    const packed = embedded("engine");
    room(packed.length).set(packed);
    return room(unpack());
  }

  /**
   * @param {string} id of an element that holds Ascii85, with `~` for `<` and the length in front
   * @returns {Uint8Array<ArrayBuffer>}
   */
  function embedded(id) {
    const digits = new TextEncoder().encode(document.getElementById(id)?.textContent?.trim());
    const words = new DataView(new ArrayBuffer((digits.length / 5) * 4));
    for (let at = 0; at < digits.length; at += 5) {
      let word = 0;
      for (let place = at; place < at + 5; place++) word = word * 85 + (digits[place] === 126 ? 60 : digits[place]) - 33;
      words.setUint32((at / 5) * 4, word);
    }
    return new Uint8Array(words.buffer, 4, words.getUint32(0));
  }
})();
