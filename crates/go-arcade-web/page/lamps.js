// The emulator's `Lamps`: the LEDs, then the segments of the left and right digits.

export class Lamps {
  /** @param {LampFacts} facts @param {number} frameClocks */
  constructor(facts, frameClocks) {
    this.facts = facts;
    this.frameClocks = frameClocks;
    /** One bit for each lamp that is on. */
    this.lit = 0;
    this.lamps = Array.from({ length: facts.count }, () => ({ since: 0, clocksOn: 0, thirds: 0 }));
    /** From 0 to 1, in the last frame. */
    this.brightness = this.lamps.map(() => 0);
  }

  /** @param {number} clock @param {number} pins */
  change(clock, pins) {
    const lit = ((pins ^ this.facts.activeLow) & this.facts.pins) >>> this.facts.firstBit;
    for (let changed = lit ^ this.lit; changed; changed &= changed - 1) {
      const number = 31 - Math.clz32(changed & -changed);
      this.count(number, clock).thirds |= 1 << (Math.floor((3 * clock) / this.frameClocks) % 3);
    }
    this.lit = lit;
  }

  /** @param {number} number @param {number} clock */
  count(number, clock) {
    const lamp = this.lamps[number];
    lamp.clocksOn += ((this.lit >> number) & 1) * (clock - lamp.since);
    lamp.since = clock;
    return lamp;
  }

  /** A lamp that changed in each third of the frame is dimmed. @param {number} clock */
  endFrame(clock) {
    this.brightness = this.lamps.map((lamp, number) => {
      const duty = this.count(number, clock).clocksOn / this.frameClocks;
      const brightness = lamp.thirds === 0b111 ? duty : (this.lit >> number) & 1;
      lamp.clocksOn = lamp.thirds = 0;
      return brightness;
    });
  }
}
