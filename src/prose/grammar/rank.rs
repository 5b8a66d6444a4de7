//! The first or the last of several: "the largest lift", "the cheapest", "helped most".

use super::comparison::Scale;
use super::predicate::beyond;
use super::scope::{facet_of, names_in};
use super::value::in_any_unit;
use super::{Reader, Reading, key, pattern_of};
use crate::fact::Fact;
use crate::fact::expression::{Expr, Function, Pattern};
use crate::prose::resolve::{Doubt, Family, Form, Quantity, Query, Reach};
use crate::prose::scan::class::*;
use crate::prose::scan::{Facet, Said, Spot, Unit};
use crate::term::Word;

const NO_FIELD: &str = "it does not say what it is the first of";
const RANKED: [Facet; 4] = [Facet::Case, Facet::Skill, Facet::Model, Facet::Run];

/// The facets that it could be the first over, likeliest first. The other names narrow the field.
fn ranges(own: Spot, query: &Query, is_cited: bool) -> Vec<Vec<Facet>> {
    let is_name = |it: &Spot| !it.is_aside;
    let named = |facet| own.sentence().find(|it| it.names(facet) && is_name(it));
    let is_noun = |it: &Spot| it.letter == NOUN && !it.prev().is_measured();
    let nouns = Vec::from_iter(own.clause().filter(is_noun).filter_map(|it| facet_of(it.noun()?)));
    let is_head = |it: Spot| it.at > own.at && it.is_near(own, 3) && it.next().letter == MEASURE;
    let is_field = |it: Spot| match it.at < own.at {
        true => {
            let owner = if it.next().has(Word::Skills) { it.next() } else { it };
            it.is_tied() || it.next().is(&["only"]) || (owner.is_owner() && owner.is_near(own, 3))
        }
        // "The best Heron 3 score", "its worst api-docs lift".
        false if is_head(it) || (it.at == own.at + 1 && it.names(Facet::Model)) => true,
        false => {
            let is_said = it.clause().before().any(|it| it.at > own.at && it.has(Word::Linking));
            it.is_tied() && !it.follows(&["from"]) && it.clause == own.clause && !is_said
        }
    };
    let all = Vec::from_iter(RANKED.into_iter().filter(|it| named(*it).is_some()));
    let bare = Vec::from_iter(all.iter().copied().filter(|it| !named(*it).is_some_and(is_field)));
    let place = |facet| named(facet).map_or(0, |it| it.at);
    let noun = RANKED.into_iter().chain([Facet::Group]).find(|it| nouns.contains(it));
    match (noun, &bare[..], &all[..]) {
        (Some(facet), ..) => vec![vec![facet]],
        // "Its best lift" is among its own.
        _ if own.clause().before().says(&["its"]) => {
            let owner = own.sentence().before().find(|it| it.is_measured());
            let owner = owner.and_then(|it| it.facet()).unwrap_or(Facet::Skill);
            let is_later = |facet: &Facet| place(*facet) > own.at;
            let is_open = |it: &Facet| *it != owner && (is_later(it) || !all.iter().any(is_later));
            let all = all.iter().copied().filter(|it| !named(*it).is_some_and(is_head));
            vec![all.filter(is_open).chain(named(Facet::Group).and(Some(Facet::Group))).collect()]
        }
        (_, _, [_, ..]) if own.clause().has_any(&[Word::OfAll, Word::Rows]) => vec![all],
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
        _ if place(Facet::Group) > own.at && own.prev().is(&["is", "was"]) && own.is_of_merit() => {
            vec![bare, vec![Facet::Group]]
        }
        _ => vec![bare],
    }
}

/// Whether it may be the first of only some: "of those we ship", "after alpha", "the smallest drop".
fn is_narrowed(own: Spot, scale: &Scale) -> bool {
    let narrows = |it: Spot| match it.letter {
        UNKNOWN | VERDICT if it.at < own.at => it.opening().is(&["of", "among", "for"]),
        NUMBER if it.at < own.at && it.is_size() => it.opening().is(&["of", "among"]),
        VERDICT => it.next().letter == NOUN,
        // "The cheapest Acme model", "the cheapest model that scores over 50%".
        NAME | NOUN if it.at == own.at + 1 => {
            it.next().letter == NOUN && it.letter == NAME && it.names(Facet::Model)
                || it.next().is(&["that", "which"])
        }
        _ => (it.is_aside && it.is_measured()) || it.has(Word::Narrowing),
    };
    let is_least = scale.verb.is_some_and(|it| it.at > own.at)
        && own.has(Word::Smallest)
        && !own.is_of_merit();
    is_least || own.next().letter == UNKNOWN || own.sentence().any(narrows)
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn rank(&mut self, own: Spot<'r, 'a>) {
        // "The best way to read it" ranks nothing that is measured.
        let has_measure = own.clause().any(|it| it.says_measure());
        if own.way().is_none()
            || own.prev().is(&["at"])
            || (own.next().letter == UNKNOWN && !has_measure)
        {
            return;
        }
        let is_head =
            |it: &Spot| (it.letter == MEASURE && !it.has(Word::Lifts)) || it.names(Facet::Arm);
        let head = [own].into_iter().chain(own.clause().after().take(2).take_while(is_head));
        let (cited, mut query) =
            (self.winner(own, &Query::of(head.clone(), Reach::Part)), self.scene.query(own));
        if let Some(first) = self.scene.members.first() {
            query.set(first.clone(), Reach::Part).said = self.scene.members.clone();
        }
        query.over(head.filter(|it| it.has_any(&Word::MEASURES)), Reach::Part);
        if let Some(id) = cited.and_then(|it| it.subject.report.clone())
            && !query.is_within(Facet::Report, Reach::Header)
        {
            query.set(Said::Report(id), Reach::Part);
        }
        let (scale, mut ranges) = (Scale::of(own, &query), ranges(own, &query, cited.is_some()));
        // "Among the three models, …"
        let frames = own.lead_in().filter(|it| it.letter == NOUN && it.is_plural());
        let mut framed = frames.filter_map(|it| facet_of(it.noun()?));
        let framed = framed.find(|it| query.names(*it) && !ranges.contains(&vec![*it]));
        ranges.splice(0..0, framed.map(|it| vec![it]));
        let (mut meanings, mut ties, mut doubt) = (Vec::new(), Vec::new(), None);
        let each = ranges.iter().flat_map(|over| scale.sought.iter().map(move |it| (over, it)));
        for (over, sought) in each {
            match self.ranked(&query, over, &scale, sought, cited) {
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
        let count = [own.prev(), own.next()].into_iter().find(|it| it.is_number() && it.is_count());
        let named = ranges.iter().flatten().map(|it| query.said(*it).len()).max();
        let count = count.filter(|_| own.is(&["top", "bottom"]) || own.prev().is_number());
        let is_placed =
            own.clause().before().has_any(&[Word::Level, Word::Including, Word::Roughly])
                || count.is_some_and(|it| it.magnitude() != named.map(Into::into))
                || own.back().has(Word::LosesTo)
                || own.follows(&["of", "over"])
                || own.clause().holds(&[EXCEPT])
                || self.negation(own).is_some();
        let is_wider = query.said(Facet::Group).len() > 1
            || own.sentence().any(|it| it.is(&["either"]) && it.next().letter == NAME);
        let is_by =
            query.names(Facet::Arm) || query.get(Facet::Measure).is_some_and(|it| it.is_tied);
        let is_unmeasured = !has_measure && !is_by && query.names(Facet::Skill);
        // With a number and no subject, it gives the value and not the winner.
        let is_value = own.sentence().any(|it| it.is_size() && self.cited[it.at].is_none())
            && !own.sentence().any(|it| it.is_measured() && !it.is_tied());
        let is_price = own.next().is(&["price"]) && cited.is_none() && !query.names(Facet::Metric);
        let is_of_some =
            is_value || is_price || is_unmeasured || is_lacking || is_narrowed(own, &scale);
        let reading = reading
            .unread_if(is_placed, "it is negated, or not of the first place")
            .unread_if(is_wider, "it may be the first of more than those named")
            .doubted(scale.doubt(&query).filter(|_| cited.is_none()));
        self.push(reading.unsure_if(is_of_some, "it may be the first of only some"));
        self.take(scale.verb.into_iter().chain(count));
    }

    /// The cited fact that is said to be first. In "the lowest baseline gained [0.5]", none is.
    fn winner(&self, own: Spot, head: &Query) -> Option<&'r Fact> {
        let is_own = |it: &Spot| !it.clause().any(|it| it.letter == SUPERLATIVE && it.at != own.at);
        let is_cited = |it: &Spot| self.cited[it.at].as_ref().and_then(Quantity::of).is_some();
        let cited = own.sentence().filter(is_cited).filter(is_own);
        let nearest = cited.min_by_key(|it| (it.clause != own.clause, it.at.abs_diff(own.at)))?;
        let fact = self.cited[nearest.at].as_ref()?;
        let sought = Quantity::sought(head, Form::Open, Unit::None);
        let is_arm = head.get(Facet::Arm).is_none_or(|it| it.fits(fact, self.facts));
        (is_arm && sought.contains(&Quantity::of(fact)?)).then_some(fact)
    }

    /// That some names are in their place, and, if they are one fact and first, that none is beyond it.
    fn ranked(
        &mut self,
        query: &Query<'a>,
        over: &[Facet],
        scale: &Scale,
        sought: &[Quantity],
        cited: Option<&Fact>,
    ) -> Result<(Expr, Option<Expr>), Doubt> {
        let is_lasting = |facet| matches!(facet, Facet::Report | Facet::Model);
        let mut query = query.keeping(|it| it.reach != Reach::Earlier || is_lasting(it.facet));
        let (names, facts) = if let Some(own) = cited {
            let (of, mut over) = (&own.subject, over.to_vec());
            over.extend(of.case.is_some().then_some(Facet::Case));
            if let Some(name) = &of.comparison {
                query.set(Said::Comparison(name.clone()), Reach::Part);
            }
            let is_alike = |it: &Fact| (it.subject.arm, &it.subject.metric) == (of.arm, &of.metric);
            let facts = self.catalog.select(&query, &over, Family::Only(own.measure), is_alike)?;
            let around = pattern_of(&facts).unwrap_or_default();
            let names = Pattern(&around).names(own.whole_key()).filter(|it| !it.is_empty());
            (vec![Expr::Key(names.ok_or_else(|| Doubt::firm(NO_FIELD))?.join("/"))], facts)
        } else {
            let facts = in_any_unit(self.values(&query, over, sought, scale.form)?)?;
            let said = over.iter().map(|it| query.said(*it));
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
        let ahead = match Vec::from_iter(facts.iter().filter(is_named))[..] {
            [own] if names.len() == 1 => Some(beyond(way, field.clone(), key(own))),
            _ => None,
        };
        if let count @ 1.. = scale.word.ahead() {
            let ahead = Expr::call(Function::Count, [ahead.ok_or_else(|| Doubt::firm(NO_FIELD))?]);
            return Ok((Expr::Is(Box::new(ahead), vec![count.to_string()]), None));
        }
        let tied = ahead.map(|ahead| Expr::call(Function::None, [ahead]));
        let function = if way > 0.0 { Function::Top } else { Function::Bottom };
        Ok((Expr::call(function, [field].into_iter().chain(names)), tied))
    }
}
