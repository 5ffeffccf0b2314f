//! What is wrong with a system file, in words for someone who has never programmed.

use crate::names::excerpt;

/// More are never told, and looking for a near name is not free.
const MOST_NOTED: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mistake {
    pub(crate) place: Place,
    pub(crate) cause: String,
    pub(crate) remedy: Remedy,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub(crate) line: usize,
    /// The keys that lead to it, parted by dots.
    pub(crate) path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Remedy {
    /// A line of the right form.
    Example(String),
    /// The same line, with one word in place of another.
    Swap { written: String, meant: String },
}

/// The mistakes so far, and the place that is being read.
#[derive(Default)]
pub(super) struct Mistakes {
    pub(super) found: Vec<Mistake>,
    pub(super) place: Place,
}

/// Something could not be read on, and its mistake has been noted.
pub(super) struct Noted;

impl Mistakes {
    pub(super) fn go_to(&mut self, line: usize, path: &str) {
        self.place.line = line;
        path.clone_into(&mut self.place.path);
    }

    /// An `example` such as `[pools] mana = 10` is of an entry, after its section.
    pub(super) fn add(&mut self, cause: impl Into<String>, example: impl Into<String>) -> Noted {
        let (mut cause, example): (String, String) = (cause.into(), example.into());
        // A heading and an entry do not share a line.
        let entry = example.strip_prefix('[').and_then(|it| it.split_once("] "));
        cause.extend(entry.map(|(section, _)| format!(" A new one goes under [{section}].")));
        self.push(cause, Remedy::Example(entry.map_or(&*example, |(_, line)| line).to_owned()))
    }

    /// Notes a name that is none of the `known` ones. `example` would declare it.
    pub(super) fn unknown<'a>(
        &mut self,
        noun: &str,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
        example: String,
    ) -> Noted {
        if self.is_full() {
            return Noted;
        }
        let cause = format!("There is no {noun} called “{}”.", excerpt(written));
        match nearest(written, known) {
            Some(meant) => self.push(
                format!("{cause} Did you mean “{meant}”?"),
                Remedy::Swap { written: written.to_owned(), meant: meant.to_owned() },
            ),
            None => self.add(cause, example),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.found.len() >= MOST_NOTED
    }

    pub(super) fn push(&mut self, cause: String, remedy: Remedy) -> Noted {
        let mistake = Mistake { place: self.place.clone(), cause, remedy };
        if !self.is_full() && !self.found.contains(&mistake) {
            self.found.push(mistake);
        }
        Noted
    }
}

/// The known name for which `written` is the likeliest slip, if it is one.
pub(super) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = written.to_lowercase();
    let most = (written.chars().count() / 3).clamp(1, 3);
    let known = known.into_iter().filter(|name| name.len().abs_diff(written.len()) <= 2 * most);
    let distances = known.map(|name| (strsim::osa_distance(&written, name), name));
    distances.filter(|(distance, _)| *distance <= most).min().map(|(_, name)| name)
}
