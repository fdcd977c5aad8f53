// node speed.mjs MODULE... prints the best MB/s of each export of speed.rs, with a column for each module.
import { readFileSync } from "node:fs";

const files = process.argv.slice(2);
const modules = await Promise.all(files.map((file) => WebAssembly.instantiate(readFileSync(file))));
const shapes = [[32, 64], [32, 1536], [16, 16384]];
const table = {};
// The modules take turns, and the early turns give the engine time to optimise them.
for (let turn = 0; turn < 40; turn++) {
  for (const name of ["deoxys_ii", "deoxys_ii_batch", "ascon", "ascon_batch"]) {
    for (const [count, len] of shapes) {
      const times = Math.ceil(200_000 / (count * len));
      const row = (table[`${name} ${count} x ${len}`] ??= {});
      modules.forEach(({ instance }, i) => {
        const start = performance.now();
        instance.exports[name](count, len, times);
        const speed = Math.round((count * len * times) / 1000 / (performance.now() - start));
        row[files[i]] = Math.max(row[files[i]] ?? 0, speed);
      });
    }
  }
}
console.table(table);
