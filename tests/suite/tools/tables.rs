//! Tables and lists that no known tool wrote, for which `new` guesses a mapping.

use super::{empty, matching, scaffold};
use crate::support::{Outcome, Project, tree};

fn project_with(name: &str, text: &str) -> Project {
    let project = empty();
    project.write(name, text);
    project
}

#[track_caller]
fn read(name: &str, text: &str, flags: &str, kind: &str) -> Outcome {
    scaffold(&project_with(name, text), &format!("{name} {flags}"), kind)
}

#[test]
fn the_same_scores_give_the_same_figures_in_every_shape() {
    let records = [
        ("heron", "x", 1),
        ("heron", "y", 0),
        ("ibis", "x", 1),
        ("ibis", "y", 1),
        ("kite", "x", 0),
        ("kite", "y", 0),
    ];
    let each = |line: &str| {
        records
            .map(|(model, task, score)| {
                line.replace('M', model).replace('T', task).replace('S', &score.to_string())
            })
            .to_vec()
    };
    let objects = each(r#"{"model": "M", "task": "T", "score": S}"#);
    for (name, text, flags) in [
        ("a.csv", format!("model_name,task_id,score\n{}", each("M,T,S\n").concat()), ""),
        ("a.csv", format!("Modell;Aufgabe;Punkte\n{}", each("M;T;S\n").concat()), "--set model=Modell"),
        ("a.jsonl", objects.join("\n"), ""),
        ("a.json", format!(r#"{{"about": {{"day": 1}}, "rows": [{}]}}"#, objects.join(",")), ""),
        ("a.yaml", each("- model: M\n  task: T\n  score: S\n").concat(), ""),
        ("a.csv", "question,notes,heron,ibis,kite\nx,easy,1,1,0\ny,,0,1,0\n".to_owned(), ""),
        ("a.yml", "heron: {x: 1, y: 0}\nibis: {x: 1, y: 1}\nkite: {x: 0, y: 0}\n".to_owned(), "--set case=*"),
        ("a.yml", "heron: [&x {id: x, score: 1}, &y {id: y, score: 0}]\nibis: [*x, {<<: *y, score: 1}]\nkite: [{id: x, score: 0}, *y]\n".to_owned(), ""),
    ] {
        read(name, &text, flags, "leaderboard").has("1", &[("model/heron/score", "0.5"), ("leader", "ibis"), ("models", "3"), ("cases", "2")]);
    }
}

#[test]
fn a_column_of_skills_gives_a_row_for_each_whatever_their_cases_are_called() {
    for (docs, plans) in [("a b", "a b"), ("a b", "c d")] {
        let rows = |skill: &str, cases: &str, with: f64| -> String {
            let row = |case| format!("{skill},{case},baseline,0.25\n{skill},{case},with,{with}\n");
            cases.split(' ').map(row).collect()
        };
        let (docs, plans) = (rows("docs", docs, 0.75), rows("plans", plans, 0.5));
        read("a.csv", &format!("Skill,case,arm,score\n{docs}{plans}"), "", "paired")
            .has("1/skill", &[("docs/delta", "0.5"), ("plans/delta", "0.25")]);
    }
}

#[test]
fn two_arms_are_paired_from_the_one_that_is_compared_with() {
    let nested = r#"{"cases": {"x": {"with_rule": {"passed": 4, "total": 4}, "baseline": {"passed": 1, "total": 4}},
        "y": {"with_rule": {"passed": 1, "total": 2}, "baseline": {"passed": 1, "total": 2}}}}"#;
    read("rule.json", nested, "", "paired")
        .has("1/skill/rule", &[("delta", "0.375"), ("arm/baseline/pooled", "2/6")]);
    let words = "test,condition,result\nx,new,PASS\ny,new,PASS\nz,new,n/a\nx,old,FAIL\ny,old,PASS\nz,old,PASS\n";
    read("rule.csv", words, "", "paired")
        .has("1/skill/rule", &[("delta", "0.5"), ("arm/new/lost-runs", "1/3")]);
}

#[test]
fn two_of_several_models_can_be_paired() {
    let text = "task,heron,ibis,kite\nx,1,1,0\ny,0,1,0\n";
    read("rule.csv", text, "--models kite,heron", "paired")
        .has("1/skill/rule", &[("delta", "0.5")]);
}

#[test]
fn aggregates_keep_their_scale_and_a_model_that_is_there_twice_is_two_rows() {
    let text = "- {model: heron, format: diff, pass_rate: 64.0, total_cost: 13.5}\n\
        - {model: heron, format: whole, pass_rate: 50.5}\n\
        - {model: ibis, format: diff, pass_rate: 61.7, total_cost: 189}\n";
    let project = project_with("runs.yml", text);
    let facts = scaffold(&project, "runs.yml", "leaderboard");
    facts
        .has("1", &[("models", "3"), ("leader", "heron (diff)"), ("model/ibis/total_cost", "189")]);
    assert_eq!(matching(&facts, r"1/model/heron-whole-\w+/score/rank"), "3");
    project.accepts(&["It has [61.7%](fig:1/model/ibis/score)."]);
    project.edit("receipts/report-1/runs.yml", "61.7", "617");
    project.run("check").fails(&["invalid-evidence"]).at("receipts/report-1/runs.yml:3:31");
}

#[test]
fn what_is_no_model_is_not_ranked_as_one() {
    for (name, text, flags, models, score) in [
        (
            "a.yml",
            "models:\n  a: {math: {acc: 0.5}, code: {acc: 1}}\n  b: {math: {acc: 0}, code: {acc: 1}}\n",
            "",
            "2",
            "0.75",
        ),
        (
            "a.yml",
            "a: {math: {acc: 0.5}, code: {acc: 1}}\nb: {math: {acc: 0}, code: {acc: 1}}\n",
            "--set group=*",
            "2",
            "0.75",
        ),
        ("a.csv", "model,prompt_id,score\na,p,1\na,q,0\n", "", "1", "0.5"),
        ("a.csv", "question,faithfulness,relevancy\np,1,0\nq,0.5,0\n", "", "1", "0.75"),
        ("a.csv", "answer,score\nyes,1\nyes,1\nyes,0\nyes,1\n", "--set case=#", "1", "0.75"),
        ("a.csv", "task,a,b,delta\np,1,1,0\nq,0,1,1\n", "--type leaderboard", "2", "0.5"),
        (
            "a.csv",
            "model,config,task,score\na,x,p,1\na,x,q,0\nb,y,p,1\nb,y,q,1\n",
            "--type leaderboard",
            "2",
            "0.5",
        ),
        (
            "a.csv",
            "model,panel,accuracy\na,raw,0.5\nb,raw,0.4\nb,tuned,0.6\nc,raw,0.3\nc,tuned,0.2\n",
            "",
            "5",
            "0.5",
        ),
        ("a.csv", "model,epoch,accuracy\na,1,0.5\nb,1,0.4\nb,2,0.6\n", "", "3", "0.5"),
        (
            "a.csv",
            "model,id,status,sent\na,p,pass,1.7e9\na,q,fail,1.8e9\na,r,pass,1.8e9\na,s,late,1.9e9\n",
            "--set values.late=0",
            "1",
            "0.5",
        ),
        ("a.csv", "name,score,system\na,0.5,0.02\nb,0.4,0.03\n", "", "2", "0.5"),
        ("a.csv", "model,Overall,faithfulness\na,60,70\nb,50,60\n", "", "2", "60"),
        ("a.csv", "model,train_accuracy,test_f1\na,0.99,0.7\nb,0.9,0.8\n", "", "2", "0.7"),
        ("a.csv", "model,task,success,score\na,p,true,0.25\na,q,true,0.75\n", "", "1", "0.5"),
        ("a.csv", "model,correct,total_questions\na,8,10\nb,9,20\n", "", "2", "0.8"),
        ("a.csv", "model,task,passed,steps_total\na,p,1,4\na,q,0,5\n", "", "1", "0.5"),
        ("a.csv", "id,correct_answer,is_correct\n1,3,true\n2,4,false\n", "", "1", "0.5"),
        ("a.csv", "name,passed\nsort,true\nparse,false\n", "", "1", "0.5"),
        (
            "a.csv",
            "id,model,passed\nw,a,1\nx,a,0\ny,b,1\nz,b,1\n",
            "--type leaderboard",
            "2",
            "0.5",
        ),
        ("a.csv", ",win_rate,raw_win_rate,mode\na,50,51,x\nb,27,28,y\n", "", "2", "50"),
        ("a.csv", ",a,b,c\np,1,0,0\nq,0,1,1\n", "--set model=*", "3", "0.5"),
        (
            "a.yml",
            "x: {a: {acc: 0.5}, b: {acc: 1}, c: {acc: 1}}\ny: {a: {acc: 0}, b: {acc: 1}, c: {acc: 1}}\n",
            "--set model=*",
            "3",
            "0.25",
        ),
        (
            "a.yml",
            "config: {model_name: a}\nresults: {x: {acc: 0.5, acc_stderr: 0.1}, y: {acc: 1, acc_stderr: 0}}\n",
            "",
            "1",
            "0.75",
        ),
        ("a.csv", "model,Average,mmlu,arc\na,60,70,50\nb,50,60,40\n", "", "2", "60"),
    ] {
        read(name, text, flags, "leaderboard")
            .has("1", &[("models", models), ("model/a/score", score)]);
    }
    project_with("a.yml", "a: {x: {acc: 0.5}, y: {acc: 1}}\nb: {x: {acc: 0}, y: {acc: 1}}\n")
        .run("new 1 a.yml")
        .cannot_run("usage")
        .says("--set 'model=*' if `x` is one");
}

#[test]
fn a_name_with_marks_is_not_taken_for_the_name_that_it_starts_with() {
    let project =
        project_with("a.csv", "model,accuracy\nheron,0.5\nheron (high),0.75\nheron+ibis,0.25\n");
    scaffold(&project, "a.csv", "leaderboard");
    let cited = |name| format!("{name} has [0.5](fig:1/model/heron/score).");
    project.accepts(&[&cited("heron")]);
    project.refuses("subject-mismatch", &[&cited("heron (high)"), &cited("`heron+ibis`")]);
}

#[test]
fn a_file_for_each_model_takes_as_few_lines_as_one() {
    let project = empty();
    for model in 0..30 {
        project
            .write(&format!("out/m{model}.csv"), format!("id,correct\n1,true\n2,{}\n", model == 7));
    }
    scaffold(&project, "out", "leaderboard").has("1", &[("models", "30"), ("leader", "m7")]);
    assert!(project.read("reports/1/index.md").lines().count() < 25);
}

#[test]
fn folders_name_models_and_their_repeats_or_groups() {
    for (inner, flags, key) in [
        (["seed-1/scores", "seed-2/scores"], "", "run/seed-1"),
        (["run1", "run2"], "", "run/run1"),
        (["math", "code"], "--set file=group --set folders=model", "group/math"),
    ] {
        let project = empty();
        for model in ["heron", "ibis", "kite"] {
            for (path, second) in inner.iter().zip([0, 1]) {
                project.write(
                    &format!("out/{model}/{path}.csv"),
                    format!("id,correct\n1,1\n2,{second}\n"),
                );
            }
        }
        scaffold(&project, &format!("out {flags}"), "leaderboard")
            .has("1/model/kite", &[("score", "0.75"), (&format!("{key}/score"), "0.5")]);
    }
}

#[test]
fn a_record_covers_the_unnamed_column_that_names_its_models() {
    let hashes = ["ibis", "kite"].map(|name| {
        let project = project_with("a.csv", &format!(",accuracy\nheron,0.5\n{name},0.25\n"));
        project.run("new 1 a.csv").passes();
        project.run("publish 1").passes();
        let record = project.read("reports/1/published/v1.0.tsv");
        record.lines().find(|line| line.starts_with("#evidence")).unwrap().to_owned()
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn where_it_cannot_tell_it_lists_the_fields_and_the_flag() {
    for (text, words, flag, expected) in [
        (
            "model,mmlu,arc\na,0.7,0.4\nb,0.6,0.5\n",
            "--set value=FIELD",
            "value=arc",
            ("model/b/score", "0.5"),
        ),
        (
            "model,dev,test\na,48.5,47.7\nb,49.4,47.3\n",
            "--set value=FIELD",
            "value=test",
            ("leader", "a"),
        ),
        (
            "model,tool,grade\nm,a,68.9\nm,b,62.4\n",
            "--set model=FIELD",
            "model=tool",
            ("leader", "a"),
        ),
        ("id,score\nheron-3,0.5\nibis,0.75\n", "a model or a case", "model=id", ("leader", "ibis")),
        (
            "id,answer,passed\n1,w,1\n1,x,0\n2,y,1\n2,z,1\n",
            "run=#",
            "run=#",
            ("model/a/score", "0.75"),
        ),
        (
            "model,metric,value\na,acc,0.7\na,ece,0.1\nb,acc,0.6\nb,ece,0.3\n",
            r#"--set 'records=$[?@["metric"] == "acc"]'"#,
            "records=$[?@[\"metric\"]==\"acc\"]",
            ("model/b/score", "0.6"),
        ),
        (
            "model,task,score\na,x,1\na,x,0\na,y,1\na,y,0.5\n",
            "run=#",
            "run=#",
            ("model/a/score", "0.625"),
        ),
    ] {
        let project = project_with("a.csv", text);
        project.run("new 1 a.csv").cannot_run("usage").says("its fields are `").says(words);
        assert!(tree(project.path("receipts")).is_empty());
        scaffold(&project, &format!("a.csv --set {flag}"), "leaderboard").has("1", &[expected]);
    }
}

#[test]
fn a_guess_hides_no_slip() {
    for (text, place) in [
        ("model,accuracy\na,71\nb,0.65\nc,58\nd,66\n", "3:3"),
        ("model,accuracy,cost\na,0.7,1\nb,0.6,about 2\nc,0.5,3\n", "3:7"),
        ("model,accuracy\na,0.7\nb,0.6\nc,0.5\nAverage,0.6\n", "5:1"),
    ] {
        project_with("a.csv", text)
            .run("new 1 a.csv")
            .fails(&["invalid-evidence"])
            .at(&format!("a.csv:{place}"));
    }
}

#[test]
fn yaml_that_is_broken_or_grows_without_bound_is_refused() {
    let levels = (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9)));
    let bomb = format!("k0: &k0 [1]\n{}", levels.collect::<String>());
    project_with("a.yml", &bomb).run("new 1 a.yml").cannot_run("limit-exceeded");
    project_with("a.yml", "- model: a\n  score: 1\n  score: 2\n")
        .run("new 1 a.yml")
        .cannot_run("invalid-evidence")
        .at("a.yml:3");
}
