//! Chooses the entry point, and makes a module of it and of all that it calls.

use dxilc_ir::{Context, Error, Func, Function, Limits, Module, Origin, Result, Type};
use dxilc_spec::{ShaderModel, Stage};
use naga::back::pipeline_constants::process_overrides;
use naga::valid::ModuleInfo;
use naga::{EarlyDepthTest, EntryPoint, ShaderStage};

use crate::errors::{guarded, with_causes};
use crate::function::{define_entry, define_function};
use crate::signature::Signatures;
use crate::unit::Unit;
use crate::{Options, origin, unsupported};

/// Translates one entry point. `info` must come from validating `module`.
pub fn translate(
    module: &naga::Module,
    info: &ModuleInfo,
    options: &Options,
    limits: &Limits,
) -> Result<Module> {
    let index = choose(module, options)?;
    if module.overrides.is_empty() && options.overrides.is_empty() {
        return translate_entry(module, info, index, options, limits);
    }
    let entry = &module.entry_points[index];
    let values = options.overrides.iter().cloned().collect();
    let name = Some((entry.stage, entry.name.as_str()));
    let (module, info) = guarded(|| process_overrides(module, info, name, &values))?
        .map_err(|error| with_causes(Origin::default(), &error))?;
    translate_entry(&module, &info, choose(&module, options)?, options, limits)
}

fn stage_of(entry: &EntryPoint) -> Stage {
    match entry.stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Fragment => Stage::Pixel,
        ShaderStage::Compute => Stage::Compute,
        ShaderStage::Task => Stage::Amplification,
        ShaderStage::Mesh => Stage::Mesh,
        _ => Stage::Library,
    }
}

/// The index of the entry point that the options mean.
fn choose(module: &naga::Module, options: &Options) -> Result<usize> {
    let entries = &module.entry_points;
    let fits = |&index: &usize| {
        options.stage.is_none_or(|stage| stage == stage_of(&entries[index]))
            && options.entry_point.as_ref().is_none_or(|name| *name == entries[index].name)
    };
    let fitting: Vec<usize> = (0..entries.len()).filter(fits).collect();
    let mains: Vec<usize> =
        fitting.iter().copied().filter(|&it| entries[it].name == "main").collect();
    if let ([only], _) | (_, [only]) = (&fitting[..], &mains[..]) {
        return Ok(*only);
    }
    if entries.is_empty() {
        return Err(Error::unlocated("the module has no entry point"));
    }
    let list = entries.iter().map(|entry| format!("`{}` ({})", entry.name, stage_of(entry)));
    let list = list.collect::<Vec<_>>().join(", ");
    let stage = options.stage.map(|stage| format!("{stage} ")).unwrap_or_default();
    let name = options.entry_point.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
    Err(Error::unlocated(if fitting.is_empty() {
        format!("there is no {stage}entry point{name}; the module has {list}")
    } else {
        format!("name the entry point to compile; the module has {list}")
    }))
}

fn translate_entry(
    module: &naga::Module,
    info: &ModuleInfo,
    index: usize,
    options: &Options,
    limits: &Limits,
) -> Result<Module> {
    let entry = &module.entry_points[index];
    let start = origin(naga::Span::total_span(entry.function.body.span_iter().map(|it| *it.1)));
    match stage_of(entry) {
        Stage::Mesh | Stage::Amplification => Err(unsupported(start, "mesh and task shaders")),
        Stage::Library => Err(unsupported(start, "ray tracing pipelines")),
        _ => Ok(()),
    }?;

    let signatures = Signatures::of(module, entry, options);
    let mut unit = Unit::new(module, info, options, limits, signatures.is_invariant())?;
    let mut ir = Module::default();
    let main = declare_entry(&mut ir.cx, entry, start);
    ir.bodies[main] = define_entry(
        &mut ir.cx,
        &mut unit,
        entry,
        info.get_entry_point(index),
        &signatures,
        start,
    )?;
    let mut instructions = 0;
    while let Some((variant, func)) = unit.undefined.pop() {
        ir.bodies[func] = define_function(&mut ir.cx, &mut unit, &variant, func)?;
        instructions += ir.bodies[func].inst_count();
        Limits::check(instructions, limits.instructions, "instructions", start)?;
    }

    signatures.record(&mut ir.cx, main);
    if unit.types.uses_16_bits() {
        unit.require(2, "16-bit types", start)?;
        set_module_flag(&mut ir.cx, "dx.nativelowprec");
    }
    state_validator(&mut ir.cx, unit.shader_model);
    let triple = format!("dxil-pc-shadermodel{}-{}", unit.shader_model, stage_of(entry));
    ir.cx.triple = ir.cx.strings.intern(&triple);
    Ok(ir)
}

fn declare_entry(cx: &mut Context, entry: &EntryPoint, origin: Origin) -> Func {
    let ty = cx.types.function(Type::VOID, &[]);
    let mut function = Function { origin, ..Function::new(cx.strings.intern(&entry.name), ty) };
    let mut attach = |name, value: &str| {
        function.notes = cx.with_string_attribute(function.notes, name, value);
    };
    attach("hlsl.shader", stage_of(entry).name());
    if entry.stage == ShaderStage::Compute {
        let [x, y, z] = entry.workgroup_size;
        attach("hlsl.numthreads", &format!("{x},{y},{z}"));
    }
    if entry.early_depth_test == Some(EarlyDepthTest::Force) {
        attach("hlsl.earlydepthstencil", "");
    }
    cx.functions.push(function)
}

/// 1.8, as clang states, unless the shader model is newer than that.
fn state_validator(cx: &mut Context, model: ShaderModel) {
    let version = [1, model.minor.max(8)].map(|part| Some(cx.md_i32(part)));
    let node = cx.metadata.node(&version);
    cx.set_named_metadata("dx.valver", vec![node]);
}

fn set_module_flag(cx: &mut Context, key: &str) {
    const MUST_AGREE: u32 = 1;
    let operands = [cx.md_i32(MUST_AGREE), cx.md_string(key), cx.md_i32(1)];
    let flag = cx.metadata.node(&operands.map(Some));
    cx.set_named_metadata("llvm.module.flags", vec![flag]);
}
