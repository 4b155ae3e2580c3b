//! All that DXIL records about a module beside its code.

use dxilc_container::Subobject;
use dxilc_ir::Func;
use dxilc_spec::{ShaderFlags, ShaderModel, Stage, Version};

use crate::annotations::Annotations;
use crate::symbols::Descriptions;
use crate::{Entry, Resources};

/// Choices that hold for a whole module and that its shader flags record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `half` and `i16` have exactly 16 bits. Otherwise they are minimum-precision types.
    pub native_low_precision: bool,
    pub disable_optimizations: bool,
    pub all_resources_bound: bool,
    pub resources_may_alias: bool,
}

/// All that DXIL records about a module beside its code.
#[derive(Clone, Debug)]
pub struct Program {
    pub shader_model: ShaderModel,
    pub dxil_version: Version,
    /// As `dx.valver` states it; see [`Program::validator_version`].
    pub validator: Option<Version>,
    pub stage: Stage,
    pub options: Options,
    /// One entry, or in a library any number. A library's function-less first record is not one.
    pub entries: Vec<Entry>,
    pub resources: Resources,
    /// The flags of the whole module, as its metadata holds them.
    pub flags: ShaderFlags,
    /// Which outputs depend on the view and on each input, as `dx.viewIdState` holds it.
    pub dependencies: Vec<u32>,
    /// What a library that is being compiled must run before any of its exports.
    pub constructor: Option<Func>,
    /// A library's ray tracing state.
    pub subobjects: Vec<Subobject>,
    /// The metadata that this was read from has a tag that DXIL does not define.
    pub has_unknown_tags: bool,
    pub(crate) descriptions: Descriptions,
    pub(crate) annotations: Annotations,
}

impl Program {
    /// A program without entries or resources.
    pub fn new(stage: Stage, shader_model: ShaderModel) -> Self {
        Self {
            shader_model,
            dxil_version: Version::new(1, shader_model.minor),
            validator: None,
            stage,
            options: Options::default(),
            entries: Vec::new(),
            resources: Resources::default(),
            flags: ShaderFlags::empty(),
            dependencies: Vec::new(),
            constructor: None,
            subobjects: Vec::new(),
            has_unknown_tags: false,
            descriptions: Descriptions::default(),
            annotations: Annotations::default(),
        }
    }

    /// The validator whose rules and layouts hold: 1.0 if none is stated.
    pub fn validator_version(&self) -> Version {
        self.validator.unwrap_or(Version::new(1, 0))
    }

    /// Whether the module is a library rather than one shader.
    pub fn is_library(&self) -> bool {
        self.stage == Stage::Library
    }

    /// The one entry of a module that is no library.
    pub fn shader(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.is_library())
    }

    /// The entry whose function this is.
    pub fn entry(&self, function: Func) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.function == function)
    }
}
