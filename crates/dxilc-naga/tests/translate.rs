//! What the IR holds for WGSL's guarantees and wgpu's controls, and what is refused.
//! The conformance suites execute the same features.

use std::collections::BTreeMap;

use dxilc_ir::{Limits, Result};
use dxilc_naga::{
    BindTarget, Checks, Depth, DynamicOffsets, Options, Register, SamplerHeaps, fragment_locations,
    parse_spirv, parse_wgsl,
};
use dxilc_spec::{ShaderModel, Stage};
use naga::ResourceBinding;

const WORDS: &str = "@group(0) @binding(0) var<storage, read_write> words: array<u32>;";

fn try_ir(source: &str, options: &Options) -> Result<String> {
    let module = parse_wgsl(source)?.translate(options, &Limits::default())?;
    dxilc_ir::verify(&module, &Limits::default()).expect("the IR is well formed");
    Ok(dxilc_llvm::print(&module))
}

fn ir(source: &str, options: &Options) -> String {
    try_ir(source, options).expect("the shader translates")
}

fn compute(declarations: &str, body: &str) -> String {
    format!("{declarations} {WORDS} @compute @workgroup_size(8) fn main() {{ {body} }}")
}

/// The message of a refusal, and the source from where it points.
fn refusal<'a>(source: &'a str, options: &Options) -> (String, &'a str) {
    let error = try_ir(source, options).expect_err("the shader is refused");
    (error.message.into(), error.origin.offset().map_or("", |offset| &source[offset..]))
}

fn register(space: u32, index: u32) -> Register {
    Register { space, index }
}

/// The space, first register and size of each handle, in order.
fn ranges(ir: &str) -> Vec<String> {
    let calls =
        ir.lines().filter(|line| line.contains("call") && line.contains("handlefrombinding"));
    let operands = calls.filter_map(|line| line.rsplit_once('(')).map(|(_, operands)| operands);
    operands
        .map(|it| it.replace("i32 ", "").split(", ").take(3).collect::<Vec<_>>().join(" "))
        .collect()
}

fn semantics(ir: &str) -> Vec<&str> {
    ir.lines()
        .filter(|line| line.contains("i32 -1, i8 -1"))
        .filter_map(|line| line.split('"').nth(1))
        .collect()
}

#[test]
fn the_entry_point_is_inferred_where_it_can_be() {
    let source = "@compute @workgroup_size(1) fn one() {} @compute @workgroup_size(2) fn main() {}
                  @fragment fn paint() {}";
    assert!(ir(source, &Options::default()).contains("\"2,1,1\""));
    assert!(
        ir(source, &Options { stage: Some(Stage::Pixel), ..Options::default() }).contains("@paint")
    );
    let (message, _) = refusal(&source.replace("main", "two"), &Options::default());
    assert!(message.contains("`one` (compute), `two` (compute), `paint` (pixel)"), "{message}");
    let wrong_stage = Options {
        entry_point: Some("one".into()),
        stage: Some(Stage::Pixel),
        ..Options::default()
    };
    assert!(refusal(source, &wrong_stage).0.contains("no pixel entry point `one`"));
}

#[test]
fn the_shader_model_is_the_lowest_that_will_do() {
    let half = compute("enable f16;", "words[0] = u32(f16(words[1]) * 2h);");
    let wide = compute("var<workgroup> sum: atomic<u64>;", "atomicAdd(&sum, 1lu);");
    let unused = compute("enable f16; fn unused(x: f16) {}", "");
    for (source, model) in [(&half, "6.2"), (&wide, "6.6"), (&unused, "6.0")] {
        assert!(ir(source, &Options::default()).contains(&format!("shadermodel{model}-compute")));
    }
    assert!(ir(&half, &Options::default()).contains("dx.nativelowprec"));
    let old = Options { shader_model: Some(ShaderModel::new(6, 0)), ..Options::default() };
    assert_eq!(refusal(&half, &old).0, "16-bit types need shader model 6.2, not 6.0");
}

#[test]
fn only_loops_that_may_not_end_get_a_counter() {
    let has_counter = |body: &str| {
        let source = compute("fn reset(i: ptr<function, u32>) { *i = 0u; }", body);
        ir(&source, &Options::default()).contains("store i32 -1")
    };
    for finite in [
        "for (var i = 0u; i < words[0]; i++) { words[i] = 1u; }",
        "for (var i = 0u; i <= 64u; i += 8u) { if i == 8u { continue; } }",
        "for (var i = 9; i >= 0; i--) {}",
        "for (var i = words[0]; i > 0u; i--) {}",
        "for (var i = words[0]; i > 0u; i >>= 1u) {}",
        "for (var i = i32(words[0]); i > 1; i /= 2) {}",
        "var i = 0u; while i < words[0] { words[i] = 1u; i++; }",
        "var i = 0u; loop { if i >= words[0] { break; } i++; words[i] = 1u; }",
    ] {
        assert!(!has_counter(finite), "{finite}");
    }
    for doubtful in [
        "loop {}",
        "for (var i = i32(words[0]); i > -2; i >>= 1u) {}",
        "for (var i = words[0]; i >= 0u; i >>= 1u) {}",
        "for (var i = words[0]; i > 0u; i /= 1u) {}",
        "var i = 0u; while i < 9u { if words[i] == 0u { continue; } i++; }",
        "var i = 0u; while i < 9u { if words[i] == 0u { i++; } }",
        "var i = 0u; loop { if i > words[0] { break; } i++; }",
        "for (var i = 0u; i <= words[0]; i++) {}",
        "for (var i = 0u; i < words[0]; i += 2u) {}",
        "for (var i = 0u; i < 0xFFFFFFFFu; i += 2u) {}",
        "for (var i = 9u; i >= 0u; i--) {}",
        "for (var i = 0u; i < 9u; i += 0u) {}",
        "for (var i = 0u; i < 9u; i++) { i = 0u; }",
        "for (var i = 0u; i < 9u; i++) { reset(&i); }",
        "var i = 0u; let stale = i; for (; stale < 9u; i++) {}",
        "var i = 0u; let stale = i; for (; i < 9u; i = stale + 1u) {}",
    ] {
        assert!(has_counter(doubtful), "{doubtful}");
    }
}

#[test]
fn each_check_can_be_turned_off() {
    let source = compute("var<workgroup> few: array<u32, 4>;", "while few[words[0]] == 0u {}");
    let marks = |checks| {
        let text = ir(&source, &Options { checks, ..Options::default() });
        ["llvm.umin", "Barrier", "store i32 -1"].map(|mark| text.contains(mark))
    };
    let all = Checks::default();
    assert_eq!(marks(all), [true; 3]);
    assert_eq!(marks(Checks { clamp_indices: false, ..all }), [false, true, true]);
    assert_eq!(marks(Checks { zero_workgroup_memory: false, ..all }), [true, false, true]);
    assert_eq!(marks(Checks { bound_loops: false, ..all }), [true, true, false]);
}

#[test]
fn zeroing_takes_as_little_code_for_a_large_array_as_for_a_small_one() {
    let lines = |length| {
        let declaration = format!("var<workgroup> cells: array<array<vec4f, 4>, {length}>;");
        let body =
            format!("var own: array<u32, {length}>; words[own[words[1]]] = u32(cells[0][0].x);");
        ir(&compute(&declaration, &body), &Options::default()).lines().count()
    };
    assert_eq!(lines(100), lines(500));
}

#[test]
fn large_values_are_copied_by_loops_or_not_at_all() {
    let text = |length, body| {
        let declarations = format!(
            "alias Rows = array<vec3u, {length}>;
             @group(0) @binding(1) var<storage> given: Rows;
             @group(0) @binding(2) var<storage, read_write> kept: Rows;
             fn pick(rows: Rows) -> u32 {{ return rows[words[0]].x; }}"
        );
        ir(&compute(&declarations, body), &Options::default())
    };
    let copies = "let old = kept; kept = Rows(); words[0] = pick(old);";
    assert_eq!(text(100, copies).lines().count(), text(100_000, copies).lines().count());
    assert!(text(100, copies).contains("alloca"));
    assert!(!text(100, "let rows = given; kept = rows; words[0] = pick(rows);").contains("alloca"));
}

#[test]
fn the_bias_of_a_sample_is_clamped() {
    let source =
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        @fragment fn main(@location(0) p: vec3f) -> @location(0) vec4f {
            return textureSampleBias(t, s, p.xy, p.z);
        }";
    let text = ir(source, &Options::default());
    assert!(text.contains("float -1.600000e+01") && text.contains("llvm.minnum"), "{text}");
}

#[test]
fn inputs_that_direct3d_lacks_are_refused_by_name() {
    let wide = "@fragment fn main(@location(0) @interpolate(flat) id: u64) {}";
    assert_eq!(refusal(wide, &Options::default()).0, "64-bit inputs and outputs are not supported");
    let draw = "enable draw_index;
        @vertex fn main(@builtin(draw_index) i: u32) -> @builtin(position) vec4f { return vec4f(); }";
    assert_eq!(refusal(draw, &Options::default()).0, "Direct3D has no built-in input `DrawIndex`");
}

#[test]
fn wgpus_controls_decide_the_registers() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> out: vec4f;
        @group(0) @binding(1) var picture: texture_2d<f32>;
        @group(0) @binding(2) var smoothly: sampler;
        var<immediate> level: f32;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) {
            let colour = textureSampleLevel(picture, smoothly, vec2f(groups.xy), level);
            out = colour;
        }";
    let mut by_default = ranges(&ir(source, &Options::default()));
    by_default.dedup();
    assert_eq!(by_default, ["255 0 1", "0 1 1", "0 2 1", "255 1 1", "0 0 1"]);

    let target = |binding, dynamic_offset| {
        let target = BindTarget {
            register: register(1, 10 + binding),
            dynamic_offset,
            ..BindTarget::default()
        };
        (ResourceBinding { group: 0, binding }, target)
    };
    let mut options = Options {
        bindings: Some([target(0, Some(1)), target(1, None), target(2, None)].into()),
        sampler_heaps: Some(SamplerHeaps {
            standard: register(2, 0),
            comparison: register(2, 2048),
            index_buffers: [(0, register(3, 0))].into(),
        }),
        dynamic_offsets: [(0, DynamicOffsets { register: register(4, 0), count: 2 })].into(),
        special_constants: Some(register(5, 0)),
        immediates: Some(register(6, 0)),
        ..Options::default()
    };
    let mut mapped = ranges(&ir(source, &options));
    mapped.dedup();
    assert_eq!(mapped, ["5 0 1", "1 11 1", "3 0 1", "2 0 2048", "6 0 1", "4 0 1", "1 10 1"]);

    options.bindings = Some(BTreeMap::new());
    let (message, place) = refusal(source, &options);
    assert_eq!(message, "`picture` is not in the binding map");
    assert!(place.starts_with("picture, smoothly"));
}

#[test]
fn indices_into_root_descriptors_are_clamped() {
    let source = compute(
        "@group(0) @binding(1) var<uniform> rows: array<vec4u, 4>;",
        "words[0] = rows[words[1]].x;",
    );
    let is_clamped = |root_descriptor| {
        let targets = [0, 1].map(|binding| {
            let target = BindTarget {
                register: register(0, binding),
                root_descriptor,
                ..BindTarget::default()
            };
            (ResourceBinding { group: 0, binding }, target)
        });
        ir(&source, &Options { bindings: Some(targets.into()), ..Options::default() })
            .contains("llvm.umin")
    };
    assert!(is_clamped(true) && !is_clamped(false));
}

#[test]
fn a_vertex_shader_drops_what_its_pixel_shader_does_not_read() {
    let source = "
        struct Outputs { @builtin(position) p: vec4f, @location(0) a: f32, @location(1) b: f32 }
        @vertex fn main() -> Outputs { return Outputs(vec4f(), 1, 2); }
        @fragment fn paint(@location(1) b: f32) {}";
    assert_eq!(semantics(&ir(source, &Options::default())), ["LOC", "LOC", "SV_Position"]);
    let fragment_inputs = fragment_locations(&parse_wgsl(source).unwrap().module, "paint");
    let text = ir(source, &Options { fragment_inputs, ..Options::default() });
    assert_eq!(semantics(&text), ["LOC", "SV_Position"]);
    assert!(text.contains("float 2.0") && !text.contains("float 1.0"));
}

#[test]
fn an_invariant_position_is_computed_without_fast_math() {
    let source =
        "@vertex fn main(@location(0) p: vec4f) -> @builtin(position) vec4f { return p * p; }";
    assert!(ir(source, &Options::default()).contains("fmul fast"));
    assert!(
        !ir(&source.replace("(position)", "(position) @invariant"), &Options::default())
            .contains("fast")
    );
}

#[test]
fn overrides_need_values() {
    let source = "override width: u32; @compute @workgroup_size(width) fn main() {}";
    let options = Options { overrides: vec![("width".into(), 48.0)], ..Options::default() };
    assert!(ir(source, &options).contains("\"48,1,1\""));
    assert!(refusal(source, &Options::default()).0.contains("'width'"));
}

#[test]
fn errors_point_at_their_cause() {
    for mark in ["", "\u{feff}"] {
        let unknown = format!("{mark}{}", compute("", "\r\n words[0] = missing;"));
        assert!(refusal(&unknown, &Options::default()).1.starts_with("missing;"));
    }
    let old = Options { shader_model: Some(ShaderModel::new(6, 5)), ..Options::default() };
    let wide = compute("var<workgroup> sum: atomic<u64>;", "words[0] = 1u; atomicAdd(&sum, 1lu);");
    assert!(refusal(&wide, &old).1.starts_with("atomicAdd"));
}

#[test]
fn ray_queries_and_mesh_shaders_are_refused_by_name() {
    let query = compute("enable wgpu_ray_query;", "var query: ray_query; rayQueryProceed(&query);");
    assert_eq!(refusal(&query, &Options::default()).0, "ray queries are not supported");
    let task = "enable wgpu_mesh_shader; var<task_payload> payload: u32;
        @task @payload(payload) @workgroup_size(1)
        fn main() -> @builtin(mesh_task_size) vec3u { return vec3(1u); }";
    assert_eq!(refusal(task, &Options::default()).0, "mesh and task shaders are not supported");
}

/// naga's offsets overflow here, which panics or wraps as the build has it.
#[test]
fn a_struct_of_four_gigabytes_is_refused() {
    for rest in ["", ", c: u32"] {
        let members = format!("a: u32, @size(4294967295) b: u32{rest}");
        let declarations =
            format!("struct S {{ {members} }} @group(0) @binding(1) var<storage> s: S;");
        assert!(parse_wgsl(&compute(&declarations, "words[0] = s.b;")).is_err());
    }
}

/// A compute shader of 4 by 2 threads, with the ids 5 to 19 free for its declarations and code.
fn spirv(declarations: &[(u32, &[u32])], code: &[(u32, &[u32])]) -> Vec<u8> {
    let text = |text: &[u8; 4]| u32::from_le_bytes(*text);
    let import = [20, text(b"GLSL"), text(b".std"), text(b".450"), 0];
    let entry = [5, 1, text(b"main"), 0];
    let start: [(u32, &[u32]); 7] = [
        (17, &[1]),              // OpCapability Shader
        (11, &import),           // OpExtInstImport
        (14, &[0, 1]),           // OpMemoryModel Logical GLSL450
        (15, &entry),            // OpEntryPoint GLCompute
        (16, &[1, 17, 4, 2, 1]), // OpExecutionMode LocalSize
        (19, &[2]),              // OpTypeVoid
        (33, &[3, 2]),           // OpTypeFunction
    ];
    let open: [(u32, &[u32]); 2] = [(54, &[2, 1, 0, 3]), (248, &[4])]; // OpFunction, OpLabel
    let close: [(u32, &[u32]); 2] = [(253, &[]), (56, &[])]; // OpReturn, OpFunctionEnd
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 21, 0];
    for (opcode, operands) in [&start, declarations, &open, code, &close].concat() {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn spirv_is_read() {
    // OpTypeFloat, OpTypeStruct and OpConstant, for a call of ModfStruct.
    let bytes =
        spirv(&[(22, &[5, 32]), (30, &[6, 5, 5]), (43, &[5, 7, 0])], &[(12, &[6, 8, 20, 36, 7])]);
    let module =
        parse_spirv(&bytes).unwrap().translate(&Options::default(), &Limits::default()).unwrap();
    let text = dxilc_llvm::print(&module);
    assert!(text.contains("\"4,2,1\"") && text.contains("llvm.trunc"), "{text}");
    assert!(parse_spirv(&bytes[..bytes.len() - 8]).is_err());
}

#[test]
fn combined_samplers_are_refused_by_name() {
    let declarations: [(u32, &[u32]); 7] = [
        (22, &[5, 32]),                  // OpTypeFloat
        (23, &[6, 5, 4]),                // OpTypeVector
        (25, &[7, 5, 1, 0, 0, 0, 1, 0]), // OpTypeImage
        (27, &[8, 7]),                   // OpTypeSampledImage
        (32, &[9, 0, 8]),                // OpTypePointer
        (59, &[9, 10, 0]),               // OpVariable
        (46, &[6, 11]),                  // OpConstantNull
    ];
    // OpLoad and OpImageSampleImplicitLod
    let bytes = spirv(&declarations, &[(61, &[8, 12, 10]), (87, &[6, 13, 12, 11])]);
    let message = parse_spirv(&bytes).unwrap_err().message;
    assert_eq!(&*message, "combined textures and samplers are not supported");
}

#[test]
fn long_chains_get_a_stack_that_fits_or_are_refused() {
    let chains = [
        format!(
            "words[0] = words[1]{};",
            " + array<u32, 1>()[0] /* ; /* } */ ; */ // ;\n".repeat(2000)
        ),
        format!(
            "if words[0] == 0u {{}} {}",
            "else if words[0] == 1u { words[1] = 1u; }".repeat(2000)
        ),
    ];
    for chain in chains {
        let source = compute("", &chain);
        let translate =
            |limits| Depth::of_wgsl(&source).run(&limits, || try_ir(&source, &Options::default()));
        assert!(translate(Limits::default()).unwrap().is_ok());
        let error = translate(Limits { naga_depth: 2000, ..Limits::default() }).unwrap_err();
        assert!(error.message.contains("naga_depth"));
    }
    let flat = compute("", &"if words[0] == 0u { words[1] = array(-1, -2)[0] + 1; }".repeat(2000));
    assert!(
        Depth::of_wgsl(&flat).run(&Limits { naga_depth: 16, ..Limits::default() }, || ()).is_ok()
    );
}

#[test]
fn a_huge_location_is_refused_before_naga_makes_room_for_it() {
    let source = "@fragment fn main(@location(4294967295) color: f32) {}";
    assert_eq!(refusal(source, &Options::default()).0, "location 4294967295 is above 65535");
}
