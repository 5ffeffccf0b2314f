//! Making an effect from what was typed.

use volley_dice::Expr;

use super::Setting;
use crate::dice::MAX_NUMBER;
use crate::ids::Name;
use crate::model::effect::{BLOCKS, Effect, HEAL, LASTING, ROLLS, ROUNDS, SKIP, TEMP, TURNS};
use crate::model::thing::DAMAGE;
use crate::model::{field, value};
use crate::names::clean_name;
use crate::refusal::refuse;
use crate::resolve::game::Game;
use crate::{Names, Refusal};

const KEYS: [&str; 9] = [ROUNDS, TURNS, DAMAGE, HEAL, SKIP, ROLLS, TEMP, BLOCKS, LASTING];

/// The most things that one effect blocks.
const MAX_BLOCKED: usize = 5;

impl Effect {
    /// An effect from `rounds` or `turns`, `damage`, `heal`, `skip`, `rolls`, `temp`, `blocks`,
    /// `lasting` and boosts to the stats of `game`'s system, as typed.
    pub fn new(game: &Game, name: &str, settings: &[Setting]) -> Result<Self, Refusal> {
        let mut effect = Self { name: clean_name(name)?, ..Self::default() };
        let mut negative_damage = None;
        for (key, typed) in settings {
            match field::key(key).as_str() {
                ROUNDS => effect.rounds = Some(value::whole(ROUNDS, typed, 1, MAX_NUMBER)?),
                TURNS | "turn" => effect.turns = Some(value::whole(TURNS, typed, 1, MAX_NUMBER)?),
                DAMAGE => {
                    let dice = value::dice(DAMAGE, typed)?;
                    negative_damage = negated(&dice);
                    effect.damage = negative_damage.is_none().then_some(dice);
                }
                HEAL | "heals" => effect.heal = Some(value::dice(HEAL, typed)?),
                ROLLS => effect.rolls = value::whole(ROLLS, typed, -MAX_NUMBER, MAX_NUMBER)?,
                TEMP => effect.temp = Some(value::whole(TEMP, typed, 1, MAX_NUMBER)?),
                BLOCKS => effect.blocks = blocked(typed)?,
                SKIP => effect.skip = value::flag(SKIP, typed)?,
                LASTING => effect.lasting = value::flag(LASTING, typed)?,
                _ => game.schema().add_boost(&mut effect.boosts, key, typed).map_err(|why| {
                    let slip = Names::of_words("setting", KEYS).unknown(key);
                    let is_slip = slip.candidates().is_some_and(|(_, near)| !near.is_empty());
                    if is_slip && !game.system.is_stat(key) { slip } else { why }
                })?,
            }
        }
        if effect.rounds.is_some() && effect.turns.is_some() {
            refuse!("An effect lasts {ROUNDS} or {TURNS}. Give one of them.");
        }
        if effect.heal.as_deref().and_then(negated).is_some() {
            refuse!("{HEAL} has no minus. To take health away, give {DAMAGE}.");
        }
        if let Some(dice) = negative_damage
            && effect.heal.replace(value::dice(DAMAGE, &dice)?).is_some()
        {
            refuse!("{DAMAGE} with a minus is healing, so {HEAL} is given twice. Give it once.");
        }
        game.schema().define(&mut effect);
        Ok(effect)
    }
}

/// The opposite of dice that start with a minus and never come to more than 0.
fn negated(dice: &str) -> Option<String> {
    let rest = dice.strip_prefix('-')?;
    Expr::parse(dice).ok()?.most().filter(|most| *most <= 0)?;
    Some(if rest.contains(['+', '-']) { format!("-({dice})") } else { rest.to_owned() })
}

fn blocked(typed: &str) -> Result<Vec<Name>, Refusal> {
    let names = typed.split(',').map(str::trim).filter(|name| !name.is_empty());
    let names = names.map(|name| value::text(BLOCKS, name)).collect::<Result<Vec<_>, _>>()?;
    if !(1..=MAX_BLOCKED).contains(&names.len()) {
        refuse!("{BLOCKS} takes 1 to {MAX_BLOCKED} weapons or abilities, parted by commas.");
    }
    Ok(names)
}
