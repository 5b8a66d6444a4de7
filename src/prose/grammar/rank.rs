//! The first or the last of several: "the largest lift", "the cheapest", "helped most".

use super::comparison::{QUANTIFIED, Scale};
use super::predicate::beyond;
use super::scope::{facet_of, names_in};
use super::value::in_any_unit;
use super::{Reader, Reading, equal, key, pattern_of};
use crate::fact::expression::{Expr, Function, Pattern};
use crate::fact::{Fact, Facts};
use crate::prose::resolve::{Doubt, Family, Form, Quantity};
use crate::prose::scan::cue::*;
use crate::prose::scan::{Facet, ORDINALS, Query, Reach, Said, Spot, Unit};

const NO_FIELD: &str = "it does not say what it is the first of";
const RANKED: [Facet; 4] = [Facet::Case, Facet::Skill, Facet::Model, Facet::Run];

/// The facets that it could be the first over, likeliest first. The other names narrow the field.
fn ranges(own: Spot, query: &Query, is_cited: bool) -> Vec<Vec<Facet>> {
    let named = |facet: Facet| own.sentence().first(facet & !ASIDE);
    let nouns = || own.clause().each(NOUN & !prev(SUBJECT)).filter_map(|it| facet_of(it.noun()?));
    // "The best Heron 3 score", "its worst api-docs lift".
    let head = after(own) & near(own, 3) & next(MEASURE);
    let owner = OWNING & near(own, 3);
    let earlier = TIED | next("only") | next(Word::Skills & owner) | (owner & !next(Word::Skills));
    let said = like(|it| it.clause().before().has(Word::Linking & after(own)));
    let later = head | (Facet::Model & prev(own)) | (TIED & beside(own) & !back("from") & !said);
    let field = (before(own) & earlier) | (!before(own) & later);
    let all = Vec::from_iter(RANKED.into_iter().filter(|it| named(*it).is_some()));
    let bare = Vec::from_iter(all.iter().copied().filter(|it| !named(*it).has(field)));
    let place = |facet| named(facet).map_or(0, |it| it.at);
    let noun = RANKED.into_iter().chain([Facet::Group]).find(|it| nouns().any(|noun| noun == *it));
    match (noun, &bare[..], &all[..]) {
        (Some(facet), ..) => vec![vec![facet]],
        // "Its best lift" is among its own.
        _ if own.clause().before().has("its") => {
            let owner = own.sentence().before().first(SUBJECT).and_then(|it| it.facet());
            let is_later = |facet: &Facet| place(*facet) > own.at;
            let is_open = |it: &Facet| {
                *it != owner.unwrap_or(Facet::Skill) && (is_later(it) || !all.iter().any(is_later))
            };
            let all = all.iter().copied().filter(|it| !named(*it).has(head));
            vec![all.filter(is_open).chain(named(Facet::Group).and(Some(Facet::Group))).collect()]
        }
        (_, _, [_, ..]) if own.is(amid(Word::OfAll | Word::Rows)) => vec![all],
        (_, [], _) if is_cited => vec![Vec::new()],
        (_, [], []) => {
            Vec::from_iter(RANKED.into_iter().find(|it| query.names(*it)).map(|it| vec![it]))
        }
        (_, [], _) => all.into_iter().map(|it| vec![it]).collect(),
        // In "alpha on Heron 3 was first", the model may be part of the winner.
        (_, [Facet::Skill], _)
            if (1..=3).contains(&place(Facet::Model).saturating_sub(place(Facet::Skill))) =>
        {
            vec![all, bare]
        }
        // "Alpha helped most on Heron 3" may rank the models, and "Heron 3 did best on alpha" the skills.
        (_, [Facet::Skill], [_, other]) if (own.at + 1..=own.at + 2).contains(&place(*other)) => {
            vec![bare.clone(), vec![*other]]
        }
        (_, [Facet::Model], [Facet::Skill, _]) if place(Facet::Skill) > own.at => {
            vec![bare, vec![Facet::Skill]]
        }
        // "Heron 3 is weakest on algebra" may rank the groups.
        _ if place(Facet::Group) > own.at && own.is(prev(["is", "was"]) & MERIT) => {
            vec![bare, vec![Facet::Group]]
        }
        _ => vec![bare],
    }
}

/// Whether it may be the first of only some: "of those we ship", "after alpha", "the smallest drop".
fn is_narrowed(own: Spot, scale: &Scale) -> bool {
    let frame =
        ((UNKNOWN | VERDICT) & led_by(["of", "among", "for"])) | (SIZE & led_by(["of", "among"]));
    // "The cheapest Acme model", "the cheapest model that scores over 50%".
    let kind = (Facet::Model & next(NOUN)) | ((NAME | NOUN) & next(["that", "which"]));
    let other =
        (VERDICT & next(NOUN) & after(own)) | (ASIDE & SUBJECT) | (Word::Narrowing & !VERDICT);
    own.is(next(UNKNOWN | kind) | (Word::Smallest & !MERIT & scale.verb.has(after(own))))
        || own.sentence().has((frame & before(own)) | other)
}

/// How many stand before the place that a word names: two, for "the third largest".
fn ahead(word: Spot) -> usize {
    let mut tokens = word.passage.tokens.each(word.tokens.clone());
    let place = tokens.find_map(|own| ORDINALS.iter().position(|it| own.is(*it)));
    place.unwrap_or(word.is(starting("runner")).into())
}

/// The cited fact that is said to be first. In "the lowest baseline gained [0.5]", none is.
fn winner<'p>(own: Spot<'p>, head: &Query, facts: &Facts) -> Option<&'p Fact> {
    let figure = QUANTIFIED & !amid(SUPERLATIVE & !own);
    let fact = own.clause().nearest(figure).or_else(|| own.sentence().nearest(figure))?.cited()?;
    let is_arm = head.get(Facet::Arm).is_none_or(|it| it.fits(fact, facts));
    (is_arm && Quantity::sought(head, Form::Open, Unit::None).contains(&Quantity::of(fact)?))
        .then_some(fact)
}

impl<'p> Reader<'p, '_> {
    pub(super) fn rank(&mut self, own: Spot<'p>) {
        // "The best way to read it" ranks nothing that is measured.
        let has_measure = own.is(amid(MEASURING));
        if !own.is(WAY & !prev("at") & (!next(UNKNOWN) | has_measure)) {
            return;
        }
        let is_head = |it: &Spot| it.is((MEASURE & !Word::Lifts) | Facet::Arm);
        let head = [own].into_iter().chain(own.clause().after().take(2).take_while(is_head));
        let cited = winner(own, &Query::of(head.clone(), Reach::Part), self.facts);
        let mut query =
            own.query().clone().with_all(own.passage.setting.members.clone(), Reach::Part);
        query.replace(head.each(Word::MEASURES), Reach::Part);
        if let Some(id) = cited.and_then(|it| it.subject.report.clone())
            && !query.is_within(Facet::Report, Reach::Header)
        {
            query.set(Said::Report(id), Reach::Part);
        }
        let (scale, mut ranges) = (Scale::of(own, &query), ranges(own, &query, cited.is_some()));
        // "Among the three models, …"
        let mut framed = own.lead_in().each(NOUN & PLURAL).filter_map(|it| facet_of(it.noun()?));
        let framed = framed.find(|it| query.names(*it) && !ranges.contains(&vec![*it]));
        ranges.splice(0..0, framed.map(|it| vec![it]));
        let (mut meanings, mut ties, mut doubt) = (Vec::new(), Vec::new(), None);
        let each = ranges.iter().flat_map(|over| scale.sought.iter().map(move |it| (over, it)));
        for (over, sought) in each {
            match self.ranked(&query.over(over.clone()), &scale, sought, cited) {
                Ok((meaning, tied)) => (meanings.push(meaning), ties.extend(tied)).0,
                Err(why) => doubt = Some(why).filter(|it| it.is_firm).or(doubt),
            }
        }
        meanings.append(&mut ties);
        meanings.dedup();
        let (is_lacking, doubt) = (doubt.is_some(), doubt.unwrap_or_else(|| Doubt::firm(NO_FIELD)));
        let meanings = if meanings.is_empty() { Err(doubt) } else { Ok(meanings) };
        let reading = Reading { is_open: ranges.len() > 1, ..Reading::test(own, meanings) };
        // "The top three" are as many as it names.
        let count =
            own.sentence().first(NUMBER & COUNT & (next(own) | prev(own & ["top", "bottom"])));
        let named = ranges.iter().flatten().map(|it| query.said(*it).len()).max();
        // "It struggled most."
        let is_adverb = own.is(prev(UNKNOWN) & ["most", "least"]);
        let is_placed = own.clause().before().has(Word::Level | Word::Including | Word::Roughly)
            || count.is_some_and(|it| it.magnitude() != named.map(Into::into))
            || own.is(back(Word::LosesTo | ["of", "over"]) | amid(EXCEPT))
            || is_adverb;
        let is_wider =
            query.said(Facet::Group).len() > 1 || own.sentence().has(next(NAME) & "either");
        let is_by =
            query.names(Facet::Arm) || query.get(Facet::Measure).is_some_and(|it| it.is_tied);
        let is_of_some = is_lacking
            || is_narrowed(own, &scale)
            || (!has_measure && !is_by && query.names(Facet::Skill))
            // With a number and no subject, it gives the value and not the winner.
            || (own.sentence().has(SIZE & !CITED) && !own.sentence().has(SUBJECT & !TIED))
            || (own.next().is("price") && cited.is_none() && !query.names(Facet::Metric));
        let reading = reading
            .unread_if(is_placed, "it may not be of the first place")
            .unread_if(is_wider, "it may be the first of more than those named")
            .doubted(if cited.is_none() { scale.doubt(&query) } else { None });
        self.push(reading.unsure_if(is_of_some, "it may be the first of only some"));
        scale.verb.into_iter().chain(count).for_each(Spot::take);
    }

    /// That some names are in their place, and, if they are one fact and first, that none is beyond it.
    fn ranked(
        &self,
        query: &Query,
        scale: &Scale,
        sought: &[Quantity],
        cited: Option<&Fact>,
    ) -> Result<(Expr, Option<Expr>), Doubt> {
        let is_lasting = |facet| matches!(facet, Facet::Report | Facet::Model);
        let mut query = query.keeping(|it| it.reach != Reach::Earlier || is_lasting(it.facet));
        let (names, facts) = if let Some(own) = cited {
            let of = &own.subject;
            query.open.extend(of.case.is_some().then_some(Facet::Case));
            if let Some(name) = &of.comparison {
                query.set(Said::Comparison(name.clone()), Reach::Part);
            }
            let is_alike = |it: &Fact| (it.subject.arm, &it.subject.metric) == (of.arm, &of.metric);
            let facts = self.catalog.select(&query, Family::Only(own.measure), is_alike)?;
            let around = pattern_of(&facts).unwrap_or_default();
            let names = Pattern(&around).names(own.whole_key()).filter(|it| !it.is_empty());
            (vec![Expr::Key(names.ok_or_else(|| Doubt::firm(NO_FIELD))?.join("/"))], facts)
        } else {
            let facts = in_any_unit(self.values(&query, sought, scale.form)?)?;
            let said = query.open.iter().map(|it| query.said(*it));
            let (single, lists): (Vec<_>, Vec<_>) = said.partition(|it| it.len() < 2);
            let winners = match lists.first() {
                Some(list) => list.chunks(1).map(|it| [&single.concat(), it].concat()).collect(),
                None => vec![single.concat()],
            };
            (names_in(&facts, &winners, self.facts)?, facts)
        };
        let (way, field, name) =
            (scale.way(facts[0])?, self.catalog.operand(&facts), names[0].to_string());
        let is_named =
            |it: &&&Fact| name.split('/').all(|part| it.key.split('/').any(|own| own == part));
        let beyond = match Vec::from_iter(facts.iter().filter(is_named))[..] {
            [own] if names.len() == 1 => Some(beyond(way, field.clone(), key(own))),
            _ => None,
        };
        if let count @ 1.. = ahead(scale.word) {
            let ahead = Expr::call(Function::Count, [beyond.ok_or_else(|| Doubt::firm(NO_FIELD))?]);
            return Ok((equal(ahead, [count]), None));
        }
        let tied = beyond.map(|it| Expr::call(Function::None, [it]));
        let function = if way > 0.0 { Function::Top } else { Function::Bottom };
        Ok((Expr::call(function, [field].into_iter().chain(names)), tied))
    }
}
