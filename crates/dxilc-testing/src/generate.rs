//! Makes valid compute shaders, as LLVM text, whose results are fully defined.
//!
//! Code is made from the wanted type backwards, in scope of the values that dominate it. Each
//! shader uses a random subset of the features, so that one fault does not hide the others.

mod choices;
mod emit;
mod floats;
mod flow;
mod functions;
mod integers;
mod loops;
mod memory;
mod resources;
mod threads;
mod types;
mod values;
mod wgsl;

use std::collections::BTreeMap;

pub use self::choices::Choices;
use self::emit::{Value, overload_name};
use self::functions::{Callee, Function};
use self::resources::{Binding, CBuffer};
use self::types::{I32, Ty, list};
pub use self::wgsl::generate_wgsl;

const MAX_THREADS: u32 = 16;
/// The words that each thread has in a buffer of results.
const SLOTS: u32 = 16;

const DATA_LAYOUT: &str =
    "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

#[derive(Clone, Copy)]
enum Feature {
    Native16,
    Narrow,
    Int64,
    OddWidths,
    Wide,
    Floats,
    Doubles,
    SpecialFloats,
    Vectors,
    Aggregates,
    Bitcasts,
    Freeze,
    Intrinsics,
    Locals,
    Statics,
    Groupshared,
    Buffers,
    CBuffers,
    Puns,
    Unaligned,
    /// Phis, selects, parameters and variables that hold pointers or handles.
    PointerChoices,
    MemoryCalls,
    Atomics,
    Branches,
    Switches,
    Loops,
    /// Variables in place of phis, as in unoptimized code.
    NoPhis,
    /// Most operands are constants, for the folder.
    Constants,
    EarlyExits,
    Calls,
    Waves,
    /// Convergence tokens, as clang writes them from version 23.
    Tokens,
    Irreducible,
    Unoptimized,
}

struct Generator<'a> {
    choices: Choices<'a>,
    features: u64,
    /// The `x` of 6.x.
    shader_model: u32,
    threads: u32,
    /// How many more statements and expressions there may be.
    budget: u32,
    expression_depth: u32,
    statement_depth: u32,
    names: u32,
    function: Function,
    globals: Vec<String>,
    definitions: String,
    /// The result and parameter types of each intrinsic's overloads.
    declarations: BTreeMap<String, Vec<(String, String)>>,
    nodes: Vec<String>,
    callees: Vec<Callee>,
    observed_types: Vec<Ty>,
    observations: u32,
    bindings: Vec<Binding>,
    next_register: u32,
    cbuffers: Vec<CBuffer>,
    groupshared_bytes: u32,
}

/// A shader for [`crate::interpret`], with the buffers of [`crate::buffers::bind_all`].
pub fn generate(mut choices: Choices) -> String {
    let (shader_model, density) = (choices.below(10), choices.pick(&[25, 50, 50, 75]));
    let mut features = 0;
    for feature in 0..=Feature::Unoptimized as u32 {
        let chance = match feature {
            _ if feature == Feature::Native16 as u32 && shader_model < 2 => 0,
            _ if feature == Feature::Unoptimized as u32 => 25,
            _ if feature == Feature::Constants as u32 => 20,
            // No token may be used in an irreducible cycle.
            _ if feature == Feature::Irreducible as u32
                && features >> Feature::Tokens as u32 & 1 != 0 =>
            {
                0
            }
            _ => density,
        };
        features |= u64::from(choices.percent(chance)) << feature;
    }
    let generator = Generator {
        features,
        shader_model,
        threads: choices.pick(&[4, 8, 8, MAX_THREADS]),
        budget: choices.pick(&[15, 40, 100]),
        choices,
        expression_depth: 0,
        statement_depth: 0,
        names: 0,
        function: Function::default(),
        globals: Vec::new(),
        definitions: String::new(),
        declarations: BTreeMap::new(),
        nodes: Vec::new(),
        callees: Vec::new(),
        observed_types: Vec::new(),
        observations: 0,
        bindings: Vec::new(),
        next_register: 1,
        cbuffers: Vec::new(),
        groupshared_bytes: 0,
    };
    generator.module()
}

impl Generator<'_> {
    fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 != 0
    }

    fn sometimes(&mut self, feature: Feature, percent: u32) -> bool {
        self.has(feature) && self.choices.percent(percent)
    }

    /// Adds a metadata node, and gives its name.
    fn node(&mut self, text: String) -> String {
        self.nodes.push(text);
        format!("!{}", self.nodes.len() - 1)
    }

    fn module(mut self) -> String {
        let attributes =
            format!("\"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"{},1,1\"", self.threads);
        let entry = Function { is_uniform: true, converges: true, ..Function::default() };
        let (mut layouts, mut cbuffers) = Default::default();
        self.define("void @main()", &attributes, entry, |this| {
            this.function.scope.push(Value::thread());
            for slot in 0..3 {
                let input = this.result_slot(0, &I32, &Value::i32(slot));
                let word = this.load(&input);
                this.function.scope.push(word);
            }
            this.statements(16);
            let code = std::mem::take(&mut this.function.lines);
            (layouts, cbuffers) = this.finish_cbuffers();
            let bindings = std::mem::replace(&mut this.function.lines, code);
            this.function.prologue.extend(bindings);
        });

        let triple = format!("dxilv1.{0}-unknown-shadermodel6.{0}-compute", self.shader_model);
        let mut text =
            format!("target datalayout = \"{DATA_LAYOUT}\"\ntarget triple = \"{triple}\"\n\n");
        text += &format!("{layouts}{}\n\n{}", self.globals.join("\n"), self.definitions);
        for (name, overloads) in &self.declarations {
            for (index, (result, params)) in overloads.iter().enumerate() {
                text += &format!("declare {result} {}({params})\n", overload_name(name, index));
            }
        }
        text + &self.metadata(cbuffers)
    }

    fn metadata(mut self, cbuffers: Vec<String>) -> String {
        let flags = [
            (Feature::Native16, "dx.nativelowprec"),
            (Feature::Unoptimized, "dx.disable_optimizations"),
        ];
        let flags = flags.iter().filter(|(feature, _)| self.has(*feature));
        let flags: Vec<_> =
            flags.map(|(_, name)| format!("!{{i32 1, !\"{name}\", i32 1}}")).collect();
        let mut text = String::new();
        for (name, nodes) in [("hlsl.cbs", cbuffers), ("llvm.module.flags", flags)] {
            if !nodes.is_empty() {
                text += &format!(
                    "!{name} = !{{{}}}\n",
                    list(nodes.into_iter().map(|node| self.node(node)))
                );
            }
        }
        self.nodes
            .iter()
            .enumerate()
            .fold(text, |text, (index, node)| text + &format!("!{index} = {node}\n"))
    }
}
