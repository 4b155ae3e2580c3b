//! What a compile is asked to do.

use std::fmt;
use std::str::FromStr;

use dxilc_ir::Limits;
use dxilc_spec::{ShaderModel, Stage, Version};

/// A stage and a shader model, as in `cs_6_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub stage: Stage,
    pub model: ShaderModel,
}

impl FromStr for Profile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (prefix, model) = text.split_once('_')?;
            let (major, minor) = model.split_once('_')?;
            let model = Version::new(major.parse().ok()?, minor.parse().ok()?);
            Some(Self { stage: Stage::from_profile_prefix(prefix)?, model })
        };
        let profile = parse().ok_or_else(|| format!("`{text}` is not a profile such as cs_6_0"))?;
        let (first, last) = (profile.stage.since(), Version::LATEST_SHADER_MODEL);
        if !(first..=last).contains(&profile.model) {
            return Err(format!("the {} stage has shader models {first} to {last}", profile.stage));
        }
        Ok(profile)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.stage.profile_prefix().unwrap_or("lib");
        write!(f, "{prefix}_{}_{}", self.model.major, self.model.minor)
    }
}

/// What 32-bit float arithmetic does with denormal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denormals {
    /// The driver chooses.
    Any,
    Preserve,
    FlushToZero,
}

impl Denormals {
    /// The spelling in `-denorm` and in the `fp32-denorm-mode` attribute.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Preserve => "preserve",
            Self::FlushToZero => "ftz",
        }
    }
}

/// Where the input's debug information goes. By default it is dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DebugOptions {
    /// Puts the module with debug information into the container, as its ILDB part.
    pub embed: bool,
    /// Makes [`Shader::pdb`](crate::Shader::pdb).
    pub pdb: bool,
    /// The PDB's name in the ILDN part. The default is the shader's hash in hex, and `.pdb`.
    pub pdb_name: Option<String>,
    /// Computes the shader's hash over the debug information too (`-Zss`).
    pub hash_source: bool,
    /// The flags that debuggers show, each name and each value a word of its own. By default they
    /// are those that the input records.
    pub arguments: Option<Vec<String>>,
    /// The name and text of each source file, the main one first. If there are any, they take the
    /// place of those that the input embeds.
    pub sources: Vec<(String, String)>,
}

impl DebugOptions {
    /// Whether debug information is kept at all.
    pub fn enabled(&self) -> bool {
        self.embed || self.pdb
    }
}

/// The settings of a compile. The default optimizes, validates and signs, and takes the target
/// from the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The target (`-T`), in place of the one that the input names.
    pub profile: Option<Profile>,
    /// The entry point (`-E`). It may be left out if the input has only one.
    pub entry: Option<String>,
    /// The validator version to write for, in place of the input's. With 0.0 the shader is
    /// neither validated nor signed.
    pub validator_version: Option<Version>,
    /// Without it (`-Od`), only what legality needs is done.
    pub optimize: bool,
    /// Without it (`-Vd`), the shader is neither validated nor signed.
    pub validate: bool,
    /// Drops fast-math flags and forbids float rewrites that change a value (`-Gis`).
    /// Implies `precise`.
    pub strict_floats: bool,
    /// Marks float operations with `dx.precise` (`-enable-precise`).
    pub precise: bool,
    /// The denormal mode (`-denorm`), in place of the input's.
    pub denormals: Option<Denormals>,
    /// Promises that every resource is bound (`-all-resources-bound`).
    pub all_resources_bound: bool,
    /// Allows UAVs to overlap in memory (`-res-may-alias`).
    pub resources_may_alias: bool,
    /// Without it (`-Qstrip_reflect`), the container has no STAT part.
    pub reflection: bool,
    /// Without it (`-Qstrip_rootsignature`), the container has no RTS0 part.
    pub root_signature: bool,
    /// The input is from the `dxilc` command's own run of clang. Its `bool` values and matrices
    /// are then given the meaning that they have for DXC.
    #[doc(hidden)]
    pub is_clang_hlsl: bool,
    pub debug: DebugOptions,
    pub limits: Limits,
    /// For WGSL, SPIR-V and naga modules. `profile` and `entry`, if given, take precedence.
    #[cfg(feature = "naga")]
    pub naga: dxilc_naga::Options,
    /// Checks the IR after every pass (`-verify-each`), to find a fault in dxilc itself.
    pub verify_each: bool,
    /// Fills in [`Shader::timings`](crate::Shader::timings).
    pub time_passes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            profile: None,
            entry: None,
            validator_version: None,
            optimize: true,
            validate: true,
            strict_floats: false,
            precise: false,
            denormals: None,
            all_resources_bound: false,
            resources_may_alias: false,
            reflection: true,
            root_signature: true,
            is_clang_hlsl: false,
            debug: DebugOptions::default(),
            limits: Limits::default(),
            #[cfg(feature = "naga")]
            naga: dxilc_naga::Options::default(),
            verify_each: false,
            time_passes: false,
        }
    }
}
