//! Working out formulas, tests and texts where a machine stands.

use super::code::Text;
use super::eval::{Eval, Scope, Variables, Who};
use super::flat::{Facts, Test};
use super::gear::Gear;
use super::machine::{Machine, Place};
use super::program::Program;
use super::tree::Node;
use super::value::Val;
use crate::model::deed::{Bit, Saying};
use crate::model::number::{Number, Sources};
use crate::resolve::game::Game;

/// It takes a machine's parts, and not the machine, so that the others can change meanwhile.
#[inline]
pub(super) fn facts<'a>(
    program: &'a Program,
    gear: Option<&'a Gear>,
    variables: &'a Variables,
    (me, them): (Place, Place),
    game: &'a Game,
) -> Facts<'a> {
    let fields = gear.map_or(&[][..], |gear| &program.fixed(gear).fields);
    let units = [&game.units[me], &game.units[them]];
    Facts { program, units, variables: &variables.values, fields, round: game.round() }
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn scope<'g>(&self, game: &'g Game) -> Scope<'g>
    where
        'p: 'g,
    {
        let ((me, them), who) = (self.pair(), |place: Place| Who::unit(&game.units[place]));
        Scope {
            me: who(me),
            them: who(them),
            gear: self.gear,
            holder: who(self.holder),
            aim: who(self.aim),
        }
    }

    pub(super) fn eval(&self, game: &Game) -> Eval<'_> {
        Eval::new(self.program, Some(&self.variables), game.round())
    }

    /// Works something out where the machine now stands.
    #[inline]
    pub(super) fn read<T>(
        &mut self,
        game: &Game,
        work: impl FnOnce(&mut Eval<'_>, &Scope<'_>) -> T,
    ) -> T {
        let at = self.scope(game);
        let mut eval = Eval::new(self.program, Some(&self.variables), game.round());
        eval.words = Some(&mut self.words);
        let result = work(&mut eval, &at);
        self.effort += eval.effort();
        result
    }

    #[inline]
    pub(super) fn number(&mut self, game: &Game, node: &Node) -> Number {
        let (value, sources) = self.value(game, node);
        Number { value: value.floor(), sources }
    }

    #[inline]
    pub(super) fn value(&mut self, game: &Game, node: &Node) -> (Val, Sources) {
        match node {
            Node::Number(number) => (number.settled(), Sources::Nobody),
            Node::Variable(slot) => self.get(*slot),
            _ => self.value_in_full(game, node),
        }
    }

    #[inline(never)]
    fn value_in_full(&mut self, game: &Game, node: &Node) -> (Val, Sources) {
        self.read(game, |eval, at| (eval.value(node, at).settled(), eval.sources))
    }

    pub(super) fn holds(&mut self, game: &Game, test: &Test) -> bool {
        let facts = facts(self.program, self.gear, &self.variables, self.pair(), game);
        let flat = if self.is_told() { None } else { test.holds(&facts) };
        flat.map_or_else(|| self.holds_in_full(game, &test.node), |(holds, _)| holds)
    }

    #[inline(never)]
    pub(super) fn holds_in_full(&mut self, game: &Game, node: &Node) -> bool {
        self.read(game, |eval, at| eval.holds(node, at))
    }

    /// A text with its formulas worked out, or nothing if the play is not told.
    #[inline]
    pub(super) fn fill(&mut self, game: &Game, text: &Text) -> Saying {
        if self.is_told() { self.spell(game, text) } else { Saying::new() }
    }

    #[inline(never)]
    fn spell(&mut self, game: &Game, text: &Text) -> Saying {
        let mut saying = Saying::new();
        for (words, node) in text {
            saying.push(Bit::Words(words.clone(), Sources::Nobody));
            let Some(node) = node else { continue };
            let listed = self.read(game, |eval, at| (eval.list(node, at).join(", "), eval.sources));
            let (value, sources) = self.value(game, node);
            saying.push(match self.words.iter().find(|(word, _)| *word == value) {
                _ if !listed.0.is_empty() => Bit::Words(listed.0.into(), listed.1),
                Some((_, word)) => Bit::Words(word.clone(), sources),
                None => Bit::Number(Number { value: value.floor(), sources }),
            });
        }
        saying
    }
}
