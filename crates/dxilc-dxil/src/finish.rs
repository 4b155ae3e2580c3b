//! The steps from legal code to a DXIL module that is ready for validation.

use dxilc_ir::{Context, Error, Module, Op, Result, SecondaryMap};
use dxilc_spec::{ResourceClass, ShaderFlags, Stage, Version};

use crate::metadata::{NodeBuilder, validator_version};
use crate::{
    FlagAnalysis, Program, Resource, attachments, attributes, compute_dependencies, library, lower,
    pointers,
};

const TRIPLE: &str = "dxil-ms-dx";
/// The data layout of a module with native 16-bit types.
pub const NATIVE_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
/// Minimum-precision values take 32 bits in memory.
pub const LEGACY_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

impl Program {
    /// Turns a module whose code is legal into LLVM 3.7's dialect, completes the program from that
    /// code, and records the program in metadata. Ops stay instructions.
    pub fn finish(&mut self, module: &mut Module) -> Result<()> {
        self.check_bindings(&module.cx)?;
        self.resolve_io(module)?;
        remove_uncalled_declarations(module, |_| true);
        self.declare_symbols(&mut module.cx, true);
        pointers::type_pointers(module)?;
        attachments::keep_well_formed(&mut module.cx);
        self.set_target(&mut module.cx);
        if self.is_library() {
            self.use_resource_variables(module)?;
            self.list_constructor(&mut module.cx);
            library::simplify_parameters(&mut module.cx);
        }
        self.record_flags(module);
        self.state_aliasing();
        self.mark_used_members(module);
        if self.validator_version().at_least(1, 1) {
            self.dependencies = compute_dependencies(module, self);
        }
        self.replace_metadata(module, self.is_library())?;
        attributes::filter(module, self.validator == Some(Version::UNVALIDATED));
        Ok(())
    }

    /// The pass `dxil-translate-metadata`: computes the shader flags, writes DXIL's named metadata
    /// and drops the metadata that DXIL lacks. [`Self::finish`] includes it.
    pub fn translate_metadata(&mut self, module: &mut Module) -> Result<()> {
        lower::check_not_lowered(&module.cx)?;
        self.check_entry_count(&module.cx)?;
        self.resolve_io(module)?;
        self.declare_symbols(&mut module.cx, false);
        self.record_flags(module);
        self.replace_metadata(module, true)
    }

    fn set_target(&self, cx: &mut Context) {
        let layout = if self.options.native_low_precision { NATIVE_LAYOUT } else { LEGACY_LAYOUT };
        (cx.triple, cx.data_layout) = (cx.strings.intern(TRIPLE), cx.strings.intern(layout));
        // Some drivers crash on a module that does not say what made it.
        if cx.named_metadata("llvm.ident").is_empty() {
            let name = concat!("dxilc ", env!("CARGO_PKG_VERSION"));
            let name = NodeBuilder::default().string(cx, name).finish(cx);
            cx.set_named_metadata("llvm.ident", vec![name]);
        }
    }

    fn record_flags(&mut self, module: &Module) {
        let analysis = FlagAnalysis::new(module, self);
        let is_library = self.is_library();
        self.flags = analysis.module;
        for entry in &mut self.entries {
            entry.flags = ShaderFlags::empty();
            if entry.early_depth_stencil && entry.stage == Stage::Pixel {
                entry.flags = ShaderFlags::FORCE_EARLY_DEPTH_STENCIL;
            }
            if !is_library {
                self.flags |= entry.flags;
                entry.flags |= analysis.function(entry.function);
            }
        }
        for id in analysis.uavs_with_64_bit_atomics {
            self.resources[ResourceClass::Uav][id as usize].has_64_bit_atomics = true;
        }
    }

    /// That UAVs may alias is recorded as the lack of a flag, which counts only beside another.
    /// This one does no more than hold a driver's optimizer back.
    fn state_aliasing(&mut self) {
        let has_uavs = !self.resources[ResourceClass::Uav].is_empty();
        let may_alias = self.options.resources_may_alias && self.dxil_version.at_least(1, 7);
        if may_alias && has_uavs && self.flags.is_empty() {
            self.flags = ShaderFlags::DISABLE_MATH_REFACTORING;
            if !self.is_library() {
                self.entries.iter_mut().for_each(|entry| entry.flags = self.flags);
            }
        }
    }

    fn replace_metadata(&self, module: &mut Module, resource_names: bool) -> Result<()> {
        attachments::filter_named(&mut module.cx);
        attachments::limit_flag_behaviours(&mut module.cx);
        self.write_metadata(&mut module.cx, resource_names);
        attachments::filter(module)
    }

    /// Refuses ranges that overlap, and a root signature that does not cover them.
    fn check_bindings(&self, cx: &Context) -> Result<()> {
        for &class in ResourceClass::ALL {
            if self.resources[class].len() > 1 {
                check_overlaps(self.resources[class].iter().collect())?;
            }
        }
        for entry in &self.entries {
            let Some(root) = &entry.root_signature else { continue };
            let checked = match self.is_library() {
                true => root.check(),
                false => root.check_shader(entry.stage, &self.psv_resources()),
            };
            let refuse = |why| entry.error(cx, format_args!("has an unfit root signature: {why}"));
            checked.map_err(refuse)?;
        }
        Ok(())
    }
}

fn check_overlaps(mut resources: Vec<&Resource>) -> Result<()> {
    resources.sort_by_key(|resource| resource.binding);
    for pair in resources.windows(2) {
        let (first, second) = (pair[0].binding, pair[1].binding);
        if first.space == second.space && second.lower_bound <= first.upper_bound() {
            let (letter, name) = (pair[0].ty.class.register_letter(), &pair[1].name);
            let why = format!(
                "`{name}` overlaps `{}` at register {letter}{} of space {}",
                pair[0].name, second.lower_bound, second.space
            );
            return Err(Error::new(pair[1].origin, why));
        }
    }
    Ok(())
}

/// The pass `dxil-prepare`: drops the attributes and attachments that DXIL lacks.
/// [`Program::finish`] includes it.
pub fn prepare(module: &mut Module) -> Result<()> {
    let is_unvalidated = validator_version(&module.cx)? == Some(Version::UNVALIDATED);
    attributes::filter(module, is_unvalidated);
    attachments::limit_flag_behaviours(&mut module.cx);
    attachments::filter(module)
}

/// Removes the declarations that nothing calls, among those whose names `applies` accepts.
pub(crate) fn remove_uncalled_declarations(module: &mut Module, applies: impl Fn(&str) -> bool) {
    let mut is_needed = SecondaryMap::with_capacity(module.cx.functions.len());
    for func in module.definitions() {
        is_needed[func] = true;
        for inst in module.bodies[func].insts() {
            if let Op::Call(callee) = module.bodies[func][inst].op {
                is_needed[callee] = true;
            }
        }
    }
    let Context { functions, strings, .. } = &mut module.cx;
    for (func, function) in functions.iter_mut() {
        function.removed |= !is_needed[func] && applies(&strings[function.name]);
    }
}
