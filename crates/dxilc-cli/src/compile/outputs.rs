//! The files that a compile writes.

use std::borrow::Cow;
use std::path::{Path, is_separator};

use dxilc::{Compiler, Options, Shader, Source};
use dxilc_container::{Container, DebugName, DigestState, FourCc, Part};

use super::{Compiled, in_identifier};
use crate::failure::{Failure, Result};
use crate::files::{self, STANDARD};

/// The path of each output that was asked for, and the flags that shape them.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) container: Option<String>,
    pub(super) listing: Option<String>,
    pub(super) header: Option<String>,
    pub(super) pdb: Option<String>,
    pub(super) reflection: Option<String>,
    pub(super) root_signature: Option<String>,
    pub(super) hash: Option<String>,
    pub(super) dependencies: Option<String>,
    pub(super) messages: Option<String>,
    pub(super) variable: Option<String>,
    pub(super) default_dependencies: bool,
}

impl Settings {
    /// The outputs that hold the shader; the first is the target of the Make rule.
    fn products(&self) -> impl Iterator<Item = &str> {
        let Self { container, header, listing, reflection, root_signature, hash, pdb, .. } = self;
        let paths = [container, header, listing, reflection, root_signature, hash, pdb];
        paths.into_iter().filter_map(Option::as_deref)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.products().chain(self.dependencies.as_deref()).chain(self.messages.as_deref())
    }

    /// Fills in what the flags imply, and refuses those that contradict each other.
    pub(super) fn settle(&mut self, input: &str, options: &Options) -> Result {
        if self.default_dependencies && self.dependencies.is_none() {
            let target = self.products().find(|&path| path != STANDARD);
            let target = target.ok_or(Failure::usage("-MD needs -Fo or -MF"))?;
            self.dependencies = Some(format!("{target}.d"));
        }
        if self.products().next().is_none() && self.dependencies.is_none() {
            self.listing = Some(STANDARD.into());
        }
        let mut files: Vec<_> = self.paths().chain([input]).map(Path::new).collect();
        files.retain(|&path| path != Path::new(STANDARD) && (path.is_file() || !path.exists()));
        files.sort_unstable();
        if let Some(pair) = files.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Failure::usage(format!("`{}` is named twice", pair[0].display())));
        }
        if self.variable.is_none() {
            let entry = options.entry.as_deref().unwrap_or("main");
            self.variable = Some(format!("g_{}", entry.replace(|c| !in_identifier(c), "_")));
        }
        Ok(())
    }

    /// The options that keep the parts which go into files of their own.
    pub(super) fn keeping_parts(&self, options: &Options) -> Options {
        Options {
            reflection: options.reflection || self.reflection.is_some(),
            root_signature: options.root_signature || self.root_signature.is_some(),
            ..options.clone()
        }
    }

    pub(super) fn write(&self, compiled: Compiled, options: &Options) -> Result {
        let shader = &compiled.shader;
        let container = self.stripped(shader, options);
        let mut outputs: Vec<(Cow<str>, Cow<[u8]>)> = Vec::new();
        if let Some(path) = &self.container {
            outputs.push((path.into(), container[..].into()));
        }
        if let Some(path) = &self.listing {
            let listing =
                Compiler::new(options.clone()).disassemble(Source::new(path, &container))?;
            outputs.push((path.into(), listing.into_bytes().into()));
        }
        if let (Some(path), Some(name)) = (&self.header, &self.variable) {
            outputs.push((path.into(), c_array(name, &container).into_bytes().into()));
        }
        if let Some(path) = &self.reflection {
            let parts = [Part::new(FourCc::STAT, part(shader, FourCc::STAT, path)?)];
            outputs.push((path.into(), dxilc_container::write(&parts).into()));
        }
        if let Some(path) = &self.root_signature {
            let parts = [Part::new(FourCc::RTS0, part(shader, FourCc::RTS0, path)?)];
            outputs.push((path.into(), repack(&shader.container, &parts).into()));
        }
        if let Some(path) = &self.hash {
            outputs.push((path.into(), part(shader, FourCc::HASH, path)?.into()));
        }
        if let Some(path) = &self.pdb {
            let pdb = shader.pdb.as_deref();
            let pdb = pdb.ok_or_else(|| Failure::at(path, "the input has no debug information"))?;
            outputs.push((pdb_path(path, shader)?, pdb.into()));
        }
        if let Some(path) = &self.dependencies {
            let target = escape_for_make(self.products().next().unwrap_or(STANDARD));
            let rule = [target.as_bytes(), b":", &compiled.prerequisites].concat();
            outputs.push((path.into(), rule.into()));
        }
        files::write_all(&outputs)
    }

    /// The container without the parts that were kept only for files of their own.
    fn stripped<'a>(&self, shader: &'a Shader, options: &Options) -> Cow<'a, [u8]> {
        let unwanted = |part: &Part| match part.name {
            FourCc::STAT => !options.reflection,
            FourCc::RTS0 => !options.root_signature,
            _ => false,
        };
        match Container::parse(&shader.container) {
            Ok(container) if container.parts().any(|part| unwanted(&part)) => {
                let parts: Vec<_> = container.parts().filter(|part| !unwanted(part)).collect();
                repack(&shader.container, &parts).into()
            }
            _ => shader.container[..].into(),
        }
    }
}

/// A container of some of `whole`'s parts, signed if `whole` is.
fn repack(whole: &[u8], parts: &[Part]) -> Vec<u8> {
    let mut container = dxilc_container::write(parts);
    if dxilc_container::digest_state(whole) == DigestState::Valid {
        dxilc_container::sign(&mut container);
    }
    container
}

fn part<'a>(shader: &'a Shader, name: FourCc, output: &str) -> Result<&'a [u8]> {
    let missing = || Failure::at(output, format_args!("the shader has no {name} part to write"));
    shader.part(name.0).ok_or_else(missing)
}

/// In a folder, the PDB takes the name that the container records.
fn pdb_path<'a>(path: &'a str, shader: &Shader) -> Result<Cow<'a, str>> {
    if !path.ends_with(is_separator) {
        return Ok(path.into());
    }
    let name = DebugName::parse(part(shader, FourCc::ILDN, path)?);
    Ok(format!("{path}{}", name.map_err(|error| Failure::at(path, error))?.0).into())
}

fn c_array(name: &str, bytes: &[u8]) -> String {
    let row = |row: &[u8]| row.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let rows: String = bytes.chunks(12).map(|bytes| format!(" {}\n", row(bytes))).collect();
    format!("const unsigned char {name}[] = {{\n{rows}}};\n")
}

/// A path as Make and Ninja read it from a depfile.
pub(super) fn escape_for_make(path: &str) -> String {
    let mut escaped = String::new();
    for (at, character) in path.char_indices() {
        match character {
            ' ' | '\t' => {
                let backslashes = at - path[..at].trim_end_matches('\\').len();
                escaped += &"\\".repeat(backslashes + 1);
            }
            '#' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}
