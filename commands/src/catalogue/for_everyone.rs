//! The commands that anyone may use.

use super::Command;
use super::Work::{Reads, Rolls, Writes};
use crate::complete::{actions as acting, desk, units as naming};
use crate::export;
use crate::handlers::{
    actions, fights, help, history, luck, macros, odds, roll, sheets, status, units,
};
use crate::slow::{clock, orders, votes, waiting};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::new("roll", Rolls, roll::roll, "Roll dice")
            .takes("dice", "[secret] EXPR", desk::roll)
            .example("/roll 1d20+5 dc 12")
            .details("Reads the notation of Avrae, Roll20, Foundry and Dice Maiden. With secret, only you and the GMs see the result, until /roll reveal #N."),
        Command::new("odds", Reads, odds::odds, "The exact odds of a roll or an attack")
            .takes("dice", "EXPR, or attack [WEAPON …] [TARGET]", desk::odds)
            .example("/odds 4d6k3")
            .details("Add dc N or vs EXPR for the chance of success. An attack with no weapon named compares your weapons."),
        Command::new("join", Rolls, units::join, "Bring your unit to the table")
            .takes("unit", "[TEMPLATE] [as NAME] [stat=value …]", naming::join)
            .example("/join warhound as Tankred")
            .details("Takes a template or one of your saved sheets; with neither, the system's default unit. A player has one unit a table."),
        Command::new("initiative", Rolls, fights::initiative, "Set the order and begin round 1")
            .takes("rolled", "[rolled DICE]", crate::complete::nothing)
            .example("/initiative")
            .details("It joins a player who has no unit. In a running fight it shows the order."),
        Command::new("attack", Rolls, actions::attack, "Attack, starting a fight if there is none")
            .takes("line", "[WEAPON …] [TARGET] [+N] [behind] [using A, B] [lead] [as UNIT] [done]", acting::attack)
            .example("/attack turbolaser stompa")
            .details("Without a weapon you use your first, and a lone target may be left out. A Titan may name several weapons, split them with a comma, or fill slots with 2d20."),
        Command::new("shields", Rolls, actions::shields, "Titan Quest: try to restore your shields")
            .takes("line", "[as UNIT] [done]", acting::clauses)
            .example("/shields done"),
        Command::new("support", Rolls, actions::support, "DestinyQuest: back up another hero this round")
            .takes("line", "[using A on UNIT, B] [as UNIT]", acting::clauses)
            .example("/support using heal"),
        Command::new("use", Rolls, actions::use_thing, "Use an item or a healing ability")
            .takes("thing", "THING [TARGET] [as UNIT] [done]", acting::usage)
            .example("/use potion"),
        Command::new("check", Rolls, actions::check, "Test a stat, in or out of a fight")
            .takes("test", "STAT [N] [+N] [as UNIT]", acting::check)
            .example("/check speed 9")
            .details("DestinyQuest adds 2d6 to the stat, against N. Drakensang rolls a d20 under one stat, or under three (courage/intuition/agility) with N as the skill."),
        Command::new("loot", Rolls, actions::loot, "DestinyQuest: take a reward from a beaten monster")
            .takes("reward", "[REWARD] [on GEAR] [as UNIT]", acting::loot)
            .example("/loot"),
        Command::new("rest", Rolls, actions::rest, "Recover fully, between fights")
            .takes("line", "[as UNIT]", acting::clauses)
            .example("/rest")
            .details("A GM with no unit rests the players' whole side."),
        Command::new("move", Rolls, actions::go, "Move, in metres")
            .takes("where", "X,Y or toward UNIT [DISTANCE] or away UNIT [DISTANCE]", acting::heading)
            .example("/move 3,4")
            .details("Without a distance you go as far as you can, stopping within reach. Range is checked only between units that are both placed."),
        Command::new("done", Rolls, actions::done, "End your unit's turn")
            .takes("line", "[as UNIT]", acting::clauses)
            .example("/done"),
        Command::new("status", Reads, status::status, "The tracker, or one unit's sheet")
            .takes("unit", "[UNIT]", naming::unit)
            .example("/status"),
        Command::new("map", Reads, status::map, "A picture of the field").example("/map"),
        Command::new("orders", Writes, orders::orders, "Leave private orders for your next turn")
            .takes("orders", "[default] [LINE; LINE … or clear]", acting::orders)
            .example("/orders if hull < 3: shields; attack 2d20")
            .details("They run once, when your unit comes up, and end its turn. Default orders run whenever your time runs out or you are away. With no text, it shows your orders."),
        Command::new("away", Writes, clock::away, "Have your default orders run at once while you are gone")
            .takes("duration", "DURATION or off", desk::away)
            .example("/away 3 days"),
        Command::new("vote cast", Rolls, votes::cast, "Vote, or change your vote")
            .takes("choice", "NUMBER [x5], or a choice of your own", desk::choice)
            .example("/vote cast 1")
            .details("A GM adds x5 to enter five votes from elsewhere."),
        Command::new("recap", Reads, history::recap, "What happened since you last acted, and what you can do now")
            .example("/recap"),
        Command::new("waiting", Reads, waiting::waiting, "Every table in this server that waits on you")
            .example("/waiting"),
        Command::new("log", Reads, history::log, "The log of this table")
            .takes("filter", "[N or #ENTRY] [UNIT or @member] [page N] [before #ENTRY]", desk::log)
            .example("/log 5")
            .details("Shows the last N entries, 10 by default. #14 shows one entry in full."),
        Command::new("luck", Reads, luck::luck, "How everyone's dice have run, beside what chance predicts")
            .takes("member", "[@member]", desk::member)
            .example("/luck"),
        Command::new("sheet save", Writes, sheets::save, "Keep your unit for any channel of this server")
            .takes("unit", "[UNIT]", naming::unit)
            .example("/sheet save")
            .details("It keeps its wounds, charges and loot. Bring it to a table with /join and its name, and save it again afterwards."),
        Command::new("sheet list", Reads, sheets::list, "Your saved units").example("/sheet list"),
        Command::new("sheet delete", Writes, sheets::delete, "Forget a saved unit")
            .takes("name", "NAME", desk::sheet)
            .example("/sheet delete Tankred"),
        Command::new("macro set", Writes, macros::set, "Save a roll under a name")
            .takes("macro", "[table] NAME EXPR", crate::complete::nothing)
            .example("/macro set sneak 3d6+4")
            .details("Use it alone or in arithmetic: /roll sneak+2. Yours work across the server. A GM adds table to set one for everyone here."),
        Command::new("macro list", Reads, macros::list, "Your saved rolls, and the table's").example("/macro list"),
        Command::new("macro delete", Writes, macros::delete, "Forget a saved roll")
            .takes("name", "[table] NAME", desk::saved_roll)
            .example("/macro delete sneak"),
        Command::new("export", Reads, export::export, "The log as a file")
            .takes("format", "[md or bbcode or json] [before #N]", desk::format)
            .example("/export bbcode")
            .details("It holds only what the channel has seen. BBCode can be pasted into a forum, and volley verify checks the JSON."),
        Command::new("rules", Reads, help::rules, "Explain a system, weapon, ability or foe")
            .takes("topic", "[TOPIC]", desk::topic)
            .example("/rules turbolaser"),
        Command::new("help", Reads, help::help, "What you can do here now, or how a command works")
            .takes("command", "[COMMAND or all]", desk::command)
            .example("/help attack"),
    ]
}
