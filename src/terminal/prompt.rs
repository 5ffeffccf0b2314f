//! Play at a prompt, with history, completion and colour.

use std::io::{self, Write};
use std::path::Path;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::completion::TabKey;
use super::line::{self, Step};
use super::render::{self, CODE, Colour, FAINT, STRONG, paint};
use super::session::Session;

const HISTORY_LINES: usize = 1_000;
const LEAVE: [&str; 4] = ["quit", "exit", "/quit", "/exit"];

pub fn run(mut session: Session, history: &Path) -> io::Result<()> {
    let mut editor = editor().map_err(io::Error::other)?;
    // There is none at first, and play can do without it.
    drop(editor.load_history(history));
    let mut output = anstream::stdout();
    write!(output, "{}{}", welcome(), render::transcript(&session.catch_up(), Colour::On))?;
    let mut was_interrupted = false;
    loop {
        editor.set_helper(Some(TabKey(session.clone())));
        let typed = match editor.readline(&format!("#{}> ", render::safe(session.channel()))) {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted) if !was_interrupted => {
                was_interrupted = true;
                writeln!(output, "{}", paint(FAINT, "Press Ctrl-C again to leave."))?;
                continue;
            }
            Err(ReadlineError::Interrupted | ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                writeln!(output, "That was not UTF-8 text. Set the terminal to UTF-8.")?;
                continue;
            }
            Err(error) => return Err(io::Error::other(error)),
        };
        was_interrupted = false;
        // A paste may hold several lines. An empty one still delivers what has fallen due.
        for typed in typed.split('\n').map(line::trim) {
            if LEAVE.iter().any(|word| word.eq_ignore_ascii_case(typed)) {
                return Ok(());
            }
            let added = editor.add_history_entry(render::safe(typed));
            drop(added.and_then(|_| editor.append_history(history)));
            output.write_all(answer(&mut session, typed).as_bytes())?;
        }
    }
}

fn editor() -> rustyline::Result<Editor<TabKey, FileHistory>> {
    let config = Config::builder().completion_type(CompletionType::List);
    Editor::with_config(config.max_history_size(HISTORY_LINES)?.build())
}

fn answer(session: &mut Session, typed: &str) -> String {
    let Some(step) = line::parse(typed) else {
        return render::transcript(&session.catch_up(), Colour::On);
    };
    let exchange = session.take_to_the_end(&step);
    match step {
        Step::Wait(_) if exchange.messages.is_empty() => paint(FAINT, "Nothing fell due.") + "\n\n",
        _ => render::transcript(&exchange, Colour::On),
    }
}

fn welcome() -> String {
    let examples = [
        ("/attack turbolaser stompa", "starts a fight"),
        ("/help", "shows what you can do"),
        ("ann: /join", "speaks as a player named ann"),
        ("channel ruins", "goes to another table"),
        ("wait 25h", "moves the clock on"),
    ];
    let example = |(line, does)| format!("  {} {does}\n", paint(CODE, &format!("{line:26}")));
    format!(
        "{}. Every change is saved. Tab completes, and quit leaves.\n{}\n",
        paint(STRONG, "Volley"),
        examples.map(example).concat()
    )
}
