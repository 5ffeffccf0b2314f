//! Rolling a formula: its dice, and its working term by term.

use volley_dice::{Handful, Rolled, Source};

use super::eval::{Eval, Scope};
use super::tree::Node;
use crate::Refusal;
use crate::dice::{Dice, Role};
use crate::ids::Name;
use crate::model::deed::Addend;
use crate::model::number::{Number, Sources};
use crate::model::unit::Unit;

/// Some dice that a formula wants rolled.
pub(super) struct Ask<'a> {
    pub(super) handful: &'a Handful,
    pub(super) count: u32,
    pub(super) sides: u32,
    /// Whose stats say what dice they are.
    pub(super) sources: Sources,
}

/// Where a formula's dice come from.
pub(super) trait Roller {
    /// Their total. A failure is kept for whoever made the roller, and counts 0.
    fn roll(&mut self, ask: Ask<'_>) -> i64;

    /// What the first dice came to.
    fn first(&mut self) -> &mut Option<i64>;

    /// The dice since it was last asked, with whose they are, if it keeps them.
    fn shown(&mut self) -> (Vec<Rolled>, Sources) {
        (Vec::new(), Sources::Nobody)
    }
}

/// Rolls a table's dice.
pub(super) struct TableRoller<'a> {
    dice: &'a mut dyn Dice,
    role: Role,
    /// Among which any may be hidden.
    units: &'a [Unit],
    /// `None` unless the working is wanted.
    shown: Option<(Vec<Rolled>, Sources)>,
    /// `None` unless every face is wanted.
    pub(super) faces: Option<Vec<i64>>,
    pub(super) first: Option<i64>,
    pub(super) count: u64,
    pub(super) failure: Option<Refusal>,
}

impl<'a> TableRoller<'a> {
    pub(super) fn new(
        dice: &'a mut dyn Dice,
        role: Role,
        units: &'a [Unit],
        is_told: bool,
    ) -> Self {
        let shown = is_told.then(Default::default);
        Self { dice, role, units, shown, faces: None, first: None, count: 0, failure: None }
    }

    #[inline]
    fn note<T: Copy + Into<i64>>(
        &mut self,
        face: Result<T, Refusal>,
    ) -> Result<T, volley_dice::Error> {
        self.count += 1;
        match face {
            Ok(face) => {
                self.faces.iter_mut().for_each(|faces| faces.push(face.into()));
                Ok(face)
            }
            Err(why) => {
                self.failure = Some(why);
                Err(volley_dice::Error::custom(""))
            }
        }
    }
}

impl Source for TableRoller<'_> {
    #[inline]
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        let face = self.dice.die(self.role, sides);
        self.note(face)
    }

    fn fudge(&mut self) -> Result<i32, volley_dice::Error> {
        let face = self.dice.fudge(self.role);
        self.note(face)
    }
}

impl Roller for TableRoller<'_> {
    fn roll(&mut self, Ask { handful, count, sides, sources }: Ask<'_>) -> i64 {
        if self.failure.is_some() {
            return 0;
        }
        let total = if self.shown.is_some() {
            self.role =
                self.role.secret_if(self.units.iter().any(|unit| sources.are_kept_by(unit)));
            handful.roll(count, sides, self).map(|rolled| {
                let (total, (shown, whose)) = (rolled.total(), self.shown.get_or_insert_default());
                shown.push(rolled);
                *whose = whose.and(sources);
                total
            })
        } else if handful.is_plain() {
            (0..count).try_fold(0, |sum, _| Ok(sum + i64::from(self.die(sides)?)))
        } else {
            handful.total(count, sides, self)
        };
        total.unwrap_or_else(|why| {
            self.failure.get_or_insert_with(|| why.into());
            0
        })
    }

    fn first(&mut self) -> &mut Option<i64> {
        &mut self.first
    }

    fn shown(&mut self) -> (Vec<Rolled>, Sources) {
        self.shown.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// A term of a roll: whether it is taken off, its label, and its formula.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Eval<'a>, (bool, &Name), &Node, &Scope<'_>);

impl<'a> Eval<'a> {
    /// Hands `visit` the parts of a formula, in order, whose rounded values add up to its result.
    ///
    /// Each starts with the sources that led to it.
    pub(super) fn each_term(
        &mut self,
        (is_taken_off, label): (bool, &Name),
        node: &Node,
        at: &Scope<'_>,
        visit: Visit<'_, 'a>,
    ) {
        let (program, before) = (self.program, self.sources);
        let is_rolled = |node: &Node| match node {
            Node::Field(index) => {
                program.field(at.gear, *index).formula().is_some_and(Node::has_dice)
            }
            _ => matches!(node, Node::Dice(_)),
        };
        match node {
            Node::Sum(terms) if !node.has_fractions() => {
                for term in terms {
                    self.each_term(
                        (is_taken_off != term.is_taken_off, &term.label),
                        &term.node,
                        at,
                        visit,
                    );
                }
            }
            Node::If(nodes)
                if nodes[1..].iter().any(|side| side.any(is_rolled))
                    && !self.meets_dice(&nodes[0], at) =>
            {
                let taken = self.choose(nodes, at);
                self.each_term((is_taken_off, &Name::default()), taken, at, visit);
            }
            Node::Field(index) if is_rolled(node) => {
                self.in_field(*index, at, |eval, node, at| {
                    eval.each_term((is_taken_off, &Name::default()), node, at, visit);
                });
            }
            _ => visit(self, (is_taken_off, label), node, at),
        }
        self.sources = before;
    }

    /// Whether a formula would roll dice, perhaps by way of a field or of what is added to a stat.
    fn meets_dice(&mut self, node: &Node, at: &Scope<'_>) -> bool {
        let (roller, sources) = (self.roller.take(), self.sources);
        let had_met_dice = std::mem::take(&mut self.has_met_dice);
        self.value(node, at);
        (self.roller, self.sources) = (roller, sources);
        std::mem::replace(&mut self.has_met_dice, had_met_dice)
    }

    /// Rolls a formula, and gives each of its terms.
    pub(super) fn addends(&mut self, node: &Node, at: &Scope<'_>) -> Vec<Addend> {
        let mut addends = Vec::new();
        self.each_term(
            (false, &Name::default()),
            node,
            at,
            &mut |eval, (is_taken_off, label), node, at| {
                let value = eval.value(node, at).floor();
                let (dice, dice_sources) =
                    eval.roller.as_mut().map(|it| it.shown()).unwrap_or_default();
                let amount = Number { value, sources: eval.sources };
                let amount = if is_taken_off { -amount } else { amount };
                addends.push(Addend {
                    label: label.clone(),
                    amount,
                    is_taken_off,
                    dice,
                    dice_sources,
                });
            },
        );
        addends
    }
}
