//! `volley erase`: the host erases a server's data, or a member's.

use std::io::{self, IsTerminal, Write as _};

use clap::{Args, Subcommand};
use volley_commands::{MemberId, Referee, Timestamp};

use crate::config::Config;
use crate::engine::{self, Engine};
use crate::store::{self, Store, StoreError, StoreKind};
use crate::terminal::safe;
use crate::{Failure, discord, packs};

const CONFIRM: &str = "confirm";

/// What to erase, and from which store.
#[derive(Args)]
pub struct Erasure {
    #[command(subcommand)]
    subject: Subject,
    /// The store to erase from
    #[arg(long, global = true, default_value = "bot")]
    store: StoreKind,
    /// Do not ask first
    #[arg(long, short, global = true, visible_alias = CONFIRM)]
    yes: bool,
}

#[derive(Subcommand)]
enum Subject {
    /// Erase every table, log, pack, sheet and saved roll of a server
    Server {
        /// The server's id on Discord, or `terminal` in the terminal's store
        id: String,
    },
    /// Do as /erase me does for a member, in every server and in their direct messages
    #[command(alias = "user")]
    Member {
        /// The member's id on Discord, or their name in the terminal's store
        id: String,
        /// Erase them from this server alone
        #[arg(long, value_name = "ID")]
        server: Option<String>,
    },
}

/// Erases, and leaves no copy in the store's files.
pub fn erase(config: &Config, erasure: Erasure) -> Result<(), Failure> {
    let folder = erasure.store.folder(&config.data);
    if !folder.is_dir() {
        let folder = folder.display();
        return Err(format!("There is no store at {folder}. Check VOLLEY_DATA and --store.").into());
    }
    let store = Store::open(&folder).map_err(|error| match error {
        StoreError::InUse { folder, holder } => format!(
            "{} is in use by another Volley{holder}, so nothing was erased. Stop that one first, \
             or use /erase me or /erase server, which work while it runs.",
            folder.display()
        ),
        other => other.to_string(),
    })?;
    let engine = Engine::start(store, Referee::new(&packs::built_in())?, None)?;
    let report = carry_out(&engine, config, &erasure);
    engine.shutdown();
    let report = report?;
    if store::holds_erased_data(&folder)? {
        return Err(format!(
            "{report} But the store could not be compacted, so its files still have a copy. Free \
             some disk space, and start Volley."
        )
        .into());
    }
    let backups = config.data.join("backups");
    Ok(writeln!(
        io::stdout(),
        "{report}\nBackups made before now still have it, such as the daily ones in {}.",
        backups.display()
    )?)
}

fn carry_out(engine: &Engine, config: &Config, erasure: &Erasure) -> Result<String, Failure> {
    let (kind, stored) = (erasure.store, volley_commands::servers(engine.view())?);
    let known = |server: &String| match stored.contains(server) {
        true => Ok(server.clone()),
        false => Err(format!("The {kind} store has nothing of a server “{}”.", safe(server))),
    };
    match &erasure.subject {
        Subject::Server { id } => {
            let (server, what) = (known(id)?, format!("all data of server {}", safe(id)));
            confirm(erasure, &what)?;
            discord::erase_server(engine, &server, || true)?;
            Ok(format!("Erased {what}."))
        }
        Subject::Member { id, server } => {
            let member = member_id(kind, id)?;
            let wanted = server.as_ref().map(known).transpose()?;
            // So that a mistyped id is not reported as erased.
            let mut servers = Vec::new();
            for server in stored.iter().filter(|it| wanted.as_ref().is_none_or(|one| one == *it)) {
                if volley_commands::has_member(engine.view(), server, &member)? {
                    servers.push(server);
                }
            }
            let (id, count) = (safe(member.as_str()), servers.len());
            if servers.is_empty() {
                let place = server
                    .as_ref()
                    .map(|it| format!(" in server {}", safe(it)))
                    .unwrap_or_default();
                return Err(
                    format!("The {kind} store has nothing of a member “{id}”{place}.").into()
                );
            }
            let what =
                format!("member {id} from {count} server{}", if count == 1 { "" } else { "s" });
            confirm(erasure, &what)?;
            engine.finish_erasures()?;
            let now = engine::now().seconds().saturating_add_signed(config.clock_offset);
            let now = Timestamp::from_seconds(now);
            for server in &servers {
                engine.change(server, |referee, store| {
                    let mut writes = discord::posts_naming(store, server, &member)?;
                    writes.extend(referee.erase_member(server, &member, now, store)?);
                    Ok(writes)
                })?;
            }
            engine.finish_erasures()?;
            Ok(format!("Erased {what}."))
        }
    }
}

fn member_id(kind: StoreKind, typed: &str) -> Result<MemberId, String> {
    let bare = typed.trim_start_matches(['<', '@', '!']).trim_end_matches('>');
    match kind {
        StoreKind::Terminal if !bare.is_empty() => Ok(MemberId::new(bare.to_lowercase())),
        StoreKind::Bot if bare.parse::<u64>().is_ok() => Ok(MemberId::new(bare)),
        _ => Err(format!(
            "“{}” is not a member's id. In Discord, turn on Developer Mode and choose Copy User ID.",
            safe(typed)
        )),
    }
}

fn confirm(erasure: &Erasure, what: &str) -> Result<(), Failure> {
    if erasure.yes {
        return Ok(());
    }
    let mut answer = String::new();
    write!(io::stderr(), "This erases {what}, and cannot be undone. To go on, type {CONFIRM}: ")?;
    io::stdin().read_line(&mut answer)?;
    if !io::stdin().is_terminal() {
        writeln!(io::stderr())?;
    }
    match answer.trim().eq_ignore_ascii_case(CONFIRM) {
        true => Ok(()),
        false => Err(format!("Nothing was erased. Type {CONFIRM}, or pass --yes.").into()),
    }
}
