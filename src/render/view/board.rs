//! What only a leaderboard's page has: its finding, its ranked chart, and its tables of parts.

use serde::Serialize;

use super::table::{Table, TableRow};
use super::{Verdict, caveat_notes};
use crate::fact::{Fact, Group, Kind, Measure, Value};
use crate::reading::{Better, Label, Role};
use crate::render::address::row_url;
use crate::render::chart::{Dot, IntervalChart, IntervalStrip, Lane, Scale};
use crate::report::{Board, Comparison, Report, Row, Standing};
use crate::text::{capitalized, counted, listed};
use crate::version::Ledger;

/// The most models that a sentence names.
const MOST_NAMED: usize = 6;
/// With more models than this, a table of parts has them down its side if they outnumber the parts.
const MOST_ACROSS: usize = 8;

#[derive(Serialize)]
pub struct BoardView {
    /// Who leads, and which models cannot be told from the leader.
    pub finding: String,
    pub chart: IntervalChart,
    pub groups: Option<Table>,
    /// Absent where there are too many, or none.
    pub cases: Option<Table>,
}

impl BoardView {
    pub fn of(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Option<Self> {
        Some(Self {
            finding: finding(comparison)?,
            chart: super::overview::overview(report, comparison, ledger)
                .or_else(|| chart(report, comparison, ledger))?,
            groups: parts(report, comparison, Role::Group, ledger),
            cases: parts(report, comparison, Role::Case, ledger),
        })
    }
}

pub fn finding(comparison: &Comparison) -> Option<String> {
    let board = comparison.board()?;
    let (metric, labels) = (&board.metrics[0], board.labels());
    let with = |label| -> Vec<&Row> {
        comparison.rows.iter().filter(|row| row.verdict == label).collect()
    };
    let names = |rows: &[&Row]| match rows.len() {
        ..=MOST_NAMED => listed(&rows.iter().map(|row| row.title()).collect::<Vec<_>>()),
        count => counted(count, "model"),
    };
    let [leaders, near, apart, unread] = [0, 1, 2, 3].map(|place| with(labels[place]));
    let Some(mean) = leaders.first().and_then(|row| row.standing()?.mean(0)) else {
        return Some("No model has a score.".to_owned());
    };
    let verb = |rows: &[&Row], one, several| if rows.len() == 1 { one } else { several };
    let leads = if comparison.rows.len() == 1 {
        "is the only model ranked"
    } else if metric.better.is_some() {
        verb(&leaders, "leads", "share the lead")
    } else {
        verb(&leaders, "is highest", "are highest")
    };
    let mut sentences = vec![format!(
        "{} {leads} on “{}”, with {}.",
        names(&leaders),
        metric.title,
        Kind::from(metric.unit).show(mean)
    )];
    let them = verb(&leaders, "it", "them");
    for row in leaders.iter().take(MOST_NAMED) {
        let lacks = row.standing().and_then(|model| lacks(board, model));
        sentences.extend(lacks.map(|lacks| format!("{} has {lacks}.", row.title())));
    }
    for label in [Label::More, Label::Less].into_iter().filter(|label| !labels.contains(label)) {
        let ahead = with(label);
        if !ahead.is_empty() {
            sentences.push(format!(
                "On the {}s that they share with {them}, {} {} {}.",
                board.noun(),
                names(&ahead),
                verb(&ahead, "is", "are"),
                label.words()
            ));
        }
    }
    if !near.is_empty() {
        sentences.push(format!(
            "{} {} no clear difference from {them}.",
            names(&near),
            verb(&near, "shows", "show")
        ));
    }
    if !apart.is_empty() {
        sentences.push(format!(
            "{} {} {}.",
            names(&apart),
            verb(&apart, "is", "are"),
            labels[2].words()
        ));
    }
    if !unread.is_empty() {
        sentences.push(format!("{} could not be compared with {them}.", names(&unread)));
    }
    if comparison.rows.iter().filter_map(Row::standing).any(|model| model.lacking > 0) {
        sentences.push(format!(
            "The models do not all have the same {}s, so this is not like for like.",
            board.noun()
        ));
    }
    Some(sentences.join(" "))
}

/// "only 9 of 12 cases", for a model that lacks some.
fn lacks(board: &Board, model: &Standing) -> Option<String> {
    let all = board.cases.len();
    (model.lacking > 0)
        .then(|| format!("only {} of {}", all - model.lacking, counted(all, board.noun())))
}

/// The same for a metric that has values for fewer cases than the model's first.
fn lacks_on(board: &Board, model: &Standing, metric: usize) -> Option<String> {
    let [first, own] = [0, metric].map(|place| model.samples[place].arm.means().len());
    let (title, all) = (&board.metrics[metric].title, board.cases.len());
    (1..first)
        .contains(&own)
        .then(|| format!("{title} from only {own} of {}", counted(all, board.noun())))
}

/// What keeps a model's first figure, or its verdict, from being like the others'.
fn remarks(board: &Board, row: &Row, model: &Standing) -> Vec<String> {
    let is_ahead = !board.labels().contains(&row.verdict);
    let shared = is_ahead.then(|| format!("verdict on shared {}s", board.noun()));
    lacks(board, model).into_iter().chain(shared).collect()
}

/// The same for all its figures.
pub fn remark(board: &Board, row: &Row, model: &Standing) -> Option<String> {
    let mut all = remarks(board, row, model);
    all.extend((1..board.metrics.len()).filter_map(|metric| lacks_on(board, model, metric)));
    (!all.is_empty()).then(|| all.join("; "))
}

/// How to read the table of models by metrics.
pub fn notes(board: &Board) -> Vec<String> {
    let basis = if board.averages_aggregates() {
        "Each figure is the mean of the aggregates that the model’s files state, with each group weighted alike."
    } else if board.is_stated {
        "Each figure is an aggregate, as its file states it."
    } else {
        "Each figure is the mean of the model’s case means."
    };
    let lower = board.metrics.iter().filter(|metric| metric.better == Some(Better::Lower));
    let lower: Vec<String> = lower.map(|metric| format!("“{}”", metric.title)).collect();
    [basis.to_owned()]
        .into_iter()
        .chain((!lower.is_empty()).then(|| format!("Lower is better for {}.", listed(&lower))))
        .collect()
}

/// Each model's mean and interval, in order of rank.
pub fn chart(report: &Report, comparison: &Comparison, ledger: &Ledger) -> Option<IntervalChart> {
    let board = comparison.board()?;
    let (metric, caveats) =
        (&board.metrics[0], |row| ledger.caveats_under(&comparison.row_key(row)));
    let kind = Kind::from(metric.unit);
    let strips = comparison.every_row().filter_map(|row| {
        let model = row.standing()?;
        let interval = model.estimates[0].as_ref().and_then(|estimate| estimate.ends());
        let mut remarks = Vec::from_iter(Value::range(kind, interval).map(|ends| ends.rounded()));
        remarks.extend(self::remarks(board, row, model));
        remarks.extend(row.uncounted.as_ref().map(|_| "not counted".to_owned()));
        Some(IntervalStrip {
            name: row.title(),
            url: Some(row_url(report, comparison, &row.id)),
            verdict: Some(Verdict::of_row(comparison, row)),
            caveat: !caveats(row).is_empty(),
            figure: model.mean(0).map(|mean| kind.show(mean)).unwrap_or_default(),
            remark: remarks.join("; "),
            lanes: vec![Lane { mean: model.mean(0), interval, ..Lane::default() }],
            ..IntervalStrip::default()
        })
    });
    let unit = match kind {
        Kind::Money => ", in $".to_owned(),
        _ if kind.suffix().is_empty() => String::new(),
        _ => format!(", in {}", kind.suffix().trim()),
    };
    let way = metric.better.map(|way| format!(" ({way} is better)")).unwrap_or_default();
    Some(of_levels(format!("“{}”{unit}{way}", metric.title), strips.collect()))
}

pub fn of_levels(label: String, mut strips: Vec<IntervalStrip>) -> IntervalChart {
    // Outside a bar, a mean's line is lost among those of the grid.
    for lane in strips.iter_mut().flat_map(|strip| &mut strip.lanes) {
        lane.dots.extend(lane.mean.take_if(|_| lane.interval.is_none()).map(|at| (at, Dot::Run)));
    }
    let mut chart = IntervalChart::new(label, Scale::Levels, strips);
    chart.title = "How each model scored, from the first to the last".to_owned();
    chart.explain("mean", "its average", |lane| lane.mean.is_some());
    chart.explain("b", "its 95% interval", |lane| lane.interval.is_some());
    chart.explain("priced-key", "a figure with no interval", |lane| lane.has(Dot::Run));
    chart
}

/// "no clear difference from the leader: place 2 of 5 on “passed”", and its figure.
pub fn standing(comparison: &Comparison, row: &Row, facts: &[Fact]) -> Option<(String, String)> {
    let (board, model) = comparison.board().zip(row.standing())?;
    let first = |measure| {
        let own = |fact: &&Fact| fact.subject.metric.as_ref() == Some(&board.metrics[0].name);
        Some(facts.iter().filter(own).find(|fact| fact.measure == measure)?.value.rounded())
    };
    let verdict = Verdict::of_row(comparison, row).words;
    let rank = first(Measure::Rank).filter(|_| comparison.rows.len() > 1);
    let place = rank.map(|rank| format!("place {rank} of {}", comparison.rows.len()));
    let mut words = match (row.verdict, place) {
        (Label::NotMeasured, Some(place)) => place,
        (Label::NoSeparation, Some(place)) => format!("{verdict} from the leader: {place}"),
        (_, Some(place)) => format!("{verdict}: {place}"),
        (_, None) => verdict.to_owned(),
    };
    words += &format!(" on “{}”", board.metrics[0].title);
    let interval = first(Measure::MeanInterval).map(|ends| format!("95% interval {ends}"));
    let basis = [first(Measure::Mean), interval, remark(board, row, model)].into_iter().flatten();
    Some((words, basis.collect::<Vec<_>>().join("; ")))
}

/// The first metric of each group, or of each case, for each model.
pub fn parts(
    report: &Report,
    comparison: &Comparison,
    role: Role,
    ledger: &Ledger,
) -> Option<Table> {
    let board = comparison.board()?;
    let mut names: Vec<&str> = match role {
        Role::Group => board.groups.iter().map(|name| &**name).collect(),
        _ => board.cases.keys().filter(|_| !board.is_stated).map(|name| &**name).collect(),
    };
    if role == Role::Case {
        // Case 2 before case 10.
        names.sort_by_key(|name| {
            (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), *name)
        });
    }
    let models: Vec<&Row> = comparison.every_row().collect();
    if names.is_empty() || !Group::Parts(comparison, models.first()?, role).is_listed() {
        return None;
    }
    let cells_of = |row: &&Row| -> Vec<String> {
        let facts = Group::Parts(comparison, row, role).facts(report);
        let is_shown = |fact: &&Fact| {
            fact.measure == Measure::Mean
                && fact.subject.metric.as_ref() == Some(&board.metrics[0].name)
        };
        let values = facts.iter().filter(is_shown).filter_map(|fact| {
            Some((fact.subject.group.as_deref().or(fact.subject.case.as_deref())?, &fact.value))
        });
        let values: foldhash::HashMap<&str, &Value> = values.collect();
        names
            .iter()
            .map(|name| values.get(name).map_or("–".to_owned(), |value| value.rounded()))
            .collect()
    };
    let cells: Vec<Vec<String>> = models.iter().map(cells_of).collect();
    let line = |skill: String, cells| TableRow { skill, cells, ..TableRow::default() };
    let titles = models.iter().map(|row| row.title());
    let (first, headings, rows): (_, Vec<String>, _) =
        if models.len() > MOST_ACROSS.max(names.len()) {
            (
                "Model",
                names.iter().map(|name| name.to_string()).collect(),
                titles.zip(cells).map(|(title, cells)| line(title, cells)).collect(),
            )
        } else {
            let across = |place: usize| cells.iter().map(|own| own[place].clone()).collect();
            let rows =
                names.iter().enumerate().map(|(place, name)| line(name.to_string(), across(place)));
            (if role == Role::Group { "Group" } else { "Case" }, titles.collect(), rows.collect())
        };
    let keys = models.iter().map(|row| format!("{}/{role}", comparison.row_key(row)));
    Some(Table {
        label: format!("By {role}: {}", report.title_of(comparison)),
        first,
        verdict: None,
        numbers: headings.len(),
        headings,
        rows,
        has_spread: false,
        low_resolution: false,
        note: Some(format!("{}, by {role}.", capitalized(&board.metrics[0].title))),
        caveats: caveat_notes(keys.flat_map(|key| ledger.caveats_under(&key))),
    })
}
