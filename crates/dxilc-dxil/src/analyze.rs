//! Finds a [`Program`] in modern LLVM IR: its triple, attributes and metadata.

mod root_signature;
mod signatures;

use dxilc_ir::{AttributeTarget, Context, Error, Func, Module, Result, SecondaryMap, Type};
use dxilc_spec::{Stage, Stages, Version};

use crate::metadata::{check_expansion, validator_version};
use crate::triple::Triple;
use crate::{Entry, Options, Program, WaveSize, symbols};

pub(crate) use signatures::NO_SIGNATURES;

/// The stages that need no state or payload, for which LLVM IR has neither attributes nor intrinsics.
const DESCRIBED: Stages = Stages::COMPUTE
    .union(Stages::VERTEX)
    .union(Stages::PIXEL)
    .union(Stages::RAY_GENERATION)
    .union(Stages::INTERSECTION);

impl Program {
    /// Describes a whole shader or library in modern IR. Its resources are for passes to add.
    pub fn analyze(module: &Module) -> Result<Self> {
        let cx = &module.cx;
        let (text, mut program) = (&cx.strings[cx.triple], Self::analyze_fragment(module)?);
        let triple = Triple::parse(text);
        if !triple.is_dxil || triple.stage().is_none() {
            return Err(Error::unlocated(format!(
                "the target triple `{text}` is not of the form `dxil-pc-shadermodel6.0-compute`"
            )));
        }
        program.check_target()?;
        if !program.is_library() && program.entries.is_empty() {
            return Err(Error::unlocated("no function has the attribute \"hlsl.shader\""));
        }
        program.check_entry_count(cx)?;
        for entry in &program.entries {
            program.check_entry(cx, entry)?;
        }
        // The validator demands the DXIL version that goes with the shader model.
        program.dxil_version = Version::new(1, program.shader_model.minor);
        Ok(program)
    }

    /// As [`Self::analyze`], for a module that need not be a whole shader.
    /// Without a stage in its triple it counts as a library.
    pub fn analyze_fragment(module: &Module) -> Result<Self> {
        let cx = &module.cx;
        let triple = Triple::parse(&cx.strings[cx.triple]);
        let mut program = Self::new(triple.stage().unwrap_or(Stage::Library), triple.shader_model);
        program.dxil_version = triple.dxil_version;
        program.validator = validator_version(cx)?;
        let mut indices = SecondaryMap::new();
        for func in cx.functions.keys().filter(|&func| !cx.functions[func].removed) {
            if let Some(stage) = cx.string_attribute(cx.functions[func].notes, "hlsl.shader") {
                indices[func] = Some(program.entries.len());
                program.entries.push(entry(cx, func, stage)?);
            }
        }
        program.options = program.stated_options(cx);
        for name in ["dx.semantic.signatures", "dx.rootsignatures", "dx.struct.members", "hlsl.cbs"]
        {
            check_expansion(cx, name)?;
        }
        program.read_semantic_signatures(cx, &indices)?;
        program.read_root_signatures(cx, &indices)?;
        program.descriptions = symbols::descriptions(cx)?;
        Ok(program)
    }

    fn stated_options(&self, cx: &Context) -> Options {
        let flag = |name| cx.module_flag(name).is_some_and(|value| value != 0);
        let is_unoptimized = |entry: &Entry| {
            let notes = cx.functions[entry.function].notes;
            cx.attribute(notes, AttributeTarget::Function, "optnone").is_some()
        };
        Options {
            native_low_precision: flag("dx.nativelowprec") && self.shader_model.at_least(6, 2),
            disable_optimizations: flag("dx.disable_optimizations")
                || self.entries.first().is_some_and(is_unoptimized),
            all_resources_bound: flag("dx.allresourcesbound"),
            resources_may_alias: flag("dx.resmayalias"),
        }
    }

    fn check_target(&self) -> Result<()> {
        let (stage, model, latest) = (self.stage, self.shader_model, Version::LATEST_SHADER_MODEL);
        let reason = if model.major != 6 || model > latest {
            format!("shader model {model} is not among 6.0 to {latest}")
        } else if stage.profile_prefix().is_none() {
            format!("a {stage} shader can only be an entry of a library")
        } else if model < stage.since() {
            format!("the {stage} target needs shader model {} or later", stage.since())
        } else {
            return Ok(());
        };
        Err(Error::unlocated(reason))
    }

    fn check_entry(&self, cx: &Context, entry: &Entry) -> Result<()> {
        let (function, stage) = (&cx.functions[entry.function], entry.stage);
        let (result, params) = cx.types.signature(function.ty);
        let is_range = entry.wave_size.is_some_and(|size| size.max != 0);
        let reason = if !DESCRIBED.has(stage) {
            format!(
                "is of the {stage} stage, whose state or payload LLVM IR has no way to describe"
            )
        } else if result != Type::VOID || !params.is_empty() {
            "must take no parameters and return void".to_owned()
        } else if Stages::THREAD_GROUPS.has(stage) && entry.num_threads == [0; 3] {
            "lacks the attribute \"hlsl.numthreads\"".to_owned()
        } else if entry.wave_size.is_some() && !self.shader_model.at_least(6, 6) {
            "has a wave size, which needs shader model 6.6 or later".to_owned()
        } else if is_range && !self.shader_model.at_least(6, 8) {
            "has a range of wave sizes, which needs shader model 6.8 or later".to_owned()
        } else {
            return self.check_signatures_recorded(cx, entry);
        };
        Err(entry.error(cx, reason))
    }

    /// Outside a library there is at most one entry, and it has the triple's stage.
    pub(crate) fn check_entry_count(&self, cx: &Context) -> Result<()> {
        match &self.entries[..] {
            _ if self.is_library() => Ok(()),
            [_, second, ..] => Err(second.error(cx, "is a second one, but this is no library")),
            [entry] if entry.stage != self.stage => Err(entry.error(
                cx,
                format_args!("is a {} shader, but the target is {}", entry.stage, self.stage),
            )),
            _ => Ok(()),
        }
    }
}

fn entry(cx: &Context, func: Func, stage: &str) -> Result<Entry> {
    let notes = cx.functions[func].notes;
    let mut entry = Entry::new(func, cx.function_name(func).to_owned(), Stage::Library);
    entry.stage = Stage::from_name(stage)
        .ok_or_else(|| entry.error(cx, format_args!("has the unknown stage `{stage}`")))?;
    let triple = |name| {
        let malformed = || entry.error(cx, format_args!("needs three numbers in \"{name}\""));
        let text = cx.string_attribute(notes, name);
        text.map(|text| three_numbers(text).ok_or_else(malformed)).transpose()
    };
    let (num_threads, wave_size) = (triple("hlsl.numthreads")?, triple("hlsl.wavesize")?);
    entry.num_threads = num_threads.unwrap_or_default();
    entry.wave_size = wave_size.map(|[min, max, preferred]| match max == min || max == 0 {
        true => WaveSize { min, max: 0, preferred: if preferred == min { 0 } else { preferred } },
        false => WaveSize { min, max, preferred },
    });
    entry.early_depth_stencil = cx.string_attribute(notes, "hlsl.earlydepthstencil").is_some();
    Ok(entry)
}

fn three_numbers(text: &str) -> Option<[u32; 3]> {
    let mut parts = text.splitn(3, ',').map(|part| part.trim().parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

/// Where each entry function stands in [`Program::entries`].
type EntryIndices = SecondaryMap<Func, Option<usize>>;
