//! Why a call to Discord failed, and what that means for trying again.

use serde::Deserialize;
use serde_json::Value;

/// How many characters of an answer's `errors` are kept.
const LONGEST_DETAILS: usize = 1_000;

/// A failed call. It holds no address, because an interaction's address holds its token.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// No answer came, so the call may or may not have been carried out.
    #[error("no answer ({0})")]
    Unanswered(String),
    /// Discord answered with an error.
    #[error("{message} (HTTP {status}, code {code})")]
    Answered { status: u16, code: u32, message: String },
}

/// The JSON of an error answer. A proxy's answer may have none of it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ErrorBody {
    pub code: u32,
    pub message: String,
    pub retry_after: Option<f64>,
    pub global: bool,
    /// What is wrong with each field of the request, nested as the request was.
    errors: Value,
}

impl ErrorBody {
    /// Each of `errors` after its field, as in ` [0.name: Too long (BASE_TYPE_MAX_LENGTH)]`.
    pub fn details(&self) -> String {
        let (mut details, mut nodes) = (String::new(), vec![(String::new(), &self.errors)]);
        while let Some((path, node)) = nodes.pop() {
            for fault in node["_errors"].as_array().into_iter().flatten() {
                let text = |field| fault[field].as_str().unwrap_or_default();
                let field = path.trim_start_matches('.');
                details += &format!(" [{field}: {} ({})]", text("message"), text("code"));
            }
            let fields = node.as_object().into_iter().flatten().rev();
            nodes.extend(fields.map(|(name, inner)| (format!("{path}.{name}"), inner)));
        }
        details.chars().filter(|it| !it.is_control()).take(LONGEST_DETAILS).collect()
    }
}

impl Failure {
    pub const UNKNOWN_MESSAGE: u32 = 10_008;
    pub const ALREADY_ANSWERED: u32 = 40_060;
    pub const NO_PERMISSION: u32 = 50_013;
    pub const THREAD_ARCHIVED: u32 = 50_083;

    /// Describes an error by its first cause, which names no address.
    pub fn unanswered(error: impl std::error::Error + 'static) -> Self {
        let mut cause: &dyn std::error::Error = &error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        Self::Unanswered(cause.to_string())
    }

    /// Whether Discord answered with this HTTP status.
    pub fn has_status(&self, wanted: u16) -> bool {
        matches!(self, Self::Answered { status, .. } if *status == wanted)
    }

    /// Whether Discord answered with this error code.
    pub fn has_code(&self, wanted: u32) -> bool {
        matches!(self, Self::Answered { code, .. } if *code == wanted)
    }

    /// Whether the same call may work later, with nobody's help.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unanswered(_) | Self::Answered { status: 408 | 429 | 500.., .. })
    }

    /// Whether Discord objected to the message itself: its form, its size, or by AutoMod its words.
    pub fn is_about_content(&self) -> bool {
        matches!(self, Self::Answered { code: 40_005 | 50_035 | 200_000 | 200_001, .. })
    }

    /// What keeps the bot from options in a channel until a person steps in, if that is the trouble.
    pub fn obstacle(&self) -> Option<&'static str> {
        let Self::Answered { status, code, .. } = self else { return None };
        match (*code, status) {
            (10_003, _) => Some("Discord said that the channel was deleted"),
            (160_005, _) => Some("the thread was locked"),
            (Self::THREAD_ARCHIVED, _) => Some("the thread was archived"),
            (50_007 | 50_278, _) => Some("Discord did not let it send direct messages"),
            _ if self.is_about_content() => None,
            (_, 401) => Some("Discord did not accept its token"),
            (50_001, _) => Some(
                "it lacked access. It needs the View Channel permission, and in a private thread \
                 someone must @mention it",
            ),
            (Self::NO_PERMISSION, _) | (_, 403 | 404) => Some(
                "it lacked a permission. It needs View Channel, Send Messages, \
                 Send Messages in Threads and Embed Links",
            ),
            _ => None,
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::unanswered(error.without_url())
    }
}
