//! Example lines with the names of the table that asks.

use volley_rules::Viewer;

use crate::context::Context;
use crate::description::Description;
use crate::grammar::spelling;
use crate::names::ADD;
use crate::table::sight;

/// The names that commands' examples are written with.
const STOCK_ATTACK: &str = "turbolaser stompa";
const STOCK_PLAYER: &str = "warhound";
const STOCK_FOE: &str = "stompa";

/// A command's example, with names that this table has.
pub(crate) fn of(cx: &Context<'_>, command: &Description) -> String {
    let (library, system) = (&cx.packs.built_in, cx.game().rules().id());
    if command.example == STOCK_ATTACK {
        return command.name.with(library.first_attack(system));
    }
    let present = sight::units(cx.game(), &Viewer::Public).pop().filter(|_| command.name != ADD);
    let foe = present.map_or_else(|| foe_template(cx), spelling::name);
    let player = library.default_template(system).unwrap_or_default();
    command.name.with(command.example.replace(STOCK_PLAYER, player).replace(STOCK_FOE, &foe))
}

/// A template that would make a first foe in this table's system.
pub(crate) fn foe_template(cx: &Context<'_>) -> String {
    let attack = cx.packs.built_in.first_attack(cx.game().rules().id());
    attack.rsplit(' ').next().unwrap_or_default().to_owned()
}
