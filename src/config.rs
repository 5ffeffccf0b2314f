//! Settings, from the environment or else from `.env` in the current folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt};

use tracing::level_filters::LevelFilter;

use crate::env_file;

const TOKEN: &str = "DISCORD_TOKEN";
const API_URL: &str = "DISCORD_API_URL";
const DATA: &str = "VOLLEY_DATA";
const MESSAGE_CONTENT: &str = "VOLLEY_MESSAGE_CONTENT";
const BACKUPS: &str = "VOLLEY_BACKUPS";
const QUOTA: &str = "VOLLEY_QUOTA_MB";
const ERASE_AFTER: &str = "VOLLEY_ERASE_AFTER";
const LOG: &str = "VOLLEY_LOG";
const LOG_FORMAT: &str = "VOLLEY_LOG_FORMAT";
const CLOCK_OFFSET: &str = "VOLLEY_CLOCK_OFFSET";

/// Every setting. A test holds `.env.example` and the manual to this list.
const NAMES: [&str; 10] = [
    TOKEN,
    API_URL,
    DATA,
    MESSAGE_CONTENT,
    BACKUPS,
    QUOTA,
    ERASE_AFTER,
    LOG,
    LOG_FORMAT,
    CLOCK_OFFSET,
];

const DEFAULT_BACKUPS: usize = 7;
const DEFAULT_QUOTA_MEGABYTES: u64 = 250;
const DEFAULT_ERASE_AFTER: Duration = Duration::from_secs(30 * 86_400);
const LARGEST_ENV_FILE: u64 = 1 << 20;

/// All that the host can set.
#[derive(Clone, Debug)]
pub struct Config {
    token: Option<Token>,
    /// Where REST calls go in place of Discord: a scheme and a host, with no slash at the end.
    pub api_url: Option<String>,
    /// The data folder.
    pub data: PathBuf,
    /// Whether to ask Discord for the text of ordinary posts, which is a privileged intent.
    pub message_content: bool,
    /// How many daily backups to keep. With 0, none is made.
    pub backups: usize,
    /// How much each server may store, unless the host set no limit.
    pub quota_megabytes: Option<u64>,
    /// How long the bot must have run outside a server for its data to be erased, if ever.
    pub erase_after: Option<Duration>,
    /// The least important events to log, if the host chose.
    pub log: Option<LevelFilter>,
    /// Whether each event is logged as a line of JSON.
    pub log_as_json: bool,
    /// Seconds to add to the bot's clock, to try out deadlines without waiting for them.
    pub clock_offset: i64,
    /// What looked wrong in `.env`, but need not stop the program.
    pub warnings: Vec<String>,
}

/// A bot's token, without `Bot `. It has no `Display`, and its `Debug` hides it.
#[derive(Clone)]
pub struct Token(String);

/// A setting that cannot be used. No message repeats a token or an address, which may be secret.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// The bot was asked for without a token.
    #[error(
        "There is no bot token: copy one from the Bot page of your application at \
         https://discord.com/developers/applications, and put DISCORD_TOKEN=... in a file named .env."
    )]
    NoToken,
    /// A value is not one that its setting takes.
    #[error("{name} must be {expected}.")]
    Invalid {
        /// The setting.
        name: &'static str,
        /// What it takes.
        expected: &'static str,
    },
    /// `.env` is there, but cannot be read.
    #[error("Could not read .env: {0}.")]
    Unreadable(#[from] io::Error),
}

impl Config {
    /// Reads the settings. One that is empty counts as not set.
    pub fn load() -> Result<Self, ConfigError> {
        let mut file = Vec::new();
        // A folder of that name is usually a Python environment.
        if Path::new(".env").is_file() {
            File::open(".env")?.take(LARGEST_ENV_FILE).read_to_end(&mut file)?;
        }
        let variable = |name: &str| Some(env::var_os(name)?.to_string_lossy().into_owned());
        let mut config = Self::from_sources(variable, &file)?;
        if !config.has_token() && Path::new(".env.txt").is_file() {
            config.warnings.push("there is a file named .env.txt: rename it to .env".into());
        }
        Ok(config)
    }

    /// Whether any token was given, usable or not.
    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// The token, if there is one that can be sent. Only Discord can say whether it is right.
    pub fn token(&self) -> Result<&Token, ConfigError> {
        let token = self.token.as_ref().ok_or(ConfigError::NoToken)?;
        let expected = "the token alone, with no spaces: copy it again from the Bot page of your \
                        application at https://discord.com/developers/applications";
        let is_sendable = token.0.chars().all(|it| it.is_ascii_graphic());
        is_sendable.then_some(token).ok_or(ConfigError::Invalid { name: TOKEN, expected })
    }

    fn from_sources(
        variable: impl Fn(&str) -> Option<String>,
        file: &[u8],
    ) -> Result<Self, ConfigError> {
        let (mut values, warnings) = read_file(file);
        for name in NAMES {
            let value = variable(name).map(|value| env_file::unquoted(&value).to_owned());
            values.extend(value.filter(|value| !value.is_empty()).map(|value| (name, value)));
        }
        let values = Values(values);
        let folder = "the path of a folder, in UTF-8";
        let data = values.get(DATA, folder, data_folder)?.or_else(|| {
            Some(directories::ProjectDirs::from("", "", "volley")?.data_local_dir().to_owned())
        });
        let url = "an address such as http://127.0.0.1:8080";
        let level = "off, error, warn, info, debug or trace";
        let is_json = |text: &str| choice(text, &["text"], &["json"]);
        let is_on =
            |text: &str| choice(text, &["off", "false", "no", "0"], &["on", "true", "yes", "1"]);
        let megabytes = "a whole number of megabytes, such as 250, or 0 for no limit";
        let quota = values.get(QUOTA, megabytes, |text| text.parse().ok())?;
        Ok(Self {
            token: values.0.get(TOKEN).map(|text| Token::new(text)),
            api_url: values.get(API_URL, url, api_url)?,
            data: data.ok_or(ConfigError::Invalid { name: DATA, expected: folder })?,
            message_content: values.get(MESSAGE_CONTENT, "on or off", is_on)?.unwrap_or(false),
            backups: values
                .get(BACKUPS, "a whole number, such as 7", |text| text.parse().ok())?
                .unwrap_or(DEFAULT_BACKUPS),
            quota_megabytes: Some(quota.unwrap_or(DEFAULT_QUOTA_MEGABYTES)).filter(|it| *it > 0),
            erase_after: values
                .get(ERASE_AFTER, "a duration with its unit, such as 30d, or off", erase_after)?
                .unwrap_or(Some(DEFAULT_ERASE_AFTER)),
            log: values.get(LOG, level, |text| text.parse().ok())?,
            log_as_json: values.get(LOG_FORMAT, "text or json", is_json)?.unwrap_or(false),
            clock_offset: values
                .get(CLOCK_OFFSET, "a number of seconds", |text| text.parse().ok())?
                .unwrap_or(0),
            warnings,
        })
    }
}

impl Token {
    fn new(text: &str) -> Self {
        let bare =
            text.split_once(char::is_whitespace).filter(|it| it.0.eq_ignore_ascii_case("bot"));
        Self(bare.map_or(text, |(_, token)| env_file::unquoted(token)).to_owned())
    }

    /// The token itself, to send to Discord and nowhere else.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(hidden)")
    }
}

struct Values(BTreeMap<&'static str, String>);

impl Values {
    fn get<T>(
        &self,
        name: &'static str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ConfigError> {
        let parsed = |text: &String| parse(text).ok_or(ConfigError::Invalid { name, expected });
        self.0.get(name).map(parsed).transpose()
    }
}

/// Volley's settings in a `.env` file, which other programs may share, and any warnings.
fn read_file(file: &[u8]) -> (BTreeMap<&'static str, String>, Vec<String>) {
    let (mut values, mut warnings) = (BTreeMap::new(), Vec::new());
    for env_file::Line { number, setting } in env_file::parse(file) {
        let Some((name, value)) = setting else {
            warnings.push(format!("line {number} of .env is not NAME=value, and was skipped"));
            continue;
        };
        match NAMES.into_iter().find(|known| *known == name) {
            Some(known) if !value.is_empty() => drop(values.insert(known, value)),
            None if name.starts_with("VOLLEY") || name.starts_with("DISCORD") => {
                let names = NAMES.join(", ");
                warnings
                    .push(format!("line {number} of .env sets {name}, which is none of {names}"));
            }
            _ => {}
        }
    }
    (values, warnings)
}

fn choice(text: &str, no: &[&str], yes: &[&str]) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    (is_among(no) || is_among(yes)).then(|| is_among(yes))
}

/// `0` turns other settings off, so neither it nor `0d` may mean "at once".
fn erase_after(text: &str) -> Option<Option<Duration>> {
    if choice(text, &["off", "never", "false", "no", "0"], &[]).is_some() {
        return Some(None);
    }
    volley_commands::parse_duration(text).map(|it| (it > 0).then(|| Duration::from_secs(it)))
}

fn api_url(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_once("://")?;
    let (scheme, rest) = (scheme.to_ascii_lowercase(), rest.trim_end_matches('/'));
    let is_plain = !rest.is_empty() && rest.chars().all(|it| it.is_ascii_graphic());
    (is_plain && matches!(&*scheme, "http" | "https")).then(|| format!("{scheme}://{rest}"))
}

/// A path that was misread would open an empty store somewhere else, so it is refused.
fn data_folder(text: &str) -> Option<PathBuf> {
    (!text.contains(char::REPLACEMENT_CHARACTER)).then(|| env_file::path(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_file(file: &str) -> Result<Config, ConfigError> {
        Config::from_sources(|_| None, file.as_bytes())
    }

    #[test]
    fn the_environment_wins_unless_it_is_empty() {
        let variable = |name: &str| Some(if name == DATA { "here" } else { "" }.to_owned());
        let config =
            Config::from_sources(variable, b"VOLLEY_DATA=there\nVOLLEY_BACKUPS=3").unwrap();
        assert_eq!((config.data.as_path(), config.backups), (Path::new("here"), 3));
    }

    #[test]
    fn a_token_is_tidied_and_never_shown() {
        for value in ["abc.Def", "Bot abc.Def", "“bot  abc.Def ”", "Bot 'abc.Def'"] {
            let config = from_file(&format!("DISCORD_TOKEN={value}")).unwrap();
            assert_eq!(config.token().unwrap().expose(), "abc.Def");
            assert!(!format!("{config:?}").contains("abc"));
        }
        let error = from_file("DISCORD_TOKEN=abc def").unwrap().token().unwrap_err().to_string();
        assert!(error.contains("no spaces") && !error.contains("abc"), "{error}");
    }

    #[test]
    fn a_bad_value_names_its_setting() {
        for name in
            [API_URL, MESSAGE_CONTENT, BACKUPS, QUOTA, ERASE_AFTER, LOG, LOG_FORMAT, CLOCK_OFFSET]
        {
            let error = from_file(&format!("{name}=serenity=debug")).unwrap_err().to_string();
            assert!(error.starts_with(&format!("{name} must be")), "{error}");
        }
        assert!(Config::from_sources(|_| None, b"VOLLEY_DATA=caf\xE9").is_err());
    }

    #[test]
    fn the_time_until_a_server_is_erased_needs_a_unit_and_is_never_zero() {
        let days = |value: &str| {
            let config = from_file(&format!("{ERASE_AFTER}={value}")).ok()?;
            Some(config.erase_after.map(|it| it.as_secs() / 86_400))
        };
        assert_eq!(["", "2 weeks"].map(days), [Some(Some(30)), Some(Some(14))]);
        assert_eq!(["OFF", "0", "0d"].map(days), [Some(None); 3]);
        assert_eq!(["30", "-1d"].map(days), [None; 2]);
    }

    #[test]
    fn the_example_and_the_manual_have_every_setting() {
        let (example, manual) =
            (include_str!("../.env.example"), include_str!("../docs/running.md"));
        for name in NAMES {
            assert!(
                example.contains(&format!("\n{name}=")) && manual.contains(&format!("| `{name}`"))
            );
        }
        assert_eq!(format!("{:?}", from_file(example)), format!("{:?}", from_file("")));
    }

    #[test]
    fn a_misspelt_name_and_a_bare_token_are_pointed_out() {
        let warnings = from_file("OTHER=1\nDISCORD_TOKN=secret\nsecret").unwrap().warnings;
        assert!(warnings[0].starts_with("line 2 of .env sets DISCORD_TOKN"));
        assert!(warnings[1].starts_with("line 3 of .env is not NAME=value"));
        assert!(warnings.len() == 2 && !warnings.concat().contains("secret"));
    }
}
