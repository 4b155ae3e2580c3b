//! The rules on ops that an entry's signatures and properties give a meaning to.

use dxilc_dxil::{Element, Entry};
use dxilc_ir::Value;
use dxilc_spec::{DxOp, InterpolationMode, Semantic, SignatureKind, Stage};

use super::code::{Code, Instruction, Survey};
use super::declarations::target;
use super::entry::{QUAD, vertex_count};
use crate::Rule;
use crate::checker::Checker;

const MAX_MESH_PAYLOAD_BYTES: u32 = 16 * 1024;

/// Whether the op may stand only in an entry's function or patch-constant function.
pub(super) fn needs_entry(op: DxOp) -> bool {
    use DxOp::*;
    matches!(op, LoadInput | StoreOutput | StoreVertexOutput | StorePrimitiveOutput)
        || matches!(op, DomainLocation | OutputControlPointID | LoadOutputControlPoint)
        || matches!(op, StorePatchConstant | Coverage | InnerCoverage | ViewID)
        || matches!(op, EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex)
        || matches!(op, EmitStream | CutStream | EmitThenCutStream)
}

/// Whether the op is checked against its entry, or against other ops of its function.
pub(super) fn depends_on_entry(op: DxOp) -> bool {
    needs_entry(op)
        || matches!(op, DxOp::GetMeshPayload | DxOp::DispatchMesh | DxOp::OutputComplete)
}

/// What an entry's code does with its signatures.
#[derive(Default)]
pub(super) struct Accesses {
    /// For each element of each signature, a bit for each column that an op names.
    pub(super) columns: [Vec<u8>; 3],
    pub(super) reads_view: bool,
    reads_coverage: bool,
    reads_inner_coverage: bool,
}

pub(super) fn check(checker: &Checker, entry: &Entry, survey: &Survey) -> Accesses {
    let columns = entry.signatures.each_ref().map(|signature| vec![0; signature.elements.len()]);
    let mut accesses = Accesses { columns, ..Accesses::default() };
    for func in [Some(entry.function), entry.tessellation.patch_function].into_iter().flatten() {
        let code = Code::new(checker, func, Some(entry));
        for &inst in &survey.functions[func].stage_ops {
            StageOp { it: code.instruction(inst), entry, accesses: &mut accesses }.check();
        }
    }
    accesses
}

struct StageOp<'a> {
    it: Instruction<'a>,
    entry: &'a Entry,
    accesses: &'a mut Accesses,
}

impl<'a> StageOp<'a> {
    fn check(&mut self) {
        use {DxOp::*, SignatureKind::*};
        let Some((op, operands)) = self.it.producing_op(self.it.inst.into()) else { return };
        let is_patch_function = self.it.code.func != self.entry.function;
        match op {
            LoadInput => {
                self.element(Input);
                self.check_vertex(operands[3]);
            }
            StoreOutput | StoreVertexOutput => _ = self.element(Output),
            StorePrimitiveOutput => _ = self.element(PatchOrPrimitive),
            StorePatchConstant => {
                self.require_place(is_patch_function, "this op is for the patch-constant function");
                self.element(PatchOrPrimitive);
            }
            LoadOutputControlPoint => {
                // Microsoft's validator takes every function of a library for an entry's own.
                let is_allowed = is_patch_function && !self.it.checker.program.is_library();
                self.require_place(is_allowed, "this op is for a shader's patch-constant function");
                self.element(Output);
            }
            OutputControlPointID => {
                self.require_place(!is_patch_function, "this op is for the control-point function");
            }
            EvalCentroid | EvalSampleIndex | EvalSnapped => self.check_evaluation(),
            AttributeAtVertex => {
                let mode = self.element(Input).map(|element| element.interpolation);
                let is_flat = mode.is_none_or(|mode| mode == InterpolationMode::Constant);
                self.it.require(is_flat, Rule::InstrAttributeAtVertexNoInterpolation);
            }
            DomainLocation => self.check_domain_location(operands[0]),
            EmitStream | CutStream | EmitThenCutStream => self.check_stream(operands[0]),
            Coverage | InnerCoverage => self.check_coverage(op),
            ViewID => self.accesses.reads_view = true,
            GetMeshPayload => self.check_payload(
                self.it.inst.into(),
                [Rule::SmMeshShaderPayloadSizeDeclared, Rule::SmMeshShaderPayloadSize],
            ),
            DispatchMesh => self.check_payload(
                operands[3],
                [
                    Rule::SmAmplificationShaderPayloadSizeDeclared,
                    Rule::SmAmplificationShaderPayloadSize,
                ],
            ),
            _ => {}
        }
    }

    fn require_place(&self, holds: bool, detail: &str) {
        self.it.require_that(holds, Rule::SmOpcodeInInvalidFunction, detail);
    }

    /// Checks the element, row and column that the first three operands name.
    fn element(&mut self, kind: SignatureKind) -> Option<&'a Element> {
        let it = &self.it;
        let id = it.require_constant(it.operands[0], "the element")? as usize;
        let Some(element) = self.entry.signature(kind).elements.get(id) else {
            it.report(Rule::InstrOpConstRange, &format_args!("there is no element {id}"));
            return None;
        };
        if let Some(row) = it.bits(it.operands[1]) {
            it.require_below(row, element.rows, "the row");
        }
        let column = it.require_constant(it.operands[2], "the column")?;
        // Microsoft's validator lets the column just past the last one through.
        let columns = u32::from(element.columns);
        if column == columns.into() || it.require_below(column, columns, "the column") {
            self.accesses.columns[kind as usize][id] |= 1 << column.min(7);
        }
        Some(element)
    }

    fn check_vertex(&self, vertex: Value) {
        let it = &self.it;
        let count = match self.entry.stage {
            _ if it.is_undef(vertex) => return,
            Stage::Vertex | Stage::Pixel => return it.refuse(Rule::SmOperand),
            Stage::Geometry => vertex_count(self.entry.geometry.input_primitive),
            _ => self.entry.tessellation.input_control_points,
        };
        if let Some(vertex) = it.bits(vertex) {
            it.require_below(vertex, count, "the vertex");
        }
    }

    fn check_evaluation(&mut self) {
        if let Some(element) = self.element(SignatureKind::Input) {
            let is_linear = element.interpolation >= InterpolationMode::Linear;
            self.it.require(is_linear, Rule::InstrEvalInterpolationMode);
            self.it.require(element.semantic != Semantic::Position, Rule::InstrCannotPullPosition);
        }
    }

    fn check_domain_location(&self, component: Value) {
        let count = if self.entry.tessellation.domain == QUAD { 2 } else { 3 };
        if let Some(component) = self.it.require_constant(component, "the component") {
            self.it.require(component < count, Rule::SmDomainLocationIdxOOB);
        }
    }

    fn check_stream(&self, stream: Value) {
        if let Some(stream) = self.it.require_constant(stream, "the stream") {
            let exists = stream < 4 && self.entry.geometry.streams >> stream & 1 != 0;
            let found = format_args!("there is no stream {stream}");
            self.it.require_that(exists, Rule::InstrOperandRange, found);
        }
    }

    fn check_coverage(&mut self, op: DxOp) {
        self.accesses.reads_coverage |= op == DxOp::Coverage;
        self.accesses.reads_inner_coverage |= op == DxOp::InnerCoverage;
        let reads_both = self.accesses.reads_coverage && self.accesses.reads_inner_coverage;
        self.it.require(!reads_both, Rule::SmPSCoverageAndInnerCoverage);
    }

    fn check_payload(&self, pointer: Value, [declared_rule, limit_rule]: [Rule; 2]) {
        let (it, declared) = (&self.it, self.entry.payload_size);
        let size = it.checker.size_of(target(it.cx(), it.type_of(pointer)));
        // Of an amplification shader's payload, Microsoft's validator measures only the pointer.
        let measured = if self.entry.stage == Stage::Mesh { size } else { 4 };
        let found = format_args!("{size} bytes are declared as {declared}");
        it.require_that(measured <= declared, declared_rule, found);
        it.require_at_most(size.max(declared), MAX_MESH_PAYLOAD_BYTES, limit_rule);
    }
}
