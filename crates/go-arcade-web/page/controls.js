// Keys, fingers and gamepads, as presses and releases of the board's controls.

/** The buttons of a gamepad in the standard layout, by number. */
const GAMEPAD = "a b b a - - - - select start - - up down left right".split(" ");
const STICK_THRESHOLD = 0.5;

export class Controls {
  /** @param {Design} design @param {() => void} onPress */
  constructor(design, onPress) {
    this.design = design;
    this.onPress = onPress;
    /** @type {Map<string, string[]>} What each key, finger and gamepad is holding. */
    this.holders = new Map();
    /** @type {Set<string>} */
    this.held = new Set();
    /** @type {[string, boolean][]} The moves that wait for the next frame. */
    this.moves = [];

    addEventListener("keydown", (event) => this.key(event, true));
    addEventListener("keyup", (event) => this.key(event, false));
    addEventListener("pointerdown", (event) => event.button === 0 && this.point(event));
    addEventListener("pointermove", (event) => {
      if (this.holders.has(`pointer ${event.pointerId}`)) this.point(event);
    });
    for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(name, (event) => this.hold(`pointer ${event.pointerId}`));
    }
    addEventListener("contextmenu", (event) => this.held.size > 0 && event.preventDefault());
    addEventListener("blur", () => this.releaseAll());
  }

  /** @param {KeyboardEvent} event @param {boolean} isDown */
  key(event, isDown) {
    const control = this.design.keys[event.code.toLowerCase()];
    // Tab, shortcuts and the working of a button that has the focus stay with the browser.
    const worksButton = event.target instanceof HTMLButtonElement && /Enter|Space/.test(event.code);
    if (!control || (isDown && (event.metaKey || event.altKey || worksButton))) return;
    if (isDown && !event.ctrlKey && event.code !== "Tab") event.preventDefault();
    if (!event.repeat) this.hold(event.code, isDown ? [control] : undefined);
  }

  /** A finger holds whatever it is over now, so that it can slide. @param {PointerEvent} event */
  point(event) {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    this.hold(`pointer ${event.pointerId}`, under ? this.workedBy(under) : []);
  }

  /** @param {Element} element */
  workedBy(element) {
    const names = element.getAttribute("data-press")?.split(" ") ?? [];
    return names.concat(this.forButtons(element.getAttribute("data-button")?.split(" ") ?? []));
  }

  /** @param {string[]} buttons */
  forButtons(buttons) {
    return buttons.flatMap((button) => this.design.buttons[button] ?? []);
  }

  /** Gamepads send no events for their buttons. A page may also be forbidden to read them. */
  pollGamepads() {
    const buttons = [];
    try {
      for (const pad of document.hasFocus() ? navigator.getGamepads() : []) {
        const [x, y] = pad?.axes ?? [];
        buttons.push(...GAMEPAD.filter((_, number) => pad?.buttons[number]?.pressed));
        if (Math.abs(x) > STICK_THRESHOLD) buttons.push(x < 0 ? "left" : "right");
        if (Math.abs(y) > STICK_THRESHOLD) buttons.push(y < 0 ? "up" : "down");
      }
    } catch {}
    this.hold("gamepads", this.forButtons(buttons));
  }

  releaseAll() {
    for (const holder of this.holders.keys()) this.hold(holder);
  }

  /** @param {string} holder @param {string[]} [controls] Without them, the holder has gone. */
  hold(holder, controls) {
    if (controls) this.holders.set(holder, controls);
    else this.holders.delete(holder);
    const before = this.held;
    this.held = new Set([...this.holders.values()].flat());
    const released = [...before].filter((control) => !this.held.has(control));
    const pressed = [...this.held].filter((control) => !before.has(control));
    if (released.length + pressed.length === 0) return;
    for (const control of [...released, ...pressed]) {
      this.moves.push([control, this.held.has(control)]);
    }
    for (const element of document.querySelectorAll("[data-press], [data-button]")) {
      const worked = this.workedBy(element);
      element.classList.toggle("down", worked.length > 0 && worked.every((c) => this.held.has(c)));
    }
    if (pressed.length > 0) this.onPress();
  }
}
