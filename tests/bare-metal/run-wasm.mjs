// node run-wasm.mjs MODULE FUNCTION calls one export of a WebAssembly module.
import { readFileSync, writeSync } from "node:fs";

const [file, entry] = process.argv.slice(2);
const host = {
  write: (start, length) => writeSync(1, new Uint8Array(instance.exports.memory.buffer, start, length)),
  stop: () => process.exit(0),
};
const { instance } = await WebAssembly.instantiate(readFileSync(file), { host });
instance.exports[entry]();
