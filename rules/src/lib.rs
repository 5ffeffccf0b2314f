//! Units, turns, packs and rule systems.
