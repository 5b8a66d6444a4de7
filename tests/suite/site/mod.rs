//! The site: its pages, badges and other files.

mod answers;
pub mod badges;
pub mod built;
mod nav;
mod output;
mod pages;
pub mod printed;
mod report_page;
mod serve;
mod sharing;
mod writing;
