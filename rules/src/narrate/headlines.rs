//! The headline of each card, which is its verdict, and its colour, which is the players' view of it.

use super::lists::listed;
use super::passage::Walk;
use super::secrets::Voice;
use super::{Card, Narrator};
use crate::model::action::Heading;
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::number::{Number, Sources};
use crate::model::unit::{Side, Unit};
use crate::{Line, Tone, UnitId};

pub(super) const CRIT: &str = "💥 ";
pub(super) const MISS: &str = "💨 ";
pub(super) const BACKFIRE: &str = "🔄 ";

impl Narrator<'_, '_> {
    /// Begins the card of the passage's scene.
    pub(super) fn begin(&mut self) {
        let Some(scene) = self.passage.scene else { return };
        let (headline, tone) = self.headline(scene);
        let headline = self.voice.finish(headline.strong_where_plain());
        if matches!(scene, Scene::Contest(..)) {
            self.drop_bare_declaration();
        }
        let is_declaration =
            matches!(scene, Scene::Unit(_, Act::Attack(_))) && self.passage.rolls == 0;
        let (verdict, unit) = (self.passage.verdict, self.passage.unit());
        self.story.cards.push(Card {
            verdict,
            tone,
            unit,
            headline,
            is_declaration,
            ..Card::default()
        });
        self.open_deed(scene);
    }

    /// The contest that follows an attack says all that a card of its headline alone would.
    fn drop_bare_declaration(&mut self) {
        let is_open = |unit: UnitId| self.game.get(unit).is_ok_and(|unit| !unit.is_secret());
        self.story.cards.pop_if(|card| {
            card.is_declaration
                && card.lines.is_empty()
                && card.small_print.is_empty()
                && card.unit.is_some_and(is_open)
        });
    }

    /// Gives each fall a card. Those of one side that fell together share one.
    pub(super) fn tell_falls(&mut self) {
        self.tell_fallen(true);
        self.tell_fallen(false);
    }

    fn tell_fallen(&mut self, are_down: bool) {
        let fallen = self.passage.events.iter().filter_map(|event| match event {
            Event::Fell(unit) if !are_down => self.game.get(*unit).ok(),
            Event::Downed(unit) if are_down => self.game.get(*unit).ok(),
            _ => None,
        });
        let mut fallen: Vec<&Unit> = fallen.collect();
        self.story.fell.extend(fallen.iter().map(|unit| unit.id));
        fallen.sort_by_key(|unit| (unit.reserve, unit.side));
        for units in fallen.chunk_by(|left, right| left.side == right.side && !right.reserve) {
            let names = listed(units.iter().map(|unit| self.voice.name(unit.id)));
            let is = if units.len() == 1 { "is" } else { "are" };
            let (emoji, out) =
                if are_down { ("🔻", "down") } else { ("💀", self.game.schema().out.as_str()) };
            let headline =
                self.voice.finish(Line::new().strong(format_args!("{emoji} {names} {is} {out}")));
            let (unit, tone) = (Some(units[0].id), hurting(units[0].side));
            self.story.cards.push(Card { unit, tone, headline, ..Card::default() });
        }
    }

    fn headline(&self, scene: &Scene) -> (Line, Tone) {
        let voice = self.voice;
        let words = match scene {
            Scene::Unit(unit, act) => return self.result().unwrap_or_else(|| self.act(*unit, act)),
            Scene::Contest(heroes, foe) => match self.result() {
                Some(result) => return result,
                None => format!("{} against {}", voice.all_of(heroes), voice.name(*foe)),
            },
            Scene::Join { first, name, count } => {
                let side = voice.side(*first).name();
                match count {
                    1 => format!("{} joins the {side}", voice.name(*first)),
                    _ => format!("{name} ×{count} join the {side}"),
                }
            }
            Scene::Leave(unit) => {
                return (unit.if_seen(format!("{} leaves the table", unit.name)), Tone::Neutral);
            }
            Scene::FightStarts => format!("A fight starts: {}", self.game.schema().title),
            Scene::Retry => "The fight is set up again".to_owned(),
            Scene::Initiative => "Initiative".to_owned(),
            Scene::TurnsEnd(up) => {
                format!("The turn of {} ends", listed(up.iter().map(|unit| voice.name(*unit))))
            }
            Scene::TurnPasses(_) => return (self.passing_turns(), self.tone_of_harms()),
            // With its number, it would contradict a footer that has the next round's.
            Scene::RoundEnds(_) => return ("The round ends".into(), self.tone_of_harms()),
            Scene::FightEnds { winner, round } => return ending(*winner, *round),
        };
        (words.into(), Tone::Neutral)
    }

    /// The headline of an attack that has been settled.
    fn result(&self) -> Option<(Line, Tone)> {
        let (passage, voice) = (self.passage, self.voice);
        let by = passage.striker()?;
        if !passage.blows.is_empty() {
            return Some(self.hit(by));
        }
        let targets = match passage.scene? {
            Scene::Unit(_, Act::Attack(target)) | Scene::Contest(_, target) => {
                std::slice::from_ref(target)
            }
            Scene::Unit(_, Act::Volley(targets)) => targets,
            _ => return None,
        };
        let (name, targets) = (voice.name(by), || voice.all_of(targets));
        let is_players = voice.side(by) == Side::Players;
        let fumble = if passage.has_fumbled { "Fumble! " } else { "" };
        Some(if let Some(backfire) = passage.backfire {
            let words = format!("{BACKFIRE}{fumble}{name}'s attack on {} backfires", targets());
            (Line::from(words).then(voice.for_damage(backfire.amount)), hurting(voice.side(by)))
        } else if passage.has_missed {
            let mut line = Line::from([MISS, fumble, name, " misses ", &targets()].concat());
            if let Some(defence) = passage.defence {
                line = line.plain(": ").text(defence);
            }
            (line, if passage.has_fumbled && is_players { Tone::Fumble } else { Tone::Failure })
        } else if passage.winner.is_some() {
            (format!("{name} wins the round, but lands no blow").into(), Tone::Failure)
        } else if passage.is_stand_off {
            (format!("A stand-off between {name} and {}", targets()).into(), Tone::Failure)
        } else {
            return None;
        })
    }

    fn hit(&self, by: UnitId) -> (Line, Tone) {
        let (passage, voice) = (self.passage, self.voice);
        let mut victims: Vec<UnitId> = Vec::new();
        for victim in passage.blows.iter().filter_map(|blow| blow.on) {
            victims.extend((!victims.contains(&victim)).then_some(victim));
        }
        let (side, whom) = match victims.first() {
            Some(first) => (voice.side(*first), voice.all_of(&victims)),
            None => (voice.side(by).other(), "every foe".to_owned()),
        };
        let is_crit = passage.verdict == Some(Verdict::Crit);
        let (emoji, crit) = if is_crit { (CRIT, "Crit! ") } else { (blow(side), "") };
        let mut line = Line::from([emoji, crit, voice.name(by), " hits ", &whom].concat());
        if let Some(Scene::Unit(_, Act::Cast(spell, _))) = passage.scene {
            line = line.plain(" with ").text(spell);
        }
        let in_all =
            |sum: i64| if victims.len() > 1 && sum > 0 { " in all".into() } else { Line::new() };
        let line = line.then(voice.for_damage(passage.damage()));
        (line.then(voice.number(passage.damage(), in_all)), hitting(voice.side(by), side, is_crit))
    }

    fn act(&self, unit: UnitId, act: &Act) -> (Line, Tone) {
        let (passage, voice) = (self.passage, self.voice);
        let (name, side) = (voice.name(unit), voice.side(unit));
        let (has_failed, healing) = (passage.verdict == Some(Verdict::Failure), passage.healing);
        let passes = |what: &str| match has_failed {
            true => ("❌ ", format!("fails {what}")),
            false => ("✅ ", format!("passes {what}")),
        };
        let (emoji, deed): (&str, String) = match act {
            Act::Attack(target) => ("", format!("attacks {}", voice.name(*target))),
            Act::Volley(targets) if !targets.is_empty() => {
                ("", format!("fires on {}", voice.all_of(targets)))
            }
            Act::Volley(_) if has_failed => ("", "fails to restore its shields".into()),
            Act::Volley(_) => ("🛡️ ", "restores its shields".into()),
            Act::Cast(spell, on) if has_failed => {
                ("", format!("fails to cast {spell} on {}", voice.name(*on)))
            }
            Act::Cast(spell, on) => ("✨ ", format!("casts {spell} on {}", voice.name(*on))),
            Act::Deed(doing) => return self.deed_headline(unit, doing),
            Act::StartTurn => return (format!("The turn of {name} starts").into(), Tone::Neutral),
            Act::Support => ("", "supports".into()),
            Act::UseItem | Act::UseAbility => {
                let thing = healing.and_then(|it| it.cause.as_deref()).unwrap_or("something");
                let on = healing.map(|it| it.on).filter(|on| *on != unit);
                let on = on.map(|on| format!(" on {}", voice.name(on))).unwrap_or_default();
                ("", format!("uses {thing}{on}"))
            }
            Act::Check(stats) => passes(&format!("a check of {}", stats.join("/"))),
            Act::Challenge(stat) => passes(&format!("a challenge of {stat}")),
            Act::Loot(reward) => ("", format!("loots {reward}")),
            Act::Move => ("", passage.walk.as_ref().map_or("moves".into(), |it| self.walk(it))),
            Act::Rest => ("", "rests".into()),
            Act::EndTurn => ("", "ends the turn".into()),
            Act::Wait => ("", "waits".into()),
            Act::KeepBack => ("", "keeps back".into()),
            Act::FallShort => ("", "cannot reach its target".into()),
            Act::TakeDamage => {
                let amount = |it: Number| voice.number(it, |amount| format!("{amount} ").into());
                let line = Line::from([blow(side), name, " takes "].concat());
                let line = line.then(passage.dealt.map(amount).unwrap_or_default());
                return (line.plain("damage"), hurting(side));
            }
            Act::TakeHealing => ("💚 ", "is healed".into()),
            Act::GainEffect => return (format!("An effect on {name}").into(), Tone::Neutral),
            Act::LoseEffect => return (format!("An effect leaves {name}").into(), Tone::Neutral),
            Act::Arrive => ("", "arrives".into()),
            Act::Change => ("", "is changed".into()),
            Act::Gain(what, count) => {
                let verb = if *count < 0 { "gives up" } else { "gains" };
                let line = Line::from(format!("{name} {verb} "));
                return (line.then(voice.goods(unit, what, count.abs())), Tone::Neutral);
            }
            Act::HandOver(to, what, count) => {
                let line = Line::from(format!("{name} gives {} ", voice.name(*to)));
                return (line.then(voice.goods(unit, what, *count)), Tone::Neutral);
            }
            Act::Flee => ("🏃 ", "flees".into()),
            Act::Surrender => ("🏳️ ", "surrenders".into()),
            Act::Return => ("", "is back in the fight".into()),
        };
        let mut line = Line::from([emoji, name, " ", &deed].concat());
        if let Some((throw, word)) =
            healing.and_then(|it| it.amount.as_ref()).filter(|_| act.is_for_healing())
        {
            let word =
                if matches!(act, Act::TakeHealing) { String::new() } else { format!(" {word}") };
            let (gain, words) =
                (passage.gain().unwrap_or_default(), |it| format!(" for {it}{word}").into());
            let restored =
                voice.hide_or(gain.sources, words(gain.value), || words(throw.total.value));
            line = line.then(voice.hide(throw.total.sources, restored));
        }
        let tone = match passage.verdict {
            Some(Verdict::Success) => hurting(side.other()),
            Some(_) => Tone::Failure,
            None => Tone::Neutral,
        };
        (line, tone)
    }

    /// Coordinates are given only to whoever typed them.
    fn walk(&self, Walk { metres, last }: &Walk<'_>) -> String {
        match last.heading {
            Heading::To(point) if last.from.is_none() => format!("is placed at {point}"),
            Heading::To(point) => {
                format!("moves {} to {point}", self.voice.measure().about(*metres))
            }
            Heading::Toward(unit, _) => {
                format!(
                    "moves {} toward {}",
                    self.voice.measure().about(*metres),
                    self.voice.name(unit)
                )
            }
            Heading::Away(unit, _) => {
                format!(
                    "moves {} away from {}",
                    self.voice.measure().about(*metres),
                    self.voice.name(unit)
                )
            }
        }
    }

    /// The colour of damage that no one dealt, where all of it falls on one side.
    fn tone_of_harms(&self) -> Tone {
        let mut sides = self.passage.events.iter().filter_map(|event| match event {
            Event::Damage(damage) => Some(self.voice.side(damage.on?)),
            _ => None,
        });
        let first = sides.next().filter(|first| sides.all(|side| side == *first));
        first.map(hurting).unwrap_or_default()
    }
}

impl Act {
    /// Whether any healing in it is what it is for, and so belongs in its headline.
    pub(super) fn is_for_healing(&self) -> bool {
        matches!(self, Self::UseItem | Self::UseAbility | Self::Cast(..) | Self::TakeHealing)
    }
}

impl Voice<'_> {
    /// `5 gold`, for those who may know what `owner` has.
    fn goods(&self, owner: UnitId, what: &str, count: i64) -> Line {
        let words = if count == 1 { what.to_owned() } else { format!("{count} {what}") };
        self.hide_or(Sources::of(owner), words.into(), || "something".into())
    }

    /// ` for 9 damage`, for those who may know that.
    pub(super) fn for_damage(&self, amount: Number) -> Line {
        self.number(amount, |amount| match amount {
            0 => " for no damage".into(),
            _ => format!(" for {amount} damage").into(),
        })
    }
}

/// The emoji of a blow that lands on this side.
pub(super) fn blow(on: Side) -> &'static str {
    if on == Side::Players { "🩸 " } else { "⚔️ " }
}

/// The colour of a hit. Gold is only for the players' own crit.
pub(super) fn hitting(by: Side, on: Side, is_crit: bool) -> Tone {
    if is_crit && (by, on) == (Side::Players, Side::Enemies) { Tone::Crit } else { hurting(on) }
}

/// The colour of something that is bad for this side.
pub(super) fn hurting(side: Side) -> Tone {
    if side == Side::Players { Tone::Harm } else { Tone::Success }
}

fn ending(winner: Option<Side>, round: u32) -> (Line, Tone) {
    let (verdict, tone) = match winner {
        Some(Side::Players) => ("🏆 Victory: the players win", Tone::Crit),
        Some(Side::Enemies) => ("🏳️ Defeat: the players lose", Tone::Fumble),
        None => ("The fight ends", Tone::Neutral),
    };
    match round {
        0 => (verdict.into(), tone),
        round => (format!("{verdict} in round {round}").into(), tone),
    }
}
