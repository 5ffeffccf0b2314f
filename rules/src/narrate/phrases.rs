//! Filling in a system's own sentences, and telling why something is illegal.

use super::secrets::Voice;
use crate::model::number::Sources;
use crate::model::phrase::{Blank, Illegal, Phrase};
use crate::model::unit::Unit;
use crate::refusal::Hint;
use crate::text::capitalised;
use crate::{Line, Refusal, counted};

/// Why something is illegal, in words. `units` are those that it may be about.
pub(crate) fn refusal<'a>(why: Illegal, units: impl IntoIterator<Item = &'a Unit>) -> Refusal {
    if let Some(refusal) = as_typed(&why) {
        return refusal.clone();
    }
    let (voice, mut hints) = (Voice::new(units), Vec::new());
    let reason = voice.reason(&why, "That cannot be done now.", &mut hints);
    // A reader who does not know of a unit gets what they would if there were none.
    let reason = voice.finish_or(reason, "That unit is not here.");
    Refusal::new(reason).with_hints(hints)
}

/// A refusal of what was typed, which goes back to whoever typed it as it is.
fn as_typed(why: &Illegal) -> Option<&Refusal> {
    match why {
        Illegal::Refused(refusal) => Some(refusal),
        Illegal::Of(_, why) => as_typed(why),
        _ => None,
    }
}

impl Voice<'_> {
    /// Why something is illegal, or `cover` for those who may not know. Gathers any hints.
    pub(super) fn reason(&self, why: &Illegal, cover: &str, hints: &mut Vec<Hint>) -> Line {
        match why {
            Illegal::Rule(breach) => {
                hints.extend(breach.hint.clone());
                let (line, sources) = self.fill(&breach.reason);
                self.hide_or(sources, line, || cover.into())
            }
            Illegal::All(each) => {
                let reasons = each.iter().map(|why| self.reason(why, cover, &mut Vec::new()));
                Line::join(reasons, " ")
            }
            Illegal::Of(unit, why) => {
                self.hide_or(Sources::of(*unit), self.reason(why, cover, hints), || cover.into())
            }
            Illegal::Refused(refusal) => refusal.reason().clone(),
        }
    }

    /// A phrase with its blanks filled in, and the sources of the numbers in it.
    ///
    /// The words round a number say much of it, so the caller hides the phrase whole.
    pub(super) fn fill(&self, phrase: &Phrase) -> (Line, Sources) {
        let (mut line, mut sources) = (Line::new(), Sources::Nobody);
        let mut blanks = phrase.blanks.iter();
        // Rounded, "1.5 m away, out of the range of 1.5 m" would explain nothing.
        let distances = phrase.blanks.iter().filter_map(|blank| match blank {
            Blank::Metres(distance) => Some(self.measure().about(*distance)),
            _ => None,
        });
        let is_close = distances.collect::<Vec<String>>().windows(2).any(|pair| pair[0] == pair[1]);
        for words in phrase.pattern.split("{}") {
            line = line.text(words);
            let Some(blank) = blanks.next() else { continue };
            if let Blank::Number(number) | Blank::Counted(number, _) = blank {
                sources = sources.and(number.sources);
            }
            line = match blank {
                Blank::Unit(unit) => line.text(self.name(*unit)),
                Blank::Units(units) => line.text(self.names(units, ", ")),
                Blank::Word(word) => line.text(word),
                Blank::Words(words) => line.text(words.join(", ")),
                Blank::Id(id) => line.text(capitalised(id)),
                Blank::Strong(word) => line.strong(word),
                Blank::Number(number) => line.text(number.value),
                Blank::Counted(number, noun) => line.text(counted(number.value, noun)),
                Blank::Metres(distance) if is_close => line.text(self.measure().exactly(*distance)),
                Blank::Metres(distance) => line.text(self.measure().about(*distance)),
                Blank::Aside(whose, aside) => {
                    let (aside, within) = self.fill(aside);
                    line.then(self.hide(whose.and(within), aside))
                }
            };
        }
        (line, sources)
    }
}
