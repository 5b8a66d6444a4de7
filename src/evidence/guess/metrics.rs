//! Which field is the score, which others are worth showing, and on what scale each is.

use super::frame::{Field, number};
use super::words::{
    Kind, PASSES, has, is_expense, is_loss, is_overall, is_passes, rank_as_score, unit, verdict,
    words,
};
use super::{Guesser, Proposal, Roles, Setting, setting};
use crate::diagnostic::Diagnostic;
use crate::evidence::scores::{LARGEST, is_no_number, with_unit};
use crate::evidence::toml_string;
use crate::evidence::tools::key_of;
use crate::text::distinct;

/// More further metrics than this are left for the author to add.
const MOST_METRICS: usize = 6;

impl<'a> Guesser<'a> {
    /// The field that a count of passes is out of.
    fn total_of(&self, field: &Field) -> Option<&'a Field> {
        let is_count = is_passes(&field.name) && field.is_whole();
        let is_flag = field
            .texts()
            .iter()
            .any(|text| text.starts_with(char::is_alphabetic) && !is_no_number(text));
        let holder =
            |field: &Field| field.name.rsplit_once('.').map(|(holder, _)| holder.to_owned());
        // `tests_passed` is out of `tests_total`, and not out of `steps_total`.
        let is_of_same = |own: &Field| match &words(&own.name)[..] {
            [what, last] if last == "total" => {
                has(&field.name, what) || Kind::Total.rank(what).is_some()
            }
            _ => true,
        };
        let totals = self
            .frame
            .fields
            .iter()
            .filter(|own| own.is_measure && holder(own) == holder(field) && is_of_same(own));
        let best = totals
            .filter_map(|own| Some((Kind::Total.rank(&own.name)?, own)))
            .min_by_key(|(rank, _)| *rank);
        // Beside passes and fails, `n` or `tests` may be the size of anything.
        best.filter(|(rank, _)| {
            is_count && !is_flag && (*rank == 0 || field.numbers().any(|x| x > 1.0))
        })
        .map(|(_, own)| own)
    }

    pub(super) fn score(&self, measures: &[&'a Field]) -> Result<&'a Field, Diagnostic> {
        let ask = || {
            self.ask("which field is the score", "--set value=FIELD; if each of several is a model, a case or a benchmark, --set 'model=*', 'case=*' or 'group=*'")
        };
        if let Some(name) = self.given("value") {
            return self.frame.field(name).ok_or_else(ask);
        }
        // Each of these says less than another score: a count with no total, one on the training
        // data, and one that never varies, as whether the call succeeded.
        let is_weak = |field: &Field| {
            is_passes(&field.name)
                && field.numbers().any(|x| x > 1.0)
                && self.total_of(field).is_none()
                || has(&field.name, "train training")
                || field.count() == 1 && self.frame.size > 1
        };
        let rank = |field: &Field| {
            if matches!(&*words(&field.name).concat(), "overall" | "average") {
                return Some((false, 0, 0));
            }
            let others = [
                field.texts().iter().any(|text| verdict(text).is_some()),
                is_overall(&field.name),
                is_loss(&field.name) && !is_expense(&field.name),
            ];
            let other = || Some((true, 2, others.iter().position(|&is| is)?));
            rank_as_score(&field.name).map(|rank| (is_weak(field), 1, rank)).or_else(other)
        };
        // A field that is called the score is that, however badly it is filled in.
        let called = self.frame.fields.iter().filter(|field| {
            field.count() > 0
                && has(&field.name, PASSES) | has(&field.name, "score accuracy")
                && words(&field.name).len() == 1
        });
        let all: Vec<&Field> = measures
            .iter()
            .copied()
            .chain(called.filter(|field| {
                !field.is_measure
                    && field.is_label()
                    && measures.iter().all(|own| own.name != field.name)
            }))
            .collect();
        let best = all.iter().filter_map(|field| rank(field)).min();
        let is_other = |field: &Field| best.is_none() && all.len() > 1 && is_expense(&field.name);
        let mut tied: Vec<&Field> =
            all.iter().copied().filter(|field| rank(field) == best && !is_other(field)).collect();
        // Of `win_rate` and `raw_win_rate` it is the first, and of `ast_acc` and `overall_acc` the last.
        let is_in_all = |own: &Field| {
            let is_in = |other: &&Field| words(&own.name).iter().all(|word| has(&other.name, word));
            !own.name.contains('.') && tied.iter().all(is_in)
        };
        let main = Vec::from_iter(
            tied.iter().copied().filter(|own| is_overall(&own.name) || is_in_all(own)),
        );
        if best.is_some() && !main.is_empty() {
            tied = main;
        }
        let numbered = |field: &Field| {
            let mut words = words(&field.name);
            let last: u32 = words.pop()?.parse().ok()?;
            Some((words, last))
        };
        let series: Option<Vec<_>> =
            tied.iter().map(|&field| Some((numbered(field)?, field))).collect();
        match (&tied[..], series) {
            ([only], _) => Ok(only),
            // Of pass@1 and pass@10 the first is usual. Of a rate after each try, the last is the result.
            (_, Some(mut series))
                if best.is_some()
                    && distinct(series.iter().map(|((words, _), _)| words)).len() == 1 =>
            {
                series.sort_by_key(|((_, last), _)| *last);
                Ok(series[if has(&series[0].1.name, "at top") { 0 } else { series.len() - 1 }].1)
            }
            _ => Err(ask()),
        }
    }

    /// The settings that say how to read some fields, which are all called `name`.
    fn reading(&self, name: &str, fields: &[&Field], is_first: bool) -> Vec<Setting> {
        let mut found = vec![setting("value", name)];
        let texts = distinct(fields.iter().flat_map(|field| field.texts()));
        let numbers: Vec<f64> = texts.iter().filter_map(|text| number(text)).collect();
        let total = fields.first().and_then(|field| self.total_of(field)).filter(|_| name != "*");
        if let Some(total) = total {
            let rest = total.name.split_once('.').filter(|_| name.starts_with('*'));
            found.push(setting(
                "of",
                &rest.map_or(total.name.clone(), |(_, rest)| format!("*.{rest}")),
            ));
        }
        let words: Vec<String> = texts
            .iter()
            .filter_map(|text| Some(format!("{} = {}", toml_string(text), verdict(text)?)))
            .collect();
        if !words.is_empty() {
            found.push(("values".to_owned(), format!("{{ {} }}", words.join(", "))));
        }
        let blanks: Vec<String> =
            texts.iter().filter(|text| is_no_number(text)).map(|text| toml_string(text)).collect();
        if !blanks.is_empty() {
            found.push((
                "lost".to_owned(),
                format!("{{ {} = [{}] }}", toml_string(name), blanks.join(", ")),
            ));
        }
        let has_unit =
            |text: &&str| with_unit(text).is_some_and(|(_, rest)| number(rest).is_some());
        if total.is_some() || texts.iter().any(has_unit) {
            found.extend(is_loss(name).then(|| setting("better", "lower")));
            return found;
        }
        // A share among percentages may be a slip, which naming the unit would let through.
        let count = |is: fn(f64) -> bool| numbers.iter().filter(|&&x| is(x)).count();
        let (shares, large) = (count(|x| x > 0.0 && x <= 1.0), count(|x| x > 1.0));
        let is_percent = has(name, "rate percent pct accuracy acc at")
            && count(|x| !(0.0..=100.0).contains(&x)) == 0
            && if is_first { shares == 0 && large > 0 } else { large > shares };
        let (is_score, is_share) =
            (rank_as_score(name).is_some(), large == 0 && count(|x| x < 0.0) == 0);
        let unit = match unit(name) {
            Some(unit) => return [found, vec![setting("unit", unit.name())]].concat(),
            None if is_percent => Some("percent"),
            None => (!is_first && is_share && is_score).then_some("score"),
        };
        // A share is taken for a gain, which for an unknown name is a guess. A bare count is none.
        let is_gain = match is_score {
            true => !is_percent && large > 0 && !has(name, PASSES) && !has(name, "value result"),
            false => (is_percent || (is_first && is_share)) && !name.starts_with('*'),
        };
        let better = if is_loss(name) { Some("lower") } else { is_gain.then_some("higher") };
        found.extend(unit.map(|unit| setting("unit", unit)));
        found.extend(better.map(|better| setting("better", better)));
        found
    }

    /// The field with the standard error of another.
    fn error_of(&self, field: &Field, is_first: bool) -> Option<&'a Field> {
        self.frame.fields.iter().find(|own| {
            let mut rest = words(&own.name);
            let length = rest.len();
            rest.retain(|word| {
                !["stderr", "se", "sem", "std", "standard", "err", "error"].contains(&&**word)
            });
            let is_error = has(&own.name, "stderr se sem") || length - rest.len() == 2;
            is_error && (rest == words(&field.name) || (is_first && rest.is_empty()))
        })
    }

    /// A proposal with all but the names. `across` are the fields that a `value` with `*` stands for.
    pub(super) fn metrics(
        &self,
        roles: &mut Roles<'a>,
        value: Option<String>,
        across: Option<&[&str]>,
    ) -> Result<Proposal, Diagnostic> {
        let measures = self.measures(roles);
        let (mut metrics, mut unread) = (Vec::new(), Vec::new());
        if let (Some(value), Some(across)) = (value, across) {
            let value = self.given("value").unwrap_or(&value);
            let fields = across.iter().filter_map(|name| {
                self.frame.field(&format!("{name}{}", value.strip_prefix('*')?))
            });
            let mut scores = self.reading(value, &Vec::from_iter(fields), true);
            let is_other = |field: &&Field| {
                !across.contains(&&*field.name)
                    && !roles.has(field)
                    && field.is_own()
                    && !field.name.starts_with("..")
            };
            let others: Vec<String> = self
                .frame
                .fields
                .iter()
                .filter(is_other)
                .map(|field| toml_string(&field.name))
                .collect();
            if value == "*" && !others.is_empty() {
                scores.push(("skip".to_owned(), format!("[{}]", others.join(", "))));
            }
            return Ok(Proposal { scores, ..Proposal::default() });
        }
        let first = self.score(&measures)?;
        // A result with a standard error is of a whole benchmark, whatever that is called.
        if self.error_of(first, true).is_some()
            && roles.group.is_none()
            && self.given("case").is_none()
        {
            roles.group = roles.case.take();
        }
        let error_of = |field: &Field, is_first| {
            self.error_of(field, is_first).filter(|_| roles.case.is_none())
        };
        let read = |field: &Field, is_first| {
            let mut found = self.reading(&field.name, &[field], is_first);
            found.extend(error_of(field, is_first).map(|own| setting("stderr", &own.name)));
            found
        };
        let is_error = |field: &Field| {
            measures.iter().any(|own| {
                error_of(own, own.name == first.name).is_some_and(|error| error.name == field.name)
            })
        };
        let others: Vec<&Field> = measures
            .iter()
            .copied()
            .filter(|field| field.name != first.name && !is_error(field))
            .collect();
        let mut names = Vec::new();
        for field in &others {
            let is_known = unit(&field.name).is_some() || rank_as_score(&field.name).is_some();
            let is_clean = field
                .texts()
                .iter()
                .all(|text| number(text).is_some_and(|x| x.abs() <= LARGEST) || is_no_number(text));
            let name = key_of(&field.name);
            if field.is_measure
                && (is_known || (is_clean && others.len() <= MOST_METRICS))
                && metrics.len() < MOST_METRICS
                && !names.contains(&name)
            {
                metrics.push([vec![setting("name", &name)], read(field, false)].concat());
                names.push(name);
            } else {
                unread.push(field.name.clone());
            }
        }
        Ok(Proposal { scores: read(first, true), metrics, unread, ..Proposal::default() })
    }
}
