//! Expressions in links. In the small project, the lifts on Heron 3 are +0.35 for alpha and
//! charlie, +0.3265 for bravo, +0.323 for golf, +0.3 for foxtrot, +0.25 for delta and +0.2 for echo.

use crate::support::{Project, run_of};

const LIFTS: &str = "001/skill/*/new/lift";
const VERDICTS: &str = "001/skill/*/verdict";

fn lift(skill: &str) -> String {
    format!("001/skill/{skill}/new/lift")
}

fn cited(text: &str, key: &str) -> String {
    format!("It is [{text}](fig:{key}).")
}

#[test]
fn a_value_is_checked_as_any_figure_is() {
    let (project, [alpha, echo]) = (Project::small(), ["alpha", "echo"].map(lift));
    for (key, right, wrong) in [
        (format!("difference({alpha},{echo})"), "0.15", "0.14"),
        (format!("ratio({alpha},{echo})"), "1.75x", "1.65x"),
        (format!("sum({LIFTS})"), "2.0995", "2.0985"),
        (format!("mean({LIFTS})"), "+0.300", "+0.310"),
        (format!("median({LIFTS})"), "+0.323", "+0.300"),
        (format!("min({LIFTS})"), "+0.2", "+0.25"),
        (format!("max({LIFTS},001/skill/*/old/lift)"), "35 points", "30 points"),
        (format!("max(difference({LIFTS},001/skill/*/old/lift))"), "+0.05", "+0.06"),
        ("mean(001/skill/*/new/with-skill/sd)".to_owned(), "0.081", "0.071"),
        (format!("count(more({LIFTS},0.3))"), "4 of 7", "5 of 7"),
        (format!("count({VERDICTS}={{regressed,mixed}})"), "three", "two"),
        (format!("count({VERDICTS}=regressed)"), "about a third", "about half"),
        ("001/skill/alpha/new/with-skill".to_owned(), "85/100", "84/100"),
    ] {
        project.accepts(&[&cited(right, &key)]);
        project.refuses("figure-mismatch", &[&cited(wrong, &key)]);
    }
}

#[test]
fn a_test_holds_or_is_a_false_claim() {
    let (project, [alpha, echo]) = (Project::small(), ["alpha", "echo"].map(lift));
    for (right, wrong) in [
        (
            "001/skill/delta/verdict=regressed".to_owned(),
            "001/skill/delta/verdict=mixed".to_owned(),
        ),
        ("001/skill/delta/verdict=separated".to_owned(), format!("{VERDICTS}=separated")),
        (format!("more({alpha},{echo})"), format!("more({alpha},{})", lift("charlie"))),
        (format!("less({echo},{alpha})"), format!("less({alpha},{echo})")),
        (format!("more({LIFTS},0.19)"), format!("more({LIFTS},0.2)")),
        (format!("none({VERDICTS}=not-measured)"), format!("none({VERDICTS}=mixed)")),
        (
            format!("only({VERDICTS}=regressed,delta,echo)"),
            format!("only({VERDICTS}=regressed,echo)"),
        ),
        (format!("only({VERDICTS}=mixed,foxtrot)"), format!("only({VERDICTS}=mixed,foxtrot,golf)")),
        (format!("top({LIFTS},alpha,charlie)"), format!("top({LIFTS},alpha)")),
        (
            "bottom(001/skill/*/*/lift,echo/new)".to_owned(),
            "bottom(001/skill/*/*/lift,echo/old)".to_owned(),
        ),
    ] {
        project.accepts(&[&cited("the steepest, and more than the rest", &right)]);
        project.refuses("false-claim", &[&cited("so", &wrong)]);
    }
    let outcome = project.check(&cited("so", &format!("only({VERDICTS}=regressed,echo)")));
    outcome.says("001/skill/delta/verdict is regressed");
}

#[test]
fn a_test_does_not_cover_a_number_or_another_skill() {
    let (project, key) = (Project::small(), format!("more({},{})", lift("alpha"), lift("echo")));
    project.refuses("unchecked-figure", &[&cited("9 times better", &key)]);
    project.refuses("subject-mismatch", &[&format!("Golf [did better](fig:{key}) than bravo.")]);
}

#[test]
fn a_faulty_expression_is_an_error_that_names_its_fault() {
    let project = Project::small();
    let deep = format!("{}{}{}", "sum(".repeat(20), lift("alpha"), ")".repeat(20));
    for (key, code, words) in [
        ("mean(001/skill/*/lfit)", "unknown-fact", "selects no fact"),
        ("sum(001/skill/zulu/delta,1)", "unknown-fact", "there is no fact"),
        ("difference(001/floor,001/rows)", "invalid-citation", "different units"),
        ("none(001/skill/*/verdict=regresed)", "invalid-citation", "`regresed` is no verdict"),
        ("only(001/skill/*/verdict=mixed,zulu)", "invalid-citation", "nothing called `zulu`"),
        ("count(001/skill/*/delta)", "invalid-citation", "is no test"),
        ("mean(001/skill/*/verdict)", "invalid-citation", "not a number"),
        ("average(001/skill/*/delta)", "invalid-citation", "is no function"),
        ("ratio(001/rows,001/tally/not-measured)", "invalid-citation", "no ratio"),
        ("more(2,1)", "invalid-citation", "reads no fact"),
        ("more(001/skill/*/delta,001/skill/*/*/lift)", "invalid-citation", "the same names"),
        (LIFTS, "invalid-citation", "a table's header"),
        (&deep, "invalid-citation", "limit of 8"),
    ] {
        project.check(&cited("7", key)).fails(&[code]).says(words);
    }
}

#[test]
fn a_value_in_a_receipt_is_cited_by_its_pointer() {
    let project = Project::new();
    let hash = project.receipt("a.json", &run_of("alpha", "heron-2", &[(0.5, 0.8); 3]));
    let key = |pointer| format!("r/{}#{pointer}", &hash[..8]);
    project.accepts(&[
        &cited("three", &key("/suite/case_count")),
        &cited("Heron 2", &key("/run/model_id")),
    ]);
    project.refuses("figure-mismatch", &[&cited("four", &key("/suite/case_count"))]);
    project.check(&cited("3", &key("/suite"))).fails(&["unknown-fact"]).says("no single value");
    project.check(&cited("3", &key("/nope"))).fails(&["unknown-fact"]).says("has nothing at");
}

#[test]
fn the_site_is_counted_as_of_a_day() {
    let project = Project::small();
    project.edit("reports/002/index.md", "2026-01-13", "2026-03-01");
    project.accepts(&[
        &cited("one", "site@2026-02-28/reports"),
        &cited("two", "site@2026-03-01/reports"),
        &cited("none", "site@2020-01-01/receipts"),
    ]);
    project.refuses("figure-mismatch", &[&cited("two", "site@2026-02-28/reports")]);
}

#[test]
fn an_expression_has_a_working_in_explain_and_on_the_site() {
    let (project, key) = (Project::small(), format!("mean({LIFTS})"));
    project
        .say(&format!("explain {key}"))
        .exits(0)
        .says("the mean of 7 figures")
        .says(&lift("golf"));
    project.essay(&format!("{} [So](fig:top({LIFTS},alpha,charlie)).", cited("+0.30", &key)));
    project.run("build").passes();
    project.reading("figures/writing/a/").has(&[
        "The mean of “Lift”. From Report 001.",
        "“Lift” (golf, on Heron 3)",
        "the mean of 7 figures",
        "“Lift” is highest for alpha and charlie.",
    ]);
    assert!(project.read("site/figures/writing/a/index.html").contains(">golf on Heron 3</a>"));
}

#[test]
fn a_record_freezes_the_facts_that_an_expression_reads() {
    let project = Project::small();
    project.append("reports/002/index.md", &format!("\n[So](fig:more({LIFTS},0.1)).\n"));
    project.run("publish 002").passes();
    let record = project.read("reports/002/published/v1.0.tsv");
    assert!(["alpha", "echo", "golf"].iter().all(|skill| record.contains(&lift(skill))));

    // The claim no longer holds, but it did in the version that said so.
    project.rerun("echo", 0.5, 0.5);
    project.edit("reports/002/index.md", ",0.1))", ",-0.1))");
    project.run("amend 002 --note Rerun").passes();
    project.run("build").passes();
    project.reading("figures/reports/002/v1.0/").has(&["true", "is more than 0.1."]);
}
