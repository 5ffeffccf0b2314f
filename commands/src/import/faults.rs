//! Why a file cannot be converted.

/// The most faults that are told at once.
const MOST_TOLD: usize = 10;

/// Sentences, each of which starts with its place in the file if it has one.
#[derive(Debug, Default)]
pub(crate) struct Faults(Vec<String>);

impl Faults {
    pub(super) fn one(cause: impl Into<String>) -> Self {
        Self(vec![cause.into()])
    }

    /// Those of a pack that was made from a file. Its lines would mean nothing to the file's maker.
    pub(crate) fn of_made(error: &volley_rules::PackError) -> Self {
        let place = |line: &str| {
            line.strip_prefix("line ")?.split_once([',', ':']).map(|it| it.1.trim().to_owned())
        };
        Self(error.to_string().lines().map(|line| place(line).unwrap_or(line.to_owned())).collect())
    }

    /// Notes a fault, and gives them all up once there are more than can be told.
    pub(super) fn add(&mut self, place: &str, cause: impl std::fmt::Display) -> Result<(), Self> {
        if self.0.len() < MOST_TOLD {
            self.0.push(format!("{place}: {cause}").replace(char::is_control, " "));
            return Ok(());
        }
        self.0.push("There are more. Mend these, and try again.".to_owned());
        Err(std::mem::take(self))
    }

    pub(super) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }

    pub(crate) fn lines(&self) -> &[String] {
        &self.0
    }
}
