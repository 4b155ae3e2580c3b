//! Steps of the pipeline that run on their own, as `dxilc opt` offers them.

use dxilc_dxil::{Program, describe_flags, describe_metadata, lower, prepare};
use dxilc_ir::{Error, InstFlags, Module, Result};

use crate::{Options, overrides};

type Pass = fn(&mut Run) -> Result<()>;

/// All but the first have LLVM's names.
const PASSES: [(&str, Pass); 6] = [
    ("dxilc-legalize", |run| {
        let settings = overrides::pass_settings(run.options);
        run.has_ops = true;
        dxilc_passes::legalize(
            run.module,
            run.program.as_mut().map_err(|it| it.clone())?,
            &settings,
            &mut |_| (),
        )
    }),
    ("dxil-translate-metadata", |run| {
        run.with_ops(|module, program| program.translate_metadata(module))
    }),
    ("dxil-prepare", |run| prepare(run.module)),
    ("dxil-op-lower", |run| {
        let precise = run.options.precise || run.options.strict_floats;
        run.with_ops(|module, program| {
            *module = lower(std::mem::take(module), program, precise)?.into_module();
            Ok(())
        })
    }),
    ("print<dxil-metadata>", |run| describe_metadata(run.module).map(|text| *run.report += &text)),
    ("print-dx-shader-flags", |run| {
        run.with_ops(|module, program| describe_flags(module, program))
            .map(|text| *run.report += &text)
    }),
];

/// The passes that [`Compiler::run_passes`](crate::Compiler::run_passes) knows.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.0)
}

pub(crate) fn run_passes(
    module: &mut Module,
    names: &[&str],
    options: &Options,
    report: &mut String,
) -> Result<()> {
    let find = |name: &&str| {
        let found = PASSES.iter().find(|pass| pass.0 == *name).map(|pass| pass.1);
        found.ok_or_else(|| Error::unlocated(format!("there is no pass `{name}`")))
    };
    let passes: Vec<Pass> = names.iter().map(find).collect::<Result<_>>()?;
    if options.strict_floats {
        for body in module.bodies.values_mut() {
            body.insts()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|inst| body[inst].flags -= InstFlags::FAST);
        }
    }
    let program = overrides::analyze(module, options, Program::analyze_fragment);
    let mut run = Run { module, program, options, report, has_ops: false };
    passes.into_iter().try_for_each(|pass| pass(&mut run))
}

struct Run<'a> {
    module: &'a mut Module,
    /// Read before any pass drops what it comes from. A fault matters only to those that need it.
    program: Result<Program>,
    options: &'a Options,
    report: &'a mut String,
    has_ops: bool,
}

impl Run<'_> {
    /// Runs a step that needs intrinsics to have become ops.
    fn with_ops<T>(
        &mut self,
        step: impl FnOnce(&mut Module, &mut Program) -> Result<T>,
    ) -> Result<T> {
        let program = self.program.as_mut().map_err(|error| error.clone())?;
        if !std::mem::replace(&mut self.has_ops, true) {
            dxilc_passes::expand_intrinsics(
                self.module,
                program,
                &overrides::pass_settings(self.options),
            )?;
        }
        step(self.module, program)
    }
}
