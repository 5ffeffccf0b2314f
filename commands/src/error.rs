//! The ways in which a request or a file can fail.

use volley_rules::Refusal;

use crate::view::ViewError;

/// Why a request came to nothing.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// The request cannot be granted. Another line might be.
    Refused(Refusal),
    /// The store cannot be read, whatever is typed.
    Store(ViewError),
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<volley_dice::Error> for Failure {
    fn from(error: volley_dice::Error) -> Self {
        Self::Refused(error.into())
    }
}

impl From<ViewError> for Failure {
    fn from(error: ViewError) -> Self {
        Self::Store(error)
    }
}

/// Words a failure of the store for the member who met it.
impl From<ViewError> for Refusal {
    fn from(error: ViewError) -> Self {
        Self::new(format!("Volley could not read its store, so nothing was changed: {error}"))
    }
}

/// Why a pack's or an export's file does not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

impl FileError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

/// Returns a refusal whose reason is formatted from the arguments.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err(volley_rules::Refusal::new(format!($($reason)+)).into())
    };
}
pub(crate) use refuse;
