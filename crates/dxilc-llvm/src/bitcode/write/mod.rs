//! Writes LLVM 3.7 bitcode, with the blocks that DXC writes and in its order.

mod attributes;
mod constants;
mod function;
mod metadata;
mod numbering;
mod types;

use dxilc_ir::{Context, Error, Linkage, Module, Result, Str, UnnamedAddr};

use self::numbering::Numbering;
use super::{VARIABLE_HAS_TYPE, block, module_record, name_record};
use crate::bitstream::Field::{Array, Char6, Fixed, Literal, Vbr};
use crate::bitstream::{Abbreviation, BitWriter, Field, char6};
use crate::keywords::LINKAGES;

/// A module with typed pointers as LLVM 3.7 bitcode. Only what its symbols and named metadata reach
/// is written, and debug locations only if it has `llvm.dbg.cu`.
pub fn write_bitcode(module: &Module) -> Result<Vec<u8>> {
    if !module.cx.typed_pointers {
        return Err(Error::unlocated("only a module with typed pointers can be written as DXIL"));
    }
    let numbering = Numbering::new(module);
    let mut writer = Writer {
        module,
        cx: &module.cx,
        ids: &numbering,
        out: BitWriter::new(2048 + 8 * numbering.instruction_count),
        record: Vec::with_capacity(64),
        type_field: Fixed((numbering.types.len().max(1).ilog2() + 1) as u8),
    };
    writer.module()?;
    Ok(writer.out.finish())
}

struct Writer<'a> {
    module: &'a Module,
    cx: &'a Context,
    ids: &'a Numbering,
    out: BitWriter,
    /// The values of the record being made.
    record: Vec<u64>,
    /// Holds any type's number.
    type_field: Field,
}

/// Abbreviations of a record that ends in text: for six-bit characters, and for any.
struct TextAbbreviations([Abbreviation; 2]);

impl Writer<'_> {
    fn module(&mut self) -> Result<()> {
        self.out.enter(block::MODULE, 3);
        self.out.record(module_record::VERSION, &[1]);
        let abbreviations = self.module.definitions().next().map(|_| {
            self.out.enter(block::INFO, 2);
            let abbreviations = self.instruction_abbreviations();
            self.out.leave();
            abbreviations
        });
        let attribute_lists = self.attributes();
        self.types()?;
        self.declarations(&attribute_lists);
        self.constants()?;
        self.metadata()?;
        self.symbol_names();
        if let Some(abbreviations) = abbreviations {
            for func in self.module.definitions() {
                self.function(func, &abbreviations, &attribute_lists)?;
            }
        }
        self.out.leave();
        Ok(())
    }

    /// Writes the record being made, and starts the next.
    fn emit(&mut self, code: u32) {
        self.out.record(code, &self.record);
        self.record.clear();
    }

    #[inline]
    fn emit_abbreviated(&mut self, abbreviation: &Abbreviation) {
        self.out.abbreviated(abbreviation, &self.record);
        self.record.clear();
    }

    fn push_text(&mut self, text: Str) {
        self.record.extend(self.cx.strings[text].bytes().map(u64::from));
    }

    fn define_text(&mut self, code: u32, has_number: bool) -> TextAbbreviations {
        let code = Literal(code.into());
        TextAbbreviations([Char6, Fixed(8)].map(|character| match has_number {
            true => self.out.define(&[code, Vbr(8), Array, character]),
            false => self.out.define(&[code, Array, character]),
        }))
    }

    fn emit_text(&mut self, abbreviations: &TextAbbreviations, values: &[u64], text: Str) {
        let text = self.cx.strings[text].as_bytes();
        let needs_bytes = text.iter().any(|&byte| char6(byte).is_none());
        self.out.abbreviated_text(&abbreviations.0[usize::from(needs_bytes)], values, text);
    }

    fn declarations(&mut self, attribute_lists: &attributes::Lists) {
        let (cx, ids) = (self.cx, self.ids);
        let target =
            [(module_record::TRIPLE, cx.triple), (module_record::DATA_LAYOUT, cx.data_layout)];
        for (code, text) in target.into_iter().filter(|entry| entry.1 != Str::EMPTY) {
            let abbreviation = self.out.define(&[Literal(code.into()), Array, Fixed(8)]);
            self.out.abbreviated_text(&abbreviation, &[], cx.strings[text].as_bytes());
        }
        for variable in cx.globals.values().filter(|it| !it.removed) {
            self.record.extend([
                ids.ty(variable.ty),
                u64::from(variable.space) << 2 | VARIABLE_HAS_TYPE | u64::from(variable.constant),
                variable.initializer.map_or(0, |value| ids.constant(value) + 1),
                linkage_code(variable.linkage),
                variable.align.checked_ilog2().map_or(0, |log| log + 1).into(),
                0,
            ]);
            if variable.unnamed_addr == UnnamedAddr::Global {
                self.record.extend([0, 0, 1, 0, 0, 0]);
            }
            self.emit(module_record::VARIABLE);
        }
        for (func, function) in cx.functions.iter().filter(|it| !it.1.removed) {
            let mut record = [0; 15];
            record[0] = ids.ty(function.ty);
            record[2] = (!self.module.is_defined(func)).into();
            record[3] = linkage_code(function.linkage);
            record[4] = attribute_lists[function.notes].into();
            record[9] = (function.unnamed_addr == UnnamedAddr::Global).into();
            self.out.record(module_record::FUNCTION, &record);
        }
    }

    fn symbol_names(&mut self) {
        let variables = self.cx.globals.values().filter(|it| !it.removed).map(|it| it.name);
        let functions = self.cx.functions.values().filter(|it| !it.removed).map(|it| it.name);
        self.names((0..).zip(variables.chain(functions)), std::iter::empty());
    }

    /// Writes the names of values and of blocks, if any has one.
    fn names(
        &mut self,
        values: impl Iterator<Item = (u64, Str)>,
        blocks: impl Iterator<Item = (u64, Str)>,
    ) {
        let is_named = |entry: &(u64, Str)| entry.1 != Str::EMPTY;
        let (mut values, mut blocks) =
            (values.filter(is_named).peekable(), blocks.filter(is_named).peekable());
        if values.peek().is_none() && blocks.peek().is_none() {
            return;
        }
        self.out.enter(block::NAMES, 4);
        let abbreviations = self.define_text(name_record::VALUE, true);
        values.for_each(|(number, name)| self.emit_text(&abbreviations, &[number], name));
        if blocks.peek().is_some() {
            let abbreviations = self.define_text(name_record::BLOCK, true);
            blocks.for_each(|(number, name)| self.emit_text(&abbreviations, &[number], name));
        }
        self.out.leave();
    }
}

fn linkage_code(linkage: Linkage) -> u64 {
    LINKAGES.iter().find(|entry| entry.0 == linkage).map_or(0, |entry| entry.2)
}
