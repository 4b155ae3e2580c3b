//! The many ways in which text can say the same thing.

use crate::reprint;

#[track_caller]
fn assert_prints(input: &str, expected: &str) {
    let text = reprint(input);
    assert!(text.contains(expected), "`{input}` gave:\n{text}");
}

#[test]
fn numbers() {
    for (ty, written, printed) in [
        ("i8", "255", "-1"),
        ("i1", "1", "true"),
        ("i32", "u0xFFFFFFFE", "-2"),
        ("i32", "s0x6", "-2"),
        ("i64", "18446744073709551615", "-1"),
        ("i65", "-1", "-1"),
        ("i130", "-2", "u0x0000000000000003FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE"),
        ("half", "1.5", "0xH3E00"),
        ("half", "0x3FF8000000000000", "0xH3E00"),
        ("half", "f0x7C01", "0xH7C01"),
        ("half", "-inf", "0xHFC00"),
        ("float", "0.1", "0x3FB99999A0000000"),
        ("float", "f0x3DCCCCCD", "0x3FB99999A0000000"),
        ("float", "+0x1.8p1", "3.000000e+00"),
        ("float", "+qnan", "0x7FF8000000000000"),
        ("float", "-snan(0x1)", "0xFFF0000020000000"),
        ("float", "+nan(0x1)", "0x7FF8000020000000"),
        ("float", "0x36A0000000000000", "0x36A0000000000000"),
        ("double", "1e+100", "1.000000e+100"),
        ("double", "-0.0", "-0.000000e+00"),
        ("<2 x i32>", "<i32 0, i32 0>", "zeroinitializer"),
        ("<2 x i32>", "<i32 3, i32 3>", "splat (i32 3)"),
        ("[2 x float]", "[float undef, float undef]", "undef"),
        ("[2 x i8]", r#"c"\\\41""#, r#"c"\5CA""#),
    ] {
        assert_prints(&format!("@g = global {ty} {written}"), &format!(" {ty} {printed}\n"));
    }
}

#[test]
fn modules() {
    for (written, printed) in [
        ("@g = global b16 7", "@g = global i16 7"),
        ("@g = external global float addrspace(3)*", "global ptr addrspace(3)"),
        ("$c = comdat any @g = dso_local global i8 0, comdat($c), section \"s\"", "global i8 0\n"),
        ("/* a } comment */ declare spir_func void @f(i32, ...)", "declare void @f(i32, ...)"),
        ("declare void @f() nounwind \"a\"=\"b\" #7", "#0 = { nounwind \"a\"=\"b\" }"),
        ("!n = !{!9} !9 = !{!{i8 1}, !{i8 1}}", "!0 = !{!1, !1}"),
        ("!n = !{!4000000000} !4000000000 = !{ptr @g} @g = global i8 0", "!0 = !{ptr @g}"),
        ("target triple = \"dxil-ms-dx\" declare void @f(ptr)", "declare void @f(ptr)"),
    ] {
        assert_prints(written, printed);
    }
}

#[test]
fn instructions() {
    for (written, printed) in [
        ("; a } in a \" comment\n add i32 %i, 1\n %9 = add i32 %1, 2 ", "%2 = add i32 %1, 2"),
        ("%r = or disjoint i32 %i, 1", "%r = or i32 %i, 1"),
        ("%r = trunc nuw i32 %i to i8", "%r = trunc i32 %i to i8"),
        ("%r = icmp samesign ult i32 %i, 1", "%r = icmp ult i32 %i, 1"),
        ("%r = getelementptr nusw nuw i8, ptr null, i32 %i", "%r = getelementptr i8, ptr null"),
        ("%r = addrspacecast <2 x i32> poison to <2 x i1>", "%r = trunc <2 x i32> poison"),
        ("fence syncscope(\"workgroup\") release", "fence release"),
        ("%r = call i32 @llvm.umin(i32 %i, i32 1)", "declare i32 @llvm.umin(i32, i32)"),
        ("call void @llvm.assume(i1 true) [ \"align\"(ptr null, i64 4) ]", "assume(i1 true)\n"),
        ("call void @llvm.a() br label %cold cold:", "\ncold:"),
        ("%r = extractvalue { i8, [2 x i32] } %s, 1, 0", "%r = extractvalue [2 x i32] %1, 0"),
        (
            "%r = insertvalue { i8, [2 x i32] } %s, i32 %i, 1, 0",
            "%2 = insertvalue [2 x i32] %1, i32 %i, 0\n  %r = insertvalue { i8, [2 x i32] } %s, [2 x i32] %2, 1",
        ),
    ] {
        let function =
            format!("define void @f(i32 %i, {{ i8, [2 x i32] }} %s) {{ {written}\nret void }}");
        assert_prints(&function, printed);
    }
}

#[test]
fn an_intrinsic_without_a_suffix_gets_one_function_for_each_type() {
    let calls = "call void @llvm.f(i8 0) call void @llvm.f(i1 0) call void @llvm.f(i1 1)";
    let text = reprint(format!("define void @f() {{ {calls} ret void }}"));
    assert_eq!(text.matches("declare void @llvm.f").count(), 2);
}
