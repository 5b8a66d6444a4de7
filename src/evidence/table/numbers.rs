//! One column as numbers, all read in one way.
//!
//! `1.200` is 1.2 or 1200. The first of these that applies decides:
//!
//! 1. the `decimal` setting;
//! 2. a cell of the same column that can be read in one way only, such as `0.5`;
//! 3. the rest of the file, which can show that a mark is decimal but never that it parts thousands.
//!
//! Otherwise reading that cell is an error, unless the file is as programs write it: with commas
//! between cells, and numbers such as `1.250` that look like fractions.

use super::spelling::{Spelling, flag, read_number};
use super::{Cell, Row, Table, View};
use crate::diagnostic::Diagnostic;
use crate::evidence::toml_string;
use crate::project::spec::DecimalMark::{self, Comma, Point};

pub struct Numbers<'a> {
    view: View<'a>,
    way: Way,
    /// Whether every number in the column is 0 or 1, so that true and false are on the same scale.
    pub is_binary: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// This is the decimal mark, and the other one parts thousands.
    Known(DecimalMark),
    /// This is the decimal mark, but the other one could be anything.
    Decimal(DecimalMark),
    /// Some cells have one decimal mark and some the other.
    Mixed,
    Unknown,
}

/// Why a cell could not be read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NotANumber {
    Word,
    Ambiguous,
    OtherMark,
}

/// The kinds of cell that a column has.
#[derive(Default)]
struct Survey {
    has_point: bool,
    has_comma: bool,
    has_ambiguous: bool,
    has_words: bool,
    /// A whole number such as `95`. People write 0 and 1 bare among any fractions.
    has_whole: bool,
    /// An ambiguous one such as `1.200`.
    has_trailing_zero: bool,
    /// An ambiguous one that is not in round hundreds, such as `1.250`.
    has_unround: bool,
    /// An ambiguous one that is not in round thousands. A column of scores may be all `1.000`.
    has_fraction: bool,
    beyond_binary: bool,
}

impl Survey {
    fn of<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Self {
        let mut survey = Self::default();
        for cell in cells {
            let spelling = Spelling::of(cell.text);
            match spelling {
                Spelling::NotANumber => survey.has_words |= flag(cell.text).is_none(),
                Spelling::Plain(number) => survey.has_whole |= number.abs() >= 2.0,
                Spelling::Only(Point, _) => survey.has_point = true,
                Spelling::Only(Comma, _) => survey.has_comma = true,
                Spelling::Ambiguous => {
                    survey.has_ambiguous = true;
                    survey.has_trailing_zero |= cell.text.ends_with('0');
                    survey.has_unround |= !cell.text.ends_with("00");
                    survey.has_fraction |= !cell.text.ends_with("000");
                }
            }
            survey.beyond_binary |= !matches!(
                spelling,
                Spelling::NotANumber | Spelling::Plain(0.0 | 1.0) | Spelling::Only(_, 0.0 | 1.0)
            );
        }
        survey
    }

    /// How to read the column when no setting says.
    fn way(&self, table: &Table) -> Way {
        // Among words, a lone `1,5` may be a list, and proves nothing about `1.200`.
        let shown = |mark| if self.has_words { Way::Decimal(mark) } else { Way::Known(mark) };
        match (self.has_point, self.has_comma) {
            (true, true) => Way::Mixed,
            (true, false) => shown(Point),
            (false, true) => shown(Comma),
            (false, false) if self.has_ambiguous => self.way_of_file(table),
            (false, false) => Way::Unknown,
        }
    }

    /// For a column in which every number that has a mark is ambiguous.
    fn way_of_file(&self, table: &Table) -> Way {
        let is_round = self.has_fraction && !self.has_unround;
        match table.shown_mark() {
            // Whatever wrote 1.2 as `1.200` would have written 95 as `95.000`.
            _ if self.has_whole && self.has_trailing_zero => Way::Unknown,
            Some(mark) => Way::Decimal(mark),
            // Programs write CSV this way, and part no thousands.
            None if table.delimiter == b',' && !is_round && !self.has_whole => Way::Decimal(Point),
            None => Way::Unknown,
        }
    }
}

impl<'a> View<'a> {
    pub fn numbers(self, column: usize) -> Numbers<'a> {
        let survey = Survey::of(self.values(column));
        let way = self.settings.decimal.map_or_else(|| survey.way(self.table), Way::Known);
        Numbers { view: self, way, is_binary: !survey.beyond_binary }
    }
}

impl Table {
    /// The one decimal mark that its cells show, if they show one.
    fn shown_mark(&self) -> Option<DecimalMark> {
        *self.shown_mark.get_or_init(|| {
            let (mut point, mut comma) = (false, false);
            for cell in self.rows().flat_map(Row::cells) {
                match Spelling::of(cell.text) {
                    Spelling::Only(Point, _) => point |= cell.text.contains('.'),
                    Spelling::Only(Comma, _) => comma |= cell.text.contains(','),
                    _ => {}
                }
            }
            match (point, comma) {
                (true, false) => Some(Point),
                (false, true) => Some(Comma),
                _ => None,
            }
        })
    }
}

impl Numbers<'_> {
    pub fn read(&self, cell: Cell) -> Result<f64, NotANumber> {
        let with = |mark| read_number(cell.text, mark).ok_or(NotANumber::Word);
        match (Spelling::of(cell.text), self.way) {
            (Spelling::NotANumber, _) => Err(NotANumber::Word),
            (Spelling::Only(mark, _), Way::Known(known)) if mark != known => {
                Err(NotANumber::OtherMark)
            }
            // Only between semicolons is a comma beside decimal points surely decimal too.
            (Spelling::Only(Comma, _), Way::Mixed) if self.view.table.usual_mark != Some(Comma) => {
                Err(NotANumber::OtherMark)
            }
            (Spelling::Plain(number) | Spelling::Only(_, number), _) => Ok(number),
            (Spelling::Ambiguous, Way::Known(mark)) => with(mark),
            (Spelling::Ambiguous, Way::Decimal(mark)) if cell.text.contains(mark.character()) => {
                with(mark)
            }
            (Spelling::Ambiguous, _) => Err(NotANumber::Ambiguous),
        }
    }
}

impl NotANumber {
    /// The error at the cell, with the setting that resolves it.
    pub fn at(self, cell: Cell) -> Diagnostic {
        let (text, column) = (cell.shown(), cell.column_name());
        match self {
            Self::Word if text.is_empty() => cell
                .error(format!("this cell of `{column}` is empty, and a number is needed"))
                .help("to pass over empty cells, set `csv.missing = [\"\"]`"),
            Self::Word => {
                cell.error(format!("`{text}` in column `{column}` is not a number")).help(format!(
                    "correct it or, if it stands for no value, set `csv.missing = [{}]`",
                    toml_string(&text)
                ))
            }
            Self::Ambiguous => cell
                .error(format!("`{text}` in column `{column}` could be either of two numbers"))
                .help(choose_a_mark(cell)),
            Self::OtherMark => cell
                .error(format!("`{text}` does not have the decimal mark of column `{column}`"))
                .help("write the whole column in one way; `csv.decimal` says which mark it has"),
        }
    }
}

fn choose_a_mark(cell: Cell) -> String {
    let [point, comma] =
        [Point, Comma].map(|mark| read_number(cell.text, mark).unwrap_or_default());
    format!("set `csv.decimal = \".\"` if it is {point}, or `csv.decimal = \",\"` if it is {comma}")
}
