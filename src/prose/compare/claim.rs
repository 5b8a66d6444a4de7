//! Whether some words that nothing has checked may make a claim, and so must be reported.

use foldhash::HashSet;

use crate::fact::Name;
use crate::prose::extract::Role;
use crate::prose::findings::{Figure, Standing};
use crate::prose::grammar::Reading;
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, Kind, Passage, Reach, Said, Spot, Unit, Use};
use crate::text::segment;

const RESULT: Like = Like(|it| {
    it.is(MEASURE | VERDICT | Word::Skills | Word::Cases | Word::Models | Word::Runs | Word::Rows)
});

/// Its clause speaks of every skill, case or the like.
const OF_EVERY: Like =
    Like(|it| it.is(amid(Word::Every & like(|it| it.clause().after().take(2).has(RESULT)))));

/// It is in a table, and its headers name something that is measured.
const OF_ROW: Like = Like(|it| {
    let is_named = |facet: &Facet| it.around().is_within(*facet, Reach::Header);
    it.passage.block.cell().is_some()
        && [Facet::Skill, Facet::Model, Facet::Case].iter().any(is_named)
});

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
pub fn is_verdict(own: Spot, reading: Option<&Reading>) -> bool {
    let names = if reading.is_some_and(Reading::is_read) { own.sentence() } else { own.clause() };
    own.is(VERDICT & !Word::EverydayLabel & (OF_ROW | names.has(SUBJECT)))
}

/// Whether a term is a verdict, a comparison or a quantifier beside the name of something measured.
pub fn is_claim(own: Spot, reading: Option<&Reading>) -> bool {
    let (has_reading, is_level) = (reading.is_some(), own.is(Word::Level));
    let is_claiming = match own.letter {
        _ if has_reading || is_level => true,
        SILENT => {
            own.is((prev(SUBJECT) & next(SUBJECT) & [">", "<"]) | And(Word::WINS, back(SUBJECT)))
        }
        // "#1", "1st", "the leanest".
        UNKNOWN => {
            let is_place = own.text().starts_with(|c: char| c == '#' || c.is_ascii_digit());
            own.is(((ending("est") & prev(Word::Determiner)) | is_place) & amid(SUBJECT))
        }
        QUANTIFIER => {
            own.is(!(Word::Single | Word::Several) & (next(RESULT) | (Word::Every & TIED)))
        }
        // "Alpha lost its lift."
        NEGATION => own.is(back(SUBJECT) & ending(" its")),
        letter => !matches!(letter, NAME | NOUN | MEASURE | NUMBER | AS | COLON),
    };
    if !is_claiming || own.is_asked() {
        return false;
    } else if reading.is_some_and(Reading::is_read) {
        return true;
    }
    let has_name =
        own.sentence().has(SUBJECT | Facet::Report) || !own.passage.setting.members.is_empty();
    let is_headed = own.around().is_within(Facet::Report, Reach::Heading);
    if own.is(VERDICT & !Word::EverydayLabel) {
        return has_name || is_headed || own.is(OF_ROW);
    }
    // A word of degree most likely speaks of the figure beside it, or of the thing after it.
    let figure = (IN_LINK & (!is_level || own.sentence().has(Facet::Skill))) | (SIZE & !is_level);
    // "Alpha is the best performer" says it of alpha.
    let said =
        (back(Word::Linking) & own.clause().before().has(SUBJECT)) | (DIRECTION & prev(SUBJECT));
    let adjective = next(UNKNOWN) & !(QUANTIFIER | said | has_reading);
    // An everyday word needs a name in its own clause, or else more to show that it is of a result.
    let named = amid(!own & (SUBJECT | (MEASURE & is_level)));
    let of_result =
        (!QUANTIFIER & (THAN | amid(MEASURE | (COMPARATIVE & MEASURING)) | is_level)) | has_reading;
    let is_beside = own.is(OF_ROW | named | (of_result & ((OF_EVERY & is_headed) | has_name)));
    is_beside && own.is(EXCEPT | !(amid(figure & !own) | adjective))
}

fn is_text(passage: &Passage) -> bool {
    matches!(passage.block.role, Role::Text | Role::Item(_))
}

/// A word that says something of a name, in a paragraph's last sentence, if none of that was read.
pub fn unknown_claim<'p>(passage: &'p Passage) -> Option<Spot<'p>> {
    let (last, is_listed) = (passage.all().next_back()?, !passage.setting.members.is_empty());
    let used = like(|it| it.token().used() != Use::Free || it.token().is_linked());
    if !is_text(passage) || (last.is([":", "?"]) && !is_listed) || last.sentence().has(TAKEN | used)
    {
        return None;
    }
    let report = last.query().reach(Facet::Report);
    let is_of_report = report.is_some_and(|it| it <= Reach::Earlier);
    // With no report named, an unknown word must stand between two names.
    let names = last.sentence().each(SUBJECT | Facet::Metric).filter(|it| it.list.0 == 0).count()
        + usize::from(is_listed);
    let is_named = names > usize::from(!is_of_report);
    // "Which regressed? Alpha and bravo."
    let is_answer = last.sentence().has(OPENING & (prev("?") | ["they", "these", "those", "that"]));
    last.sentence().find(|word| match (word.letter, word.token().kind()) {
        (NUMBER, _) if word.is(Unit::Times) => is_of_report,
        (UNKNOWN | NUMBER, _) | (SILENT, Some(Kind::Version(_) | Kind::Date(_))) => is_named,
        (QUANTIFIER, _) if report == Some(Reach::Heading) && word.is(OF_EVERY) => true,
        (NAME, _) => is_named && is_answer,
        (SILENT | NOUN | COLON | AS, _) => false,
        (MEASURE, _) => names > 0,
        _ => names > 0 || (is_of_report && word.sentence().has(RESULT | Facet::Report)),
    })
}

/// A report, skill, case, run or ranked model that a checked sentence names, and that no figure of its
/// paragraph is about. Something is said of it, which was not read.
pub fn unused_name<'p>(passage: &'p Passage, figures: &[Figure]) -> Option<Spot<'p>> {
    let own = figures.iter().rev().take_while(|it| it.span.start >= passage.block.whole().start);
    let keys = own.filter_map(|it| {
        if let Standing::Checked { key, .. } = &it.standing { Some(key) } else { None }
    });
    let used = HashSet::from_iter(keys.flat_map(|key| key.split(|c| "/,(){}=@".contains(c))));
    let is_used = |name: &Name| used.contains(&*segment(name));
    let unused = like(|it| match &it.said {
        Some(Said::Skill(names)) => !names.iter().any(is_used),
        Some(Said::Model(names)) if used.contains("model") && !used.contains("*") => {
            !names.iter().any(is_used)
        }
        Some(Said::Case(Some(name))) => !is_used(name) && !used.contains("expectation"),
        Some(Said::Run(run)) if it.text().to_lowercase().contains("run") => {
            ![format!("run-{run}"), run.to_string()].iter().any(|it| used.contains(&**it))
        }
        Some(Said::Report(id)) => it.follows("in") && !used.contains(&**id),
        _ => false,
    });
    // The names around a citation are held against its fact.
    let read = like(|it| it.sentence().has(TAKEN) && !it.sentence().has(IN_LINK));
    passage.all().first(NAME & (is_text(passage) && !used.is_empty()) & !ASIDE & unused & read)
}
