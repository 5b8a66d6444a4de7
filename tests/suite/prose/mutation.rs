//! Changes every checked figure of a project, one at a time, and expects each change to be caught.
//!
//! The figures are found here by patterns of this test's own, and their number is compared with the
//! number that driftpress says it checked.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use simulator::Noise;

use crate::support::{Project, tree};

const WORDS: [&str; 21] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen", "twenty",
];

const LABELS: &str = "improved|regressed|regresses|mixed|no separation|no effect|durable|\
    substrate-dependent|tier-dependent|cleared|carry a price|report a saving|priced|saving|driver-only|\
    not measured|measured|refused|separated upward|separated downward|separated|a separation|passed|failed|\
    not enough draws|clearly helped|no clear difference|no clear change|too few answers|inconclusive|resists drift";

fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace(' ', r"\s+")).unwrap()
}

static CITATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([^\]]+)\]\(fig:([^)\s]+)[^)]*\)"));
static TALLY: LazyLock<Regex> = LazyLock::new(|| {
    let link = "(?:(?:with|is|are|was|were|had|showed|show) )?";
    pattern(&format!(r"(?:^|[\s(*])((?:0|[1-9]\d*)(?: of (?:the )?\d+)?) {link}({LABELS})"))
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i)([-+−]?)\$?(\d(?:[\d,.]*\d)?)|\b({}|none|neither|both|all|no)\b",
        WORDS.join("|")
    ))
});

/// A checked figure: its text, its key if it is cited, and its label if it is not.
struct Figure {
    text: Range<usize>,
    key: Option<String>,
    label: Option<Range<usize>>,
}

/// A test's words are free, so no change to them need fail.
fn is_of_a_value(key: &str) -> bool {
    key != "none" && !key.contains(['(', '='])
}

fn figures_in(page: &str) -> Vec<Figure> {
    let links: Vec<_> = CITATION.captures_iter(page).collect();
    let cited = links.iter().filter(|link| is_of_a_value(&link[2])).map(|link| Figure {
        text: link.get(1).unwrap().range(),
        key: Some(link[2].to_owned()),
        label: None,
    });
    let is_free = |at: usize| !links.iter().any(|link| link.get(0).unwrap().range().contains(&at));
    let unmarked = TALLY.captures_iter(page).filter_map(|tally| {
        let [text, label] = [1, 2].map(|group| tally.get(group).unwrap().range());
        is_free(text.start).then_some(Figure { text, key: None, label: Some(label) })
    });
    cited.chain(unmarked).collect()
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> String {
    format!("{}{new}{}", &text[..range.start], &text[range.end..])
}

/// A figure's text with one number a unit up, a unit down or of the other sign; or another verdict.
fn changes(text: &str) -> Vec<String> {
    let mut changed = Vec::new();
    let verdict = pattern(&format!("(?i){LABELS}|helps|hurts|flat"));
    let in_label = |at: usize| verdict.find_iter(text).any(|label| label.range().contains(&at));
    for found in NUMBER.captures_iter(text).filter(|found| !in_label(found.get(0).unwrap().start()))
    {
        if let Some(digits) = found.get(2) {
            let places = digits.as_str().split_once('.').map_or(0, |(_, fraction)| fraction.len());
            let Ok(x) = digits.as_str().replace(',', "").parse::<f64>() else {
                // A version, such as a runner's.
                changed.push(replaced(text, digits.range(), &format!("{}1", digits.as_str())));
                continue;
            };
            let unit = 0.1f64.powi(places as i32);
            for near in [x + unit, x - unit].into_iter().filter(|near| *near > -unit / 2.0) {
                let (near, width) =
                    (near.abs(), digits.len() * usize::from(digits.as_str().starts_with('0')));
                changed.push(replaced(text, digits.range(), &format!("{near:0width$.places$}")));
            }
            let sign = found.get(1).unwrap();
            let is_name = text.starts_with(char::is_uppercase);
            if x != 0.0 && !is_name && (sign.start() == 0 || text[..sign.start()].ends_with(' ')) {
                changed.push(replaced(
                    text,
                    sign.range(),
                    if matches!(sign.as_str(), "" | "+") { "−" } else { "" },
                ));
            }
        } else if !pattern(r"(?i)^all \w").is_match(&text[found.get(0).unwrap().start()..]) {
            let word = found.get(3).unwrap();
            let others =
                match WORDS.iter().position(|known| known.eq_ignore_ascii_case(word.as_str())) {
                    Some(n) => [n.wrapping_sub(1), n + 1]
                        .iter()
                        .filter_map(|n| WORDS.get(*n).copied())
                        .collect(),
                    None => vec!["one"],
                };
            changed.extend(others.iter().map(|other| replaced(text, word.range(), other)));
        }
    }
    if let Some(label) = verdict.find(text).filter(|_| changed.is_empty()) {
        changed.push(replaced(
            text,
            label.range(),
            if label.as_str() == "mixed" { "improved" } else { "mixed" },
        ));
    }
    assert!(!changed.is_empty(), "no way to change {text:?}");
    changed
}

/// Whether a changed text is the other neighbour of a fact that lies exactly between two.
fn is_tie(project: &Project, key: &str, text: &str) -> bool {
    let facts = project.run(&format!("explain {key}")).json["facts"].clone();
    let fact = facts.as_object().unwrap().values().next().unwrap();
    NUMBER.captures_iter(text).filter_map(|found| found.get(2)).any(|digits| {
        let places = digits.as_str().split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let (written, half) =
            (digits.as_str().parse().unwrap_or(f64::NAN), 0.5 * 0.1f64.powi(places as i32));
        let values = ["value", "sd", "min", "max"].map(|part| fact[part].as_f64());
        values.iter().flatten().any(|x| ((x.abs() - written).abs() - half).abs() < 1e-12)
    })
}

struct Page {
    path: String,
    text: String,
    /// The options under which a copy of the page means the same.
    options: String,
}

fn pages(project: &Project) -> Vec<Page> {
    let mut pages = Vec::new();
    for (path, bytes) in tree(project.path("reports")) {
        if path.ends_with(".md") && !path.contains("/published/") {
            let id = path.strip_suffix("/index.md").filter(|id| *id != "pages");
            let options = id.map(|id| format!("--report {id}")).unwrap_or_default();
            pages.push(Page { path, text: String::from_utf8(bytes).unwrap(), options });
        }
    }
    pages
}

/// The places among `mutants` of those that get no error.
///
/// An unchanged copy of the page is checked beside them, and must get no error. Otherwise every
/// mutant would count as caught, whatever was changed in it.
fn survivors(project: &Project, page: &Page, mutants: &[&str]) -> Vec<usize> {
    let folder = tempfile::TempDir::with_prefix_in("mutants", project.path("")).unwrap();
    let folder = folder.path().file_name().unwrap().to_str().unwrap();
    let (control, name) = (format!("{folder}/control.md"), |place| format!("{folder}/{place}.md"));
    project.write(&control, &page.text);
    for (place, text) in mutants.iter().enumerate() {
        project.write(&name(place), text);
    }
    let outcome = project.run(&format!("check --strict {} {folder}", page.options));
    let mut caught = HashSet::new();
    for error in outcome.errors() {
        assert_ne!(error["file"], control, "{} fails unchanged: {error}", page.path);
        caught.insert(error["file"].as_str().unwrap());
    }
    (0..mutants.len()).filter(|&place| !caught.contains(&*name(place))).collect()
}

pub fn every_changed_figure_is_caught(project: &Project) {
    let (mut figures, mut made, mut missed) = (0, 0, Vec::new());
    for original in pages(project) {
        let page = &original.text;
        let (found, mut mutants) = (figures_in(page), Vec::new());
        for figure in &found {
            let changed = changes(&page[figure.text.clone()]).into_iter();
            mutants.extend(
                changed.map(|text| (replaced(page, figure.text.clone(), &text), figure, text)),
            );
        }
        for [a, b] in found.array_windows() {
            let (Some(first), Some(second)) = (a.label.clone(), b.label.clone()) else { continue };
            let differ = page[a.text.clone()] != page[b.text.clone()]
                && page[first.clone()] != page[second.clone()];
            if differ && b.text.start - first.end < 20 {
                let swapped = replaced(page, second.clone(), &page[first.clone()]);
                mutants.push((
                    replaced(&swapped, first, &page[second]),
                    a,
                    "labels swapped".to_owned(),
                ));
            }
        }
        (figures, made) = (figures + found.len(), made + mutants.len());
        let texts: Vec<&str> = mutants.iter().map(|(text, ..)| text.as_str()).collect();
        for (_, figure, text) in
            survivors(project, &original, &texts).iter().map(|&place| &mutants[place])
        {
            // "The fall is 0.7" is as true as "the fall is −0.7".
            let is_same_fall = page[..figure.text.start].ends_with("fall is\n[")
                && page[figure.text.clone()].strip_prefix('−') == Some(text);
            // "Heron −3" is still the name `heron-3`.
            let is_same_name = figure.key.as_ref().is_some_and(|key| key.ends_with("/judge"))
                && text.replace('−', "") == page[figure.text.clone()];
            let is_same = is_same_fall || is_same_name;
            if !is_same && !figure.key.as_ref().is_some_and(|key| is_tie(project, key, text)) {
                missed.push(format!(
                    "{}: {:?} as {text:?}",
                    original.path,
                    &page[figure.text.clone()]
                ));
            }
        }
    }
    println!("{made} mutants of {figures} figures");
    assert_eq!(missed, [""; 0]);
    // The patterns here do not find claims in words, of which a project has a few.
    let checked = project.run("check").passes().figures()[0];
    assert!(figures <= checked && 100 * figures >= 90 * checked, "{figures} of {checked}");
}

pub fn every_inserted_number_is_reported(project: &Project) {
    let (noise, gap) = (&mut Noise::new("insertions"), Regex::new(r"[a-z,.] [a-zA-Z]").unwrap());
    // Not in markup or attributed text, nor after a word that makes a number a name.
    let closed = pattern(
        r#"\[[^\]]*\]\((?:fig:none|http)[^)]*\)|\]\([^)]*\)|`[^`]*`|(?i:runs?|reports?|version|amendment|expectation|schema)\s"#,
    );
    for original in pages(project) {
        let page = &original.text;
        let body = page.rfind("+++").unwrap();
        let is_open = |at: &usize| {
            *at > body && !closed.find_iter(page).any(|part| part.range().contains(at))
        };
        let places: Vec<usize> =
            gap.find_iter(page).map(|gap| gap.start() + 1).filter(is_open).collect();
        let mutants: Vec<String> = (0..40)
            .map(|round| {
                let half = places.len() as f64 / 2.0;
                let (at, n) =
                    (places[noise.around(half, half) as usize], noise.around(500.0, 400.0));
                let number = [
                    format!("{n:.0}"),
                    format!("{:.3}", n / 1e3),
                    format!("{n:.0}%"),
                    "forty".into(),
                ];
                replaced(page, at..at, &format!(" {}", number[round % 4]))
            })
            .collect();
        let texts: Vec<&str> = mutants.iter().map(String::as_str).collect();
        let missed = survivors(project, &original, &texts);
        assert!(missed.is_empty(), "{}", texts[missed[0]]);
    }
}

#[test]
fn in_the_example_every_changed_figure_is_caught() {
    every_changed_figure_is_caught(&Project::example());
}

#[test]
fn in_the_example_every_inserted_number_is_reported() {
    every_inserted_number_is_reported(&Project::example());
}
