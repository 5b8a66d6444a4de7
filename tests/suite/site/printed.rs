//! Each count and each cell that a page prints is a fact.

use regex::Regex;

use crate::support::{Outcome, Project, run_of};

/// Checks that each report's finding has each count of its tally, beside that verdict's words.
pub fn assert_findings_are_facts(project: &Project) -> usize {
    let words = [
        ("improved", "rose|helped"),
        ("regressed", "fell|hurt"),
        ("mixed", "moved both ways"),
        ("no-separation", "no clear (change|difference|difference from the placebo)"),
        ("not-enough-draws", "too few answers to tell"),
        ("refused", "no fair comparison"),
        ("durable", "helped on every model"),
        ("tier-dependent", "mixed results"),
        ("above", "beat the placebo"),
        ("passed", "passed"),
    ];
    let (facts, mut counts) = (project.facts(), 0);
    for path in project.site().keys() {
        let ["reports", id, "index.html"] = path.split('/').collect::<Vec<_>>()[..] else {
            continue;
        };
        let page = project.built(path);
        let Some((_, rest)) = page.split_once("<p class=\"finding\">") else { continue };
        let finding = rest.split_once("</p>").unwrap().0;
        // A value report and a leaderboard have sentences of their own.
        if finding.contains("overall") || finding.contains("leads") {
            continue;
        }
        for (label, words) in words {
            let fact = facts.fact(&format!("{id}/tally/{label}"));
            let Some((n, _)) = fact.split_once('/').filter(|(n, _)| *n != "0") else { continue };
            let either = format!(
                r"({words}) (in|for) (all |any of )?{n}\b|\b{n}( of \d+ \w+( \(.*?\))?)? ({words})"
            );
            assert!(
                Regex::new(&either).unwrap().is_match(finding),
                "{id}: {label} {fact}: {finding}"
            );
            counts += 1;
        }
    }
    counts
}

/// Compares each cell of each headline's table with the fact that its heading and its row name.
pub fn assert_cells_are_facts(project: &Project) -> usize {
    let (facts, mut cells) = (project.facts(), 0);
    let texts = |pattern: &str, html: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(html).map(|found| found[1].to_owned()).collect()
    };
    for path in project.site().keys().filter(|path| path.ends_with(".html")) {
        for table in texts(r#"(?s)aria-label="Results: (.*?)</table>"#, &project.built(path)) {
            let headings = texts(r#"<th scope="col" class="n">([^<]*)"#, &table);
            for row in texts(r"(?s)<tr[^>]*>(<th scope=.row.>.*?)</tr>", &table) {
                let series = texts(r#"href="[./]*reports/([^"]+)"#, &row)[0].replace('#', "");
                let run = texts(r"run (\d+)</small>", &row).pop().map(|run| format!("/run-{run}"));
                let key = series + &run.unwrap_or_default();
                for (heading, cell) in
                    headings.iter().zip(texts(r#"<td class="n"[^>]*>([^<]*)"#, &row))
                {
                    let keys = keys_under(heading, &key, &facts);
                    let values: Vec<_> =
                        keys.iter().map(|key| facts.fact(key)).filter(|it| it != "-").collect();
                    let is_shown = values.iter().any(|value| shows(&cell, value));
                    assert!(
                        is_shown || (cell == "–" && values.is_empty()),
                        "{key} {heading}: {cell} is not {values:?}"
                    );
                    cells += 1;
                }
            }
        }
    }
    cells
}

/// The keys that the fact under a heading can have, in the row whose key is `row`.
fn keys_under(heading: &str, row: &str, facts: &Outcome) -> Vec<String> {
    let known = [
        ("Baselines moved", "control/moved"),
        ("Move with skill", "delta"),
        ("With skill − placebo", "delta"),
        ("Difference", "delta"),
        ("95% interval", "interval"),
        ("Cases up", "cases/improved"),
        ("Cases down", "cases/regressed"),
        ("Top variance ratio", "variance-ratio/max"),
        ("Added cost per 1,000 calls", "cost-per-1k"),
        ("Price per 0.01 of lift", "price"),
        ("Added input tokens", "input-delta"),
        ("Added median latency", "latency-delta"),
    ];
    let of_board =
        [("Rank", "score/rank"), ("Pass rate", "score"), ("95% interval", "score/interval")];
    if let Some((_, end)) =
        of_board.iter().find(|(known, _)| *known == heading && row.contains("/model/"))
    {
        return vec![format!("{row}/{end}")];
    }
    if let Some((_, end)) = known.iter().find(|(known, _)| *known == heading) {
        return vec![format!("{row}/{end}")];
    }
    let dashed = |words: &str| words.to_lowercase().replace(' ', "-");
    let Some((measure, side)) = heading.split_once(", ") else {
        return vec![
            format!("{row}/arm/{}", dashed(heading)),
            format!("{row}/{}", dashed(heading)),
        ];
    };
    // A side that is called by a model must be that model's column. A title can be any of them.
    let keys = facts.json["facts"]
        .as_object()
        .unwrap()
        .keys()
        .filter(|key| key.starts_with(&format!("{row}/")));
    let mut columns: Vec<_> = keys.filter_map(|key| key.strip_suffix("/lift")).collect();
    let is_named = |column: &&str| {
        let (report, name) = (row.split('/').next().unwrap(), column.rsplit('/').next().unwrap());
        let model = facts.fact(&format!("{report}/column/{name}/model"));
        model.replace('.', "-") == dashed(side).replace('.', "-")
    };
    if columns.iter().any(is_named) {
        columns.retain(is_named);
    }
    columns.iter().map(|column| format!("{column}/{}", dashed(measure))).collect()
}

/// Whether each number in a cell is the fact's, rounded, or the cell is the fact's word.
fn shows(cell: &str, fact: &str) -> bool {
    let number = Regex::new(r"-?\d+(\.\d+)?").unwrap();
    let plain = cell.replace('−', "-").replace([',', '$'], "");
    let mut pairs = number.find_iter(&plain).zip(number.find_iter(fact)).peekable();
    if pairs.peek().is_none() {
        // A refused pair's cases were never read.
        let plain = [
            ("flat", "no clear difference"),
            ("helps", "helped"),
            ("hurts", "hurt"),
            ("mixed", "helped and hurt"),
        ];
        return plain.contains(&(fact, cell))
            || cell == fact.replace('-', " ")
            || (cell == "–" && fact.starts_with("0/"));
    }
    pairs.all(|(shown, exact)| {
        let places = shown.as_str().split_once('.').map_or(0, |(_, digits)| digits.len() as i32);
        let [shown, exact] = [shown, exact].map(|found| found.as_str().parse::<f64>().unwrap());
        let exact = if cell.ends_with('%') { 100.0 * exact } else { exact };
        (shown - exact).abs() <= 0.5001 * 10f64.powi(-places)
    })
}

#[test]
fn the_example_prints_only_facts() {
    let project = Project::example();
    project.run("build").passes();
    assert!(assert_findings_are_facts(&project) > 15);
    assert!(assert_cells_are_facts(&project) > 150);
}

#[test]
fn a_page_and_the_checker_count_refused_rows_alike() {
    let project = Project::new();
    for (skill, baseline) in [("alpha", 0.5), ("bravo", 0.7), ("charlie", 0.5)] {
        project.receipt(&format!("old/{skill}.json"), &run_of(skill, "heron-2", &[(0.5, 0.8)]));
        let mut revised = run_of(skill, "heron-2", &[(baseline, 0.9)]);
        revised.text += 1;
        project.receipt(&format!("new/{skill}.json"), &revised);
    }
    project.reseal("receipts/new/charlie.json", |receipt| {
        receipt["verification_level"] = "DECLARED".into()
    });
    project.report("001", "revision-drift", "", &["old", "new"]);
    project.run("build").passes();
    project.reading("reports/001/").has(&["rose for 1 of 3 skills", "no measurement for 2"]);
    assert!(
        project
            .read("site/reports/001/index.md")
            .contains("2 not measured (1 with no fair comparison)")
    );
    project.check("Report 001 reads 1 improved, 0 regressed, 2 not measured (1 refused).").passes();
}
