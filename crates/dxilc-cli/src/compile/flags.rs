//! The flags about files and HLSL. Those that set the library's options are in `dxilc::flags`.

use dxilc::Language;
use dxilc::flags::Action::{NoEffect, Refuse, Switch, Value};
use dxilc::flags::{Applied, Flag, flag, store};

use super::{Job, in_identifier};
use crate::files::STANDARD;

const NO_VULKAN: &str = "dxilc writes only DXIL";
const NO_CLANG: &str = "Clang has no such mode";
const NO_PREPROCESSING: &str = "Preprocess with clang and the header that `dxilc headers` writes";
const NO_EDITING: &str = "dxilc does not edit containers";
const NO_STYLES: &str = "Listings have one style";
const NO_EXPORTS: &str = "A library exports its entry points and its export functions";

#[rustfmt::skip]
pub(crate) const FLAGS: &[Flag<Job>] = &[
    flag("-x", "The input's language: hlsl, ll, bc, wgsl or spv", Value("LANGUAGE", set_language)),
    flag("-Fo", "Write the container", Value("FILE", |j, v| store(&mut j.outputs.container, v))),
    flag("-Fc", "Write the listing", Value("FILE", |j, v| store(&mut j.outputs.listing, v))),
    flag("-Fh", "Write the container as a C array", Value("FILE", |j, v| store(&mut j.outputs.header, v))),
    flag("-Vn", "The name of that array (default: g_ and the entry point)", Value("NAME", set_variable)),
    flag("-Fre", "Write the reflection data", Value("FILE", |j, v| store(&mut j.outputs.reflection, v))),
    flag("-Frs", "Write the root signature", Value("FILE", |j, v| store(&mut j.outputs.root_signature, v))),
    flag("-Fsh", "Write the shader's hash", Value("FILE", |j, v| store(&mut j.outputs.hash, v))),
    flag("-Fe", "Write warnings and errors here, not to standard error", Value("FILE", |j, v| store(&mut j.outputs.messages, v))),
    flag("-MF", "Write a depfile, as well as the shader", Value("FILE", |j, v| store(&mut j.outputs.dependencies, v))),
    flag("-MD", "Write a depfile; without -MF it is the output's path and .d", Switch(|j| j.outputs.default_dependencies = true)),
    flag("-M", "The same as -MF -", Switch(|j| j.outputs.dependencies = Some(STANDARD.into()))),
    flag("--time-passes", "Show where the time goes", Switch(|j| j.time_passes = true)),

    flag("-D", "HLSL: define a macro", Value("NAME[=VALUE]", |j, v| j.hlsl.pass_value(&["-D", v]))),
    flag("-I", "HLSL: look for included files in a folder", Value("FOLDER", |j, v| j.hlsl.pass_value(&["-I", v]))),
    flag("-HV", "HLSL: the language version (default: 202x)", Value("VERSION", |j, v| j.hlsl.pass_value(&["-HV", v]))),
    flag("-enable-16bit-types", "HLSL: half and int16_t have 16 bits", Switch(|j| j.hlsl.dialect.has_16_bit_types = true)),
    flag("-Zpr", "HLSL: matrices are row-major (clang 22 on)", Switch(|j| j.hlsl.dialect.row_major = true)),
    flag("-Zpc", "HLSL: matrices are column-major (the default)", Switch(|j| j.hlsl.dialect.row_major = false)),
    flag("-rootsig-define", "HLSL: take the root signature from a macro (clang 22 on)", Value("NAME", |j, v| j.hlsl.pass_value(&["-rootsig-define", v]))),
    flag("-force-rootsig-ver", "HLSL: the root signature's version, such as rootsig_1_0", Value("VERSION", |j, v| j.hlsl.pass_value(&["-force-rootsig-ver", v]))),
    flag("-WX", "HLSL: treat warnings as errors", Switch(|j| j.hlsl.pass(&["-Werror"]))),
    flag("-W", "HLSL: one of clang's warning flags, such as -Wno-conversion", Value("WARNING", |j, v| j.hlsl.pass_value(&[&format!("-W{v}")]))),
    flag("-no-warnings", "HLSL: show no warnings", Switch(|j| j.hlsl.is_quiet = true)),
    flag("-H", "HLSL: show the included files", Switch(|j| j.hlsl.pass(&["-Xclang", "-H"]))),
    flag("-Vi", "HLSL: the same as -H", Switch(|j| j.hlsl.pass(&["-Xclang", "-H"]))),
    flag("-Xclang", "HLSL: pass a flag to clang's front end", Value("FLAG", |j, v| j.hlsl.pass_value(&["-Xclang", v]))),

    flag("-nologo", "There is no logo", NoEffect(None)),
    flag("-Ges", "Clang is always strict", NoEffect(None)),
    flag("-Gfa", "Only [flatten] and [branch] give drivers hints", NoEffect(None)),
    flag("-Gfp", "Only [flatten] and [branch] give drivers hints", NoEffect(None)),
    flag("-Qsource_in_debug_module", "Sources are always in the debug module", NoEffect(None)),
    flag("-Qunused-arguments", "Unused flags are never reported", NoEffect(None)),
    flag("-ffinite-math-only", "Floats are taken to be finite unless -Gis is given", NoEffect(None)),
    flag("-fdisable-loc-tracking", "Places are tracked only to report an error", NoEffect(None)),
    flag("-fnew-inlining-behavior", "Every call is always inlined", NoEffect(None)),
    flag("-enable-lifetime-markers", "There are never lifetime markers", NoEffect(None)),
    flag("-verbose", "There is nothing more to say", NoEffect(None)),
    flag("-fdiagnostics-", "Messages have one format", NoEffect(Some("OPTION"))),
    flag("-fno-diagnostics-", "Messages have one format", NoEffect(Some("OPTION"))),
    flag("-encoding", "Text is always written as UTF-8", NoEffect(Some("NAME"))),

    flag("-spirv", NO_VULKAN, Refuse),
    flag("-metal", NO_VULKAN, Refuse),
    flag("-fspv-", NO_VULKAN, Refuse),
    flag("-fvk-", NO_VULKAN, Refuse),
    flag("-Gec", NO_CLANG, Refuse),
    flag("-flegacy-", NO_CLANG, Refuse),
    flag("-no-legacy-cbuf-layout", NO_CLANG, Refuse),
    flag("-ignore-line-directives", NO_CLANG, Refuse),
    flag("-enable-payload-qualifiers", NO_CLANG, Refuse),
    flag("-P", NO_PREPROCESSING, Refuse),
    flag("-fno-finite-math-only", "Use -Gis", Refuse),
    flag("-precise-output", "Use -Gis", Refuse),
    flag("-ftime-", "Use --time-passes", Refuse),
    flag("-Odump", "Use --time-passes", Refuse),
    flag("-opt-", "Passes are not chosen one by one; see `dxilc opt`", Refuse),
    flag("-Fi", NO_PREPROCESSING, Refuse),
    flag("-not_use_legacy_cbuf_load", NO_CLANG, Refuse),
    flag("-fcgl", "Run clang with the header that `dxilc headers` writes", Refuse),
    flag("-Zs", "Use -Zi", Refuse),
    flag("-Qpdb_in_private", "Use -Qembed_debug", Refuse),
    flag("-Qkeep_reflect_in_dxil", "Reflection data has a part of its own", Refuse),
    flag("-pack-optimized", "Signatures are packed prefix-stable", Refuse),
    flag("-auto-binding-space", "Resources without a register are bound in space 0", Refuse),
    flag("-exports", NO_EXPORTS, Refuse),
    flag("-export-shaders-only", NO_EXPORTS, Refuse),
    flag("-default-linkage", NO_EXPORTS, Refuse),
    flag("-link", "dxilc has no linker", Refuse),
    flag("-dumpbin", "Use `dxilc dis`", Refuse),
    flag("-recompile", NO_EDITING, Refuse),
    flag("-setrootsignature", NO_EDITING, Refuse),
    flag("-extractrootsignature", NO_EDITING, Refuse),
    flag("-verifyrootsignature", NO_EDITING, Refuse),
    flag("-setprivate", NO_EDITING, Refuse),
    flag("-getprivate", NO_EDITING, Refuse),
    flag("-Cc", NO_STYLES, Refuse),
    flag("-Ni", NO_STYLES, Refuse),
    flag("-No", NO_STYLES, Refuse),
    flag("-Lx", NO_STYLES, Refuse),
];

fn set_language(job: &mut Job, name: &str) -> Result<(), String> {
    match Language::from_extension(name) {
        None if name != "hlsl" => Err(format!("`{name}` is not hlsl, ll, bc, wgsl or spv")),
        language => store(&mut job.language, language),
    }
}

fn set_variable(job: &mut Job, name: &str) -> Result<(), String> {
    if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(in_identifier) {
        return Err(format!("`{name}` is not a C identifier"));
    }
    store(&mut job.outputs.variable, name)
}

/// The flags for debug information to record: not those about outputs, lest their paths change it.
pub(super) fn recorded(applied: &[Applied]) -> Vec<String> {
    let is_about_output =
        |name: &str| ["-F", "-M", "-Vn", "--"].iter().any(|it| name.starts_with(it));
    let kept = applied.iter().filter(|(name, _)| !is_about_output(name));
    kept.flat_map(|&(name, value)| [name].into_iter().chain(value)).map(String::from).collect()
}
