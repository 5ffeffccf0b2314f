//! Explaining a system, a thing, a template or a scenario from its pack's data.

use std::collections::HashSet;

use super::library::Library;
use super::pack::Pack;
use super::things::Things;
use crate::ids::Name;
use crate::language::{DOES, Program, Rule};
use crate::model::field::{Category, Field, Kind, Slot};
use crate::model::value::Value;
use crate::narrate::describe_boosts;
use crate::refusal::Hint;
use crate::resolve::system::System;
use crate::text::capitalised;
use crate::{Line, Names, Refusal, UnitId};

/// The most ids in one list.
const MOST_LISTED: usize = 40;

/// Something that [`Library::explain`] can explain.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub(crate) system: System,
    subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Subject {
    System,
    Thing(Category, Name),
    Template(Name),
    Scenario(Name),
    Stat(Name),
    Rule(Rule),
}

impl Topic {
    /// What a reader could do with it.
    #[doc(hidden)]
    pub fn hint(&self) -> Option<Hint> {
        match &self.subject {
            Subject::Scenario(id) => Some(Hint::StartScenario(id.to_string())),
            _ => None,
        }
    }
}

impl Library {
    /// The systems, and all that there is to explain in one of them or in all.
    pub fn topics(&self, only: Option<&str>) -> Names<Topic> {
        let mut names = Names::new("topic");
        let topic = |system: &System, subject: Subject| Topic { system: system.clone(), subject };
        for system in self.all_systems() {
            names.push(topic(system, Subject::System), system.title(), system.id());
        }
        let systems: Vec<&System> = match only {
            Some(id) => self.exactly(id).into_iter().collect(),
            None => self.systems().iter().collect(),
        };
        for system in systems {
            let mut seen: HashSet<Subject> = HashSet::new();
            // Across systems an id may repeat, so there it is typed after its system's.
            let mut add = |subject: Subject, label: &str, id: &str| match only {
                _ if !seen.insert(subject.clone()) => {}
                Some(_) => names.push(topic(system, subject), label, id),
                None => names.push(topic(system, subject), label, &format!("{} {id}", system.id())),
            };
            for pack in self.of(system) {
                for thing in pack.definitions().iter().map(|definition| &definition.thing) {
                    add(Subject::Thing(thing.category, thing.id.clone()), &thing.name, &thing.id);
                }
                for template in pack.templates() {
                    add(Subject::Template(template.id.clone()), &template.id, &template.id);
                }
                for scenario in &pack.scenarios {
                    add(Subject::Scenario(scenario.id.clone()), &scenario.name, &scenario.id);
                }
            }
            let mut taken: HashSet<Name> = HashSet::new();
            for (rule, name, id) in Program::of(&system.schema).iter().flat_map(|it| it.entries()) {
                // An action and a condition may share an id, with each other or with gear.
                let is_first = self.defined(system, None, &id).is_none()
                    && self.template(system, &id).is_err()
                    && taken.insert(id.clone());
                let kind = rule.section().trim_end_matches('s');
                match is_first {
                    true => add(Subject::Rule(rule), &name, &id),
                    false => {
                        add(Subject::Rule(rule), &format!("{name} {kind}"), &format!("{id} {kind}"))
                    }
                }
            }
            for name in system.schema.stats.names().filter(|_| only.is_some()) {
                if self.defined(system, None, name).is_none() && !taken.contains(name) {
                    add(Subject::Stat(name.into()), name, name);
                }
            }
        }
        names
    }

    /// A title and some lines on a topic.
    pub fn explain(&self, topic: &Topic) -> Result<(String, Vec<Line>), Refusal> {
        let (system, schema) = (&topic.system, &topic.system.schema);
        let (name, about, details) = match &topic.subject {
            Subject::System => return Ok((schema.title.to_string(), self.explain_system(system))),
            Subject::Thing(category, id) => {
                let definition = Things::new(self, system).definition(Some(*category), id)?;
                let (thing, props) = (&definition.thing, &definition.thing.props);
                let given =
                    props.all_given().map(|(slot, value)| fact(&props.fields()[slot], value));
                let mut lines: Vec<Line> = given.collect();
                lines.extend(
                    (!thing.boosts.is_empty()).then(|| describe_boosts(&thing.boosts).into()),
                );
                lines.extend(listing("grants", thing.abilities.iter().map(Name::as_str)));
                lines.push(Line::from("Type it as ").code(id).text("."));
                let does = props.fields().slot(DOES).and_then(|does| props.text(does));
                lines.extend(
                    Program::of(schema).zip(does).iter().flat_map(|(it, id)| it.explain_action(id)),
                );
                (thing.name.clone(), definition.about.clone(), lines)
            }
            Subject::Rule(rule) => {
                let program = Program::of(schema);
                let entry =
                    program.and_then(|it| it.entries().into_iter().find(|it| it.0 == *rule));
                let (about, lines) = program.map(|it| it.explain(*rule)).unwrap_or_default();
                (
                    entry.map(|(_, name, _)| capitalised(&name).into()).unwrap_or_default(),
                    about,
                    lines,
                )
            }
            Subject::Template(id) => {
                let unit = self.recruit(system.id(), id, UnitId::new(0), &[])?;
                (unit.name.clone(), self.template(system, id)?.about.clone(), unit.stat_lines())
            }
            Subject::Scenario(id) => {
                let scenario = self.scenario(system, id)?;
                let troops = scenario.troops.iter().map(|troop| troop.template.as_str());
                (
                    scenario.name.clone(),
                    scenario.about.clone(),
                    listing("units", troops).into_iter().collect(),
                )
            }
            Subject::Stat(name) => {
                let values = self.setting_values(system.id(), name);
                let values = listing("values", values.iter().map(String::as_str));
                let stat = schema.find_stat(name)?;
                let about = format!("{}.", capitalised(&schema.stats[stat].about));
                let rules = Program::of(schema).map(|it| it.explain_stat(stat)).unwrap_or_default();
                (name.clone(), about, rules.into_iter().chain(values).collect())
            }
        };
        let about = (!about.is_empty()).then(|| Line::from(about));
        Ok((format!("{name} ({})", schema.title), about.into_iter().chain(details).collect()))
    }

    fn explain_system(&self, system: &System) -> Vec<Line> {
        let paragraphs = self.of(system).rev().flat_map(|pack: &Pack| &pack.rules);
        let mut lines: Vec<Line> = paragraphs.map(|words| Line::from(words.as_str())).collect();
        lines.push(Line::new());
        if let Some(program) = Program::of(&system.schema) {
            lines.extend(program.outline());
            let is_plain = |(stat, field): &(Slot, &Field)| {
                !system.schema.is_quiet(*stat)
                    && matches!(
                        field.kind,
                        Kind::Score { .. }
                            | Kind::Gauge { .. }
                            | Kind::AnyWord(_)
                            | Kind::AnyWords(_)
                    )
            };
            lines.extend(listing(
                "stats",
                system.schema.stats.iter().filter(is_plain).map(|(_, it)| it.name.as_str()),
            ));
            for section in
                program.entries().chunk_by(|left, right| left.0.section() == right.0.section())
            {
                lines.extend(listing(
                    section[0].0.section(),
                    section.iter().map(|(.., id)| id.as_str()),
                ));
            }
        }
        let templates = self.templates(Some(system.id()));
        lines.extend(listing("units", templates.iter().map(|(.., id)| id)));
        for (category, _) in &system.schema.things {
            let things = self.things(system, Some(*category));
            lines.extend(listing(category.section(), things.iter().map(|(.., id)| id)));
        }
        let scenarios = self.of(system).flat_map(|pack| &pack.scenarios);
        lines.extend(listing("scenarios", scenarios.map(|scenario| scenario.id.as_str())));
        lines
    }
}

fn fact(field: &Field, value: &Value) -> Line {
    let name = field.name.replace('_', " ");
    Line::new().strong(format!("{name} {value}")).text(" · ").faint(&field.about)
}

fn listing<'a>(name: &str, words: impl Iterator<Item = &'a str>) -> Option<Line> {
    let words: Vec<&str> = words.collect();
    let (shown, rest) = words.split_at(words.len().min(MOST_LISTED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    let line = Line::new().strong(capitalised(name)).text(format!(": {}{more}", shown.join(", ")));
    (!words.is_empty()).then_some(line)
}
