//! naga's HLSL writer, and DXC's compiler and validator.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use dxilc::wgsl::{Shader, parse_wgsl};
use hassle_rs::{Dxc, DxcCompiler, DxcLibrary, DxcOperationResult, Dxil};
use naga::back::{hlsl, pipeline_constants};

use crate::Job;

fn library_path() -> Result<Option<PathBuf>> {
    Ok(Some(std::env::var_os("DXC_LIBRARY").context("DXC_LIBRARY is not set")?.into()))
}

fn refusal(library: &DxcLibrary, result: &DxcOperationResult) -> anyhow::Error {
    let messages =
        result.get_error_buffer().and_then(|blob| library.get_blob_as_string(&blob.into()));
    messages.map_or_else(Into::into, |text| anyhow!(text))
}

fn compile(job: &Job, dxc: &(DxcCompiler, DxcLibrary), hlsl: &str, entry: &str) -> Result<Vec<u8>> {
    let (compiler, library) = dxc;
    let source = library.create_blob_with_encoding_from_str(hlsl)?;
    let flags: Vec<_> = job.flags.iter().map(String::as_str).collect();
    let result = compiler.compile(&source, "shader.hlsl", entry, &job.profile, &flags, None, &[]);
    Ok(result.map_err(|(result, _)| refusal(library, &result))?.get_result()?.to_vec())
}

pub(crate) fn dxc(job: &Job) -> Result<()> {
    let loaded = Dxc::new(library_path()?)?;
    let dxc = (loaded.create_compiler()?, loaded.create_library()?);
    job.run(|input| compile(job, &dxc, str::from_utf8(input)?, &job.entry))
}

pub(crate) fn naga_then_dxc(job: &Job) -> Result<()> {
    let loaded = Dxc::new(library_path()?)?;
    let dxc = (loaded.create_compiler()?, loaded.create_library()?);
    job.run(|input| {
        let (hlsl, entry) = wgsl_to_hlsl(str::from_utf8(input)?, &job.entry)?;
        compile(job, &dxc, &hlsl, &entry)
    })
}

pub(crate) fn dxv(job: &Job) -> Result<()> {
    let loaded = (Dxc::new(library_path()?)?, Dxil::new(library_path()?)?);
    let (library, validator) = (loaded.0.create_library()?, loaded.1.create_validator()?);
    job.run(|input| {
        let checked = validator.validate(library.create_blob_with_encoding(input)?.into());
        Ok(checked.map_err(|(result, _)| refusal(&library, &result))?.to_vec())
    })
}

/// The HLSL for one entry point alone, as wgpu asks for it, and that entry point's name in it.
fn wgsl_to_hlsl(wgsl: &str, entry: &str) -> Result<(String, String)> {
    // This is naga's parser and validator, with the directives that some shaders lack.
    let Shader { module, info, .. } = parse_wgsl(wgsl)?;
    let found = module.entry_points.iter().find(|point| point.name == entry);
    let stage = found.context("no such entry point")?.stage;
    let (module, info) = pipeline_constants::process_overrides(
        &module,
        &info,
        Some((stage, entry)),
        &Default::default(),
    )?;

    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        immediates_target: Some(hlsl::BindTarget { space: 100, ..Default::default() }),
        ..Default::default()
    };
    let pipeline =
        hlsl::PipelineOptions { entry_point: Some((stage, entry.into())), ..Default::default() };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?;
    let name = written.entry_point_names.into_iter().next().context("no entry point written")??;
    Ok((text, name))
}
