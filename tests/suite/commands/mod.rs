//! What the commands share, starting a project, and faults.

mod example;
mod faults;
mod limits;
mod manual;
mod new;
mod quiet;
mod tutorial;
mod usage;
