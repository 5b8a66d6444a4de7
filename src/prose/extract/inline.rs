//! A setting that is prose.

use super::{Block, Builder, Role, markdown};
use crate::project::{Inline, inline_offsets};

pub(super) fn blocks(source: &str, inline: &Inline) -> Vec<Block> {
    let mut builder = Builder::default();
    markdown::extract(&mut builder, inline.get_ref(), 0);
    let offsets = inline_offsets(source, inline);
    let origin = |at: usize| offsets[at.min(offsets.len() - 1)];
    let mut blocks = builder.finish();
    for block in &mut blocks {
        block.role = Role::Aside;
        block.origins.iter_mut().for_each(|(start, end)| {
            (*start, *end) = (origin(*start as usize) as u32, origin(*end as usize) as u32)
        });
        block
            .links
            .iter_mut()
            .for_each(|link| link.origin = origin(link.origin.start)..origin(link.origin.end));
    }
    blocks
}
