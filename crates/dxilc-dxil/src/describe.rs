//! The text of LLVM's printers `print<dxil-metadata>` and `print-dx-shader-flags`.

use dxilc_ir::{Module, Result};

use crate::lower::check_not_lowered;
use crate::triple::Triple;
use crate::{FlagAnalysis, Program};

/// The versions, stage and entries of a module in modern IR.
pub fn describe_metadata(module: &Module) -> Result<String> {
    let triple = Triple::parse(&module.cx.strings[module.cx.triple]);
    let program = Program::analyze_fragment(module)?;
    let mut text = format!(
        "Shader Model Version : {}\nDXIL Version : {}\nTarget Shader Stage : {}\nValidator Version : {}\n",
        triple.spelled_model(),
        triple.dxil_version,
        triple.spelled_stage(),
        program.validator.map_or("0".to_owned(), |version| version.to_string()),
    );
    for entry in &program.entries {
        let [x, y, z] = entry.num_threads;
        text += &format!(" {}\n  Function Shader Stage : {}\n", entry.name, entry.stage);
        text += &format!("  NumThreads: {x},{y},{z}\n");
    }
    Ok(text)
}

/// The shader flags of a module whose ops are instructions, and those of each function.
pub fn describe_flags(module: &Module, program: &Program) -> Result<String> {
    check_not_lowered(&module.cx)?;
    let analysis = FlagAnalysis::new(module, program);
    let flags = analysis.module;
    let mut text = "; Combined Shader Flags for Module\n".to_owned();
    text += &format!("; Shader Flags Value: {:#010x}\n;\n", flags.bits());
    if !flags.is_empty() {
        let line = |description| format!(";       {description}\n");
        text += "; Note: shader requires additional functionality:\n";
        text.extend(flags.features().descriptions().map(line));
        text += "; Note: extra DXIL module flags:\n";
        text.extend(flags.descriptions().map(line));
        text += ";\n";
    }
    text += "; Shader Flags for Module Functions\n";
    for func in module.definitions() {
        let (name, mask) = (module.cx.function_name(func), analysis.function(func).bits());
        text += &format!("; Function {name} : {mask:#010x}\n;\n");
    }
    Ok(text)
}
