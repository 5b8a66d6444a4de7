//! Reads records of formats 1 and 2.
//!
//! Those store each fact as a key and a value, and nothing more. So here, and only here, what a
//! fact is about is read back from its key, with the help of the record's comparisons and receipts:
//!
//! ```text
//! 7/skill/api-docs/new/lift  →  Report 7, api-docs, column `new` (so heron-3), the lift
//! ```

use std::collections::BTreeMap;
use std::sync::Arc;

use super::snapshot::{Method, Snapshot};
use crate::fact::{Key, List, Measure, Name, Subject, is_under};
use crate::reading::{Arms, Harness, Label};
use crate::receipt::Mode;
use crate::report::Unit;
use crate::text::{distinct, segment};

/// The segments of a key that are still to be read.
struct Segments<'k>(&'k str);

impl<'k> Segments<'k> {
    fn peek(&self) -> &'k str {
        self.0.split('/').next().unwrap_or_default()
    }

    fn take(&mut self) -> &'k str {
        let (first, rest) = self.0.split_once('/').unwrap_or((self.0, ""));
        self.0 = rest;
        first
    }

    /// Takes the next segment if `read` makes something of it.
    fn take_if<T>(&mut self, read: impl FnOnce(&'k str) -> Option<T>) -> Option<T> {
        let found = read(self.peek())?;
        self.take();
        Some(found)
    }

    /// Takes `word` and the name after it.
    fn named(&mut self, word: &str) -> Option<&'k str> {
        let is_there = self.peek() == word && self.0.len() > word.len();
        self.take_if(|_| is_there.then_some(()))?;
        Some(self.take())
    }
}

fn run_number(segment: &str) -> Option<u32> {
    segment.strip_prefix("run-")?.parse().ok()
}

/// One of a record's receipts.
struct Placed<'a> {
    column: &'a str,
    model: &'a str,
    run: Option<u32>,
    hash: &'a str,
}

pub struct KeyReader<'a> {
    snapshot: &'a Snapshot,
    by_skill: BTreeMap<&'a str, Vec<Placed<'a>>>,
}

impl<'a> KeyReader<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut by_skill: BTreeMap<&str, Vec<Placed>> = BTreeMap::new();
        for ((column, row), sealed) in &snapshot.receipts {
            let mut segments = Segments(row);
            let (skill, spelled) = (segments.named("skill").unwrap_or_default(), segments.take());
            let model = sealed.traits.get("model").map_or(spelled, String::as_str);
            let run = run_number(segments.peek());
            by_skill.entry(skill).or_default().push(Placed {
                column,
                model,
                run,
                hash: &sealed.hash,
            });
        }
        Self { snapshot, by_skill }
    }

    /// What the fact under a key is about, and what it measures.
    pub fn read(&self, key: &str) -> (Subject, Measure) {
        let report = Key::parse(key).owner;
        let found = self.snapshot.methods.iter().rfind(|(start, _)| is_under(key, start));
        let (start, mut method) =
            found.map_or((report, None), |(start, method)| (start, Some(method)));
        let mut segments = Segments(key[start.len()..].trim_start_matches('/'));
        let mut subject = Subject { report: Some(report.into()), ..Subject::default() };
        if start != report {
            subject.comparison = method.map(|method| method.name.as_str().into());
        } else if let Some(name) = segments.named("figure") {
            return (Subject { figure: Some(name.into()), ..subject }, Measure::Figure);
        } else if let Some(name) = segments.named("column") {
            (subject.column, method) = (Some(name.into()), None);
        }
        if method.is_some_and(|method| method.reading == "paired") && segments.peek() == "skill" {
            let measure = self.read_paired(start, &mut segments, &mut subject);
            return (subject, measure);
        }
        let row = self.read_row(start, method, &mut segments, &mut subject);
        let is_trial = row.is_none() && read_trial(&mut segments, &mut subject);
        if row.is_some() {
            read_case(method, &mut segments, &mut subject);
        }
        let is_trial = is_trial || method.is_some_and(|method| method.reading == "trials");
        let measure = self.read_measure(segments.0, start, method, is_trial, &mut subject);
        if !is_trial {
            self.add_receipts(row, method, measure, &mut subject);
        }
        (subject, measure)
    }

    /// Reads all of a key of a paired row.
    fn read_paired(&self, start: &str, segments: &mut Segments, subject: &mut Subject) -> Measure {
        use Measure::*;
        let skill = segments.named("skill").unwrap_or_default();
        subject.skill = Some(skill.into());
        // A row that has a model has a fact that spells it out.
        let model =
            |row: String| self.snapshot.facts.get(&format!("{start}/skill/{skill}/{row}/model"));
        let mut ahead = Segments(segments.0);
        let spelled = ahead.take();
        if let Some(name) =
            model(spelled.to_owned()).or_else(|| model(format!("{spelled}/{}", ahead.peek())))
        {
            subject.models = [Name::from(name.to_string())].into();
            segments.take();
        }
        subject.run = segments.take_if(run_number);
        subject.case = segments.named("case").map(Name::from);
        if let Some(name) = segments.named("arm") {
            subject.name_arm(name);
        }
        let of_row = [
            Verdict, Uncounted, Model, MeanDifference, Interval, Relative, RelativeInterval,
            PairedCases, UnpairedCases,
        ];
        let mut measures =
            of_row.into_iter().chain([ArmMean, Pooled, PooledShare, ArmRuns, LostRuns]);
        measures.find(|measure| measure.key(subject) == segments.0).unwrap_or(Unknown)
    }

    /// Reads the skill, model and run of a row of receipts. Gives the receipts that it can have.
    fn read_row(
        &self,
        start: &str,
        method: Option<&Method>,
        segments: &mut Segments,
        subject: &mut Subject,
    ) -> Option<Vec<&Placed<'a>>> {
        let mut ahead = Segments(segments.0);
        let skill = ahead.named("skill")?;
        let mut receipts: Vec<&Placed> = self.by_skill.get(skill)?.iter().collect();
        if ahead.peek() == "case" && method.is_none_or(|method| method.reading == "trials") {
            return None;
        }
        segments.named("skill");
        subject.skill = Some(skill.into());
        // A column may be named after its model. Then the row's verdict comes straight after the skill.
        let is_whole_row = method.is_some()
            && self.snapshot.facts.contains_key(&format!("{start}/skill/{skill}/verdict"));
        let model = segments.take_if(|next| {
            let known = receipts.iter().find(|placed| segment(placed.model) == next)?;
            (!is_whole_row).then_some(known.model)
        });
        subject.run = segments.take_if(run_number);
        receipts.retain(|placed| {
            model.is_none_or(|model| placed.model == model)
                && (placed.run.is_none() || subject.run.is_none() || placed.run == subject.run)
        });
        Some(receipts)
    }

    fn read_measure(
        &self,
        rest: &str,
        start: &str,
        method: Option<&Method>,
        is_trial: bool,
        subject: &mut Subject,
    ) -> Measure {
        let (list, last) = rest.rsplit_once('/').unwrap_or(("", rest));
        // A column's tally is a part of the headline's.
        let tallied = method
            .or(self.snapshot.methods.get(start))
            .and_then(|method| Unit::from_name(&method.unit))
            .unwrap_or(Unit::Cells);
        let counted = match list {
            "tally" => Some((List::Tally, tallied)),
            "rows" if method.is_some_and(|method| method.reading == "paired") => {
                Some((List::Rows, tallied))
            }
            "rows" => Some((List::Rows, self.row_unit(start))),
            "cases" => Some((List::Cases, Unit::Cases)),
            "runs" => Some((List::Repeats, Unit::Runs)),
            "" if is_trial => Some((List::Trials, Unit::Runs)),
            _ => None,
        };
        if let Some(((list, unit), label)) = counted.zip(Label::from_name(last)) {
            return Measure::Verdicts { list, unit, label };
        }
        if list == "tally" {
            subject.class = Some(last.into());
            return Measure::Class;
        }
        if let Some(arms) = Arms::from_key(rest) {
            return Measure::PairVerdict(arms);
        }
        if let Some(arms) = method.and_then(|method| method.arms)
            && rest == "delta"
        {
            return Measure::Difference(arms);
        }
        let is_change = method.is_some_and(|method| method.reading == "change");
        match rest {
            "delta" if is_trial => return Measure::RateDelta,
            "delta" if is_change => {
                subject.arm = subject.arm.or(Some(Mode::WithSkill));
                return Measure::Move;
            }
            "draws" if subject.case.is_some() => return Measure::MeasuredDraws,
            _ => {}
        }
        // Some measures spell their arm, as `baseline-delta` does.
        for arm in [subject.arm].into_iter().chain(Mode::ALL.iter().copied().map(Some)) {
            let tried = Subject { arm, ..subject.clone() };
            if let Some(&measure) =
                Measure::PLAIN.iter().find(|measure| measure.key(&tried) == rest)
            {
                subject.arm = arm;
                return measure;
            }
        }
        Measure::Unknown
    }

    /// A row is a skill if its verdict's key has no model in it, and otherwise a cell.
    fn row_unit(&self, start: &str) -> Unit {
        let is_row = |skill: &str, run: Option<u32>| {
            let run = run.map(|run| format!("/run-{run}")).unwrap_or_default();
            self.snapshot.facts.contains_key(&format!("{start}/skill/{skill}{run}/verdict"))
        };
        let by_skill = self
            .by_skill
            .iter()
            .any(|(skill, receipts)| receipts.iter().any(|placed| is_row(skill, placed.run)));
        if by_skill { Unit::Skills } else { Unit::Cells }
    }

    /// Gives a subject its models, and its receipt if the fact is one receipt's own.
    fn add_receipts(
        &self,
        row: Option<Vec<&Placed>>,
        method: Option<&Method>,
        measure: Measure,
        subject: &mut Subject,
    ) {
        if matches!(measure, Measure::Date | Measure::Columns) {
            return;
        }
        let is_row = row.is_some();
        let mut receipts = row.unwrap_or_else(|| self.by_skill.values().flatten().collect());
        // What is true of a set of receipts is said of the whole report, not of its headline.
        let method = method.filter(|_| is_row || !measure.is_of_receipts());
        receipts.retain(|placed| match (&subject.column, method) {
            (Some(column), _) => placed.column == &**column,
            (None, Some(method)) => method.columns.iter().any(|column| column == placed.column),
            (None, None) => true,
        });
        let place =
            |placed: &&Placed| method?.columns.iter().position(|column| column == placed.column);
        receipts.sort_by_key(place);
        subject.models = distinct(receipts.iter().map(|placed| placed.model))
            .into_iter()
            .map(Name::from)
            .collect();
        if is_row && subject.case.is_none() && measure.is_of_receipts() {
            subject.receipt = receipts.first().map(|placed| Arc::from(placed.hash));
        }
    }
}

/// Reads what follows a row: the control or a column, then a case and one of its sides.
fn read_case(method: Option<&Method>, segments: &mut Segments, subject: &mut Subject) {
    let Some(method) = method else { return };
    let column =
        |next: &str| method.columns.iter().any(|column| column == next).then(|| Name::from(next));
    subject.control = segments.take_if(|next| (next == "control").then_some(())).is_some();
    if segments.0.contains('/') {
        subject.column = segments.take_if(column);
    }
    let Some(case) = segments.named("case") else { return };
    subject.case = Some(case.into());
    if method.reading == "change" {
        subject.arm = Some(if subject.control { Mode::Baseline } else { Mode::WithSkill });
        subject.column = segments.take_if(column);
    } else {
        subject.arm = segments.take_if(Mode::from_slug);
    }
}

/// Reads a trial's scenario, harness, arm and check. Says whether there was a scenario.
fn read_trial(segments: &mut Segments, subject: &mut Subject) -> bool {
    subject.scenario = segments.named("scenario").map(Name::from);
    subject.skill = segments.named("skill").map(Name::from);
    subject.case = segments.named("case").map(Name::from);
    let is_scenario = subject.scenario.is_some() || subject.skill.is_some();
    if is_scenario {
        subject.harness = segments.take_if(Harness::from_name);
        subject.arm = segments.take_if(Mode::from_slug);
    }
    subject.check = ["expectation", "grader"]
        .into_iter()
        .find_map(|kind| Some(format!("{kind} {}", segments.named(kind)?).into()));
    is_scenario
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Analysis;

    /// A record of each report as it stands gives every fact the subject and measure that it was made with.
    fn assert_read_back(analysis: &Analysis) {
        let facts = &analysis.ledger.facts;
        let comparable = |subject: &Subject| {
            let spelled =
                |name: &Option<Name>| name.as_deref().map(|name| Name::from(segment(name)));
            let mut models = subject.models.to_vec();
            models.sort();
            let (skill, case, scenario) =
                (spelled(&subject.skill), spelled(&subject.case), spelled(&subject.scenario));
            Subject {
                skill,
                case,
                scenario,
                arm_name: spelled(&subject.arm_name),
                models: models.into(),
                better: None,
                ..subject.clone()
            }
        };
        // Those formats had no leaderboard.
        for report in facts
            .reports
            .values()
            .filter(|report| report.comparisons().all(|it| it.board().is_none()))
        {
            let snapshot = Snapshot::of(report, facts);
            let reader = KeyReader::new(&snapshot);
            for fact in
                facts.under(&report.id).into_iter().filter(|fact| fact.measure != Measure::Better)
            {
                let (subject, measure) = reader.read(&fact.key);
                assert_eq!(
                    (comparable(&subject), measure),
                    (comparable(&fact.subject), fact.measure),
                    "{}",
                    fact.key
                );
            }
        }
    }

    #[test]
    fn a_simulated_record_says_what_each_fact_is_about() {
        assert_read_back(&Analysis::simulated());
        assert_read_back(&Analysis::with_rare_settings());
    }

    #[test]
    #[ignore = "needs Driftproof's archive"]
    fn a_real_record_says_what_each_fact_is_about() {
        assert_read_back(&Analysis::real());
    }
}
