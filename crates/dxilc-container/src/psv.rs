//! The PSV0 part: what the runtime checks a pipeline state against without reading the bitcode.

use dxilc_spec::{ResourceClass, Version};

use crate::Error;
use crate::bytes::{Put, Reader};

/// The size of the fixed header in each layout.
const INFO_SIZES: [u32; 4] = [24, 36, 48, 52];
const ELEMENT_SIZE: u32 = 16;

/// How a resource is viewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PsvResourceType {
    Sampler = 1,
    Cbv,
    SrvTyped,
    SrvRaw,
    SrvStructured,
    UavTyped,
    UavRaw,
    UavStructured,
    UavStructuredWithCounter,
}

impl PsvResourceType {
    fn from_code(code: u32) -> Option<Self> {
        use PsvResourceType::*;
        let all = [
            Sampler,
            Cbv,
            SrvTyped,
            SrvRaw,
            SrvStructured,
            UavTyped,
            UavRaw,
            UavStructured,
            UavStructuredWithCounter,
        ];
        all.into_iter().find(|&view| view as u32 == code)
    }

    pub fn class(self) -> ResourceClass {
        match self {
            Self::Sampler => ResourceClass::Sampler,
            Self::Cbv => ResourceClass::CBuffer,
            Self::SrvTyped | Self::SrvRaw | Self::SrvStructured => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        }
    }
}

/// A range of registers that the shader binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PsvResource {
    pub view: PsvResourceType,
    pub space: u32,
    pub lower_bound: u32,
    /// The last register; `u32::MAX` if unbounded.
    pub upper_bound: u32,
    /// A `ResourceKind`, from layout 2.
    pub kind: u32,
    /// 1 if 64-bit atomics use it, from layout 2.
    pub flags: u32,
}

/// A signature element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PsvElement<'a> {
    /// Empty for a system value.
    pub name: &'a str,
    /// One semantic index for each row.
    pub indices: Vec<u32>,
    /// The first row and column, if it has a register.
    pub start: Option<(u8, u8)>,
    pub columns: u8,
    pub semantic: u8,
    /// As in [`crate::SignatureRow`].
    pub component_type: u8,
    pub interpolation: u8,
    pub dynamic_index_mask: u8,
    pub stream: u8,
}

/// The contents of PSV0. Fields that `layout` lacks are not written, and are read as zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Psv<'a> {
    /// 0 to 3; see [`Psv::layout_for`].
    pub layout: usize,
    /// Four words whose meaning depends on the stage.
    pub stage_info: [u32; 4],
    /// The least and greatest wave size that the shader allows.
    pub wave_lanes: [u32; 2],
    pub resources: Vec<PsvResource>,

    // Layout 1
    pub stage: u8,
    pub uses_view_id: bool,
    /// A geometry shader's vertex limit. Else the rows of the third signature, and in the high
    /// byte a mesh shader's topology.
    pub stage_extra: u16,
    pub input_rows: u8,
    /// For each stream.
    pub output_rows: [u8; 4],
    /// Inputs, outputs, and patch constants or primitive outputs.
    pub elements: [Vec<PsvElement<'a>>; 3],
    /// The masks of outputs that depend on the view, then the input-to-output tables.
    pub dependencies: Vec<u32>,

    // Layout 2
    pub num_threads: [u32; 3],

    // Layout 3
    pub entry_name: &'a str,
}

impl<'a> Psv<'a> {
    /// The layout that a validator version reads.
    pub fn layout_for(validator: Version) -> usize {
        [1, 6, 8].into_iter().filter(|&minor| validator.at_least(1, minor)).count()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut strings = vec![0];
        let mut indices = Vec::new();
        let mut elements = Vec::new();
        for element in self.elements.iter().flatten() {
            element.write(&mut elements, &mut strings, &mut indices);
        }
        let entry_name = if self.layout >= 3 { strings.put_string(self.entry_name) } else { 0 };
        strings.pad_to_word();

        let info_size = INFO_SIZES[self.layout];
        let mut out = Vec::with_capacity(128 + 24 * self.resources.len() + elements.len());
        out.put(&[info_size]);
        out.put(&self.stage_info);
        out.put(&self.wave_lanes);
        out.extend([self.stage, self.uses_view_id.into()]);
        out.extend(self.stage_extra.to_le_bytes());
        out.extend(self.elements.iter().map(|list| list.len() as u8));
        out.push(self.input_rows);
        out.extend(self.output_rows);
        out.put(&self.num_threads);
        out.put(&[entry_name]);
        out.truncate(4 + info_size as usize);

        let resource_words = if self.layout >= 2 { 6 } else { 4 };
        out.put(&[self.resources.len() as u32]);
        if !self.resources.is_empty() {
            out.put(&[4 * resource_words as u32]);
        }
        for &PsvResource { view, space, lower_bound, upper_bound, kind, flags } in &self.resources {
            out.put(&[view as u32, space, lower_bound, upper_bound, kind, flags][..resource_words]);
        }
        if self.layout >= 1 {
            out.put(&[strings.offset()]);
            out.append(&mut strings);
            out.put(&[indices.len() as u32]);
            out.put(&indices);
            if !elements.is_empty() {
                out.put(&[ELEMENT_SIZE]);
            }
            out.append(&mut elements);
            out.put(&self.dependencies);
        }
        out
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut part = Reader::new("PSV0 part", bytes);
        let info_size = part.word()?;
        let mut info = part.section(info_size)?;
        let mut psv = Self {
            layout: INFO_SIZES[1..].iter().filter(|&&size| size <= info_size).count(),
            stage_info: info.words()?,
            wave_lanes: info.words()?,
            resources: read_resources(&mut part)?,
            ..Self::default()
        };
        if psv.layout == 0 {
            return Ok(psv);
        }
        let [stage, uses_view_id] = info.bytes()?;
        (psv.stage, psv.uses_view_id) = (stage, uses_view_id != 0);
        psv.stage_extra = u16::from_le_bytes(info.bytes()?);
        let counts: [u8; 3] = info.bytes()?;
        [psv.input_rows] = info.bytes()?;
        psv.output_rows = info.bytes()?;

        let string_bytes = part.word()?;
        let strings = part.section(string_bytes)?;
        let index_count = part.word()?;
        let indices = part.section(index_count.saturating_mul(4))?;
        let element_size = if counts == [0; 3] { 0 } else { part.word()? };
        for (list, count) in psv.elements.iter_mut().zip(counts) {
            *list = part.list(count.into(), |part| {
                PsvElement::read(part.section(element_size)?, strings, indices)
            })?;
        }
        psv.dependencies = part.list(part.rest().len().div_ceil(4) as u32, Reader::word)?;
        if psv.layout >= 2 {
            psv.num_threads = info.words()?;
        }
        if psv.layout >= 3 {
            psv.entry_name = strings.string_at(info.word()?)?;
        }
        Ok(psv)
    }
}

fn read_resources(part: &mut Reader<'_>) -> Result<Vec<PsvResource>, Error> {
    let count = part.word()?;
    let size = if count == 0 { 0 } else { part.word()? };
    part.list(count, |part| {
        let mut record = part.section(size)?;
        let [view, space, lower_bound, upper_bound] = record.words()?;
        let [kind, flags] = record.words().unwrap_or_default();
        let view = PsvResourceType::from_code(view).ok_or(part.invalid("resource type"))?;
        Ok(PsvResource { view, space, lower_bound, upper_bound, kind, flags })
    })
}

impl<'a> PsvElement<'a> {
    const ALLOCATED: u8 = 0x40;

    fn write(&self, out: &mut Vec<u8>, strings: &mut Vec<u8>, indices: &mut Vec<u32>) {
        let name = if self.name.is_empty() { 0 } else { strings.put_string(self.name) };
        let shared = (0..indices.len()).find(|&at| indices[at..].starts_with(&self.indices));
        let indices_at = shared.unwrap_or_else(|| {
            indices.extend_from_slice(&self.indices);
            indices.len() - self.indices.len()
        });
        let (row, placement) =
            self.start.map_or((0, 0), |(row, column)| (row, Self::ALLOCATED | column << 4));
        out.put(&[name, indices_at as u32]);
        out.extend([
            self.indices.len() as u8,
            row,
            placement | self.columns & 15,
            self.semantic,
            self.component_type,
            self.interpolation,
            (self.stream & 3) << 4 | self.dynamic_index_mask & 15,
            0,
        ]);
    }

    fn read(
        mut record: Reader<'a>,
        strings: Reader<'a>,
        indices: Reader<'a>,
    ) -> Result<Self, Error> {
        let [name, indices_at] = record.words()?;
        let [rows, row, placement, semantic, component_type, interpolation, extra, _] =
            record.bytes()?;
        Ok(Self {
            name: strings.string_at(name)?,
            indices: indices.at(indices_at.saturating_mul(4))?.list(rows.into(), Reader::word)?,
            start: (placement & Self::ALLOCATED != 0).then_some((row, placement >> 4 & 3)),
            columns: placement & 15,
            semantic,
            component_type,
            interpolation,
            dynamic_index_mask: extra & 15,
            stream: extra >> 4 & 3,
        })
    }
}
