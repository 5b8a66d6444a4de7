//! What a fact can be.

use std::fmt;

use chrono::NaiveDate;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::number::{self, fixed, grouped, with_sign};
use crate::reading::{Label, MetricUnit};
use crate::receipt::{Band, Lift};

named! {
    /// What a number measures, which decides how it is shown and how it may be quoted.
    pub enum Kind {
        /// From 0 to 1.
        Score = "score",
        /// A difference of scores, which the floor applies to.
        Move = "move",
        /// A share of runs, or a difference of two.
        Rate = "rate",
        /// From 0 to 100.
        Percent = "percent",
        /// A difference of percentages.
        Points = "points",
        Ratio = "ratio",
        Correlation = "correlation",
        /// US dollars.
        Money = "money",
        Milliseconds = "milliseconds",
        Seconds = "seconds",
        Number = "number",
    }
}

impl Kind {
    /// The kind of a difference of two such numbers.
    pub fn of_difference(self) -> Self {
        match self {
            Self::Score => Self::Move,
            Self::Percent => Self::Points,
            other => other,
        }
    }

    /// `x` as tables show it, with a plus if it is above zero.
    pub fn show_signed(self, x: f64) -> String {
        let shown = self.show(x);
        if x > 0.0 && !shown.starts_with('+') { with_sign("+", &shown) } else { shown }
    }

    /// `x` as tables show it. A small number gets the places that it needs not to look like zero.
    pub fn show(self, x: f64) -> String {
        let sign = if x < 0.0 { "−" } else { "" };
        let size = |x: f64, places| grouped(&fixed(x.abs(), number::visible_places(x, places)));
        let plain = |x, places| with_sign(sign, &size(x, places));
        let signed = |places| with_sign(if x < 0.0 { "−" } else { "+" }, &size(x, places));
        let trimmed =
            |places| plain(x, places).trim_end_matches('0').trim_end_matches('.').to_owned();
        match self {
            Self::Score => plain(x, 3),
            Self::Move => signed(3),
            Self::Rate => plain(x * 100.0, 0) + "%",
            Self::Percent => plain(x, 1) + "%",
            Self::Points => signed(1) + " points",
            Self::Ratio => plain(x, 2) + "×",
            Self::Correlation => signed(2),
            // Under ten cents, two significant digits.
            Self::Money if x != 0.0 && x.abs() < 0.1 => format!("{sign}${}", size(x, 0)),
            Self::Money => format!("{sign}${}", size(x, 2)),
            Self::Milliseconds => plain(x, 0) + " ms",
            Self::Seconds => plain(x, if x.abs() < 10.0 { 2 } else { 1 }) + " s",
            Self::Number => trimmed(if x.abs() < 100.0 { 3 } else { 2 }),
        }
    }

    /// What follows a number of this kind.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Percent => "%",
            Self::Points => " points",
            Self::Milliseconds => " ms",
            Self::Seconds => " s",
            _ => "",
        }
    }
}

impl From<MetricUnit> for Kind {
    fn from(unit: MetricUnit) -> Self {
        match unit {
            MetricUnit::Number => Self::Number,
            MetricUnit::Score => Self::Score,
            MetricUnit::Percent => Self::Percent,
            MetricUnit::Money => Self::Money,
            MetricUnit::Milliseconds => Self::Milliseconds,
            MetricUnit::Seconds => Self::Seconds,
        }
    }
}

named! {
    /// A part of a value, which one more segment of a key names.
    pub enum Part {
        Of = "of",
        Mean = "mean",
        Sd = "sd",
        Low = "low",
        High = "high",
        Span = "span",
        Min = "min",
        Max = "max",
    }
}

impl Part {
    pub fn words(self) -> &'static str {
        match self {
            Self::Of => "the total that it is out of",
            Self::Mean => "its mean",
            Self::Sd => "its spread",
            Self::Low => "its mean minus its spread",
            Self::High => "its mean plus its spread",
            Self::Span => "its band from edge to edge",
            Self::Min => "its lower end",
            Self::Max => "its upper end",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Count {
        n: usize,
        of: Option<usize>,
    },
    Number(Kind, f64),
    /// A mean and its spread.
    Band(Kind, f64, f64),
    Range(Kind, f64, f64),
    Label(Label),
    Date(NaiveDate),
    Text(String),
}

/// Two ends as a range, with a unit that is a word only at its end: "+0.5 to +3.1 points".
pub(super) fn range_words(min: String, max: String) -> String {
    format!("{} to {max}", min.trim_end_matches(Kind::Points.suffix()))
}

/// Nine places keep every digit that means something, and none of the noise of binary arithmetic.
fn tidy(x: f64) -> f64 {
    if x.abs() < 1e6 { number::round(x, 9) } else { x }
}

impl Value {
    pub fn count(n: usize) -> Self {
        Self::Count { n, of: None }
    }

    pub fn share(n: usize, of: usize) -> Self {
        Self::Count { n, of: Some(of) }
    }

    pub fn number(kind: Kind, x: impl Into<Option<f64>>) -> Option<Self> {
        x.into().filter(|x| x.abs() <= 1e15).map(|x| Self::Number(kind, tidy(x)))
    }

    pub fn range(kind: Kind, ends: Option<[f64; 2]>) -> Option<Self> {
        let [min, max] = ends.filter(|ends| ends.iter().all(|end| end.abs() <= 1e15))?;
        Some(Self::Range(kind, tidy(min), tidy(max)))
    }

    /// A score with its band, where it has one.
    pub fn band(band: Option<Band>) -> Option<Self> {
        use crate::receipt::Spread;
        band.map(|band| match band.spread {
            Spread::None => Self::Number(Kind::Score, band.mean),
            Spread::Cases if band.n < 2 => Self::Number(Kind::Score, band.mean),
            _ => Self::Band(Kind::Score, band.mean, band.sd),
        })
    }

    pub fn lift(lift: Option<Lift>) -> Option<Self> {
        lift.map(|Lift { delta, band }| {
            band.map_or(Self::Number(Kind::Move, delta), |band| Self::Band(Kind::Move, delta, band))
        })
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// The one number that stands for this value, if there is one.
    pub fn scalar(&self) -> Option<(Kind, f64)> {
        match *self {
            Self::Count { n, .. } => Some((Kind::Number, n as f64)),
            Self::Number(kind, x) | Self::Band(kind, x, _) => Some((kind, x)),
            _ => None,
        }
    }

    pub fn part(&self, part: Part) -> Option<Self> {
        match (self, part) {
            (&Self::Count { of, .. }, Part::Of) => of.map(Self::count),
            (&Self::Band(kind, x, _), Part::Mean)
            | (&Self::Range(kind, x, _), Part::Min)
            | (&Self::Range(kind, _, x), Part::Max) => Some(Self::Number(kind, x)),
            (&Self::Band(_, _, sd), Part::Sd) => Some(Self::Number(Kind::Score, sd)),
            (&Self::Band(_, mean, sd), Part::Low) => Self::number(Kind::Score, mean - sd),
            (&Self::Band(_, mean, sd), Part::High) => Self::number(Kind::Score, mean + sd),
            (&Self::Band(_, mean, sd), Part::Span) => {
                Some(Self::Range(Kind::Score, tidy(mean - sd), tidy(mean + sd)))
            }
            _ => None,
        }
    }

    /// The value as tables show it.
    pub fn rounded(&self) -> String {
        match self {
            Self::Number(kind, x) => kind.show(*x),
            Self::Band(kind, mean, sd) => format!("{} ± {}", kind.show(*mean), fixed(*sd, 3)),
            Self::Range(kind, min, max) => range_words(kind.show(*min), kind.show(*max)),
            Self::Label(label) => label.words().to_owned(),
            exact => exact.to_string(),
        }
    }

    /// The kind, the value and its second number, if any: the columns of a record or a CSV file.
    pub fn fields(&self) -> [String; 3] {
        let none = String::new;
        match self {
            Self::Count { n, of } => {
                ["count".to_owned(), n.to_string(), of.map_or_else(none, |of| of.to_string())]
            }
            Self::Number(kind, x) => [kind.to_string(), x.to_string(), none()],
            Self::Band(kind, mean, sd) => {
                [format!("{kind}-band"), mean.to_string(), sd.to_string()]
            }
            Self::Range(kind, min, max) => {
                [format!("{kind}-range"), min.to_string(), max.to_string()]
            }
            Self::Label(label) => ["label".to_owned(), label.to_string(), none()],
            Self::Date(date) => ["date".to_owned(), date.to_string(), none()],
            Self::Text(text) => ["text".to_owned(), text.clone(), none()],
        }
    }

    pub fn from_fields(kind: &str, first: &str, second: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<f64>().ok().filter(|x| x.abs() <= 1e15);
        Some(match (kind, kind.split_once('-')) {
            ("count", _) if second.is_empty() => Self::count(first.parse().ok()?),
            ("count", _) => Self::share(first.parse().ok()?, second.parse().ok()?),
            ("label", _) => Self::Label(Label::from_name(first)?),
            ("date", _) => Self::Date(first.parse().ok()?),
            ("text", _) => Self::text(first),
            (_, Some((kind, "band"))) => {
                Self::Band(Kind::from_name(kind)?, number(first)?, number(second)?)
            }
            (_, Some((kind, "range"))) => {
                Self::Range(Kind::from_name(kind)?, number(first)?, number(second)?)
            }
            _ => Self::Number(Kind::from_name(kind)?, number(first)?),
        })
    }
}

/// Every digit.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let exact = |kind: Kind, x: f64| match kind {
            Kind::Move | Kind::Correlation => format!("{x:+}"),
            Kind::Money => format!("{}${}", if x < 0.0 { "-" } else { "" }, x.abs()),
            _ => format!("{x}{}", kind.suffix()),
        };
        match self {
            Self::Count { n, of: None } => write!(f, "{n}"),
            Self::Count { n, of: Some(of) } => write!(f, "{n} of {of}"),
            Self::Number(kind, x) => f.write_str(&exact(*kind, *x)),
            Self::Band(kind, mean, sd) => write!(f, "{} ± {sd}", exact(*kind, *mean)),
            Self::Range(kind, min, max) => {
                write!(f, "{} to {}", exact(*kind, *min), exact(*kind, *max))
            }
            Self::Label(label) => label.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Count { n, of } => {
                map.serialize_entry("value", n)?;
                of.iter().try_for_each(|of| map.serialize_entry("of", of))?;
            }
            Self::Number(_, x) => map.serialize_entry("value", x)?,
            Self::Band(_, mean, sd) => {
                map.serialize_entry("value", mean)?;
                map.serialize_entry("sd", sd)?;
            }
            Self::Range(_, min, max) => {
                map.serialize_entry("min", min)?;
                map.serialize_entry("max", max)?;
            }
            words => map.serialize_entry("value", &words.to_string())?,
        }
        map.end()
    }
}

impl From<Label> for Option<Value> {
    fn from(label: Label) -> Self {
        Some(Value::Label(label))
    }
}
