//! Global variables and function headers.

use dxilc_ir::{
    Function, Global, GlobalVariable, Linkage, NotesData, Origin, Type, TypeData, UnnamedAddr,
};
use smallvec::SmallVec;

use super::attributes::Attributes;
use super::cursor::{Name, error_at};
use super::function::{ParamNames, SkippedBody};
use super::{Reader, Result, Retry, Symbol};
use crate::keywords::LINKAGES;

/// What stands before a variable's or function's type.
#[derive(Default)]
struct Qualifiers {
    linkage: Option<Linkage>,
    hidden: bool,
    unnamed_addr: UnnamedAddr,
    space: u32,
}

impl<'a> Reader<'a> {
    fn qualifiers(&mut self, found: &mut Qualifiers) -> Result<()> {
        while self.text.peek().is_ascii_lowercase() {
            let word = self.text.peek_word();
            match word {
                "hidden" => found.hidden = true,
                "unnamed_addr" => found.unnamed_addr = UnnamedAddr::Global,
                "local_unnamed_addr" => found.unnamed_addr = UnnamedAddr::Local,
                "addrspace" if self.text.ahead(word.len()) != b':' => {
                    found.space = self.address_space()?;
                    continue;
                }
                "default"
                | "protected"
                | "dso_local"
                | "dso_preemptable"
                | "dllimport"
                | "dllexport"
                | "thread_local"
                | "externally_initialized" => {}
                _ => match LINKAGES.iter().find(|entry| entry.1 == word) {
                    Some(entry) => found.linkage = Some(entry.0),
                    None => return Ok(()),
                },
            }
            self.text.advance(word.len());
            self.text.skip_argument()?;
        }
        Ok(())
    }

    fn declare(&mut self, start: usize, name: Name<'a>, symbol: Symbol) -> Result<()> {
        match self.symbols.slot(name).replace(symbol) {
            Some(_) => error_at(start, "this name is declared twice"),
            None => Ok(()),
        }
    }

    /// Skips `section`, `comdat` or the like; says whether there was one.
    fn placement(&mut self) -> Result<bool> {
        match self.text.peek_word() {
            "section" | "partition" | "code_model" | "gc" => {
                self.text.word();
                self.text.string()?;
            }
            "comdat" | "prefalign" => {
                self.text.word();
                self.text.skip_argument()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn global_variable(&mut self) -> Result<()> {
        let start = self.text.at;
        let name = self.text.name()?;
        self.text.expect(b'=')?;
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers)?;
        let Qualifiers { linkage, hidden, unnamed_addr, space } = qualifiers;
        let constant = self.text.eat_word("constant");
        if !constant && !self.text.eat_word("global") {
            return self.text.expected("`global` or `constant`");
        }
        let variable = GlobalVariable {
            constant,
            linkage: linkage.unwrap_or_default(),
            hidden,
            unnamed_addr,
            origin: Origin::at(start),
            ..GlobalVariable::new(self.intern_name(name), self.ty()?, space)
        };
        let global = self.cx.globals.push(variable);
        self.declare(start, name, Symbol::Global(global))?;
        if !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak)) {
            self.retrying(Retry::Initializer(global), |reader| reader.initializer(global))?;
        }
        self.global_properties(global)
    }

    pub(super) fn initializer(&mut self, global: Global) -> Result<()> {
        let ty = self.cx.globals[global].ty;
        self.cx.globals[global].initializer = Some(self.constant(ty)?);
        Ok(())
    }

    fn global_properties(&mut self, global: Global) -> Result<()> {
        let mut notes = NotesData::default();
        while self.text.eat(b',') {
            if self.text.eat_word("align") {
                self.cx.globals[global].align = self.alignment()?;
            } else if self.text.peek() == b'!' {
                notes.attachments.push(self.attachment()?);
            } else if !self.placement()? {
                return self.text.expected("a property of the variable");
            }
        }
        self.function_attributes(None)?;
        self.cx.globals[global].notes = self.cx.intern_notes(notes);
        Ok(())
    }

    /// The number after `align`.
    #[inline(always)]
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let start = self.text.at;
        match self.text.number::<u64>()? {
            bytes if bytes.is_power_of_two() => Ok(bytes.min(1 << 29) as u32),
            _ => error_at(start, "an alignment must be a power of two"),
        }
    }

    /// What follows `define` or `declare`.
    pub(super) fn function(&mut self, start: usize, has_body: bool) -> Result<()> {
        let (mut attributes, mut qualifiers) = (Attributes::default(), Qualifiers::default());
        while self.text.peek() == b'!' {
            attributes.data.attachments.push(self.attachment()?);
        }
        self.qualifiers(&mut qualifiers)?;
        let result = self.result_type(Some(&mut attributes))?;
        let name_at = self.text.at;
        if self.text.peek() != b'@' {
            return self.text.expected("the function's name");
        }
        let name = self.text.name()?;
        let (ty, params) = self.params(result, &mut attributes)?;
        self.qualifiers(&mut qualifiers)?;
        self.function_attributes(Some(&mut attributes))?;
        while self.placement()? {
            self.function_attributes(None)?;
        }
        let Qualifiers { linkage, hidden, unnamed_addr, .. } = qualifiers;
        let function = Function {
            linkage: linkage.unwrap_or_default(),
            hidden,
            unnamed_addr,
            origin: Origin::at(start),
            ..Function::new(self.intern_name(name), ty)
        };
        let func = self.cx.functions.push(function);
        self.declare(name_at, name, Symbol::Function(func))?;
        if has_body {
            while self.text.peek() == b'!' {
                attributes.data.attachments.push(self.attachment()?);
            }
            if self.text.peek() != b'{' {
                return self.text.expected("the function's body");
            }
            let start = self.text.at;
            let len = self.text.skip_brackets(b'{', b'}')?.len();
            self.bodies.push(SkippedBody { func, start, len, params });
        }
        self.function_attributes.push((func, attributes));
        Ok(())
    }

    fn params(&mut self, result: Type, sink: &mut Attributes) -> Result<(Type, ParamNames<'a>)> {
        let (mut types, mut names) = (SmallVec::<[Type; 8]>::new(), ParamNames::new());
        let mut variadic = false;
        self.text.expect(b'(')?;
        while self.text.next_item(b')', types.is_empty() && !variadic)? {
            variadic = self.text.eat_word("...");
            if !variadic {
                types.push(self.ty()?);
                self.param_attributes(names.len(), Some(sink))?;
                names.push((self.text.peek() == b'%').then(|| self.text.name()).transpose()?);
            }
        }
        let params = types.as_slice().into();
        Ok((self.cx.types.intern(TypeData::Function { result, params, variadic }), names))
    }
}
