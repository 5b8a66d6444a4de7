//! A [`Working`] as indented lines of text, for `explain` and the pages of derivations.
//!
//! ```text
//! Lift: +0.3 = 0.8 − 0.5
//!   with skill: 0.8 ± 0.01 from samples 0.79 0.8 0.81
//!   baseline: 0.5 ± 0.01 from samples 0.49 0.5 0.51
//! ```

use super::value::{Kind, Value};
use super::working::{Evidence, Operation, Working};
use crate::number::{grouped, signed};
use crate::reading::interval::{self, Scale};
use crate::reading::paired::SIGN_TEST_CASES;
use crate::reading::{Better, Label};
use crate::text::{count_of, counted, distinct};

/// On a page, the levels below this one are left to the pages of the receipts.
const DEEPEST_ON_A_PAGE: usize = 2;
/// On a page, the most inputs of one operation that get a line though it did not pick them.
const MOST_UNMARKED_ON_A_PAGE: usize = 30;
/// On a page, the most numbers on one line.
const MOST_NUMBERS_ON_A_PAGE: usize = 40;

/// On a page, the most inputs of a mean or a sum that get a line.
const MOST_INPUTS_ON_A_PAGE: usize = 200;
const KEPT: &str = ", kept within what is possible";

/// One line of the outline.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Step {
    pub level: usize,
    pub text: String,
    /// The hash of the receipt that the line is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
    /// The path of the evidence file that the line is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// For the line of a value, where its name stands in the text.
    #[serde(skip)]
    pub name: Option<std::ops::Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Down to the deciding cases and the receipts.
    Cases,
    /// Down to every sample.
    Samples,
}

impl Working {
    pub fn outline(&self, depth: Depth) -> Vec<Step> {
        self.outline_in_words(depth, &Label::words)
    }

    /// The same, with other `words` for each verdict than the rule's own.
    pub fn outline_in_words(&self, depth: Depth, words: Wording) -> Vec<Step> {
        let mut outline = Outline { steps: Vec::new(), depth, words };
        outline.add(self, 0, "");
        outline.steps
    }

    /// The result and its formula, on one line.
    pub fn line(&self) -> String {
        Outline { steps: Vec::new(), depth: Depth::Samples, words: &Label::words }.own_line(self)
    }
}

type Wording<'a> = &'a dyn Fn(Label) -> &'static str;

struct Outline<'a> {
    steps: Vec<Step>,
    depth: Depth,
    words: Wording<'a>,
}

impl Outline<'_> {
    fn line(&mut self, level: usize, text: String) {
        self.steps.push(Step { level, text, receipt: None, file: None, name: None });
    }

    /// Adds a working's own line, then its notes, its inputs and its evidence below it.
    fn add(&mut self, working: &Working, level: usize, mark: &str) {
        let text = format!("{mark}{}", self.own_line(working));
        let name = Some(mark.len()..mark.len() + working.name.len());
        // A receipt that is only listed needs no second line to name it again.
        let (receipt, below) = match &working.evidence[..] {
            [Evidence::Receipt { hash, title }]
                if *title == working.name && working.inputs.is_empty() =>
            {
                (Some(hash.clone()), &[][..])
            }
            all => (None, all),
        };
        self.steps.push(Step { level, text, receipt, file: None, name });
        self.add_details(working, level);
        for evidence in below {
            let (text, receipt, file) = match evidence {
                Evidence::Receipt { hash, title } => (title.clone(), Some(hash.clone()), None),
                Evidence::File { path } => (format!("in {path}"), None, Some(path.clone())),
            };
            self.steps.push(Step { level: level + 1, text, receipt, file, name: None });
        }
    }

    fn add_details(&mut self, working: &Working, level: usize) {
        for note in &working.notes {
            self.line(level + 1, note.clone());
        }
        if self.depth == Depth::Cases && level >= DEEPEST_ON_A_PAGE {
            return;
        }
        let (picked, others) = match working.operation {
            Operation::Count | Operation::Rate => ("counted: ", "not counted: "),
            Operation::Min => ("the smallest: ", ""),
            Operation::Max => ("the largest: ", ""),
            Operation::RollUp(_) => ("", ""),
            _ => {
                let most =
                    if self.depth == Depth::Cases { MOST_INPUTS_ON_A_PAGE } else { usize::MAX };
                for input in working.inputs.iter().take(most) {
                    self.add(input, level + 1, "");
                }
                if working.inputs.len() > most {
                    self.line(level + 1, format!("{} more", working.inputs.len() - most));
                }
                return;
            }
        };
        let (marked, unmarked): (Vec<_>, Vec<_>) =
            working.inputs.iter().partition(|input| input.marked);
        for input in &marked {
            // Where everything was counted, there is nothing to tell apart.
            let is_listing = unmarked.is_empty() && input.value.is_none();
            self.add(input, level + 1, if is_listing { "" } else { picked });
        }
        let shown = self.unmarked_to_show(working, level, marked.len(), &unmarked);
        for input in &unmarked[..shown] {
            self.add(input, level + 1, others);
        }
        if shown < unmarked.len() {
            let is_after_some = shown > 0 || !marked.is_empty();
            let lead = if others.is_empty() && is_after_some { "the others: " } else { others };
            self.line(level + 1, format!("{lead}{}", summary(&unmarked[shown..], self.words)));
        }
    }

    /// How many of the inputs that an operation did not pick get a line. One line sums up the rest.
    fn unmarked_to_show(
        &self,
        working: &Working,
        level: usize,
        marked: usize,
        unmarked: &[&Working],
    ) -> usize {
        let are_verdicts = unmarked.iter().all(|input| verdict(input).is_some());
        let is_count = working.operation == Operation::Count;
        match self.depth {
            _ if is_count && are_verdicts && marked > 0 => 0,
            Depth::Samples => unmarked.len(),
            Depth::Cases if level > 0 && are_verdicts && unmarked.len() > 1 => 0,
            Depth::Cases => unmarked.len().min(MOST_UNMARKED_ON_A_PAGE),
        }
    }

    /// On a page, long numbers are rounded, and a formula with one is only nearly equal.
    fn own_line(&self, working: &Working) -> String {
        if self.depth == Depth::Cases
            && let Some(short) = working.shortened()
        {
            return self.line_as_given(&short, " ≈ ");
        }
        self.line_as_given(working, " = ")
    }

    fn line_as_given(&self, working: &Working, equals: &str) -> String {
        let name = &working.name;
        let value = match &working.value {
            Some(Value::Label(label)) => (self.words)(*label).to_owned(),
            Some(value) => exact(value),
            None => return name.clone(),
        };
        match working.operation {
            Operation::CaseRule(_) => format!("{name}: {}, {value}", case(working)),
            _ => format!("{name}: {value}{}", self.how(working).replace(" = ", equals)),
        }
    }

    /// The operation with its inputs' values in it, to follow the result.
    fn how(&self, working: &Working) -> String {
        let inputs = &working.inputs;
        let term = |place: usize| inputs.get(place).map(term).unwrap_or_default();
        let valued = inputs.iter().filter(|input| input.value.is_some()).count();
        let marked = inputs.iter().filter(|input| input.marked).count();
        let over = |what: &str, noun: &str| {
            let numbers = &working.numbers;
            let things = counted(valued + numbers.len(), noun);
            let fits = self.depth == Depth::Samples || numbers.len() <= MOST_NUMBERS_ON_A_PAGE;
            if numbers.is_empty() || !fits {
                format!(", the {what} of {things}")
            } else {
                format!(", the {what} of {things}: {}", spaced(numbers))
            }
        };
        match working.operation {
            Operation::Band(_) if !working.numbers.is_empty() => {
                format!(" from samples {}", spaced(&working.numbers))
            }
            Operation::Band(noun) if inputs.len() == 1 => over("mean", noun),
            Operation::Band(noun) => over("mean and standard deviation", noun),
            Operation::Mean(noun) => over("mean", noun),
            Operation::Median(noun) => over("median", noun),
            Operation::Sd(noun) => over("sample standard deviation", noun),
            Operation::Sum(_) if inputs.len() == 2 && inputs.iter().all(is_one_number) => {
                format!(" = {} + {}", term(0), term(1))
            }
            Operation::Sum(noun) => over("sum", noun),
            Operation::Min => format!(", the smallest of {valued}"),
            Operation::Max => format!(", the largest of {valued}"),
            Operation::Difference => format!(" = {} − {}", term(0), term(1)),
            Operation::Lift => match working.value {
                Some(Value::Band(..)) => {
                    let [a, b] = spreads(working);
                    format!(" = {} − {}, ± √({a}² + {b}²)", term(0), term(1))
                }
                _ => format!(" = {} − {}", term(0), term(1)),
            },
            Operation::Ratio => format!(" = {} ÷ {}", term(0), term(1)),
            Operation::Product => format!(" = {} × {}", term(0), term(1)),
            Operation::Size => format!(", which is {} without its sign", term(0)),
            Operation::Range => ", from the lower of these to the higher".to_owned(),
            Operation::Bootstrap => format!(
                ", the middle 95% of the means of 4,000 resamples of {}",
                counted(valued, "case")
            ),
            Operation::Student(scale) => student(scale, valued),
            Operation::Wilson => {
                format!(", Wilson's 95% interval for {marked} of {}", inputs.len())
            }
            Operation::MeanInterval(_) => {
                student(Scale { step: None, limit: None }, valued + working.numbers.len()) + KEPT
            }
            Operation::WilsonOfCount(_) => ", Wilson's 95% interval for this count".to_owned(),
            Operation::Normal(_) => format!(" = {} ± 1.96 × {}{KEPT}", term(0), term(1)),
            Operation::Joined => {
                ", their mean, reaching each way by the root of the summed squares of their own reaches, over how many they are".to_owned()
            }
            Operation::Gap => {
                ", by Newcombe's method from these two and their intervals".to_owned()
            }
            Operation::Rank(better) => {
                let way = if better == Some(Better::Lower) { "lower" } else { "higher" };
                format!(", one more than how many of these {valued} are {way}")
            }
            Operation::SignRule => format!(
                ", as all {} differ alike: that gives no interval, and is clear from {SIGN_TEST_CASES} cases up unless it is zero",
                counted(valued, "case")
            ),
            Operation::IntervalRule => ", by where the interval lies against zero".to_owned(),
            Operation::Correlation => {
                format!(", Pearson's r over {}", counted(inputs.len(), "point"))
            }
            Operation::Rate => format!(" = {marked} ÷ {}", inputs.len()),
            Operation::Part(part) => format!(", {}", part.words()),
            Operation::Resolution => {
                let ([a, b], [m, n]) = (spreads(working), answers(working));
                format!(" = {a} + {b} + 2√({a}² ÷ {m} + {b}² ÷ {n})")
            }
            Operation::DrawsNeeded(floor) => {
                let [a, b] = spreads(working);
                format!(
                    ", the first whole number from 2 up that is above \
                     4 × ({a}² + {b}²) ÷ ({floor} − {a} − {b})²"
                )
            }
            Operation::Same if inputs.len() > 1 => ", in each of these".to_owned(),
            Operation::Given
            | Operation::Same
            | Operation::Count
            | Operation::CaseRule(_)
            | Operation::RollUp(_)
            | Operation::Standing(_)
            | Operation::Overruled => String::new(),
        }
    }
}

/// How Student's interval over some cases is made.
fn student(scale: Scale, cases: usize) -> String {
    let (mut n, mut over) = (cases, counted(cases, "case"));
    if let Some(step) = scale.step {
        n += 2;
        over += &format!(" and two made-up differences of ±{}", crate::number::round(step, 6));
    }
    let t = crate::number::fixed(interval::t(n).unwrap_or_default(), 3);
    let mut words = format!(", Student's t interval: the mean ± {t} × sd ÷ √{n}, over {over}");
    words.extend(scale.limit.map(|limit| format!(", kept within ±{limit}")));
    words
}

fn is_one_number(working: &Working) -> bool {
    matches!(working.value, Some(Value::Number(..) | Value::Count { of: None, .. }))
}

fn verdict(working: &Working) -> Option<Label> {
    if let Some(Value::Label(label)) = working.value { Some(label) } else { None }
}

/// "3 improved, 1 mixed" for verdicts, and "4 more" for anything else.
fn summary(inputs: &[&Working], words: Wording) -> String {
    let Some(verdicts) = inputs.iter().map(|input| verdict(input)).collect::<Option<Vec<_>>>()
    else {
        return format!("{} more", inputs.len());
    };
    let mut labels = distinct(verdicts.iter().copied());
    labels.sort();
    let count = |label: Label| verdicts.iter().filter(|verdict| **verdict == label).count();
    labels.iter().map(|&label| count_of(count(label), words(label))).collect::<Vec<_>>().join(", ")
}

/// "0.880 ± 0.007 → 0.620 ± 0.010 (−0.260)".
fn case(working: &Working) -> String {
    let arm = |place: usize| working.inputs.get(place).and_then(|arm| arm.value.as_ref());
    let [from, to] = [0, 1].map(|place| arm(place).map_or("lost".to_owned(), Value::rounded));
    let delta = match (arm(0).and_then(Value::scalar), arm(1).and_then(Value::scalar)) {
        (Some((_, from)), Some((_, to))) => {
            format!(" ({})", signed(crate::number::r6(to - from), 3))
        }
        _ => String::new(),
    };
    format!("{from} → {to}{delta}")
}

/// The standard deviations of the first two inputs.
fn spreads(working: &Working) -> [f64; 2] {
    [0, 1].map(|place| match working.inputs.get(place).and_then(|input| input.value.as_ref()) {
        Some(Value::Band(_, _, sd)) => *sd,
        _ => 0.0,
    })
}

fn answers(working: &Working) -> [usize; 2] {
    [0, 1].map(|place| working.inputs.get(place).map_or(0, Working::answers))
}

fn spaced(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
}

/// Every digit of a number, with commas between thousands.
fn digits(x: f64) -> String {
    format!("{}{}", if x < 0.0 { "−" } else { "" }, grouped(&x.abs().to_string()))
}

/// An input as it stands in a formula.
fn term(input: &Working) -> String {
    match input.number() {
        Some(x) if x < 0.0 => format!("({})", digits(x)),
        Some(x) => digits(x),
        None => "?".to_owned(),
    }
}

/// A value with every digit, and its unit.
fn exact(value: &Value) -> String {
    let number = |kind: Kind, x: f64| match kind {
        Kind::Move | Kind::Correlation if x >= 0.0 => format!("+{}", digits(x)),
        Kind::Money => format!("{}${}", if x < 0.0 { "−" } else { "" }, digits(x.abs())),
        _ => digits(x) + kind.suffix(),
    };
    match *value {
        Value::Count { n, of: None } => grouped(&n.to_string()),
        Value::Number(kind, x) => number(kind, x),
        Value::Band(kind, mean, sd) => format!("{} ± {sd}", number(kind, mean)),
        Value::Range(kind, min, max) => format!("{} to {}", number(kind, min), number(kind, max)),
        _ => value.rounded(),
    }
}
