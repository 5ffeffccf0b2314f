//! The commands that run a table.

use super::Access::{Gm, Manager, Starter};
use super::Command;
use super::Work::{Reads, Rolls, Writes};
use crate::complete::{desk, nothing, units as naming};
use crate::handlers::{config, corrections, erase, fights, gms, luck, packs, units};
use crate::slow::{calls, clock, votes};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::new("fight start", Writes, fights::start, "Start a fight, in a system or from a scenario")
            .access(Starter)
            .takes("system", "[SYSTEM or SCENARIO] [option=value …]", desk::fight)
            .example("/fight start opposed")
            .details("At a table with no GM, you become its GM. The players' units stay from the last fight. DestinyQuest takes entry=123, defeat=140 and restore=no."),
        Command::new("fight end", Writes, fights::end, "End the fight with no winner").access(Gm).example("/fight end"),
        Command::new("fight pause", Writes, clock::pause, "Stop the clock").access(Gm).example("/fight pause"),
        Command::new("fight resume", Writes, clock::resume, "Start the clock again").access(Gm).example("/fight resume"),
        Command::new("fight retry", Writes, fights::retry, "Set the last fight up again")
            .access(Gm)
            .example("/fight retry")
            .details("Its units are as they were when it began, but spent charges stay spent."),
        Command::new("add", Rolls, units::add, "Add enemies, or allies")
            .access(Starter)
            .takes("unit", "TEMPLATE [x3] [as NAME] [hidden] [shared] [reserve] [stat=value …]", naming::add)
            .example("/add stompa x2 hp=8")
            .details("Also takes side=players, pos=X,Y and owner=@member. An unknown name with stats makes a blank unit. Players see no numbers of a hidden unit, and nothing of a reserve."),
        Command::new("remove", Rolls, units::remove, "Take a unit off the table")
            .access(Gm)
            .takes("unit", "UNIT", naming::unit)
            .example("/remove stompa"),
        Command::new("set", Rolls, units::set, "Correct anything about a unit")
            .access(Gm)
            .takes("changes", "UNIT stat=value …", naming::set)
            .example("/set stompa hp=3")
            .details("hull=3 changes what is left, and max_hull=8 the maximum. Also takes name, side, owner, pos, hidden, shared, reserve and initiative."),
        Command::new("give", Rolls, units::give, "Hand out gear, or take it away")
            .access(Gm)
            .takes("gift", "UNIT THING [on GEAR] [stat=+N …] [off]", naming::give)
            .example("/give stompa rokkits")
            .details("In DestinyQuest, an unknown name with stats is new gear: /give Hugo axe brawn=+2 abilities=cleave."),
        Command::new("damage", Rolls, units::damage, "Deal damage, through shields and armour unless direct")
            .access(Gm)
            .takes("damage", "UNIT EXPR [direct]", naming::unit)
            .example("/damage stompa 2d6"),
        Command::new("heal", Rolls, units::heal, "Restore health")
            .access(Gm)
            .takes("healing", "UNIT EXPR", naming::unit)
            .example("/heal stompa 5"),
        Command::new("effect", Rolls, units::effect, "Put a condition on a unit, or take it off")
            .access(Gm)
            .takes("effect", "UNIT NAME [rounds=N] [damage=EXPR] [stat=+N …] [off]", naming::effect)
            .example("/effect stompa burning rounds=2 damage=1d4")
            .details("Its damage is direct, at the end of each round. One with rounds also ends with the fight."),
        Command::new("enemies", Rolls, fights::enemies, "Play the enemies until a player is up or the round ends")
            .access(Gm)
            .takes("rolled", "[rolled DICE]", nothing)
            .example("/enemies"),
        Command::new("next", Rolls, fights::next, "End the turn of all who are up")
            .access(Gm)
            .takes("rolled", "[rolled DICE]", nothing)
            .example("/next"),
        Command::new("vote open", Writes, votes::open, "Ask the channel to vote")
            .access(Gm)
            .takes("choices", "[DURATION] [CHOICE | CHOICE …]", desk::duration)
            .example("/vote open 12h attack 2d20 stompa | shields")
            .details("A winner that is a unit's action is rolled for and played. With no choices, it offers a shared unit's attack on each enemy."),
        Command::new("vote close", Rolls, votes::close, "Close the vote, settle a tie, or close a call early")
            .access(Gm)
            .takes("choice", "[NUMBER]", desk::choice)
            .example("/vote close"),
        Command::new("call", Writes, calls::call, "Ask the channel for rolls")
            .access(Gm)
            .takes("dice", "EXPR [first or best of N or median of N] [for LINE]", desk::call)
            .example("/call 1d100 best of 3")
            .details("Each member's first public roll of those dice counts, and so does each that you enter with rolled."),
        Command::new("undo", Writes, corrections::undo, "Take back the last changes, or one entry's damage")
            .access(Gm)
            .takes("what", "[N or #ENTRY]", nothing)
            .example("/undo")
            .details("The last 50 changes can be taken back. /undo #14 reverses only that entry's damage, healing and effects. The log keeps what was undone."),
        Command::new("amend", Writes, corrections::amend, "Redo the last action differently, with the same dice")
            .access(Gm)
            .takes("line", "LINE", nothing)
            .example("/amend attack vulcan stompa"),
        Command::new("config", Rolls, config::config, "Show or change this table's settings")
            .takes("settings", "[key=value …]", desk::config)
            .example("/config deadline=24h enemies=auto")
            .details("Anyone may look, and a GM may change them."),
        Command::new("gm add", Writes, gms::add, "Share the table with another GM")
            .access(Gm)
            .takes("member", "@MEMBER", desk::member)
            .example("/gm add @ann"),
        Command::new("gm remove", Writes, gms::remove, "Take a GM off the table")
            .access(Gm)
            .takes("member", "@MEMBER", desk::member)
            .example("/gm remove @ann"),
        Command::new("gm claim", Writes, gms::claim, "Become a GM of this table").access(Manager).example("/gm claim"),
        Command::new("pack import", Writes, packs::import, "Add homebrew to this server, from a TOML file")
            .access(Manager)
            .with_file()
            .example("/pack import")
            .details("A pack of the same name is replaced. Units already at a table keep what they have."),
        Command::new("pack list", Reads, packs::list, "This server's packs").example("/pack list"),
        Command::new("pack export", Reads, packs::export, "A pack's file, to edit or to copy from")
            .access(Starter)
            .takes("name", "NAME", desk::pack)
            .example("/pack export titan"),
        Command::new("pack remove", Writes, packs::remove, "Remove one of this server's packs")
            .access(Manager)
            .takes("name", "NAME", desk::pack)
            .example("/pack remove my-pack"),
        Command::new("seed reveal", Writes, luck::reveal_seed, "Publish the table's dice seed and start a new one")
            .access(Gm)
            .example("/seed reveal"),
        Command::new("erase table", Writes, erase::table, "Erase all that is stored of this table, for good")
            .access(Gm)
            .takes("confirm", "[confirm]", nothing)
            .example("/erase table"),
        Command::new("erase server", Writes, erase::server, "Erase all that is stored of this server, for good")
            .access(Manager)
            .takes("confirm", "[confirm]", nothing)
            .example("/erase server"),
    ]
}
