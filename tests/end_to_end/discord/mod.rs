//! The bot, driven through a stand-in for Discord.

mod boards;
mod commands;
mod connection;
mod delivery;
mod doctor;
mod erasure;
mod forms;
mod guests;
mod kills;
mod payloads;
mod permissions;
mod phone;
mod posts;
mod quota;
mod replays;
mod scene;
mod stand_in;
mod timers;
mod typing;
