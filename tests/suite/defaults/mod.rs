//! What happens when nothing is set: no leak, no wrong figure, no silent edit.

mod front_matter;
mod leaks;
mod published_text;
