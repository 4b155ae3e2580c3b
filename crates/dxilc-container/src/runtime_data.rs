//! The RDAT part: tables that describe a library to the runtime.

use dxilc_spec::Version;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Error;
use crate::bytes::{Put, Reader};

const FORMAT_VERSION: u32 = 0x10;
const STRINGS: u32 = 1;
const ARRAYS: u32 = 2;
const BLOBS: u32 = 5;

/// A reference to no record or array.
pub const NULL_REF: u32 = u32::MAX;

/// A table of fixed-size records. The discriminant is its type in the part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Resources = 3,
    Functions = 4,
    Subobjects = 6,
    NodeIds = 7,
    NodePortAttributes = 8,
    NodeAttributes = 9,
    NodePorts = 10,
    Nodes = 11,
}

/// Bytes in which each distinct item stands once.
#[derive(Default)]
struct Pool {
    offsets: IndexMap<Vec<u8>, u32, FxBuildHasher>,
    size: u32,
}

impl Pool {
    fn add(&mut self, item: Vec<u8>) -> u32 {
        let size = item.offset();
        *self.offsets.entry(item).or_insert_with(|| {
            self.size += size;
            self.size - size
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.offsets.keys().flatten().copied().collect()
    }
}

#[derive(Default)]
struct Records {
    bytes: Vec<u8>,
    count: u32,
    indices: FxHashMap<Vec<u32>, u32>,
}

/// Collects an RDAT part. Validators compare its bytes, so the order of calls matters.
pub struct RuntimeDataBuilder {
    shares_records: bool,
    strings: Pool,
    arrays: Pool,
    blobs: Pool,
    tables: [Records; Table::Nodes as usize + 1],
}

impl RuntimeDataBuilder {
    pub fn new(validator: Version) -> Self {
        let mut builder = Self {
            shares_records: validator.at_least(1, 7),
            strings: Pool::default(),
            arrays: Pool::default(),
            blobs: Pool::default(),
            tables: Default::default(),
        };
        builder.string("");
        builder
    }

    /// A reference to `text`.
    pub fn string(&mut self, text: &str) -> u32 {
        self.strings.add([text.as_bytes(), &[0]].concat())
    }

    /// A reference to an array of numbers or of other references.
    pub fn array(&mut self, items: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        bytes.put(&[items.len() as u32]);
        bytes.put(items);
        self.arrays.add(bytes) / 4
    }

    /// Adds a record, which must be as long as the table's others, and returns its index.
    pub fn record(&mut self, table: Table, words: &[u32]) -> u32 {
        let records = &mut self.tables[table as usize];
        if self.shares_records {
            let index = *records.indices.entry(words.to_vec()).or_insert(records.count);
            if index != records.count {
                return index;
            }
        }
        records.bytes.put(words);
        records.count += 1;
        records.count - 1
    }

    /// Adds a state subobject.
    pub fn subobject(&mut self, subobject: &Subobject) {
        let name = self.string(&subobject.name);
        let [a, b, c, d] = match subobject.kind {
            SubobjectKind::StateObjectConfig { flags } => [flags, 0, 0, 0],
            SubobjectKind::RootSignature { ref bytes, .. } => {
                [self.blobs.add(bytes.clone()), bytes.offset(), 0, 0]
            }
            SubobjectKind::Association { ref subobject, ref exports } => {
                let subobject = self.string(subobject);
                let exports: Vec<_> = exports.iter().map(|name| self.string(name)).collect();
                [subobject, self.array(&exports), 0, 0]
            }
            SubobjectKind::ShaderConfig { payload_size, attribute_size } => {
                [payload_size, attribute_size, 0, 0]
            }
            SubobjectKind::PipelineConfig { max_depth, flags } => {
                [max_depth, flags.unwrap_or(0), 0, 0]
            }
            SubobjectKind::HitGroup { kind, ref shaders } => {
                let [b, c, d] = shaders.each_ref().map(|name| self.string(name));
                [kind, b, c, d]
            }
        };
        self.record(Table::Subobjects, &[subobject.kind.code(), name, a, b, c, d]);
    }

    pub fn finish(self) -> Vec<u8> {
        let order = [STRINGS, 3, 4, ARRAYS, BLOBS, 6, 7, 9, 8, 10, 11];
        let sections = order.map(|kind| (kind, self.section(kind)));
        let sections = sections.iter().filter(|(_, bytes)| !bytes.is_empty());
        let count = sections.clone().count();
        let mut out = Vec::new();
        out.put(&[FORMAT_VERSION, count as u32]);
        out.resize(8 + 4 * count, 0);
        for (index, (kind, bytes)) in (0..).zip(sections) {
            out.point_here(8 + 4 * index);
            out.put(&[*kind, bytes.offset().next_multiple_of(4)]);
            out.extend_from_slice(bytes);
            out.pad_to_word();
        }
        out
    }

    fn section(&self, kind: u32) -> Vec<u8> {
        match kind {
            STRINGS => self.strings.to_bytes(),
            ARRAYS => self.arrays.to_bytes(),
            BLOBS => self.blobs.to_bytes(),
            _ => {
                let Records { bytes, count, .. } = &self.tables[kind as usize];
                let mut out = Vec::new();
                if let Some(stride) = bytes.offset().checked_div(*count) {
                    out.put(&[*count, stride]);
                    out.extend_from_slice(bytes);
                }
                out
            }
        }
    }
}

/// A named piece of a ray tracing state object, declared in a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
}

/// The contents of a [`Subobject`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        local: bool,
        bytes: Vec<u8>,
    },
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        payload_size: u32,
        attribute_size: u32,
    },
    /// With `flags`, it is a `RaytracingPipelineConfig1`.
    PipelineConfig {
        max_depth: u32,
        flags: Option<u32>,
    },
    /// `shaders` names the any-hit, closest-hit and intersection shader.
    HitGroup {
        kind: u32,
        shaders: [String; 3],
    },
}

impl SubobjectKind {
    /// Its `D3D12_STATE_SUBOBJECT_TYPE`.
    pub fn code(&self) -> u32 {
        match *self {
            Self::StateObjectConfig { .. } => 0,
            Self::RootSignature { local, .. } => 1 + u32::from(local),
            Self::Association { .. } => 8,
            Self::ShaderConfig { .. } => 9,
            Self::PipelineConfig { flags: None, .. } => 10,
            Self::HitGroup { .. } => 11,
            Self::PipelineConfig { flags: Some(_), .. } => 12,
        }
    }
}

impl Subobject {
    /// The subobjects in an RDAT part, which is the only place where a container keeps them.
    pub fn parse_all(runtime_data: &[u8]) -> Result<Vec<Self>, Error> {
        // Records may share what they refer to; this bounds the copies made of it.
        const GROWTH_LIMIT: usize = 64;
        let mut part = Reader::new("RDAT part", runtime_data);
        let [_, count] = part.words()?;
        let mut sections = [part.section(0)?; Table::Subobjects as usize + 1];
        for offset in part.list(count, Reader::word)? {
            let mut header = part.at(offset)?;
            let [kind, size] = header.words()?;
            if let Some(slot) = sections.get_mut(kind as usize) {
                *slot = header.section(size)?;
            }
        }
        let [_, strings, arrays, _, _, blobs, mut table] = sections;
        if table.rest().is_empty() {
            return Ok(Vec::new());
        }
        let budget = std::cell::Cell::new(runtime_data.len().saturating_mul(GROWTH_LIMIT));
        let spend = |size: usize| {
            let left = budget.get().checked_sub(size + 1);
            left.map(|left| budget.set(left)).ok_or(part.invalid("subobject table"))
        };
        let string = |at| strings.string_at(at).and_then(|s| spend(s.len()).map(|()| s.to_owned()));
        let [count, stride] = table.words()?;
        table.list(count, |table| {
            let [kind, name, a, b, c, d] = table.section(stride)?.words()?;
            let kind = match kind {
                0 => SubobjectKind::StateObjectConfig { flags: a },
                1 | 2 => {
                    spend(b as usize)?;
                    let bytes = blobs.at(a)?.take(b)?.to_vec();
                    SubobjectKind::RootSignature { local: kind == 2, bytes }
                }
                8 => {
                    let mut array = arrays.at(b.saturating_mul(4))?;
                    let count = array.word()?;
                    let exports = array.list(count, |array| string(array.word()?))?;
                    SubobjectKind::Association { subobject: string(a)?, exports }
                }
                9 => SubobjectKind::ShaderConfig { payload_size: a, attribute_size: b },
                10 => SubobjectKind::PipelineConfig { max_depth: a, flags: None },
                11 => SubobjectKind::HitGroup {
                    kind: a,
                    shaders: [string(b)?, string(c)?, string(d)?],
                },
                12 => SubobjectKind::PipelineConfig { max_depth: a, flags: Some(b) },
                _ => return Err(table.invalid("subobject kind")),
            };
            Ok(Self { name: string(name)?, kind })
        })
    }
}
