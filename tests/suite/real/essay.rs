use regex::Regex;

use super::{project, text};
use crate::support::differences;

use crate::prose::mutation;

const ESSAY: &str = "reports/essays/three-releases.md";

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_original_essay_has_42_tallies_and_each_is_guarded() {
    let (project, essay) = (project(), text("essay.txt"));
    project.write("essay.txt", &essay);
    assert!(project.run("check --no-strict essay.txt").passes().figures()[0] >= 50);

    let labels = "improved|regress|mixed|with no|with too|durable|substrate-|tier-|no effect|cleared|carry|\
                  report a|measured|not measured|refused|separated|passed|failed|clearly|of 10 showed";
    let counts = Regex::new(&format!(r" (0|[1-9]\d?) (?:{labels})")).unwrap();
    let mut expected = Vec::new();
    for count in counts.captures_iter(&essay).map(|found| found.get(1).unwrap()) {
        let (before, after) = (&essay[..count.start()], &essay[count.end()..]);
        let name = format!("changed/{:02}.txt", expected.len());
        project
            .write(&name, format!("{before}{}{after}", count.as_str().parse::<u32>().unwrap() + 1));
        expected.push(format!("\"{name}\":{}", before.lines().count()));
    }
    let outcome = project.run("check --no-strict changed");
    let places =
        outcome.errors().into_iter().map(|error| format!("{}:{}", error["file"], error["line"]));
    assert_eq!((expected.len(), places.collect::<Vec<_>>()), (42, expected));
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn a_wrong_tally_fails_the_build_at_its_place_and_changes_no_file() {
    let project = project();
    assert_eq!(project.run("build").passes().figures()[2], 0);
    let (site, essay) = (project.site(), project.read(ESSAY));
    let before = essay.split_once("2 regressed").unwrap().0;
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    project.edit(ESSAY, "2 regressed", "3 regressed");
    project.run("build").fails(&["stale-figure"]).at(&format!("{ESSAY}:{line}:{column}"));
    assert_eq!(differences(&site, &project.site()), [""; 0]);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn the_examples_essay_cites_the_figures_beyond_the_tallies() {
    let essay = project().read(ESSAY).replace('−', "-").replace('×', "x").replace('\n', " ");
    let figures = "+0.92,+0.33,738,34 times,+0.055,-0.002,+0.131,+0.031,25,24,1.55x,5.88x,120 calls,\
                   0.300 to 0.808,three to seven times";
    for figure in figures.split(',') {
        let cited =
            Regex::new(&format!(r"\[[^\]]*{}[^\]]*\]\(fig:0", regex::escape(figure))).unwrap();
        assert!(cited.is_match(&essay), "{figure}");
    }
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_changed_figure_is_caught() {
    mutation::every_changed_figure_is_caught(&project());
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn every_inserted_number_is_reported() {
    mutation::every_inserted_number_is_reported(&project());
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn cite_links_what_is_sure_in_the_unedited_essay() {
    let (project, essay) = (project(), text("essay.txt"));
    project.write("essay.md", &essay);
    assert!(project.run("cite --yes --no-strict essay.md").passes().figures()[2] <= 35);
    let (cited, link) =
        (project.read("essay.md"), Regex::new(r"\[([^\]]*)\]\(fig:([^)]*)\)").unwrap());
    assert_eq!(link.replace_all(&cited, "$1"), essay);
    // Each was read against its sentence.
    let keys = Vec::from_iter(link.captures_iter(&cited).map(|it| it[2].to_owned()));
    let right = "\
        site/report-types site/reports 001/skills 005/tally/separated \
        005/correlation/length-cost 005/skill/requesting-code-review/gpt-5.6-sol/skill-tokens \
        005/largest-input-multiple 006/figure/probe-calls 006/figure/review-lowest \
        006/figure/review-highest 006/figure/spread-ratios 007/rows \
        007/skill/code-review-and-quality/claude-fable-5/lift \
        007/skill/git-workflow-and-versioning/claude-sonnet-5/lift \
        007/skill/writing-plans/claude-fable-5/lift 007/archive/tally/refused 010/runs \
        010/scenarios 013/runs 014/runs 014/runs site/reports";
    assert_eq!(keys.join(" "), right);
}

#[test]
#[ignore = "needs Driftproof's archive"]
fn an_amendment_lists_the_words_that_it_has_made_false() {
    let (project, report) = (project(), "reports/003/index.md");
    project.edit("driftpress.toml", "title", "strict = false\ntitle");
    project.write(
        "reports/essays/essay.md",
        format!("+++\ntitle = \"Essay\"\n+++\n{}", text("essay.txt")),
    );
    project.run("publish 003").passes();
    // One of its two regressions is a move of exactly 0.05.
    project.edit(report, "rows = 10", "rows = 10\nfloor = 0.051");
    project.edit(report, "2 regressed, 0 mixed and 4", "1 regressed, 0 mixed and 5");
    project.edit(report, "[7 of 70", "[6 of 70");
    let said = project.say("amend 003 --note 'The floor is higher.'").exits(0).stdout;
    let listed = said.split("Sentences to reread").nth(1).unwrap();
    assert!(listed.contains("Both regressions") && listed.contains("Neither regression"), "{said}");
}
