// Plays a machine's module: `node play_wasm.mjs MODULE STEP...`, where a step is `INPUT=LEVEL` or
// a count of clocks. Prints each trace word, and the image of a warm boot.
import { readFileSync } from "node:fs";

const [file, ...steps] = process.argv.slice(2);
const machine = (await WebAssembly.instantiate(readFileSync(file))).instance.exports;
const lines = [];
machine.power_on();
for (const step of steps) {
  const [number, level] = step.split("=").map(Number);
  if (level !== undefined) {
    machine.set(number, level);
    continue;
  }
  const clocks = machine.run(number);
  lines.push(...new BigUint64Array(machine.memory.buffer, machine.trace.value, clocks));
  if (clocks < number) {
    lines.push(machine.boot_image());
    break;
  }
}
console.log(lines.join("\n"));
