//! What Volley can do. Each feature holds its commands' declarations, handlers and completions.
//!
//! A feature may build on another, but never on one that builds on it.

pub(crate) mod actions;
pub(crate) mod actor;
pub(crate) mod alerts;
mod calls;
pub(crate) mod campaigns;
pub(crate) mod clock;
pub(crate) mod corrections;
mod draws;
pub(crate) mod erase;
pub(crate) mod examples;
pub(crate) mod export;
mod fights;
mod gms;
mod help;
mod history;
mod homebrew;
pub(crate) mod luck;
mod macros;
mod notes;
mod odds;
pub(crate) mod offers;
pub(crate) mod options;
pub(crate) mod orders;
mod panel;
mod progress;
mod roll_text;
pub(crate) mod rolls;
mod screen;
mod settings;
mod setup;
mod sheets;
mod silence;
mod simulation;
mod speech;
mod status;
pub(crate) mod tallies;
pub(crate) mod tracker;
mod unit_rolls;
pub(crate) mod units;
pub(crate) mod votes;
pub(crate) mod waiting;

use crate::command::Command;

/// The commands of every feature.
pub(crate) fn commands() -> Vec<Command> {
    let features = [
        actions::commands,
        calls::commands,
        clock::commands,
        corrections::commands,
        draws::commands,
        erase::commands,
        export::commands,
        fights::commands,
        gms::commands,
        help::commands,
        history::commands,
        homebrew::commands,
        luck::commands,
        macros::commands,
        notes::commands,
        odds::commands,
        orders::commands,
        panel::commands,
        progress::commands,
        rolls::commands,
        settings::commands,
        sheets::commands,
        simulation::commands,
        speech::commands,
        status::commands,
        units::commands,
        votes::commands,
        waiting::commands,
    ];
    features.into_iter().flat_map(|commands| commands()).collect()
}
