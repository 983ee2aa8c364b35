//! What minifb 0.29 gets wrong, asked of the system itself.

use minifb::Window;

/// Whether keys go to this window. On macOS, minifb never hears of it losing them.
#[cfg(target_os = "macos")]
pub(super) fn has_focus(window: &Window) -> bool {
    use std::ffi::{c_char, c_void};

    #[link(name = "objc")]
    unsafe extern "C" {
        fn sel_registerName(name: *const c_char) -> *const c_void;
        fn objc_msgSend(receiver: *mut c_void, selector: *const c_void) -> i8;
    }
    // SAFETY: the handle is a live `NSWindow`, whose `isKeyWindow` takes nothing and gives a `BOOL`.
    unsafe {
        let selector = sel_registerName(c"isKeyWindow".as_ptr());
        objc_msgSend(window.get_window_handle(), selector) != 0
    }
}

#[cfg(not(target_os = "macos"))]
pub(super) fn has_focus(window: &Window) -> bool {
    window.is_active()
}

/// The characters that stand for digits on a layout whose digit keys minifb ignores. Under X11 it
/// knows a key by what that types without Shift, which on AZERTY is `&` for 1.
#[cfg(target_os = "linux")]
pub(super) fn typed_digits() -> Vec<(char, usize)> {
    const KEYCODES: [u8; 10] = [19, 10, 11, 12, 13, 14, 15, 16, 17, 18];
    let Ok(xlib) = x11_dl::xlib::Xlib::open() else {
        return Vec::new();
    };
    // SAFETY: the display is used only between its opening and its closing.
    let symbols = unsafe {
        let display = (xlib.XOpenDisplay)(std::ptr::null());
        if display.is_null() {
            return Vec::new();
        }
        let symbols = KEYCODES.map(|code| (xlib.XkbKeycodeToKeysym)(display, code, 0, 0));
        (xlib.XCloseDisplay)(display);
        symbols
    };
    let mut digits = Vec::new();
    for ((symbol, shifted), digit) in symbols.into_iter().zip('0'..).zip(0..) {
        // Symbols below 256 are their own characters.
        let plain = u8::try_from(symbol).ok().map(char::from);
        if !plain.is_some_and(|plain| plain.is_ascii_digit()) {
            digits.extend(
                plain
                    .into_iter()
                    .chain([shifted])
                    .map(|typed| (typed, digit)),
            );
        }
    }
    digits
}

#[cfg(not(target_os = "linux"))]
pub(super) fn typed_digits() -> Vec<(char, usize)> {
    Vec::new()
}
