//! The names and layouts of uniform variables, for reflection. Code addresses them in bytes.

use dxilc_ir::{Context, Md, Type, TypeData};
use dxilc_spec::ComponentType;
use naga::{Handle, Module, Scalar, ScalarKind, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Register;
use crate::types::{fixed_length, scalar_type};
use crate::unit::name_of;

/// The distance between the rows of a matrix in HLSL's cbuffers.
const ROW_BYTES: u32 = 16;
const ROW_MAJOR: u32 = 1;

/// A type, with the component type and any matrix shape that `dx.struct.members` gives a member.
#[derive(Clone, Copy)]
struct Described {
    ty: Type,
    component: ComponentType,
    matrix: Option<[u32; 3]>,
}

/// What has been described so far.
#[derive(Default)]
pub(crate) struct UniformLayouts {
    registers: FxHashSet<[u32; 2]>,
    types: FxHashMap<Handle<naga::Type>, Described>,
    structs: u32,
}

impl UniformLayouts {
    /// Records that a cbuffer holds one variable.
    pub(crate) fn add(
        &mut self,
        cx: &mut Context,
        module: &Module,
        register: Register,
        name: &str,
        ty: Handle<naga::Type>,
    ) {
        let place = [register.space, register.index];
        if self.registers.insert(place) {
            let member = (name, 0, self.describe(cx, module, ty));
            let size = module.types[ty].inner.size(module.to_ctx());
            let block = self.structure(cx, "__cblayout_", size, &[member]).ty;
            let [space, index] = place.map(|it| cx.md_i32(it));
            let key = key(cx, block);
            append(cx, "dx.cbuffer.layouts", &[Some(space), Some(index), key]);
        }
    }

    fn describe(&mut self, cx: &mut Context, module: &Module, ty: Handle<naga::Type>) -> Described {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let described = match module.types[ty].inner {
            TypeInner::Vector { size, scalar } => numbers(cx, scalar, size.into()),
            TypeInner::Matrix { columns, rows, scalar } => {
                let column = numbers(cx, scalar, rows.into());
                let size = module.types[ty].inner.size(module.to_ctx());
                self.matrix(cx, column, [columns.into(), rows.into()], size)
            }
            TypeInner::Array { base, size, .. } => {
                let element = self.describe(cx, module, base);
                Described {
                    ty: cx.types.array(element.ty, fixed_length(module, size).unwrap_or(0)),
                    ..element
                }
            }
            TypeInner::Struct { ref members, span } => {
                let members: Vec<_> = members
                    .iter()
                    .map(|it| (name_of(&it.name), it.offset, self.describe(cx, module, it.ty)))
                    .collect();
                self.structure(cx, name_of(&module.types[ty].name), span, &members)
            }
            ref other => numbers(cx, other.scalar().unwrap_or(Scalar::U32), 1),
        };
        *self.types.entry(ty).or_insert(described)
    }

    /// WGSL's columns are HLSL's rows. Those that lie closer than HLSL's become a struct's members.
    fn matrix(
        &mut self,
        cx: &mut Context,
        column: Described,
        shape: [u32; 2],
        size: u32,
    ) -> Described {
        let ([columns, rows], stride) = (shape, size / shape[0]);
        if stride >= ROW_BYTES {
            let ty = cx.types.array(column.ty, columns);
            return Described { ty, matrix: Some([columns, rows, ROW_MAJOR]), ..column };
        }
        let names = (0..columns).zip(["_0", "_1", "_2", "_3"]);
        let members: Vec<_> = names.map(|(index, name)| (name, index * stride, column)).collect();
        self.structure(cx, &format!("mat{columns}x{rows}"), size, &members)
    }

    fn structure(
        &mut self,
        cx: &mut Context,
        name: &str,
        size: u32,
        members: &[(&str, u32, Described)],
    ) -> Described {
        // As in LLVM, a number after a dot only keeps a struct's name apart from others.
        self.structs += 1;
        let fields: Vec<_> = members.iter().map(|member| member.2.ty).collect();
        let plain = cx.named_struct(&format!("struct.{name}.{}", self.structs), &fields);
        let ints = [size].into_iter().chain(members.iter().map(|member| member.1)).collect();
        let name = cx.strings.intern("dx.Layout");
        let ty = cx.types.intern(TypeData::Target { name, types: [plain].into(), ints });
        let mut record = vec![key(cx, ty)];
        for &(name, _, Described { component, matrix, .. }) in members {
            let mut member = vec![Some(cx.md_string(name))];
            let numbers = [component.code()].into_iter().chain(matrix.into_iter().flatten());
            member.extend(numbers.map(|number| Some(cx.md_i32(number))));
            record.push(Some(cx.metadata.node(&member)));
        }
        append(cx, "dx.struct.members", &record);
        Described { ty, component: ComponentType::Invalid, matrix: None }
    }
}

fn numbers(cx: &mut Context, scalar: Scalar, count: u32) -> Described {
    let component = match (scalar.kind, scalar.width) {
        (ScalarKind::Uint, 2) => ComponentType::U16,
        (ScalarKind::Uint, 4) => ComponentType::U32,
        (ScalarKind::Uint, 8) => ComponentType::U64,
        // The IR's type tells all others.
        _ => ComponentType::Invalid,
    };
    let element = scalar_type(scalar);
    let ty = if count == 1 { element } else { cx.types.vector(element, count) };
    Described { ty, component, matrix: None }
}

/// Metadata names a type by a value of it.
fn key(cx: &mut Context, ty: Type) -> Option<Md> {
    let value = cx.poison(ty);
    Some(cx.md_value(value))
}

fn append(cx: &mut Context, name: &str, operands: &[Option<Md>]) {
    let (node, name) = (cx.metadata.node(operands), cx.strings.intern(name));
    match cx.metadata.named.iter_mut().find(|(other, _)| *other == name) {
        Some((_, list)) => list.push(node),
        None => cx.metadata.named.push((name, vec![node])),
    }
}
