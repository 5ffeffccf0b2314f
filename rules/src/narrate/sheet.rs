//! Showing a unit: in a line, on the front of its sheet, and in full.

use super::MORE;
use super::secrets::bonus;
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::field::{Category, Kind, Slot};
use crate::model::sheet::Sheet;
use crate::model::thing::{Belonging, Boosts, ITEM_CHARGES, Thing};
use crate::model::unit::{self, Unit};
use crate::model::value::Value;
use crate::model::working::Step;
use crate::names::excerpt;
use crate::text::capitalised;
use crate::{Line, Span, counted};

pub(super) const NONE: &str = "none";

impl Unit {
    /// Its name, pools and effects, on one line.
    pub fn summary(&self) -> Line {
        let line = Line::new().strong(&self.name).plain(" ");
        let line = line.then(match self.is_out() {
            true => Line::new().bad(self.health_word()),
            false => self.veil(Line::join(self.pool_lines(), " · "), self.health_word()),
        });
        self.if_seen(Line::join([line].into_iter().chain(self.conditions()), " · "))
    }

    /// Its effects, and whether it is in reserve.
    #[doc(hidden)]
    pub fn conditions(&self) -> impl Iterator<Item = Line> {
        let effects = self.sheet.effects.iter().filter(|_| !self.is_out()).map(|effect| {
            let rounds = effect.time_left().map(|left| format!(" ({left})")).unwrap_or_default();
            Line::new().faint(&effect.name).then(self.veil(rounds, ""))
        });
        effects.chain(self.reserve.then(|| match self.arrival() {
            Some(round) => Line::new().faint(format!("in reserve until round {round}")),
            None => Line::new().faint("in reserve"),
        }))
    }

    /// Its [`gauges`](Unit::gauges), and under them any conditions.
    #[doc(hidden)]
    pub fn standing(&self) -> Vec<Line> {
        let (mut lines, conditions) = (self.gauges(), Line::join(self.conditions(), " · "));
        lines.extend(
            (!conditions.is_empty()).then(|| self.if_seen(Line::from(MORE).then(conditions))),
        );
        lines
    }

    /// Its whole sheet, with the working of each derived value.
    pub fn sheet(&self) -> Vec<Line> {
        let stats = self.stat_lines().into_iter().chain(self.deed_lines());
        let stats = stats.map(|line| self.veil(line, ""));
        let place = self.position.map(|position| Line::from(format!("At {position}")));
        let lines = [self.state()].into_iter().chain(stats).chain(self.effect_lines());
        self.seen(lines.chain([self.facts()]).chain(place))
    }

    /// What play needs of its sheet: pools, attacks and conditions, and then the rest in figures.
    #[doc(hidden)]
    pub fn sheet_front(&self) -> Vec<Line> {
        let veiled = |line: Line| self.veil(line, "");
        let attacks = self.sheet.things(Category::Weapon).map(|weapon| attack(&self.sheet, weapon));
        let deeds = self.deed_lines();
        let (mut figures, mut lists) = (Vec::new(), Vec::new());
        for (stat, field) in self.schema().stats.iter().filter(|(_, field)| !field.is_pool()) {
            match field.kind {
                Kind::Things(Category::Weapon) => {}
                Kind::Things(Category::Gear) if self.schema().rulebook().is_some() => {}
                _ if self
                    .schema()
                    .formulas
                    .as_ref()
                    .is_some_and(|it| it.is_filler(&self.sheet, stat)) => {}
                // Such a name is of a step on the way to another value.
                Kind::Derived if field.name.contains('_') => {}
                Kind::Things(_) | Kind::Rewards => lists.extend(self.list(stat)),
                _ => figures.extend(self.figure_line(stat)),
            }
        }
        let lines = [self.state()].into_iter().chain(self.pool_lines().chain(attacks).map(veiled));
        let rest = lists.into_iter().chain([Line::join(figures, " · ")]).chain(deeds);
        let rest = rest.chain(self.own_lines()).map(veiled);
        self.seen(lines.chain(self.effect_lines()).chain(rest).chain([self.facts()]))
    }

    /// Whether its whole sheet has any formula.
    #[doc(hidden)]
    pub fn has_formulas(&self) -> bool {
        self.schema().formulas.is_some()
    }

    /// Its pools, its plain stats, each derived value, and what it carries.
    pub(crate) fn stat_lines(&self) -> Vec<Line> {
        let (mut plain, mut derived, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        for (stat, field) in self.schema().stats.iter() {
            match field.kind {
                _ if self.sheet.lacks(stat) => {}
                Kind::Derived | Kind::DerivedPool { .. } => derived.push(self.derivation(stat)),
                Kind::Pool { .. } | Kind::Gauge { .. } => {}
                Kind::Prose => lists.extend(
                    self.sheet.stats.text(stat).iter().flat_map(|it| it.lines()).map(Line::from),
                ),
                Kind::Score { formula: Some(ref formula), .. } if !self.sheet.stats.has(stat) => {
                    derived.extend(self.figure_line(stat).map(|it| it.plain(" = ").text(formula)));
                }
                Kind::Things(_) | Kind::Rewards => lists.extend(self.list(stat)),
                _ => plain.extend(self.figure_line(stat)),
            }
        }
        let plain = vec![Line::join(plain, " · ")];
        [self.pool_lines().collect(), plain, derived, lists, self.own_lines()].concat()
    }

    fn seen(&self, lines: impl Iterator<Item = Line>) -> Vec<Line> {
        lines.filter(|line| !line.is_empty()).map(|line| self.if_seen(line)).collect()
    }

    /// Its health in a word, for those who get no numbers, and for all if it is out.
    fn state(&self) -> Line {
        let word = || capitalised(self.health_word());
        self.veil(if self.is_out() { word() } else { String::new() }, word())
    }

    fn facts(&self) -> Line {
        let flags = [
            (self.hidden, unit::HIDDEN),
            (self.shared, unit::SHARED),
            (self.is_auto(), "plays itself"),
            (self.reserve, "in reserve"),
        ];
        let mut facts = vec![Line::from(format!("Side: {}", self.side.name()))];
        facts.extend(self.owner.clone().map(|it| Line::from("played by ").span(Span::Mention(it))));
        facts.extend(flags.iter().filter(|(set, _)| *set).map(|(_, word)| Line::from(*word)));
        Line::join(facts, " · ")
    }

    fn effect_lines(&self) -> impl Iterator<Item = Line> {
        self.sheet.effects.iter().map(|effect| {
            let line = Line::new().strong("effect").text(format!(" {}", effect.name));
            line.then(self.veil(effect.details(), ""))
        })
    }

    /// What it can do in a system file: a line for each piece of gear, and one for the rest.
    fn deed_lines(&self) -> Vec<Line> {
        let deeds = self.schema().formulas.as_ref().map(|it| it.deeds(self)).unwrap_or_default();
        let line = |(name, facts): (Name, Vec<String>)| {
            Line::new().strong(name).plain(" ").text(facts.join(", "))
        };
        deeds.into_iter().map(line).collect()
    }

    fn figure_line(&self, stat: Slot) -> Option<Line> {
        let (name, is_given) = (self.stat_name(stat), self.sheet.stats.has(stat));
        let is_blank = match &self.schema().stats[stat].kind {
            Kind::Prose => true,
            Kind::Score { is_flag: true, .. } => self.stat(stat).value == 0,
            Kind::AnyWord(_) | Kind::AnyWords(_) => self.shown(stat)? == NONE,
            _ => false,
        };
        if is_blank || self.schema().is_quiet(stat) && !is_given {
            return None;
        }
        // A system may have many modifiers that are nearly always nothing.
        let shown = self.shown(stat).filter(|shown| shown != "0" || !name.contains('_'))?;
        Some(Line::from(format!("{name}\u{a0}")).strong(shown))
    }

    fn list(&self, stat: Slot) -> Option<Line> {
        let shown = self.shown(stat).filter(|shown| shown != NONE)?;
        Some(Line::new().strong(self.stat_name(stat)).text(format!(" {shown}")))
    }

    /// A stat in words, if the unit has it.
    pub(super) fn shown(&self, stat: Slot) -> Option<String> {
        let (sheet, field) = (&self.sheet, &self.schema().stats[stat]);
        Some(match (&field.kind, sheet.stats.value(stat)) {
            _ if sheet.lacks(stat) => return None,
            _ if self.figure(stat).is_endless => self.left(stat).value.to_string(),
            _ if field.is_pool() => format!("{}/{}", self.left(stat).value, self.stat(stat).value),
            (Kind::Score { is_flag: true, .. }, _) => {
                Value::Flag(self.stat(stat).value != 0).to_string()
            }
            (Kind::Score { .. }, _) => self.stat(stat).value.to_string(),
            (Kind::AnyWords(_), Some(Value::List(words))) if words.is_empty() => NONE.into(),
            (Kind::Prose, value) => excerpt(&value?.to_string().replace('\n', " ")),
            (Kind::Things(Category::Ability), _) => {
                listed(sheet.things(Category::Ability).map(|it| it.name.to_string()).collect())
            }
            (Kind::Things(category), _) => {
                listed(sheet.held.iter().filter(|held| held.is(*category)).map(describe).collect())
            }
            (Kind::Rewards, _) => listed(sheet.rewards.iter().map(describe).collect()),
            (Kind::Derived, _) | (_, Some(Value::Number(_))) => sheet.number(stat).to_string(),
            (_, value) => value?.to_string(),
        })
    }

    /// A derived stat, and how it is reached.
    fn derivation(&self, stat: Slot) -> Line {
        let named = |stat: Slot| format!("{} {}", self.stat_name(stat), self.sheet.number(stat));
        let mut line = Line::new().strong(named(stat)).plain(" = ");
        for (amount, step) in self.sheet.working(stat).iter().flat_map(|working| working.steps()) {
            line = line.then(match step {
                Step::Stat(stat) => named(*stat).into(),
                Step::Share { terms, divisor } => {
                    let terms = terms.iter().map(|(times, stat)| match times {
                        1 => named(*stat),
                        _ => format!("{times} × {}", named(*stat)),
                    });
                    format!("({}) / {divisor}", terms.collect::<Vec<String>>().join(" + ")).into()
                }
                Step::Named(name) => bonus(*amount, name),
                Step::Ranks(rank) => bonus(*amount, format!("for {}", named(*rank))),
                Step::Excess { stat, allowance, halved } => {
                    let half = if *halved { "half of " } else { "" };
                    bonus(*amount, format!("{half}({} less {allowance})", named(*stat)))
                }
            });
        }
        line.then(bonus(self.sheet.boost(stat), "from effects"))
    }
}

impl Effect {
    /// What it does, in brackets after a space, or nothing where it is only a name.
    pub(super) fn details(&self) -> String {
        let mut parts: Vec<String> = Vec::new();
        parts.extend((!self.boosts.is_empty()).then(|| describe_boosts(&self.boosts)));
        let each = if self.turns.is_some() { "a turn" } else { "a round" };
        parts.extend(self.skip.then(|| "loses its turns".to_owned()));
        parts.extend((self.rolls != 0).then(|| format!("{:+} to rolls", self.rolls)));
        parts.extend(self.temp.map(|points| format!("{points} temporary health")));
        parts.extend(self.blocks.iter().map(|id| format!("blocks {id}")));
        parts.extend(self.damage.iter().map(|dice| format!("{dice} damage {each}")));
        parts.extend(self.heal.iter().map(|dice| format!("heals {dice} {each}")));
        parts.extend(self.lingering.iter().map(|it| format!("{} damage a round", it.points)));
        parts.extend(self.rounds.map(|rounds| counted(rounds, "round")));
        parts.extend(self.turns.map(|turns| counted(turns, "turn")));
        parts.extend(self.until().map(|_| "until its giver’s turn".to_owned()));
        parts.extend(self.tie().map(|(_, name)| format!("while its giver is {name}")));
        parts.extend(self.lasting.then(|| "lasting".to_owned()));
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }
}

/// Boosts as they are shown: `+2 brawn, -1 speed`.
pub(crate) fn describe_boosts(boosts: &Boosts) -> String {
    let each: Vec<String> = boosts.iter().map(|(stat, by)| format!("{by:+} {stat}")).collect();
    each.join(", ")
}

/// A weapon, with whatever its pack says of it. Where that feeds a formula, the result stands in.
fn attack(sheet: &Sheet, weapon: &Thing) -> Line {
    let derived = sheet.schema.formulas.as_ref().and_then(|it| it.attack_value(sheet, weapon));
    let facts = weapon.props.all_given().filter_map(|(slot, value)| {
        let field = &weapon.props.fields()[slot];
        let name = field.name.replace('_', " ");
        match value {
            Value::Flag(is_set) => is_set.then_some(name),
            _ if derived.is_some() && !matches!(field.kind, Kind::Dice | Kind::Metres) => None,
            _ => Some(format!("{name}\u{a0}{value}")),
        }
    });
    let facts =
        derived.map(|(name, value)| format!("{name}\u{a0}{value}")).into_iter().chain(facts);
    let facts = facts.collect::<Vec<String>>().join(", ");
    Line::new().strong(&weapon.name).text(if facts.is_empty() { "" } else { " " }).text(facts)
}

/// Things in words, with a count for a run of like ones.
pub(super) fn listed(things: Vec<String>) -> String {
    let runs = things.chunk_by(String::eq).map(|run| match run.len() {
        1 => run[0].clone(),
        count => format!("{}\u{a0}×{count}", run[0]),
    });
    if things.is_empty() { NONE.into() } else { runs.collect::<Vec<String>>().join(", ") }
}

pub(super) fn describe(held: &Belonging) -> String {
    let mut notes: Vec<String> = Vec::new();
    if held.is(Category::Item) && held.thing.props.number(ITEM_CHARGES) > 1 {
        notes.push(counted(held.charges(), "charge"));
    }
    // A weapon's boosts are those of the effect that it inflicts.
    if !held.thing.boosts.is_empty() && !held.is(Category::Weapon) {
        notes.push(describe_boosts(&held.thing.boosts));
    }
    notes.extend(held.parts.iter().map(|part| part.thing.name.to_string()));
    match notes.is_empty() {
        true => held.thing.name.to_string(),
        false => format!("{} ({})", held.thing.name, notes.join(", ")),
    }
}
