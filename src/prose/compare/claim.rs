//! Whether some words that nothing has checked may make a claim, and so must be reported.

use foldhash::HashSet;

use super::pass::{Use, Work};
use crate::prose::extract::Role;
use crate::prose::findings::{Figure, Standing};
use crate::prose::grammar::Reading;
use crate::prose::resolve::Reach;
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Kind, Numeral, Said, Spot, Unit};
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
    let mut names = if is_meant { own.sentence() } else { own.clause() };
    let is_cell = matches!(own.passage.block.role, Role::Cell(_));
    let is_beside = names.any(|it| it.is_measured())
        || (is_cell && work.scene.around(own).is_within(Facet::Skill, Reach::Header));
    own.letter == VERDICT && !own.has(Word::EverydayLabel) && is_beside
}

fn is_text(work: &Work) -> bool {
    matches!(work.passage.block.role, Role::Text | Role::Item(_))
}

fn is_quantity(it: Spot) -> bool {
    it.letter == MEASURE || (it.has(Word::Change) && it.prev().has(Word::Definite))
}

fn is_result(it: Spot) -> bool {
    matches!(it.letter, MEASURE | VERDICT)
        || it.has_any(&[Word::Skills, Word::Cases, Word::Models, Word::Runs, Word::Rows])
}

/// Whether a term is a verdict, a comparison or a quantifier beside the name of something measured.
pub fn is_claim(work: &Work, own: Spot, reading: Option<&Reading>) -> bool {
    let seems_false = reading.is_some_and(|it| it.seems_false);
    // "Alpha trails the leader."
    let is_between = || {
        own.clause().before().any(|it| it.is_measured())
            && own.clause().after().any(|it| it.is_measured() || it.has(Word::Elsewhere))
            && !own.clause().any(|it| work.taken[it.at])
    };
    if (seems_false && !own.is_asked() && !own.clause().has(Word::Supposing))
        || (own.has_any(&[Word::Beats, Word::LosesTo]) && own.letter == SILENT && is_between())
    {
        return true;
    }
    let is_level = own.has(Word::Level);
    let is_plain = matches!(own.letter, SILENT | NAME | NOUN | NEGATION)
        || (own.letter == UNKNOWN && own.text().starts_with(char::is_alphabetic));
    if is_plain && reading.is_none() && !is_level {
        return false;
    }
    let (was_tried, is_meant) =
        (reading.is_some(), reading.is_some_and(|it| !it.meanings.is_empty()));
    let near = |wanted: &dyn Fn(Spot) -> bool| own.clause().any(|it| it.at != own.at && wanted(it));
    let holds = |letters: &[Letter]| near(&|it| letters.contains(&it.letter));
    let (is_named, role) = (own.sentence().any(|it| it.is_measured()), own.passage.block.role);
    let is_figure = |it: Spot| {
        it.is_number()
            && !(it.is_count() && work.taken[it.at] && it.link.is_none())
            && own.passage.tokens.number(it.tokens.end - 1).is_none_or(Numeral::is_figure)
    };
    let (is_free, is_adjective) =
        (!near(&|it| is_figure(it) || it.link.is_some()), own.next().letter == UNKNOWN);
    let is_of_row = near(&|it| {
        [Facet::Skill, Facet::Case, Facet::Group].iter().any(|facet| it.names(*facet))
            || it.has(Word::Scenarios)
    }) || (is_named && own.is_relative());
    let is_under = |facets: &[Facet], reach| {
        facets.iter().any(|it| work.scene.around(own).is_within(*it, reach))
    };
    let is_cell_of_row = matches!(role, Role::Cell(_))
        && is_under(&[Facet::Skill, Facet::Model, Facet::Case], Reach::Header);
    let is_of_model = own.sentence().names(Facet::Model) && !own.sentence().names(Facet::Skill);
    let is_everyday = is_adjective && own.next().next().letter != NOUN;
    let has_verb = own.back().has_any(&[Word::Linking, Word::Stating]);
    let subject = if has_verb { own.back().back() } else { own.back() };
    let is_said = subject.is_measured() && !subject.is_owner();
    let is_trigger = match own.letter {
        _ if own.is_asked() => false,
        VERDICT if own.has(Word::EverydayLabel) => {
            (is_meant && !own.clause().has(Word::Supposing))
                || is_of_row
                || is_cell_of_row
                || holds(&[QUANTIFIER])
                || ((own.has(Word::Helping) || (was_tried && holds(&[NUMBER, NOUN])))
                    && own.sentence().names(Facet::Report))
                || matches!(role, Role::Heading(_))
        }
        VERDICT => true,
        COMPARATIVE | SUPERLATIVE if is_cell_of_row && is_free => true,
        // A right number beside "comes third" or "matching" does not make those so.
        _ if is_level && is_of_model && own.link.is_none() && !is_adjective => true,
        // Beside a citation, a word with no reading most likely speaks of that.
        _ if !is_meant && near(&|it| it.link.is_some() && it.letter == NUMBER) => false,
        // "Alpha tops the chart", "alpha is #1".
        SUPERLATIVE if is_free && is_said => true,
        SUPERLATIVE if is_named && own.next().is(&["of"]) && !near(&|it| it.link.is_some()) => true,
        UNKNOWN if own.text().starts_with(|c: char| c == '#' || c.is_ascii_digit()) => is_said,
        SUPERLATIVE | ONLY if !was_tried && (!is_free || is_everyday) => false,
        BEATS | THAN | ONLY | EXCEPT | SUPERLATIVE => {
            is_named || holds(&[MEASURE, VERDICT, NOUN, NAME])
        }
        COMPARATIVE if was_tried && holds(&[THAN]) => true,
        COMPARATIVE | DIRECTION => {
            let is_beside = near(&|it| it.letter == MEASURE || it.is_measured());
            is_free && (is_meant || is_of_row || (is_named && !is_adjective && is_beside))
        }
        // A sentence of a name and a measure says something, though nothing in it was read.
        MEASURE => {
            let is_idle = |it: Spot| {
                !work.taken[it.at]
                    && it.link.is_none()
                    && matches!(it.letter, SILENT | UNKNOWN | NAME | NOUN | MEASURE | AS)
            };
            is_named && !is_adjective && is_text(work) && own.sentence().all(is_idle)
        }
        NUMBER => {
            let (unit, bound) = own.claim().map(|it| (it.first.unit, it.bound)).unzip();
            let is_said = own.is_size() || bound.flatten().is_some();
            (unit == Some(Unit::Times) && holds(&[AS, THAN]))
                || (was_tried && (is_said || holds(&[VERDICT, DIRECTION, COMPARATIVE])))
        }
        QUANTIFIER if !was_tried && !own.has_any(&[Word::Single, Word::Several]) => {
            let is_of_results = own.next().letter == NOUN && is_result(own.next());
            is_free && is_of_results && (is_named || holds(&[MEASURE]))
        }
        _ => {
            let is_object =
                |it: Spot| is_result(it) || is_quantity(it) || (it.is_measured() && !it.is_aside);
            was_tried || (is_level && is_free && (near(&is_object) || own.next().is(&[":"])))
        }
    };
    let is_around = is_under(&[Facet::Report, Facet::Skill], Reach::Heading);
    is_trigger
        && (is_named
            || is_meant
            || is_cell_of_row
            || own.sentence().names(Facet::Report)
            || (is_level && is_free && own.clause().before().any(is_quantity))
            || (is_around && (was_tried || near(&is_result))))
}

/// A word that says something of a name, in a paragraph's last sentence, if none of that was read.
pub fn unknown_claim<'p, 'a>(work: &Work<'p, 'a>) -> Option<Spot<'p, 'a>> {
    let is_listed = !work.scene.members.is_empty();
    let last = work
        .passage
        .all()
        .next_back()
        .filter(|it| is_text(work) && (is_listed || !it.is(&[":", "?"])))?;
    let is_idle = |it: Spot| {
        !work.taken[it.at]
            && work.uses[it.tokens.start] == Use::Free
            && !work.linked[it.tokens.start]
    };
    let query = work.scene.query(last);
    let is_of_report =
        query.is_within(Facet::Report, Reach::Earlier) || last.sentence().names(Facet::Report);
    let names = last.sentence().filter(|it| it.is_measured() && it.list.0 == 0).count()
        + usize::from(is_listed);
    let is_named = names > usize::from(!is_of_report);
    let first = work.passage.at(last.sentence.start);
    let is_answer = first.prev().is(&["?"]) || first.is(&["they", "these", "those", "that"]);
    let is_headed = last.sentence.start == 0 && query.is_within(Facet::Report, Reach::Heading);
    last.sentence().all(is_idle).then_some(())?;
    last.sentence().find(|word| match word.letter {
        QUANTIFIER if word.has(Word::Every) && word.clause().after().any(is_result) => {
            is_headed || is_of_report
        }
        SILENT => {
            is_named
                && matches!(
                    word.passage.tokens.kind(word.tokens.start),
                    Some(Kind::Version(_) | Kind::Date(_))
                )
        }
        // "They are alpha and bravo."
        NAME => is_of_report && word.is_measured() && is_answer,
        NOUN | COLON | AS => false,
        UNKNOWN => is_named,
        MEASURE => names > 0,
        NUMBER if word.is_count() => is_named,
        _ => names > 0 || (is_of_report && word.clause().names(Facet::Report)),
    })
}

/// A report, skill, case or run that a checked sentence names, and that no figure of its paragraph is
/// about. Something is said of it, which was not read.
pub fn unused_name<'p, 'a>(work: &Work<'p, 'a>, figures: &[Figure]) -> Option<Spot<'p, 'a>> {
    let block = work.passage.block;
    let start = block.span(0..block.text.len()).start;
    let keys = figures.iter().rev().take_while(|it| it.span.start >= start).filter_map(|it| {
        if let Standing::Checked { key, .. } = &it.standing { Some(key) } else { None }
    });
    let used = HashSet::from_iter(
        keys.flat_map(|key| key.split(['/', ',', '(', ')', '{', '}', '=', '@'])),
    );
    let is_unused = |it: &Spot| match &it.said {
        _ if it.is_aside || it.link.is_some() => false,
        Some(Said::Skill(names)) => !names.iter().any(|name| used.contains(&*segment(name))),
        Some(Said::Case(Some(name))) => {
            !used.contains(&*segment(name)) && !used.contains("expectation")
        }
        Some(Said::Report(id)) if it.follows(&["in"]) => !used.contains(&**id),
        Some(Said::Run(run)) if it.text().to_lowercase().contains("run") => {
            ![format!("run-{run}"), run.to_string()].iter().any(|it| used.contains(&**it))
        }
        _ => false,
    };
    // The names around a citation are held against its fact.
    let is_read = |it: &Spot| {
        it.sentence().any(|it| work.taken[it.at]) && it.sentence().all(|it| it.link.is_none())
    };
    work.passage.all().filter(|_| is_text(work) && !used.is_empty()).filter(is_unused).find(is_read)
}
