//! WGSL and SPIR-V to validated modules.

use dxilc_ir::{EntityRef, Error, Inst, Limits, Module, Origin, Result};
use naga::Scalar;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rustc_hash::FxHashSet;

use crate::errors::{guarded, syntax_error, with_causes};
use crate::{Options, origin, translate, unsupported};

/// Enables what naga took without a directive before version 31.
const ONCE_IMPLIED: &str = "enable wgpu_f64, wgpu_binding_array;";

/// A validated module. The spans of one from WGSL are offset, which [`Self::translate`] undoes.
#[derive(Debug)]
pub struct Shader {
    pub module: naga::Module,
    pub info: ModuleInfo,
    /// The bytes that were put before the source, and that naga's spans count.
    preamble: usize,
}

impl Shader {
    /// [`translate`], with origins that are byte offsets in what was parsed.
    pub fn translate(&self, options: &Options, limits: &Limits) -> Result<Module> {
        let ir = translate(&self.module, &self.info, options, limits);
        let mut ir = ir.map_err(|error| relocated(error, self.preamble))?;
        let functions = ir.cx.functions.values_mut().map(|it| &mut it.origin);
        let declarations = functions.chain(ir.cx.globals.values_mut().map(|it| &mut it.origin));
        declarations.for_each(|origin| move_back(origin, self.preamble));
        for body in ir.bodies.values_mut() {
            (0..body.inst_count())
                .for_each(|it| move_back(&mut body[Inst::new(it)].origin, self.preamble));
        }
        Ok(ir)
    }
}

fn move_back(origin: &mut Origin, bytes: usize) {
    *origin = origin.offset().map_or(*origin, |offset| Origin::at(offset.saturating_sub(bytes)));
}

fn relocated(mut error: Error, preamble: usize) -> Error {
    move_back(&mut error.origin, preamble);
    error
}

/// Parses and validates WGSL. The origin of an error is a byte offset in `source`.
///
/// For untrusted input, see [`Depth`](crate::Depth).
///
/// `f64` and `binding_array` need no `enable` directive, so shaders for older wgpu still compile.
pub fn parse_wgsl(source: &str) -> Result<Shader> {
    // Spaces in place of a byte order mark keep the offsets.
    let (spaces, rest) = source.strip_prefix('\u{feff}').map_or(("", source), |rest| ("   ", rest));
    let module = guarded(|| naga::front::wgsl::parse_str(&[ONCE_IMPLIED, spaces, rest].concat()))?;
    let shader = module.map_err(|error| syntax_error(&error)).and_then(validate);
    let preamble = ONCE_IMPLIED.len();
    shader.map(|shader| Shader { preamble, ..shader }).map_err(|error| relocated(error, preamble))
}

/// Parses and validates SPIR-V. Positions stay as the shader writes them: Y is not flipped.
pub fn parse_spirv(bytes: &[u8]) -> Result<Shader> {
    use naga::front::spv;
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    let module = guarded(|| spv::parse_u8_slice(bytes, &options))?;
    let mut module = module.map_err(|error| match error {
        spv::Error::InvalidId(_) if points_to_sampled_image(bytes) => {
            unsupported(Origin::default(), "combined textures and samplers")
        }
        _ => with_causes(Origin::default(), &error),
    })?;
    declare_float_parts(&mut module);
    validate(module)
}

/// Whether SPIR-V declares a pointer to a texture with its sampler, like GLSL's `sampler2D`.
fn points_to_sampled_image(bytes: &[u8]) -> bool {
    const TYPE_SAMPLED_IMAGE: u32 = 3 << 16 | 27;
    const TYPE_POINTER: u32 = 4 << 16 | 32;
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();
    let types = words.windows(2).filter(|it| it[0] == TYPE_SAMPLED_IMAGE).map(|it| it[1]);
    let types: FxHashSet<u32> = types.collect();
    words.windows(4).any(|it| it[0] == TYPE_POINTER && types.contains(&it[3]))
}

/// Adds the result types of `modf` and `frexp`, which naga's SPIR-V reader leaves out.
fn declare_float_parts(module: &mut naga::Module) {
    use naga::PredeclaredType::{FrexpResult, ModfResult};
    use naga::VectorSize::{Bi, Quad, Tri};
    for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
        for size in [None, Some(Bi), Some(Tri), Some(Quad)] {
            module.generate_predeclared_type(ModfResult { size, scalar });
            module.generate_predeclared_type(FrexpResult { size, scalar });
        }
    }
}

/// naga's validator sets a bit for each location, so a huge one would take hundreds of megabytes.
fn check_locations(module: &naga::Module) -> Result<()> {
    const LAST: u32 = u16::MAX as u32;
    let check = |binding: &Option<naga::Binding>, span| match *binding {
        Some(naga::Binding::Location { location, .. }) if location > LAST => {
            Err(Error::new(origin(span), format!("location {location} is above {LAST}")))
        }
        _ => Ok(()),
    };
    for (handle, ty) in module.types.iter() {
        if let naga::TypeInner::Struct { members, .. } = &ty.inner {
            members.iter().try_for_each(|it| check(&it.binding, module.types.get_span(handle)))?;
        }
    }
    module.entry_points.iter().try_for_each(|naga::EntryPoint { function, .. }| {
        let first = function.expressions.iter().next();
        let span = first.map(|it| function.expressions.get_span(it.0)).unwrap_or_default();
        let arguments = function.arguments.iter().map(|it| &it.binding);
        arguments
            .chain(function.result.as_ref().map(|it| &it.binding))
            .try_for_each(|it| check(it, span))
    })
}

fn validate(module: naga::Module) -> Result<Shader> {
    check_locations(&module)?;
    // What Direct3D lacks is refused in translation, and only if the entry point uses it.
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = guarded(|| validator.validate(&module))?.map_err(|error| {
        let innermost = error.spans().last().map(|&(span, _)| origin(span));
        with_causes(innermost.unwrap_or_default(), error.as_inner())
    })?;
    Ok(Shader { module, info, preamble: 0 })
}
