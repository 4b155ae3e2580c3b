//! Modules, and the declarations in them.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use dxilc_spec::OpType;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::interner::Interner;
use crate::{
    Body, Const, ConstKind, Constants, Metadata, Notes, NotesData, Origin, Str, Strings, Type,
    TypeData, Types,
};

id!(
    /// A global variable.
    Global,
    "global"
);
id!(
    /// A function, declared or defined.
    Func,
    "func"
);

/// LLVM's linkage types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Private,
    Internal,
    AvailableExternally,
    LinkOnce,
    LinkOnceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

/// Whether an address is significant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnnamedAddr {
    #[default]
    Significant,
    /// `local_unnamed_addr`
    Local,
    /// `unnamed_addr`
    Global,
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct GlobalVariable {
    pub name: Str,
    /// The type of its contents.
    pub ty: Type,
    pub space: u32,
    pub initializer: Option<Const>,
    pub constant: bool,
    pub linkage: Linkage,
    pub hidden: bool,
    pub unnamed_addr: UnnamedAddr,
    /// In bytes; zero if not given.
    pub align: u32,
    pub notes: Notes,
    pub origin: Origin,
    /// Ids are never reused: a variable that is gone is marked so, and writers skip it.
    pub removed: bool,
}

impl GlobalVariable {
    /// An external variable.
    pub fn new(name: Str, ty: Type, space: u32) -> Self {
        Self {
            name,
            ty,
            space,
            initializer: None,
            constant: false,
            linkage: Linkage::External,
            hidden: false,
            unnamed_addr: UnnamedAddr::Significant,
            align: 0,
            notes: Notes::NONE,
            origin: Origin::default(),
            removed: false,
        }
    }
}

/// A function's declaration. Its code is in [`Module::bodies`].
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Str,
    /// A function type.
    pub ty: Type,
    pub linkage: Linkage,
    pub hidden: bool,
    pub unnamed_addr: UnnamedAddr,
    pub notes: Notes,
    pub origin: Origin,
    /// Ids are never reused: a function that is gone is marked so, and writers skip it.
    pub removed: bool,
}

impl Function {
    /// An external function.
    pub fn new(name: Str, ty: Type) -> Self {
        Self {
            name,
            ty,
            linkage: Linkage::External,
            hidden: false,
            unnamed_addr: UnnamedAddr::Significant,
            notes: Notes::NONE,
            origin: Origin::default(),
            removed: false,
        }
    }
}

/// All of a module but its code.
#[derive(Clone, Debug)]
pub struct Context {
    pub strings: Strings,
    pub types: Types,
    pub constants: Constants,
    pub metadata: Metadata,
    pub globals: PrimaryMap<Global, GlobalVariable>,
    pub functions: PrimaryMap<Func, Function>,
    pub triple: Str,
    pub data_layout: Str,
    pub source_filename: Str,
    /// Whether this is LLVM 3.7's dialect, where every pointer has a pointee.
    pub typed_pointers: bool,
    pub(crate) notes: Interner<Notes, NotesData>,
    intrinsics: FxHashMap<(Str, Type), Func>,
    pub(crate) op_structs: FxHashMap<(OpType, Type), Type>,
}

impl Default for Context {
    fn default() -> Self {
        let mut notes = Interner::with_capacity(28);
        notes.intern(NotesData::default());
        Self {
            strings: Strings::default(),
            types: Types::default(),
            constants: Constants::default(),
            metadata: Metadata::default(),
            globals: PrimaryMap::new(),
            functions: PrimaryMap::with_capacity(16),
            triple: Str::EMPTY,
            data_layout: Str::EMPTY,
            source_filename: Str::EMPTY,
            typed_pointers: false,
            notes,
            intrinsics: FxHashMap::default(),
            op_structs: FxHashMap::with_capacity_and_hasher(7, FxBuildHasher),
        }
    }
}

impl Context {
    /// An integer constant, cut or zero-extended to its type; or the float with these bits.
    pub fn int(&mut self, ty: Type, value: u64) -> Const {
        match self.types.bits(ty).unwrap_or(64) {
            bits @ ..=64 => self.constants.number(ty, value & (u64::MAX >> (64 - bits.max(1)))),
            bits => {
                let mut words = vec![0; bits.div_ceil(64) as usize];
                words[0] = value;
                self.constants.intern(ty, ConstKind::Wide(words.into()))
            }
        }
    }

    /// An `i32` constant.
    #[inline]
    pub fn i32(&mut self, value: u32) -> Const {
        self.constants.number(Type::I32, value.into())
    }

    /// The zero of any type.
    pub fn zero(&mut self, ty: Type) -> Const {
        match self.types.bits(ty) {
            Some(_) => self.int(ty, 0),
            None => self.constants.intern(ty, ConstKind::Null),
        }
    }

    /// `undef`.
    pub fn undef(&mut self, ty: Type) -> Const {
        self.constants.intern(ty, ConstKind::Undef)
    }

    /// `poison`.
    pub fn poison(&mut self, ty: Type) -> Const {
        self.constants.intern(ty, ConstKind::Poison)
    }

    /// A member of a constant vector, array or struct.
    pub fn member(&mut self, aggregate: Const, index: u32) -> Option<Const> {
        let ty = self.types.member(self.constants[aggregate].ty, index)?;
        match &self.constants[aggregate].kind {
            ConstKind::Aggregate(members) => members.get(index as usize).copied(),
            ConstKind::Null => Some(self.zero(ty)),
            ConstKind::Undef => Some(self.undef(ty)),
            ConstKind::Poison => Some(self.poison(ty)),
            _ => None,
        }
    }

    /// The type of pointers to `pointee` in this module's dialect.
    pub fn pointer_to(&mut self, pointee: Type, space: u32) -> Type {
        self.types.pointer(space, self.typed_pointers.then_some(pointee))
    }

    /// The address of a variable.
    pub fn global_address(&mut self, global: Global) -> Const {
        let ty = self.pointer_to(self.globals[global].ty, self.globals[global].space);
        self.constants.intern(ty, ConstKind::Global(global))
    }

    /// The address of a function.
    pub fn function_address(&mut self, func: Func) -> Const {
        let ty = self.pointer_to(self.functions[func].ty, 0);
        self.constants.intern(ty, ConstKind::Function(func))
    }

    /// The name of a function.
    pub fn function_name(&self, func: Func) -> &str {
        &self.strings[self.functions[func].name]
    }

    /// Declares an overload of an intrinsic such as `llvm.umin`, once.
    ///
    /// Its name gets a number as its suffix, since only the prefix and the type carry meaning.
    pub fn intrinsic(&mut self, name: &str, result: Type, params: &[Type]) -> Func {
        let key = (self.strings.intern(name), self.types.function(result, params));
        *self.intrinsics.entry(key).or_insert_with(|| {
            let name = self.strings.intern(&format!("{name}.{}", self.functions.len()));
            self.functions.push(Function::new(name, key.1))
        })
    }

    /// The named struct with these fields, which is defined at its first use.
    pub fn named_struct(&mut self, name: &str, fields: &[Type]) -> Type {
        let name = self.strings.intern(name);
        let ty = self.types.named(name);
        if matches!(self.types[ty], TypeData::Opaque(_)) {
            self.types.define(name, fields, false);
        }
        ty
    }
}

/// A whole module.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub cx: Context,
    /// The code of each function; a declaration's has no blocks.
    pub bodies: SecondaryMap<Func, Body>,
}

impl Module {
    /// Whether a function has code.
    pub fn is_defined(&self, func: Func) -> bool {
        !self.bodies[func].layout.is_empty()
    }

    /// The functions that have code, in order.
    pub fn definitions(&self) -> impl Iterator<Item = Func> {
        let present = |&func: &Func| self.is_defined(func) && !self.cx.functions[func].removed;
        self.cx.functions.keys().filter(present)
    }
}
