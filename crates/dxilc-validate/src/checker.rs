//! What all checks share: the module, and the way to report on a piece of it.

use std::cell::{OnceCell, RefCell, RefMut};
use std::fmt::Display;

use dxilc_dxil::{Program, Resource};
use dxilc_ir::{Context, Global, Layouts, Module, SecondaryMap, Type, TypeData};
use dxilc_spec::Version;

use crate::describe::{self, Finding, Place};
use crate::{Rule, Violation};

/// Describing a subject may take a walk over its function, so this bound keeps the time linear.
const MAX_VIOLATIONS: usize = 32;

/// A module under validation.
pub(crate) struct Checker<'a> {
    pub(crate) module: &'a Module,
    pub(crate) cx: &'a Context,
    pub(crate) program: &'a Program,
    pub(crate) handle_type: Option<Type>,
    /// The types whose use in memory has been checked.
    pub(crate) checked_types: RefCell<SecondaryMap<Type, bool>>,
    resources_by_variable: SecondaryMap<Global, Option<&'a Resource>>,
    layouts: OnceCell<RefCell<Layouts>>,
    findings: RefCell<Vec<Finding>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(module: &'a Module, program: &'a Program) -> Self {
        let mut resources_by_variable = SecondaryMap::new();
        for resource in program.resources.iter().filter(|_| program.is_library()) {
            resource.global.inspect(|&global| resources_by_variable[global] = Some(resource));
        }
        let handle = module.cx.strings.find("dx.types.Handle");
        let is_handle = |(_, data): &(Type, &TypeData)| matches!(data, TypeData::Struct { name, .. } if Some(*name) == handle);
        Self {
            resources_by_variable,
            handle_type: module.cx.types.iter().find(is_handle).map(|(ty, _)| ty),
            module,
            cx: &module.cx,
            program,
            checked_types: RefCell::default(),
            layouts: OnceCell::new(),
            findings: RefCell::default(),
        }
    }

    /// Whether no rule has been broken so far.
    pub(crate) fn is_satisfied(&self) -> bool {
        self.findings.borrow().is_empty()
    }

    /// The verdict. `debug` is the same module with debug information.
    pub(crate) fn finish(self, debug: Option<&Module>) -> Result<(), Vec<Violation>> {
        match self.is_satisfied() {
            true => Ok(()),
            false => Err(describe::complete(self.module, debug, self.findings.into_inner())),
        }
    }

    /// Whether the shader model is 6.`minor` or later.
    pub(crate) fn has_model(&self, minor: u32) -> bool {
        self.program.shader_model >= Version::new(6, minor)
    }

    /// Whether the rules are those of validator 1.`minor` or later.
    pub(crate) fn has_validator(&self, minor: u32) -> bool {
        self.program.validator_version().at_least(1, minor)
    }

    /// The resource that a library keeps in a variable.
    pub(crate) fn resource_in(&self, variable: Global) -> Option<&'a Resource> {
        self.resources_by_variable[variable]
    }

    pub(crate) fn layouts(&self) -> RefMut<'_, Layouts> {
        self.layouts.get_or_init(|| RefCell::new(Layouts::new(self.cx))).borrow_mut()
    }

    pub(crate) fn size_of(&self, ty: Type) -> u32 {
        self.layouts().size(self.cx, ty)
    }

    /// Reports on `place`.
    pub(crate) fn at<'s>(&'s self, place: Place<'s>) -> Subject<'s> {
        Subject { checker: self, place }
    }
}

/// A piece of a module, of which rules are required.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) checker: &'a Checker<'a>,
    place: Place<'a>,
}

impl Subject<'_> {
    /// Reports `rule` unless it `holds`, which it returns.
    #[inline]
    pub(crate) fn require(&self, holds: bool, rule: Rule) -> bool {
        self.require_that(holds, rule, "")
    }

    /// As [`Self::require`], saying what was found.
    #[inline]
    pub(crate) fn require_that(&self, holds: bool, rule: Rule, detail: impl Display) -> bool {
        if !holds {
            self.report(rule, &detail);
        }
        holds
    }

    /// Requires that `amount` is at most `limit`.
    pub(crate) fn require_at_most(&self, amount: impl Into<u64>, limit: u32, rule: Rule) -> bool {
        let amount = amount.into();
        self.require_that(amount <= limit.into(), rule, format_args!("found {amount}"))
    }

    /// Reports `rule` as broken.
    pub(crate) fn refuse(&self, rule: Rule) {
        self.report(rule, &"");
    }

    #[cold]
    pub(crate) fn report(&self, rule: Rule, detail: &dyn Display) {
        let mut findings = self.checker.findings.borrow_mut();
        let holds =
            self.checker.program.validator_version().max(Version::new(1, 0)) >= rule.since();
        if findings.len() < MAX_VIOLATIONS && holds {
            let finding =
                Finding::new(self.checker.module, self.place, Violation::new(rule, detail));
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    }
}
