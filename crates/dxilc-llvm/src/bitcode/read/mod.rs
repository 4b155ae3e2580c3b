//! Reads the bitcode of LLVM 21 to 23, and that of LLVM 3.7 as DXC writes it.

mod attributes;
mod constants;
mod function;
mod instruction;
mod metadata;
mod record;
mod types;

use std::collections::VecDeque;
use std::ops::Range;

use dxilc_ir::{
    Attribute, Const, Context, Error, Func, Function, Global, GlobalVariable, Limits, Linkage, Md,
    Module, Notes, Origin, Str, TypeData, UnnamedAddr, Value,
};
use rustc_hash::FxHashMap;

use self::metadata::Piece;
use self::record::{Record, malformed};
use self::types::{Extent, TypeEntry};
use super::{VARIABLE_HAS_TYPE, block, module_record, name_record};
use crate::ReadOptions;
use crate::bitstream::{BitReader, Entry};
use crate::budget::Budget;
use crate::keywords::LINKAGES;

/// The error is boxed to keep results small.
type Result<T> = dxilc_ir::Result<T, Box<Error>>;

#[derive(Clone, Copy)]
enum Symbol {
    Global(Global),
    Function(Func),
}

struct Reader<'a> {
    bits: BitReader<'a>,
    options: &'a ReadOptions,
    budget: Budget,
    cx: Context,
    /// Buffers for records, one for each block that has been open at once.
    spare_buffers: Vec<Vec<u64>>,
    spare_text: Vec<u8>,
    types: Vec<TypeEntry>,
    /// The module's values, then those of the function being read.
    values: Vec<Value>,
    /// The extent of each constant that has parts.
    extents: FxHashMap<Const, Extent>,
    /// The first values, each with its name's place in the string table.
    symbols: Vec<(Symbol, [u64; 2])>,
    initializers: Vec<(Global, u64)>,
    /// The functions whose bodies are to come.
    defined: VecDeque<Func>,
    attribute_groups: FxHashMap<u64, Vec<Attribute>>,
    attribute_lists: Vec<Notes>,
    /// The module's metadata, then that of the function being read.
    metadata: Vec<Piece>,
    forward_metadata: FxHashMap<u64, Md>,
    /// Where each kind's name is in `kind_names`. Most are never used, so none is interned yet.
    kinds: FxHashMap<u64, Range<usize>>,
    kind_names: Vec<u8>,
    /// The number of the `convergencectrl` bundle.
    convergence_tag: Option<u64>,
    /// A block was skipped, which Microsoft's validator forbids in DXIL.
    has_later_blocks: bool,
}

pub(crate) fn read(bytes: &[u8], options: &ReadOptions) -> dxilc_ir::Result<Module> {
    let mut reader = Reader {
        bits: BitReader::new(bytes),
        options,
        budget: Budget::new(bytes.len(), &options.limits),
        cx: Context::default(),
        spare_buffers: Vec::new(),
        spare_text: Vec::with_capacity(128),
        types: Vec::with_capacity(64),
        values: Vec::with_capacity(bytes.len().min(1 << 16) / 8),
        extents: FxHashMap::default(),
        symbols: Vec::with_capacity(32),
        initializers: Vec::new(),
        defined: VecDeque::new(),
        attribute_groups: FxHashMap::default(),
        attribute_lists: Vec::new(),
        metadata: Vec::with_capacity(128),
        forward_metadata: FxHashMap::default(),
        kinds: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        kind_names: Vec::with_capacity(512),
        convergence_tag: None,
        has_later_blocks: false,
    };
    let mut bodies = Default::default();
    match reader.file(&mut bodies) {
        Ok(()) => Ok(Module { cx: reader.cx, bodies }),
        Err(error) => {
            let offset = reader.bits.offset();
            Err(Error::unlocated(format!("{error}, at byte {offset} of the bitcode")))
        }
    }
}

type Bodies = dxilc_ir::SecondaryMap<Func, dxilc_ir::Body>;

impl Reader<'_> {
    fn file(&mut self, bodies: &mut Bodies) -> Result<()> {
        let mut has_module = false;
        while !(has_module && (self.cx.typed_pointers || self.bits.at_end())) {
            match self.bits.next(&mut Vec::new()).map_err(record::error)? {
                Entry::Block(block::MODULE) if !has_module => {
                    self.module(bodies)?;
                    has_module = true;
                }
                Entry::Block(block::STRINGS) if has_module => {
                    return self.records(block::STRINGS, |reader, _, _| reader.string_table());
                }
                Entry::Block(_) => self.skip_block()?,
                _ => return malformed("file"),
            }
        }
        match self.cx.typed_pointers {
            false => record::refuse("the string table is missing"),
            true if self.has_later_blocks => record::refuse("LLVM 3.7 has no block of this kind"),
            true => Ok(()),
        }
    }

    fn skip_block(&mut self) -> Result<()> {
        self.has_later_blocks = true;
        self.bits.skip().map_err(record::error)
    }

    /// Enters a block and gives each of its entries to `each`.
    #[inline]
    fn entries(
        &mut self,
        block: u32,
        mut each: impl FnMut(&mut Self, Entry, Record) -> Result<()>,
    ) -> Result<()> {
        self.bits.enter(block).map_err(record::error)?;
        let mut values = self.spare_buffers.pop().unwrap_or_else(|| Vec::with_capacity(64));
        loop {
            match self.bits.next(&mut values).map_err(record::error)? {
                Entry::End => break,
                entry => each(self, entry, Record(&values))?,
            }
        }
        self.spare_buffers.push(values);
        Ok(())
    }

    /// The same, for a block that should hold only records.
    #[inline]
    fn records(
        &mut self,
        block: u32,
        mut each: impl FnMut(&mut Self, u32, Record) -> Result<()>,
    ) -> Result<()> {
        self.entries(block, |reader, entry, record| match entry {
            Entry::Record(code) => each(reader, code, record),
            _ => malformed("block"),
        })
    }

    fn spend(&mut self, items: usize) -> Result<()> {
        Ok(self.budget.spend(items, Origin::default())?)
    }

    fn check_limit(amount: usize, limit: usize, field: &str) -> Result<()> {
        Ok(Limits::check(amount, limit, field, Origin::default())?)
    }

    /// Interns text of which each value is a byte.
    fn text(&mut self, values: &[u64]) -> Str {
        let mut bytes = std::mem::take(&mut self.spare_text);
        bytes.clear();
        bytes.extend(values.iter().map(|&it| it as u8));
        let text = self.intern(&bytes);
        self.spare_text = bytes;
        text
    }

    fn intern(&mut self, bytes: &[u8]) -> Str {
        // The strict conversion is much the faster.
        match str::from_utf8(bytes) {
            Ok(text) => self.cx.strings.intern(text),
            Err(_) => self.cx.strings.intern(&String::from_utf8_lossy(bytes)),
        }
    }

    fn module(&mut self, bodies: &mut Bodies) -> Result<()> {
        self.entries(block::MODULE, |reader, entry, record| match entry {
            Entry::Record(code) => reader.module_record(code, record),
            Entry::Block(block::TYPES) => reader.type_table(),
            Entry::Block(block::ATTRIBUTE_GROUPS) => reader.attribute_group_table(),
            Entry::Block(block::ATTRIBUTE_LISTS) => reader.attribute_list_table(),
            Entry::Block(block::CONSTANTS) => reader.constants(),
            Entry::Block(block::METADATA) => reader.metadata_block(block::METADATA),
            Entry::Block(block::METADATA_KINDS) if !reader.cx.typed_pointers => {
                reader.metadata_block(block::METADATA_KINDS)
            }
            Entry::Block(block::BUNDLE_TAGS) if !reader.cx.typed_pointers => reader.bundle_tags(),
            Entry::Block(block::USE_LISTS) => reader.use_lists(),
            Entry::Block(block::NAMES) if reader.cx.typed_pointers => reader.symbol_names(),
            Entry::Block(block::FUNCTION) => {
                let Some(func) = reader.defined.pop_front() else { return malformed("function") };
                // LLVM finds the next function by the length of this one.
                let end = reader.bits.stated_end().map_err(record::error)?;
                bodies[func] = reader.body(func)?;
                if reader.bits.offset() == end { Ok(()) } else { malformed("function") }
            }
            _ => reader.skip_block(),
        })?;
        for (global, id) in std::mem::take(&mut self.initializers) {
            self.cx.globals[global].initializer = Some(self.constant(id)?);
        }
        if self.defined.is_empty() {
            Ok(())
        } else {
            record::refuse("a function's body is missing")
        }
    }

    fn module_record(&mut self, code: u32, mut record: Record) -> Result<()> {
        match code {
            module_record::VERSION => match record.next()? {
                version @ (1 | 2) if self.types.is_empty() => self.cx.typed_pointers = version == 1,
                _ => return record::refuse("this version of bitcode is not known"),
            },
            module_record::TRIPLE => self.cx.triple = self.text(record.0),
            module_record::DATA_LAYOUT => self.cx.data_layout = self.text(record.0),
            module_record::SOURCE_FILENAME => self.cx.source_filename = self.text(record.0),
            module_record::VARIABLE | module_record::FUNCTION => {
                let name =
                    if self.cx.typed_pointers { [0; 2] } else { [record.next()?, record.next()?] };
                if self.symbols.len() != self.values.len() {
                    return malformed("declaration");
                }
                let (symbol, address) = match code {
                    module_record::VARIABLE => self.variable(record)?,
                    _ => self.function(record)?,
                };
                self.symbols.push((symbol, name));
                self.values.push(address.into());
            }
            module_record::OLD_ALIAS | module_record::ALIAS | module_record::INDIRECT_FUNCTION => {
                return record::refuse("DXIL has no aliases");
            }
            module_record::ASSEMBLY => return record::refuse("DXIL has no assembly code"),
            _ => {}
        }
        Ok(())
    }

    fn variable(&mut self, record: Record) -> Result<(Symbol, Const)> {
        let &[ty, kind, initializer, linkage, align @ ..=30, _, ..] = record.0 else {
            return malformed("variable");
        };
        self.refuse_placement(record, &[5, 11])?;
        let (mut ty, mut space) = (self.ty(ty)?, (kind >> 2) as u32);
        if kind & VARIABLE_HAS_TYPE == 0 {
            (ty, space) = self.pointer_parts(ty)?;
        }
        let global = self.cx.globals.push(GlobalVariable {
            constant: kind & 1 != 0,
            linkage: decode_linkage(linkage),
            hidden: record.get(6) == 1,
            unnamed_addr: decode_unnamed_addr(record.get(8)),
            align: (1 << align) >> 1,
            ..GlobalVariable::new(Str::EMPTY, ty, space)
        });
        self.initializers.extend(initializer.checked_sub(1).map(|id| (global, id)));
        Ok((Symbol::Global(global), self.cx.global_address(global)))
    }

    fn function(&mut self, record: Record) -> Result<(Symbol, Const)> {
        let &[ty, _, is_declaration, linkage, attributes, _, _, visibility, ..] = record.0 else {
            return malformed("function");
        };
        self.refuse_placement(record, &[6, 8, 10, 12, 13, 14])?;
        let ty = self.ty(ty)?;
        let ty = self.cx.types.pointee(ty).unwrap_or(ty);
        if !matches!(self.cx.types[ty], TypeData::Function { .. }) {
            return malformed("function");
        }
        let function = Function {
            linkage: decode_linkage(linkage),
            hidden: visibility == 1,
            unnamed_addr: decode_unnamed_addr(record.get(9)),
            notes: self.attribute_list(attributes)?,
            ..Function::new(Str::EMPTY, ty)
        };
        let func = self.cx.functions.push(function);
        self.defined.extend((is_declaration == 0).then_some(func));
        Ok((Symbol::Function(func), self.cx.function_address(func)))
    }

    /// Refuses DXIL that names a section, a comdat, a collector or data around a function's code.
    fn refuse_placement(&self, record: Record, fields: &[usize]) -> Result<()> {
        match self.cx.typed_pointers && fields.iter().any(|&field| record.get(field) != 0) {
            true => record::refuse("DXIL has no sections, comdats or data attached to functions"),
            false => Ok(()),
        }
    }

    fn name_symbol(&mut self, symbol: Symbol, name: Str) {
        match symbol {
            Symbol::Global(global) => self.cx.globals[global].name = name,
            Symbol::Function(func) => self.cx.functions[func].name = name,
        }
    }

    fn symbol(&self, id: u64) -> Result<Symbol> {
        Ok(record::entry(&self.symbols, id, "symbol")?.0)
    }

    fn symbol_names(&mut self) -> Result<()> {
        self.records(block::NAMES, |reader, code, mut record| {
            if code == name_record::VALUE {
                let symbol = reader.symbol(record.next()?)?;
                let name = reader.text(record.0);
                reader.name_symbol(symbol, name);
            }
            Ok(())
        })
    }

    fn string_table(&mut self) -> Result<()> {
        for (symbol, [start, len]) in std::mem::take(&mut self.symbols) {
            let name = record::slice(self.bits.blob(), start, len)?;
            self.spend(name.len())?;
            let name = self.intern(name);
            self.name_symbol(symbol, name);
        }
        Ok(())
    }

    /// The order of each value's uses, which our IR does not keep.
    fn use_lists(&mut self) -> Result<()> {
        self.records(block::USE_LISTS, |_, _, record| match record.0 {
            [_, _, _, ..] => Ok(()),
            _ => malformed("use list"),
        })
    }

    fn bundle_tags(&mut self) -> Result<()> {
        let mut tags = 0..;
        self.records(block::BUNDLE_TAGS, |reader, _, record| {
            let tag = tags.next();
            if record.0.iter().copied().eq("convergencectrl".bytes().map(u64::from)) {
                reader.convergence_tag = tag;
            }
            Ok(())
        })
    }
}

fn decode_linkage(code: u64) -> Linkage {
    const RENUMBERED: [(u64, u64); 6] = [(1, 16), (4, 18), (10, 17), (11, 19), (13, 9), (14, 9)];
    let code = RENUMBERED.iter().find(|entry| entry.0 == code).map_or(code, |entry| entry.1);
    LINKAGES.iter().find(|entry| entry.2 == code).map_or(Linkage::External, |entry| entry.0)
}

fn decode_unnamed_addr(code: u64) -> UnnamedAddr {
    match code {
        1 => UnnamedAddr::Global,
        2 => UnnamedAddr::Local,
        _ => UnnamedAddr::Significant,
    }
}
