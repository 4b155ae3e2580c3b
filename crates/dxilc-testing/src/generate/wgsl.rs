//! Makes valid WGSL compute shaders. Their indexes, divisors and shift counts are arbitrary,
//! since the language defines them all.

use super::Choices;
use super::types::list;

#[derive(Clone, PartialEq)]
enum Ty {
    /// `u32`, `i32` or `bool`, and a number of lanes.
    Numbers(&'static str, u32),
    Array(Box<Ty>, u32),
    /// By its number.
    Struct(usize),
}

const U32: Ty = Ty::Numbers("u32", 1);

impl std::fmt::Display for Ty {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Numbers(scalar, 1) => write!(out, "{scalar}"),
            Self::Numbers(scalar, lanes) => write!(out, "vec{lanes}<{scalar}>"),
            Self::Array(element, len) => write!(out, "array<{element}, {len}>"),
            Self::Struct(number) => write!(out, "S{number}"),
        }
    }
}

/// Constants go through `k`, so that no expression is evaluated, and refused, by the front end.
const PRELUDE: &str = "
struct Uniforms { word: u32, rows: array<vec4<u32>, 3>, pair: vec2<i32>, matrix: mat3x2<f32> }
@group(0) @binding(0) var<storage, read_write> results: array<atomic<u32>>;
@group(0) @binding(2) var<uniform> uniforms: Uniforms;
fn k(x: u32) -> u32 { return x; }
fn put(x: u32) { atomicXor(&results[1u + atomicAdd(&results[0], 1u) % 200u], x); }
";

struct Generator<'a> {
    choices: Choices<'a>,
    structs: Vec<Vec<Ty>>,
    /// Variables in scope.
    places: Vec<(String, Ty)>,
    /// Each takes a pointer to its type, and gives a `u32`.
    functions: Vec<Ty>,
    names: u32,
}

/// A shader for one thread, with byte-address buffers at `u0` and `u1`, and a cbuffer at `b2`.
pub fn generate_wgsl(choices: Choices) -> String {
    let mut this =
        Generator { choices, structs: vec![], places: vec![], functions: vec![], names: 0 };
    let mut text = PRELUDE.to_string();
    for (name, space) in [
        ("stored", "@group(0) @binding(1) var<storage, read_write>"),
        ("group", "var<workgroup>"),
        ("own", "var<private>"),
    ] {
        let ty = this.any_type(2);
        text += &format!("{space} {name}: {ty};\n");
        this.places.push((name.into(), ty));
    }
    for number in 0..this.choices.below(3) {
        let ty = this.any_type(1);
        this.places.push(("(*argument)".into(), ty.clone()));
        let (body, result) = (this.block(2, false, "return 7u;"), this.expression(&U32, 2));
        text += &format!(
            "fn f{number}(argument: ptr<function, {ty}>) -> u32 {{ {body} return {result}; }}\n"
        );
        this.places.pop();
        this.functions.push(ty);
    }
    let body: String = (0..3).map(|_| this.block(3, false, "return;")).collect();
    text += &format!("@compute @workgroup_size(1) fn main() {{ {body} }}\n");
    for (number, fields) in this.structs.iter().enumerate() {
        let fields = fields.iter().enumerate().map(|(index, ty)| format!("m{index}: {ty}"));
        text += &format!("struct S{number} {{ {} }}\n", list(fields));
    }
    text
}

impl Generator<'_> {
    fn any_type(&mut self, depth: u32) -> Ty {
        match self.choices.below(if depth == 0 { 1 } else { 3 }) {
            0 => Ty::Numbers(self.choices.word("u32 i32"), self.choices.pick(&[1, 1, 2, 3, 4])),
            1 => Ty::Array(self.any_type(depth - 1).into(), self.choices.between(1, 5)),
            _ => {
                let fields =
                    (0..self.choices.between(1, 3)).map(|_| self.any_type(depth - 1)).collect();
                self.structs.push(fields);
                Ty::Struct(self.structs.len() - 1)
            }
        }
    }

    /// Follows up to `steps` members of a variable or value.
    fn member(&mut self, (mut path, mut ty): (String, Ty), steps: u32, depth: u32) -> (String, Ty) {
        for _ in 0..steps {
            let (element, len) = match ty {
                Ty::Numbers(_, 1) => break,
                Ty::Numbers(scalar, lanes) => (Ty::Numbers(scalar, 1), lanes),
                Ty::Array(element, len) => (*element, len),
                Ty::Struct(number) => {
                    let index = self.choices.below(self.structs[number].len() as u32) as usize;
                    (path, ty) = (format!("{path}.m{index}"), self.structs[number][index].clone());
                    continue;
                }
            };
            let index = match self.choices.below(3) {
                0 if depth > 0 => self.expression(&U32, depth - 1),
                1 if depth > 0 => {
                    format!("i32({} % {}u) - 1", self.expression(&U32, depth - 1), len + 2)
                }
                _ => self.choices.below(len).to_string(),
            };
            (path, ty) = (format!("{path}[{index}]"), element);
        }
        (path, ty)
    }

    fn place(&mut self, steps: u32, depth: u32) -> (String, Ty) {
        let variable = self.choices.pick(&self.places);
        self.member(variable, steps, depth)
    }

    fn expression(&mut self, ty: &Ty, depth: u32) -> String {
        let steps = self.choices.below(4);
        let (place, found) = self.place(steps, depth.min(1));
        let below = depth.saturating_sub(1);
        let members = match *ty {
            _ if found == *ty && self.choices.percent(60) => return place,
            Ty::Numbers(scalar, lanes) if depth > 0 => return self.operation(scalar, lanes, below),
            Ty::Numbers(scalar, 1) => return format!("{scalar}({})", self.word()),
            Ty::Numbers(scalar, lanes) => vec![Ty::Numbers(scalar, 1); lanes as usize],
            Ty::Array(ref element, len) => vec![(**element).clone(); len as usize],
            Ty::Struct(number) => self.structs[number].clone(),
        };
        format!("{ty}({})", list(members.iter().map(|member| self.expression(member, 0))))
    }

    fn word(&mut self) -> String {
        match self.choices.below(8) {
            0 => format!("uniforms.rows[uniforms.word + k({}u)].z", self.choices.below(3)),
            1 => self.choices.word("uniforms.word uniforms.pair.y arrayLength(&results)").into(),
            2 => format!("bitcast<u32>(uniforms.matrix[k({}u)].y) & 0xffu", self.choices.below(4)),
            3 | 4 => self.place(4, 0).0,
            _ => format!("k({}u)", self.choices.pick(&[0, 1, 2, 3, 31, 32, 77, 1 << 31, u32::MAX])),
        }
    }

    /// In a pattern, `$T` is a value of the type itself, `$U`, `$I` and `$B` have its lanes, `$W` is
    /// a `u32`, and `$N` and `$F` name the type and its float counterpart.
    fn operation(&mut self, scalar: &'static str, lanes: u32, depth: u32) -> String {
        let patterns = match self.choices.below(8) {
            _ if scalar == "bool" => "(($U)<=$U) ($I>=$I) ($U==$U) ($I!=$I) (!$B) ($B&$B) ($B|$B)",
            0..=2 => {
                "($T+$T) ($T-$T) ($T*$T) ($T/$T) ($T%$T) ($T&$T) ($T|$T) ($T^$T) ($T<<$U) ($T>>$U) (~$T)"
            }
            3 | 4 => {
                "min($T,$T) max($T,$T) clamp($T,$T,$T) abs($T) select($T,$T,$B) $N($B) $N($U) $N($I)"
            }
            5 => {
                "countOneBits($T) countLeadingZeros($T) countTrailingZeros($T) firstLeadingBit($T) \
                  firstTrailingBit($T) reverseBits($T) extractBits($T,$W,$W) insertBits($T,$T,$W,$W)"
            }
            6 if lanes == 1 => "$N($B&&$B) $N($B||$B) dot(vec2($T,$T),vec2($T,$T))",
            _ => "$N($F($I)*64.0) $N(floor($F($U)/4.0)) bitcast<$N>($U)",
        };
        let mut parts = self.choices.word(patterns).split('$');
        let start = parts.next().unwrap_or("").to_string();
        parts.fold(start, |text, part| {
            let (letter, rest) = part.split_at(1);
            let mut value = |scalar, lanes| self.expression(&Ty::Numbers(scalar, lanes), depth);
            let filled = match letter {
                "T" => value(scalar, lanes),
                "U" => value("u32", lanes),
                "I" => value("i32", lanes),
                "B" => value("bool", lanes),
                "W" => value("u32", 1),
                "N" => Ty::Numbers(scalar, lanes).to_string(),
                _ => Ty::Numbers("f32", lanes).to_string(),
            };
            text + &filled + rest
        })
    }

    /// `exit` is the statement that returns.
    fn block(&mut self, depth: u32, in_loop: bool, exit: &str) -> String {
        let known = self.places.len();
        let count = self.choices.between(1, 4);
        let statements: String =
            (0..count).map(|_| self.statement(depth, in_loop, exit) + "\n").collect();
        self.places.truncate(known);
        format!("{{\n{statements}}}")
    }

    fn statement(&mut self, depth: u32, in_loop: bool, exit: &str) -> String {
        self.names += 1;
        let (name, steps) = (format!("v{}", self.names), self.choices.below(4));
        let (word, condition) =
            (self.expression(&U32, 2), self.expression(&Ty::Numbers("bool", 1), 2));
        let kind = self.choices.below(12);
        let mut inner =
            |in_loop| if depth == 0 { "{}".into() } else { self.block(depth - 1, in_loop, exit) };
        match kind {
            0 => format!("if {condition} {} else {}", inner(in_loop), inner(in_loop)),
            1 => format!(
                "switch {word} % 4u {{ case 0u, 2u: {} default: {} }}",
                inner(in_loop),
                inner(in_loop)
            ),
            2 => format!("for (var {name} = {word} % 3u; {name} < 3u; {name}++) {}", inner(true)),
            3 => format!(
                "var {name} = 0; loop {{ {} continuing {{ {name}++; break if {name} > 2 || {condition}; }} }}",
                inner(true)
            ),
            4 if in_loop => format!(
                "if {condition} {{ {} }}",
                self.choices.pick(&["break;", "continue;", exit])
            ),
            5 | 6 => {
                let (place, ty) = self.place(steps, 2);
                format!("{place} = {};", self.expression(&ty, 3))
            }
            7 => {
                let ty = self.any_type(2);
                let value = if self.choices.percent(60) {
                    format!(" = {}", self.expression(&ty, 2))
                } else {
                    String::new()
                };
                self.places.push((name.clone(), ty.clone()));
                format!("var {name}: {ty}{value};")
            }
            8 if !self.functions.is_empty() => {
                let number = self.choices.below(self.functions.len() as u32) as usize;
                let ty = self.functions[number].clone();
                let value = self.expression(&ty, 1);
                self.places.push((name.clone(), ty));
                format!("var {name} = {value}; put(f{number}(&{name}));")
            }
            9 => {
                let (whole, ty) = self.place(steps, 1);
                format!(
                    "let {name} = {whole}; put(u32({}));",
                    self.member((name.clone(), ty), 4, 2).0
                )
            }
            _ => format!("put({word} + u32({}));", self.place(4, 2).0),
        }
    }
}
