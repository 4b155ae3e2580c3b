//! HLSL, through clang.

use std::fs::File;

use crate::{Folder, assert_has, is_signed, messages, parts, run};

const BLUR: &str = "blur.hlsl -T cs_6_0";

/// A shader whose `main` has `body` on line 3.
fn shader(body: &str) -> String {
    format!("RWBuffer<float> Out;\n[numthreads(1, 1, 1)] void main() {{\n{body}\n}}\n")
}

#[test]
fn a_missing_clang_gets_advice() {
    let folder = Folder::new();
    let nowhere = messages(folder.dxilc(BLUR).env_remove("DXILC_CLANG").env("PATH", ""), 1);
    assert_has(&nowhere, "no clang found. HLSL needs clang 21 or later");
    let wrong = messages(folder.dxilc(BLUR).env("DXILC_CLANG", "no-such-clang"), 1);
    assert_has(&wrong, "cannot run no-such-clang");
}

#[cfg(unix)]
#[test]
fn an_old_or_crashing_clang_is_reported_as_that() {
    let folder = Folder::new();
    for (clang, message) in
        [("old-clang", "is clang 14. HLSL needs"), ("crashing-clang", " crashed")]
    {
        let clang = crate::repository("crates/dxilc-cli/tests/fixtures").join(clang);
        assert_has(&messages(folder.dxilc(BLUR).env("DXILC_CLANG", clang), 1), message);
    }
}

#[test]
fn the_header_can_be_written_out() {
    let folder = Folder::new();
    folder.ok("headers new/include");
    assert_has(&folder.text("new/include/hlsl.h"), "InterlockedAdd");
}

#[test]
#[ignore = "needs clang"]
fn the_bytes_do_not_depend_on_the_folder() {
    let (here, there) = (Folder::new(), Folder::new());
    for flags in ["", "-Zi"] {
        let line = format!("{BLUR} {flags}");
        assert!(is_signed(&here.container(&line)));
        assert!(here.container(&line) == there.container(&line), "{line}");
    }
    let input = File::open(here.path("blur.hlsl")).unwrap();
    let piped = run(here.dxilc("- -x hlsl -T cs_6_0 -Fo -").stdin(input), 0);
    assert_eq!(piped.stdout, here.container(BLUR));
}

#[test]
#[ignore = "needs clang"]
fn macros_includes_and_dependencies_reach_clang() {
    let folder = Folder::new();
    folder.write("my lib/é.h", "\u{FEFF}#define TWICE(x) (2 * (x))\r\n");
    folder.write("a.fx", shader("#include <é.h>\nOut[0] = TWICE(N);").replace("main", "go"));
    assert_has(
        &folder.ok("a.fx -T cs_6_0 -E go -I my+lib -DN=1+-+22 -Fc - -MF d"),
        "-4.200000e+01",
    );
    folder.ok("a.fx -T cs_6_0 -E go -Imy+lib -D N -Fo a.dxil -MF d");
    assert_eq!(folder.text("d"), "a.dxil: a.fx my\\ lib/é.h\n");
}

#[test]
#[ignore = "needs clang"]
fn clang_warns_and_refuses_in_its_own_words() {
    let folder = Folder::new();
    folder.write("a.hlsl", shader("Out[0] = Out[1].xx;"));
    assert_has(&folder.messages("a.hlsl -T cs_6_0", 0), "a.hlsl:3:10: warning: ");
    assert_has(&folder.messages("a.hlsl -T cs_6_0 -WX", 1), "a.hlsl:3:10: error: ");
    assert_eq!(folder.messages("a.hlsl -T cs_6_0 -no-warnings", 0), "");
    folder.write("a.hlsl", shader("int i = Out[0]; Out[i] = i;"));
    assert_eq!(folder.messages("a.hlsl -T cs_6_0 -WX", 0), "");
    assert_has(&folder.messages("a.hlsl -T cs_6_0 -Wsign-conversion", 0), "changes signedness");
}

#[test]
#[ignore = "needs clang"]
fn code_generation_flags_show_in_the_listing() {
    let folder = Folder::new();
    folder.write("a.hlsl", shader("Out[0] = sin(Out[1]) + half(Out[2]);"));
    let plain = folder.ok("a.hlsl -T cs_6_7");
    assert_has(&plain, "fadd fast float");
    for (flags, part) in [
        ("-Gis", "fadd float"),
        ("-Gis", "!dx.precise"),
        ("-denorm preserve", "\"fp32-denorm-mode\"=\"preserve\""),
        ("-enable-16bit-types", "fptrunc float"),
    ] {
        let count = |listing: &str| listing.matches(part).count();
        assert!(count(&folder.ok(&format!("a.hlsl -T cs_6_7 {flags}"))) > count(&plain), "{flags}");
    }
    // The shader flags: ResMayNotAlias is bit 33, AllResourcesBound 8, DisableOptimizations 0.
    assert_has(&plain, "!{i32 0, i64 8589934592, i32 4,");
    let flagged = folder.ok("a.hlsl -T cs_6_7 -res-may-alias -all-resources-bound -Od");
    assert_has(&flagged, "!{i32 0, i64 257, i32 4,");
    // Without any flag, Microsoft's validator would miss ResMayNotAlias.
    assert_has(&folder.ok("a.hlsl -T cs_6_7 -res-may-alias"), "!{i32 0, i64 2, i32 4,");
}

#[test]
#[ignore = "needs clang 22 or later"]
fn a_root_signature_can_be_moved_to_its_own_file() {
    let folder = Folder::new();
    let line = "a.hlsl -T cs_6_0 -rootsig-define RS -DRS=\"DescriptorTable(UAV(u0))\"";
    folder.write("a.hlsl", shader("Out[0] = 1;"));
    assert_has(&parts(&folder.container(line)), "RTS0");
    let stripped = folder.container(&format!("{line} -Qstrip_rootsignature -Frs rs"));
    assert!(is_signed(&stripped) && !parts(&stripped).contains("RTS0"));
    assert_eq!(parts(&folder.read("rs")), "RTS0");
    assert!(is_signed(&folder.read("rs")));
}

#[test]
#[ignore = "needs clang"]
fn a_library_exports_a_function_that_copies_a_nested_struct() {
    let folder = Folder::new();
    let source = "struct A { float x[2]; }; struct B { A a; int n; };
        export float f(B b, int i) { B copy = b; copy.a.x[0] = copy.n; return copy.a.x[i]; }";
    folder.write("a.hlsl", source);
    let container = folder.container("a.hlsl -T lib_6_3");
    assert!(is_signed(&container) && parts(&container).contains("RDAT"));
}

#[test]
#[ignore = "needs clang"]
fn one_precise_value_makes_the_shader_strict() {
    let folder = Folder::new();
    let body = "precise float x = Out[1] * Out[2] + Out[3]; Out[0] = sin(x);";
    folder.write("a.hlsl", shader(body));
    folder.write("b.hlsl", shader(&body.replace("precise", "/* precise */")));
    let [precise, strict, fast] =
        ["a.hlsl", "b.hlsl -Gis", "b.hlsl"].map(|it| folder.container(&format!("{it} -T cs_6_0")));
    assert!(precise == strict && strict != fast);
}

#[test]
#[ignore = "needs clang 23"]
fn a_pragma_sets_the_order_of_all_matrices_or_is_refused() {
    let folder = Folder::new();
    let (pragma, matrix) = ("#pragma pack_matrix(row_major)\n", "float2x3 M;\n");
    let main = shader("Out[0] = M[0][1];");
    folder.write("pragma.h", pragma);
    folder.write("a.hlsl", format!("#include \"pragma.h\"\n{matrix}{main}"));
    folder.write("b.hlsl", format!("{matrix}{main}"));
    let [asked, rows, columns] =
        ["a.hlsl", "b.hlsl -Zpr", "b.hlsl"].map(|it| folder.container(&format!("{it} -T cs_6_0")));
    assert!(asked == rows && rows != columns);

    folder.write("a.hlsl", format!("float2x2 Early;\n{pragma}{matrix}{main}"));
    assert_has(&folder.messages("a.hlsl -T cs_6_0", 1), "changes the order between two matrices");
}

#[test]
#[ignore = "needs clang 23"]
fn the_header_adds_the_textures_that_clang_lacks() {
    let folder = Folder::new();
    folder.write("a.hlsl", include_str!("../fixtures/textures.hlsl"));
    let listing = folder.ok("a.hlsl -T cs_6_6");
    for resource in [
        "Texture1D<2xF32>",
        "Texture3D<4xF32>",
        "TextureCube<3xF32>",
        "RWTexture1D<U32>",
        "RWTexture2DArray<F32>",
        "RWTexture3D<4xF32>",
    ] {
        assert_has(&listing, &format!("resource: {resource}\n"));
    }
    assert_has(&listing, "float undef, i32 1, i32 2, i32 3, float %");
}

#[test]
#[ignore = "needs clang 22 or later"]
fn a_byte_address_buffer_comes_from_the_heap_and_has_a_barrier() {
    let folder = Folder::new();
    let body = "RWByteAddressBuffer raw = ResourceDescriptorHeap[7];
        raw.Store(0, 1); Barrier(raw, DEVICE_SCOPE);";
    folder.write("a.hlsl", shader(body));
    let listing = folder.ok("a.hlsl -T cs_6_8");
    assert_eq!(listing.matches("createHandleFromHeap(i32 218, i32 7,").count(), 1);
    assert_has(&listing, "resource: RWByteAddressBuffer\n");
    assert_has(&listing, "barrierByMemoryHandle(i32 245, %dx.types.Handle %2, i32 4)");
}

#[test]
#[ignore = "needs clang"]
fn clang_takes_the_whole_header_without_special_flags() {
    let folder = Folder::new();
    folder.ok("headers include");
    let clang = std::env::var("DXILC_CLANG").unwrap_or("clang".into());
    let line =
        "--driver-mode=dxc -T cs_6_8 blur.hlsl -fcgl -Fc a.ll -Xclang -isystem -Xclang include";
    assert_eq!(messages(&mut folder.program(&clang, line), 0), "");
    assert!(is_signed(&folder.container("a.ll")));
}

#[test]
#[ignore = "needs clang"]
fn an_export_cannot_change_a_static_resource() {
    let folder = Folder::new();
    let source = "RWBuffer<int> A, B; static RWBuffer<int> current = A;
        export void put() { current[0] = 1; }";
    folder.write("a.hlsl", source);
    assert!(is_signed(&folder.container("a.hlsl -T lib_6_3")));
    folder.write("a.hlsl", format!("{source}\nexport void next() {{ current = B; }}"));
    assert_has(&folder.messages("a.hlsl -T lib_6_3", 1), "a.hlsl:3:1: error: an export cannot");
}

#[test]
#[ignore = "needs clang 22 or later"]
fn no_warning_flag_changes_the_code() {
    let folder = Folder::new();
    folder.write("a.hlsl", shader("int2 v = Out[0];\nv *= 1.5; v *= Out[1]; Out[2] = v.y;"));
    assert_eq!(folder.messages("a.hlsl -T cs_6_0", 0).matches("warning: ").count(), 1);
    assert_has(
        &folder.messages("a.hlsl -T cs_6_0 -WX", 1),
        "a.hlsl:4:6: error: implicit conversion",
    );
    assert_has(&folder.ok("a.hlsl -T cs_6_0"), "1.500000e+00");
    for flags in ["-no-warnings", "-no-warnings -WX", "-Wno-conversion -WX"] {
        let line = format!("a.hlsl -T cs_6_0 {flags}");
        assert_eq!(folder.messages(&line, 0), "");
        assert!(folder.container(&line) == folder.container("a.hlsl -T cs_6_0"));
    }
}
