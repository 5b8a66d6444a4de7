//! Student's interval by default, the bootstrap by name, and Wilson's for a rate.
//!
//! Expected ends are scipy's.

use super::scores::{ROW, write};
use crate::support::{Outcome, Project};

/// Three cases that rise by 0.1, 0.2 and 0.4.
const THREE: &str =
    "task,arm,score\na,old,0.2\na,new,0.3\nb,old,0.4\nb,new,0.6\nc,old,0.3\nc,new,0.7\n";
const BOOTSTRAP: &str = "interval = \"bootstrap\"";

fn ends(facts: &Outcome, key: &str) -> String {
    let [min, max] = ["min", "max"].map(|end| facts.json["facts"][key][end].as_f64().unwrap());
    format!("{min:.6} {max:.6}")
}

#[test]
fn three_cases_are_clear_only_by_the_bootstrap() {
    let (project, interval) = (Project::new(), format!("{ROW}/interval"));
    let facts = write(&project, "a.csv", THREE, "", "").passes();
    assert_eq!(ends(&facts, &interval), "-0.146125 0.612792");
    facts.has(ROW, &[("verdict", "no-separation")]);
    project.say(&format!("explain {interval}")).says("± 4.303 × sd ÷ √3, over 3 cases");
    project.run("check").passes().says("tends to be wide");
    project.run("build").passes();
    assert!(!project.built("reports/1/index.html").contains("resamples"));

    let facts = write(&project, "a.csv", THREE, BOOTSTRAP, "").passes();
    facts.has(ROW, &[("interval", "0.1 to 0.4"), ("verdict", "more")]);
    project.say(&format!("explain {interval}")).says("4,000 resamples");
    project.run("check").passes().says("too narrow");
}

#[test]
fn counts_get_a_made_up_step_each_way() {
    // The differences are 0.2, 0.4 and 0.2, and a step is one of five.
    let table =
        "task,arm,score,n\na,old,2,5\na,new,3,5\nb,old,1,5\nb,new,3,5\nc,old,4,5\nc,new,5,5\n";
    let (project, interval) = (Project::new(), format!("{ROW}/interval"));
    let facts = write(&project, "a.csv", table, "", "of = 'n'").passes();
    assert_eq!(ends(&facts, &interval), "-0.112035 0.432035");
    project.say(&format!("explain {interval}")).says("two made-up differences of ±0.2");
}

#[test]
fn equal_differences_give_no_interval() {
    let project = Project::new();
    for (cases, verdict) in [(5, "no-separation"), (6, "more")] {
        let rows: String =
            (1..=cases).map(|n| format!("t{n},old,0.{n}\nt{n},new,0.{n}5\n")).collect();
        let facts = write(&project, "a.csv", &format!("task,arm,score\n{rows}"), "", "").passes();
        facts.has(ROW, &[("interval", "-"), ("delta", "0.05"), ("verdict", verdict)]);
        project.say(&format!("explain {ROW}/verdict")).says("from 6 cases up");
    }
    project.run("build").passes();
    assert!(project.built("reports/1/index.html").contains("differs by the same amount"));
}

#[test]
fn a_comparison_names_its_own_method_and_only_a_paired_one_has_any() {
    let project = Project::new();
    let both = format!(
        "comparison = [{{ name = 'a', of = 'all' }}, {{ name = 'b', of = 'all', {BOOTSTRAP} }}]"
    );
    write(&project, "a.csv", THREE, &both, "")
        .has("1", &[("tally/more", "0/1"), ("b/tally/more", "1/1")]);
    let project = Project::small();
    project.edit("reports/001/index.md", "rows = 7", BOOTSTRAP);
    project.run("check").fails(&["invalid-report"]).says("only a paired comparison");
}

#[test]
fn a_report_that_was_published_with_the_bootstrap_fails_with_both_ways_out() {
    let project = Project::new();
    write(&project, "a.csv", THREE, BOOTSTRAP, "").passes();
    project.run("publish 1").passes();
    assert!(project.read("reports/1/published/v1.0.tsv").contains("\tbootstrap\t"));
    write(&project, "a.csv", THREE, "", "");
    project.run("build").fails(&["unamended-change"]).says(BOOTSTRAP).says("driftpress amend 1");
    write(&project, "a.csv", THREE, BOOTSTRAP, "");
    project.run("build").passes();
    write(&project, "a.csv", THREE, "", "");
    project.run("amend 1 --note Wider").passes();
    project.run("build").passes();
    project.accepts(&["[+0.1 to +0.4](fig:1@1.0/skill/rules/interval)"]);
}

#[test]
fn a_citation_of_the_bootstraps_interval_is_led_to_the_setting() {
    let project = Project::new();
    write(&project, "a.csv", THREE, "", "").passes();
    for text in [
        format!("[+0.1 to +0.4](fig:{ROW}/interval)"),
        format!("[clearly higher](fig:{ROW}/verdict)"),
    ] {
        project.check(&text).says(&format!("0.1 to 0.4, set `{BOOTSTRAP}`"));
    }
}

#[test]
fn a_rate_has_an_interval_and_its_verdict_a_caution() {
    let (project, mut log) = (Project::new(), "scenario,harness,arm,run,held\n".to_owned());
    for (scenario, arm, runs) in [
        ("close", "baseline", "ynn"),
        ("close", "with-skill", "yyn"),
        ("far", "baseline", "nnnnnn"),
        ("far", "with-skill", "yyyyyy-"),
        ("lossy", "baseline", "nnnnnn-------"),
        ("lossy", "with-skill", "yyyyyy-------"),
    ] {
        for (run, held) in runs.chars().enumerate() {
            log += &format!("{scenario},role-play,{arm},{run},{held}\n");
        }
    }
    project.write("receipts/log/a.csv", log);
    project.report("1", "drift-eval", "", &["log"]);
    let facts = project.facts();
    assert_eq!(
        ends(&facts, "1/scenario/close/role-play/with-skill/rate-interval"),
        "0.207660 0.938508"
    );
    facts.has("1", &[("tally/suggestive", "3/3")]);
    project.accepts(&["[21% to 94%](fig:1/scenario/close/role-play/with-skill/rate-interval)"]);

    let outcome = project.run("check").passes();
    let listed = |words: &str| {
        let caution = outcome.diagnostics().iter().find(|found| found.to_string().contains(words));
        ["close (", "far (", "lossy ("].map(|name| caution.unwrap().to_string().contains(name))
    };
    assert_eq!(listed("within noise"), [true, false, false]);
    assert_eq!(listed("if every run had been judged"), [false, false, true]);
    project.run("build").passes();
    assert!(
        project
            .built("reports/1/index.html")
            .contains("2 of 3 held (67%)<small>95% interval 21% to 94%")
    );
}
