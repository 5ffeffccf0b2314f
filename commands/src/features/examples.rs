//! Example lines with the names of the table that asks.

use volley_rules::{Library, Viewer};

use crate::context::Context;
use crate::description::{Amendable, Description};
use crate::grammar::spelling;
use crate::names::{
    ADD, AMEND, ATTACK, CommandName, GIVE, ORDERS, PACK_EXPORT, REMOVE, RULES, VOTE_OPEN,
};
use crate::table::sight;

/// The names that commands' examples are written with.
const STOCK_SYSTEM: &str = "titan";
const STOCK_PLAYER: &str = "warhound";
const STOCK_FOE: &str = "stompa";

/// An example of a command that the member could give at this table now, if there is one.
pub(crate) fn of(cx: &Context<'_>, command: &Description) -> Option<String> {
    if command.example.is_empty() {
        return None;
    }
    let (library, system) = (library(cx), cx.fight_system().ok()?);
    let (system, attack) = (system.id(), library.first_attack(system.id()));
    let present = sight::units(cx.game(), &Viewer::Public).pop().filter(|_| command.name != ADD);
    let foe = present.map_or_else(|| foe_template(cx), spelling::name);
    let player = library.default_template(system).unwrap_or_default();
    let stock = command.example.replace(STOCK_PLAYER, player).replace(STOCK_FOE, &foe);
    let texts = match command.name {
        ATTACK => vec![attack],
        _ if system == STOCK_SYSTEM => vec![stock],
        RULES => vec![foe_template(cx)],
        PACK_EXPORT => vec![system.to_owned()],
        ORDERS | AMEND => vec![format!("{} {foe}", ATTACK.as_str())],
        // Any name would be taken, as a plain belonging.
        GIVE => vec![format!("{foe} 10 gold")],
        VOTE_OPEN => vec!["12h press on | turn back".to_owned()],
        _ => vec![stock],
    };
    (cx.example)(cx, command.name, &texts)
}

/// An example to show where `text` was refused. One that changed a unit could be taken for what
/// was meant, so it is shown only to someone who typed nothing.
pub(crate) fn after_refusal(cx: &Context<'_>, name: CommandName, text: &str) -> Option<String> {
    let command = cx.description(name)?;
    let changes_unit =
        command.amendable == Some(Amendable::Change) || [REMOVE, AMEND].contains(&name);
    (text.is_empty() || !changes_unit).then(|| of(cx, command)).flatten()
}

/// A template that would make a first foe in this table's system.
pub(crate) fn foe_template(cx: &Context<'_>) -> String {
    let attack =
        library(cx).first_attack(cx.fight_system().as_ref().unwrap_or(cx.game().rules()).id());
    attack.rsplit(' ').next().unwrap_or_default().to_owned()
}

/// The packs to take names from. Only a system file may need the server's own.
fn library(cx: &Context<'_>) -> Library {
    let own = cx.fight_system().is_ok_and(|it| it.is_from_file()).then(|| cx.library().ok());
    own.flatten().unwrap_or_else(|| cx.packs.built_in.clone())
}
