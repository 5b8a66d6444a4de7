//! The site: its pages, badges and other files.

mod answers;
pub mod badges;
pub mod built;
mod finding_things;
mod nav;
mod no_receipts;
mod output;
mod pages;
pub mod printed;
pub mod report_page;
mod serve;
mod sharing;
mod writing;
