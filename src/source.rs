//! Text files as people save them, and positions in them.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Code, Diagnostic, FileName, Location, Position};

/// The largest file that is read, in bytes.
pub const SIZE_LIMIT: u64 = 64 << 20;

/// The largest log of another tool, which is read as a stream.
const LOG_LIMIT: u64 = 4 << 30;

/// Bytes between the checkpoints that keep finding a column cheap on a very long line.
const STRIDE: usize = 512;

/// Bytes shown on either side of a highlight.
const WINDOW: usize = 70;

/// A decoded file. Offsets are bytes of `text`, which has no byte-order mark.
#[derive(Debug)]
pub struct Source {
    pub name: FileName,
    pub path: PathBuf,
    pub text: String,
    /// The encoding that its byte-order mark named, if it had one.
    mark: Option<&'static Encoding>,
    /// Whether its lines end in a bare CR, which `text` has as LF.
    bare_returns: bool,
    index: OnceLock<Index>,
}

#[derive(Debug)]
struct Index {
    /// Narrow, since a table may have millions of lines and no file reaches 4 GiB.
    line_starts: Vec<u32>,
    chars_before_stride: Vec<usize>,
}

impl Source {
    pub fn new(name: FileName, text: impl Into<String>) -> Self {
        let (path, index) = (PathBuf::new(), OnceLock::new());
        Self { name, path, text: text.into(), mark: None, bare_returns: false, index }
    }

    /// The same file, in the same encoding, with another text.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        let (path, mark, bare_returns) = (self.path.clone(), self.mark, self.bare_returns);
        Self { path, mark, bare_returns, ..Self::new(self.name.clone(), text) }
    }

    /// Reads a file. `code` is what to call one that is not text.
    pub fn read(path: &Path, name: FileName, code: Code) -> Result<Self, Diagnostic> {
        let bytes = read_bytes(path, &name)?;
        Ok(Self { path: path.to_owned(), ..Self::decode(bytes, name, code)? })
    }

    /// Reads UTF-8, or the encoding that a byte-order mark names.
    pub fn decode(bytes: Vec<u8>, name: FileName, code: Code) -> Result<Self, Diagnostic> {
        let mark = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        // Nearly every file is plain UTF-8, and needs no copy.
        let plain = if mark.is_none() {
            String::from_utf8(bytes).map_err(|it| it.into_bytes())
        } else {
            Err(bytes)
        };
        let (mut text, encoding, malformed) = match plain {
            Ok(text) => (text, UTF_8, false),
            Err(bytes) => {
                let (text, encoding, malformed) = UTF_8.decode(&bytes);
                (text.into_owned(), encoding, malformed)
            }
        };
        // UTF-16 without its mark can be valid UTF-8, in which no figure would be found.
        if text.chars().take(4).any(|c| c == '\0') {
            return Err(Diagnostic::error(
                code,
                "this file starts with NUL bytes, so it is not text",
            )
            .at(&name)
            .help("it may be UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8"));
        }
        if malformed {
            let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
            let message = format!("this file is not valid {}", encoding.name());
            return Err(Self::new(name, text)
                .error(code, at..at + 1, message)
                .help("it may be in a legacy encoding such as Windows-1252; save it as UTF-8"));
        }
        refuse_pointer(text.as_bytes(), &name, code)?;
        let bare_returns = !text.contains('\n') && text.contains('\r');
        if bare_returns {
            text = text.replace('\r', "\n");
        }
        Ok(Self { mark, bare_returns, ..Self::new(name, text) })
    }

    /// `text` in this file's own encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.mark.is_some() { "\u{feff}" } else { "" });
        let text = if self.bare_returns { text.replace('\n', "\r") } else { text };
        // encoding_rs reads UTF-16, but does not write it.
        if self.mark == Some(UTF_16LE) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.mark == Some(UTF_16BE) {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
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
        let start = self.index().line_starts.get(line.saturating_sub(1));
        start.map_or(self.text.len(), |&start| start as usize)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.index().line_starts.partition_point(|&start| start as usize <= offset)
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
            span: start..text.ceil_char_boundary(span.end.max(start)),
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
                line_starts: [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect(),
                chars_before_stride: [0].into_iter().chain(totals).collect(),
            }
        })
    }
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// Fails if a file starts as Git LFS's stand-in for it does.
pub fn refuse_pointer(start: &[u8], name: &FileName, code: Code) -> Result<(), Diagnostic> {
    if !start.starts_with(b"version https://git-lfs.") {
        return Ok(());
    }
    let error = Diagnostic::error(code, "this is a Git LFS pointer, not the file itself");
    Err(error.at(name).help("run `git lfs pull`"))
}

fn unreadable(name: &FileName, error: std::io::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot read {name}: {error}")).at(name)
}

/// A file to be read as a stream, unless it is larger than [`LOG_LIMIT`].
pub fn open_log(path: &Path, name: &FileName) -> Result<File, Diagnostic> {
    let file = File::open(path).map_err(|error| unreadable(name, error))?;
    if file.metadata().map_err(|error| unreadable(name, error))?.len() > LOG_LIMIT {
        let message = format!("this file is larger than the limit of {} GiB", LOG_LIMIT >> 30);
        return Err(Diagnostic::error(Code::LimitExceeded, message).at(name));
    }
    Ok(file)
}

/// A file's text as UTF-8, from the encoding that a byte-order mark names.
pub fn text_stream(file: File) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// A file's bytes, unless there are more than [`SIZE_LIMIT`].
pub fn read_bytes(path: &Path, name: &FileName) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error| unreadable(name, error);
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
    fn wide_text_without_a_mark_and_broken_utf_16_are_refused() {
        let files: [&[u8]; 4] =
            [b"a\0b\0", b"\0a\0b", b"\xff\xfe\0\0a\0\0\0", b"\xff\xfea\0\0\xd8"];
        for bytes in files {
            assert!(format!("{:?}", decode(bytes).unwrap_err()).contains("save it as UTF-8"));
        }
    }

    #[test]
    fn a_legacy_encoding_is_named_and_located() {
        let error = decode(b"ok\ncaf\xe9").unwrap_err();
        assert_eq!(error.position().map(|at| (at.line, at.column)), Some((2, 4)));
    }
}
