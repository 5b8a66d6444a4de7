//! The receipt format's arithmetic, which rounds at every stage.

pub fn round(x: f64, places: i32) -> f64 {
    (x * 10f64.powi(places) + 0.5).floor() / 10f64.powi(places)
}

pub fn average(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, x| sum + x) / values.len() as f64
}

/// Not a number if there are no values, which JSON writes as null.
pub fn mean(values: &[f64]) -> f64 {
    round(average(values), 6)
}

pub fn sd(values: &[f64]) -> f64 {
    if values.len() < 2 {
        return 0.0;
    }
    let centre = average(values);
    let squares = values.iter().fold(0.0, |sum, x| sum + (x - centre) * (x - centre));
    round((squares / (values.len() - 1) as f64).sqrt(), 6)
}

pub fn median(sorted: &[f64]) -> f64 {
    match sorted.len() {
        0 => f64::NAN,
        n if n % 2 == 1 => sorted[n / 2],
        n => round((sorted[n / 2 - 1] + sorted[n / 2]) / 2.0, 2),
    }
}
