// The emulator's `Speaker`: a sample is the share of a short time for which the pin was high.

export class Speaker {
  /** @param {SpeakerFacts} facts @param {number} clockHz */
  constructor(facts, clockHz) {
    this.facts = facts;
    this.clockHz = clockHz;
    this.level = this.clock = this.clocksHigh = this.steadyLevel = 0;
    /** The number of the next sample to end, and the clock at which one next begins or ends. */
    this.next = 1;
    this.due = 0;
    /** @type {number[]} `clocksHigh` at the start of each sample that has begun. */
    this.begun = [];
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
    while (this.due <= clock) this.passBoundary();
    this.clocksHigh += this.level * (clock - this.clock);
    this.clock = clock;
  }

  passBoundary() {
    const { facts, begun } = this;
    const high = this.clocksHigh + this.level * (this.due - this.clock);
    if (this.due === this.endOf(this.next)) {
      const level = (high - (begun.shift() ?? 0)) / facts.smoothingClocks;
      const swing = level - this.steadyLevel;
      this.steadyLevel = level - swing * facts.decay;
      this.samples.push((swing * facts.volume) | 0);
      this.next++;
    } else {
      begun.push(high);
    }
    const start = this.endOf(this.next + begun.length) - facts.smoothingClocks;
    this.due = Math.min(Math.max(start, 0), this.endOf(this.next));
  }

  /** @param {number} sample */
  endOf(sample) {
    return Math.floor((sample * this.clockHz) / this.facts.sampleHz);
  }
}
