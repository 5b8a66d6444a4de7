//! Which of `,`, `;`, a tab and `|` parts a file's cells.

use super::line::{SAMPLE, lines};
use super::spelling::is_number;
use crate::project::spec::DecimalMark;

/// The delimiter, and the decimal mark that files which have it use as a rule.
pub fn find(text: &str) -> (u8, Option<DecimalMark>) {
    match best_delimiter(text) {
        b',' if is_one_column_with_commas(text) => (b';', None),
        // A spreadsheet parts cells with semicolons where its decimal mark is the comma.
        b';' => (b';', Some(DecimalMark::Comma)),
        other => (other, Some(DecimalMark::Point)),
    }
}

/// What the top of a file looks like when it is split at one delimiter.
struct Split {
    delimiter: u8,
    /// The number of cells in each line.
    lengths: Vec<usize>,
    /// The lines with more than one filled cell.
    split_lines: usize,
    well_quoted: bool,
}

impl Split {
    fn at(text: &str, delimiter: u8) -> Self {
        let mut split = Self { delimiter, lengths: Vec::new(), split_lines: 0, well_quoted: true };
        for line in lines(text, delimiter).filter(|line| !line.is_comment("# ", 2)).take(SAMPLE) {
            split.lengths.push(line.len());
            split.split_lines += usize::from(line.filled() > 1);
            split.well_quoted &= line.is_well_quoted(delimiter);
        }
        split
    }

    /// Whether it is a table by RFC 4180, with several columns.
    fn is_regular(&self) -> bool {
        self.well_quoted
            && self.lengths.iter().all(|&length| length > 1 && length == self.lengths[0])
    }

    /// Whether the delimiter is only here and there in a column of text.
    fn is_stray(&self) -> bool {
        let below_titles = self.lengths.iter().skip_while(|&&length| length == 1);
        let split = below_titles.clone().filter(|&&length| length > 1).count();
        self.lengths.first() == Some(&1) && (split < 2 || split * 2 <= below_titles.count())
    }
}

/// The delimiter that splits the most lines. A later one wins a tie, since a comma may be decimal.
fn best_delimiter(text: &str) -> u8 {
    let comma = Split::at(text, b',');
    let mut candidates = Vec::from([b'|', b';', b'\t'].map(|delimiter| Split::at(text, delimiter)));
    // What is inside the cells of a regular table is no rival, unless it is in the header too.
    candidates.retain(|other| {
        let is_inside_cells = comma.is_regular() && other.lengths.first() == Some(&1);
        !other.is_stray() && !is_inside_cells
    });
    candidates.insert(0, comma);
    candidates.retain(|split| split.split_lines > 0);
    let best = candidates.iter().max_by_key(|split| (split.well_quoted, split.split_lines));
    best.map_or(b',', |split| split.delimiter)
}

/// A name over a column such as `0,5`, whose commas part no cells.
fn is_one_column_with_commas(text: &str) -> bool {
    let mut top = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE);
    let is_name = top.next().is_some_and(|name| !name.contains(','));
    is_name && top.clone().all(is_number) && top.any(|line| line.contains(','))
}
