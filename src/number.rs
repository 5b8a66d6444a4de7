//! Rounding, statistics and display, done the way receipts do them.

/// Rounds to `places` with ties toward +∞, which `f64::round` does not do for negative numbers.
pub fn round(x: f64, places: u8) -> f64 {
    let scale = 10f64.powi(places.into());
    // Adding zero turns -0 into 0.
    (x * scale + 0.5).floor() / scale + 0.0
}

pub fn r6(x: f64) -> f64 {
    round(x, 6)
}

/// The unrounded average, summed left to right.
pub fn average(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The unrounded sample standard deviation: 0 for fewer than two values.
pub fn deviation(values: &[f64]) -> f64 {
    match average(values) {
        Some(average) if values.len() > 1 => {
            let squares: f64 = values.iter().map(|x| (x - average) * (x - average)).sum();
            (squares / (values.len() - 1) as f64).sqrt()
        }
        _ => 0.0,
    }
}

pub fn mean(values: &[f64]) -> Option<f64> {
    average(values).map(r6)
}

pub fn sd(values: &[f64]) -> f64 {
    r6(deviation(values))
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The unrounded median of values that are already sorted.
pub fn median(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    Some((sorted[(sorted.len() - 1) / 2] + upper) / 2.0)
}

/// Pearson's r, if both series vary.
pub fn correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    let (x_mean, y_mean) = (average(&xs)?, average(&ys)?);
    let products: f64 = pairs.iter().map(|(x, y)| (x - x_mean) * (y - y_mean)).sum();
    let scale = deviation(&xs) * deviation(&ys) * (pairs.len() - 1) as f64;
    (pairs.len() > 2 && scale > 0.0).then(|| products / scale)
}

/// `x` to a fixed number of places, as JavaScript's `toFixed` gives it: an exact binary tie goes
/// away from zero, where Rust's formatter goes to the even digit.
pub fn fixed(x: f64, places: u8) -> String {
    with_sign(
        if x < 0.0 { "−" } else { "" },
        ryu_js::Buffer::new().format_to_fixed(x.abs(), places),
    )
}

/// The places to show `x` to: `usual` or, if those would make it zero, enough for two digits.
pub fn visible_places(x: f64, usual: u8) -> u8 {
    let vanishes = round(x.abs(), usual) == 0.0 && round(x.abs(), 9) > 0.0;
    if vanishes { (1.0 - x.abs().log10().floor()).min(9.0) as u8 } else { usual }
}

/// Like [`fixed`], but with a plus too.
pub fn signed(x: f64, places: u8) -> String {
    if x < 0.0 { fixed(x, places) } else { with_sign("+", &fixed(x, places)) }
}

/// `size` after `sign`, unless it has been rounded to zero, which has no sign.
pub fn with_sign(sign: &str, size: &str) -> String {
    let is_zero = !size.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
    [if is_zero { "" } else { sign }, size].concat()
}

/// A string of digits with a comma between thousands.
pub fn grouped(digits: &str) -> String {
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut out = String::new();
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            out.push(',');
        }
        out.push(digit);
    }
    out + fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_round_toward_positive_infinity() {
        assert_eq!([round(2.5, 0), round(-2.5, 0), round(-0.125, 2)], [3.0, -2.0, -0.12]);
        assert!(round(-0.0000001, 6).is_sign_positive());
    }

    #[test]
    fn display_rounds_only_exact_ties_up() {
        assert_eq!([fixed(0.8125, 3), fixed(0.6775, 3)], ["0.813", "0.677"]);
        assert_eq!([signed(-0.0002, 3), signed(0.0, 3)], ["0.000", "0.000"]);
        assert_eq!([signed(-0.0006, 3), signed(0.0006, 3)], ["−0.001", "+0.001"]);
        assert_eq!([grouped("1376"), grouped("999.1234")], ["1,376", "999.1234"]);
    }

    #[test]
    fn statistics_match_worked_examples() {
        let samples = [0.90, 0.95, 0.95, 0.88, 0.90];
        assert_eq!((mean(&samples), sd(&samples)), (Some(0.916), 0.032094));
        assert_eq!((mean(&[]), sd(&[0.4])), (None, 0.0));
        assert_eq!([median(&[1.0, 2.0, 9.0]), median(&[1.0, 2.0])], [Some(2.0), Some(1.5)]);
        let r = correlation(&[(1.0, 1.0), (2.0, 3.0), (3.0, 2.0)]).unwrap();
        assert!((r - 0.5).abs() < 1e-12);
        assert_eq!(correlation(&[(1.0, 1.0), (1.0, 3.0), (1.0, 2.0)]), None);
    }
}
