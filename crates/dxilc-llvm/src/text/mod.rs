//! Reads LLVM's text. Declarations and metadata come first; function bodies, skipped on the way,
//! are read once everything that they can mention is known.

mod attributes;
mod constants;
mod cursor;
mod declarations;
mod floats;
mod function;
mod instruction;
mod metadata;
mod slots;
mod spellings;
mod types;

use dxilc_ir::{
    Body, Const, Context, EntityRef, Error, Func, Global, Inst, Limits, Md, Module, Notes, Origin,
    SecondaryMap, Str, Type,
};
use rustc_hash::FxHashMap;

use self::attributes::Attributes;
use self::cursor::{Cursor, Name, error_at, unescape};
use self::function::{FunctionReader, SkippedBody};
use self::slots::Slots;
use self::spellings::Spellings;
use crate::ReadOptions;
use crate::budget::Budget;
use crate::keywords::DXIL_TRIPLE;

/// The error is boxed to keep results small.
type Result<T> = dxilc_ir::Result<T, Box<Error>>;

/// About how much text there is for each function and variable.
const BYTES_PER_SYMBOL: usize = 512;

#[derive(Clone, Copy)]
enum Symbol {
    Global(Global),
    Function(Func),
}

/// Something to read again, since it mentions a symbol that is declared later.
enum Retry {
    Initializer(Global),
    Metadata(Md),
}

struct Reader<'a> {
    text: Cursor<'a>,
    options: &'a ReadOptions,
    cx: Context,
    /// Whether the triple decides that pointers are typed.
    trusts_triple: bool,
    /// How deep the type, constant or metadata being read is nested.
    depth: usize,
    budget: Budget,
    symbols: Slots<'a, Symbol>,
    /// Until all are declared, an unknown symbol only sets `saw_unknown_symbol`.
    all_declared: bool,
    saw_unknown_symbol: bool,
    retries: Vec<(usize, Retry)>,
    bodies: Vec<SkippedBody<'a>>,
    structs: Slots<'a, Type>,
    spellings: Spellings<'a>,

    /// Where each struct that is not defined yet was first used.
    undefined_structs: FxHashMap<Type, usize>,
    /// The index in `numbered_metadata` of each number.
    metadata_slots: Slots<'a, u32>,
    /// Each numbered node, and where it was first used if it is not defined yet.
    numbered_metadata: Vec<(Md, Option<usize>)>,
    /// The attributes of each group, as notes.
    groups: FxHashMap<u32, Notes>,
    function_attributes: Vec<(Func, Attributes)>,
    /// What notes become with one more attachment.
    known_attachments: FxHashMap<(Notes, (Str, Md)), Notes>,
    /// The members of the constants being read, innermost last.
    members: Vec<Const>,
    /// The instructions of the block being read.
    block: Vec<Inst>,
}

pub(crate) fn read(bytes: &[u8], options: &ReadOptions) -> dxilc_ir::Result<Module> {
    let text = str::from_utf8(bytes).map_err(|error| {
        Error::new(Origin::at(error.valid_up_to()), "this is neither UTF-8 text nor bitcode")
    })?;
    let mut reader = Reader::new(text, options, true);
    let mut bodies = reader.module();
    if bodies.is_err() && !reader.trusts_triple {
        reader = Reader::new(text, options, false);
        bodies = reader.module();
    }
    Ok(Module { bodies: bodies.map_err(|error| *error)?, cx: reader.cx })
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, options: &'a ReadOptions, trusts_triple: bool) -> Self {
        let symbols = (text.len() / BYTES_PER_SYMBOL).min(1024);
        let mut cx = Context::default();
        cx.functions.reserve(symbols);
        Self {
            text: Cursor::new(text),
            options,
            cx,
            trusts_triple,
            depth: 0,
            budget: Budget::new(text.len(), &options.limits),
            symbols: Slots::new(text.len(), 0, symbols),
            all_declared: false,
            saw_unknown_symbol: false,
            retries: Vec::new(),
            bodies: Vec::new(),
            structs: Slots::new(text.len(), 0, 14),
            spellings: Spellings::default(),
            undefined_structs: FxHashMap::default(),
            metadata_slots: Slots::new(text.len(), 64, 0),
            numbered_metadata: Vec::with_capacity(32),
            groups: FxHashMap::with_capacity_and_hasher(14, Default::default()),
            function_attributes: Vec::with_capacity(symbols),
            known_attachments: FxHashMap::default(),
            members: Vec::with_capacity(32),
            block: Vec::with_capacity(128),
        }
    }

    fn module(&mut self) -> Result<SecondaryMap<Func, Body>> {
        while self.text.at < self.text.len() {
            self.top_level()?;
        }
        self.all_declared = true;
        for (offset, retry) in std::mem::take(&mut self.retries) {
            self.text.at = offset;
            match retry {
                Retry::Initializer(global) => self.initializer(global)?,
                Retry::Metadata(md) => self.define_metadata(md)?,
            }
        }
        for (func, attributes) in std::mem::take(&mut self.function_attributes) {
            self.cx.functions[func].notes = self.notes(attributes)?;
        }
        let mut bodies = SecondaryMap::new();
        bodies.resize(self.bodies.last().map_or(0, |last| last.func.index() + 1));
        for skipped in std::mem::take(&mut self.bodies) {
            bodies[skipped.func] = FunctionReader::read(self, &skipped)?;
        }
        if let Some(&offset) = self.undefined_structs.values().min() {
            return error_at(offset, "this type is not defined");
        }
        if let Some(offset) = self.numbered_metadata.iter().find_map(|node| node.1) {
            return error_at(offset, "this metadata is not defined");
        }
        Ok(bodies)
    }

    fn top_level(&mut self) -> Result<()> {
        let start = self.text.at;
        match self.text.peek() {
            b'!' => return self.top_level_metadata(),
            b'%' => return self.struct_definition(),
            b'@' => return self.global_variable(),
            b'$' => return self.comdat(),
            _ => {}
        }
        match self.text.word() {
            "define" => self.function(start, true)?,
            "declare" => self.function(start, false)?,
            "attributes" => self.attribute_group()?,
            "source_filename" => self.cx.source_filename = self.assigned_string()?,
            "target" if self.text.eat_word("triple") => {
                self.cx.triple = self.assigned_string()?;
                self.cx.typed_pointers = self.trusts_triple
                    && self.cx.functions.is_empty()
                    && self.cx.globals.is_empty()
                    && &self.cx.strings[self.cx.triple] == DXIL_TRIPLE;
            }
            "target" if self.text.eat_word("datalayout") => {
                self.cx.data_layout = self.assigned_string()?;
            }
            "module" => return error_at(start, "assembly code cannot be compiled to DXIL"),
            _ => return error_at(start, "expected a function, variable, type or metadata"),
        }
        Ok(())
    }

    fn comdat(&mut self) -> Result<()> {
        self.text.name()?;
        self.text.expect(b'=')?;
        self.text.expect_word("comdat")?;
        self.text.word();
        Ok(())
    }

    fn assigned_string(&mut self) -> Result<Str> {
        self.text.expect(b'=')?;
        self.string()
    }

    fn string(&mut self) -> Result<Str> {
        let text = self.text.string()?;
        Ok(self.intern(text))
    }

    fn intern(&mut self, escaped: &str) -> Str {
        self.cx.strings.intern(&unescape(escaped))
    }

    /// The name to keep for a value; numbered ones have none.
    fn intern_name(&mut self, name: Name) -> Str {
        match name {
            Name::Number(_) => Str::EMPTY,
            Name::Text(text) => self.intern(text),
        }
    }

    fn check_limit(&self, amount: usize, limit: usize, field: &str) -> Result<()> {
        Limits::check(amount, limit, field, self.text.origin()).map_err(Box::new)
    }

    /// Runs `read` one level deeper.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.check_limit(self.depth, self.options.limits.nesting, "nesting")?;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Runs `read`, and again later if it meets a symbol that is not declared yet.
    fn retrying<T>(
        &mut self,
        retry: Retry,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let start = self.text.at;
        let result = read(self);
        if std::mem::take(&mut self.saw_unknown_symbol) {
            self.retries.push((start, retry));
        }
        result
    }
}
