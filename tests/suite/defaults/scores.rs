//! A bad row of scores gives the clean result or an error at its cell.

use serde_json::{Map, Value};

use crate::support::{Outcome, Project, column, report};

pub const ROW: &str = "1/skill/rules";
/// The cases rise by 0.2, 0.1 and 0.6. The header is line 1, and `sorting,new` line 7.
const CLEAN: &str = "task,arm,score\npaging,old,0.2\npaging,new,0.4\nlogin,old,0.7\nlogin,new,0.8\nsorting,old,0.3\nsorting,new,0.9\n";

/// A paired report on one file, with more settings for it and for its mapping.
pub fn write(project: &Project, file: &str, text: &str, settings: &str, mapping: &str) -> Outcome {
    project.write(&format!("receipts/{file}"), text);
    let settings = format!(
        "skill = 'rules'\narms = ['old', 'new']\n{settings}\n{}scores = {{ case = 'task', arm = 'arm', value = 'score', {mapping} }}",
        column("all", file)
    );
    project.write("reports/1/index.md", report("paired", &settings));
    project.run("facts 1")
}

/// A table as JSON Lines, with each record on the line that it had.
fn json_lines(table: &str) -> String {
    let mut lines = table.lines().map(|line| line.split(','));
    let header = lines.next().unwrap();
    let value = |cell: &str| serde_json::from_str(cell).unwrap_or(Value::from(cell));
    let records = lines.map(|cells| {
        let fields = header.clone().zip(cells).map(|(name, cell)| (name.to_owned(), value(cell)));
        format!("\n{}", Value::from(fields.collect::<Map<_, _>>()))
    });
    records.collect()
}

/// Reads a table as CSV, as JSON Lines and as JSON.
fn each_way(table: &str, mapping: &str) -> [(&'static str, Outcome); 3] {
    let lines = json_lines(table);
    let list = format!("[{}]", lines.replace("}\n", "},\n"));
    [("a.csv", table), ("a.jsonl", &lines), ("a.json", &list)]
        .map(|(file, text)| (file, write(&Project::new(), file, text, "", mapping)))
}

#[track_caller]
fn gives(table: &str, mapping: &str, delta: &str, cases: &str) {
    for (_, outcome) in each_way(table, mapping) {
        outcome.passes().has(ROW, &[("delta", delta), ("paired-cases", cases)]);
    }
}

#[track_caller]
fn is_refused(table: &str, mapping: &str, line: usize, words: &str) {
    for (file, outcome) in each_way(table, mapping) {
        outcome.fails(&["invalid-evidence"]).at(&format!("receipts/{file}:{line}")).says(words);
    }
}

#[test]
fn a_total_for_each_arm_is_an_error_until_it_is_skipped() {
    for (name, old, new) in [
        ("Total", 1.2, 2.1),
        ("TOTAL:", 0.5, 0.5),
        ("Mean", 0.4, 0.7),
        ("All", 0.45, 0.65),
        ("All tasks", 0.4, 0.7),
        ("Yhteensä", 1.2, 2.1),
    ] {
        let (table, skip) = (
            format!("{CLEAN}{name},old,{old}\n{name},new,{new}\n"),
            format!("skip = [\"{name}\"]"),
        );
        is_refused(&table, "", 8, &skip);
        gives(&table, &skip, "0.3", "3");
    }
}

#[test]
fn a_mean_of_runs_or_of_models_is_no_run_and_no_model() {
    let runs = "task,arm,run,score\na,old,1,0\na,old,2,1\na,old,mean,0.5\na,new,1,1\n";
    is_refused(runs, "run = 'run'", 4, "the run `mean` looks like a total");
    let models =
        "model,task,arm,score\nheron,a,old,0\nheron,a,new,1\nOverall,a,old,0\nOverall,a,new,1\n";
    is_refused(models, "model = 'model'", 4, "the model `Overall`");
}

#[test]
fn a_case_may_be_called_like_a_total() {
    gives(&CLEAN.replace("login", "sum"), "", "0.3", "3");
    gives(&CLEAN.replace("sorting", "mean reversion"), "", "0.3", "3");
    gives(&CLEAN.replace("sorting", "total"), "keep = ['total']", "0.3", "3");
}

#[test]
fn a_mistyped_name_is_an_error_at_its_cell() {
    for (typed, words) in [
        ("sorting,New", "`New` looks like a slip for `new`"),
        ("sorting,n\u{200b}ew", "a slip for `new`"),
        ("sorting,nwe", "`nwe` looks like a slip for `new`"),
        ("sorting,treatment", "a slip for `new`"),
        ("Sorting,new", "`Sorting` looks like a slip for `sorting`"),
        ("sortign,new", "`sortign` looks like a slip for `sorting`"),
    ] {
        is_refused(&CLEAN.replace("sorting,new", typed), "", 7, words);
    }
    let typed = CLEAN.replace("sorting,new", "sorting,New");
    write(&Project::new(), "a.csv", &typed, "", "").at("receipts/a.csv:7:9");
    is_refused(&typed, r#"records = "$[?@.arm == 'old' || @.arm == 'new']""#, 7, "New");
    for role in ["skill", "model"] {
        let table =
            "of,task,arm,score\nmy-own,a,old,0\nmy-own,a,new,1\nmy-own,b,old,0\nMy Own,b,new,1\n";
        is_refused(table, &format!("{role} = 'of'"), 5, "a slip for `my-own`");
    }
}

#[test]
fn names_that_have_one_reading_are_read() {
    gives(&CLEAN.replace("sorting,new", " sorting\u{a0}, new "), "", "0.3", "3");
    gives(&CLEAN.replace("paging", "aB3").replace("login", "Ab3"), "", "0.3", "3");
    gives(&format!("{CLEAN}paging,new2,0.1\n"), "", "0.3", "3");
    gives(&format!("{CLEAN}task-1,old,0.1\ntask-2,new,0.1\n"), "", "0.3", "3");
}

#[test]
fn a_value_off_the_scale_is_an_error_until_the_unit_allows_it() {
    for (typed, delta) in [("85", "28.333333333"), ("9", "3"), ("-3", "-1")] {
        let table = CLEAN.replace("0.9", typed);
        is_refused(&table, "", 7, "unit = \"number\"");
        is_refused(&table, "unit = 'score'", 7, "not a score from 0 to 1");
        gives(&table, "unit = 'number'", delta, "3");
    }
    is_refused(&CLEAN.replace("new,0.", "new,5"), "", 3, "54 stands among scores from 0 to 1");
    let percent = CLEAN.replace("0.", "5");
    gives(&percent, "", "3", "3");
    is_refused(&percent.replace("59", "0.59"), "", 7, "among scores from 0 to 100");
    is_refused(&percent.replace("59", "-1"), "", 7, "below zero");
    is_refused(&percent.replace("59", "-1"), "unit = 'milliseconds'", 7, "below zero");
}

#[test]
fn a_count_lies_within_its_total() {
    let table = |last: &str| format!("task,arm,score,n\na,old,2,5\na,new,{last}\n");
    for last in ["7,5", "-1,5"] {
        is_refused(&table(last), "of = 'n'", 3, "of 5 is not a part of its total");
    }
    is_refused(&table("1,-5"), "of = 'n'", 3, "must be above 0");
    gives(&table("7,5"), "of = 'n', unit = 'number'", "1", "1");
}

#[test]
fn a_lost_run_is_marked_in_any_letter_case() {
    let table = "task,arm,score,status\na,old,0,ok\na,new,1,ok\nb,old,1,ok\nb,new,0,Timeout\n";
    gives(table, "lost = { status = 'timeout' }", "1", "1");
}

#[test]
fn long_ids_stay_distinct() {
    for start in ["123456789012345678", "-23456789012345678", "1234567890123456789012345"] {
        let records = [(1, "old", 0), (1, "new", 1), (2, "old", 1), (3, "new", 0)];
        let lines = records.map(|(id, arm, score)| {
            format!("{{\"task\": {start}{id}, \"arm\": \"{arm}\", \"score\": {score}}}\n")
        });
        let (project, one) = (Project::new(), format!("case/{}1/delta", start));
        let read = |mapping: &str| write(&project, "a.jsonl", &lines.concat(), "", mapping);
        read("").passes().has(ROW, &[("paired-cases", "1"), ("unpaired-cases", "2")]);
        assert!(project.facts().json.to_string().contains(one.trim_start_matches("case/-")));
        read(&format!("records = \"$[?@.task == '{start}1']\""))
            .passes()
            .has(ROW, &[("unpaired-cases", "0")]);
        read(&format!("records = \"$[?@.task == {start}1]\"")).fails(&["invalid-report"]);
    }
}

#[test]
fn a_list_of_a_fixed_length_takes_no_more() {
    let project = Project::new();
    for (arms, code) in [
        ("'old', 'new', 'other'", "invalid-report"),
        ("'old'", "invalid-report"),
        ("'old', 'other'", "no-match"),
    ] {
        write(&project, "a.csv", CLEAN, "", "").passes();
        project.edit("reports/1/index.md", "'old', 'new'", arms);
        project.run("check").fails(&[code]).at("reports/1/index.md:6");
    }
    let ratio = "figure = [{ name = 'a', ratio = ['1/rows', '1/rows', '1/rows'] }]";
    write(&project, "a.csv", CLEAN, ratio, "").fails(&["invalid-report"]).says("exactly 2 items");

    let project = Project::small();
    project.report("003", "skill-lift", "arms = ['placebo', 'with-skill']", &["new"]);
    project.run("check").fails(&["no-match"]).says("has the arm `placebo`");
}

#[test]
fn fields_match_in_any_letter_case_unless_two_collide() {
    let table = CLEAN.replace("task,arm,score", "Task,ARM,Score");
    gives(&table, "", "0.3", "3");
    gives(&table, r#"records = "$[?@.task != 'login']""#, "0.4", "2");
    for (_, outcome) in each_way("task,Task,arm,score\na,b,old,0\na,b,new,1\n", "") {
        outcome.fails(&["invalid-evidence"]).says("same name");
    }
}

/// A named figure over one file.
fn figure(file: &str, text: &str, path: &str, aggregate: &str) -> Outcome {
    let project = Project::new();
    project.write(&format!("receipts/{file}"), text);
    let figure = format!(
        "figure = [{{ name = 'a', file = '{file}', path = \"{path}\", aggregate = '{aggregate}' }}]"
    );
    project.write("reports/1/index.md", report("figures", &figure));
    project.run("facts")
}

#[test]
fn a_named_figure_matches_fields_in_any_letter_case() {
    let (table, path) = ("Job,MS\na,300\nb,450\nb,20\n", "$[?@.job == 'b' && @.ms > 100].ms");
    let mixed = json_lines(table).replacen("\"MS\":450", "\"ms\":450", 1);
    for (file, text) in [("a.csv", table), ("a.jsonl", &json_lines(table)), ("a.jsonl", &mixed)] {
        figure(file, text, path, "sum").passes().has("1/figure", &[("a", "450")]);
    }
    figure("a.csv", "ms,MS\n1,2\n", "$[*].ms", "sum")
        .fails(&["invalid-evidence"])
        .at("receipts/a.csv:1:4");
}

#[test]
fn a_named_figure_passes_over_no_record_of_json_unasked() {
    let lacking = "{\"use\": {\"ms\": 2}}\n{\"sue\": {\"ms\": 9}}\n{\"use\": {\"ms\": 4}}\n";
    figure("a.jsonl", lacking, "$[*].use.ms", "mean")
        .fails(&["invalid-evidence"])
        .at("receipts/a.jsonl:2")
        .says("[?@.use.ms].use.ms");
    figure("a.jsonl", lacking, "$[?@.use.ms].use.ms", "mean")
        .passes()
        .has("1/figure", &[("a", "3")]);
    figure("a.jsonl", lacking, "$[*].use.ms", "count").passes().has("1/figure", &[("a", "2")]);

    let quoted = "{\"ms\": 2}\n{\"ms\": \"9\"}\n";
    figure("a.jsonl", quoted, "$[?@.ms > 1]", "count")
        .fails(&["invalid-evidence"])
        .at("receipts/a.jsonl:2:3");
    figure("a.jsonl", quoted, "$[?@['error']]", "count").passes().has("1/figure", &[("a", "0")]);
    figure("a.jsonl", quoted, "$[?@['error'] == true]", "count").fails(&["invalid-report"]);
}

#[test]
fn a_trial_log_has_no_doubtful_run() {
    let (project, clean) =
        (Project::new(), "Scenario,harness,arm,run,held\nfriday,v0,with,1,true\n");
    project.report("1", "drift-eval", "", &["log"]);
    for (row, words) in [
        ("Friday,v0,with,2,true", "a slip for `friday`"),
        ("Total,v0,with,all,1", "a total"),
        ("friday,v0,with,1.0,true", "twice"),
        ("friday,v0,with,2", "`held`"),
    ] {
        let table = format!("{clean}{row}\n");
        for (file, text) in
            [("receipts/log/a.csv", table.clone()), ("receipts/log/a.jsonl", json_lines(&table))]
        {
            project.write(file, text);
            project.run("check").fails(&["invalid-evidence"]).at(&format!("{file}:3")).says(words);
            project.remove(file);
        }
    }
    project.write(
        "receipts/log/a.csv",
        clean.replace("held", "held,Held").replace("true", "true,false"),
    );
    project.run("check").fails(&["invalid-evidence"]).says("same name");
}

#[test]
fn a_mark_with_a_digit_too_many_is_refused() {
    let marks = "task,arm,score\na,old,4\na,new,6\nb,old,7\nb,new,55\nc,old,3\nc,new,9\n";
    is_refused(marks, "", 5, "55 stands among values from 0 to 10");
}

#[test]
fn a_row_of_any_statistic_is_refused() {
    let table = CLEAN.replace("0.3", "0.35");
    for (name, old, new) in [("SD", 0.2646, 0.2646), ("Max", 0.7, 0.9), ("accuracy", 0.417, 0.7)] {
        is_refused(
            &format!("{table}{name},old,{old}\n{name},new,{new}\n"),
            "",
            8,
            "looks like a total or a mean",
        );
    }
}
