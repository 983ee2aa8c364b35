//! A key that counts only once it has been let go.

use go_arcade_hdl::prelude::*;

/// Ignores a key that is held over from the last screen. Set it to its default when a screen starts.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct FreshPress {
    was_released: bool,
}

#[hdl_gen]
impl FreshPress {
    /// Whether the key is down, and has been up since the screen started. Call it on every frame.
    pub fn is_down(&mut self, key: bool) -> bool {
        self.was_released |= !key;
        key && self.was_released
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_counts_only_after_a_release() {
        let mut press = FreshPress::default();
        let seen = [true, true, false, true, true].map(|key| press.is_down(key));
        assert_eq!(seen, [false, false, false, true, true]);
    }
}
