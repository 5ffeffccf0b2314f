//! A formula's operators, from the loosest to the tightest.

use super::{Parser, Setting, Sorted, is_dice, is_name_letter};
use crate::ids::Name;
use crate::language::mistake::Noted;
use crate::language::tree::{Node, Operator, Passes, Term};
use crate::language::vocabulary::{KEYWORDS, Sort};
use crate::names::excerpt;

const COMPARISONS: [(&str, Passes); 8] = [
    (">=", [false, true, true]),
    ("<=", [true, true, false]),
    ("!=", [true, false, true]),
    ("<>", [true, false, true]),
    ("==", [false, true, false]),
    ("=", [false, true, false]),
    (">", [false, false, true]),
    ("<", [true, false, false]),
];

type Reader<'a> = fn(&mut Parser<'a>) -> Result<Sorted, Noted>;

impl<'a> Parser<'a> {
    /// Reads as much as belongs to one formula.
    pub(super) fn formula(&mut self, setting: Setting, wanted: Sort) -> Result<Sorted, Noted> {
        self.setting = setting;
        let start = self.skip_spaces();
        let (node, sort) = self.either()?;
        self.require(sort, wanted, start);
        Ok((node, sort))
    }

    /// A formula inside another.
    pub(super) fn inner(&mut self, wanted: Sort) -> Result<Sorted, Noted> {
        let depth = self.depth;
        self.descend()?;
        let inner = self.formula(self.setting, wanted);
        self.depth = depth;
        inner
    }

    /// Notes a mistake unless what has been read since `start` can be what is `wanted`.
    pub(super) fn require(&mut self, sort: Sort, wanted: Sort, start: usize) {
        self.require_of(sort, wanted, self.since(start));
    }

    fn require_of(&mut self, sort: Sort, wanted: Sort, text: &str) {
        if sort.may_be(wanted) {
            return;
        }
        let text = excerpt(text);
        let example = match (sort, wanted) {
            (_, Sort::LIST) => "if kind in resists: stop".to_owned(),
            (Sort::LIST, _) => format!("if 'fire' in {text}: stop"),
            (Sort::WORD, _) => format!("if({text} = 'large', 2, 1)"),
            _ => "'fire'".to_owned(),
        };
        let cause = format!("“{text}” is {}, and {} belongs here.", sort.noun(), wanted.noun());
        self.mistake(cause, example);
    }

    fn number(&mut self, read: Reader<'a>) -> Result<Node, Noted> {
        let start = self.skip_spaces();
        let (node, sort) = read(self)?;
        self.require(sort, Sort::NUMBER, start);
        Ok(node)
    }

    /// Operands that are joined from left to right, by whatever `operator` finds between them.
    fn chain(
        &mut self,
        read: Reader<'a>,
        operator: fn(&mut Self) -> Option<Operator>,
    ) -> Result<Sorted, Noted> {
        let (start, depth) = (self.skip_spaces(), self.depth);
        let (mut node, mut sort) = read(self)?;
        let first = self.since(start);
        while let Some(operator) = operator(self) {
            self.require_of(sort, Sort::NUMBER, first);
            self.descend()?;
            (node, sort) =
                (Node::Pair(operator, Box::new([node, self.number(read)?])), Sort::NUMBER);
        }
        self.depth = depth;
        Ok((node, sort))
    }

    fn either(&mut self) -> Result<Sorted, Noted> {
        self.chain(Self::both, |parser| parser.eat_word("or").then_some(Operator::Or))
    }

    fn both(&mut self) -> Result<Sorted, Noted> {
        self.chain(Self::negation, |parser| parser.eat_word("and").then_some(Operator::And))
    }

    fn negation(&mut self) -> Result<Sorted, Noted> {
        if !self.eat_word("not") {
            return self.comparison();
        }
        self.descend()?;
        let node = self.number(Self::negation)?;
        self.depth -= 1;
        Ok((Node::Not(Box::new(node)), Sort::NUMBER))
    }

    pub(super) fn comparison_sign(&mut self) -> Option<Passes> {
        COMPARISONS.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, passes)| passes)
    }

    fn comparison(&mut self) -> Result<Sorted, Noted> {
        let start = self.skip_spaces();
        let (left, sort) = self.sum()?;
        let (first, end) = (self.since(start), self.at);
        let is_negated = self.eat_word("not");
        if self.eat_word("in") {
            self.require_of(sort, Sort::WORD, first);
            let start = self.skip_spaces();
            let (list, sort) = self.operand()?;
            self.require(sort, Sort::LIST, start);
            let among = Node::Among(Box::new([left, list]));
            return Ok((if is_negated { Node::Not(Box::new(among)) } else { among }, Sort::NUMBER));
        }
        self.at = end;
        let Some(passes) = self.comparison_sign() else { return Ok((left, sort)) };
        let start = self.skip_spaces();
        let (right, other) = self.sum()?;
        let operator = match passes {
            [false, true, false] => Operator::Same,
            [true, false, true] => Operator::Other,
            _ => Operator::Order(passes),
        };
        // A variable that will hold a word is 0 until then.
        let asks_if_set = matches!(left, Node::Variable(_)) && right.constant() == Some(0);
        if matches!(operator, Operator::Order(_)) || sort == Sort::LIST || other == Sort::LIST {
            self.require_of(sort, Sort::NUMBER, first);
            self.require(other, Sort::NUMBER, start);
        } else if !sort.may_be(other) && !asks_if_set {
            let (second, nouns) = (excerpt(self.since(start)), [sort.noun(), other.noun()]);
            let cause = format!(
                "“{}” is {} and “{second}” is {}, so they cannot be compared.",
                excerpt(first),
                nouns[0],
                nouns[1]
            );
            self.mistake(cause, "size = 'large'");
        }
        if self.comparison_sign().is_some() {
            let cause = "Two comparisons in a row need “and” between them.";
            return Err(self.mistake(cause, "test >= 7 and test <= 9"));
        }
        Ok((Node::Pair(operator, Box::new([left, right])), Sort::NUMBER))
    }

    fn sum(&mut self) -> Result<Sorted, Noted> {
        let followed_count = std::mem::take(&mut self.follows_count);
        let (mut terms, mut is_taken_off) = (Vec::new(), false);
        loop {
            let start = self.skip_spaces();
            let (node, sort) = self.product()?;
            let text = self.since(start);
            let next = ["+", "-"].into_iter().find(|sign| self.eat(sign));
            if terms.is_empty() && next.is_none() {
                self.follows_count = followed_count;
                return Ok((node, sort));
            }
            self.require_of(sort, Sort::NUMBER, text);
            self.follows_count |= matches!(&node, Node::Dice(dice) if dice.handful.counts());
            terms.push(Term { is_taken_off, label: label(&node, text), node });
            match next {
                Some(sign) => is_taken_off = sign == "-",
                None => break,
            }
        }
        self.follows_count = followed_count;
        Ok((Node::Sum(terms.into()), Sort::NUMBER))
    }

    fn product(&mut self) -> Result<Sorted, Noted> {
        self.chain(Self::signed, |parser| {
            let signs = [
                ("//", Operator::FloorOver),
                ("/", Operator::Over),
                ("*", Operator::Times),
                ("%", Operator::Remainder),
            ];
            // As in `3d6x5`. No name can follow an operand.
            let times = parser.next_word().strip_prefix('x');
            let is_times = times.is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
            let sign = signs.into_iter().find(|(sign, _)| parser.eat(sign)).map(|it| it.1);
            sign.or_else(|| (is_times && parser.eat("x")).then_some(Operator::Times))
        })
    }

    fn signed(&mut self) -> Result<Sorted, Noted> {
        let (mut is_signed, mut is_taken_off) = (false, false);
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.eat(sign)) {
            (is_signed, is_taken_off) = (true, is_taken_off ^ (sign == "-"));
        }
        if !is_signed {
            return self.operand();
        }
        let start = self.skip_spaces();
        let node = match self.number(Self::operand)? {
            node if !is_taken_off => node,
            Node::Number(number) => Node::Number(number.negated()),
            node => {
                let label = label(&node, self.since(start));
                Node::Sum(Box::new([Term { is_taken_off, label, node }]))
            }
        };
        Ok((node, Sort::NUMBER))
    }
}

/// What the working calls a term: nothing for a plain number, and else the names in it.
fn label(node: &Node, written: &str) -> Name {
    let name = written.to_lowercase();
    let short = name.strip_prefix("it.").or(name.strip_prefix("me.")).unwrap_or(&name);
    match node {
        Node::Number(_) => Name::default(),
        Node::Variable(_) if name == "mod" => Name::new_static("modifier"),
        Node::Stat(..) | Node::Pool(..) | Node::Field(_) | Node::Variable(_) | Node::Own(_) => {
            short.replace("them.", "their ").replace('_', " ").into()
        }
        Node::Dice(_) if written.len() <= 24 => name.into(),
        // Such as `agility // 10` or `max(str, dex)`, which are called by what they read.
        _ => {
            let is_name = |word: &&str| {
                word.starts_with(char::is_alphabetic)
                    && !is_dice(word)
                    && !KEYWORDS.contains(word)
                    && !name.contains(&format!("{word}("))
                    && !name.contains(&format!("{word}'"))
            };
            let mut names: Vec<&str> =
                name.split(|it| !is_name_letter(it)).filter(is_name).collect();
            names.dedup();
            if names.len() > 2 { Name::default() } else { names.join("/").replace('_', " ").into() }
        }
    }
}
