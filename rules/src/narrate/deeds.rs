//! A system file's actions, rolls and sentences, in words.

use super::headlines::{CRIT, MISS, blow, hitting, hurting};
use super::lists::listed;
use super::rolls::{MOST_FACES, UNKNOWN};
use super::secrets::Voice;
use super::{LastRoll, Narrator};
use crate::ids::Name;
use crate::model::deed::{Addend, Bit, Doing, Saying, Settled, Worked};
use crate::model::event::{Act, Scene, Verdict};
use crate::model::unit::Side;
use crate::{Line, Tone, UnitId};

const AND_THEN: &str = " · ";

impl Narrator<'_, '_> {
    pub(super) fn deed_headline(&self, by: UnitId, doing: &Doing) -> (Line, Tone) {
        let (voice, verdict) = (self.voice, self.passage.verdict);
        let (name, side) = (voice.name(by), voice.side(by));
        let only = self.passage.settled.first().filter(|_| doing.targets.len() < 2);
        let damage = only.filter(|it| it.on.is_some_and(|on| on != by)).and_then(|it| it.damage);
        let damage = damage.map(|it| voice.for_damage(it)).unwrap_or_default();
        let has_fumbled = verdict == Some(Verdict::Fumble);
        let failing =
            if has_fumbled && side == Side::Players { Tone::Fumble } else { Tone::Failure };
        match only.and_then(|it| Some((it, it.on.filter(|_| doing.is_attack)?))) {
            Some((settled, on)) if settled.is_hit() => {
                let is_crit = verdict == Some(Verdict::Crit);
                let (emoji, crit) =
                    if is_crit { (CRIT, "Crit! ") } else { (blow(voice.side(on)), "") };
                let line = Line::from([emoji, crit, name, " hits ", voice.name(on)].concat());
                return (line.then(damage), hitting(side, voice.side(on), is_crit));
            }
            Some((settled, on)) if settled.is_miss() => {
                let fumble = if has_fumbled { "Fumble! " } else { "" };
                return (
                    Line::from([MISS, fumble, name, " misses ", voice.name(on)].concat())
                        .then(damage),
                    failing,
                );
            }
            _ => {}
        }
        let mut what = doing.title();
        if doing.targets.iter().any(|target| *target != by) {
            what += &format!(" on {}", listed(doing.targets.iter().map(|it| voice.name(*it))));
        }
        let tone = match verdict {
            Some(Verdict::Crit) if side == Side::Players => Tone::Crit,
            Some(Verdict::Crit | Verdict::Hit | Verdict::Success) => hurting(side.other()),
            Some(Verdict::Miss | Verdict::Failure | Verdict::Fumble) => failing,
            _ => Tone::Neutral,
        };
        let lead = match verdict.filter(|_| only.is_some()) {
            Some(Verdict::Crit) => "💥 Crit! ",
            Some(Verdict::Hit) => "✅ Hit: ",
            Some(Verdict::Success) => "✅ Success: ",
            Some(Verdict::Partial) => "➖ Partial success: ",
            Some(Verdict::Miss) => "💨 Miss: ",
            Some(Verdict::Failure) => "❌ Failure: ",
            Some(Verdict::Fumble) => "❌ Fumble! ",
            _ => return (Line::from(format!("{name} uses {what}")).then(damage), tone),
        };
        (Line::from(format!("{lead}{name}’s {what}")).then(damage), tone)
    }

    /// Leads with the words of the result, and names what an attack was made with unless its
    /// headline has.
    pub(super) fn open_deed(&mut self, scene: &Scene) {
        let (Scene::Unit(_, Act::Deed(doing)), [only]) = (scene, &self.passage.settled[..]) else {
            return;
        };
        if doing.targets.len() < 2 {
            self.said(&only.text);
        }
        if doing.is_attack && doing.targets.len() == 1 && (only.is_hit() || only.is_miss()) {
            self.open_line(doing.title().into(), self.passage.unit());
        }
    }

    /// The target is named once there is a roll or a result to tell of it.
    pub(super) fn aimed(&mut self, on: UnitId) {
        (self.aim, self.aim_line, self.last_roll) = (Some(on), None, None);
    }

    pub(super) fn set_off(&mut self, unit: UnitId, name: &Name) {
        let line = Line::new().strong(self.voice.name(unit)).text(format_args!(": {name}"));
        self.open_line(line, None);
        self.last_roll = Some(LastRoll::SetOff(unit));
    }

    pub(super) fn worked(&mut self, worked: &Worked) {
        self.last_roll.take_if(|it| matches!(it, LastRoll::SetOff(unit) if *unit != worked.by));
        self.resume_line();
        let voice = self.voice;
        let is_own = matches!(self.last_roll,
            Some(LastRoll::Steps(Some(unit)) | LastRoll::SetOff(unit)) if unit == worked.by);
        let is_clear = is_own || self.passage.unit() == Some(worked.by);
        let whose =
            if is_clear { String::new() } else { format!("{}’s ", voice.name(worked.by)) };
        let dice = || match worked.addends.first().filter(|first| !first.dice.is_empty()) {
            Some(first) => {
                let face = format!("[{}]", first.dice[0].total());
                voice.hide_or(first.dice_sources, face.into(), || "?".into())
            }
            None => "?".into(),
        };
        let total =
            voice.hide_or(worked.total.sources, Line::new().strong(worked.total.value), dice);
        self.add_to_line(Line::from(format!("{whose}{} ", worked.name)).then(total));
        voice.unit(worked.by);
        let stat = match self.passage.scene {
            Some(Scene::Unit(_, Act::Deed(doing))) => doing.stat.as_deref(),
            _ => None,
        };
        self.small_print(voice.steps_working(worked, stat));
    }

    pub(super) fn said(&mut self, saying: &Saying) {
        let line = self.voice.saying(saying);
        if self.aim.is_some() && self.last_roll.is_none() && !saying.is_empty() {
            return self.add_to_line(line);
        }
        self.passage.unit().into_iter().for_each(|unit| _ = self.voice.unit(unit));
        self.say(line);
    }

    pub(super) fn settled(&mut self, settled: &Settled) {
        let voice = self.voice;
        if matches!(self.passage.scene, Some(Scene::Unit(_, Act::Deed(it))) if it.targets.len() < 2)
        {
            return;
        }
        let mut more: Vec<Line> = settled.verdict.map(verdict_word).into_iter().collect();
        more.extend((!settled.text.is_empty()).then(|| voice.saying(&settled.text)));
        let Some(on) = settled.on else {
            return more.into_iter().for_each(|it| self.add_to_line(it));
        };
        let damage = |it| voice.number(it, |it| format!("{AND_THEN}{it}\u{a0}damage").into());
        let more = more.into_iter().map(|it| Line::from(AND_THEN).then(it));
        let more = more.chain(settled.damage.map(damage)).fold(Line::new(), Line::then);
        // It goes on the target's own line, whatever has been told since.
        if self.aim_line.is_none() && !more.is_empty() {
            (self.aim, self.last_roll) = (Some(on), None);
            self.resume_line();
        }
        voice.unit(on);
        let (more, place) = (voice.finish(more), self.aim_line.take());
        if let Some(line) = place.and_then(|place| self.card().lines.get_mut(place)) {
            *line = std::mem::take(line).then(more);
        }
        (self.aim, self.last_roll) = (None, None);
    }

    /// Begins a line with the name of the target, if there are several and no line is open.
    fn resume_line(&mut self) {
        if let Some(on) = self.aim.filter(|_| !self.has_open_line()) {
            let place = self.card().lines.len();
            self.aim_line.get_or_insert(place);
            self.open_line(Line::new().strong(self.voice.name(on)), Some(on));
        }
    }

    /// Starts a line that rolls go on. `unit` is the one that it names.
    fn open_line(&mut self, line: Line, unit: Option<UnitId>) {
        self.passage.unit().into_iter().for_each(|unit| _ = self.voice.unit(unit));
        self.say(line);
        self.last_roll = Some(LastRoll::Steps(unit));
    }

    fn has_open_line(&self) -> bool {
        matches!(self.last_roll, Some(LastRoll::Steps(_) | LastRoll::SetOff(_)))
    }

    fn add_to_line(&mut self, more: Line) {
        self.resume_line();
        if !self.has_open_line() {
            return self.open_line(more, None);
        }
        self.passage.unit().into_iter().for_each(|unit| _ = self.voice.unit(unit));
        self.go_on(Line::from(AND_THEN).then(more));
    }
}

impl Doing {
    /// `Check (wits)`.
    fn title(&self) -> String {
        let stat = self.stat.iter().map(|stat| format!(" ({})", stat.replace('_', " ")));
        [self.name.to_string()].into_iter().chain(stat).collect()
    }
}

impl Voice<'_> {
    /// A sentence, with a question mark for each part that its reader may not know.
    fn saying(&self, saying: &Saying) -> Line {
        saying.iter().fold(Line::new(), |line, bit| {
            let (sources, text) = match bit {
                Bit::Words(words, sources) => (*sources, Line::from(words.as_str())),
                Bit::Number(number) => (number.sources, Line::new().text(number.value)),
            };
            line.then(self.hide_or(sources, text, || "?".into()))
        })
    }

    /// `swing 1d20 [8] +7 bonus`. A plain number has none. `stat` is the one that was typed.
    fn steps_working(&self, worked: &Worked, stat: Option<&str>) -> Line {
        if matches!(&worked.addends[..], [only] if only.dice.is_empty()) {
            return Line::new();
        }
        let terms =
            worked.addends.iter().enumerate().map(|(index, it)| self.addend(it, index == 0, stat));
        let line = terms.fold(Line::from(worked.name.as_str()), Line::then);
        line.then(self.hide_or(worked.total.sources, Line::new(), || format!(" {UNKNOWN}").into()))
    }

    fn addend(&self, addend: &Addend, is_first: bool, stat: Option<&str>) -> Line {
        let label = match (addend.label.as_str(), stat) {
            ("", _) => String::new(),
            ("stat", Some(stat)) => format!(" {}", stat.replace('_', " ")),
            (label, _) => format!(" {label}"),
        };
        if addend.dice.is_empty() {
            return self.number(addend.amount, |amount| match amount {
                0 if !is_first => Line::new(),
                _ if is_first => format!(" {amount}{label}").into(),
                _ => format!(" {amount:+}{label}").into(),
            });
        }
        let each = addend.dice.iter().map(|rolled| match rolled.dice_count() {
            count if count > MOST_FACES => {
                format!("{} [{count} dice] = {}", rolled.expr(), rolled.total()).into()
            }
            _ => Line::from(rolled),
        });
        let sign = if addend.is_taken_off {
            " - "
        } else if is_first {
            " "
        } else {
            " + "
        };
        let dice = self.hide(addend.dice_sources, Line::from(sign).then(Line::join(each, ", ")));
        dice.then(self.number(addend.amount, |amount| {
            match addend.is_only_dice() {
                true => Line::new(),
                false => format!(
                    " → {}",
                    if addend.is_taken_off { amount.saturating_neg() } else { amount }
                )
                .into(),
            }
        }))
    }
}

fn verdict_word(verdict: Verdict) -> Line {
    match verdict {
        Verdict::Crit => Line::new().good("crit"),
        Verdict::Hit => Line::new().good("hit"),
        Verdict::Success | Verdict::Victory => Line::new().good("success"),
        Verdict::Partial => "partial".into(),
        Verdict::Miss => Line::new().bad("miss"),
        Verdict::Failure | Verdict::Defeat => Line::new().bad("failure"),
        Verdict::Fumble => Line::new().bad("fumble"),
    }
}
