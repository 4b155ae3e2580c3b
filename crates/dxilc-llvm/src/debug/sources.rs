//! The `dx.source.*` metadata, from which debuggers show the source and compile it again.

use dxilc_ir::{Context, DebugKey, DebugKind, Md, MdData, Str};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{BUILT_IN_HEADER, list, node_of, text};

const PREFIX: &str = "dx.source.";
const CONTENTS: &str = "dx.source.contents";
const DEFINES: &str = "dx.source.defines";
const MAIN_FILE: &str = "dx.source.mainFileName";
const ARGUMENTS: &str = "dx.source.args";

#[derive(Debug)]
pub(super) struct Sources {
    /// The text of each file, by its name.
    contents: IndexMap<Str, Str, FxBuildHasher>,
    defines: Vec<Str>,
    main_file: Option<Str>,
    arguments: Vec<Str>,
}

impl Sources {
    /// Takes that metadata out of a module. Without it, sources come from the files of debug info.
    pub(super) fn take(cx: &mut Context) -> Self {
        let string = |md: Option<Md>| match cx.metadata[md?] {
            MdData::String(text) => Some(text),
            _ => None,
        };
        let strings = |name| {
            let operands = cx.named_metadata(name).first().map(|&md| cx.metadata.operands(md));
            operands.into_iter().flatten().filter_map(|&md| string(md))
        };
        let listed =
            |&md| string(cx.metadata.operand(md, 0)).zip(string(cx.metadata.operand(md, 1)));
        let mut contents: IndexMap<_, _, _> =
            cx.named_metadata(CONTENTS).iter().filter_map(listed).collect();
        if contents.is_empty() {
            let files = cx.metadata.iter().filter_map(|(md, _)| node_of(cx, md, DebugKind::File));
            contents.extend(files.filter_map(|file| {
                string(file.md(DebugKey::Filename)).zip(string(file.md(DebugKey::Source)))
            }));
            contents.retain(|&name, _| &cx.strings[name] != BUILT_IN_HEADER);
        }
        let sources = Self {
            contents,
            defines: strings(DEFINES).collect(),
            main_file: strings(MAIN_FILE).next(),
            arguments: strings(ARGUMENTS).collect(),
        };
        cx.metadata.named.retain(|(name, _)| !cx.strings[*name].starts_with(PREFIX));
        sources
    }

    /// Each of `arguments` is a flag's name or its value.
    pub(super) fn set_arguments(&mut self, cx: &mut Context, arguments: &[String]) {
        self.arguments = arguments.iter().map(|word| cx.strings.intern(word)).collect();
        let defines = arguments.windows(2).filter(|pair| pair[0] == "-D");
        self.defines = defines.map(|pair| cx.strings.intern(&pair[1])).collect();
    }

    pub(super) fn set_contents(&mut self, cx: &mut Context, files: &[(String, String)]) {
        let mut intern = |text: &String| cx.strings.intern(text);
        self.contents = files.iter().map(|(name, text)| (intern(name), intern(text))).collect();
        self.main_file = self.contents.keys().next().copied();
    }

    pub(super) fn restore(mut self, cx: &mut Context, unit: Md) {
        let unit_file = || cx.debug_node(cx.debug_node(unit)?.md(DebugKey::File)?);
        let name_of = |file| cx.strings.find(cx.debug_text(file, DebugKey::Filename));
        // Clang's own record of the main file lacks the folder.
        let names = [self.main_file, unit_file().and_then(name_of)].into_iter().flatten();
        let listed = names.clone().find_map(|name| self.contents.get_index_of(&name));
        // Debuggers take the first file for the main one.
        listed.inspect(|&index| self.contents.move_index(index, 0));
        let main_file = self.contents.keys().copied().chain(names).next().unwrap_or_default();
        let strings = |cx: &mut Context, strings: &[Str]| {
            let operands: Vec<_> = strings.iter().map(|&string| text(cx, string)).collect();
            list(cx, operands)
        };
        let files = self.contents.iter().map(|(&name, &text)| strings(cx, &[name, text])).collect();
        cx.set_named_metadata(CONTENTS, files);
        for (name, values) in
            [(DEFINES, &self.defines[..]), (MAIN_FILE, &[main_file]), (ARGUMENTS, &self.arguments)]
        {
            let node = strings(cx, values);
            cx.set_named_metadata(name, vec![node]);
        }
    }
}
