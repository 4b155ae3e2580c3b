//! Reads a source, and hands it to the pipeline.

use dxilc_ir::{Limits, Module};
use dxilc_llvm::ReadOptions;

use crate::{Diagnostic, Language, Options, Shader, Source, Timings, pipeline, single_passes};

/// Compiles any number of shaders with one set of options, from any number of threads.
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    pub options: Options,
}

/// What [`Compiler::run_passes`] leaves.
#[derive(Clone, Debug)]
pub struct PassOutput {
    /// The module, as LLVM text.
    pub module: String,
    /// What the printers among the passes wrote.
    pub report: String,
}

impl Compiler {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// Compiles a source. The container depends on its bytes and the options alone.
    pub fn compile(&self, source: Source) -> Result<Shader, Diagnostic> {
        let mut timings = Timings::new(self.options.time_passes);
        #[cfg(feature = "naga")]
        if source.language != Language::Llvm {
            return self.compile_through_naga(source, timings);
        }
        let module = timings.time("read", || read(source, &self.read_options()))?;
        self.finish(module, source, timings)
    }

    /// Compiles a module made with [`ir::Builder`](crate::ir::Builder), after verifying it.
    pub fn compile_module(&self, module: Module) -> Result<Shader, Diagnostic> {
        let source = Source::new("<module>", "");
        self.finish(
            verified(module, source, &self.options.limits)?,
            source,
            Timings::new(self.options.time_passes),
        )
    }

    /// Runs some of [`pass_names`](crate::pass_names) and nothing else, as `dxilc opt` does.
    pub fn run_passes(&self, source: Source, passes: &[&str]) -> Result<PassOutput, Diagnostic> {
        let options = ReadOptions { limits: self.options.limits, ..ReadOptions::everything() };
        let mut module = read(source, &options)?;
        let mut report = String::new();
        single_passes::run_passes(&mut module, passes, &self.options, &mut report)
            .map_err(|error| Diagnostic::locate(&error, source, Some(&module.cx)))?;
        Ok(PassOutput { module: dxilc_llvm::print(&module), report })
    }

    pub(crate) fn finish(
        &self,
        mut module: Module,
        source: Source,
        mut timings: Timings,
    ) -> Result<Shader, Diagnostic> {
        if self.options.debug.enabled()
            && let Ok(text) = str::from_utf8(source.bytes)
            && !text.is_empty()
        {
            dxilc_llvm::add_line_info(&mut module, source.name, text);
        }
        let checked = pipeline::compile(&mut module, &self.options, &mut timings)
            .map_err(|error| Diagnostic::locate(&error, source, Some(&module.cx)))?;
        let shader = pipeline::emit(module, checked, &self.options, &mut timings)
            .map_err(|error| Diagnostic::locate(&error, source, None))?;
        Ok(Shader { timings, ..shader })
    }

    fn read_options(&self) -> ReadOptions {
        let Options { limits, debug, .. } = &self.options;
        ReadOptions { limits: *limits, debug_info: debug.enabled(), verbatim: false }
    }
}

fn read(source: Source, options: &ReadOptions) -> Result<Module, Diagnostic> {
    let module = match source.language {
        Language::Llvm => dxilc_llvm::read(source.bytes, options),
        Language::Wgsl | Language::SpirV => Err(dxilc_ir::Error::unlocated(
            "WGSL and SPIR-V can only be compiled whole, by a dxilc with the `naga` feature",
        )),
    };
    verified(
        module.map_err(|error| Diagnostic::locate(&error, source, None))?,
        source,
        &options.limits,
    )
}

pub(crate) fn verified(
    module: Module,
    source: Source,
    limits: &Limits,
) -> Result<Module, Diagnostic> {
    match dxilc_ir::verify(&module, limits) {
        Ok(()) => Ok(module),
        Err(error) => Err(Diagnostic::locate(&error, source, Some(&module.cx))),
    }
}
