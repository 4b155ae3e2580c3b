//! `-Zi`, and the source positions of messages.

use crate::{Folder, assert_has, parts};

const WGSL: &str = "@group(0) @binding(0) var<storage, read_write> results: array<f32>;
var<private> gain = 2.0;
fn scale(v: vec2f, by: f32) -> vec2f {
    let scaled = v * by;
    gain += 1.0;
    return scaled;
}
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
    var sum = 0.5;
    for (var j = 0u; j < i; j++) {
        sum += results[j];
    }
    let q = scale(vec2f(results[0], results[9]), sum);
    results[i] = q.x / q.y + gain;
}";

/// The same shader, line for line.
const HLSL: &str = "RWStructuredBuffer<float> results;
static float gain = 2;
float2 scale(float2 v, float by) {
    float2 scaled = v * by;
    gain += 1;
    return scaled;
}
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float sum = 0.5;
    for (uint j = 0; j < i; j++) {
        sum += results[j];
    }
    float2 q = scale(float2(results[0], results[9]), sum);
    results[i] = q.x / q.y + gain;
}";

/// The values that a listing gives a variable, with the instruction behind each that has one.
fn values<'a>(listing: &'a str, comment: &str) -> Vec<&'a str> {
    let value = |line: &'a str| {
        let value = line.split_once(", i64 0")?.0.rsplit(' ').next()?;
        let definition = listing.split_once(&format!("\n  {value} = "));
        definition.map_or(Some(value), |(_, rest)| rest.split(' ').next())
    };
    listing.lines().filter(|line| line.contains(comment)).filter_map(value).collect()
}

fn check_listing(name: &str, source: &str) {
    let folder = Folder::new();
    folder.write(name, source);
    let listing = folder.ok(&format!("{name} -T cs_6_0 -Zi -D N=1 -Fo out.dxil -Fc -"));
    let line_of = |part| listing.lines().find(|line| line.contains(part)).unwrap();
    for (part, line) in [("fmul", 4), ("fdiv", 15), ("bufferStore", 15), ("icmp ult", 11)] {
        assert_has(line_of(part), &format!("; line:{line} "));
    }
    assert_has(line_of("!DILocation(line: 4, column: "), "inlinedAt: ");
    assert_eq!(values(&listing, r#"var:"sum""#), ["5.000000e-01", "phi", "fadd"]);
    assert_eq!(values(&listing, r#"var:"global.gain""#), ["2.000000e+00", "3.000000e+00"]);
    let second_half = r#"var:"scaled" !DIExpression(DW_OP_bit_piece, 32, 32) func:"scale""#;
    assert_eq!(values(&listing, second_half), ["fmul"]);
    assert_has(&listing, &format!("!{{!\"{name}\", !\"{}\\0A", source.lines().next().unwrap()));
    assert_has(&listing, r#"!{!"-T", !"cs_6_0", !"-Zi", !"-D", !"N=1"}"#);
    assert_has(&listing, r#"!{!"N=1"}"#);
    assert_has(&listing, r#"undef, !"results", "#);
}

#[test]
fn wgsl_keeps_its_lines_scopes_and_variables() {
    check_listing("a.wgsl", WGSL);
}

#[test]
#[ignore = "needs clang"]
fn hlsl_keeps_its_lines_scopes_and_variables() {
    check_listing("a.hlsl", HLSL);
}

#[test]
fn it_goes_to_the_container_or_a_pdb() {
    let folder = Folder::new();
    let has_module = |flags| parts(&folder.container(&format!("blur.ll {flags}"))).contains("ILDB");
    assert!(has_module("-Zi") && has_module("-Zi -Fd a.pdb -Qembed_debug"));
    assert!(!has_module("") && !has_module("-Zi -Qstrip_debug") && !has_module("-Zi -Fd a.pdb"));
    folder.write("symbols/other", "");
    assert_has(&parts(&folder.container("blur.ll -Zi -Fd symbols/ -Fsh hash")), "ILDN");
    let hash: String = folder.read("hash")[4..].iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(folder.read(&format!("symbols/{hash}.pdb")).starts_with(b"Microsoft C/C++ MSF"));
}

/// Each case is a source whose line 2 is at fault, and a part of the message.
fn check_errors(name: &str, cases: &[(&str, &str)]) {
    let folder = Folder::new();
    for (source, cause) in cases {
        folder.write(name, source);
        for flags in ["", "-Zi"] {
            let messages = folder.messages(&format!("{name} -T cs_6_0 -no-warnings {flags}"), 1);
            assert!(messages.starts_with(&format!("{name}:2:")), "{messages}");
            assert_has(&messages, cause);
            assert_has(&messages, source.lines().nth(1).unwrap());
        }
    }
}

#[test]
fn errors_point_at_wgsl() {
    let too_large = "@compute @workgroup_size(1) fn main() { _ = atomicAdd(&a[1], 1); }
        var<workgroup> a: array<atomic<u32>, 9000>;";
    let too_new = "var<workgroup> a: atomic<u64>;
        fn add() { atomicAdd(&a, 1lu); }
        @compute @workgroup_size(1) fn main() { add(); }";
    check_errors("a.wgsl", &[(too_large, "Sm.MaxTGSMSize"), (too_new, "shader model 6.6")]);
}

#[test]
#[ignore = "needs clang"]
fn errors_point_at_hlsl() {
    let in_an_intrinsic = "RWBuffer<uint> B; [numthreads(1, 1, 1)] void main() {
        B[0] = dot4add_u8packed(B[1], B[2], 0u); }";
    let in_a_method = "RWStructuredBuffer<int> B; void f() { B.IncrementCounter(); }
        [numthreads(1, 1, 1)] void main() { f(); B.DecrementCounter(); }";
    let in_a_binding = "RWBuffer<int> A : register(u0);
        RWBuffer<int> B : register(u0);
        [numthreads(1, 1, 1)] void main() { A[0] = B[1]; }";
    let in_a_variable = "RWBuffer<uint> B;
        groupshared uint a[9000]; void add() { InterlockedAdd(a[B[0]], 1u); }
        [numthreads(1, 1, 1)] void main() { add(); B[1] = a[1]; }";
    let in_an_entry = "RWBuffer<int> B;
        [RootSignature(\"SRV(t0)\")] [numthreads(1, 1, 1)] void main() { B[0] = 1; }";
    let cases = [
        (in_an_intrinsic, "shader model"),
        (in_a_method, "counter"),
        (in_a_binding, "overlaps"),
        (in_a_variable, "Sm.MaxTGSMSize"),
        (in_an_entry, "root signature"),
    ];
    check_errors("a.hlsl", &cases);
}
