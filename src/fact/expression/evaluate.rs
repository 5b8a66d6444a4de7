//! Works out an expression's value and its working.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Expr, Function, Pattern};
use crate::fact::{Fact, Kind, LookupError, Measure, Operation, Subject, Value, Working};
use crate::number::median;
use crate::reading::Label;
use crate::text::{cut_short, listed};

/// The most facts that one expression reads.
const MOST_READ: usize = 200_000;
/// How many facts the reason for a test names.
const NAMED: usize = 4;

/// Where an expression's keys lead.
pub trait Facts {
    fn fact(&self, key: &str) -> Result<Fact, LookupError>;

    /// The facts that a pattern selects, each with its names.
    fn matching(&self, pattern: &str) -> Result<Vec<(Fact, Vec<String>)>, LookupError> {
        Err(LookupError::Unknown(format!("`{pattern}` is a pattern, where one key is needed")))
    }

    /// A fact's own working, where that is wanted.
    fn working(&self, _: &Fact) -> Option<Working> {
        None
    }
}

pub struct Evaluator<'f> {
    facts: &'f dyn Facts,
    /// Whether numbers of different units may be combined, into one that has none.
    mixes_units: bool,
    read: Vec<Fact>,
}

#[derive(Debug)]
pub struct Evaluation {
    /// The result as a fact, whose key is the expression.
    pub fact: Fact,
    pub working: Working,
    /// For a test, whether it holds of each thing that it selects.
    pub tests: Vec<bool>,
    /// For a test, the values that decide it.
    pub reason: String,
    pub read: Vec<Fact>,
}

/// One of the things that an operand selects. A test's result is whether its working is marked.
#[derive(Clone)]
struct Item {
    /// What tells it from the others.
    names: Vec<String>,
    working: Working,
    is_test: bool,
    /// Whether it is a number that was typed, which has any unit.
    is_literal: bool,
}

type Items = Result<Vec<Item>, LookupError>;

fn fault<T>(message: String) -> Result<T, LookupError> {
    Err(LookupError::Unknown(message))
}

fn truth(holds: bool) -> Value {
    Value::text(if holds { "true" } else { "false" })
}

impl Item {
    fn new(names: Vec<String>, working: Working) -> Self {
        Self { names, working, is_test: false, is_literal: false }
    }

    fn test(names: Vec<String>, reason: String, holds: bool, inputs: Vec<Working>) -> Self {
        let working = Working::of(Operation::Given, inputs).named(reason, None).marked(holds);
        Self { is_test: true, ..Self::new(names, working) }
    }

    fn is_count(&self) -> bool {
        matches!(self.working.value, Some(Value::Count { .. }))
    }

    fn number(&self) -> Result<(Kind, f64), LookupError> {
        let (name, value) = (&self.working.name, self.working.value.as_ref());
        match value.map(|value| (value, value.scalar())) {
            Some((_, Some(number))) => Ok(number),
            Some((value, None)) => fault(format!("`{name}` is {value}, which is not a number")),
            None => fault(format!("a test stands where a number is needed: {name}")),
        }
    }

    fn words(&self) -> String {
        match &self.working.value {
            Some(value) if !self.is_literal => format!("{} is {value}", self.working.name),
            _ => self.working.name.clone(),
        }
    }

    /// A name may have several segments, as `api-docs/heron-3` does.
    fn has(&self, name: &Expr) -> bool {
        name.to_string().split('/').all(|part| self.names.iter().any(|own| own == part))
    }
}

fn reasons<'i>(items: impl Iterator<Item = &'i Item>) -> String {
    let mut all: Vec<String> = items.map(Item::words).collect();
    if all.len() > NAMED {
        let more = format!("{} more", all.split_off(NAMED).len());
        all.push(more);
    }
    all.join("; ")
}

fn workings(items: Vec<Item>) -> Vec<Working> {
    items.into_iter().map(|item| item.working).collect()
}

/// What is the same in the subjects of all of some facts.
fn shared(facts: &[Fact]) -> Subject {
    fn same<T: PartialEq + Clone + Default>(facts: &[Fact], part: fn(&Subject) -> &T) -> T {
        let mut parts = facts.iter().map(|fact| part(&fact.subject));
        parts.next().filter(|first| parts.all(|it| it == *first)).cloned().unwrap_or_default()
    }
    macro_rules! of {
        ($($part:ident),+) => { Subject { $($part: same(facts, |it| &it.$part),)+ ..Subject::default() } };
    }
    of!(report, version, comparison, skill, models, metric, better, run, group, case, scenario, arm)
}

impl<'f> Evaluator<'f> {
    pub fn new(facts: &'f dyn Facts) -> Self {
        Self { facts, mixes_units: false, read: Vec::new() }
    }

    pub fn mixing_units(self) -> Self {
        Self { mixes_units: true, ..self }
    }

    pub fn evaluate(mut self, expression: &Expr) -> Result<Evaluation, LookupError> {
        let mut items = self.items(expression)?;
        if self.read.is_empty() {
            return fault("this expression reads no fact".to_owned());
        }
        let tests: Vec<bool> =
            items.iter().filter(|item| item.is_test).map(|item| item.working.marked).collect();
        let holds = tests.iter().all(|holds| *holds);
        let reason = reasons(items.iter().filter(|it| it.is_test && it.working.marked == holds));
        let (measure, working) = match items.len() {
            count if count == tests.len() => {
                let working = Working::of(Operation::Given, workings(items));
                (Measure::Test, working.named("Claim", truth(holds)))
            }
            1 if matches!(expression, Expr::Call(..)) => {
                (Measure::Expression, items.remove(0).working.renamed("Figure"))
            }
            count => {
                let working = Working::of(Operation::Given, workings(items));
                (Measure::Selection, working.named("Facts", Value::count(count)))
            }
        };
        let value = working.value.clone().unwrap_or_else(|| truth(holds));
        let fact = Fact::new(expression.to_string(), value, Arc::new(shared(&self.read)), measure);
        Ok(Evaluation { fact, working, tests, reason, read: self.read })
    }

    fn leaf(&mut self, fact: Fact, names: Vec<String>) -> Result<Item, LookupError> {
        let given = || Working::given("", fact.value.clone());
        let working = self.facts.working(&fact).unwrap_or_else(given).renamed(&fact.key);
        self.read.push(fact);
        if self.read.len() > MOST_READ {
            return fault(format!(
                "this expression reads more than the limit of {MOST_READ} facts"
            ));
        }
        Ok(Item::new(names, working.marked(false)))
    }

    fn all(&mut self, operands: &[Expr]) -> Items {
        let each = operands.iter().map(|operand| self.items(operand));
        Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn items(&mut self, expression: &Expr) -> Items {
        match expression {
            &Expr::Number(x) => {
                let working = Working::given(x.to_string(), Value::number(Kind::Number, x));
                Ok(vec![Item { is_literal: true, ..Item::new(Vec::new(), working) }])
            }
            Expr::Key(pattern) if pattern.contains('*') => {
                let found = self.facts.matching(pattern)?;
                if found.is_empty() {
                    return fault(format!("`{pattern}` selects no fact"));
                }
                found.into_iter().map(|(fact, names)| self.leaf(fact, names)).collect()
            }
            Expr::Key(key) => {
                let names = key.split('/').map(str::to_owned).collect();
                Ok(vec![self.leaf(self.facts.fact(key)?, names)?])
            }
            Expr::Set(members) => {
                let mut items = self.all(members)?;
                let keys: Vec<String> = items.iter().map(|it| it.working.name.clone()).collect();
                let around = Pattern::around(&Vec::from_iter(keys.iter().map(String::as_str)));
                for (item, key) in items.iter_mut().zip(&keys) {
                    let names = around.as_ref().and_then(|around| Pattern(around).names(key));
                    if let Some(names) = names.filter(|names| !names.is_empty()) {
                        item.names = names.into_iter().map(str::to_owned).collect();
                    }
                }
                Ok(items)
            }
            Expr::Is(left, words) => {
                self.items(left)?.into_iter().map(|it| is(it, words)).collect()
            }
            Expr::Call(function, operands) => self.call(*function, operands, expression),
        }
    }

    fn call(&mut self, function: Function, operands: &[Expr], whole: &Expr) -> Items {
        use Function::*;
        let name = cut_short(&whole.to_string(), 200);
        match (function, operands) {
            (Difference | Ratio | More | Less, [left, right]) => {
                let pairs = paired(self.items(left)?, self.items(right)?)?;
                pairs.into_iter().map(|pair| self.of_pair(function, pair)).collect()
            }
            (Sum | Mean | Median | Min | Max | Range, _) => {
                let items = self.all(operands)?;
                Ok(vec![Item::new(Vec::new(), self.aggregate(function, items)?.renamed(name))])
            }
            (Count, [test]) => {
                let tests = self.tests(test)?;
                let passed = tests.iter().filter(|test| test.working.marked).count();
                let value = Value::share(passed, tests.len());
                let working = Working::of(Operation::Count, workings(tests)).named(name, value);
                Ok(vec![Item::new(Vec::new(), working)])
            }
            (None, [test]) => Ok(vec![exactly(self.tests(test)?, &[])?]),
            (Only, [test, names @ ..]) if !names.is_empty() => {
                Ok(vec![exactly(self.tests(test)?, names)?])
            }
            (Top | Bottom, [values, names @ ..]) if !names.is_empty() => {
                let items = self.items(values)?;
                self.kind_of(&items)?;
                Ok(vec![ranked(items, names, if function == Top { 1.0 } else { -1.0 })?])
            }
            (Count | None, _) => fault(format!("`{function}` takes one test")),
            (Only | Top | Bottom, _) => {
                fault(format!("`{function}` needs a name after its pattern"))
            }
            _ => fault(format!("`{function}` takes two operands")),
        }
    }

    fn tests(&mut self, test: &Expr) -> Items {
        let items = self.items(test)?;
        if items.iter().all(|item| item.is_test) {
            Ok(items)
        } else {
            fault(format!("`{test}` is no test, such as `KEY=regressed` or `more(KEY,0)`"))
        }
    }

    /// The kind of some numbers together. Scores, moves and rates are all shares of one.
    fn kind_of(&self, items: &[Item]) -> Result<Kind, LookupError> {
        let unit = |kind| match kind {
            Kind::Move | Kind::Rate => Kind::Score,
            Kind::Points => Kind::Percent,
            other => other,
        };
        let mut measured = items.iter().filter(|item| !item.is_literal);
        let Some(first) = measured.next() else { return Ok(Kind::Number) };
        let (own, mut shared) = (first.number()?.0, true);
        for item in measured {
            let kind = item.number()?.0;
            if unit(kind) != unit(own) && !self.mixes_units {
                let [a, b] = [first, item].map(|it| &it.working.name);
                return fault(format!("`{a}` and `{b}` have different units: {own} and {kind}"));
            }
            shared &= kind == own;
        }
        Ok(match shared {
            true => own,
            false if self.mixes_units => Kind::Number,
            false => unit(own),
        })
    }

    fn of_pair(&self, function: Function, pair: [Item; 2]) -> Result<Item, LookupError> {
        let (kind, [a, b]) = (self.kind_of(&pair)?, &pair);
        let (x, y, names) = (a.number()?.1, b.number()?.1, a.names.clone());
        let name = format!("{function}({},{})", a.working.name, b.working.name);
        let (operation, value) = match function {
            Function::More | Function::Less => {
                let holds = if function == Function::More { x > y } else { x < y };
                let sign = if x == y {
                    "the same as"
                } else if x > y {
                    "more than"
                } else {
                    "less than"
                };
                let reason = format!(
                    "{}, which is {sign} {}",
                    a.words(),
                    b.words().replacen(" is ", " at ", 1)
                );
                return Ok(Item::test(names, reason, holds, workings(pair.into())));
            }
            Function::Ratio if y == 0.0 => {
                return fault(format!("`{}` is 0, so there is no ratio", b.working.name));
            }
            Function::Ratio => (Operation::Ratio, number(Kind::Ratio, x / y, false)?),
            _ => {
                let is_count = a.is_count() && b.is_count();
                (Operation::Difference, number(kind.of_difference(), x - y, is_count)?)
            }
        };
        Ok(Item::new(names, Working::of(operation, workings(pair.into())).named(name, value)))
    }

    fn aggregate(&self, function: Function, mut items: Vec<Item>) -> Result<Working, LookupError> {
        let (kind, is_count) = (self.kind_of(&items)?, items.iter().all(Item::is_count));
        let mut all = items.iter().map(|it| Ok(it.number()?.1)).collect::<Result<Vec<_>, _>>()?;
        all.sort_by(f64::total_cmp);
        let (count, sum) = (all.len(), all.iter().sum::<f64>());
        let (min, max) = (all[0], all[count - 1]);
        let (operation, x) = match function {
            Function::Sum => (Operation::Sum("figure"), sum),
            Function::Mean => (Operation::Mean("figure"), sum / count as f64),
            Function::Median => (Operation::Median("figure"), median(&all).unwrap_or(min)),
            Function::Min => (Operation::Min, min),
            Function::Max => (Operation::Max, max),
            _ => (Operation::Range, max),
        };
        let value = match operation {
            Operation::Range => Value::Range(kind, min, max),
            _ => number(kind, x, is_count && x.fract() == 0.0)?,
        };
        if matches!(operation, Operation::Min | Operation::Max) {
            items.iter_mut().for_each(|it| it.working.marked = it.working.number() == Some(x));
        }
        Ok(Working::of(operation, workings(items)).named("", value))
    }
}

fn number(kind: Kind, x: f64, is_count: bool) -> Result<Value, LookupError> {
    match Value::number(kind, x) {
        Some(_) if is_count && x >= 0.0 => Ok(Value::count(x as usize)),
        Some(value) => Ok(value),
        None => fault("this figure is larger than the limit of 1e15".to_owned()),
    }
}

/// `KEY=WORD`. A word that the fact could never be is a fault, or a slip in `none(…)` would pass.
fn is(item: Item, words: &[String]) -> Result<Item, LookupError> {
    let mut holds = false;
    for word in words {
        holds |= match &item.working.value {
            Some(Value::Label(own)) => match Label::from_name(word) {
                Some(label) => label.includes(*own),
                None => return fault(format!("`{word}` is no verdict")),
            },
            Some(text @ (Value::Text(_) | Value::Date(_))) => text.to_string() == *word,
            _ => match word.parse::<f64>() {
                Ok(x) => item.number()?.1 == x,
                Err(_) => return fault(format!("{}, which is no verdict", item.words())),
            },
        };
    }
    Ok(Item::test(item.names.clone(), item.words(), holds, vec![item.working]))
}

/// Each thing on one side with the only one on the other, or else with that of the same names.
fn paired(left: Vec<Item>, right: Vec<Item>) -> Result<Vec<[Item; 2]>, LookupError> {
    match (&left[..], &right[..]) {
        (_, [only]) => Ok(left.into_iter().map(|item| [item, only.clone()]).collect()),
        ([only], _) => {
            let with = |item: Item| [Item { names: item.names.clone(), ..only.clone() }, item];
            Ok(right.into_iter().map(with).collect())
        }
        _ => {
            let mut by_names = BTreeMap::from_iter(right.iter().map(|item| (&item.names, item)));
            let is_even = by_names.len() == right.len() && left.len() == right.len();
            let pair = |item: &Item| Some([item.clone(), by_names.remove(&item.names)?.clone()]);
            match left.iter().map(pair).collect() {
                Some(pairs) if is_even => Ok(pairs),
                _ => fault("the two patterns do not select facts of the same names".to_owned()),
            }
        }
    }
}

fn check_names(items: &[Item], names: &[Expr]) -> Result<(), LookupError> {
    let Some(name) = names.iter().find(|name| !items.iter().any(|item| item.has(name))) else {
        return Ok(());
    };
    let known: Vec<_> = items.iter().take(2 * NAMED).map(|item| item.names.join("/")).collect();
    fault(format!("the pattern selects nothing called `{name}`; it has {}", listed(&known)))
}

/// Whether each name has a test that passes, and no other test does.
fn exactly(tests: Vec<Item>, names: &[Expr]) -> Result<Item, LookupError> {
    check_names(&tests, names)?;
    let passes = |name: &Expr| tests.iter().any(|test| test.working.marked && test.has(name));
    let is_wrong = |test: &&Item| match names.iter().find(|name| test.has(name)) {
        Some(name) => !passes(name),
        None => test.working.marked,
    };
    let wrong = reasons(tests.iter().filter(is_wrong));
    let holds = wrong.is_empty();
    let passed = tests.iter().filter(|test| test.working.marked).count();
    let reason = if holds { format!("it is so of {passed} of {}", tests.len()) } else { wrong };
    Ok(Item::test(Vec::new(), reason, holds, workings(tests)))
}

/// Whether the best of each name is beyond all that have none of the names. `way` is 1 or −1.
fn ranked(mut items: Vec<Item>, names: &[Expr], way: f64) -> Result<Item, LookupError> {
    check_names(&items, names)?;
    let height = |item: &Item| item.working.number().unwrap_or_default() * way;
    items.sort_by(|a, b| height(b).total_cmp(&height(a)));
    let best = names.iter().filter_map(|name| items.iter().position(|item| item.has(name)));
    let last = &items[best.max().unwrap_or_default()];
    let Some(rival) = items.iter().find(|item| !names.iter().any(|name| item.has(name))) else {
        return fault("the pattern selects nothing else to rank these against".to_owned());
    };
    let (holds, reason) =
        (height(last) > height(rival), [last, rival].map(Item::words).join(", and "));
    Ok(Item::test(Vec::new(), reason, holds, workings(items)))
}
