//! What people write about their own models, arms and metrics, where a near miss must not pass.

use super::grammar::{leaderboard, tells_apart};
use crate::support::Project;

fn project(kind: &str, table: &str, settings: &str) -> Project {
    let project = Project::new();
    project.write("receipts/s.csv", table);
    project.report("1", kind, settings, &[]);
    project
}

/// Each text is reported, and none is called false.
#[track_caller]
fn only_reports(project: &Project, texts: &[&str]) {
    for text in texts {
        let outcome = project.check(text);
        let codes = Vec::from_iter(outcome.diagnostics().iter().map(|it| it["code"].clone()));
        let is_doubt = |it: &_| it == "unchecked-figure" || it == "unread-claim";
        assert!(!codes.is_empty() && codes.iter().all(is_doubt), "{text}: {codes:?}");
    }
}

#[test]
fn shares_groups_and_multiples() {
    tells_apart(
        &leaderboard(),
        "1",
        &[
            ("Wren 1 scores 75.0.", "Wren 1 scores 79.0."),
            ("Wren 1 solves 75% of the tasks.", "Wren 1 solves 79% of the tasks."),
            ("wren-1-20260101 scores 0.75.", "wren-1-20260101 scores 0.79."),
            ("Wren 1 beats Lark 1 in every category.", "Wren 1 beats Kite 1 in every category."),
            (
                "Kite 1 comes second with a score of 0.65.",
                "Kite 1 comes third with a score of 0.65.",
            ),
            ("Wren 1 costs twice as much as Kite 1.", "Kite 1 costs twice as much as Wren 1."),
            ("Lark 1 is twice as cheap as Kite 1.", "Kite 1 is twice as cheap as Lark 1."),
            (
                "Wren 1 beats Kite 1 on algebra (85% vs 45%).",
                "Wren 1 beats Kite 1 on poetry (85% vs 45%).",
            ),
            (
                "Wren 1 scores [0.85](fig:1/model/wren-1/group/algebra/score) on algebra.",
                "Wren 1 scores [0.75](fig:1/model/wren-1/score) on algebra.",
            ),
            (
                "Wren 1 scores [0.75](fig:1/model/wren-1/score).",
                "Wren 1 Mini scores [0.75](fig:1/model/wren-1/score).",
            ),
            (
                "Wren 1 has an accuracy of [75%](fig:1/model/wren-1/score).",
                "Wren 1 has an error rate of [75%](fig:1/model/wren-1/score).",
            ),
        ],
    );
}

#[test]
fn another_model_or_statistic_is_neither_checked_nor_called_false() {
    only_reports(
        &leaderboard(),
        &[
            "Wren 1 Mini scores 0.75.",
            "Wren 1 + Heron scores 0.75.",
            "Wren 1's median score is 0.75.",
            "Wren 1 has a total cost of $1.60.",
            "Wren 1 is the best model on every metric.",
            "Kite 1 trails the leader.",
            "Tuning Kite 1 raises its score from 0.65 to 0.75.",
            "| Model | Score |\n|-|-|\n| Wren 1 | 0.75 ± 0.13 |",
        ],
    );
    leaderboard().check("Wren 1 scores 0.79 ± 0.13.").says("is 0.75, not 0.79");
}

#[test]
fn benchmarks_of_aggregates_go_by_their_names() {
    let table = "model,bench,score\nwren-1,QUIZ,88.7\nwren-1,SUMS8K,92.1\n\
        kite-1,QUIZ,81.2\nkite-1,SUMS8K,96.4\n";
    let settings = "[[column]]\nname = 's'\nfiles = 's.csv'\n\
        scores = { model = 'model', group = 'bench', value = 'score', unit = 'percent' }";
    let row = |headers| format!("| Model | {headers} |\n|-|-|-|\n| Wren 1 | 88.7 | 92.1 |");
    let project = project("leaderboard", table, settings);
    tells_apart(&project, "1", &[("Wren 1 scores 88.7% on QUIZ.", "Wren 1 scores 87.7% on QUIZ.")]);
    assert_eq!(project.check(&row("QUIZ | SUMS8K")).passes().figures(), [2, 0, 0]);
    project.check(&row("SUMS8K | QUIZ")).fails(&["figure-mismatch"; 2]);
}

#[test]
fn the_first_place_is_the_lowest_where_lower_is_better() {
    let table = "model,wer\nwren-1,0.08\nkite-1,0.12\nlark-1,0.27\n";
    let settings = "[[column]]\nname = 's'\nfiles = 's.csv'\n\
        scores = { model = 'model', value = 'wer', better = 'lower' }";
    let project = project("leaderboard", table, settings);
    tells_apart(
        &project,
        "1",
        &[
            ("Wren 1 ranks first on WER.", "Lark 1 ranks first on WER."),
            ("Lark 1 ranks last on WER.", "Wren 1 ranks last on WER."),
            ("Lark 1 has the highest WER.", "Wren 1 has the highest WER."),
        ],
    );
    only_reports(&project, &["Wren 1 has an accuracy of 8%.", "Wren 1 has an accuracy of 92%."]);
}

/// From `terse` to `rag`, two questions rise and one falls: the means are 0.4 and 0.6.
#[test]
fn either_arm_can_be_the_subject() {
    let table = "case,arm,score,tokens\nq1,terse,0.2,100\nq1,rag,0.6,300\nq2,terse,0.4,110\n\
        q2,rag,0.7,330\nq3,terse,0.6,120\nq3,rag,0.5,360\n";
    let settings = "skill = 'prompts'\narms = ['terse', 'rag']\n\
        [[column]]\nname = 's'\nfiles = 's.csv'\n\
        scores = { case = 'case', arm = 'arm', value = 'score' }\n\
        [[metric]]\nname = 'tokens'\nvalue = 'tokens'";
    let project = project("paired", table, settings);
    let sides = |headers| format!("| Metric | {headers} |\n|-|-|-|\n| Accuracy | 40% | 60% |");
    tells_apart(
        &project,
        "1",
        &[
            ("terse is 20 points worse.", "terse is 20 points better."),
            ("RAG raises the score to 0.6.", "RAG cuts the score to 0.6."),
            ("Two questions improved.", "Every question improved."),
            ("That is a 50% relative improvement.", "That is a 30% relative improvement."),
            ("RAG uses 330 tokens.", "RAG uses 340 tokens."),
            (&sides("Before | After"), &sides("Before | After").replace("60%", "67%")),
        ],
    );
    only_reports(&project, &["The score fell from 0.4 to 0.6.", "In Report 1, 2 improved."]);
}

#[test]
fn a_measure_in_the_lead_in_is_not_what_a_verb_compares() {
    let text = |a, b| format!("Despite its price tag, {a} outscores {b}.");
    tells_apart(&leaderboard(), "1", &[(&text("Kite 1", "Lark 1"), &text("Lark 1", "Kite 1"))]);
}

#[test]
fn a_claim_of_too_many_things_is_left_unread() {
    let names = |stem: &str| Vec::from_iter((1..=21).map(|n| format!("{stem}-{n}")));
    let (models, groups) = (names("wren"), names("topic"));
    let mut table = "model,task,topic,score\n".to_owned();
    for (case, group) in groups.iter().enumerate() {
        table += &format!("lark-1,t{case},{group},0.5\n");
        for model in &models {
            // The one pair of which the claim is false comes last.
            let score = if model == "wren-21" && case == 20 { 0.1 } else { 0.9 };
            table += &format!("{model},t{case},{group},{score}\n");
        }
    }
    let settings = "[[column]]\nname = 's'\nfiles = 's.csv'\n\
        scores = { model = 'model', case = 'task', group = 'topic', value = 'score' }";
    let text = format!("On {}, {} beat lark-1.", groups.join(", "), models.join(", "));
    let project = project("leaderboard", &table, settings);
    project.write("note.md", text);
    project.say("check note.md").says("too many");
}

#[test]
fn only_a_whole_name_is_one() {
    let project = leaderboard();
    project.judges("md", &[], &["Wren 1 scored [0.75](fig:1/model/wren-1/score) with `--price`."]);
    only_reports(&Project::small(), &["In Report 001, alphaé has a lift of +0.35 on Heron 3."]);
}

#[test]
fn cited_names_go_with_their_reports_in_order() {
    let text = |a, b| format!("Reports 001 and 007 used {a} and {b}, respectively.");
    let (first, second) = ("[Wren 1](fig:001/judge)", "[Wren 2](fig:007/judge)");
    let project = Project::example();
    project.judges("md", &[], &[&text(first, second)]);
    project.check(&text(second, first)).fails(&["subject-mismatch"; 2]);
}
