//! Runs the binary as a user would. One module for each feature.
//!
//! Expected values are worked out by hand from the samples that a test makes, or in `real` are the
//! ones that Driftproof published.

#![allow(clippy::unwrap_used, reason = "a test should stop at the first surprise")]

mod action;
mod answers;
mod arms;
mod badges;
mod citations;
mod commands;
mod defaults;
mod distribution;
mod documents;
mod example;
mod faults;
mod figures;
mod fix;
mod github;
mod headers;
mod later;
mod layout;
mod limits;
mod mutation;
mod nav;
mod new;
mod output;
mod own_verdict;
mod pages;
mod paired;
mod printed;
mod quiet;
mod readings;
mod real;
mod receipts;
mod release;
mod report_page;
mod reports;
mod rows;
mod saved;
mod scores;
mod sentences;
mod serve;
mod sharing;
mod site;
mod stated;
mod styles;
mod support;
mod tables;
mod tallies;
mod trials;
mod tutorial;
mod versions;
mod working;
mod writing;
