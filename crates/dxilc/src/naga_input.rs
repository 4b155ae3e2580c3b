//! WGSL, SPIR-V and naga modules as input.

use dxilc_ir::{Error, Limits, Origin};
use dxilc_naga::naga::{Module, valid::ModuleInfo};
use dxilc_naga::{Depth, parse_spirv, parse_wgsl};

use crate::compiler::verified;
use crate::{Compiler, Diagnostic, Language, Shader, Source, Timings};

impl Compiler {
    /// Compiles an entry point of a naga module, given what its validation returned.
    ///
    /// `wgsl` is the text that the module was parsed from, if it is at hand, to locate errors in.
    pub fn compile_naga(
        &self,
        module: &Module,
        info: &ModuleInfo,
        wgsl: Option<Source>,
    ) -> Result<Shader, Diagnostic> {
        let source = wgsl.unwrap_or(Source::new("<module>", ""));
        let timings = Timings::new(self.options.time_passes);
        self.compile_translated(source, timings, |options, limits| {
            dxilc_naga::translate(module, info, options, limits)
        })
    }

    pub(crate) fn compile_through_naga(
        &self,
        source: Source,
        mut timings: Timings,
    ) -> Result<Shader, Diagnostic> {
        let is_text = source.language == Language::Wgsl;
        // SPIR-V has no lines to point at.
        let text = Source { bytes: if is_text { source.bytes } else { &[] }, ..source };
        let locate = |error| Diagnostic::locate(&error, text, None);
        let limits = &self.options.limits;
        Limits::check(source.bytes.len(), limits.input_bytes, "input_bytes", Origin::default())
            .map_err(locate)?;
        let wgsl = str::from_utf8(text.bytes).map_err(|error| {
            locate(Error::new(Origin::at(error.valid_up_to()), "WGSL must be UTF-8"))
        })?;
        let depth = if is_text { Depth::of_wgsl(wgsl) } else { Depth::of_spirv(source.bytes) };
        let compile = || {
            let parse = || if is_text { parse_wgsl(wgsl) } else { parse_spirv(source.bytes) };
            let shader = timings.time("read", parse).map_err(locate)?;
            self.compile_translated(text, timings, |options, limits| {
                shader.translate(options, limits)
            })
        };
        depth.run(limits, compile).map_err(locate)?
    }

    fn compile_translated(
        &self,
        source: Source,
        mut timings: Timings,
        translate: impl FnOnce(&dxilc_naga::Options, &Limits) -> Result<dxilc_ir::Module, Error>,
    ) -> Result<Shader, Diagnostic> {
        let (mut options, limits) = (self.options.naga.clone(), &self.options.limits);
        options.describe_variables = self.options.debug.enabled();
        options.entry_point = self.options.entry.clone().or(options.entry_point);
        if let Some(profile) = self.options.profile {
            (options.stage, options.shader_model) = (Some(profile.stage), Some(profile.model));
        }
        let module = timings.time("translate", || {
            let module = translate(&options, limits);
            verified(
                module.map_err(|error| Diagnostic::locate(&error, source, None))?,
                source,
                limits,
            )
        })?;
        self.finish(module, source, timings)
    }
}

pub(crate) fn set_override(options: &mut dxilc_naga::Options, setting: &str) -> Result<(), String> {
    let (name, text) = setting.split_once('=').ok_or("expected NAME=NUMBER")?;
    let number = text.parse().or_else(|_| text.parse::<bool>().map(f64::from));
    options
        .overrides
        .push((name.to_owned(), number.map_err(|_| format!("`{text}` is not a number"))?));
    Ok(())
}

pub(crate) fn set_pixel_inputs(
    options: &mut dxilc_naga::Options,
    list: &str,
) -> Result<(), String> {
    let locations = list
        .split_terminator(',')
        .map(|it| it.parse().map_err(|_| format!("`{it}` is not a location")));
    options.fragment_inputs = Some(locations.collect::<Result<_, _>>()?);
    Ok(())
}
