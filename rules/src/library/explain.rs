//! Explaining a system, a thing, a template or a scenario from its pack's data.

use super::Library;
use crate::field::{Field, Value};
use crate::systems::SystemId;
use crate::text::capitalised;
use crate::thing::{Category, describe_boosts};
use crate::{Line, Names, Refusal, UnitId};

/// Something that [`Library::explain`] can explain.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    system: SystemId,
    subject: Subject,
}

#[derive(Clone, Debug, PartialEq)]
enum Subject {
    System,
    Thing(Category, String),
    Template(String),
    Scenario(String),
    Stat(&'static str),
}

impl Topic {
    /// The id of its rule system.
    pub fn system(&self) -> &'static str {
        self.system.id()
    }
}

impl Library {
    /// The systems, and all that there is to explain in one of them or in all.
    pub fn topics(&self, only: Option<&str>) -> Names<Topic> {
        let mut names = Names::new("topic");
        for (&system, title, id) in SystemId::names().iter() {
            names.add(Topic { system, subject: Subject::System }, title, id);
        }
        for (&system, ..) in
            SystemId::names().iter().filter(|(.., id)| only.is_none_or(|it| it == *id))
        {
            // Across systems an id may repeat, so there it is typed after its system's.
            let mut add = |subject: Subject, label: &str, id: &str| match only {
                Some(_) => names.add(Topic { system, subject }, label, id),
                None => {
                    names.add(Topic { system, subject }, label, &format!("{} {id}", system.id()))
                }
            };
            for pack in self.of(system) {
                for thing in pack.definitions.iter().map(|definition| &definition.thing) {
                    add(Subject::Thing(thing.category, thing.id.clone()), &thing.name, &thing.id);
                }
                for template in &pack.templates {
                    add(Subject::Template(template.id.clone()), &template.id, &template.id);
                }
                for scenario in &pack.scenarios {
                    add(Subject::Scenario(scenario.id.clone()), &scenario.name, &scenario.id);
                }
            }
            for field in system.rules().outline().stats.iter().filter(|_| only.is_some()) {
                let is_also_a_thing = self
                    .definition(system, None, field.name)
                    .is_ok_and(|it| it.thing.id == field.name);
                if !is_also_a_thing {
                    add(Subject::Stat(field.name), field.name, field.name);
                }
            }
        }
        names
    }

    /// A title and some lines on a topic.
    pub fn explain(&self, topic: &Topic) -> Result<(String, Vec<Line>), Refusal> {
        let (system, outline) = (topic.system, topic.system.rules().outline());
        let (name, about, details) = match &topic.subject {
            Subject::System => return Ok((outline.title.to_owned(), self.explain_system(system))),
            Subject::Thing(category, id) => {
                let definition = self.definition(system, Some(*category), id)?;
                let thing = &definition.thing;
                let fields = outline.fields(*category).unwrap_or_default().iter();
                let given = fields.filter_map(|field| Some(fact(field, thing.props.given(field)?)));
                let mut lines: Vec<Line> = given.collect();
                lines.extend(
                    (!thing.boosts.is_empty()).then(|| describe_boosts(&thing.boosts).into()),
                );
                lines.extend(listing("grants", thing.abilities.iter().map(String::as_str)));
                lines.push(Line::from("Type it as ").code(id).text("."));
                (thing.name.clone(), definition.about.clone(), lines)
            }
            Subject::Template(id) => {
                let unit = self.recruit(system.id(), id, UnitId::new(0), &[])?;
                (unit.name.clone(), self.template(system, id)?.about.clone(), unit.stat_lines())
            }
            Subject::Scenario(id) => {
                let scenario = self.scenario(system, id)?;
                let start =
                    Line::from("Start it with ").code(format!("/fight start {id}")).text(".");
                (scenario.name.clone(), scenario.about.clone(), vec![start])
            }
            Subject::Stat(name) => {
                let values = self.setting_values(system.id(), name);
                let values = listing("values", values.iter().map(String::as_str));
                let about = format!("{}.", capitalised(outline.stat(name)?.about));
                ((*name).to_owned(), about, values.into_iter().collect())
            }
        };
        let about = (!about.is_empty()).then(|| Line::from(about));
        Ok((format!("{name} ({})", outline.title), about.into_iter().chain(details).collect()))
    }

    fn explain_system(&self, system: SystemId) -> Vec<Line> {
        let paragraphs = self.of(system).rev().flat_map(|pack| &pack.rules);
        let mut lines: Vec<Line> = paragraphs.map(|words| Line::from(words.as_str())).collect();
        lines.push(Line::new());
        let templates = self.template_names(Some(system.id()));
        lines.extend(listing("units", templates.iter().map(|(.., id)| id)));
        for (category, _) in system.rules().outline().things {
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
    Line::new().strong(format!("{name} {value}")).text(" · ").faint(field.about)
}

fn listing<'a>(name: &str, words: impl Iterator<Item = &'a str>) -> Option<Line> {
    const MOST: usize = 40;
    let words: Vec<&str> = words.collect();
    let more = if words.len() > MOST {
        format!(" and {} more", words.len() - MOST)
    } else {
        String::new()
    };
    let shown = words[..words.len().min(MOST)].join(", ");
    (!words.is_empty())
        .then(|| Line::new().strong(capitalised(name)).text(format!(": {shown}{more}")))
}
