//! Some parts of a machine's state, kept aside.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct Excerpt {
    parts: Arc<[Range<usize>]>,
    bytes: Arc<[u8]>,
}

impl Excerpt {
    pub fn new(parts: Arc<[Range<usize>]>, state: &[u8]) -> Excerpt {
        let bytes = Vec::from_iter(parts.iter().map(|part| &state[part.clone()]));
        Excerpt {
            bytes: bytes.concat().into(),
            parts,
        }
    }

    /// The same parts of another state.
    pub fn of(&self, state: &[u8]) -> Excerpt {
        Excerpt::new(self.parts.clone(), state)
    }

    pub fn put_into(&self, state: &mut [u8]) {
        let mut bytes = &self.bytes[..];
        for part in self.parts.iter() {
            state[part.clone()].copy_from_slice(&bytes[..part.len()]);
            bytes = &bytes[part.len()..];
        }
    }
}
