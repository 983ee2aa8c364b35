//! Gives a game the art that `build.rs` made for it.

/// Makes a block a [`Game`](crate::prelude::Game), with the art in `assets/FOLDER/` as the module `art`.
///
/// The block needs the fields `clock` and `port`.
#[macro_export]
macro_rules! game {
    ($block:ty, $folder:literal) => {
        $crate::include_art!($folder);

        impl $crate::prelude::Game for $block {
            fn art(&self) -> &'static $crate::prelude::Art {
                &art::ART
            }

            fn plug(&mut self) -> (&mut Signal<In, Clock>, &mut $crate::prelude::GamePort) {
                (&mut self.clock, &mut self.port)
            }
        }
    };
}

/// Declares the module `art`, with the tables and names made from `assets/FOLDER/`.
#[macro_export]
macro_rules! include_art {
    ($folder:literal) => {
        #[doc = concat!("Made from `assets/", $folder, "/`.")]
        #[allow(dead_code)]
        pub mod art {
            use $crate::{must_cast, prelude::Art};
            include!(env!(
                concat!("GO_ARCADE_ART_", $folder),
                concat!(
                    "no art was built from `assets/",
                    $folder,
                    "/art.txt`: check the folder's name, and that `build.rs` beside Cargo.toml \
                     is `fn main() { go_arcade_assets::build(&[]); }`"
                )
            ));
        }
    };
}
