//! Every command, played against a store in memory with the built-in packs.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod budget;
mod caches;
mod campaign;
mod cards;
mod cast;
mod completion;
mod erasure;
mod examples;
mod exports;
mod layers;
mod mangling;
mod manual;
mod packs;
mod quests;
mod random_play;
mod released;
mod screens;
mod script;
mod secrets;
mod simulation;
mod storage;
mod table;
mod twins;
mod undo;
