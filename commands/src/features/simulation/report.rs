//! What a simulation found, in words, in a chart, and as figures for programs.

use volley_rules::internal::{Fate, MOST_ROUNDS, Results, listed};
use volley_rules::{Aim, Line, Side, Span, Unit, Viewer, counted};

use super::line::Plan;
use crate::command::Answer;
use crate::error::{Result, refuse};
use crate::features::orders::AUTO;
use crate::names::{AMEND, SIMULATE};
use crate::outcome::SimulationSummary;
use crate::pictures::{self, Forecast, Prospect};
use crate::reply::Reply;
use crate::table::Table;
use crate::text::{self, grouped, plain, shortened};

/// The share of the fights in which something must happen to be worth a note.
const OFTEN: f64 = 0.1;

/// The most lines that tell what the changes did.
const MOST_EFFECTS: usize = 8;

/// The private answer, after any cards that `lead` has.
pub(super) fn answer(
    table: &Table,
    plan: &Plan,
    results: &Results,
    lead: Option<Reply>,
) -> Result<Answer> {
    if results.fights == 0 {
        refuse!(
            "Time ran out before one fight was over. Try it with fewer units, or simpler minds."
        );
    }
    let (mut reply, game) = (lead.unwrap_or_default(), &table.state.game);
    let title =
        format!("The players win {} (±{})", percent(results.chance()), points(results.margin()));
    reply.heading(&title);
    if !plan.changes.is_empty() {
        reply.say(Line::from("After ").code(shortened(&plan.changes.join("; "), 200)));
        let effects: Vec<Line> = effects(plan).collect();
        reply.extend((!effects.is_empty()).then(|| Line::join(effects, " · ")));
    }
    if results.draws > 0 {
        let draws = percent(results.share(results.draws));
        reply.say(format!("Draws: {draws}, not over after {MOST_ROUNDS} rounds"));
    }
    let rounds = rounds(results, game.round() > 1);
    rounds.iter().for_each(|line| reply.say(line.clone()));

    let mut units: Vec<(&Unit, &Fate)> = game.arrivals().iter().zip(&results.units).collect();
    units.retain(|(unit, _)| !unit.is_out());
    units.sort_by_key(|(unit, _)| unit.side());
    let prospects: Vec<Prospect> =
        units.iter().map(|(unit, fate)| prospect(unit, fate, results)).collect();
    for it in &prospects {
        let fate = format!(" falls {} · keeps {}", it.falls_in_words, it.keeps_in_words);
        reply.say(Line::new().strong(&it.name).text(fate));
    }
    for note in notes(table, plan, results) {
        reply.small_print(Line::new().faint(note));
    }

    let forecast = Forecast {
        title,
        wins: results.chance(),
        draws: results.share(results.draws),
        rounds: results.rounds.iter().map(|count| results.share(*count)).collect(),
        about_rounds: rounds.join(" · "),
        units: prospects,
    };
    reply
        .files
        .extend(pictures::forecast(&forecast).map(|chart| chart.into_file("simulation.png")));
    let Results { fights, wins, draws, .. } = *results;
    let simulation =
        Some(SimulationSummary { fights, wins, draws, mean_rounds: results.mean_rounds() });
    Ok(Answer { simulation, ..Answer::private(reply) })
}

/// What the changes did, as the table would have said it, so that a misread one shows.
fn effects(plan: &Plan) -> impl Iterator<Item = Line> {
    let faint = |span: Span| match span {
        Span::Code(line) => Span::Code(line.replacen(&AMEND.with(""), &SIMULATE.with(""), 1)),
        other => Span::Faint(other.words().unwrap_or_default().replace("└ ", "")),
    };
    // Each unit has its own line in the answer, so its gauge is left out.
    let shown = plan.effects.iter().map(|line| line.show(&Viewer::Gm));
    let told = shown.filter(|spans| !spans.is_empty() && !plain(spans).contains(['▰', '▱']));
    told.take(MOST_EFFECTS).map(move |it| it.into_iter().map(faint).fold(Line::new(), Line::span))
}

fn rounds(results: &Results, is_under_way: bool) -> [String; 2] {
    let [least, median, most] = [5, 50, 95].map(|percent| results.rounds_within(percent));
    let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
    let from = if is_under_way { ", from this one on" } else { "" };
    [format!("Median {}{from}", counted(median, "round")), format!("9 fights in 10 take {range}")]
}

fn prospect(unit: &Unit, fate: &Fate, results: &Results) -> Prospect {
    let (falls, keeps, most) =
        (results.share(fate.falls), results.share(fate.health), unit.health().1);
    Prospect {
        name: unit.name().to_owned(),
        friendly: unit.side() == Side::Players,
        falls,
        falls_in_words: percent(falls),
        keeps: keeps / most.max(1) as f64,
        keeps_in_words: format!("{}/{most}", (keeps * 10.0).round() / 10.0),
    }
}

/// How many fights there were and how they were played, so that no one takes it for more than it is.
fn notes(table: &Table, plan: &Plan, results: &Results) -> Vec<String> {
    let units = || table.state.game.arrivals().iter().filter(|unit| !unit.is_out());
    let has_orders =
        |unit: &&Unit| table.state.default_orders(unit.id()).iter().any(|it| it.line != AUTO);
    let ordered: Vec<&str> = units().filter(has_orders).map(Unit::name).collect();
    let mut notes = vec![match (results.fights, plan.fights) {
        (1, 1) => "1 fight".to_owned(),
        (all, wanted) if all == wanted => format!("{} fights", grouped(all)),
        (some, wanted) => {
            format!("Time ran short: {} of {} fights", grouped(some), grouped(wanted))
        }
    }];
    let minds = "A mind only moves and attacks, mostly with its first weapon. To heal, or to \
         choose spells and items, give default orders.";
    notes.push(match (ordered.len(), units().count()) {
        (0, _) => format!("Every unit was played by its mind. {minds}"),
        (some, all) if some == all => {
            "Every unit followed its default orders, and did nothing else.".to_owned()
        }
        _ => format!(
            "On default orders: {}. The rest were played by their minds. {minds}",
            listed(ordered)
        ),
    });
    let fates = table.state.game.arrivals().iter().zip(&results.units);
    let halted = fates.filter(|(_, fate)| results.share(fate.halts) >= OFTEN);
    let halted: Vec<&str> = halted.map(|(unit, _)| unit.name()).collect();
    if !halted.is_empty() {
        notes.push(format!(
            "An order that was illegal, such as one out of range, often ended the turn of {}.",
            listed(halted)
        ));
    }
    let game = &table.state.game;
    let is_unarmed = |unit: &&Unit| game.arms(unit).iter().all(|arm| arm.aim != Aim::Foe);
    let unarmed: Vec<&str> = units().filter(is_unarmed).map(Unit::name).collect();
    if !unarmed.is_empty() && game.rules().is_from_file() {
        notes.push(format!("With nothing to attack with: {}.", listed(unarmed)));
    }
    if units().any(Unit::waits_for_a_word) {
        notes.push("A reserve with no round came on when its side had no one else.".to_owned());
    }
    notes
}

pub(super) fn percent(chance: f64) -> String {
    text::percent(chance, 1)
}

/// A margin in points of a percentage, rounded up.
fn points(margin: f64) -> String {
    format!("{}%", (margin * 1_000.0).ceil() / 10.0)
}
