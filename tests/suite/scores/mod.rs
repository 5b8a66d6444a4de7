//! Reports on scores from any table: paired arms, leaderboards and their metrics.

mod aggregates;
mod leaderboard;
mod metrics;
mod paired;
mod units;
