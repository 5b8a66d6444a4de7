//! `fig:` links, and what it takes for a figure to agree.

use crate::support::{Project, run_of};

const IMPROVED: &str = "001/tally/improved";
/// +0.055, −0.002, and 0.855 ± 0.01.
const RISE: &str = "001/skill/bravo/case/c1/delta";
const DIP: &str = "001/skill/bravo/case/c2/delta";
const BAND: &str = "001/skill/bravo/case/c1/new";

/// Each text of `right` agrees with the fact, and each of `wrong` does not. `;` parts them.
#[track_caller]
fn quotes(project: &Project, key: &str, right: &str, wrong: &str) {
    let links = |texts: &str| -> Vec<String> {
        texts.split(';').map(|text| format!("It was [{}](fig:{key}).", text.trim())).collect()
    };
    project.accepts(&links(right).iter().map(String::as_str).collect::<Vec<_>>());
    project
        .refuses("figure-mismatch", &links(wrong).iter().map(String::as_str).collect::<Vec<_>>());
}

/// The small project, with a named figure for each number.
fn naming(figures: &[(&str, f64, &str)]) -> Project {
    let project = Project::small();
    let tables = figures.iter().map(|(name, value, unit)| {
        project.write(&format!("receipts/{name}.json"), format!("[{value}]"));
        format!("{{ name = '{name}', file = '{name}.json', path = '$[0]', unit = '{unit}' }},")
    });
    project.edit(
        "reports/001/index.md",
        "rows = 7",
        &format!("figure = [{}]", tables.collect::<String>()),
    );
    project
}

#[test]
fn counts_and_their_denominators_are_exact() {
    let right = "3; three; Three skills; 3 of 7; 3/7; three of the seven; 3 out of 7; 43%; 42.9%";
    let wrong =
        "2; four; 3 of 8; 3/6; 4 of 7; three of the eight; none; both; all; 3.4; -3; 42%; 3 and 4";
    quotes(&Project::small(), IMPROVED, right, wrong);
}

#[test]
fn small_words_are_figures_when_cited() {
    let project = Project::small();
    quotes(&project, "001/tally/regressed", "both; two", "neither; one");
    quotes(
        &project,
        "001/tally/not-measured",
        "none; no skill; zero; none of the seven",
        "one; none of the six",
    );
    quotes(&project, "001/skill/golf/cases/no-separation", "all; both", "none");
}

#[test]
fn a_decimal_agrees_within_half_a_unit_of_its_last_place() {
    let right = "+0.055; 0.055; .055; 0.0550; 0.05; 0.06; 5.5%";
    quotes(
        &Project::small(),
        RISE,
        right,
        "0.054; 0.056; 0.0551; 0.04; 0.07; 0.1; -0.055; 0.55; 55%; $0.055",
    );
}

#[test]
fn the_sign_must_agree_unless_the_key_drops_it() {
    let project = Project::small();
    quotes(&project, DIP, "-0.002; −0.002; –0.002; minus 0.002; −.002", "0.002; +0.002");
    quotes(&project, &format!("{DIP}?abs"), "0.002", "-0.002; +0.002");
}

#[test]
fn a_fact_that_is_not_zero_is_quoted_as_zero_only_at_three_places() {
    let project = naming(&[("tiny", -0.0004, "number")]);
    quotes(&project, "001/figure/tiny", "0.000; −0.000; -0.0004", "0; 0.0; -0.00; +0.000; 0.0000");
}

#[test]
fn bands_and_ranges_have_both_numbers_checked() {
    let right = "0.855; 0.855 ± 0.010; 0.86 +/- 0.01; 0.845 to 0.865; 0.845–0.865; 0.845-0.865";
    let project = Project::small();
    quotes(&project, BAND, right, "0.855 ± 0.020; 0.850 ± 0.010; 0.845 to 0.866; 0.865 to 0.845");
    quotes(&project, &format!("{BAND}/sd"), "0.01", "0.855");
}

#[test]
fn units_and_scales_are_read() {
    let project = naming(&[
        ("many", 47_376.0, "number"),
        ("price", 6.7776, "money"),
        ("ratio", 5.87908, "number"),
        ("wait", 1836.0, "milliseconds"),
    ]);
    quotes(
        &project,
        "001/figure/many",
        "47,376; 47376; 47k; 47.4k; 47 thousand; 47,000+",
        "47,000; 48k; 47; 47M",
    );
    quotes(&project, "001/figure/price", "$6.78; $7; 6.78 dollars", "$6.77; -$6.78; 6.78%");
    quotes(&project, "001/figure/ratio", "5.88x; 5.88×; six times", "5.87x; five times; $5.88");
    quotes(&project, "001/figure/wait", "1,836 ms; 1.8 s; 1.84 seconds", "1.8 ms; 1,836 s");
}

#[test]
fn a_bound_in_the_link_is_checked_as_a_bound() {
    let right =
        "over 2; at least 3; under 4; at most three; more than two; no more than 3; 3 or more";
    quotes(
        &Project::small(),
        IMPROVED,
        right,
        "over 3; at least 4; under 3; at most two; no fewer than 4; exceeding 3",
    );
    quotes(&Project::small(), DIP, "within ±0.01; less than +0.05", "within ±0.001; under 0.05");
}

#[test]
fn dates_verdicts_and_names_are_checked_when_cited() {
    let project = Project::small();
    let right = "2026-01-13; January 13; 13 January 2026; Jan 13th; January 2026";
    quotes(&project, "001/date", right, "2026-01-14; January 12; 13 January 2025; February 2026");
    quotes(
        &project,
        "001/skill/delta/verdict",
        "regressed; a regression; separated",
        "improved; mixed; not regressed; no regression; did not really regress",
    );
    quotes(&project, "001/column/new/model", "heron-3; Heron 3", "Heron 2");
}

#[test]
fn a_label_beside_the_figure_must_be_the_facts() {
    let project = Project::small();
    project.accepts(&[
        "[3 improved](fig:001/tally/improved)",
        "[3](fig:001/tally/improved) of 7 skills improved",
    ]);
    project.refuses(
        "figure-mismatch",
        &[
            "[3 regressed](fig:001/tally/improved)",
            "[3](fig:001/tally/improved) regressed",
            "[three skills](fig:001/tally/improved) were mixed",
            "[3](fig:001/tally/improved) of 8",
            "[3](fig:001/tally/improved) of [14](fig:001/cases)",
            "[3 in 2000](fig:001/tally/improved)",
            "a total of [3](fig:001/tally/improved) regressed",
            "[1](fig:001/tally/mixed) mixed / [3](fig:001/tally/improved) regressed",
            "[3](fig:001/tally/improved) of them have also “regressed”",
            "[3](fig:001/tally/improved) skills that show a regression",
            "[3](fig:001/tally/improved) didn't improve",
            "[3](fig:001/tally/improved) failed to improve",
            "[3 showed no improvement](fig:001/tally/improved)",
            "Regressed: [3](fig:001/tally/improved)",
            "[3](fig:001/tally/improved) agent skills significantly regressed",
            "[3](fig:001/tally/improved) (regressed)",
            "A total of [7](fig:001/rows) regressed.",
            "[Report 002's 3 improved](fig:001/tally/improved)", "Report 002 has [3 improved](fig:001/tally/improved).", "In Report 002, [2 improved](fig:002/tally/improved) and [2 regressed](fig:001/tally/regressed).",
        ],
    );
}

#[test]
fn words_around_a_citation_do_not_swallow_it() {
    let project = Project::small();
    project.accepts(&[
        "In run [3](fig:001/tally/improved) improved.",
        "By July [3](fig:001/tally/improved) improved.",
        "[3](fig:001/tally/improved). That is all.",
        "[3](fig:001/tally/improved) of those that separated",
        "None of these [seven](fig:001/rows) skills were inconclusive, and not all improved.",
        "Not all [seven](fig:001/rows) improved.",
        "Report 002 fell short of the [3 improved](fig:001/tally/improved) before it.",
        "Unlike Report 002, [3](fig:001/tally/improved) improved here.",
        "[6 of 7](fig:001/tally/separated) improved or regressed.",
        "[One](fig:001/tally/no-separation) skill was not separated.",
        "[no regressions](fig:001/skill/alpha/cases/regressed)",
        "move[-0.002](fig:001/skill/bravo/case/c2/delta)",
    ]);
    project.refuses("figure-mismatch", &["move[-0.055](fig:001/skill/bravo/case/c1/delta)"]);
    let pair = "[Two](fig:001/tally/regressed) of our [seven](fig:001/rows) skills regressed.";
    assert_eq!(project.check(pair).passes().figures(), [2, 0, 0]);
    let list = "Improved: [3](fig:001/tally/improved)  \nRegressed: [2](fig:001/tally/regressed)";
    assert_eq!(project.check(list).passes().figures(), [2, 0, 0]);
}

#[test]
fn a_denominator_may_be_that_of_the_class() {
    let project = Project::example();
    quotes(
        &project,
        "004/tally/priced",
        "6 of 15; 6 of the 9; 6 of 9 cleared; 6 of the 9 that cleared",
        "6 of 10; 6 of the 15 that cleared",
    );
}

#[test]
fn rounding_across_the_floor_fails() {
    let project = Project::small();
    let outcome =
        project.judges("md", &["floor-rounding"], &["[0.05](fig:001/skill/golf/case/c1/delta)"]);
    outcome.fails(&["floor-rounding"]);
    project.accepts(&["[0.046](fig:001/skill/golf/case/c1/delta)"]);
}

#[test]
fn an_ambiguous_number_is_named_as_such() {
    let text = format!("[0,055](fig:{RISE})");
    let project = Project::small();
    project.check(&text).fails(&["ambiguous-figure"]).says("write decimals with a point");
    for text in ["—0.055", "- 0.055", "0.055 euros"] {
        project.check(&format!("[{text}](fig:{RISE})")).fails(&["ambiguous-figure"]);
    }
}

#[test]
fn a_receipt_is_cited_by_its_hash_without_a_report() {
    let project = Project::new();
    let hash = project.receipt("a.json", &run_of("alpha", "heron-2", &[(0.5, 0.8)]));
    quotes(&project, &format!("r/{}/lift", &hash[..8]), "+0.300", "+0.301");
    quotes(&project, &format!("r/{hash}/case/c1/baseline"), "0.50 ± 0.01", "0.80");
    project
        .check(&format!("[0.3](fig:r/{}/lift)", &hash[..7]))
        .fails(&["unknown-fact"])
        .says("at least 8");
}

#[test]
fn a_mistyped_citation_is_an_error_with_help() {
    let project = Project::small();
    project
        .check("[3](fig:001/taly/improved)")
        .fails(&["unknown-fact"])
        .says("`001/tally/improved`");
    project.refuses(
        "invalid-citation",
        &[
            "[some](fig:001/tally/improved)",
            "[300 s](fig:none)",
            "[3](fig:001/tally/improved?round)",
        ],
    );
}

#[test]
fn a_source_or_a_reason_attributes_a_figure() {
    let project = Project::small();
    let text = "[47,000+ skills](https://example.com/a), [300 s](fig:none \"policy\"), [12](https://example.org/r/)";
    assert_eq!(project.check(text).fails(&["unchecked-figure"]).figures(), [0, 2, 1]);
}

#[test]
fn a_loose_number_fails_and_is_offered_its_key() {
    let project = Project::small();
    project.essay("Report #001 moved by +0.055.");
    let outcome = project.run("check").says("it could be 001/skill/bravo/case/c1/delta");
    assert_eq!(outcome.figures(), [0, 0, 1]);
    outcome.fails(&["unchecked-figure"]).at("reports/essays/a.md:4:22");
}

#[test]
fn what_only_looks_like_a_number_is_no_figure() {
    let project = Project::small();
    project.configure("names = [\"GPT-5.6\"]");
    let texts = [
        "On 2026-07-28, on July 28 and in 2025.",
        "With v1.2, 2.1.280 and version 3.",
        "Heron 3, heron-2, Heron-3 and GPT 5.6 answered.",
        "Report #001, Report 002, #001, issue #123, run 2 and runs 1 to 3.",
        "Receipt 7d940158 has `0.5`.\n\n```\n12\n```",
        "1. first\n2. second",
        "One might think so.",
        "Report 1 compares things. Run 2 differs. The slip was in run 2, in the run 2 receipt.",
        "It shows that runs 1 and 3 improved, and that run 2 failed. This is version 2 of it.",
        "From 2024 to 2026.",
        "July 28–30, 2026, 28–30 July, Sept. 21, Q3 2026, in 2025 and 2026 (Lee et al., 2024).",
        "See Fig. 2, v1.2.3-rc.1 and the version 1.2 notes.",
    ];
    assert_eq!(project.judges("md", &[], &texts).figures(), [0; 3]);
    project.refuses(
        "unchecked-figure",
        &[
            "Two were.",
            "Heron 4 answered.",
            "It fell—12 times.",
            "Up 90%.",
            "In each run 12 of them failed.",
            "In the most recent run 7 improved.",
            "We had to run 40 prompts.",
            "Tests run 40 at a time.",
            "The old version 0.82.",
            "One in 2000 did.",
            "By March 12 skills fell.",
            "It ended in May. 12 fell.",
            "See https://example.com—500 did.",
        ],
    );
}
