//! Groups rows into cases, and works out which cases each aggregate covers.
//!
//! There are two rules for a case that lost a row. Under the old one, each arm leaves out only its
//! own lost rows. Under the new one, the case is left out of both arms and listed in
//! `results.aggregates.excluded_cases`. That list tells the rules apart; the schema does not.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::format::Format;
use super::node::{Checked, Node};
use super::row::Row;
use crate::json::Json;
use crate::receipt::case::{Case, Exclusion};
use crate::receipt::judge::undated;
use crate::receipt::mode::Mode;
use crate::text::printable;

/// The two arms that a receipt's comparison and verdict read.
pub const COMPARED: [Mode; 2] = [Mode::WithSkill, Mode::Baseline];

/// The rows that share an id.
pub struct CaseRows<'a> {
    pub id: &'a str,
    pub excluded: Option<Exclusion>,
    rows: [Option<Row<'a>>; 3],
    aggregated: [bool; 3],
}

impl<'a> CaseRows<'a> {
    pub fn row(&self, mode: Mode) -> Option<&Row<'a>> {
        self.rows[mode as usize].as_ref()
    }

    fn measured(&self, mode: Mode) -> Option<&Row<'a>> {
        self.row(mode).filter(|row| row.band.is_some())
    }

    pub fn is_lost(&self, mode: Mode) -> bool {
        self.row(mode).is_some_and(|row| row.band.is_none())
    }

    pub fn is_aggregated(&self, mode: Mode) -> bool {
        self.aggregated[mode as usize]
    }

    pub fn is_judge_only(&self) -> bool {
        self.excluded == Some(Exclusion::JudgeOnly)
    }

    /// Whether the with-skill row and another name different rubrics, or judges that differ in
    /// what `name` keeps of their ids.
    fn is_judged_differently(&self, other: Mode, name: fn(&str) -> &str) -> bool {
        let differ = |a: Option<&str>, b: Option<&str>| match (a, b) {
            (Some(a), Some(b)) => a != b && a != "unknown" && b != "unknown",
            _ => false,
        };
        self.row(Mode::WithSkill).zip(self.row(other)).is_some_and(|(a, b)| {
            differ(a.judge.map(name), b.judge.map(name)) || differ(a.rubric, b.rubric)
        })
    }

    /// Why the with-skill row cannot be set against the `other` one. Two things are a reason only
    /// if the receipt has `listed` the case: that an arm did not run at all, and a judge's date.
    fn fault(&self, other: Mode, listed: bool, ran: [bool; 3]) -> Option<Exclusion> {
        let lacks = |mode: Mode| self.measured(mode).is_none() && (listed || ran[mode as usize]);
        if lacks(Mode::WithSkill) || lacks(other) {
            Some(Exclusion::LostRow)
        } else if self.is_judged_differently(other, if listed { |id| id } else { undated }) {
            Some(Exclusion::JudgedDifferently)
        } else {
            None
        }
    }

    pub fn into_case(self) -> Case {
        let rubric = self.rows.iter().flatten().find_map(|row| row.rubric);
        Case {
            id: printable(self.id).into_owned(),
            rubric: rubric.map(|hash| printable(hash).into_owned()),
            excluded: self.excluded,
            arms: self.rows.map(|row| row.map(Row::into_arm)),
            aggregated: self.aggregated,
        }
    }
}

/// The cases in the order in which each first appears, with the stored lists of exclusions checked.
pub fn read<'a>(root: &Node, rows: Vec<Row<'a>>, format: Format) -> Checked<Vec<CaseRows<'a>>> {
    let mut cases = group(rows);
    let ran = [Mode::WithSkill, Mode::Baseline, Mode::Placebo]
        .map(|mode| cases.iter().any(|case| case.row(mode).is_some()));
    mark_judge_only(root, &mut cases)?;
    let results = root.get("results");
    let aggregates = results.get("aggregates");
    if let Some(list) = ExcludedList::read(&aggregates.get("excluded_cases"), &cases)? {
        exclude(&list, &mut cases, ran, format)?;
    }
    for case in &mut cases {
        for mode in COMPARED {
            case.aggregated[mode as usize] =
                case.excluded.is_none() && case.measured(mode).is_some();
        }
    }
    let placebo = root.get("placebo");
    let aggregates = placebo.get("aggregates");
    let list = aggregates.get("excluded_cases");
    choose_placebo_cases(ExcludedList::read(&list, &cases)?, &mut cases, ran)?;
    Ok(cases)
}

fn group(rows: Vec<Row>) -> Vec<CaseRows> {
    let mut cases: Vec<CaseRows> = Vec::with_capacity(rows.len().div_ceil(2));
    let mut places = HashMap::with_capacity(cases.capacity());
    for row in rows {
        let Some((mode, id)) = row.mode.zip(row.node.json.get("id").as_str()) else { continue };
        let place = *places.entry(id).or_insert(cases.len());
        if place == cases.len() {
            let rows = [None, None, None];
            cases.push(CaseRows { id, excluded: None, rows, aggregated: [false; 3] });
        }
        cases[place].rows[mode as usize] = Some(row);
    }
    cases
}

/// The run lists its judge-only cases, and each row says so again.
fn mark_judge_only(root: &Node, cases: &mut [CaseRows]) -> Checked {
    let list = root.json.get("run").get("scoring").get("judge_only_case_ids");
    let listed: HashSet<&str> = list.items().iter().filter_map(Json::as_str).collect();
    for case in cases {
        let bases = || case.rows.iter().flatten().map(|row| row.node.get("score_basis"));
        let says_judge_only = |basis: Node| basis.json.as_str() == Some("judge-only");
        let judge_only =
            if list.is_null() { bases().any(says_judge_only) } else { listed.contains(case.id) };
        for basis in bases() {
            if judge_only {
                basis.says("judge-only")?;
            } else if says_judge_only(basis) {
                return Err(
                    basis.disagrees("is judge-only, but `run.scoring` does not list the case")
                );
            }
        }
        if judge_only {
            case.excluded = Some(Exclusion::JudgeOnly);
        }
    }
    Ok(())
}

/// A stored `excluded_cases`.
struct ExcludedList<'a> {
    node: &'a Node<'a>,
    entries: HashMap<&'a str, Node<'a>>,
}

impl<'a> ExcludedList<'a> {
    fn read(node: &'a Node<'a>, cases: &[CaseRows]) -> Checked<Option<Self>> {
        if node.is_null() {
            return Ok(None);
        }
        let known: HashSet<&str> = cases.iter().map(|case| case.id).collect();
        let mut entries = HashMap::new();
        for entry in node.items()? {
            let id = entry.json.get("id").as_str().filter(|id| known.contains(id));
            let id = id.ok_or_else(|| entry.get("id").expected("the id of one of the cases"))?;
            if entries.insert(id, entry).is_some() {
                return Err(entry.invalid("lists a case for the second time"));
            }
        }
        Ok(Some(Self { node, entries }))
    }

    /// Fails unless the case is listed exactly if there is a `reason` for it.
    fn check(&self, case: &CaseRows, reason: Option<&Exclusion>) -> Checked {
        let id = printable(case.id);
        match (self.entries.get(case.id), reason) {
            (Some(entry), None) => {
                Err(entry
                    .disagrees(&format!("leaves out case {id}, but its rows give no reason to")))
            }
            (None, Some(reason)) => {
                Err(self.node.disagrees(&format!("lacks case {id}, although {}", reason.words())))
            }
            _ => Ok(()),
        }
    }

    /// Fails unless the case's entry names exactly those of `arms` that have no result.
    fn check_modes(&self, case: &CaseRows, arms: &[Mode]) -> Checked {
        let Some(entry) = self.entries.get(case.id) else { return Ok(()) };
        let stored = entry.get("modes");
        let is_named =
            |mode: Mode| stored.json.items().iter().any(|m| m.as_str() == Some(mode.name()));
        let is_lacking = |mode: Mode| case.measured(mode).is_none();
        let lacking = arms.iter().filter(|mode| is_lacking(**mode));
        let names: Vec<_> = lacking.map(|mode| Json::String(mode.name().into())).collect();
        if names.is_empty() || arms.iter().all(|&mode| is_named(mode) == is_lacking(mode)) {
            return Ok(());
        }
        stored.agrees(&Json::Array(names))
    }
}

/// Applies the new rule.
fn exclude(list: &ExcludedList, cases: &mut [CaseRows], ran: [bool; 3], format: Format) -> Checked {
    for case in cases.iter_mut().filter(|case| !case.is_judge_only()) {
        let entry = list.entries.get(case.id);
        let mut reason = case.fault(Mode::Baseline, entry.is_some(), ran);
        if !format.imported {
            list.check_modes(case, &COMPARED)?;
        } else if let (Some(entry), None) = (entry, &reason) {
            let given = entry.get("reason").optional_text()?.unwrap_or_default();
            reason = Some(Exclusion::Declared(given));
        }
        list.check(case, reason.as_ref())?;
        case.excluded = reason;
    }
    Ok(())
}

/// The placebo's aggregate covers the cases that the verdict reads, if their placebo row is sound.
fn choose_placebo_cases(
    list: Option<ExcludedList>,
    cases: &mut [CaseRows],
    ran: [bool; 3],
) -> Checked {
    for case in cases {
        if COMPARED.iter().any(|&mode| ran[mode as usize] && !case.is_aggregated(mode)) {
            continue;
        }
        let listed = list.as_ref().is_some_and(|list| list.entries.contains_key(case.id));
        let reason = case.fault(Mode::Placebo, listed, ran);
        if let Some(list) = &list {
            list.check(case, reason.as_ref())?;
            list.check_modes(case, &[Mode::Placebo])?;
        }
        case.aggregated[Mode::Placebo as usize] =
            reason.is_none() && case.measured(Mode::Placebo).is_some();
    }
    Ok(())
}
