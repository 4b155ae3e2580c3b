//! Finds the types, constants and metadata that a module uses, and gives each its number.

use dxilc_ir::{
    Body, Const, ConstKind, Context, DebugKey, EntityRef, Func, Md, MdData, Module, Notes, Op,
    SecondaryMap, Str, Type, TypeData,
};

use crate::uniquing::Uniquer;

const UNUSED: u32 = u32::MAX;
/// Used, but without a number so far.
const PENDING: u32 = u32::MAX - 1;

pub(super) struct Numbering {
    pub(super) types: Vec<Type>,
    type_ids: Vec<u32>,
    /// Variables, then functions, then these constants are the module's values.
    /// Each has the key that sorts them.
    pub(super) constants: Vec<(u64, Const)>,
    constant_ids: Vec<u32>,
    variable_ids: Vec<u32>,
    function_ids: Vec<u32>,
    pub(super) value_count: u32,
    pub(super) metadata: Uniquer,
    /// The notes of functions and instructions.
    pub(super) notes: Vec<Notes>,
    is_noted: SecondaryMap<Notes, bool>,
    /// The kinds of attachments.
    pub(super) kinds: Vec<Str>,
    pub(super) kind_ids: SecondaryMap<Str, u32>,
    pub(super) has_debug_info: bool,
    pub(super) instruction_count: usize,
}

impl Numbering {
    pub(super) fn new(module: &Module) -> Self {
        let cx = &module.cx;
        let mut this = Self {
            types: Vec::with_capacity(64),
            type_ids: vec![UNUSED; cx.types.iter().len()],
            constants: Vec::with_capacity(128),
            constant_ids: vec![UNUSED; cx.constants.iter().len()],
            variable_ids: vec![UNUSED; cx.globals.len()],
            function_ids: vec![UNUSED; cx.functions.len()],
            value_count: 0,
            metadata: Uniquer::new(cx),
            notes: Vec::new(),
            is_noted: SecondaryMap::new(),
            kinds: Vec::new(),
            kind_ids: SecondaryMap::new(),
            has_debug_info: !cx.named_metadata("llvm.dbg.cu").is_empty(),
            instruction_count: 0,
        };
        this.is_noted[Notes::NONE] = true;
        this.add_symbols(cx);
        for &md in cx.metadata.named.iter().flat_map(|named| &named.1) {
            this.metadata.add(&cx.metadata, md);
        }
        module.definitions().for_each(|func| this.add_body(cx, &module.bodies[func]));
        this.number_constants(cx);
        this
    }

    #[inline]
    pub(super) fn ty(&self, ty: Type) -> u64 {
        self.type_ids[ty.index()].into()
    }

    /// The number of a constant as a value, or of the metadata that it stands for.
    #[inline]
    pub(super) fn constant(&self, constant: Const) -> u64 {
        self.constant_ids[constant.index()].into()
    }

    pub(super) fn function(&self, func: Func) -> Option<u32> {
        Some(self.function_ids[func.index()]).filter(|&id| id != UNUSED)
    }

    pub(super) fn md(&self, md: Md) -> u64 {
        self.metadata.number(md).into()
    }

    pub(super) fn optional_md(&self, md: Option<Md>) -> u64 {
        md.map_or(0, |md| self.md(md) + 1)
    }

    fn next_value(&mut self) -> u32 {
        self.value_count += 1;
        self.value_count - 1
    }

    fn add_symbols(&mut self, cx: &Context) {
        for (global, variable) in cx.globals.iter().filter(|it| !it.1.removed) {
            self.variable_ids[global.index()] = self.next_value();
            self.add_type(cx, variable.ty);
        }
        for (func, function) in cx.functions.iter().filter(|it| !it.1.removed) {
            self.function_ids[func.index()] = self.next_value();
            self.add_type(cx, function.ty);
            self.add_notes(cx, function.notes);
        }
        for value in cx.globals.values().filter(|it| !it.removed).filter_map(|it| it.initializer) {
            self.add_constant(cx, value);
        }
    }

    fn add_body(&mut self, cx: &Context, body: &Body) {
        for &block in &body.layout {
            self.instruction_count += body.blocks[block].len();
            for &inst in &body.blocks[block] {
                let data = &body[inst];
                self.add_type(cx, data.ty);
                if let Op::Gep(ty) | Op::Alloca(ty) = data.op {
                    self.add_type(cx, ty);
                }
                for constant in body.operands(inst).iter().filter_map(|it| it.as_const()) {
                    self.add_constant(cx, constant);
                }
                if !self.is_noted[data.notes] {
                    self.add_notes(cx, data.notes);
                }
                if let Some(location) = data.origin.debug.expand().filter(|_| self.has_debug_info) {
                    self.add_location(cx, location);
                }
            }
        }
    }

    /// An instruction's location is written with it; only what that mentions needs a number.
    fn add_location(&mut self, cx: &Context, location: Md) {
        let field = |key| cx.debug_node(location)?.md(key);
        for md in [DebugKey::Scope, DebugKey::InlinedAt].into_iter().filter_map(field) {
            self.metadata.add(&cx.metadata, md);
        }
    }

    fn add_notes(&mut self, cx: &Context, notes: Notes) {
        if std::mem::replace(&mut self.is_noted[notes], true) {
            return;
        }
        self.notes.push(notes);
        for &(kind, md) in &cx.notes(notes).attachments {
            self.metadata.add(&cx.metadata, md);
            // Kinds are numbered from one, since zero has always meant `dbg`.
            if self.kind_ids[kind] == 0 {
                self.kinds.push(kind);
                self.kind_ids[kind] = self.kinds.len() as u32;
            }
        }
    }

    #[inline]
    fn add_type(&mut self, cx: &Context, ty: Type) {
        if self.type_ids[ty.index()] == UNUSED {
            self.add_new_type(cx, ty);
        }
    }

    /// Numbers a type after its parts. Only a named struct may be mentioned before its record.
    fn add_new_type(&mut self, cx: &Context, root: Type) {
        let mut stack = smallvec::SmallVec::<[(Type, bool); 32]>::from_slice(&[(root, false)]);
        while let Some((ty, parts_are_done)) = stack.pop() {
            let id = &mut self.type_ids[ty.index()];
            if parts_are_done && *id >= PENDING {
                *id = self.types.len() as u32;
                self.types.push(ty);
            } else if *id == UNUSED {
                if matches!(cx.types[ty], TypeData::Struct { name, .. } if name != Str::EMPTY) {
                    *id = PENDING;
                }
                stack.push((ty, true));
                let first = stack.len();
                let is_new = |part: &Type| self.type_ids[part.index()] == UNUSED;
                stack.extend(cx.types.children(ty).filter(is_new).map(|part| (part, false)));
                stack[first..].reverse();
            }
        }
    }

    #[inline]
    fn add_constant(&mut self, cx: &Context, constant: Const) {
        if self.constant_ids[constant.index()] == UNUSED {
            self.add_new_constant(cx, constant);
        }
    }

    /// Lists a constant after its parts. The verifier has bounded their depth.
    fn add_new_constant(&mut self, cx: &Context, constant: Const) {
        let data = &cx.constants[constant];
        self.add_type(cx, data.ty);
        let (mut id, mut group) = (UNUSED, self.ty(data.ty) as u32);
        match &data.kind {
            ConstKind::Global(global) => id = self.variable_ids[global.index()],
            ConstKind::Function(func) => id = self.function_ids[func.index()],
            &ConstKind::Metadata(md) => id = self.metadata.add(&cx.metadata, md),
            ConstKind::Aggregate(parts) if is_plain_data(cx, data.ty, parts) => {}
            ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. } => {
                if let ConstKind::Expr { op: Op::Gep(source), .. } = data.kind {
                    self.add_type(cx, source);
                }
                parts.iter().for_each(|&part| self.add_constant(cx, part));
                group = u32::MAX;
            }
            _ => {}
        }
        // A symbol that was removed while still in use is written as `undef`.
        if id == UNUSED {
            self.constants.push((u64::from(group) << 32 | self.constants.len() as u64, constant));
        }
        self.constant_ids[constant.index()] = id.min(PENDING);
    }

    /// Puts numbers first, grouped by type. The order depends on how the module uses its
    /// constants, and not on what else its tables hold.
    fn number_constants(&mut self, cx: &Context) {
        for index in 0..self.metadata.order.len() {
            if let MdData::Value(constant) = cx.metadata[self.metadata.order[index]] {
                self.add_constant(cx, constant);
            }
        }
        self.constants.sort_unstable_by_key(|entry| entry.0);
        for (id, (_, constant)) in (self.value_count..).zip(&self.constants) {
            self.constant_ids[constant.index()] = id;
        }
        self.value_count += self.constants.len() as u32;
    }
}

/// Whether an aggregate's record holds its members' bits, and not their numbers.
pub(super) fn is_plain_data(cx: &Context, ty: Type, members: &[Const]) -> bool {
    let (TypeData::Array { element, .. } | TypeData::Vector { element, .. }) = cx.types[ty] else {
        return false;
    };
    matches!(element, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64)
        && members.iter().all(|&member| cx.constants.bits(member).is_some())
}
