//! The placebo reports, on receipts that are simulated to have the bands that Driftproof published.

use super::{data, text};
use crate::support::{Project, column, report};

const ROUTERS: &str = "uncounted = { find-skills = \"A router.\", agent-browser = \"A router.\", \
    hyperframes = \"A router.\", hyperframes-registry = \"A router.\" }";

fn project() -> Project {
    let project = Project::new();
    project.copy(data("../simulated"), "receipts");
    project.report("017", "placebo-control", ROUTERS, &["report-017"]);
    project.report("018", "placebo-control", ROUTERS, &["report-018"]);
    let class = "classes = { did-not = [\"below\", \"no-separation\"] }\n";
    let columns = column("reply", "report-019/*") + &column("tools", "report-019-tools-on/*");
    project.write("reports/019/index.md", report("placebo-control", &format!("{class}{columns}")));
    project
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_placebo_reports_have_their_published_tallies() {
    let project = project();
    let facts = project.facts();
    for (start, total, counts) in [
        ("017", 16, [11, 3, 0, 2]),
        ("018", 16, [12, 2, 0, 2]),
        ("019", 20, [10, 1, 3, 6]),
        ("019/column/reply", 14, [10, 1, 0, 3]),
        ("019/column/tools", 6, [0, 0, 3, 3]),
    ] {
        for (label, count) in
            ["above", "below", "no-separation", "not-enough-draws"].iter().zip(counts)
        {
            assert_eq!(facts.fact(&format!("{start}/tally/{label}")), format!("{count}/{total}"));
        }
    }
    assert_eq!(facts.fact("019/tally/did-not"), "4/20");
    let self_judged = project.run("check").passes().about("self-judged");
    assert!(self_judged.contains("Report 018") && !self_judged.contains("Report 017"));

    project.accepts(&["In Report 018, 12 of 16 beat the fake."]);
    project.refuses(
        "figure-mismatch",
        &["In Report 018, 12 of 16 separated.", "[12 of 16](fig:018/tally/above) separated."],
    );
    project.report("lift", "skill-lift", ROUTERS, &["report-018"]);
    project.accepts(&["[12 of 16](fig:lift/tally/separated) separated."]);
    project.refuses(
        "figure-mismatch",
        &[
            "[12 of 16](fig:lift/tally/separated) beat the fake.",
            "[12 of 16](fig:lift/tally/separated) separated from the placebo.",
        ],
    );
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_published_case_and_row_reads_the_same() {
    let (facts, table) = (project().facts(), text("later/placebo-bands.tsv"));
    let keys: Vec<&String> = facts.json["facts"].as_object().unwrap().keys().collect();
    let mut cases = 0;
    for line in table.lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let start = format!("{}/skill/{}/", &cells[0][..3], cells[1]);
        let model = keys.iter().find_map(|key| key.strip_prefix(&start)?.split('/').next());
        let row = format!("{start}{}", model.unwrap());
        let case = format!("{row}/case/{}", cells[2]);
        let readings = [
            (format!("{case}/verdict"), ["above", "below"]),
            (format!("{case}/baseline-to-with-skill"), ["improved", "regressed"]),
            (format!("{row}/verdict"), ["above", "below"]),
            (format!("{row}/baseline-to-with-skill"), ["improved", "regressed"]),
            (format!("{row}/baseline-to-placebo"), ["more", "less"]),
        ];
        // A router's baseline was not published, so the simulated one is not the real one.
        let has_baseline = !cells[7].is_empty();
        for (place, ((key, [up, down]), published)) in readings.iter().zip(&cells[10..]).enumerate()
        {
            let expected = match *published {
                _ if !has_baseline && place != 0 && place != 2 => continue,
                "" => continue,
                "up" => up,
                "down" => down,
                "under" => "not-enough-draws",
                "flat" => "no-separation",
                other => other,
            };
            assert_eq!(facts.fact(key), expected, "{key}");
            cases += usize::from(place < 2);
        }
    }
    assert_eq!(cases, 336);
}
