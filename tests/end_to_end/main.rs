//! End-to-end tests. Each runs the real program, in a folder of its own.
#![cfg(test)]
#![cfg(unix)]

mod backups;
mod discord;
mod erase;
mod faults;
mod files;
mod games;
mod kills;
mod old_stores;
mod program;
mod scripts;
mod settings;
mod simulate;
