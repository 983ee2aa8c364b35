//! Small values that most games need. Keep them as fields of a game's state.

mod countdown;
mod decimal;
mod fresh_press;
mod hitbox;

pub use countdown::Countdown;
pub use decimal::Decimal;
pub use fresh_press::FreshPress;
pub use hitbox::Hitbox;
