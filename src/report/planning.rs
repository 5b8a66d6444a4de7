//! Makes each comparison's plan: the report type's preset, with the front matter's overrides.

use std::ops::Range;

use toml::Spanned;

use super::{Column, Plan, Reader, Rollup, Unit, all};
use crate::diagnostic::Code;
use crate::project::spec::{
    ComparisonSpec, PairedMeasure, Reading, ReportSpec, ReportType, TallyOver,
};
use crate::reading::{Arms, ControlKind, DEFAULT_FLOOR, Label, Role, Rule, RuleKind};
use crate::receipt::Mode;

/// What the front matter says of one comparison.
struct Settings<'a> {
    report: &'a ReportSpec,
    /// Its `[[comparison]]`, if it has one.
    own: Option<&'a ComparisonSpec>,
    /// Whether it is the report's first.
    headline: bool,
    /// Places in the report's columns.
    places: Vec<usize>,
}

impl Settings<'_> {
    /// Where to point at the comparison as a whole.
    fn span(&self) -> Range<usize> {
        self.own.map_or(self.report.kind.span(), |own| own.name.span())
    }

    fn sets_a_case_rule(&self) -> bool {
        let Self { report, own, headline, .. } = *self;
        own.is_some_and(|own| {
            own.rule.is_some()
                || own.floor.is_some()
                || own.tally.is_some()
                || own.control.is_some()
        }) || (headline
            && (report.rule.is_some()
                || report.floor.is_some()
                || report.tally.is_some()
                || report.control.is_some()))
    }

    /// Its plan, with the default for every setting that only some rules have.
    fn into_plan(self, reading: Reading) -> Plan {
        let Self { report, own, headline, .. } = self;
        let rows =
            own.and_then(|own| own.rows.as_ref()).or(report.rows.as_ref().filter(|_| headline));
        Plan {
            name: own.map_or(reading.name(), |own| own.name.get_ref()).to_owned(),
            title: own.and_then(|own| own.title.clone()),
            kind: *report.kind.get_ref(),
            reading,
            rule: Rule::OWN,
            arms: Arms::LIFT,
            arm_names: None,
            measure: PairedMeasure::Score,
            metric: 0,
            interval: None,
            rollup: Rollup::Release,
            unit: Unit::Skills,
            row_unit: Unit::Skills,
            control: ControlKind::None,
            allow: Default::default(),
            rows: rows.cloned(),
            span: self.span(),
            columns: self.places,
        }
    }
}

/// The plans of a report's comparisons; the first is the headline.
pub(super) fn plans(
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Vec<Plan>> {
    let mut plans = each_plan(spec, columns, reader)?;
    let is_paired = |plan: &Plan| plan.reading == Reading::Paired;
    let of_report = (&spec.interval, plans.iter().any(is_paired));
    let own =
        spec.comparison.iter().zip(&plans).map(|(own, plan)| (&own.interval, is_paired(plan)));
    for (interval, is_used) in own.chain([of_report]) {
        if let Some(interval) = interval
            && !is_used
        {
            return reader.refuse(interval.span(), "only a paired comparison has an `interval`");
        }
    }
    plans.extend(of_further_metrics(&plans, spec, columns, reader)?);
    Some(plans)
}

/// Each paired comparison of scores again, for each further metric.
fn of_further_metrics(
    plans: &[Plan],
    spec: &ReportSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Vec<Plan>> {
    let of_scores =
        plans.iter().filter(|plan| plan.columns.iter().all(|&place| columns[place].holds_scores()));
    if let Some(metric) =
        spec.metric.first().filter(|_| spec.column.iter().all(|own| own.scores.is_none()))
    {
        return reader.refuse(
            metric.name.span(),
            "a [[metric]] is read from a column with `scores`, and this report has none",
        );
    }
    let mut further = Vec::new();
    for (number, plan) in of_scores.filter(|plan| plan.reading == Reading::Paired).enumerate() {
        let metrics: Vec<(&str, Range<usize>)> = match &columns[plan.columns[0]].scores()?.of_tool {
            Some((metrics, _)) => {
                metrics[1..].iter().map(|own| (&*own.name, plan.span.clone())).collect()
            }
            None => {
                spec.metric.iter().map(|own| (&**own.name.get_ref(), own.name.span())).collect()
            }
        };
        for (place, (own, span)) in metrics.into_iter().enumerate() {
            let name = if number == 0 { own.to_owned() } else { format!("{}-{own}", plan.name) };
            if plans.iter().chain(&further).any(|other| other.name == name) {
                return reader.refuse(
                    span,
                    format!("this metric's comparison would be called `{name}`, as another is"),
                );
            }
            further.push(Plan { name, title: None, metric: place + 1, rows: None, ..plan.clone() });
        }
    }
    Some(further)
}

fn each_plan(spec: &ReportSpec, columns: &[Column], reader: &mut Reader) -> Option<Vec<Plan>> {
    if *spec.kind.get_ref() == ReportType::Figures {
        return check_figures(spec, reader).map(|()| Vec::new());
    }
    if columns.is_empty() {
        let error = reader.invalid(spec.kind.span(), "this report has no column");
        return reader.fail(error.help("add a [[column]] with a `name` and `files`, or set `type = \"figures\"` if it has only named figures"));
    }
    if !spec.comparison.is_empty() {
        let plans = spec.comparison.iter().enumerate().map(|(place, comparison)| {
            let places = named_columns(comparison, columns, reader)?;
            let own = Some(comparison);
            plan(Settings { report: spec, own, headline: place == 0, places }, columns, reader)
        });
        return all(plans);
    }
    // Receipts, scores and trials never share a comparison.
    let mut groups = [Vec::new(), Vec::new(), Vec::new()];
    for (place, column) in columns.iter().enumerate() {
        let group = if column.holds_trials() { 2 } else { usize::from(column.holds_scores()) };
        groups[group].push(place);
    }
    let groups = groups.into_iter().filter(|group| !group.is_empty()).enumerate();
    all(groups.map(|(place, places)| {
        plan(Settings { report: spec, own: None, headline: place == 0, places }, columns, reader)
    }))
}

fn named_columns(
    spec: &ComparisonSpec,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Vec<usize>> {
    let names: Vec<(&String, Range<usize>)> = match (&spec.from, &spec.to, &spec.of) {
        (Some(from), Some(to), None) => {
            vec![(from.get_ref(), from.span()), (to.get_ref(), to.span())]
        }
        (None, None, Some(of)) if !of.get_ref().as_slice().is_empty() => {
            of.get_ref().as_slice().iter().map(|name| (name, of.span())).collect()
        }
        _ => {
            return reader
                .refuse(spec.name.span(), "a comparison needs either `from` and `to`, or `of`");
        }
    };
    all(names.iter().enumerate().map(|(place, (name, span))| {
        if names[..place].iter().any(|(earlier, _)| earlier == name) {
            return reader.refuse(span.clone(), format!("this comparison names `{name}` twice"));
        }
        columns.iter().position(|column| *column.name == ***name).or_else(|| {
            let error = reader.invalid(span.clone(), format!("there is no column named `{name}`"));
            reader.fail(error.suggest(name, columns.iter().map(|column| &*column.name)))
        })
    }))
}

fn plan(settings: Settings, columns: &[Column], reader: &mut Reader) -> Option<Plan> {
    use ReportType::*;
    let Settings { report, own, headline, ref places } = settings;
    let (kind, span) = (*report.kind.get_ref(), settings.span());
    let trials = places.iter().filter(|&&place| columns[place].holds_trials()).count();
    let has_scores = places.iter().any(|&place| columns[place].holds_scores());
    let directed = own.map(|own| own.from.is_some());
    let reading = own
        .and_then(|own| own.reading)
        .or(report.reading.filter(|_| headline))
        .unwrap_or(match (kind, directed) {
            (Leaderboard, _) => Reading::Ranking,
            _ if trials > 0 => Reading::Trials,
            _ if has_scores => Reading::Paired,
            (Paired, _) => Reading::Paired,
            (DriftEval, _) => Reading::Trials,
            (SubstrateDurability | CapabilityGap, _) => Reading::Lift,
            (_, Some(true)) | (ReleaseDrift | RevisionDrift, None) => Reading::Change,
            _ => Reading::Lift,
        });
    if reading == Reading::Ranking || kind == Leaderboard {
        return ranking_plan(settings, reading, columns, reader);
    }
    if reading == Reading::Paired {
        return paired_plan(settings, columns, reader);
    }
    if let Some(measure) =
        own.and_then(|own| own.measure.as_ref()).or(report.measure.as_ref().filter(|_| headline))
    {
        return reader.refuse(measure.span(), "only a paired comparison has a `measure`");
    }
    let rule_kind = own.and_then(|own| own.rule).or(report.rule).unwrap_or(match kind {
        SkillLift | PlaceboControl => RuleKind::Power,
        _ => RuleKind::Bands,
    });
    let floor = own.and_then(|own| own.floor.as_ref()).or(report.floor.as_ref());
    if let Some(floor) = floor.filter(|floor| !(0.0..=1.0).contains(floor.get_ref())) {
        return reader.refuse(floor.span(), "the floor is a move in score, from 0 to 1");
    }
    let scenarios = || places.iter().flat_map(|&place| columns[place].scenarios());
    let logged = scenarios().filter(|scenario| scenario.is_logged()).count();
    let rollup = match (reading, kind) {
        (Reading::Trials, _) if logged > 0 => Rollup::CrossCheck,
        (Reading::Trials, _) => Rollup::Runs,
        (Reading::Lift, SubstrateDurability) => Rollup::Durability(Label::SubstrateDependent),
        (Reading::Lift, CapabilityGap) => Rollup::Durability(Label::TierDependent),
        (Reading::Lift, Value) => Rollup::Value,
        (Reading::Lift, _) if rule_kind == RuleKind::Power => Rollup::Own,
        _ => Rollup::Release,
    };
    let fault = match reading {
        _ if has_scores => Some("a column of scores is read only by the paired rule"),
        Reading::Trials if trials < places.len() => {
            Some("the trials reading takes trial files, not receipts")
        }
        Reading::Trials if logged > 0 && logged < scenarios().count() => {
            Some("trial logs cannot share a comparison with other trial files")
        }
        Reading::Change | Reading::Lift if trials > 0 => {
            Some("this reading takes receipts, but a column holds none")
        }
        Reading::Change if places.len() != 2 => Some(
            "a change goes from one column to another: give two columns, or a [[comparison]] with `from` and `to`",
        ),
        _ if matches!(rollup, Rollup::Durability(_)) && places.len() < 2 => {
            Some("this type sets at least two columns side by side")
        }
        _ => None,
    };
    if let Some(fault) = fault {
        return reader.refuse(span, fault);
    }

    let takes_arms = reading == Reading::Lift && matches!(rollup, Rollup::Own | Rollup::Release);
    let inherited = report.arms.as_ref().filter(|_| takes_arms || headline);
    let arms = match own.and_then(|own| own.arms.as_ref()).or(inherited) {
        Some(names) if takes_arms => receipt_arms(names, places, columns, reader)?,
        Some(names) => {
            return reader.fail(
                reader
                    .invalid(names.span(), "this comparison does not read two arms of one receipt")
                    .help("`arms` is for the types skill-lift, placebo-control and paired"),
            );
        }
        None if takes_arms && kind == PlaceboControl => Arms::PLACEBO,
        None => Arms::LIFT,
    };
    let holds_model =
        matches!(kind, Value | RevisionDrift | InstrumentRemeasurement | InstrumentComparison);
    let row_unit = match rollup {
        Rollup::Runs => Unit::Runs,
        Rollup::CrossCheck => Unit::Scenarios,
        Rollup::Durability(_) => Unit::Skills,
        _ if reading == Reading::Lift || (holds_model && kind != Value) => Unit::Cells,
        _ => Unit::Skills,
    };
    let by_case = match own.and_then(|own| own.tally).or(report.tally) {
        Some(over) => over == TallyOver::Cases,
        None if reading == Reading::Change => rule_kind == RuleKind::Power,
        None => {
            rollup == Rollup::Release
                && matches!(kind, InstrumentRemeasurement | InstrumentComparison)
        }
    };
    let control = own.and_then(|own| own.control).or(report.control).unwrap_or(match kind {
        RevisionDrift => ControlKind::WithFloor,
        InstrumentRemeasurement => ControlKind::WithoutFloor,
        _ => ControlKind::None,
    });
    let mut allow = report.allow.clone();
    allow.extend(own.iter().flat_map(|own| own.allow.clone()));
    if let Some(reason) = allow.values().find(|reason| reason.get_ref().trim().is_empty()) {
        return reader.refuse(reason.span(), "say why this difference is allowed");
    }
    Some(Plan {
        rule: Rule::new(rule_kind, floor.map_or(DEFAULT_FLOOR, |floor| *floor.get_ref()))
            .between(arms),
        arms,
        rollup,
        unit: if by_case && reading != Reading::Trials { Unit::Cases } else { row_unit },
        row_unit,
        control: if reading == Reading::Change { control } else { ControlKind::None },
        allow,
        ..settings.into_plan(reading)
    })
}

/// A report of named figures has those, and no comparison.
fn check_figures(report: &ReportSpec, reader: &mut Reader) -> Option<()> {
    let span = report.kind.span();
    if !report.column.is_empty() || !report.comparison.is_empty() {
        return reader.refuse(span, "a report of this type has no column and no comparison");
    }
    if report.figure.is_empty() {
        return reader.fail(
            reader
                .invalid(span, "this report has no figure")
                .help("add a [[figure]] with a `name`, `files` and `path`"),
        );
    }
    Some(())
}

fn ranking_plan(
    settings: Settings,
    reading: Reading,
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Plan> {
    let Settings { report, own, ref places, .. } = settings;
    let sets_a_pair = report.arms.is_some()
        || report.measure.is_some()
        || own.is_some_and(|own| own.arms.is_some() || own.measure.is_some() || own.from.is_some());
    let fault = if reading != Reading::Ranking || *report.kind.get_ref() != ReportType::Leaderboard
    {
        Some("the ranking is the reading of the type `leaderboard`, and its only one")
    } else if !places.iter().all(|&place| columns[place].holds_scores()) {
        Some("each column of a leaderboard needs a `tool` or a `scores` mapping")
    } else if sets_a_pair || settings.sets_a_case_rule() || report.skill.is_some() {
        Some(
            "a leaderboard has no `skill`, `arms`, `from`, `measure`, `rule`, `floor`, `tally` or `control`",
        )
    } else {
        None
    };
    if let Some(fault) = fault {
        return reader.refuse(settings.span(), fault);
    }
    let unit = Unit::Models;
    Some(Plan { rollup: Rollup::Leader, unit, row_unit: unit, ..settings.into_plan(reading) })
}

fn paired_plan(settings: Settings, columns: &[Column], reader: &mut Reader) -> Option<Plan> {
    let Settings { report, own, headline, ref places } = settings;
    let span = settings.span();
    let chosen = || places.iter().map(|&place| &columns[place]);
    let of_scores = chosen().any(Column::holds_scores);
    let measure = own
        .and_then(|own| own.measure.as_ref())
        .or(report.measure.as_ref().filter(|_| headline || !of_scores));
    let directed = own.and_then(|own| own.from.as_ref().zip(own.to.as_ref()));
    let fault =
        if chosen().any(|column| column.holds_trials() || column.holds_scores() != of_scores) {
            Some("a paired comparison takes either receipts or columns with `scores`")
        } else if settings.sets_a_case_rule() {
            Some("the paired rule has no `rule`, `floor`, `tally` or `control`")
        } else if of_scores && measure.is_some() {
            Some("`measure` is for receipts; in a column of scores, `value` says what is measured")
        } else if !of_scores && directed.is_some() {
            Some("the paired rule reads two arms of each receipt, so name the columns with `of`")
        } else {
            None
        };
    if let Some(fault) = fault {
        return reader.refuse(span, fault);
    }

    let of_columns = directed.map(|(from, to)| {
        Spanned::new(span.clone(), [from, to].map(|name| name.get_ref().clone()))
    });
    let arm_names = own.and_then(|own| own.arms.clone()).or(of_columns).or(report.arms.clone());
    let arms = match &arm_names {
        _ if of_scores => Arms::LIFT,
        Some(names) => receipt_arms(names, places, columns, reader)?,
        None if *report.kind.get_ref() == ReportType::PlaceboControl => Arms::PLACEBO,
        None => Arms::LIFT,
    };
    let has_models = places.iter().map(|&place| &report.column[place]).all(|column| {
        column.tool.is_none() && column.scores.iter().all(|own| own.get_ref().names(Role::Model))
    });
    let unit = if has_models { Unit::Cells } else { Unit::Skills };
    let interval = own.and_then(|own| own.interval.as_ref()).or(report.interval.as_ref());
    let default_name = if of_scores && !headline { "scores" } else { Reading::Paired.name() };
    Some(Plan {
        name: own.map_or(default_name, |own| own.name.get_ref()).to_owned(),
        arms,
        arm_names,
        measure: measure.map_or(PairedMeasure::Score, |measure| *measure.get_ref()),
        interval: interval.map(|interval| *interval.get_ref()),
        rollup: Rollup::Interval,
        unit,
        row_unit: unit,
        ..settings.into_plan(Reading::Paired)
    })
}

/// The two arms of a receipt that an `arms` setting names.
fn receipt_arms(
    names: &Spanned<[String; 2]>,
    places: &[usize],
    columns: &[Column],
    reader: &mut Reader,
) -> Option<Arms> {
    let mut modes = Vec::new();
    for name in names.get_ref() {
        let Some(mode) = Mode::from_slug(name).or(Mode::from_name(name)) else {
            let error = reader.invalid(names.span(), format!("a receipt has no arm `{name}`"));
            return reader.fail(error.note("its arms are baseline, placebo and with-skill"));
        };
        let mut entries = places.iter().flat_map(|&place| columns[place].entries());
        if !entries.any(|entry| entry.receipt.has_arm(mode)) {
            let message = format!("no receipt of this comparison has the arm `{name}`");
            return reader.fail(reader.source.error(Code::NoMatch, names.span(), message));
        }
        modes.push(mode);
    }
    if modes[0] == modes[1] {
        return reader.refuse(names.span(), "name two different arms");
    }
    Some(Arms { from: modes[0], to: modes[1] })
}
