//! Whether some words that nothing has checked may make a claim, and so must be reported.

use foldhash::HashSet;

use super::pass::{Use, Work};
use crate::fact::Name;
use crate::prose::extract::Role;
use crate::prose::findings::{Figure, Standing};
use crate::prose::grammar::Reading;
use crate::prose::resolve::Reach;
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Kind, Said, Spot, Unit};
use crate::term::Word;
use crate::text::segment;

/// The form of expression that a claim of some kind has.
pub fn likely(own: Spot) -> &'static str {
    match own.letter {
        VERDICT => "KEY=VERDICT",
        SUPERLATIVE => "top(PATTERN,NAME)",
        ONLY | EXCEPT => "only(PATTERN=VERDICT,NAME)",
        QUANTIFIER => "PATTERN=VERDICT",
        _ => "more(KEY,KEY)",
    }
}

/// Whether a term is a verdict beside the name of something measured, and no everyday word.
pub fn is_verdict(work: &Work, own: Spot, reading: Option<&Reading>) -> bool {
    let is_meant = reading.is_some_and(|it| !it.meanings.is_empty());
    let names = if is_meant { own.sentence() } else { own.clause() };
    own.letter == VERDICT
        && !own.has(Word::EverydayLabel)
        && (names.has_name() || is_of_row(work, own))
}

/// Whether a term is in a table, and its headers name something that is measured.
fn is_of_row(work: &Work, own: Spot) -> bool {
    let is_named = |it| work.scene.around(own).is_within(it, Reach::Header);
    matches!(own.passage.block.role, Role::Cell(_))
        && [Facet::Skill, Facet::Model, Facet::Case].map(is_named).contains(&true)
}

fn is_text(work: &Work) -> bool {
    matches!(work.passage.block.role, Role::Text | Role::Item(_))
}

fn is_result(it: Spot) -> bool {
    matches!(it.letter, MEASURE | VERDICT)
        || it.has_any(&[Word::Skills, Word::Cases, Word::Models, Word::Runs, Word::Rows])
}

/// Whether a term's clause speaks of every skill, case or the like.
fn is_of_every(own: Spot) -> bool {
    own.clause().any(|it| it.has(Word::Every) && it.clause().after().take(2).any(is_result))
}

/// Whether a term is a verdict, a comparison or a quantifier beside the name of something measured.
pub fn is_claim(work: &Work, own: Spot, reading: Option<&Reading>) -> bool {
    // "#1", "1st", "the leanest".
    let is_place = own.text().starts_with(|c: char| c == '#' || c.is_ascii_digit())
        || (own.text().ends_with("est") && own.prev().has(Word::Determiner));
    let is_claiming = match own.letter {
        _ if reading.is_some() || own.has(Word::Level) => true,
        SILENT if own.is(&[">", "<"]) => own.prev().is_measured() && own.next().is_measured(),
        SILENT => own.has_any(&[Word::Beats, Word::LosesTo]) && own.back().is_measured(),
        UNKNOWN => is_place && own.clause().has_name(),
        QUANTIFIER if own.has_any(&[Word::Single, Word::Several]) => false,
        QUANTIFIER => is_result(own.next()) || (own.is_tied() && own.has(Word::Every)),
        // "Alpha lost its lift."
        NEGATION => own.back().is_measured() && own.text().ends_with(" its"),
        letter => !matches!(letter, NAME | NOUN | MEASURE | NUMBER | AS | COLON),
    };
    if !is_claiming || own.is_asked() {
        return false;
    }
    let near = |wanted: &dyn Fn(Spot) -> bool| own.clause().any(|it| it.at != own.at && wanted(it));
    let (around, is_of_report) = (work.scene.around(own), own.sentence().names(Facet::Report));
    let is_meant = reading.is_some_and(|it| !it.meanings.is_empty());
    let is_everyday = own.letter != VERDICT || own.has(Word::EverydayLabel);
    let (is_level, is_cited) = (own.has(Word::Level), near(&|it| it.link.is_some()));
    // A word of degree most likely speaks of the figure beside it, or of the thing after it.
    let has_figure = match is_level {
        true => is_cited && own.sentence().names(Facet::Skill),
        false => is_cited || near(&|it| it.is_size()),
    };
    // "Alpha is the best performer" says it of alpha.
    let is_said = (own.back().has(Word::Linking) && own.clause().before().has_name())
        || (own.letter == DIRECTION && own.prev().is_measured());
    let is_adjective =
        own.next().letter == UNKNOWN && reading.is_none() && own.letter != QUANTIFIER && !is_said;
    let is_explained = is_everyday && (has_figure || is_adjective) && own.letter != EXCEPT;
    // An everyday word needs a name in its own clause, or else more to show that it is of a result.
    let has_name = own.sentence().has_name() || !work.scene.members.is_empty();
    let is_of_result = reading.is_some()
        || is_level
        || own.letter == THAN
        || own
            .clause()
            .any(|it| it.letter == MEASURE || (it.letter == COMPARATIVE && it.says_measure()));
    let is_headed = around.is_within(Facet::Report, Reach::Heading);
    let is_beside = match is_everyday {
        true if near(&|it| it.is_measured() || (is_level && it.letter == MEASURE)) => true,
        true if own.letter == QUANTIFIER && reading.is_none() => false,
        true => is_of_result && (has_name || is_of_report || (is_headed && is_of_every(own))),
        false => has_name || is_of_report || is_headed,
    };
    is_meant || (!is_explained && (is_of_row(work, own) || is_beside))
}

/// A word that says something of a name, in a paragraph's last sentence, if none of that was read.
pub fn unknown_claim<'p, 'a>(work: &Work<'p, 'a>) -> Option<Spot<'p, 'a>> {
    let (last, is_listed) = (work.passage.all().next_back()?, !work.scene.members.is_empty());
    let is_idle = |it: Spot| {
        !work.taken[it.at]
            && work.uses[it.tokens.start] == Use::Free
            && !work.linked[it.tokens.start]
    };
    let is_open = is_text(work) && (is_listed || !last.is(&[":", "?"]));
    (is_open && last.sentence().all(is_idle)).then_some(())?;
    let report = work.scene.query(last).reach(Facet::Report);
    let is_of_report = report.is_some_and(|it| it <= Reach::Earlier);
    // With no report named, an unknown word must stand between two names.
    let names = last
        .sentence()
        .filter(|it| (it.is_measured() || it.names(Facet::Metric)) && it.list.0 == 0)
        .count();
    let names = names + usize::from(is_listed);
    let is_named = names > usize::from(!is_of_report);
    // "Which regressed? Alpha and bravo."
    let first = work.passage.at(last.sentence.start);
    let is_answer = first.prev().is(&["?"]) || first.is(&["they", "these", "those", "that"]);
    last.sentence().find(|word| match (word.letter, word.passage.tokens.kind(word.tokens.start)) {
        (NUMBER, _) if word.is_in(Unit::Times) => is_of_report,
        (UNKNOWN | NUMBER, _) | (SILENT, Some(Kind::Version(_) | Kind::Date(_))) => is_named,
        (QUANTIFIER, _) if report == Some(Reach::Heading) && is_of_every(*word) => true,
        (NAME, _) => is_named && is_answer,
        (SILENT | NOUN | COLON | AS, _) => false,
        (MEASURE, _) => names > 0,
        _ => {
            names > 0
                || (is_of_report
                    && word.sentence().any(|it| is_result(it) || it.names(Facet::Report)))
        }
    })
}

/// A report, skill, case, run or ranked model that a checked sentence names, and that no figure of its
/// paragraph is about. Something is said of it, which was not read.
pub fn unused_name<'p, 'a>(work: &Work<'p, 'a>, figures: &[Figure]) -> Option<Spot<'p, 'a>> {
    let block = work.passage.block;
    let start = block.span(0..block.text.len()).start;
    let keys = figures.iter().rev().take_while(|it| it.span.start >= start).filter_map(|it| {
        if let Standing::Checked { key, .. } = &it.standing { Some(key) } else { None }
    });
    let used = HashSet::from_iter(keys.flat_map(|key| key.split(|c| "/,(){}=@".contains(c))));
    let is_used = |name: &Name| used.contains(&*segment(name));
    let is_unused = |it: &Spot| match &it.said {
        _ if it.is_aside || it.link.is_some() => false,
        Some(Said::Skill(names)) => !names.iter().any(is_used),
        Some(Said::Model(names)) if used.contains("model") && !used.contains("*") => {
            !names.iter().any(is_used)
        }
        Some(Said::Case(Some(name))) => !is_used(name) && !used.contains("expectation"),
        Some(Said::Run(run)) if it.text().to_lowercase().contains("run") => {
            ![format!("run-{run}"), run.to_string()].iter().any(|it| used.contains(&**it))
        }
        Some(Said::Report(id)) if it.follows(&["in"]) => !used.contains(&**id),
        _ => false,
    };
    // The names around a citation are held against its fact.
    let is_read = |it: &Spot| {
        it.sentence().any(|it| work.taken[it.at]) && it.sentence().all(|it| it.link.is_none())
    };
    work.passage.all().filter(|_| is_text(work) && !used.is_empty()).filter(is_unused).find(is_read)
}
