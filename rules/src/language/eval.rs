//! Working a formula out. It cannot fail: dice that refuse are noted, and count 0.

use super::fixed::Field;
use super::gear::Gear;
use super::load::LOOKUPS;
use super::program::{Holding, Program};
use super::rolling::{Ask, Roller};
use super::tree::{Dice, Function, MAX_COUNT, Node, Operator, Term, Whose};
use super::value::{Val, hash};
use crate::ids::Name;
use crate::model::field::Slot;
use crate::model::number::Sources;
use crate::model::sheet::Sheet;
use crate::model::unit::Unit;

const MAX_SIDES: i64 = 1_000_000;

/// The most stats and fields that one formula works out. Only gear that is about to be refused
/// comes near it.
const FUEL: u32 = 20_000;

/// A unit, or only its sheet while that is being worked out.
#[derive(Clone, Copy)]
pub(super) struct Who<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) unit: Option<&'a Unit>,
}

/// Whom and what a formula is about.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) me: Who<'a>,
    pub(super) them: Who<'a>,
    pub(super) gear: Option<&'a Gear>,
    /// Who uses the gear, and on whom.
    pub(super) holder: Who<'a>,
    pub(super) aim: Who<'a>,
}

/// The variables of one action or hook.
#[derive(Clone, Default)]
pub(super) struct Variables {
    pub(super) values: Vec<Val>,
    /// Empty unless the play is told.
    pub(super) sources: Vec<Sources>,
    /// The faces of the rolls that `faces` looks at, by their `.die` slots.
    pub(super) faces: Vec<(usize, Vec<i64>)>,
}

pub(super) struct Eval<'a> {
    pub(super) program: &'a Program,
    variables: Option<&'a Variables>,
    pub(super) round: i64,
    pub(super) roller: Option<&'a mut dyn Roller>,
    /// Whether sources and words are noted.
    pub(super) is_told: bool,
    /// Whose stats have been read.
    pub(super) sources: Sources,
    /// Where the spelling of each word that is met is kept.
    pub(super) words: Option<&'a mut Vec<(Val, Name)>>,
    pub(super) has_met_dice: bool,
    /// Whether it has read anything that changes while the sheet does not.
    pub(super) has_met_live: bool,
    /// Whether stats are read without what is added to them.
    pub(super) is_bare: bool,
    /// The stats and the fields that are being worked out, as bits.
    pub(super) open_stats: [u64; 4],
    pub(super) open_fields: u64,
    lookups: u8,
    pub(super) fuel: u32,
    terms: u64,
}

impl<'a> Who<'a> {
    #[inline]
    pub(super) fn unit(unit: &'a Unit) -> Self {
        Self { sheet: &unit.sheet, unit: Some(unit) }
    }
}

impl<'a> Scope<'a> {
    /// That of one unit's own formulas.
    #[inline]
    pub(super) fn alone(who: Who<'a>, gear: Option<&'a Gear>) -> Self {
        Self { me: who, them: who, gear, holder: who, aim: who }
    }

    #[inline]
    pub(super) fn who(&self, whose: Whose) -> Who<'a> {
        if whose == Whose::Me { self.me } else { self.them }
    }

    /// That of the gear's fields.
    pub(super) fn of_fields(&self) -> Self {
        Self { me: self.holder, them: self.aim, ..*self }
    }
}

impl<'a> Eval<'a> {
    #[inline]
    pub(super) fn new(program: &'a Program, variables: Option<&'a Variables>, round: u32) -> Self {
        Self {
            program,
            variables,
            round: round.into(),
            roller: None,
            is_told: variables.is_some_and(|it| !it.sources.is_empty()),
            sources: Sources::Nobody,
            words: None,
            has_met_dice: false,
            has_met_live: false,
            is_bare: false,
            open_stats: [0; 4],
            open_fields: 0,
            lookups: LOOKUPS,
            fuel: FUEL,
            terms: 0,
        }
    }

    /// About how many multiplications its work so far has been worth.
    pub(super) fn effort(&self) -> u64 {
        20 + 4 * self.terms
    }

    #[inline]
    pub(super) fn holds(&mut self, node: &Node, at: &Scope<'_>) -> bool {
        self.operand(node, at).floor() != 0
    }

    /// What `work` gives, and whose stats it read. They also count for what it is part of.
    pub(super) fn sourced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Sources) {
        let outer = std::mem::take(&mut self.sources);
        let result = work(self);
        let inner = std::mem::replace(&mut self.sources, outer);
        self.note_sources(inner);
        (result, inner)
    }

    /// Most terms are plain ones, so all else is kept out of line, where it costs them nothing.
    pub(super) fn value(&mut self, node: &Node, at: &Scope<'_>) -> Val {
        self.terms += 1;
        match node {
            Node::Number(number) => *number,
            Node::Word(word, _) if !self.is_told => *word,
            Node::Variable(slot) => self.variable(*slot),
            Node::Stat(whose, slot) => self.stat(at.who(*whose), *slot),
            Node::Pool(whose, slot) => self.left(at.who(*whose), *slot),
            Node::Field(index) => self.field(*index, at),
            Node::Dice(dice) => self.dice(dice, at),
            Node::Sum(terms) => self.sum(terms, at),
            Node::Pair(operator, pair) => self.pair(operator, pair, at),
            Node::Has(whose, condition) => has(at.who(*whose).sheet, *condition),
            Node::Not(node) => self.not(node, at),
            Node::If(nodes) => self.either(nodes, at),
            _ => self.other(node, at),
        }
    }

    #[inline(never)]
    fn sum(&mut self, terms: &[Term], at: &Scope<'_>) -> Val {
        terms.iter().fold(Val::ZERO, |sum, term| term.added(self.operand(&term.node, at), sum))
    }

    /// As [`Eval::value`], without a call for a number, a variable or a stat.
    #[inline(always)]
    fn operand(&mut self, node: &Node, at: &Scope<'_>) -> Val {
        let value = match (node, self.variables) {
            (Node::Number(number), _) => *number,
            (Node::Variable(slot), Some(variables)) if !self.is_told => variables.values[*slot],
            (Node::Stat(whose, slot), _) => self.stat(at.who(*whose), *slot),
            _ => return self.value(node, at),
        };
        self.terms += 1;
        value
    }

    #[inline(never)]
    fn pair(&mut self, operator: &Operator, pair: &[Node; 2], at: &Scope<'_>) -> Val {
        let left = self.operand(&pair[0], at);
        operator.apply(left, self.operand(&pair[1], at))
    }

    #[inline(never)]
    fn not(&mut self, node: &Node, at: &Scope<'_>) -> Val {
        (!self.value(node, at).is_true()).into()
    }

    #[inline(never)]
    fn either(&mut self, nodes: &[Node; 3], at: &Scope<'_>) -> Val {
        let taken = self.choose(nodes, at);
        self.value(taken, at)
    }

    #[inline(never)]
    fn other(&mut self, node: &Node, at: &Scope<'_>) -> Val {
        match node {
            Node::Word(word, text) => self.word(*word, text),
            Node::Maximum(whose, slot) => Val::whole(self.pool(at.who(*whose), *slot).number),
            Node::Call(function, nodes) => self.call(*function, nodes, at),
            Node::Named(whose, word) => self.named(*whose, word, at),
            Node::Among(pair) => {
                let word = self.operand(&pair[0], at).as_word();
                self.list(&pair[1], at).iter().any(|listed| Some(hash(listed)) == word).into()
            }
            _ => self.rarer(node, at),
        }
    }

    /// The side of an `if` that is taken. Which dice are rolled is no more secret than a verdict.
    #[inline]
    pub(super) fn choose<'n>(&mut self, nodes: &'n [Node; 3], at: &Scope<'_>) -> &'n Node {
        let before = self.sources;
        let taken = if self.value(&nodes[0], at).is_true() { &nodes[1] } else { &nodes[2] };
        if self.is_told && matches!(taken, Node::Dice(_) | Node::If(_)) && taken.has_dice() {
            self.sources = before;
        }
        taken
    }

    #[inline]
    pub(super) fn note(&mut self, who: Who<'_>) {
        if let (true, Some(unit)) = (self.is_told, who.unit) {
            self.sources = self.sources.and(Sources::of(unit.id));
        }
    }

    #[inline]
    fn note_sources(&mut self, sources: Sources) {
        if self.is_told {
            self.sources = self.sources.and(sources);
        }
    }

    pub(super) fn word(&mut self, word: Val, text: &Name) -> Val {
        if let Some(words) = self.words.as_mut().filter(|_| self.is_told)
            && words.iter().all(|known| known.0 != word)
        {
            words.push((word, text.clone()));
        }
        word
    }

    #[inline(never)]
    fn variable(&mut self, slot: usize) -> Val {
        let Some(variables) = self.variables else { return Val::ZERO };
        if let Some(sources) = variables.sources.get(slot) {
            self.note_sources(*sources);
        }
        variables.values[slot]
    }

    #[inline(never)]
    fn rarer(&mut self, node: &Node, at: &Scope<'_>) -> Val {
        match node {
            Node::Round => {
                self.has_met_live = true;
                Val::whole(self.round)
            }
            Node::Distance => {
                let distance =
                    at.me.unit.zip(at.them.unit).and_then(|(me, them)| me.distance(them));
                Val::whole(distance.unwrap_or(0.0).round() as i64)
            }
            Node::Faces(slot, face) => {
                let (face, _) = (self.value(face, at).floor(), self.variable(*slot));
                let rolls =
                    self.variables.iter().flat_map(|it| &it.faces).filter(|it| it.0 == *slot);
                Val::whole(rolls.flat_map(|it| &it.1).filter(|it| **it == face).count() as i64)
            }
            Node::Own(name) => {
                self.note(at.me);
                Val::whole(at.me.sheet.own_number(name).unwrap_or(0))
            }
            Node::Entry(table, number) => {
                let number = self.value(number, at).floor();
                match self.program.tables[*table].entry(number) {
                    Some(entry) => self.value(&entry.word, at),
                    None => self.value(&Node::word("none"), at),
                }
            }
            Node::Group(nodes, handful) => {
                let is_first = self.roller.as_mut().is_some_and(|roller| roller.first().is_none());
                let mut totals: Vec<Val> = nodes.iter().map(|node| self.value(node, at)).collect();
                totals.sort_by(|left, right| left.compare(*right));
                let kept = handful.kept(totals.len() as u64);
                let kept = totals[kept.start as usize..kept.end as usize].iter();
                let score = |it: &Val| {
                    if handful.counts() { Val::whole(handful.score(it.floor())) } else { *it }
                };
                let total = kept.map(score).fold(Val::ZERO, Val::plus);
                if let Some(first) =
                    self.roller.as_mut().filter(|_| is_first).and_then(|it| it.first().as_mut())
                {
                    *first = total.floor();
                }
                total
            }
            _ => self.value(node, at),
        }
    }

    fn call(&mut self, function: Function, nodes: &[Node], at: &Scope<'_>) -> Val {
        let first = self.value(&nodes[0], at);
        let wanted = match function {
            Function::Floor => return Val::whole(first.floor()),
            Function::Ceil => return Val::whole(first.ceil()),
            Function::Round => return Val::whole(first.round()),
            Function::Abs => return if first.floor() < 0 { first.negated() } else { first },
            Function::Min => std::cmp::Ordering::Less,
            Function::Max => std::cmp::Ordering::Greater,
        };
        nodes[1..].iter().fold(first, |best, node| {
            let value = self.value(node, at);
            if value.compare(best) == wanted { value } else { best }
        })
    }

    #[inline(never)]
    fn dice(&mut self, dice: &Dice, at: &Scope<'_>) -> Val {
        self.has_met_dice = true;
        self.has_met_live = true;
        if self.roller.is_none() {
            return Val::ZERO;
        }
        let count = dice.count.constant();
        let count =
            count.unwrap_or_else(|| self.value(&dice.count, at).floor().clamp(0, MAX_COUNT));
        let sides = self.value(&dice.sides, at).floor().clamp(1, MAX_SIDES);
        let against = dice.against.as_ref();
        let counted =
            against.map(|(passes, it)| dice.handful.counting(*passes, self.value(it, at).floor()));
        let handful = counted.as_ref().unwrap_or(&dice.handful);
        let ask = Ask { handful, count: count as u32, sides: sides as u32, sources: self.sources };
        self.roller.as_mut().map_or(Val::ZERO, |roller| {
            let total = roller.roll(ask);
            roller.first().get_or_insert(total);
            Val::whole(total)
        })
    }

    #[inline(never)]
    pub(super) fn field(&mut self, index: usize, at: &Scope<'_>) -> Val {
        match self.fixed_field(index, at) {
            Field::Is(value) => value,
            _ => self.any_field(index, at),
        }
    }

    /// Where the play is told, each field is read, for its sources and its words.
    #[inline]
    fn fixed_field(&self, index: usize, at: &Scope<'_>) -> Field {
        let fixed = at.gear.filter(|_| !self.is_told).and_then(|gear| gear.fixed.get());
        fixed.and_then(|fixed| fixed.fields.get(index).copied()).unwrap_or(Field::Varies)
    }

    #[inline(never)]
    fn any_field(&mut self, index: usize, at: &Scope<'_>) -> Val {
        self.in_field(index, at, |eval, node, at| eval.value(node, at).settled())
            .unwrap_or(Val::ZERO)
    }

    /// Works on a field's formula, unless it has none or is being worked out already.
    pub(super) fn in_field<T>(
        &mut self,
        index: usize,
        at: &Scope<'_>,
        work: impl FnOnce(&mut Self, &Node, &Scope<'_>) -> T,
    ) -> Option<T> {
        let (program, bit) = (self.program, 1 << (index % 64));
        let node =
            program.field(at.gear, index).formula().filter(|_| self.open_fields & bit == 0)?;
        self.fuel = self.fuel.checked_sub(1)?;
        self.note(at.holder);
        self.open_fields |= bit;
        let result = work(self, node, &at.of_fields());
        self.open_fields &= !bit;
        Some(result)
    }

    fn named(&mut self, whose: Option<Whose>, word: &Node, at: &Scope<'_>) -> Val {
        let (program, word) = (self.program, self.value(word, at).as_word());
        let (Some(word), Some(lookups)) = (word, self.lookups.checked_sub(1)) else {
            return Val::ZERO;
        };
        let had_met_dice = std::mem::take(&mut self.has_met_dice);
        self.lookups = lookups;
        let value = match whose.map(|whose| at.who(whose)) {
            None => program.fields_by_word.get(&word).map(|index| {
                if self.roller.is_none() && self.fixed_field(*index, at) == Field::Rolled {
                    (self.has_met_dice, self.has_met_live) = (true, true);
                    return Val::ZERO;
                }
                self.field(*index, at)
            }),
            Some(who) => program.slots_by_word.get(&word).map(|slot| self.stat(who, *slot)),
        };
        self.lookups += 1;
        let holds_dice = std::mem::replace(&mut self.has_met_dice, had_met_dice);
        self.has_met_dice |= holds_dice;
        value.filter(|_| !holds_dice || self.roller.is_some()).unwrap_or(Val::ZERO)
    }

    /// The words of the stat or the field that `node` names.
    pub(super) fn list<'l>(&mut self, node: &Node, at: &Scope<'l>) -> &'l [Name]
    where
        'a: 'l,
    {
        let program = self.program;
        let of_unit = |who: Who<'l>, slot: Slot| (who, program.listed(who.sheet, slot));
        let of_gear = |index: usize| match program.field(at.gear, index) {
            Holding::List(words) => (at.holder, words.as_slice()),
            _ => (at.holder, &[][..]),
        };
        let found = match node {
            Node::Stat(whose, slot) => Some(of_unit(at.who(*whose), *slot)),
            Node::Field(index) => Some(of_gear(*index)),
            Node::Named(whose, word) => {
                self.value(word, at).as_word().and_then(|word| match whose {
                    Some(whose) => {
                        Some(of_unit(at.who(*whose), *program.slots_by_word.get(&word)?))
                    }
                    None => Some(of_gear(*program.fields_by_word.get(&word)?)),
                })
            }
            _ => None,
        };
        found.iter().for_each(|(who, _)| self.note(*who));
        found.map_or(&[], |(_, words)| words)
    }
}

#[inline(never)]
fn has(sheet: &Sheet, condition: u16) -> Val {
    (!sheet.conditions.is_empty() && sheet.conditions.contains(&condition)).into()
}

impl Term {
    /// `sum`, once this term has come to `value`.
    #[inline]
    pub(super) fn added(&self, value: Val, sum: Val) -> Val {
        sum.plus(if self.is_taken_off { value.negated() } else { value })
    }
}

impl Operator {
    #[inline(always)]
    pub(super) fn apply(self, left: Val, right: Val) -> Val {
        match self {
            Self::Times => left.times(right),
            Self::Over => left.over(right),
            Self::FloorOver => left.floor_over(right),
            Self::Remainder => left.remainder(right),
            Self::Same => (left == right).into(),
            Self::Other => (left != right).into(),
            Self::Order(passes) => passes[(left.compare(right) as isize + 1) as usize].into(),
            Self::And => (left.is_true() && right.is_true()).into(),
            Self::Or => (left.is_true() || right.is_true()).into(),
        }
    }
}
