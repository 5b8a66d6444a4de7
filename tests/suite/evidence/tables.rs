//! CSV evidence gives the right figure, or an error that names the cell and a way out.

use crate::support::{Outcome, Project};

const TRIALS: &str = "scenario,harness,arm,run,held\n";

/// A project whose figure `001/figure/a` is read from `table`, with these other settings.
fn project(table: &str, aggregate: &str, path: &str, csv: &str) -> Project {
    let project = Project::new();
    project.write("receipts/log/a.csv", format!("{TRIALS}a,role-play,baseline,1,yes\n"));
    project.write("receipts/t.csv", table);
    let figure = format!(
        "[[figure]]\nname = 'a'\nfile = 't.csv'\npath = '''{path}'''\naggregate = '{aggregate}'\n{csv}"
    );
    project.report("001", "drift-eval", &figure, &["log"]);
    project
}

fn read(table: &str, aggregate: &str, path: &str, csv: &str) -> Outcome {
    project(table, aggregate, path, csv).run("facts")
}

/// The figure's value, about which there must be nothing to say.
#[track_caller]
fn value(table: &str, aggregate: &str, path: &str, csv: &str) -> String {
    let outcome = read(table, aggregate, path, csv).passes();
    assert_eq!(outcome.about("invalid-evidence"), "", "{table}");
    outcome.fact("001/figure/a")
}

/// The figure is refused at `line:column` of the table.
#[track_caller]
fn refused(table: &str, aggregate: &str, path: &str, place: &str) -> Outcome {
    let outcome = project(table, aggregate, path, "").run("check");
    outcome.fails(&["invalid-evidence"]).at(&format!("receipts/t.csv:{place}"))
}

#[test]
fn a_number_that_reads_in_two_ways_needs_the_decimal_setting() {
    for (table, place, mark) in [
        ("job;ms\na;750\nb;3.400\n", "3:3", ","),
        ("job,ms\na,750\nb,\"3,400\"\n", "3:3", "."),
        ("job,ms\na,750\nb,3.400\n", "3:3", ","),
        ("job\tms\na\t750\nb\t3,400\n", "3:3", "."),
    ] {
        let setting = format!("csv.decimal = \"{mark}\"");
        refused(table, "sum", "$[*].ms", place).says(&format!("`{setting}` if it is 3400"));
        refused(table, "count", "$[?@.ms > 800]", place).says("csv.decimal");
        assert_eq!(value(table, "sum", "$[*].ms", &setting), "4150");
        assert_eq!(value(table, "count", "$[?@.ms > 800]", &setting), "1");
    }
    assert_eq!(value("job;ms\na;750\nb;3.400\n", "sum", "$[*].ms", "csv.decimal = '.'"), "753.4");
}

#[test]
fn a_delimiter_alone_does_not_settle_the_decimal_mark() {
    for (table, mark, sum) in [
        ("job;ms\na;1,300\nb;14,000\n", ".", "15300"),
        ("job\tms\na\t1.300\nb\t14.000\n", ",", "15300"),
        ("job,ms\na,1.300\nb,85\n", ",", "1385"),
        ("job,ms\na,1.300\nb,7\n", ",", "1307"),
    ] {
        let setting = format!("csv.decimal = \"{mark}\"");
        refused(table, "sum", "$[*].ms", "2:3").says(&format!("`{setting}` if it is 1300"));
        assert_eq!(value(table, "sum", "$[*].ms", &setting), sum);
    }
    for (table, mark, sum) in [
        ("job;ms\na;1,250\nb;3,400\n", ",", "4.65"),
        ("job\tms\na\t1.000\nb\t1.000\n", ".", "2"),
        ("job,ms\na,1.300\nb,3.400\n", ".", "4.7"),
        ("job,ms\na,1.125\nb,85\n", ".", "86.125"),
    ] {
        refused(table, "sum", "$[*].ms", "2:3").says("either of two numbers");
        assert_eq!(value(table, "sum", "$[*].ms", &format!("csv.decimal = '{mark}'")), sum);
    }
}

#[test]
fn a_column_that_reads_in_one_way_needs_no_setting() {
    for (table, sum) in [
        ("job,ms\na,0.5\nb,3.400\n", "3.9"),
        ("job,ms\na,1.250\nb,3.400\n", "4.65"),
        ("job;ms;score\na;1,200;0,5\nb;3,400;1\n", "4.6"),
        ("job;ms\na;0,5\nb;3.400\n", "3400.5"),
        ("job,ms\na,\"2,000,000\"\nb,\"3,400\"\n", "2003400"),
        ("job,ms\na,\"0,5\"\nb,\"3,25\"\n", "3.75"),
        ("job;ms\na;−50\nb;3\u{a0}400\n", "3350"),
        ("ms\n0,5\n3,25\n", "3.75"),
    ] {
        assert_eq!(value(table, "sum", "$[*].ms", ""), sum, "{table}");
    }
    refused("job,ms\na,0.5\nb,\"3,25\"\n", "sum", "$[*].ms", "3:3").says("decimal mark");
}

#[test]
fn names_are_compared_as_text() {
    let table = "rust,build,score\n1.9,0042,0.25\n1.90,42,0.75\n1.90,4e2,0.5\nno,b7,1\n";
    for (filter, mean) in [
        ("@.rust == '1.9'", "0.25"),
        ("@.rust == '1.90'", "0.625"),
        ("@.rust == 'no'", "1"),
        ("@.build == '0042'", "0.25"),
        ("@.build == '42'", "0.75"),
        ("@.build == '4e2'", "0.5"),
    ] {
        assert_eq!(value(table, "mean", &format!("$[?{filter}].score"), ""), mean, "{filter}");
    }
    refused(table, "mean", "$[?@.rust == 1.90].score", "2:1").says("write '1.90' in quotes");
    refused(table, "mean", "$[?@.build == 42].score", "2:5").says("write '42' in quotes");
}

#[test]
fn a_name_that_only_looks_like_the_paths_is_pointed_out() {
    for name in ["Heron", "heron.", "he\u{301}ron", "her\u{a0}on"] {
        let table = format!("model,score\n{name},1\nheron,0\n");
        refused(&table, "count", "$[?@.model == 'heron']", "2:1").says("is not exactly");
        let both = format!("$[?@.model == 'heron' || @.model == '{name}']");
        assert_eq!(value(&table, "count", &both, ""), "2");
    }
}

#[test]
fn a_trial_logs_names_are_never_retyped() {
    let project = project("x\n1\n", "sum", "$[*].x", "");
    let runs = ["2.5,1,yes", "2.50,1,no", "2.50,01,no", "0042,1,yes", "no,1e1,yes", "no,10,no"];
    let rows = runs.map(|run| format!("{run},role-play,baseline\n")).concat();
    project.write("receipts/log/a.csv", format!("scenario,run,held,harness,arm\n{rows}"));
    let facts = project.facts();
    for (scenario, passed) in [("2.5", "1/1"), ("2.50", "0/2"), ("0042", "1/1"), ("no", "1/2")] {
        facts.has(&format!("001/scenario/{scenario}"), &[("role-play/baseline/passed", passed)]);
    }
}

#[test]
fn a_total_row_is_neither_counted_nor_dropped_unasked() {
    for (table, label, place) in [
        ("job,ms\na,300\nb,450\nTotal,750\n", "Total", "4:1"),
        ("job,ms\nTOTAL:,750\na,300\nb,450\n", "TOTAL:", "2:1"),
        ("job,ms\na,300\nb,450\nAverage,375\n", "Average", "4:1"),
        ("job,ms\na,300\nSubtotal,300\nb,450\nSubtotal,450\n", "Subtotal", "3:1"),
        ("n,job,ms\n1,a,300\n2,b,450\n,Total,750\n", "Total", "4:2"),
        ("job,ms\na,300\nb,450\n,750\n", "", "4:1"),
    ] {
        let skip = format!("csv.skip = [\"{label}\"]");
        refused(table, "sum", "$[*].ms", place).says(&skip);
        refused(table, "count", "$[?@.ms > 100]", place);
        assert_eq!(value(table, "sum", "$[*].ms", &skip), "750");
        assert_eq!(value(table, "count", "$[*]", &skip), "2");
    }
}

#[test]
fn a_total_is_known_by_its_sum_whatever_it_is_called() {
    for (rows, label, total, sum) in [
        ("a,4.13\nb,8.26\nc,2.38", "Total", "14.76", "14.77"),
        ("a,4.13\nb,8.26\nc,2.38", "Yhteensä", "14.76", "14.77"),
        ("a,11\nb,26\nc,8", "Everything", "45", "45"),
        ("a,11\nb,26\nc,8", "合計", "45", "45"),
        ("a,800\nb,1300\nc,2600", "Summary", "4700", "4700"),
        ("a,2\nb,3\nc,0", "Combined", "5", "5"),
        ("a,2\nb,3\nc,0", "Σ", "5", "5"),
    ] {
        let table = format!("job,ms\n{rows}\n{label},{total}\n");
        let skip = format!("csv.skip = [\"{label}\"]");
        refused(&table, "sum", "$[*].ms", "5:1").says(&skip);
        assert_eq!(value(&table, "sum", "$[*].ms", &skip), sum);
    }
    refused("job,ms,score\na,11,1\nb,26,2\nc,8,6\nSuite,45,3\n", "sum", "$[*].ms", "5:1");
}

#[test]
fn a_row_that_may_add_up_by_chance_is_counted() {
    for (table, sum) in [
        ("job,ms\nlint,2\ntest,3\nship,5\n", "10"),
        ("job,ms\nrun-1,11\nrun-2,26\nrun-3,8\nrun-4,45\n", "90"),
    ] {
        assert_eq!(value(table, "sum", "$[*].ms", ""), sum);
    }
    assert_eq!(value("job,ms\na,1\nb,2\nc,3\n", "sum", "$[*].ms", ""), "6");
    assert_eq!(value("job,ms\na,11\nb,26\nc,8\ncombined,44\n", "sum", "$[*].ms", ""), "89");
}

#[test]
fn a_total_row_may_be_asked_for_filtered_out_or_kept() {
    let table = "job,ms\na,300\nb,450\nTotal,750\n";
    assert_eq!(value(table, "sum", "$[?@.job == 'Total'].ms", ""), "750");
    assert_eq!(value(table, "sum", "$[-1].ms", ""), "750");
    assert_eq!(value(table, "max", "$[?@.job != 'Total'].ms", ""), "450");
    assert_eq!(value(table, "sum", "$[*].ms", "csv.keep = ['Total']"), "1500");
}

#[test]
fn a_row_that_may_or_may_not_be_a_record_needs_a_setting() {
    for (table, label, line, words) in [
        ("job,ms\na,300\ntotal,20\nb,450\n", "total", "3", "a total"),
        ("job,ms\nship,750\na,110\nb,260\nc,380\n", "ship", "2", "a total"),
        ("job,ms\n,(ms)\na,300\nb,450\n", "", "2", "a row of units"),
        ("job,ms\na,300\nb,450\nOn a laptop\n", "On a laptop", "4", "a footnote"),
    ] {
        refused(table, "count", "$[*]", line).says(words);
        let rows = table.lines().count() - 1;
        for (setting, count) in [("keep", rows), ("skip", rows - 1)] {
            let setting = format!("csv.{setting} = ['{label}']");
            assert_eq!(value(table, "count", "$[*]", &setting), count.to_string());
        }
    }
}

#[test]
fn a_word_among_numbers_is_located() {
    let table = "job,ms\na,300\nb,timed out\nc,500\n";
    let missing = "csv.missing = [\"timed out\"]";
    refused(table, "mean", "$[*].ms", "3:3").says(missing);
    refused(table, "count", "$[?@.ms > 400]", "3:3").says(missing);
    assert_eq!(value(table, "mean", "$[*].ms", missing), "400");
    assert_eq!(value(table, "count", "$[?@.ms > 400]", missing), "1");
    refused(table, "count", "$[?@.ms == 300]", "3:3").says("`timed out` is not a number");
    refused("job,ms\na,300\nb,\n", "mean", "$[*].ms", "3:3").says("csv.missing = [\"\"]");
}

#[test]
fn a_word_that_cannot_change_the_figure_is_no_fault() {
    let table = "kind,value\nmodel,heron\nscore,0.25\nscore,0.75\n";
    assert_eq!(value(table, "mean", "$[?@.kind == 'score'].value", ""), "0.5");
    assert_eq!(value(table, "count", "$[?@.kind == 'score' && @.value > 0.5]", ""), "1");
    assert_eq!(value(table, "count", "$[?@.value != 'heron' && @.value > 0]", ""), "2");
}

#[test]
fn quoted_cells_may_hold_anything() {
    for answer in [
        "\"One, two.\nThree, four, five.\"",
        "\"a;b;c;d\r\ne;f;g;h\r\ni;j;k;l\"",
        "\"She said \"\"no\"\",\n\n# and left\"",
        "a|b|c|d",
        "a\tb;c",
    ] {
        let table = format!("case,answer,score\none,{answer},1\ntwo,{answer},0.5\n");
        assert_eq!(value(&table, "mean", "$[*].score", ""), "0.75", "{answer}");
    }
    refused("case,answer,score\none,\"open,1\ntwo,b,0\n", "count", "$[*]", "2:5").says("quote");
}

#[test]
fn any_usual_delimiter_and_a_title_give_the_same_figure() {
    let table = "Latency\n\n# by job\njob,kind,ms\na,x,300\n\nb,y,450\n";
    for delimiter in [",", ";", "\t", "|"] {
        assert_eq!(value(&table.replace(',', delimiter), "sum", "$[*].ms", ""), "750");
    }
}

#[test]
fn a_header_over_an_unnamed_index_is_no_title() {
    for (table, sum) in [
        (",,ms\nx,a,3\nx,b,4\ny,a,9\n", "16"),
        (",,,n,ms\nx,a,i,1,3\nx,b,i,1,4\ny,a,i,1,9\n", "16"),
        (",,ms\nx,a,True\nx,b,False\ny,a,True\n", "2"),
    ] {
        assert_eq!(value(table, "count", "$[*]", ""), "3");
        assert_eq!(value(table, "sum", "$[*].ms", ""), sum);
    }
    assert_eq!(value(",,Jobs\njob,kind,ms\na,x,3\n", "sum", "$[*].ms", ""), "3");
}

#[test]
fn a_shifted_row_or_a_doubled_name_is_located() {
    refused("job,ms\na,300\nb,1,450\nc,2\n", "sum", "$[*].ms", "3:5").says("more cells");
    let short = "job,kind,ms\na,x,300\nb,450\n";
    refused(short, "sum", "$[*].ms", "3").says("ends before column `ms`");
    assert_eq!(value(short, "sum", "$[*].ms", "csv.missing = ['']"), "300");
    refused("ms,job,ms\n1,a,2\n", "sum", "$[*].ms", "1:8").says("same name");
    assert_eq!(value("note,ms,note\na,300,b\n", "sum", "$[*].ms", ""), "300");
}

#[test]
fn a_near_miss_of_a_columns_name_is_located_in_the_header() {
    assert_eq!(value("job,Tokens\na,1\n", "sum", "$[*].tokens", ""), "1");
    refused("job,tokens\na,1\n", "count", "$[?@.tokns > 0]", "1:5").says("did you mean `tokens`");
    let project = project("x\n1\n", "sum", "$[*].x", "");
    project.edit("receipts/log/a.csv", "harness", "harnes");
    project.run("check").fails(&["invalid-evidence"]).at("receipts/log/a.csv:1:10");
}

#[test]
fn the_mean_of_true_and_false_is_a_share() {
    let table = "case,ok\na,TRUE\nb,no\nc,yes\nd,1\n";
    assert_eq!(value(table, "mean", "$[*].ok", ""), "0.75");
    assert_eq!(value(table, "count", "$[?@.ok == true]", ""), "3");
    refused("case,ok\na,true\nb,7\n", "mean", "$[*].ok", "3:3");

    let project = project("", "mean", "$[*].ok", "");
    project.write("receipts/t.json", r#"[{"ok": true}, {"ok": false}]"#);
    project.edit("reports/001/index.md", "t.csv", "t.json");
    project.facts().has("001/figure", &[("a", "0.5")]);
}

#[test]
fn a_path_can_match_and_search() {
    let table = "case,ms\nsql-1,1\nnosql-2,2\n3.10,4\n";
    assert_eq!(value(table, "sum", "$[?match(@.case, 'sql-.*')].ms", ""), "1");
    assert_eq!(value(table, "sum", "$[?search(@.case, 'sql')].ms", ""), "3");
    assert_eq!(value(table, "sum", "$[?search(@.case, '10')].ms", ""), "4");
    assert_eq!(value(table, "sum", r"$[?match(@.case, 'sql|\\p{N}.10')].ms", ""), "4");
    let broken = project(table, "count", "$[?match(@.case, 'sql(')]", "").run("check");
    broken.fails(&["invalid-report"]).says("not a regular expression");
}

#[test]
fn explain_shows_the_cells_that_a_figure_selected() {
    let table = "job;ms\na;750\nb;20\nc;3.400\n";
    let project = project(table, "sum", "$[?@.ms > 100].ms", "csv.decimal = ','");
    let text = project.say("explain 001/figure/a").exits(0);
    assert!(!text.stdout.contains("line 3"), "{}", text.stdout);
    text.says("line 2, column ms").says("750").says("line 4, column ms").says("3,400");
}

#[test]
fn a_published_table_may_be_saved_another_way_but_not_changed() {
    let project = project("job,ok,ms\na,true,0.5\nb,false,2\n", "sum", "$[*].ms", "");
    project.run("publish 001").passes();
    project.write("receipts/t.csv", "Latency;;\r\nms;job;ok\r\n0,50;a;Yes\r\n2;b;No\r\n");
    project.edit("reports/001/index.md", "aggregate =", "csv.decimal = ','\naggregate =");
    project.run("check").passes();
    project.edit("receipts/t.csv", "b;No", "b;Yes");
    project.run("check").fails(&["unamended-change"]);
}

#[test]
fn a_large_table_is_read_row_by_row() {
    let table = format!("job,ms\n{}", "a,1\nb,2\n".repeat(260_000));
    assert_eq!(value(&table, "sum", "$[?@.ms > 1].ms", ""), "520000");
    let by_position = project(&table, "sum", "$[1:].ms", "").run("check");
    by_position.fails(&["limit-exceeded"]).says("500,000 cells");
}
