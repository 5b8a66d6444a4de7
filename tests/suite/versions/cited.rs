//! What a published report cites from elsewhere.

use super::reseal;
use crate::support::Project;

const CITING: &str = "reports/002/index.md";
const RECORD: &str = "reports/002/published/v1.0.tsv";
const CITATION: &str = "In Report 003, [one skill](fig:003/tally/improved) improved.";

/// Report 003 has receipts of its own. Its one skill improves on `heron-3` unless `score` is 0.5.
fn rerun_hotel(project: &Project, score: f64) {
    let run = |model, score| crate::support::run_of("hotel", model, &[(0.3, score); 2]);
    project.receipt("before/hotel.json", &run("heron-2", 0.5));
    project.receipt("after/hotel.json", &run("heron-3", score));
}

/// Report 002 has `text`, and nothing is published.
fn citing(text: &str) -> Project {
    let project = Project::small();
    rerun_hotel(&project, 0.8);
    project.report("003", "release-drift", "", &["before", "after"]);
    project.append(CITING, &format!("\n{text}\n"));
    project
}

fn published(text: &str) -> Project {
    let project = citing(text);
    project.run("publish 002 --date 2026-01-13").passes();
    assert_eq!(project.run("build").passes().about("unfrozen-figure"), "");
    project
}

/// Rewrites a first version's record as format 1 had it.
fn to_format_1(project: &Project) {
    reseal(project, RECORD, |line| match line {
        "#format\t3" => Some("#format\t1"),
        _ if line.starts_with("#cited") => None,
        _ if line.starts_with('#') => Some(line),
        _ => Some(line.match_indices('\t').nth(3).map_or(line, |(end, _)| line[..end].trim_end())),
    });
}

#[test]
fn a_figure_of_a_faulty_report_is_not_frozen() {
    let project = citing("It had [99](fig:003/tally/regressed).");
    project.edit("reports/003/index.md", "date =", "flor = 0.1\ndate =");
    project.run("publish 002").fails(&["unchecked-figure"]).at(CITING);
    assert!(!project.has("reports/002/published"));
}

#[test]
fn a_fixed_figure_of_an_unpublished_report_still_needs_an_amendment() {
    let project = published("Its skill scored [0.80](fig:003/skill/hotel/case/c1/after).");
    assert!(
        project.read(RECORD).contains("#cited\t003/skill/hotel/case/c1/after\tscore-band\t0.8\t")
    );
    rerun_hotel(&project, 0.7);
    project.run("check --fix").fails(&["unamended-change"]);
    assert!(project.read(CITING).contains("[0.70]"));
    project.run("build").fails(&["unamended-change"]).at(CITING).says("driftpress amend 002");
    project.check("Nothing.").fails(&["unamended-change"]);

    let diff = project.say("diff 002").exits(0).says("Cited from elsewhere");
    diff.says("0.800 ± 0.010 → 0.700 ± 0.010").says("Its skill scored 0.70");
    assert_eq!(project.run("diff").json["reports"][1]["cited"][0]["after"]["value"], 0.7);

    project.run("amend 002 --note 'Hotel was run again.'").passes();
    project.run("build").passes();
    project.say("diff 002 1.0 1.1").says("0.800 ± 0.010 → 0.700 ± 0.010");
    assert!(project.read("site/reports/002/index.html").contains("<td>0.800 ± 0.010</td>"));
    // The old page still has its figure, and says where that is from.
    let old = project.read("site/reports/002/v1.0/index.html");
    assert!(old.contains("003@002-v1.0/skill/hotel/case/c1/after") && old.contains(">0.80</a>"));
    let working = project.read("site/figures/reports/002/v1.0/index.html");
    assert!(working.contains("0.8 ± 0.01") && !working.contains("0.7"));
    project.run("check reports/002/published/v1.0.md").passes();
}

#[test]
fn every_way_of_showing_a_fact_freezes_it() {
    for text in [
        CITATION,
        "Report #003 has 1 improved.",
        "<span data-fig=\"003/tally/improved\">1</span>",
        "![Its tally.](chart:003/tally)",
        "![Its table.](table:003)",
        "![A case.](chart:003/skill/hotel/case/c1)",
    ] {
        let project = published(text);
        rerun_hotel(&project, 0.5);
        // Taking the sentence out hides nothing.
        project.edit(CITING, text, "");
        project.run("build").fails(&["unamended-change"]).says("003/");
        project.run("amend 002 --note Rerun").passes();
        project.run("build").passes();
    }
    for setting in [
        "title = \"Report #003 has 1 improved\"",
        "title = \"A\"\ndescription = \"Report #003 has 1 improved.\"",
    ] {
        let project = citing("");
        project.edit(CITING, "title = \"A report\"", setting);
        project.run("publish 002").passes();
        rerun_hotel(&project, 0.5);
        project.edit(CITING, "has 1", "has 0");
        project.run("build").fails(&["unamended-change"]).says("003/tally/improved: 1 → 0");
    }
}

#[test]
fn a_total_that_is_another_count_is_frozen_too() {
    let project =
        published("In Report 001, [3 of the 6](fig:001/tally/improved) that separated improved.");
    assert!(project.read(RECORD).contains("#cited\t001/tally/separated\tcount\t6\t7\t"));
}

#[test]
fn a_fact_that_is_not_cited_is_no_change() {
    let project = published(CITATION);
    rerun_hotel(&project, 0.9);
    project.run("build").passes();
    project.say("diff 002").says("No figure changed.");
}

#[test]
fn an_amendment_names_the_reports_that_cite_it_and_they_may_keep_the_old_figure() {
    let project = published(CITATION);
    project.run("publish 003").passes();
    rerun_hotel(&project, 0.5);
    project
        .say("amend 003 --note Rerun")
        .exits(0)
        .says("1 other published report must be amended")
        .says("driftpress amend 002")
        .says("with no amendment: cite it as fig:003@1.0/tally/improved");
    project.edit(CITING, "fig:003/", "fig:003@1.0/");
    project.run("build").passes();
    project.say("diff 002").says("No figure changed.");

    // The superseded page leads to the version that it cited.
    project.run("amend 002 --note Reworded").passes();
    project.run("build").passes();
    assert!(project.read("site/reports/002/v1.0/index.html").contains("003@1.0/tally/improved"));
    project.say("diff 002 1.0 1.1").says("No figure changed.");
}

#[test]
fn a_count_of_the_whole_site_can_be_kept_as_it_was_published() {
    let project = published("The site had [three reports](fig:site/reports).");
    project.report("004", "release-drift", "", &["before", "after"]);
    project
        .run("build")
        .fails(&["unamended-change", "figure-mismatch"])
        .says("site/reports: 3 → 4")
        .says("cite it as fig:site@002-v1.0/reports");
    project.edit(CITING, "fig:site/", "fig:site@002-v1.0/");
    project.run("build").passes();
    project.say("explain site@002-v1.0/reports").exits(0).says("as Report 002 v1.0 cited it");
    project.refuses("figure-mismatch", &["[4](fig:site@002-v1.0/reports)"]);
    project.refuses(
        "unknown-fact",
        &["[0](fig:site@002-v1.0/essays)", "[3](fig:site@002-v2/reports)"],
    );
}

#[test]
fn a_cited_report_that_is_removed_is_a_change_and_one_that_is_faulty_is_not() {
    const CITATION: &str = "Elsewhere [one skill](fig:003/tally/improved) improved.";
    let project = published(CITATION);
    project.edit("reports/003/index.md", "date =", "flor = 0.1\ndate =");
    project.run("build").fails(&["invalid-report"]);
    project.remove("reports/003/index.md");
    project.edit(CITING, CITATION, "");
    project.run("build").fails(&["unamended-change"]).says("1 of 1 → absent");
    project.append(CITING, "Elsewhere [one skill](fig:003@002-v1.0/tally/improved) improved.");
    project.run("build").passes();
}

#[test]
fn two_reports_that_cite_each_other_are_amended_in_either_order() {
    for order in [["002", "003"], ["003", "002"]] {
        let project = citing("Report #003 has 1 improved.");
        project.append("reports/003/index.md", "\nReport #002 has 3 regressed.\n");
        order.iter().for_each(|id| drop(project.run(&format!("publish {id}")).passes()));
        rerun_hotel(&project, 0.5);
        project.rerun("alpha", 0.8, 0.8);
        project.edit(CITING, "has 1", "has 0");
        project.edit("reports/003/index.md", "has 3", "has 2");
        order.iter().for_each(|id| drop(project.run(&format!("amend {id} --note Rerun")).passes()));
        project.run("build").passes();
    }
}

#[test]
fn no_figure_is_added_or_gives_way_to_another_in_silence() {
    let before = "It comes to [3](fig:002/tally/regressed), for [$12](fig:none \"the bill\").";
    for (old, new) in [
        ("It comes", &*format!("{CITATION} It comes")),
        ("It comes", "![Its tally.](chart:003/tally)\n\nIt comes"),
        ("$12", "$13"),
        ("[3](fig:002/tally/regressed)", "[0.05](fig:002/floor)"),
    ] {
        let project = published(before);
        project.edit(CITING, old, new);
        project.run("build").fails(&["unamended-change"]);
        project.run("amend 002 --note Reworded").passes();
        project.run("build").passes();
    }
}

#[test]
fn an_amended_figure_cannot_go_back_to_its_old_value_in_silence() {
    for old in ["003@1.0", "003@002-v1.0"] {
        let project = published("It had [1](fig:003/tally/improved).");
        project.run("publish 003").passes();
        rerun_hotel(&project, 0.5);
        project.edit(CITING, "[1]", "[0]");
        project.run("amend 003 --note Rerun").passes();
        project.run("amend 002 --note Rerun").passes();
        project.edit(CITING, "[0](fig:003/", &format!("[1](fig:{old}/"));
        project.run("build").fails(&["unamended-change"]).says("It had 0");
    }
}

#[test]
fn a_draft_neither_breaks_a_count_of_the_site_nor_gets_into_a_record() {
    let count = |n: u8| format!("The site has [{n}](fig:site/reports).");
    let project = published(&count(3));
    project.essay(&count(3));
    project.report("004", "release-drift", "draft = true", &["before", "after"]);
    project.append("reports/004/index.md", &count(4));
    for command in
        ["build --drafts", "check --drafts --fix", "check --drafts --fix reports/essays/a.md"]
    {
        project.run(command).passes().says("right without --drafts");
    }
    project.run("amend 002 --drafts --note Reworded").passes();
    assert_eq!(project.run("build").passes().about("figure-mismatch"), "");
    project.run("publish 004 --drafts").says("is a draft");

    // A count that is wrong either way still fails, and so does the draft's own.
    project.essay(&count(5));
    project.run("build --drafts").fails(&["figure-mismatch"]).says("is 3, not 5");
    project.essay(&count(4));
    project.edit("reports/004/index.md", "[4]", "[3]");
    project.run("build --drafts").fails(&["figure-mismatch"]).at("reports/004/index.md");
}

#[test]
fn an_old_version_is_not_offered_for_a_chart() {
    let project = published("![Its tally.](chart:003/tally)");
    rerun_hotel(&project, 0.5);
    let error = project.run("build").fails(&["unamended-change"]).about("unamended-change");
    assert!(error.contains("amend 002") && !error.contains("keep what was published"), "{error}");
}

#[test]
fn a_record_in_format_1_guards_what_it_cites_by_its_text() {
    let project = published("Report #003 has 1 improved.");
    to_format_1(&project);
    project.commit();
    project.run("build").passes();

    rerun_hotel(&project, 0.5);
    project.run("check --fix").fails(&["unamended-change"]).says("has 1 improved");

    project.run("amend 002 --note Rerun").passes();
    assert!(project.read("reports/002/published/v1.1.tsv").contains("#format\t3\n"));
    assert_eq!(project.run("build").passes().about("unamended-change"), "");
    project.say("diff --base HEAD").exits(0).says("003/tally/improved  not recorded → 0 of 1");
}
