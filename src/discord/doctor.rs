//! `volley doctor`: checks a host's set-up, and says how to mend each fault.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;
use serenity::all::{ApplicationFlags, ApplicationId};

use super::registration::{self, Installs};
use super::rest::{Failure, Rest};
use super::{Error, gateway, runtime};
use crate::config::Config;
use crate::store::{Store, StoreError, StoreKind};

/// What is well, or else what is wrong and how to mend it.
type Finding = Result<String, String>;

/// Prints a line for each check, and fails if any did. It changes nothing on Discord.
pub fn doctor(config: &Config) -> Result<(), Error> {
    let mut findings = runtime()?.block_on(ask_discord(config));
    findings.push(("data folder", data_folder(&config.data)));
    for (subject, finding) in &findings {
        let (verdict, words) = finding.as_ref().map_or_else(|it| ("FAIL", it), |it| ("ok", it));
        let words = words.replace(char::is_control, " ");
        drop(writeln!(io::stdout(), "{verdict:<5} {subject}: {words}"));
    }
    match findings.iter().filter(|(_, finding)| finding.is_err()).count() {
        0 => Ok(()),
        faults => Err(Error::Unwell(faults)),
    }
}

async fn ask_discord(config: &Config) -> Vec<(&'static str, Finding)> {
    let (rest, application, id) = match sign_in(config).await {
        Ok(signed_in) => signed_in,
        Err(fault) => {
            let fault =
                format!("{fault} Until then, the gateway, commands and intents cannot be checked.");
            return vec![("token", Err(fault))];
        }
    };
    let name = application["name"].as_str().unwrap_or("the bot");
    let registered = rest.commands(id).await.map_err(unreachable);
    vec![
        ("token", Ok(format!("It is the token of {name}."))),
        ("application", settings(&application, id)),
        ("gateway", try_gateway(&rest).await),
        ("commands", registered.clone().and_then(|it| commands(&it))),
        ("user installs", Ok(user_installs(&application, id, &registered.unwrap_or_default()))),
        ("intents", intents(&application, config.message_content)),
    ]
}

async fn sign_in(config: &Config) -> Result<(Rest, Value, ApplicationId), String> {
    let rest = Rest::new(config).map_err(|error| error.to_string())?;
    let (id, application) = rest.application().await.map_err(unreachable)?;
    Ok((rest, application, id))
}

fn unreachable(failure: Failure) -> String {
    if failure.has_status(401) {
        return Error::WrongToken.to_string();
    }
    format!(
        "Could not ask Discord: {failure}. Check the network, and DISCORD_API_URL if it is set."
    )
}

fn settings(application: &Value, id: ApplicationId) -> Finding {
    if application["interactions_endpoint_url"].as_str().is_some_and(|url| !url.is_empty()) {
        return Err("Discord sends commands to a web address, not to Volley: clear Interactions \
                    Endpoint URL on the General Information page of the developer portal."
            .into());
    }
    if application["bot_require_code_grant"] == true {
        return Err("The invite link cannot work: turn off Requires OAuth2 Code Grant on the Bot \
                    page of the developer portal."
            .into());
    }
    Ok(format!("Its invite link is {}", registration::invite_link(id)))
}

async fn try_gateway(rest: &Rest) -> Finding {
    let plan = rest.gateway_plan().await.map_err(unreachable)?;
    let url = &plan.url;
    gateway::try_out(url).await.map_err(|cause| {
        format!(
            "No command can arrive from {url}: {cause}. Check that the firewall and any proxy \
             let websockets through."
        )
    })?;
    match plan.wait {
        Some(wait) => Err(format!(
            "The day's sessions are used up, for {} more minutes. Look for a copy of Volley that \
             keeps restarting.",
            wait.as_secs().div_ceil(60)
        )),
        None => Ok(format!("{url} answers.")),
    }
}

/// They are the host's choice, so neither way is a fault.
fn user_installs(application: &Value, id: ApplicationId, registered: &[Value]) -> String {
    let is_for_users = |command: &Value| {
        command["integration_types"].as_array().is_some_and(|types| types.contains(&1.into()))
    };
    let are_registered = registered.iter().any(is_for_users);
    let allowed = application["integration_types_config"].as_object();
    match (allowed.map_or(are_registered, |types| types.contains_key("1")), are_registered) {
        (true, true) => format!("They are on. The link is {}", registration::user_link(id)),
        (true, false) => "They are allowed, and begin at the next `volley serve`.".into(),
        (false, _) => format!("They are off. {}", registration::TURN_ON_USER_INSTALLS),
    }
}

fn commands(registered: &[Value]) -> Finding {
    let declared =
        serde_json::to_value(registration::declarations(Installs::Servers)).unwrap_or_default();
    let declared = declared.as_array().map_or(&[][..], Vec::as_slice);
    let outlines = |commands: &[Value]| commands.iter().map(outline).collect::<BTreeSet<_>>();
    let (wanted, found) = (outlines(declared), outlines(registered));
    let differing: BTreeSet<_> = wanted.symmetric_difference(&found).map(|it| &*it.0).collect();
    let mend = "Run `volley serve`, which registers them as it starts.";
    if registered.is_empty() {
        Err(format!("None is registered. {mend}"))
    } else if differing.is_empty() {
        Ok(format!("All {} are registered.", declared.len()))
    } else {
        let names = Vec::from_iter(differing).join(", ");
        Err(format!("Some are missing or out of date: {names}. {mend}"))
    }
}

/// A command's or an option's name, and as much else as Discord hands back unchanged.
fn outline(node: &Value) -> (String, String) {
    let text = |field| node[field].as_str().unwrap_or_default();
    let options: Vec<_> = node["options"].as_array().into_iter().flatten().map(outline).collect();
    let is_required = node["required"] == true;
    (text("name").to_owned(), format!("{} {is_required} {options:?}", text("description")))
}

fn intents(application: &Value, wants_posts: bool) -> Finding {
    let allowing = ApplicationFlags::GATEWAY_MESSAGE_CONTENT
        | ApplicationFlags::GATEWAY_MESSAGE_CONTENT_LIMITED;
    let is_allowed = application["flags"].as_u64().unwrap_or(0) & allowing.bits() != 0;
    match (wants_posts, is_allowed) {
        (true, true) => Ok("The message-content intent is on, so `inline=on` works.".into()),
        (true, false) => Err(Error::IntentNotAllowed.to_string()),
        (false, true) => {
            Ok("None is in use. VOLLEY_MESSAGE_CONTENT=on would allow `inline=on`.".into())
        }
        (false, false) => Ok("None is needed.".into()),
    }
}

/// Opens the bot's store as a start would, unless there is none yet or the bot has it open.
fn data_folder(data: &Path) -> Finding {
    let (folder, shown) = (StoreKind::Bot.folder(data), data.display());
    if !folder.exists() {
        let nearest = data.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let probe = nearest.join(format!(".volley-doctor-{}", std::process::id()));
        return match File::create_new(&probe).and_then(|_| fs::remove_file(&probe)) {
            Ok(()) => Ok(format!("{shown} has no games of the bot's yet, and can be written to.")),
            Err(error) => Err(format!(
                "{shown} cannot be written to: {error}. Set VOLLEY_DATA to a folder that can."
            )),
        };
    }
    match Store::open(&folder).and_then(Store::close) {
        Ok(()) => Ok(format!("The store in {shown} is sound.")),
        Err(StoreError::InUse { holder, .. }) => {
            Ok(format!("{shown} is in use by Volley{holder}."))
        }
        Err(error @ StoreError::Io { .. }) => {
            Err(format!("{error} Give this user the folder, or set VOLLEY_DATA to another."))
        }
        Err(error) => Err(error.to_string()),
    }
}
