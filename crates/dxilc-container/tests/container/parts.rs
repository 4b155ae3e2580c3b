//! The container, its digest, and the small parts.

use dxilc_container::{
    Container, DebugName, DigestState, Error, FourCc, Part, ProgramPart, ShaderHash, SignaturePart,
    SignatureRow, digest_state, sign, write, write_pdb,
};
use dxilc_spec::{Stage, Version};

use crate::bytes_of;

fn private(size: u8) -> Vec<u8> {
    write(&[Part::new(FourCc::PRIV, Vec::from_iter(0..size))])
}

/// The sizes lie on both sides of the two places where the padding changes its form.
/// The digests are those of `conformance/digest.py`.
#[test]
fn the_digest_is_padded_as_direct3d_expects() {
    for (size, expected) in [
        (0, 0x4fac21f5c7a44356df754d5e9fa25c4d_u128),
        (31, 0xa05b1867137ec01abd1950feb8b9c85b),
        (32, 0x7934ac19105f814e71841e8dbb7deee2),
        (39, 0x39eb210cc9a82d9fd56e0d6d9a1fcca4),
        (40, 0xee6df05df04edeb0aaab5fbd5da87fa3),
        (200, 0x19ae5f8ffa1d868b795196ad4347c0c7),
    ] {
        let mut bytes = private(size);
        assert_eq!(digest_state(&bytes), DigestState::Absent);
        sign(&mut bytes);
        assert_eq!(bytes[4..20], expected.to_be_bytes(), "{size} bytes");
        assert_eq!(digest_state(&bytes), DigestState::Valid);
        *bytes.last_mut().unwrap() ^= 1;
        assert_eq!(digest_state(&bytes), DigestState::Wrong);
    }
}

#[test]
fn parts_come_back_in_their_order() {
    let parts = [Part::new(FourCc::SFI0, vec![7; 8]), Part::new(FourCc::PRIV, Vec::new())];
    let bytes = write(&parts);
    assert_eq!(bytes[20..40], bytes_of(&[1, 64, 2, 40, 56]));
    assert!(Container::parse(&bytes).unwrap().parts().eq(parts));
}

#[test]
fn a_damaged_container_is_refused() {
    let whole = private(4);
    for size in 0..whole.len() {
        assert!(Container::parse(&whole[..size]).is_err(), "{size} bytes");
    }
    for (at, word, expected) in [
        (0, 0, Error::NotAContainer),
        (20, 2, Error::Invalid("container", "version")),
        (28, u32::MAX, Error::Truncated("container")),
        (32, 40, Error::Invalid("container", "part offset")),
        (40, 0, Error::Invalid("container", "size")),
        (40, u32::MAX, Error::Truncated("container")),
    ] {
        let mut bytes = whole.clone();
        bytes[at..][..4].copy_from_slice(&word.to_le_bytes());
        assert_eq!(Container::parse(&bytes).unwrap_err(), expected);
    }
}

#[test]
fn a_program_has_its_header() {
    let program = ProgramPart {
        stage: Stage::Compute,
        shader_model: Version::new(6, 5),
        dxil_version: Version::new(1, 5),
        bitcode: b"BC\xC0\xDE!",
    };
    let bytes = program.to_bytes();
    let header = bytes_of(&[0x5_0065, 8, u32::from_le_bytes(*b"DXIL"), 0x105, 16, 5]);
    assert_eq!(bytes, [&header[..], b"BC\xC0\xDE!\0\0\0"].concat());
    assert_eq!(ProgramPart::parse(&bytes), Ok(program));
}

#[test]
fn a_shader_is_known_by_its_hash_and_name() {
    let hash = ShaderHash::of(b"abc");
    assert_eq!(hash.to_string(), "900150983cd24fb0d6963f7d28e17f72");
    assert_eq!(ShaderHash::parse(&hash.to_bytes()), Ok(hash));
    let name = DebugName("é.pdb").to_bytes();
    assert_eq!(name, "\0\0\x06\0é.pdb\0\0".as_bytes());
    assert_eq!(DebugName::parse(&name), Ok(DebugName("é.pdb")));
}

#[test]
fn a_signature_is_padded_from_validator_1_7() {
    let row = SignatureRow {
        stream: 0,
        name: 0,
        semantic_index: 2,
        system_value: 0,
        component_type: 3,
        register: 1,
        mask: 0xf,
        access_mask: 0x3,
        min_precision: 0,
    };
    let signature = SignaturePart { rows: vec![row], names: vec!["COLOR"] };
    let old = signature.to_bytes(Version::new(1, 6));
    assert_eq!(old, [&bytes_of(&[1, 8, 0, 40, 2, 0, 3, 1, 0x30f, 0])[..], b"COLOR\0"].concat());
    assert_eq!(signature.to_bytes(Version::new(1, 7)), [&old[..], &[0, 0]].concat());
    assert_eq!(SignaturePart::parse(&old), Ok(signature));
}

/// The larger container makes the directory span several blocks.
#[test]
fn a_pdbs_directory_leads_to_its_container() {
    for size in [1000, 200_000] {
        let container = Vec::from_iter((0..size).map(|at| (at % 251) as u8));
        let pdb = write_pdb(&container, [9; 16]);
        let words = |bytes: &[u8]| {
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it) as usize))
        };
        let [block_size, _, block_count, directory_size, _, list] = words(&pdb[32..56])[..] else {
            unreachable!()
        };
        assert_eq!(pdb.len(), block_size * block_count);
        let stream = |blocks: &[usize], size| {
            let bytes = blocks.iter().flat_map(|block| &pdb[block * block_size..][..block_size]);
            Vec::from_iter(bytes.copied().take(size))
        };
        let directory = words(&stream(&words(&stream(&[list], block_size)), directory_size));
        assert_eq!(directory[..7], [6, 0, 56, 0, 0, 0, size]);
        assert_eq!(stream(&directory[7..8], 28)[12..], [9; 16]);
        assert_eq!(stream(&directory[8..], size), container);
    }
}
