//! dxc's way of spelling flags, and the flags that set [`Options`].
//!
//! A flag starts with `-`, `--` or `/`, and `_` and `-` are the same inside its name. Its value is
//! the next argument, or follows the name directly or after `=`.

use dxilc_spec::Version;

use self::Action::{NoEffect, Switch, Value};
use crate::{Denormals, Limits, Options};

/// A wrong command line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// What a flag does to a `T`.
pub enum Action<T> {
    /// A flag without a value.
    Switch(fn(&mut T)),
    /// A flag with a value, which has the given name in help texts. It may refuse the value.
    Value(&'static str, fn(&mut T, &str) -> Result<(), String>),
    /// Accepted, so that build scripts carry over. Holds the name of its value, if it takes one.
    NoEffect(Option<&'static str>),
    /// Refused, together with anything that starts like it; its help says why.
    Refuse,
}

/// One row of a table of flags.
pub struct Flag<T> {
    /// The usual spelling, such as `-Fo`.
    pub name: &'static str,
    pub help: &'static str,
    pub action: Action<T>,
}

/// A shorthand for the rows of a table.
pub const fn flag<T>(name: &'static str, help: &'static str, action: Action<T>) -> Flag<T> {
    Flag { name, help, action }
}

impl<T> Flag<T> {
    /// The name of the flag's value, if it takes one.
    pub fn value_name(&self) -> Option<&'static str> {
        match self.action {
            Action::Value(name, _) => Some(name),
            Action::NoEffect(name) => name,
            Action::Switch(_) | Action::Refuse => None,
        }
    }

    /// What follows the name, if `argument` spells this flag.
    fn strip_from<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let name = self.name.trim_start_matches('-');
        let body = argument.strip_prefix("--").or_else(|| argument.strip_prefix(['-', '/']))?;
        let (head, tail) = body.split_at_checked(name.len())?;
        let fold = |byte| if byte == b'_' { b'-' } else { byte };
        let takes_tail = self.value_name().is_some() || matches!(self.action, Action::Refuse);
        (head.bytes().map(fold).eq(name.bytes().map(fold)) && (takes_tail || tail.is_empty()))
            .then_some(tail)
    }
}

/// A flag that was applied: its usual spelling, and its value if it takes one.
pub type Applied<'a> = (&'static str, Option<&'a str>);

/// Applies the longest of `flags` that `argument` spells, taking a separate value from `rest`.
/// Returns it, if there was one.
pub fn apply<'a, T>(
    flags: &[Flag<T>],
    target: &mut T,
    argument: &'a str,
    rest: &mut dyn Iterator<Item = &'a str>,
) -> Result<Option<Applied<'a>>, UsageError> {
    let matches = flags.iter().filter_map(|flag| Some((flag, flag.strip_from(argument)?)));
    let Some((flag, tail)) = matches.min_by_key(|(_, tail)| tail.len()) else { return Ok(None) };
    let value = match flag.value_name() {
        Some(name) if tail.is_empty() => {
            rest.next().ok_or_else(|| UsageError(format!("{} needs a value: {name}", flag.name)))?
        }
        _ => tail.strip_prefix('=').unwrap_or(tail),
    };
    match flag.action {
        Action::Switch(set) => set(target),
        Action::Value(_, set) => {
            set(target, value).map_err(|why| UsageError(format!("{}: {why}", flag.name)))?;
        }
        Action::NoEffect(_) => {}
        Action::Refuse => {
            return Err(UsageError(format!("{argument} is not supported. {}", flag.help)));
        }
    }
    Ok(Some((flag.name, flag.value_name().map(|_| value))))
}

/// Stores a flag's value; for the rows of a table.
pub fn store<T>(place: &mut Option<T>, value: impl Into<T>) -> Result<(), String> {
    *place = Some(value.into());
    Ok(())
}

/// [`Options`] in the making: some flags mean something only together.
#[derive(Clone, Debug, Default)]
pub struct OptionFlags {
    options: Options,
    /// The value of `-Fd`.
    pub pdb_path: Option<String>,
    embed_debug: bool,
    strip_debug: bool,
}

impl OptionFlags {
    /// The options, unless the flags contradict each other.
    pub fn finish(self) -> Result<Options, UsageError> {
        let Self { mut options, pdb_path, embed_debug, strip_debug } = self;
        let debug = &mut options.debug;
        debug.pdb = pdb_path.is_some();
        if !debug.embed && (debug.pdb || embed_debug || debug.hash_source) {
            return Err(UsageError("-Fd, -Qembed_debug and -Zss need -Zi".into()));
        }
        debug.embed &= !strip_debug && (embed_debug || !debug.pdb);
        debug.pdb_name = pdb_path.filter(|path| !path.ends_with(std::path::is_separator));
        Ok(options)
    }
}

/// The flags that set [`Options`].
#[rustfmt::skip]
pub const OPTIONS: &[Flag<OptionFlags>] = &[
    flag("-T", "The stage and shader model, such as cs_6_0", Value("PROFILE", |f, v| store(&mut f.options.profile, v.parse::<crate::Profile>()?))),
    flag("-E", "The entry point", Value("NAME", |f, v| store(&mut f.options.entry, v))),
    flag("-Od", "Do only what legality needs", Switch(|f| f.options.optimize = false)),
    flag("-O0", "The same as -Od", Switch(|f| f.options.optimize = false)),
    flag("-O1", "The same as -O3", Switch(|f| f.options.optimize = true)),
    flag("-O2", "The same as -O3", Switch(|f| f.options.optimize = true)),
    flag("-O3", "Optimize (the default)", Switch(|f| f.options.optimize = true)),
    flag("-Gis", "Keep float results exact; implies -enable-precise", Switch(|f| f.options.strict_floats = true)),
    flag("-enable-precise", "Mark float operations with dx.precise", Switch(|f| f.options.precise = true)),
    flag("-denorm", "32-bit denormals: any, preserve or ftz", Value("MODE", set_denormals)),
    flag("-all-resources-bound", "Promise that every resource is bound", Switch(|f| f.options.all_resources_bound = true)),
    flag("-res-may-alias", "Allow UAVs to overlap in memory", Switch(|f| f.options.resources_may_alias = true)),
    flag("-Vd", "Neither validate nor sign", Switch(|f| f.options.validate = false)),
    flag("-validator-version", "The validator to write for, 1.0 to 1.9; 0.0 implies -Vd", Value("VERSION", set_validator)),
    flag("-Zi", "Keep debug information", Switch(|f| f.options.debug.embed = true)),
    flag("-Fd", "Write a PDB; a path that ends in a slash is its folder", Value("FILE", |f, v| store(&mut f.pdb_path, v))),
    flag("-Qembed_debug", "Keep debug information in the container, even with -Fd", Switch(|f| f.embed_debug = true)),
    flag("-Qstrip_debug", "Leave debug information out of the container", Switch(|f| f.strip_debug = true)),
    flag("-Zss", "Hash the shader with its debug information", Switch(|f| f.options.debug.hash_source = true)),
    flag("-Zsb", "Hash the shader's code alone (the default)", Switch(|f| f.options.debug.hash_source = false)),
    flag("-Qstrip_reflect", "Leave reflection data out of the container", Switch(|f| f.options.reflection = false)),
    flag("-Qstrip_rootsignature", "Leave the root signature out of the container", Switch(|f| f.options.root_signature = false)),
    #[cfg(feature = "naga")]
    flag("-override", "WGSL: set an `override` by its name or id", Value("NAME=NUMBER", |f, v| crate::naga_input::set_override(&mut f.options.naga, v))),
    #[cfg(feature = "naga")]
    flag("-pixel-inputs", "WGSL: keep only the vertex outputs at these locations", Value("N,N,...", |f, v| crate::naga_input::set_pixel_inputs(&mut f.options.naga, v))),
    flag("-limit", "Change a bound on the input, such as nesting=256", Value("NAME=N", |f, v| set_limit(&mut f.options.limits, v))),
    flag("-verify-each", "Check the IR after every pass", Switch(|f| f.options.verify_each = true)),
    flag("-pack-prefix-stable", "Signatures are always packed this way", NoEffect(None)),
    flag("-Qstrip_priv", "There is never private data", NoEffect(None)),
    flag("-Qstrip_reflect_from_dxil", "Reflection data is never in the DXIL part", NoEffect(None)),
    flag("-enable_unbounded_descriptor_tables", "Unbounded arrays are always allowed", NoEffect(None)),
    flag("-disable-lifetime-markers", "There are never lifetime markers", NoEffect(None)),
];

fn set_denormals(flags: &mut OptionFlags, name: &str) -> Result<(), String> {
    let modes = [Denormals::Any, Denormals::Preserve, Denormals::FlushToZero];
    let mode = modes.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
    store(
        &mut flags.options.denormals,
        mode.ok_or(format!("`{name}` is not any, preserve or ftz"))?,
    )
}

fn set_validator(flags: &mut OptionFlags, text: &str) -> Result<(), String> {
    let (first, last) = (Version::new(1, 0), Version::LATEST_VALIDATOR);
    let version = Version::parse(text)
        .filter(|version| *version == Version::UNVALIDATED || (first..=last).contains(version))
        .ok_or(format!("`{text}` is not a version from {first} to {last}, or 0.0"))?;
    store(&mut flags.options.validator_version, version)
}

fn set_limit(limits: &mut Limits, setting: &str) -> Result<(), String> {
    let (name, number) = setting.split_once('=').ok_or("expected NAME=N")?;
    let Limits {
        input_bytes,
        nesting,
        integer_bits,
        object_bytes,
        value_scalars,
        instructions,
        unrolled_iterations,
        naga_depth,
    } = limits;
    let limit = match name {
        "input_bytes" => input_bytes,
        "nesting" => nesting,
        "integer_bits" => integer_bits,
        "object_bytes" => object_bytes,
        "value_scalars" => value_scalars,
        "instructions" => instructions,
        "unrolled_iterations" => unrolled_iterations,
        "naga_depth" => naga_depth,
        _ => return Err(format!("there is no limit `{name}`")),
    };
    *limit = number.parse().map_err(|_| format!("`{number}` is not a number"))?;
    Ok(())
}

impl Options {
    /// The options that dxc's flags stand for. Flags about files and HLSL belong to the command,
    /// and are errors here.
    ///
    /// ```
    /// let options = dxilc::Options::from_flags(["-T", "cs_6_6", "/Od"])?;
    /// assert!(!options.optimize);
    /// # Ok::<(), dxilc::flags::UsageError>(())
    /// ```
    pub fn from_flags<'a>(flags: impl IntoIterator<Item = &'a str>) -> Result<Self, UsageError> {
        let mut options = OptionFlags::default();
        let mut rest = flags.into_iter();
        while let Some(argument) = rest.next() {
            if apply(OPTIONS, &mut options, argument, &mut rest)?.is_none() {
                return Err(UsageError(format!("unknown flag `{argument}`")));
            }
        }
        options.finish()
    }
}
