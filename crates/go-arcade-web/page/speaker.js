// The emulator's `Speaker`: the sound pin as 16-bit samples.

export class Speaker {
  /** @param {SpeakerFacts} facts @param {number} clockHz */
  constructor(facts, clockHz) {
    this.facts = facts;
    this.clockHz = clockHz;
    this.level = this.clock = this.steadyLevel = 0;
    // Within the sample, in units of which a clock is `sampleHz` and a sample `clockHz`.
    this.time = this.timeHigh = 0;
    /** @type {number[]} */
    this.samples = [];
  }

  takeSamples() {
    return this.samples.splice(0);
  }

  /** @param {number} clock */
  toggle(clock) {
    this.runTo(clock);
    this.level ^= 1;
  }

  /** @param {number} clock */
  runTo(clock) {
    const { facts, clockHz } = this;
    const f32 = Math.fround;
    let left = (clock - this.clock) * facts.sampleHz;
    this.clock = clock;
    while (left > 0) {
      const span = Math.min(left, clockHz - this.time);
      left -= span;
      this.time += span;
      this.timeHigh += this.level * span;
      if (this.time < clockHz) break;
      const level = f32(f32(this.timeHigh) / clockHz);
      const swing = f32(level - this.steadyLevel);
      this.steadyLevel = f32(level - f32(swing * facts.decay));
      this.samples.push(f32(swing * facts.volume) | 0);
      this.time = this.timeHigh = 0;
    }
  }
}
