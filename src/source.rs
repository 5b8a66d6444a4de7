//! Text files as people save them, and positions in them.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::diagnostic::{Code, Diagnostic, FileName, Location, Position};

/// The largest file that is read, in bytes.
pub const SIZE_LIMIT: u64 = 64 << 20;

/// Bytes between the checkpoints that keep finding a column cheap on a very long line.
const STRIDE: usize = 512;

/// Bytes shown on either side of a highlight.
const WINDOW: usize = 70;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// A decoded file. Offsets are bytes of `text`, which has no byte-order mark.
#[derive(Debug)]
pub struct Source {
    pub name: FileName,
    pub path: PathBuf,
    pub text: String,
    encoding: Encoding,
    marked: bool,
    /// Whether its lines end in a bare CR, which `text` has as LF.
    bare_returns: bool,
    index: OnceLock<Index>,
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    chars_before_stride: Vec<usize>,
}

impl Source {
    pub fn new(name: FileName, text: impl Into<String>) -> Self {
        let (path, index) = (PathBuf::new(), OnceLock::new());
        Self {
            name,
            path,
            text: text.into(),
            encoding: Encoding::Utf8,
            marked: false,
            bare_returns: false,
            index,
        }
    }

    /// Reads a file. `code` is what to call one that is not text.
    pub fn read(path: &Path, name: FileName, code: Code) -> Result<Self, Diagnostic> {
        let bytes = read_bytes(path, &name)?;
        Ok(Self { path: path.to_owned(), ..Self::decode(bytes, name, code)? })
    }

    pub fn decode(bytes: Vec<u8>, name: FileName, code: Code) -> Result<Self, Diagnostic> {
        let encoding = match bytes.as_slice() {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, _, 0, ..] => Encoding::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, ..] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Utf8,
        };
        let mut text = match encoding {
            Encoding::Utf8 => String::from_utf8(bytes).map_err(|error| {
                let at = error.utf8_error().valid_up_to();
                let lossy = Self::new(name.clone(), String::from_utf8_lossy(error.as_bytes()));
                Diagnostic::error(code, "this file is not UTF-8 or UTF-16")
                    .at(lossy.locate(at..at + 1))
                    .help("it may be in a legacy encoding such as Windows-1252; save it as UTF-8")
            })?,
            Encoding::Utf16 { big_endian } => {
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let (pairs, rest) = bytes.as_chunks::<2>();
                let text: Result<String, _> =
                    char::decode_utf16(pairs.iter().copied().map(unit)).collect();
                text.ok().filter(|text| rest.is_empty() && !text.contains('\0')).ok_or_else(
                    || {
                        Diagnostic::error(
                            code,
                            "this file starts as UTF-16 but is not valid UTF-16",
                        )
                        .at(&name)
                        .help("save it as UTF-8")
                    },
                )?
            }
        };
        let marked = text.starts_with('\u{feff}');
        if marked {
            text.remove(0);
        }
        if text.starts_with("version https://git-lfs.") {
            return Err(Diagnostic::error(code, "this is a Git LFS pointer, not the file itself")
                .at(&name)
                .help("run `git lfs pull`"));
        }
        let bare_returns = !text.contains('\n') && text.contains('\r');
        if bare_returns {
            text = text.replace('\r', "\n");
        }
        Ok(Self { encoding, marked, bare_returns, ..Self::new(name, text) })
    }

    /// `text` in this file's own encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.marked { "\u{feff}" } else { "" });
        let text = if self.bare_returns { text.replace('\n', "\r") } else { text };
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16 { big_endian } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                text.encode_utf16().flat_map(bytes).collect()
            }
        }
    }

    /// An error at the first merge-conflict marker outside a code fence, if there is one.
    pub fn conflict(&self, code: Code) -> Option<Diagnostic> {
        self.text.find("<<<<<<<")?;
        let (mut offset, mut fenced) = (0, false);
        for line in self.text.split_inclusive('\n') {
            fenced ^= line.starts_with("```") || line.starts_with("~~~");
            if !fenced && line.starts_with("<<<<<<<") {
                let error = self.error(code, offset..offset + 7, "this is a merge-conflict marker");
                return Some(error.help("finish the merge first"));
            }
            offset += line.len();
        }
        None
    }

    pub fn error(&self, code: Code, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.locate(span))
    }

    /// The offset of a line's first byte, counting lines from 1.
    pub fn line_start(&self, line: usize) -> usize {
        self.index().line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.index().line_starts.partition_point(|&start| start <= offset)
    }

    pub fn locate(&self, span: Range<usize>) -> Location {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line = self.line_of(start);
        let line_start = self.line_start(line);
        let content = text[line_start..self.line_start(line + 1)].trim_end_matches(['\n', '\r']);
        let line_end = (line_start + content.len()).max(start);
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end.min(start + 2 * WINDOW)));
        let from = text.floor_char_boundary(start.saturating_sub(WINDOW).max(line_start));
        let to = text.ceil_char_boundary((end + WINDOW).min(line_end));
        let lead = if from > line_start { "…" } else { "" };
        let excerpt = format!("{lead}{}{}", &text[from..to], if to < line_end { "…" } else { "" });
        let position = Position {
            line,
            column: self.chars_before(start) - self.chars_before(line_start) + 1,
            excerpt,
            highlight: lead.len() + start - from..lead.len() + end - from,
        };
        Location { file: self.name.clone(), position: Some(position) }
    }

    fn chars_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        self.index().chars_before_stride[stride]
            + count_chars(&self.text.as_bytes()[stride * STRIDE..offset])
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
                *total += count_chars(chunk);
                Some(*total)
            });
            Index {
                line_starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect(),
                chars_before_stride: [0].into_iter().chain(totals).collect(),
            }
        })
    }
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// A file's bytes, unless there are more than [`SIZE_LIMIT`].
pub fn read_bytes(path: &Path, name: &FileName) -> Result<Vec<u8>, Diagnostic> {
    let unreadable =
        |error| Diagnostic::error(Code::Io, format!("cannot read {name}: {error}")).at(name);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= SIZE_LIMIT {
        bytes.reserve(size as usize + 1);
        // A pipe has no size, and a file can grow.
        file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > SIZE_LIMIT {
        let message = format!("this file is larger than the limit of {} MiB", SIZE_LIMIT >> 20);
        return Err(Diagnostic::error(Code::LimitExceeded, message).at(name));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<Source, Diagnostic> {
        Source::decode(bytes.to_vec(), FileName::AsTyped("a".into()), Code::InvalidPage)
    }

    #[test]
    fn every_encoding_is_written_back_as_it_was() {
        let files: [&[u8]; 4] =
            [b"a\xc3\xa9", b"\xef\xbb\xbfa\xc3\xa9", b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9"];
        for bytes in files {
            let source = decode(bytes).unwrap();
            assert_eq!(source.text, "aé");
            assert_eq!(source.encode(&source.text), bytes);
        }
    }

    #[test]
    fn columns_count_characters_on_any_line_ending() {
        let text = format!("one\r\ntwo\r{}x\n", "é".repeat(1000));
        let at = text.find('x').unwrap();
        let position = decode(text.as_bytes()).unwrap().locate(at..at + 1).position.unwrap();
        assert_eq!((position.line, position.column), (3, 1001));
        assert_eq!(&position.excerpt[position.highlight], "x");
    }

    #[test]
    fn a_legacy_encoding_is_named_and_located() {
        let error = decode(b"ok\ncaf\xe9").unwrap_err();
        assert_eq!(error.position().map(|at| (at.line, at.column)), Some((2, 4)));
    }
}
