//! How the time of a command grows with its input, on shapes that a lookup could make quadratic.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use simulator::{Arm, Case, Noise, Run};

use crate::{ROUNDS, Result, binary};

const CONFIG: &str = "title = \"Simulated\"\nbase_url = \"https://example.org/\"\n";
const CHANGE: &str = r#"type = "release-drift"
column = [{ name = "old", files = "old/**" }, { name = "new", files = "new/**" }]"#;
const PAIRED: &str = r#"type = "paired"
arms = ["old", "new"]
column = [{ name = "all", files = "a.csv", scores = { skill = "skill", case = "case", arm = "arm", value = "score" } }]"#;
const BOARD: &str = r#"type = "leaderboard"
column = [{ name = "all", files = "a.csv", scores = { model = "model", group = "group", case = "case", value = "score" } }]"#;

/// What a project has, its larger size, the commands to time, and how to make it.
type Shape = (&'static str, usize, &'static [&'static str], fn(&Path, usize) -> Result<()>);

const SHAPES: [Shape; 5] = [
    ("rows of receipts, each cited four times", 1_250, &["check"], cited_rows),
    ("paired cases, each cited", 10_000, &["check", "build"], cited_cases),
    ("paired skills, each in an unmarked sentence", 2_000, &["check"], unmarked_skills),
    ("published reports with caveats, over the same receipts", 500, &["facts"], caveats),
    ("cases on a leaderboard of 100 models", 10_000, &["check", "build"], leaderboard),
];

pub fn print(scratch: &Path) -> Result<()> {
    println!(
        "\n| input | command | s for a tenth | s for all | ratio | peak MiB |\n|---|---|--:|--:|--:|--:|"
    );
    for (place, (what, size, commands, make)) in SHAPES.into_iter().enumerate() {
        let roots =
            [size / 10, size].map(|size| (scratch.join(format!("growth-{place}-{size}")), size));
        for (root, size) in &roots {
            simulator::write(&root.join("driftpress.toml"), CONFIG)?;
            make(root, *size)?;
        }
        for command in commands {
            let ((few, _), (many, mebibytes)) =
                (time(&roots[0].0, command)?, time(&roots[1].0, command)?);
            println!(
                "| {size} {what} | `{command}` | {few:.2} | {many:.2} | {:.1} | {mebibytes:.0} |",
                many / few
            );
        }
    }
    Ok(())
}

fn run(root: &Path, arguments: &[&str]) -> Result<()> {
    let mut command = Command::new("time");
    command.args(["-f", "%M", "-o", "usage"]).arg(binary()?).args(arguments).current_dir(root);
    let output = command.env("DRIFTPRESS_CACHE", root.join("cache")).output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

/// The least time of a few runs, or of one that is slow, and the memory of the last.
fn time(root: &Path, command: &str) -> Result<(f64, f64)> {
    let mut least = f64::MAX;
    for _ in 0..ROUNDS {
        std::fs::remove_dir_all(root.join("site")).ok();
        let start = std::time::Instant::now();
        run(root, &[command, "--quiet"])?;
        least = least.min(start.elapsed().as_secs_f64());
        if least > 10.0 {
            break;
        }
    }
    Ok((least, std::fs::read_to_string(root.join("usage"))?.trim().parse::<f64>()? / 1024.0))
}

fn report(root: &Path, id: usize, settings: &str, text: &str) -> Result<()> {
    let page =
        format!("+++\ntitle = \"A simulated report\"\ndate = 2026-01-13\n{settings}\n+++\n{text}");
    Ok(simulator::write(&root.join(format!("reports/{id}/index.md")), page)?)
}

/// Writes a skill's receipt on each of two models, and gives their columns and models.
fn receipts(root: &Path, row: usize) -> Result<[(&'static str, &'static str); 2]> {
    let sides = [("old", "heron-2"), ("new", "heron-3")];
    for (column, model) in sides {
        let run = Run::new(
            &format!("skill-{row}"),
            model,
            vec![Case::new("c1", Arm::at(0.5), Arm::at(0.8))],
        );
        simulator::write(
            &root.join(format!("receipts/{column}/{row}.json")),
            simulator::pretty(&run.receipt()),
        )?;
    }
    Ok(sides)
}

fn cited_rows(root: &Path, rows: usize) -> Result<()> {
    let mut text = String::new();
    for row in 0..rows {
        for (column, model) in receipts(root, row)? {
            let key = format!("1/skill/skill-{row}/{column}");
            write!(text, "On {model}, skill-{row} has a lift of [0.3](fig:{key}/lift).\n\n")?;
            write!(text, "Its baseline is [0.5](fig:{key}/baseline).\n\n")?;
        }
    }
    report(root, 1, CHANGE, &text)
}

/// Each case of each skill rises by 0.25 or, if its number is odd, by 0.5.
fn paired(root: &Path, skills: usize, cases: usize, text: &str) -> Result<()> {
    let mut table = "skill,case,arm,score\n".to_owned();
    for (skill, case) in (0..skills).flat_map(|skill| (0..cases).map(move |case| (skill, case))) {
        let new = ["0.5", "0.75"][case % 2];
        write!(table, "skill-{skill},c{case},old,0.25\nskill-{skill},c{case},new,{new}\n")?;
    }
    simulator::write(&root.join("receipts/a.csv"), table)?;
    report(root, 1, PAIRED, text)
}

fn cited_cases(root: &Path, cases: usize) -> Result<()> {
    let sentence = |case: usize| {
        format!(
            "It rose by [{}](fig:1/skill/skill-0/case/c{case}/delta).\n\n",
            ["0.25", "0.5"][case % 2]
        )
    };
    paired(root, 1, cases, &(0..cases).map(sentence).collect::<String>())
}

fn unmarked_skills(root: &Path, skills: usize) -> Result<()> {
    let sentence = |skill| format!("The lift of skill-{skill} is +0.375.\n\n");
    paired(root, skills, 4, &(0..skills).map(sentence).collect::<String>())
}

/// Each is published in a project of its own, since publishing checks all the others.
fn caveats(root: &Path, reports: usize) -> Result<()> {
    let alone = root.with_extension("alone");
    simulator::write(&alone.join("driftpress.toml"), CONFIG)?;
    for row in 0..10 {
        receipts(&alone, row)?;
        receipts(root, row)?;
    }
    std::fs::create_dir_all(root.join("reports"))?;
    for id in 1..=reports {
        report(&alone, id, CHANGE, "")?;
        let (name, row) = (id.to_string(), format!("{id}/skill/skill-0/verdict"));
        run(&alone, &["publish", &name, "--date", "2026-02-01"])?;
        run(
            &alone,
            &["amend", &name, "--date", "2026-02-02", "--note", "A doubt.", "--caveat", &row],
        )?;
        std::fs::rename(alone.join("reports").join(&name), root.join("reports").join(&name))?;
    }
    Ok(())
}

fn leaderboard(root: &Path, cases: usize) -> Result<()> {
    let (mut table, mut text, mut noise) =
        ("model,group,case,score\n".to_owned(), String::new(), Noise::new("board"));
    for model in 0..100 {
        let mut passed = 0;
        for case in 0..cases {
            let score = usize::from(noise.uniform() < 0.3 + f64::from(model) / 200.0);
            passed += score;
            writeln!(table, "model-{model},group-{},case-{case},{score}", case % 10)?;
        }
        write!(
            text,
            "model-{model} passed [{passed} of {cases}](fig:1/model/model-{model}/score/pooled).\n\n"
        )?;
    }
    simulator::write(&root.join("receipts/a.csv"), table)?;
    report(root, 1, BOARD, &text)
}
