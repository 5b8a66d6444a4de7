//! What a reader should know before trusting a paired figure.

use super::{Paired, PairedArms};
use crate::diagnostic::Code;
use crate::reading::interval::IntervalMethod;
use crate::reading::paired::FEW_CASES;
use crate::report::{Caution, Row};
use crate::text::{counted, listed};

/// `place` names the comparison, where a report has several.
pub fn cautions(paired: &Paired, rows: &[Row], place: &str) -> Vec<Caution> {
    let each = |findings: fn(&PairedArms) -> Vec<String>| {
        let of_row = |row: &Row| -> Vec<String> {
            row.paired()
                .into_iter()
                .flat_map(findings)
                .map(|finding| format!("{}: {finding}", row.id))
                .collect()
        };
        rows.iter().flat_map(of_row).collect()
    };
    let weakness = match paired.method {
        IntervalMethod::T => "tends to be wide: a real difference can go undetected",
        IntervalMethod::Bootstrap => "means little: it tends to be too narrow",
    };
    let found = [
        Caution::listing(
            Code::FewCases,
            format!("With fewer than {FEW_CASES} cases, an interval{place} {weakness}."),
            each(few_cases),
        ),
        Caution::listing(
            Code::UnpairedCase,
            format!("Some cases{place} could not be paired, and are in no difference."),
            each(PairedArms::left_out),
        ),
        Caution::listing(
            Code::LostDraw,
            format!("Some runs{place} have no value. They are left out, and not counted as zero."),
            each(lost_runs),
        ),
        Caution::listing(
            Code::UnreadArm,
            format!("The scores{place} have arms that are shown, but not compared."),
            if paired.is_of_receipts { Vec::new() } else { each(unread_arms) },
        ),
    ];
    found.into_iter().flatten().collect()
}

fn few_cases(row: &PairedArms) -> Vec<String> {
    let cases = row.pairing.cases.len();
    if (1..FEW_CASES).contains(&cases) { vec![counted(cases, "case")] } else { Vec::new() }
}

fn lost_runs(row: &PairedArms) -> Vec<String> {
    let mut found = Vec::new();
    for arm in row.arms.iter().take(2).filter(|arm| arm.lost() > 0) {
        let cases: Vec<&str> =
            arm.cases().filter(|case| case.lost() > 0).map(|case| &**case.id).collect();
        found.push(format!(
            "{} of {}, in {}",
            counted(arm.lost(), "run"),
            arm.name,
            listed(&cases)
        ));
    }
    found
}

fn unread_arms(row: &PairedArms) -> Vec<String> {
    row.arms[2..].iter().map(|arm| arm.name.to_string()).collect()
}
