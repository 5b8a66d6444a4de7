//! How the time of `check` grows with the citations of one large report.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use simulator::{Arm, Case, Run};

use crate::{ROUNDS, Result, binary};

const CONFIG: &str = "title = \"Simulated\"\nbase_url = \"https://example.org/\"\n";
const REPORT: &str = r#"+++
title = "A simulated report"
type = "release-drift"
date = 2026-01-13
column = [{ name = "old", files = "old/**" }, { name = "new", files = "new/**" }]
+++
"#;

/// The least time that it takes to check four citations for each of so many rows.
pub fn seconds(root: &Path, rows: usize) -> Result<f64> {
    let mut text = REPORT.to_owned();
    for row in 0..rows {
        let skill = format!("skill-{row}");
        for (column, model) in [("old", "heron-2"), ("new", "heron-3")] {
            let run = Run::new(&skill, model, vec![Case::new("c1", Arm::at(0.5), Arm::at(0.8))]);
            let path = root.join(format!("receipts/{column}/{row}.json"));
            simulator::write(&path, simulator::pretty(&run.receipt()))?;
            let key = format!("1/skill/{skill}/{column}");
            text += &format!("On {model}, {skill} has a lift of [0.3](fig:{key}/lift).\n\n");
            text += &format!("Its baseline is [0.5](fig:{key}/baseline).\n\n");
        }
    }
    simulator::write(&root.join("driftpress.toml"), CONFIG)?;
    simulator::write(&root.join("reports/1/index.md"), text)?;
    let mut least = f64::MAX;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let mut check = Command::new(binary()?);
        let output = check.args(["check", "--quiet"]).current_dir(root).output()?;
        least = least.min(start.elapsed().as_secs_f64());
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
    }
    Ok(least)
}
