//! Global variables: the registers that they are bound to, and their handles.

use dxilc_ir::{Context, Origin, Result, Type, TypeData, Value};
use dxilc_spec::{ComponentType, SamplerKind};
use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, MemoryDecorations, Scalar,
    ScalarKind, StorageAccess, StorageFormat, TypeInner,
};

use crate::function::{Emitter, Expr};
use crate::image::texture_kind;
use crate::types::{fixed_length, scalar_type};
use crate::unit::name_of;
use crate::{BindTarget, ExternalTexture, Register, SamplerHeaps, unsupported};

type Global = Handle<GlobalVariable>;

const DEFAULT_SPECIAL_CONSTANTS: Register = Register { space: 255, index: 0 };
const DEFAULT_IMMEDIATES: Register = Register { space: 255, index: 1 };
/// The spaces between the planes of an external texture, by default.
const PLANE_SPACING: u32 = 256;
const SAMPLER_HEAP_SIZE: u32 = 2048;
const UNBOUNDED: u32 = u32::MAX;
const CBUFFER_SPACE: u32 = 2;
/// The size of naga's `NagaExternalTextureParams`.
const EXTERNAL_PARAMETER_BYTES: u32 = 208;

/// One register of a range.
#[derive(Clone, Copy)]
struct Place {
    first: Register,
    count: u32,
    index: Value,
    non_uniform: bool,
}

impl From<Register> for Place {
    fn from(first: Register) -> Self {
        Self { first, count: 1, index: Value::ZERO, non_uniform: false }
    }
}

impl Emitter<'_, '_> {
    /// A variable's address or handle. A binding array has none: its elements do.
    pub(crate) fn global(&mut self, global: Global) -> Result<Option<Value>> {
        let variable = &self.module.global_variables[global];
        let inner = &self.module.types[variable.ty].inner;
        match variable.space {
            AddressSpace::Private | AddressSpace::WorkGroup => {
                let address = self.unit.variable(&mut self.code, global)?;
                if self.unit.options.describe_variables {
                    self.describe_global(variable, address);
                }
                Ok(Some(address))
            }
            AddressSpace::Immediate => {
                let register = self.unit.options.immediates.unwrap_or(DEFAULT_IMMEDIATES);
                let size = inner.size(self.module.to_ctx()).next_multiple_of(16);
                let name = name_of(&variable.name);
                self.unit.layouts.add(self.code.cx, self.module, register, name, variable.ty);
                Ok(Some(self.cbuffer(register.into(), size, name)))
            }
            _ if matches!(inner, TypeInner::BindingArray { .. }) => Ok(None),
            _ => self.resource(global, Value::ZERO, false).map(Some),
        }
    }

    /// The binding array that an expression names.
    pub(crate) fn binding_array(&self, handle: Expr) -> Option<Global> {
        let Expression::GlobalVariable(global) = self.function.expressions[handle] else {
            return None;
        };
        let ty = self.module.global_variables[global].ty;
        matches!(self.module.types[ty].inner, TypeInner::BindingArray { .. }).then_some(global)
    }

    /// How many registers a variable takes, unless they are unbounded.
    pub(crate) fn binding_count(&self, global: Global) -> Result<Option<u32>> {
        Ok(match self.module.types[self.module.global_variables[global].ty].inner {
            TypeInner::BindingArray { size, .. } => {
                self.bind_target(global)?.array_size.or(fixed_length(self.module, size))
            }
            _ => Some(1),
        })
    }

    pub(crate) fn bind_target(&self, global: Global) -> Result<BindTarget> {
        let variable = &self.module.global_variables[global];
        let target = variable.binding.and_then(|binding| match &self.unit.options.bindings {
            Some(map) => map.get(&binding).copied(),
            None => {
                let register = Register { space: binding.group, index: binding.binding };
                Some(BindTarget { register, ..BindTarget::default() })
            }
        });
        target.ok_or_else(|| {
            self.error(&format!("`{}` is not in the binding map", name_of(&variable.name)))
        })
    }

    /// A texture's or sampler's handle, or a buffer's address; for a binding array, that at `index`.
    pub(crate) fn resource(
        &mut self,
        global: Global,
        index: Value,
        non_uniform: bool,
    ) -> Result<Value> {
        let variable = &self.module.global_variables[global];
        let ty = match self.module.types[variable.ty].inner {
            TypeInner::BindingArray { base, .. } => base,
            _ => variable.ty,
        };
        let (inner, name) = (&self.module.types[ty].inner, name_of(&variable.name));
        if inner.is_external_image() {
            return self.external_texture(global, ty);
        }
        let (target, count) = (self.bind_target(global)?, self.binding_count(global)?);
        let place =
            Place { first: target.register, count: count.unwrap_or(UNBOUNDED), index, non_uniform };
        let group = variable.binding.map_or(0, |binding| binding.group);
        match (variable.space, inner, &self.unit.options.sampler_heaps) {
            (AddressSpace::Uniform, ..) => {
                self.unit.layouts.add(self.code.cx, self.module, place.first, name, ty);
                Ok(self.cbuffer(place, inner.size(self.module.to_ctx()), name))
            }
            (AddressSpace::Storage { access }, ..) => {
                let start = target
                    .dynamic_offset
                    .map(|word| self.dynamic_offset(group, word))
                    .transpose()?;
                let ty = raw_buffer_type(self.code.cx, access, variable.memory_decorations);
                let handle = self.handle(ty, place, name);
                Ok(self.pointer_into(handle, start.unwrap_or(Value::ZERO), 0))
            }
            (_, &TypeInner::Sampler { comparison }, Some(heaps)) => {
                self.heap_sampler(heaps, comparison, group, place)
            }
            _ => {
                let ty = self.unit.types.value(self.code.cx, ty)?;
                Ok(self.handle(ty, place, name))
            }
        }
    }

    fn handle(&mut self, ty: Type, place: Place, name: &str) -> Value {
        let mut index = place.index;
        if place.non_uniform {
            index = self.code.apply("llvm.dx.resource.nonuniformindex", &[index]);
        }
        let [space, first, count] =
            [place.first.space, place.first.index, place.count].map(|it| self.code.i32(it));
        let name = self.unit.name(self.code.cx, name);
        self.code.intrinsic(
            "llvm.dx.resource.handlefrombinding",
            ty,
            &[space, first, count, index, name],
        )
    }

    fn pointer_into(&mut self, handle: Value, index: Value, space: u32) -> Value {
        let ty = self.code.cx.types.pointer(space, None);
        self.code.intrinsic("llvm.dx.resource.getpointer", ty, &[handle, index])
    }

    /// The address of a cbuffer's first byte, given its handle.
    pub(crate) fn cbuffer_start(&mut self, handle: Value) -> Value {
        self.pointer_into(handle, Value::ZERO, CBUFFER_SPACE)
    }

    fn cbuffer(&mut self, place: Place, bytes: u32, name: &str) -> Value {
        let ty = cbuffer_type(self.code.cx, bytes);
        let handle = self.handle(ty, place, name);
        self.cbuffer_start(handle)
    }

    fn cbuffer_word(&mut self, register: Register, count: u32, name: &str, index: u32) -> Value {
        let start = self.cbuffer(register.into(), count.saturating_mul(4), name);
        let address = self.code.offset(start, index.saturating_mul(4));
        self.code.load(Type::I32, address)
    }

    /// One of the three words of [`crate::Options::special_constants`].
    pub(crate) fn special_constant(&mut self, index: u32) -> Value {
        let register = self.unit.options.special_constants.unwrap_or(DEFAULT_SPECIAL_CONSTANTS);
        self.cbuffer_word(register, 3, "_NagaConstants", index)
    }

    fn dynamic_offset(&mut self, group: u32, index: u32) -> Result<Value> {
        let offsets = self.unit.options.dynamic_offsets.get(&group).filter(|it| index < it.count);
        let offsets = offsets
            .ok_or_else(|| self.error(&format!("group {group} has no dynamic offset {index}")))?;
        Ok(self.cbuffer_word(
            offsets.register,
            offsets.count,
            &format!("__dynamic_buffer_offsets{group}"),
            index,
        ))
    }

    fn heap_sampler(
        &mut self,
        heaps: &SamplerHeaps,
        comparison: bool,
        group: u32,
        place: Place,
    ) -> Result<Value> {
        let register = heaps.index_buffers.get(&group);
        let register = register
            .ok_or_else(|| self.error(&format!("group {group} has no sampler index buffer")))?;
        let ty = target_type(self.code.cx, "dx.RawBuffer", &[Type::I32], &[0, 0]);
        let buffer =
            self.handle(ty, (*register).into(), &format!("nagaGroup{group}SamplerIndexArray"));
        let first = self.code.i32(place.first.index);
        let position = self.code.add(first, place.index);
        let address = self.pointer_into(buffer, position, 0);
        let index = self.code.load(Type::I32, address);
        let (first, name) = match comparison {
            true => (heaps.comparison, "nagaComparisonSamplerHeap"),
            false => (heaps.standard, "nagaSamplerHeap"),
        };
        let ty = sampler_type(self.code.cx, comparison);
        Ok(self.handle(ty, Place { first, count: SAMPLER_HEAP_SIZE, index, ..place }, name))
    }

    /// The handles of the three planes and of the parameters, as one struct.
    fn external_texture(&mut self, global: Global, ty: Handle<naga::Type>) -> Result<Value> {
        let variable = &self.module.global_variables[global];
        let listed = variable.binding.and_then(|it| self.unit.options.external_textures.get(&it));
        let ExternalTexture { planes: [y, u, v], parameters } = match listed {
            Some(&registers) => registers,
            None => {
                let own = self.bind_target(global)?.register;
                let plane = |plane| Register {
                    space: own.space.wrapping_add(plane * PLANE_SPACING),
                    ..own
                };
                ExternalTexture { planes: [0, 1, 2].map(plane), parameters: own }
            }
        };
        let ty = self.unit.types.value(self.code.cx, ty)?;
        let fields: Vec<Type> = self.code.cx.types.children(ty).collect();
        let parts = [(y, "plane0"), (u, "plane1"), (v, "plane2"), (parameters, "params")];
        let handles = fields.into_iter().zip(parts).map(|(field, (register, part))| {
            self.handle(field, register.into(), &format!("{}_{part}", name_of(&variable.name)))
        });
        let handles: Vec<Value> = handles.collect();
        Ok(self.code.join(ty, &handles))
    }
}

fn target_type(cx: &mut Context, name: &str, types: &[Type], ints: &[u32]) -> Type {
    let name = cx.strings.intern(name);
    cx.types.intern(TypeData::Target { name, types: types.into(), ints: ints.into() })
}

/// A cbuffer of so many bytes, whose members are addressed by their offsets alone.
fn cbuffer_type(cx: &mut Context, bytes: u32) -> Type {
    let contents = target_type(cx, "dx.Padding", &[], &[bytes]);
    target_type(cx, "dx.CBuffer", &[contents], &[])
}

fn raw_buffer_type(
    cx: &mut Context,
    access: StorageAccess,
    decorations: MemoryDecorations,
) -> Type {
    let writable = access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC);
    let coherent = writable && !decorations.is_empty();
    let ints = [writable.into(), 0, coherent.into()];
    target_type(cx, "dx.RawBuffer", &[Type::I8], &ints[..2 + usize::from(coherent)])
}

fn sampler_type(cx: &mut Context, comparison: bool) -> Type {
    let kind = if comparison { SamplerKind::Comparison } else { SamplerKind::Default };
    target_type(cx, "dx.Sampler", &[], &[kind.code()])
}

/// The type of a texture's or sampler's handle.
pub(crate) fn handle_type(cx: &mut Context, inner: &TypeInner, origin: Origin) -> Result<Type> {
    let (dim, arrayed, class) = match *inner {
        TypeInner::Image { dim, arrayed, class } => (dim, arrayed, class),
        _ => return Ok(sampler_type(cx, matches!(inner, TypeInner::Sampler { comparison: true }))),
    };
    let kind = texture_kind(dim, arrayed, class)
        .ok_or_else(|| unsupported(origin, "textures of this shape"))?;
    let (scalar, lanes) = texel(class);
    let lane = scalar_type(scalar);
    let element = if lanes == 1 { lane } else { cx.types.vector(lane, lanes) };
    let (writable, normalized) = match class {
        ImageClass::Storage { format, .. } => (true, normalized_component(format)),
        _ => (false, None),
    };
    let mut ints = vec![writable.into(), 0, (scalar.kind == ScalarKind::Sint).into(), kind.code()];
    ints.extend(normalized.map(ComponentType::code));
    let name = if kind.is_multisampled() { "dx.MSTexture" } else { "dx.Texture" };
    let texture = target_type(cx, name, &[element], &ints);
    if class != ImageClass::External {
        return Ok(texture);
    }
    let parameters = cbuffer_type(cx, EXTERNAL_PARAMETER_BYTES);
    Ok(cx.types.tuple(&[texture, texture, texture, parameters]))
}

/// The scalar and the number of lanes that a texture is declared with.
pub(crate) fn texel(class: ImageClass) -> (Scalar, u32) {
    use StorageFormat::*;
    match class {
        ImageClass::Sampled { kind, .. } => (Scalar { kind, width: 4 }, 4),
        ImageClass::Depth { .. } => (Scalar::F32, 1),
        ImageClass::External => (Scalar::F32, 4),
        ImageClass::Storage { format, .. } => {
            let single = matches!(
                format,
                R8Unorm
                    | R8Snorm
                    | R8Uint
                    | R8Sint
                    | R16Unorm
                    | R16Snorm
                    | R16Uint
                    | R16Sint
                    | R16Float
                    | R32Uint
                    | R32Sint
                    | R32Float
                    | R64Uint
            );
            (format.into(), if single { 1 } else { 4 })
        }
    }
}

fn normalized_component(format: StorageFormat) -> Option<ComponentType> {
    use StorageFormat::*;
    match format {
        R8Unorm | Rg8Unorm | Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm | R16Unorm | Rg16Unorm
        | Rgba16Unorm => Some(ComponentType::UNormF32),
        R8Snorm | Rg8Snorm | Rgba8Snorm | R16Snorm | Rg16Snorm | Rgba16Snorm => {
            Some(ComponentType::SNormF32)
        }
        _ => None,
    }
}
