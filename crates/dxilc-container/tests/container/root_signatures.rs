//! Root signatures: their three layouts, and Direct3D's rules.

use dxilc_container::{
    DescriptorRange, PsvResource, PsvResourceType, RootPayload, RootSignature,
    RootSignatureVersion, Visibility,
};
use dxilc_spec::{ResourceClass, Stage};

use crate::bytes_of;

const MAX: u32 = u32::MAX;

/// What DXC makes of this, in versions 1.0 and 1.1:
///
/// ```text
/// RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), RootConstants(num32BitConstants = 3, b1),
/// UAV(u2, space = 1),
/// DescriptorTable(SRV(t0, numDescriptors = 4), UAV(u0, numDescriptors = unbounded),
///                 visibility = SHADER_VISIBILITY_VERTEX),
/// StaticSampler(s3)
/// ```
const FROM_DXC: [&[u32]; 2] = [
    &[
        1, 3, 24, 1, 128, 32, 1, 0, 60, 4, 0, 72, 0, 1, 80, 1, 0, 3, 2, 1, 2, 88, 0, 4, 0, 0, MAX,
        1, MAX, 0, 0, MAX, 85, 1, 1, 1, 0, 16, 4, 2, 0, 0x7f7fffff, 3, 0, 0,
    ],
    &[
        2, 3, 24, 1, 140, 32, 1, 0, 60, 4, 0, 72, 0, 1, 84, 1, 0, 3, 2, 1, 0, 2, 92, 0, 4, 0, 0, 0,
        MAX, 1, MAX, 0, 0, 0, MAX, 85, 1, 1, 1, 0, 16, 4, 2, 0, 0x7f7fffff, 3, 0, 0,
    ],
];

fn sample() -> RootSignature {
    RootSignature::parse(&bytes_of(FROM_DXC[1])).unwrap()
}

fn ranges(root: &mut RootSignature) -> &mut [DescriptorRange] {
    let RootPayload::Table(ranges) = &mut root.parameters[2].payload else { unreachable!() };
    ranges
}

#[test]
fn each_version_has_its_layout() {
    let mut root = sample();
    let (class, register, space) = (ResourceClass::Uav, 2, 1);
    assert_eq!(
        root.parameters[1].payload,
        RootPayload::Descriptor { class, register, space, flags: 0 }
    );
    assert_eq!((ranges(&mut root)[0].count, root.static_samplers[0].register), (4, 3));
    let with_sampler_flags = [&[3], &FROM_DXC[1][1..], &[0]].concat();
    for (version, words) in [
        (RootSignatureVersion::V1_0, FROM_DXC[0]),
        (RootSignatureVersion::V1_1, FROM_DXC[1]),
        (RootSignatureVersion::V1_2, &with_sampler_flags),
    ] {
        let (root, bytes) = (RootSignature { version, ..sample() }, bytes_of(words));
        assert_eq!(root.to_bytes(), bytes);
        assert_eq!(RootSignature::parse(&bytes), Ok(root));
        assert!((0..bytes.len()).all(|size| RootSignature::parse(&bytes[..size]).is_err()));
    }
}

#[test]
fn each_fault_is_named() {
    type Change = fn(&mut RootSignature);
    let cases: [(&str, Change); 11] = [
        ("the root signature has an unknown flag", |it| it.flags = 1 << 20),
        ("parameter 0 has an unknown visibility", |it| it.parameters[0].visibility = Visibility(8)),
        ("parameter 3 overlaps root parameter 0", |it| {
            it.parameters.push(it.parameters[0].clone())
        }),
        ("uses a reserved register space", |it| ranges(it)[0].space = MAX),
        ("has no descriptors", |it| ranges(it)[0].count = 0),
        ("mixes samplers", |it| ranges(it)[1].class = ResourceClass::Sampler),
        ("after an unbounded range", |it| ranges(it).reverse()),
        ("runs past the last register", |it| ranges(it)[0].register = MAX - 2),
        ("more than one DATA_ flag", |it| ranges(it)[0].flags = 6),
        ("sampler 0 has an unknown address mode", |it| it.static_samplers[0].address[1] = 0),
        ("anisotropy above 16", |it| it.static_samplers[0].max_anisotropy = 17),
    ];
    assert_eq!(sample().check(), Ok(()));
    for (expected, change) in cases {
        let mut root = sample();
        change(&mut root);
        let message = root.check().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_shader_must_find_each_of_its_resources() {
    use PsvResourceType::*;
    for (stage, view, [space, lower_bound, upper_bound], fault) in [
        (Stage::Vertex, SrvTyped, [0, 1, 3], None),
        (Stage::Vertex, UavTyped, [0, 9, MAX], None),
        (Stage::Compute, UavRaw, [1, 2, 2], None),
        (Stage::Vertex, SrvTyped, [0, 1, 4], Some("is not fully bound")),
        (Stage::Compute, SrvTyped, [0, 1, 3], Some("is not fully bound")),
        (Stage::Compute, UavTyped, [1, 2, 2], Some("needs a descriptor table")),
        (Stage::Pixel, Sampler, [0, 3, 3], Some("denies access to this stage")),
    ] {
        let resource = PsvResource { view, space, lower_bound, upper_bound, kind: 0, flags: 0 };
        match (sample().check_shader(stage, &[resource]), fault) {
            (Ok(()), None) => {}
            (Err(error), Some(fault)) if error.to_string().contains(fault) => {}
            outcome => panic!("{stage} {view:?}: {outcome:?}"),
        }
    }
}
