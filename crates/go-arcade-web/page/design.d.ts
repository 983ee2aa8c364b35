// What Rust writes into the page. Masks are of the low half of a trace word, and times are clocks.

interface Design {
  board: BoardFacts;
  images: FlashImage[];
  /** 2 if the design draws each pixel twice as wide and high, and otherwise 1. */
  grain: number;
  /** The control that each physical key works, by its `code` in lower case. */
  keys: Record<string, string>;
  /** The control that each button of a gamepad, or of the touch screen, works. */
  buttons: Record<string, string>;
}

interface FlashImage {
  /** WebAssembly, deflated, in base64. */
  module: string;
  /** What stands for each input pin in `Machine.set`. */
  inputs: Record<number, number>;
  undriven: number;
}

/** See `Machine::to_wasm`. */
type Machine = {
  memory: WebAssembly.Memory;
  trace: WebAssembly.Global;
  power_on(): void;
  set(input: number, level: number): void;
  run(clocks: number): number;
  boot_image(): number;
};

interface BoardFacts {
  clockHz: number;
  frameClocks: number;
  loadClocks: number;
  traceClocks: number;
  undriven: number;
  monitor: MonitorFacts;
  lamps: LampFacts;
  speaker: SpeakerFacts;
  stimulus: StimulusFacts;
  pad: PadFacts;
}

interface MonitorFacts {
  colour: number;
  hsync: number;
  vsync: number;
  /** RGBA for each value of the colour pins. */
  palette: number[];
  width: number;
  height: number;
  lineClocks: number;
  frameLines: number;
  frontPorchLines: number;
  lineStartToMidHsync: number;
  hsyncPulse: number[];
  vsyncPulse: number[];
  patience: number;
  ring: number;
  oldestRow: number;
}

interface LampFacts {
  count: number;
  pins: number;
  activeLow: number;
  firstBit: number;
}

interface SpeakerFacts {
  pin: number;
  sampleHz: number;
  smoothingClocks: number;
  decay: number;
  volume: number;
}

interface StimulusFacts {
  /** Each switch's pin. */
  switches: Record<string, number>;
  /** Each key's bytes for a release, and for a press. */
  scanCodes: Record<string, number[][]>;
  /** Each byte on the keyboard's line: the delay, pin and level of each change, and its length. */
  waveforms: Record<number, { changes: number[][]; clocks: number }>;
  firstSend: number;
  repeatDelay: number | null;
  repeatPeriod: number;
}

interface PadFacts {
  /** In the order in which they are sent. */
  buttons: string[];
  lookClocks: number;
  dataPin: number;
  /** Places in a whole trace word. */
  latchBit: number;
  clockBit: number;
}

interface PinChange {
  clock: number;
  pin: number;
  level: number;
}

interface Navigator {
  keyboard?: { lock(codes: string[]): Promise<void> };
}
