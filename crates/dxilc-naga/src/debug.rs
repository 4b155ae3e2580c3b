//! Names and types of variables, for debuggers. Their scopes and lines are added with all others.

use dxilc_ir::{
    Assignment, AssignmentKind, ConstKind, DebugKey, DebugKind, GlobalVariable, Md, Notes, Op,
    Type, Value,
};
use naga::proc::TypeResolution;
use naga::{Expression, Scalar, ScalarKind, TypeInner};

use crate::function::Emitter;

const ARRAY_TAG: u64 = 0x01;
const MEMBER_TAG: u64 = 0x0d;
const STRUCT_TAG: u64 = 0x13;
const SCALAR_TAG: u64 = 0x24;

impl Emitter<'_, '_> {
    /// Traces the function's arguments, variables and named values.
    pub(crate) fn describe_variables(&mut self, arguments: &[Value]) {
        let function = self.function;
        for ((number, argument), &value) in (1..).zip(&function.arguments).zip(arguments) {
            let ty = TypeResolution::Handle(argument.ty);
            self.describe(
                argument.name.as_deref(),
                number,
                &ty,
                Some(value),
                AssignmentKind::Value,
            );
        }
        for (handle, local) in function.local_variables.iter() {
            let pointer = self.local_pointers[handle.index()].and_then(|it| self.value(it).ok());
            let ty = TypeResolution::Handle(local.ty);
            self.describe(local.name.as_deref(), 0, &ty, pointer, AssignmentKind::Address);
        }
        for (&handle, name) in &function.named_expressions {
            if !matches!(function.expressions[handle], Expression::FunctionArgument(_)) {
                let (ty, value) = (&self.info[handle].ty, self.slots[handle.index()].value);
                self.describe(Some(name), 0, ty, value, AssignmentKind::Value);
            }
        }
    }

    /// Describes a private or workgroup variable, unless another function has.
    pub(crate) fn describe_global(
        &mut self,
        source: &naga::GlobalVariable,
        address: Value,
    ) -> Option<()> {
        let ConstKind::Global(global) = self.code.cx.constants[address.as_const()?].kind else {
            return None;
        };
        let GlobalVariable { ty, notes: Notes::NONE, .. } = self.code.cx.globals[global] else {
            return None;
        };
        let ty = self.debug_type(&TypeResolution::Handle(source.ty), ty)?;
        let cx = &mut *self.code.cx;
        let fields = [(DebugKey::Type, ty), (DebugKey::Name, cx.md_string(source.name.as_ref()?))];
        let is_defined = [(DebugKey::IsLocal, 1), (DebugKey::IsDefinition, 1)];
        let variable = cx.add_debug_node(DebugKind::GlobalVariable, &is_defined, &fields);
        let description = cx.add_debug_node(
            DebugKind::GlobalVariableExpression,
            &[],
            &[(DebugKey::Var, variable)],
        );
        cx.globals[global].notes = cx.with_attachment(Notes::NONE, "dbg", Some(description));
        Some(())
    }

    /// `number` counts arguments from one, and is zero for anything else.
    fn describe(
        &mut self,
        name: Option<&str>,
        number: u64,
        source: &TypeResolution,
        value: Option<Value>,
        kind: AssignmentKind,
    ) -> Option<()> {
        let (name, value) = name.zip(value)?;
        let ty = match (kind, value.as_inst().map(|inst| self.code.body[inst].op)) {
            (AssignmentKind::Address, Some(Op::Alloca(ty))) => ty,
            _ => self.code.type_of(value),
        };
        let fields = [
            (DebugKey::Type, self.debug_type(source, ty)?),
            (DebugKey::Name, self.code.cx.md_string(name)),
        ];
        let variable = self.code.cx.add_debug_node(
            DebugKind::LocalVariable,
            &[(DebugKey::Arg, number)],
            &fields,
        );
        self.code.body.trace.assign(Assignment {
            variable,
            location: variable,
            offset: 0,
            value,
            kind,
        });
        Some(())
    }

    /// Describes a type of numbers as `ty` lays it out.
    fn debug_type(&mut self, source: &TypeResolution, ty: Type) -> Option<Md> {
        let key = (source.handle(), ty);
        if let Some(&known) = self.unit.debug_types.get(&key).filter(|_| key.0.is_some()) {
            return Some(known);
        }
        let described = match *source.inner_with(&self.module.types) {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.scalar_type(scalar, ty),
            TypeInner::Vector { scalar, .. } => {
                self.array_type(TypeResolution::Value(TypeInner::Scalar(scalar)), ty)?
            }
            TypeInner::Matrix { rows: size, scalar, .. } => {
                self.array_type(TypeResolution::Value(TypeInner::Vector { size, scalar }), ty)?
            }
            TypeInner::Array { base, .. } => self.array_type(TypeResolution::Handle(base), ty)?,
            TypeInner::Struct { ref members, .. } => {
                self.struct_type(self.module.types[key.0?].name.as_deref(), members, ty)?
            }
            _ => return None,
        };
        self.unit.debug_types.insert(key, described);
        Some(described)
    }

    fn bits(&mut self, ty: Type) -> (DebugKey, u64) {
        (DebugKey::Size, u64::from(self.unit.sizes.size(self.code.cx, ty)) * 8)
    }

    fn scalar_type(&mut self, scalar: Scalar, ty: Type) -> Md {
        let bits = scalar.width * 8;
        let (name, encoding) = match scalar.kind {
            ScalarKind::Bool => ("bool".to_owned(), 2),
            ScalarKind::Float | ScalarKind::AbstractFloat => (format!("f{bits}"), 4),
            ScalarKind::Sint | ScalarKind::AbstractInt => (format!("i{bits}"), 5),
            ScalarKind::Uint => (format!("u{bits}"), 7),
        };
        let ints = [(DebugKey::Tag, SCALAR_TAG), self.bits(ty), (DebugKey::Encoding, encoding)];
        let name = (DebugKey::Name, self.code.cx.md_string(&name));
        self.code.cx.add_debug_node(DebugKind::BasicType, &ints, &[name])
    }

    fn array_type(&mut self, element: TypeResolution, ty: Type) -> Option<Md> {
        let base = self.debug_type(&element, self.code.cx.types.member(ty, 0)?)?;
        let (ints, cx) = ([(DebugKey::Tag, ARRAY_TAG), self.bits(ty)], &mut *self.code.cx);
        let count = (DebugKey::Count, cx.types.member_count(ty)?.into());
        let range = cx.add_debug_node(DebugKind::Subrange, &[count], &[]);
        let fields =
            [(DebugKey::BaseType, base), (DebugKey::Elements, cx.metadata.node(&[Some(range)]))];
        Some(cx.add_debug_node(DebugKind::CompositeType, &ints, &fields))
    }

    fn struct_type(
        &mut self,
        name: Option<&str>,
        members: &[naga::StructMember],
        ty: Type,
    ) -> Option<Md> {
        let mut elements = Vec::new();
        for (index, member) in (0..).zip(members) {
            let field = self.code.cx.types.member(ty, index)?;
            let base = self.debug_type(&TypeResolution::Handle(member.ty), field)?;
            let offset = u64::from(self.unit.sizes.offset(self.code.cx, ty, index)) * 8;
            let ints = [(DebugKey::Tag, MEMBER_TAG), self.bits(field), (DebugKey::Offset, offset)];
            let name = self.code.cx.md_string(member.name.as_deref().unwrap_or(""));
            let fields = [(DebugKey::Name, name), (DebugKey::BaseType, base)];
            elements.push(Some(self.code.cx.add_debug_node(
                DebugKind::DerivedType,
                &ints,
                &fields,
            )));
        }
        let (ints, cx) = ([(DebugKey::Tag, STRUCT_TAG), self.bits(ty)], &mut *self.code.cx);
        let fields = [
            (DebugKey::Name, cx.md_string(name.unwrap_or(""))),
            (DebugKey::Elements, cx.metadata.node(&elements)),
        ];
        Some(cx.add_debug_node(DebugKind::CompositeType, &ints, &fields))
    }
}
