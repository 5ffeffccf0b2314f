//! The built-in rule systems, one module each.

mod destiny;
mod drakensang;
mod opposed;
mod powerquest;
mod titan;

use std::sync::LazyLock;

use crate::resolve::game::Game;
use crate::resolve::system::System;

static BUILT_IN: LazyLock<[System; 5]> = LazyLock::new(|| {
    [
        titan::system(),
        opposed::system(),
        destiny::system(),
        powerquest::system(),
        drakensang::system(),
    ]
});

/// Every built-in system.
pub(crate) fn built_in() -> &'static [System] {
    &*BUILT_IN
}

/// A new table's system.
pub(crate) fn first() -> &'static System {
    &BUILT_IN[0]
}

impl Default for Game {
    fn default() -> Self {
        Self::new(first().clone())
    }
}
