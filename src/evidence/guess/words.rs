//! What the name of a field suggests.

use crate::reading::MetricUnit;

/// The words of a field's own name, in lower case: `result.passRate2` is `pass`, `rate` and `2`.
pub fn words(name: &str) -> Vec<String> {
    let own = name
        .rsplit_once('.')
        .map(|(_, last)| last)
        .filter(|last| last.starts_with(char::is_alphabetic));
    let (mut spaced, mut before) = (String::new(), ' ');
    for c in own.unwrap_or(name).chars() {
        // A number is a word of its own, but for one after a lone letter, as in `f1`.
        let is_long = || spaced.chars().nth_back(1).is_some_and(char::is_alphanumeric);
        if (c.is_uppercase() && before.is_lowercase())
            || (c.is_numeric() && before.is_alphabetic() && is_long())
        {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        before = c;
    }
    let spaced = spaced.replace('%', " percent ").replace('$', " usd ").replace('@', " at ");
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether a name has one of some words, which have spaces between them.
pub fn has(name: &str, some: &str) -> bool {
    words(name).iter().any(|word| some.split(' ').any(|own| own == word))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Model,
    Arm,
    Case,
    Run,
    Group,
    /// Says what a record's value is of, so records that differ in it are never averaged.
    Metric,
    Total,
    /// A number that measures nothing.
    Ordinal,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Model,
        Self::Arm,
        Self::Case,
        Self::Run,
        Self::Group,
        Self::Metric,
        Self::Total,
        Self::Ordinal,
    ];

    /// How well a name fits, 0 being best. An ending such as `_id` or `_name` is passed over.
    pub fn rank(self, name: &str) -> Option<usize> {
        let known = match self {
            Self::Model => {
                "model llm system agent method checkpoint submission candidate engine provider"
            }
            Self::Arm => {
                "arm condition configuration config treatment variant setting mode strategy prompt \
                temperature shot shots nshot fewshot step"
            }
            Self::Case => {
                "case testcase task item question problem instance scenario test eval example doc sample query qid \
                conversation dialogue episode exercise puzzle userinput input id uid"
            }
            Self::Run => "run attempt trial repeat repetition rep replicate epoch seed judge rater",
            Self::Group => {
                "group category benchmark dataset suite subject domain topic kind language lang turn"
            }
            Self::Metric => "metric measure split",
            Self::Total => {
                "total outof n max maxscore possible samples questions tasks tests cases examples"
            }
            Self::Ordinal => {
                "rank position year date timestamp tstamp index idx unnamed0 version difficulty level weight"
            }
        };
        let mut words = words(name);
        match &words[..] {
            [_, last] if self == Self::Total && last == "total" && !is_expense(name) => {
                return Some(0);
            }
            // `num_questions` is as `questions`.
            [first, _] if self == Self::Total && has(first, "total num n") => drop(words.remove(0)),
            _ => {}
        }
        if words.concat() == "promptid" {
            return (self == Self::Case).then_some(0);
        }
        let is_ending =
            |word: &String| ["name", "id", "idx", "index", "number", "no"].contains(&&**word);
        let is_id = words.len() > 1
            && words.pop_if(|word| is_ending(word)).is_some_and(|word| word != "name");
        let place = known.split(' ').position(|own| own == words.concat())?;
        Some(2 * place + usize::from(is_id))
    }
}

/// The words for a result that is a pass, or a count of passes.
pub const PASSES: &str = "passed correct success resolved solved";

/// Whether a name is that of a pass or a count of passes, and not of their rate.
pub fn is_passes(name: &str) -> bool {
    has(name, PASSES) && !has(name, "rate percent pct")
}

/// Whether a name is that of what was answered or expected, which may be a number but is no result.
pub fn is_answer(name: &str) -> bool {
    let answers =
        "answer label prediction predicted pred gold truth target expected output response choice";
    words(name).last().is_some_and(|last| has(last, answers))
}

/// How surely a name is that of a score, 0 being most.
pub fn rank_as_score(name: &str) -> Option<usize> {
    if unit(name).is_some() || has(name, "num count std stderr se sd ci error errors tokens max") {
        return None;
    }
    let scores = "accuracy acc score pass reward win f1 em match grade rating elo correctness faithfulness \
        groundedness relevance relevancy helpfulness coherence fluency similarity precision recall bleu rouge \
        result outcome value";
    PASSES.split(' ').chain(scores.split(' ')).position(|word| has(name, word))
}

/// Money or time.
pub fn unit(name: &str) -> Option<MetricUnit> {
    let is_other = has(name, "eur euro euros cents gbp") || name.contains(['€', '£']);
    let known = [
        ("cost usd price", MetricUnit::Money),
        ("ms millis milliseconds", MetricUnit::Milliseconds),
        ("seconds secs sec s", MetricUnit::Seconds),
    ];
    // "Tokens per second" is a speed.
    let is_speed = words(name)
        .iter()
        .skip_while(|word| *word != "per")
        .any(|word| word == "s" || word == "sec")
        || name.contains("/s");
    known
        .into_iter()
        .find(|(some, _)| has(name, some) && !is_other && !is_speed)
        .map(|(_, unit)| unit)
}

/// Whether a name is that of what a run took, and not of how well it did.
pub fn is_expense(name: &str) -> bool {
    unit(name).is_some() || has(name, "tokens latency time duration")
}

/// Whether a name is that of something bad, as `error_rate` is and `error_free` is not.
pub fn is_loss(name: &str) -> bool {
    let losses = "error errors loss perplexity ppl wer cer mae mse rmse ece brier latency time duration \
        fail failed failure failures incorrect wrong hallucination hallucinated toxicity attack asr jailbreak \
        false fpr fnr unsafe harmful violation violations";
    has(name, losses) && !has(name, "free no non not without pass passed correct accuracy win")
}

/// Whether a name is that of a figure over several others.
pub fn is_overall(name: &str) -> bool {
    has(name, "overall average avg") && !has(name, "length words") && !is_expense(name)
}

/// Whether a name is that of the gap between two others.
pub fn is_gap(name: &str) -> bool {
    let gaps = ["delta", "difference", "diff", "gain", "lift", "improvement", "change", "δ"];
    matches!(&words(name)[..], [word] if gaps.contains(&&**word))
}

/// A word that stands for a pass or a fail.
pub fn verdict(text: &str) -> Option<u8> {
    match &*text.to_lowercase() {
        "pass" | "passed" | "correct" | "success" | "resolved" | "✅" | "✓" => Some(1),
        "fail" | "failed" | "incorrect" | "wrong" | "failure" | "unresolved" | "❌" | "✗" => {
            Some(0)
        }
        _ => None,
    }
}
