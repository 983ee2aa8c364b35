// The emulator's `GoBoard`: the FPGA, which is WebAssembly, and the devices on its pins.

import { Lamps } from "./lamps.js";
import { Monitor } from "./monitor.js";
import { Pad } from "./pad.js";
import { Speaker } from "./speaker.js";
import { Stimulus } from "./stimulus.js";

export class Board {
  /** @param {Design} design @param {WebAssembly.Instance[]} flash One for each image. */
  constructor(design, flash) {
    this.facts = design.board;
    this.flash = design.images.map(({ inputs, undriven }, number) => {
      const machine = /** @type {Machine} */ (flash[number].exports);
      const trace = new Int32Array(machine.memory.buffer, machine.trace.value);
      return { machine, trace, inputs, undriven };
    });
    this.monitor = new Monitor(this.facts.monitor);
    this.lamps = new Lamps(this.facts.lamps, this.facts.frameClocks);
    this.speaker = new Speaker(this.facts.speaker, this.facts.clockHz);
    this.stimulus = new Stimulus(this.facts.stimulus, this.facts.frameClocks);
    this.pad = new Pad(this.facts.pad, this.facts.frameClocks);
    this.clock = this.loadedAt = this.image = 0;
    /** @type {Map<number, number>} Each input pin that has changed, for the next image. */
    this.inputLevels = new Map();
    /** The last trace word. */
    this.pins = this.facts.undriven;
    this.flash[0].machine.power_on();
  }

  get frame() {
    return Math.floor(this.clock / this.facts.frameClocks);
  }

  get isAtFrameStart() {
    return this.clock % this.facts.frameClocks === 0;
  }

  get framesSinceLoad() {
    return (this.clock - this.loadedAt) / this.facts.frameClocks;
  }

  /** @param {string} control Its name in a script. @param {boolean} isDown */
  set(control, isDown) {
    const device = this.facts.pad.buttons.includes(control) ? this.pad : this.stimulus;
    device.set(this.clock, control, isDown);
  }

  /** Runs so many clocks, or to the end of the frame if that is sooner. @param {number} clocks */
  run(clocks) {
    const frameEnd = (this.frame + 1) * this.facts.frameClocks;
    const end = Math.min(this.clock + clocks, frameEnd);
    while (this.clock < end) {
      for (const { pin, level } of this.stimulus.takeUpTo(this.clock)) this.drive(pin, level);
      if (this.pad.move(this.clock)) this.drive(this.facts.pad.dataPin, 1);
      const stop = this.stimulus.nextBefore(end);
      if (this.clock < this.loadedAt) {
        this.changePins(this.clock, this.facts.undriven);
        this.clock = stop;
      }
      while (this.clock < stop && this.clock >= this.loadedAt) this.runFpga(stop);
    }
    this.speaker.runTo(this.clock);
    if (this.clock === frameEnd) this.lamps.endFrame(this.clock);
  }

  /** @param {number} pin @param {number} level */
  drive(pin, level) {
    if (this.inputLevels.get(pin) === level) return;
    this.inputLevels.set(pin, level);
    const { machine, inputs } = this.flash[this.image];
    if (pin in inputs) machine.set(inputs[pin], level);
  }

  /** @param {number} stop */
  runFpga(stop) {
    const { machine, trace } = this.flash[this.image];
    const { traceClocks, pad } = this.facts;
    // A run that stops at a multiple of the longest never wraps round the ring.
    const toLook = this.pad.down ? pad.lookClocks - (this.clock % pad.lookClocks) : Infinity;
    const wanted = Math.min(
      traceClocks - (this.monitor.clock % traceClocks),
      stop - this.clock,
      toLook,
    );
    const clocks = machine.run(wanted);
    this.watch(clocks);
    this.clock += clocks;
    this.monitor.advance(clocks);
    if (clocks < wanted) this.warmBoot(machine.boot_image());
    else if (clocks === toLook) this.drive(pad.dataPin, this.pad.look(trace, clocks - 1));
  }

  /** The only loop that visits every clock. @param {number} clocks */
  watch(clocks) {
    const { monitor } = this;
    const { trace, undriven } = this.flash[this.image];
    const { colour, hsync, vsync } = this.facts.monitor;
    const { ring } = monitor;
    const start = monitor.clock & (ring.length - 1);
    let last = ~trace[0];
    for (let at = 0; at < clocks; at++) {
      const word = trace[2 * at];
      ring[start + at] = word & colour;
      if ((word ^ last) & ~colour) {
        last = word;
        if ((word ^ monitor.lock.levels) & (hsync | vsync))
          monitor.change(monitor.clock + at, word);
        this.changePins(this.clock + at, word | undriven);
      }
    }
  }

  /** @param {number} clock @param {number} pins */
  changePins(clock, pins) {
    const changed = pins ^ this.pins;
    this.pins = pins;
    if (changed & this.facts.lamps.pins) this.lamps.change(clock, pins);
    if (changed & this.facts.speaker.pin) this.speaker.toggle(clock);
  }

  /** @param {number} image */
  warmBoot(image) {
    const { frameClocks, loadClocks } = this.facts;
    this.image = image < this.flash.length ? image : 0;
    this.flash[this.image].machine.power_on();
    const levels = this.inputLevels;
    this.inputLevels = new Map();
    for (const [pin, level] of levels) this.drive(pin, level);
    this.loadedAt = Math.ceil((this.clock + loadClocks) / frameClocks) * frameClocks;
    this.monitor.unlock();
  }
}
