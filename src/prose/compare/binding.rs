//! A figure beside a fact that it cites, is read as, or could cite, and whether the two agree.

use std::ops::Range;

use super::agree::{self, Disagreement, Outcome};
use super::counted::Counted;
use crate::fact::expression::{Expr, Function};
use crate::fact::{Fact, Facts, Kind, Value};
use crate::prose::extract::Link;
use crate::prose::resolve::{Catalog, is_verdict};
use crate::prose::scan::cue::*;
use crate::prose::scan::{self, Claim, Spot, Use, is_same_name};
use crate::reading::{DEFAULT_FLOOR, Label};
use crate::text::capitalized;

pub const OTHER_SIGN: &str = "the words give it the other sign";

pub struct Binding<'p, 'a> {
    pub catalog: &'p Catalog<'a>,
    pub facts: &'p Facts,
    pub fact: Fact,
    pub own: Spot<'p>,
    pub tokens: Range<usize>,
    pub link: Option<&'p Link>,
    /// Its numbers, unless it is in words.
    pub claim: Option<Claim>,
    pub counted: Counted<'p>,
    /// The verdicts that the grammar reads it as.
    pub meant: Vec<Label>,
    /// Whether the figure is the fact's size, without its sign.
    pub absolute: bool,
    /// `?aside`: the words may well be about something else.
    pub is_aside: bool,
}

impl<'p, 'a> Binding<'p, 'a> {
    pub fn new(catalog: &'p Catalog<'a>, own: Spot<'p>, fact: Fact) -> Self {
        let (facts, tokens) = (catalog.facts, own.tokens.clone());
        let (link, claim, counted, meant, absolute, is_aside) = Default::default();
        Self { catalog, facts, fact, own, tokens, link, claim, counted, meant, absolute, is_aside }
    }

    /// The same with its numbers, and with what is said of them if it is a count.
    pub fn claiming(mut self, claim: Option<Claim>) -> Self {
        if let Value::Count { .. } = self.fact.value {
            let end = claim.as_ref().map_or(self.own.tokens.end, |it| it.tokens.end);
            self.counted = Counted::of(self.own, end, &self.fact);
        }
        Self { claim, ..self }
    }

    pub fn text(&self) -> &'p str {
        self.own.passage.tokens.words(self.tokens.clone())
    }

    pub fn span(&self) -> Range<usize> {
        self.own.passage.span(self.tokens.clone())
    }

    /// The verdicts among its words.
    pub fn verdicts(&self) -> Vec<Spot<'p>> {
        self.own.passage.terms_in(self.tokens.clone()).each(LABELLED & !NEGATION).collect()
    }

    /// The dates among them.
    pub fn dates(&self) -> impl Iterator<Item = &'p scan::Date> {
        self.own.passage.tokens.each(self.tokens.clone()).filter_map(scan::Cursor::date)
    }

    /// Whether the figure is true of its fact, or of that as it once was.
    pub fn check(&self, fact: &Fact) -> Outcome {
        let holds = |is_true| if is_true { Ok(()) } else { Err(Disagreement::Value(Vec::new())) };
        match (&self.claim, &fact.value) {
            (Some(claim), _) => self.compare(claim, fact),
            (_, Value::Label(own)) if !self.meant.is_empty() => {
                holds(self.meant.iter().any(|it| it.includes(*own)))
            }
            (_, Value::Label(own)) if self.link.is_some() => self.check_verdict(fact, *own),
            (_, Value::Text(name)) if self.link.is_some() => holds(is_same_name(self.text(), name)),
            (_, Value::Date(day)) if self.link.is_some() => {
                let text = self.own.passage.tokens.text;
                let all = Vec::from_iter(self.dates().flat_map(|it| it.corrections(text, *day)));
                if all.is_empty() { Ok(()) } else { Err(Disagreement::Value(all)) }
            }
            _ => holds(agree::is_share(self.own.amount.as_deref(), &fact.value)?),
        }
    }

    fn compare(&self, claim: &Claim, fact: &Fact) -> Outcome {
        let absolute = match self.own.is_size_of(claim.first.sign.is_empty(), fact) {
            Err(_) if self.link.is_none() => return Err(Disagreement::Form(OTHER_SIGN)),
            sign => self.absolute || matches!(sign, Ok(true)),
        };
        // Priced and saving cells are by nature shares of the cleared ones. Any other class must be
        // named, or a wrong total could pass as one.
        let mut classes = fact.counted_label().into_iter().flat_map(Label::classes);
        let named = self.counted.class.map(|(_, class)| class);
        let class = claim.second.as_ref().and(named.or(classes.find(|it| *it == Label::Cleared)));
        let class = class.and_then(|it| self.catalog.count_beside(fact, it));
        let mut value = if absolute { agree::size(&fact.value) } else { fact.value.clone() };
        if let (Value::Count { of, .. }, Some(_)) = (&mut value, named.and(class)) {
            *of = class;
        }
        let outcome = agree::check(claim, &value, class, self.own.passage.tokens.text);
        let is_negative = fact.value.scalar().is_some_and(|(_, x)| x < 0.0);
        if absolute && is_negative { agree::unsigned(claim, outcome) } else { outcome }
    }

    fn check_verdict(&self, fact: &Fact, label: Label) -> Outcome {
        const NEGATED: &str = "the text negates the verdict; cite the verdict that it has";
        // "Had it not [regressed]" says that it did.
        let since = self.tokens.start.saturating_sub(usize::from(self.own.unasserted().is_none()));
        let not = (Word::Negation | Word::Denial | Word::Never) & like(|it| it.tokens.end > since);
        match self.verdicts()[..] {
            ref all if all.iter().any(|it| it.follows(not)) => Err(Disagreement::Form(NEGATED)),
            ref all if all.iter().all(|it| is_verdict(&it.labels, fact, self.facts)) => Ok(()),
            [only] if !only.prev().is(["a", "an"]) => {
                let (words, is_capital) = (label.words(), only.token().is_capital());
                let words = if is_capital { capitalized(words) } else { words.to_owned() };
                Err(Disagreement::Value(vec![(
                    only.passage.tokens.range(only.tokens.clone()),
                    words,
                )]))
            }
            _ => Err(Disagreement::Value(Vec::new())),
        }
    }

    /// The floor that its rounding carries a move across. A paired comparison has none.
    pub fn crossed_floor(&self) -> Option<f64> {
        let (Kind::Move, _) = self.fact.value.scalar()? else { return None };
        let floor = match self.fact.subject.report {
            Some(_) => self.catalog.fact(self.fact.key_of_floor())?.value.scalar()?.1,
            None => DEFAULT_FLOOR,
        };
        agree::crosses_floor(self.claim.as_ref()?, &self.fact.value, floor).then_some(floor)
    }

    /// Accounts for each number in its clause that an expression has too: "two score above 80%", "the top three".
    pub fn take_numbers_of(&self, expression: &Expr) {
        let kinds = [Kind::Score, Kind::Percent, Kind::Money, Kind::Seconds, Kind::Milliseconds];
        let values =
            expression.numbers().into_iter().flat_map(|x| kinds.map(|it| Value::Number(it, x)));
        let (own, values) = (self.own, Vec::from_iter(values));
        let places = match expression {
            // A list of them has an order too, which is not read.
            _ if !own.passage.setting.members.is_empty() => None,
            Expr::Call(Function::Top | Function::Bottom, all) => Some((all.len() - 1).into()),
            _ => None,
        };
        for (term, claim) in own.clause().filter_map(|it| Some((it, it.term().claim()?))) {
            let is_it =
                |value| agree::is_either_way(&Claim { bound: None, ..claim.clone() }, value);
            if (term.magnitude() == places && term.distance(own) <= 1)
                || (term.is(BOUNDED | back("than")) && values.iter().any(is_it))
            {
                own.passage.tokens.mark(term.tokens.clone(), Use::Checked);
                term.take();
            }
        }
    }
}
