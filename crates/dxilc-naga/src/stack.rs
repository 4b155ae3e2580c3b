//! naga recurses once for each operator of a chain, each `else if` and each declaration that needs
//! another. An input that could overflow a small stack that way gets a thread with a larger one.

use dxilc_ir::{Error, Limits, Origin, Result};

/// More than naga's frames take for one level.
const LEVEL_BYTES: usize = if cfg!(debug_assertions) { 64 << 10 } else { 4 << 10 };
/// The levels that fit on the caller's stack.
const LEVELS_IN_PLACE: usize = (512 << 10) / LEVEL_BYTES;
/// What the rest of a compile needs.
const BASE_BYTES: usize = 1 << 20;
/// Following a declaration to another takes a small part of a level.
const DECLARATIONS_PER_LEVEL: usize = 8;

/// A bound on how deeply naga recurses over one input.
#[derive(Clone, Copy, Debug)]
pub struct Depth(usize);

/// What is known of the inside of a pair of brackets.
#[derive(Clone, Copy, Default)]
struct Group {
    /// The operators of the current argument or statement.
    operators: usize,
    /// The depth of the deepest group in that.
    inner: usize,
    /// The depth of the deepest one before it.
    earlier: usize,
    /// Open `<`, inside which a comma separates no arguments.
    angles: usize,
}

impl Group {
    fn depth(&self) -> usize {
        self.earlier.max(self.operators + self.inner)
    }

    fn end_item(&mut self) {
        *self = Self { earlier: self.depth(), ..Self::default() };
    }
}

impl Depth {
    /// The bound for WGSL, from its punctuation.
    pub fn of_wgsl(source: &str) -> Self {
        let (mut open, mut group) = (Vec::new(), Group::default());
        let (mut declarations, mut after_block) = (0, false);
        let mut rest = source.as_bytes();
        while let [byte, tail @ ..] = rest {
            let here = std::mem::replace(&mut rest, tail);
            if *byte == b' ' || byte.is_ascii_alphanumeric() && !after_block {
                continue;
            }
            if let [b'/', b'/' | b'*', ..] = here {
                rest = after_comment(here);
                continue;
            }
            if after_block && byte.is_ascii_graphic() {
                after_block = false;
                if !here.starts_with(b"else") {
                    group.end_item();
                }
            }
            declarations += usize::from(open.is_empty() && matches!(byte, b';' | b'{'));
            match byte {
                b'(' | b'[' | b'{' => open.push(std::mem::take(&mut group)),
                b')' | b']' | b'}' => {
                    let inner = group.depth();
                    group = open.pop().unwrap_or_default();
                    (group.inner, after_block) = (group.inner.max(inner), *byte == b'}');
                    group.operators += 1;
                }
                b';' => group.end_item(),
                b',' if group.angles == 0 => group.end_item(),
                b'<' => (group.angles, group.operators) = (group.angles + 1, group.operators + 1),
                b'>' => {
                    (group.angles, group.operators) =
                        (group.angles.saturating_sub(1), group.operators + 1)
                }
                b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'~' | b'!' | b'='
                | b'.' => group.operators += 1,
                _ => {}
            }
        }
        let unclosed: usize = open.iter().map(|group| group.depth() + 1).sum();
        Self(group.depth() + unclosed + declarations / DECLARATIONS_PER_LEVEL)
    }

    /// The bound for SPIR-V: the number of words that could start a function or a construct.
    pub fn of_spirv(bytes: &[u8]) -> Self {
        const FUNCTION: u8 = 54;
        const LOOP_MERGE: u8 = 246;
        const SELECTION_MERGE: u8 = 247;
        let nests =
            |word: &&[u8]| matches!(word, [FUNCTION | LOOP_MERGE | SELECTION_MERGE, 0, 1..=255, _]);
        Self(bytes.chunks(4).filter(nests).count())
    }

    /// Runs `job`, which may parse, translate and drop the input, on a stack that is large enough.
    pub fn run<T: Send>(self, limits: &Limits, job: impl FnOnce() -> T + Send) -> Result<T> {
        Limits::check(self.0, limits.naga_depth, "naga_depth", Origin::default())?;
        if self.0 <= LEVELS_IN_PLACE {
            return Ok(job());
        }
        let bytes = self.0.saturating_mul(LEVEL_BYTES).saturating_add(BASE_BYTES);
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, job);
            let thread = thread.map_err(|error| {
                Error::unlocated(format!("no stack of {bytes} bytes for naga: {error}"))
            })?;
            Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

/// What follows the comment that `text` starts with.
fn after_comment(mut text: &[u8]) -> &[u8] {
    let is_line = text.starts_with(b"//");
    let mut open = 0;
    loop {
        text = match text {
            [] => return text,
            [b'\n'..=b'\r', ..] | [0xC2, 0x85, ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..] if is_line => {
                return text;
            }
            [b'*', b'/', rest @ ..] if open == 1 => return rest,
            [b'*', b'/', rest @ ..] | [b'/', b'*', rest @ ..] if !is_line => {
                open += if text[0] == b'/' { 1 } else { -1 };
                rest
            }
            [_, rest @ ..] => rest,
        };
    }
}
