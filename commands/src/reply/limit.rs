//! Keeping a reply to a size that can be logged and posted, whatever the rules have to tell.

use volley_rules::{Line, Viewer, counted};

use super::{Card, Reply};

/// The stored bytes of what the channel reads that are kept from the start, and from the end.
///
/// Ordinary play runs out of budget before it has told so much, and carries on in another entry.
const START: usize = 52 << 10;
const END: usize = 4 << 10;

/// The stored bytes of secrets that are kept. They count apart, or the cut would tell of them.
const SECRETS: usize = 72 << 10;

impl Reply {
    /// Leaves out the middle of a reply that is too long, and says how much that was.
    pub(crate) fn shorten(&mut self) {
        let lines = self.cards.iter().flat_map(Card::all_lines);
        let sizes = lines.map(Line::stored_size);
        let (open, secret) = sizes.fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1));
        if open > START + END {
            self.leave_out_middle(open);
        }
        if secret > SECRETS {
            self.leave_out_secrets();
        }
    }

    fn leave_out_middle(&mut self, size: usize) {
        let is_kept = |passed: &mut usize, line: &Line| {
            let start = *passed;
            *passed += line.stored_size().0;
            *passed <= START || start >= size - END
        };
        let (mut passed, lines) = (0, self.cards.iter().flat_map(Card::all_lines));
        let left_out = lines.filter(|line| !is_kept(&mut passed, line));
        let count = left_out.filter(|line| line.is_seen_by(&Viewer::Public)).count();
        let words = format!("… and {}, too many to tell.", counted(count, "more line"));
        let (mut passed, mut note) = (0, Some(Line::new().faint(words)));
        for card in &mut self.cards {
            // The note takes the place of the first line that goes.
            card.retain(|line| {
                is_kept(&mut passed, line) || note.take().map(|note| *line = note).is_some()
            });
        }
    }

    fn leave_out_secrets(&mut self) {
        let (mut passed, mut left_out) = (0, 0);
        for card in &mut self.cards {
            card.retain(|line| {
                passed += line.stored_size().1;
                if passed <= SECRETS || !line.has_secrets() {
                    return true;
                }
                left_out += 1;
                *line = line.show(&Viewer::Public).into_iter().fold(Line::new(), Line::span);
                !line.is_empty()
            });
        }
        if left_out > 0 {
            let lines = counted(left_out, "more line");
            let note =
                Line::new().faint(format!("… and the secrets of {lines}, too many to tell."));
            self.small_print(Line::new().secret(None, note, Line::new()));
        }
    }
}

impl Card {
    fn all_lines(&self) -> impl Iterator<Item = &Line> {
        self.headline.iter().chain(&self.lines).chain(&self.small_print)
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Line) -> bool) {
        self.headline.take_if(|headline| !keep(headline));
        self.lines.retain_mut(&mut keep);
        self.small_print.retain_mut(keep);
    }
}
