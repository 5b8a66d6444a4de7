//! Projects of any size, for measuring.

use std::io;
use std::path::Path;

use serde_json::Value;

use crate::{Case, Noise, Run, pretty, write};

pub const RECEIPTS_PER_REPORT: usize = 20;
const CASES: usize = 7;

/// As long as the runner lets a reason be.
fn reason(noise: &mut Noise) -> String {
    let words = ["the", "answer", "covers", "each", "simulated", "point", "of", "its", "rubric"];
    let word = |_| words[noise.around(4.5, 4.4) as usize];
    (0..80).map(word).collect::<Vec<_>>().join(" ")[..230].to_owned()
}

/// The receipts of one release-drift report, each with its file's name.
pub fn receipts(report: usize) -> Vec<(String, Value)> {
    let noise = &mut Noise::new(&format!("bulk {report}"));
    let mut receipts = Vec::new();
    for skill in 0..RECEIPTS_PER_REPORT / 2 {
        let skill = format!("simulated-skill-{}", (report * 7 + skill) % 200);
        let worths: Vec<f64> = (0..CASES).map(|_| noise.around(0.82, 0.1)).collect();
        for side in ["old", "new"] {
            let cases = worths.iter().enumerate().map(|(case, &worth)| {
                // About one case in four separates and few others are apart, as in the most
                // eventful of the published release reports.
                let moves = side == "new" && noise.around(0.0, 1.0) > 0.2;
                let reach = if moves { 0.3 } else { 0.015 };
                let worths = [noise.around(worth - 0.06, 0.15), noise.around(worth, reach)];
                let [baseline, with_skill] = worths.map(|worth| noise.judged(worth));
                Case::new(&format!("simulated-case-number-{case}"), baseline, with_skill)
            });
            let run = Run::new(&skill, &format!("heron-{side}"), cases.collect());
            let mut receipt = Run { sample_hashes: true, ..run }.receipt();
            for row in receipt["results"]["cases"].as_array_mut().into_iter().flatten() {
                row["reason"] = reason(noise).into();
                // Without usage a receipt has the size of a published release report's.
                for field in ["usage", "judge_usage"] {
                    row.as_object_mut().map(|row| row.remove(field));
                }
            }
            receipt.as_object_mut().map(|receipt| receipt.remove("economics"));
            receipt["schema_version"] = "0.3.1".into();
            crate::seal(&mut receipt);
            receipts.push((format!("{skill}__{side}.json"), receipt));
        }
    }
    receipts
}

/// Writes a strict project with so many reports, and tells `each` of every report's receipts.
pub fn project(
    root: &Path,
    reports: usize,
    mut each: impl FnMut(&str, &[(String, Value)]) -> io::Result<()>,
) -> io::Result<()> {
    let config = "title = \"Simulated\"\nbase_url = \"https://example.org/\"\nstrict = true\n";
    write(&root.join("driftpress.toml"), config)?;
    for report in 1..=reports {
        let (id, receipts) = (format!("{report:05}"), receipts(report));
        for (name, receipt) in &receipts {
            write(&root.join(format!("receipts/report-{id}/{name}")), pretty(receipt))?;
        }
        let column = |side| {
            format!("[[column]]\nname = \"{side}\"\nfiles = \"report-{id}/*__{side}.json\"\n")
        };
        let page = format!(
            "+++\ntitle = \"A simulated release\"\ntype = \"release-drift\"\ndate = 2026-01-12\n\
             rows = 10\n{}{}+++\n\nReport #{id} compares [ten skills](fig:{id}/rows) over \
             [70 cases](fig:{id}/cases), and has 0 not measured.\n",
            column("old"),
            column("new"),
        );
        write(&root.join(format!("reports/{id}/index.md")), page)?;
        each(&id, &receipts)?;
    }
    Ok(())
}
