//! The kinds of simulated project. Each grows in one way, which a lookup could make quadratic.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::json;
use simulator::bulk::{self, Shape};
use simulator::{Arm, Case, Noise, Run, write};

use crate::Result;
use crate::project::{Project, driftpress, succeed};

const CONFIG: &str = "title = \"Simulated\"\nbase_url = \"https://example.org/\"\n";
const CHANGE: &str = r#"type = "release-drift"
column = [{ name = "old", files = "report-00001/*-old.json" }, { name = "new", files = "report-00001/*-new.json" }]"#;
const PAIRED: &str = r#"type = "paired"
arms = ["old", "new"]
column = [{ name = "all", files = "report-00001/a.csv", scores = { skill = "group", case = "case", arm = "arm", value = "score" } }]"#;
const BOARD: &str = r#"type = "leaderboard"
column = [{ name = "all", files = "report-00001/a.csv", scores = { model = "model", group = "group", case = "case", value = "score" } }]"#;
const LOGS: &str = r#"type = "leaderboard"
column = [{ name = "all", files = "report-00001/*.json", tool = "inspect" }]"#;

/// Every project has this report, and its evidence in this folder.
const FIRST: &str = "00001";
const EVIDENCE: &str = "report-00001";

pub const RECEIPTS: &str = "receipts";

pub struct Kind {
    pub name: &'static str,
    /// The usual number of what it has.
    pub size: usize,
    make: fn(&Path, usize) -> Result<()>,
}

pub const KINDS: [Kind; 11] = [
    Kind {
        name: RECEIPTS,
        size: 1_000,
        make: |root, n| Ok(bulk::reports(root, Shape::Judged, n)?),
    },
    Kind { name: "large", size: 20, make: |root, n| Ok(bulk::reports(root, Shape::Tested, n)?) },
    Kind { name: "rows", size: 100, make: cited_rows },
    Kind { name: "skills", size: 200, make: unmarked_skills },
    Kind { name: "cases", size: 1_000, make: cited_cases },
    Kind { name: "models", size: 30, make: |root, models| leaderboard(root, models, 500) },
    Kind { name: "questions", size: 1_000, make: |root, cases| leaderboard(root, 20, cases) },
    Kind { name: "logs", size: 20, make: logs },
    Kind { name: "essays", size: 50, make: essays },
    Kind { name: "reports", size: 20, make: caveats },
    Kind { name: "amendments", size: 20, make: amendments },
];

impl Kind {
    pub fn project(&self, root: &Path, size: usize) -> Result<Project> {
        write(&root.join("driftpress.toml"), CONFIG)?;
        let text = format!("[The first report](/reports/{FIRST}/) is simulated.");
        essay(root, "notes", &text)?;
        (self.make)(root, size)?;
        if !root.join(format!("reports/{FIRST}/published")).exists() {
            publish(root, FIRST)?;
        }
        Ok(Project {
            root: root.to_owned(),
            report: FIRST,
            key: format!("{FIRST}/tally/not-measured"),
            evidence: EVIDENCE,
            essay: "notes",
            typed_in: format!("reports/{FIRST}/index.md"),
        })
    }
}

fn essay(root: &Path, name: &str, text: &str) -> Result<()> {
    let page = format!("+++\ntitle = \"A simulated essay\"\n+++\n\n{text}\n");
    Ok(write(&root.join(format!("reports/essays/{name}.md")), page)?)
}

fn report(root: &Path, id: &str, settings: &str, text: &str) -> Result<()> {
    let page =
        format!("+++\ntitle = \"A simulated report\"\ndate = 2026-01-13\n{settings}\n+++\n{text}");
    Ok(write(&root.join(format!("reports/{id}/index.md")), page)?)
}

fn evidence(root: &Path, name: &str, text: String) -> Result<()> {
    Ok(write(&root.join("receipts").join(EVIDENCE).join(name), text)?)
}

fn publish(root: &Path, id: &str) -> Result<()> {
    succeed(&mut driftpress(root, &["publish", id, "--date", "2026-02-01"])?)
}

fn add_caveat(root: &Path, id: &str, row: usize) -> Result<()> {
    let key = format!("{id}/skill/skill-{row}/verdict");
    let arguments = ["amend", id, "--date", "2026-02-02", "--note", "A doubt.", "--caveat", &key];
    succeed(&mut driftpress(root, &arguments)?)
}

const SIDES: [(&str, &str); 2] = [("old", "heron-2"), ("new", "heron-3")];

/// Writes a receipt of each skill on each side. Every lift is 0.3, from a baseline of 0.5.
fn receipts(root: &Path, rows: usize) -> Result<()> {
    for (row, (column, model)) in (0..rows).flat_map(|row| SIDES.map(|side| (row, side))) {
        let cases = (0..4).map(|case| Case::new(&format!("c{case}"), Arm::at(0.5), Arm::at(0.8)));
        let run = Run::new(&format!("skill-{row}"), model, cases.collect());
        evidence(root, &format!("{row}-{column}.json"), simulator::pretty(&run.receipt()))?;
    }
    Ok(())
}

fn cited_rows(root: &Path, rows: usize) -> Result<()> {
    let mut text = String::new();
    for (row, (column, model)) in (0..rows).flat_map(|row| SIDES.map(|side| (row, side))) {
        let key = format!("{FIRST}/skill/skill-{row}/{column}");
        write!(text, "On {model}, skill-{row} has a lift of [0.3](fig:{key}/lift).\n\n")?;
        write!(text, "Its baseline is [0.5](fig:{key}/baseline).\n\n")?;
    }
    receipts(root, rows)?;
    report(root, FIRST, CHANGE, &text)
}

/// Each case of each skill rises by 0.25 or, if its number is odd, by 0.5.
fn paired(root: &Path, skills: usize, cases: usize, text: &str) -> Result<()> {
    let mut table = "group,case,arm,score\n".to_owned();
    for (skill, case) in (0..skills).flat_map(|skill| (0..cases).map(move |case| (skill, case))) {
        let new = ["0.5", "0.75"][case % 2];
        write!(table, "skill-{skill},c{case},old,0.25\nskill-{skill},c{case},new,{new}\n")?;
    }
    evidence(root, "a.csv", table)?;
    report(root, FIRST, PAIRED, text)
}

fn cited_cases(root: &Path, cases: usize) -> Result<()> {
    let sentence = |case: usize| {
        let delta = ["0.25", "0.5"][case % 2];
        format!("It rose by [{delta}](fig:{FIRST}/skill/skill-0/case/c{case}/delta).\n\n")
    };
    paired(root, 1, cases, &(0..cases).map(sentence).collect::<String>())
}

fn unmarked_skills(root: &Path, skills: usize) -> Result<()> {
    let sentence = |skill| format!("The lift of skill-{skill} is +0.375.\n\n");
    paired(root, skills, 10, &(0..skills).map(sentence).collect::<String>())
}

fn leaderboard(root: &Path, models: usize, cases: usize) -> Result<()> {
    let (mut table, mut text, mut noise) =
        ("model,group,case,score\n".to_owned(), String::new(), Noise::new("board"));
    for model in 0..models {
        let mut passed = 0;
        for case in 0..cases {
            let score = usize::from(noise.uniform() < 0.3 + model as f64 / models as f64 / 2.0);
            passed += score;
            writeln!(table, "model-{model},group-{},case-{case},{score}", case % 10)?;
        }
        let key = format!("{FIRST}/model/model-{model}/score/pooled");
        write!(text, "model-{model} passed [{passed} of {cases}](fig:{key}).\n\n")?;
    }
    evidence(root, "a.csv", table)?;
    report(root, FIRST, BOARD, &text)
}

/// Inspect's logs of ten models on a growing number of tasks, with transcripts.
fn logs(root: &Path, logs: usize) -> Result<()> {
    const SAMPLES: usize = 200;
    let mut noise = Noise::new("logs");
    let said = "A simulated answer, with \"quotes\" and\nlines. ".repeat(20);
    for log in 0..logs {
        let scores = Vec::from_iter((0..SAMPLES).map(|_| noise.uniform() < 0.6));
        let samples = scores.iter().enumerate().map(|(id, &passed)| {
            let score = json!({ "match": { "value": if passed { "C" } else { "I" } } });
            let messages =
                ["user", "assistant"].map(|role| json!({ "role": role, "content": said }));
            json!({ "id": id, "epoch": 1, "messages": messages, "scores": score })
        });
        let accuracy = scores.iter().filter(|passed| **passed).count() as f64 / SAMPLES as f64;
        let metrics = json!({ "accuracy": { "name": "accuracy", "value": accuracy } });
        let json = json!({
            "status": "success",
            "eval": { "task": format!("task-{}", log / 10), "model": format!("lab/model-{}", log % 10) },
            "results": { "scores": [{ "name": "match", "scorer": "match", "metrics": metrics }] },
            "samples": Vec::from_iter(samples),
        });
        evidence(root, &format!("{log}.json"), simulator::pretty(&json))?;
    }
    report(root, FIRST, LOGS, "")
}

/// Essays of 8 KB, with figures that are cited, unmarked and in tables, and links between them.
fn essays(root: &Path, essays: usize) -> Result<()> {
    receipts(root, 10)?;
    report(root, FIRST, CHANGE, "")?;
    for number in 0..essays {
        let mut text = String::new();
        for part in 0..16 {
            let (row, other) = ((number + part) % 10, (number * 7 + part) % essays);
            write!(
                text,
                "## Part {name}\n\nA skill is written for a model and then left to run on the next. Nobody \
                 edits it, and it changes anyway, as [another essay](/writing/essay-{other}/#part-a) says.\n\n\
                 In Report {FIRST}, skill-{row} has a lift of +0.30 on heron-3. Its baseline is \
                 [0.5](fig:{FIRST}/skill/skill-{row}/new/baseline), and the report has 0 regressed.\n\n\
                 | Skill | Lift on heron-2 | Lift on heron-3 |\n|---|---|---|\n| skill-{row} | +0.30 | +0.30 |\n\n",
                name = char::from(b'a' + part as u8),
            )?;
        }
        essay(root, &format!("essay-{number}"), &text)?;
    }
    Ok(())
}

/// Each is published in a project of its own, since publishing checks all the others.
fn caveats(root: &Path, reports: usize) -> Result<()> {
    let alone = root.with_extension("alone");
    write(&alone.join("driftpress.toml"), CONFIG)?;
    receipts(&alone, 10)?;
    receipts(root, 10)?;
    for id in (1..=reports).map(|number| format!("{number:05}")) {
        report(&alone, &id, CHANGE, "")?;
        publish(&alone, &id)?;
        add_caveat(&alone, &id, 0)?;
        fs::rename(alone.join("reports").join(&id), root.join("reports").join(&id))?;
    }
    Ok(())
}

fn amendments(root: &Path, amendments: usize) -> Result<()> {
    cited_rows(root, 10)?;
    publish(root, FIRST)?;
    (0..amendments).try_for_each(|number| add_caveat(root, FIRST, number % 10))
}
