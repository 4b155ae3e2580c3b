//! Shaders whose matrices make dxilc read clang's tree. `conformance/pitfalls` has their values.

use crate::{Folder, assert_has, messages, parts};

const MAIN: &str = "RWBuffer<float> Out;\n[numthreads(1, 1, 1)] void main()";

#[test]
#[ignore = "needs clang 23"]
fn both_orders_keep_includes_warnings_sources_and_root_signatures() {
    let folder = Folder::new();
    folder.write(
        "é x.h",
        "\u{feff}#define ROOT \"CBV(b0), DescriptorTable(UAV(u0))\"\r\nrow_major float2x3 M;\r\n",
    );
    let body = "float2x3 m = M; Out[0] = m[0][1];\nM[0][0] + 1;";
    folder.write("a.hlsl", format!("#include \"é x.h\"\n{MAIN} {{\n{body}\n}}"));
    let line = "a.hlsl -T cs_6_0 -rootsig-define ROOT -Zi -Fo a.dxil -MF a.d";
    let warnings = folder.messages(line, 0);
    assert_has(&warnings, "a.hlsl:5:9: warning: expression result unused");
    assert_eq!(warnings.matches("warning: ").count(), 1);
    assert_eq!(folder.text("a.d").replace("./", ""), "a.dxil: a.hlsl é\\ x.h\n");
    let container = folder.read("a.dxil");
    assert!(["RTS0", "ILDB"].iter().all(|part| parts(&container).contains(part)));
    let listing = folder.ok("dis a.dxil");
    assert!(listing.contains("#include \\22") && listing.contains("row_major float2x3 M;\\0D"));
    assert!(!listing.contains("filename: \"-\""));
    assert!(!listing.contains("_from_other") && listing.contains("!DILocation(line: 4,"));
    assert!(folder.container("a.hlsl -T cs_6_0 -Zi") == folder.container("a.hlsl -T cs_6_0 -Zi"));
}

#[test]
#[ignore = "needs clang 23"]
fn what_clang_would_get_wrong_is_refused_at_its_line() {
    let holder = "struct S { row_major float2x2 m, all[2]; }; RWStructuredBuffer<S> B;";
    let cases = [
        (holder, "sincos(B[0].m, B[1].m, B[2].m);", 4, "as `out` or `inout`"),
        (holder, "float2x2 all[2] = B[0].all;", 4, "a whole array of row_major matrices"),
        (holder, "float flat[12] = (float[12])B[0];", 4, "cannot cast a struct"),
        ("row_major float2x3 A[2]; float2x3 B[2];", "", 1, "clang gives `A` the wrong size"),
        ("row_major float2x3 A[2]; StructuredBuffer<float2x2> B;", "", 1, "the wrong size"),
        ("cbuffer C { float a; float2x1 b; }", "Out[0] = a;", 1, "clang misplaces `b`"),
        ("float2x3 A; float3x2 B;", "Out[0] = (A * B)[0][0];", 4, "their product is `mul`"),
    ];
    let folder = Folder::new();
    for (declarations, body, line, cause) in cases {
        folder.write("a.hlsl", format!("{declarations}\n{MAIN} {{\n{body}\n}}"));
        let refusal = folder.messages("a.hlsl -T cs_6_0", 1);
        assert!(refusal.starts_with(&format!("a.hlsl:{line}:")), "{refusal}");
        assert_has(&refusal, cause);
    }
}

#[test]
#[ignore = "needs clang 23"]
fn a_tree_that_is_too_deep_is_refused() {
    let folder = Folder::new();
    for (terms, status) in [(480, 0), (520, 1), (3000, 1)] {
        let sum = "+ M[0][1]".repeat(terms);
        folder.write("a.hlsl", format!("row_major float2x2 M; {MAIN} {{ Out[0] = {sum}; }}"));
        let refusal = folder.messages("a.hlsl -T cs_6_0 -Fo a.dxil", status);
        assert_eq!(refusal.contains("at most 512 levels"), status == 1);
    }
}

#[test]
#[ignore = "needs clang-22 beside $DXILC_CLANG"]
fn what_clang_22_would_get_wrong_is_refused_too() {
    let clang = std::path::PathBuf::from(std::env::var("DXILC_CLANG").unwrap());
    let folder = Folder::new();
    let compile = |members: &str, status| {
        let types = "struct S { float3x3 m; }; StructuredBuffer<S> B;";
        let body = "Out[0] = B[0].m[0][1] + x;";
        folder.write("a.hlsl", format!("{types}\ncbuffer C {{ {members} }} {MAIN} {{ {body} }}"));
        let mut command = folder.dxilc("a.hlsl -T cs_6_0");
        messages(command.env("DXILC_CLANG", clang.with_file_name("clang-22")), status)
    };
    assert_eq!(compile("float x; float4x3 full;", 0), "");
    assert_has(&compile("float x; float3x4 a[2];", 1), "a.hlsl:2:22: error: clang 22 misplaces");
    let rows = "static float2x2 m = { 1, 2, 3, 4 };";
    folder.write("b.hlsl", format!("{rows}\n{MAIN} {{ Out[0] = m[0][1]; }}"));
    let mut command = folder.dxilc("b.hlsl -T cs_6_0 -Zpr");
    let refusal = messages(command.env("DXILC_CLANG", clang.with_file_name("clang-22")), 1);
    assert_has(&refusal, "b.hlsl:1:21: error: clang 22 mixes up");
    assert_has(&compile("float x; S s;", 1), "a.hlsl:1:12: error: clang 22 misplaces");
}
