//! Attributes: groups, which each describe one target, and lists of groups.

use dxilc_ir::{Attribute, AttributeTarget, AttributeValue, Notes, SecondaryMap};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Writer;
use crate::bitcode::{FUNCTION_TARGET, attribute_form, attribute_record, block};
use crate::keywords::{LAST_DXIL_ATTRIBUTE, attribute_code};

/// For each set of notes, one more than the number of its attribute list; zero if it has none.
pub(super) type Lists = SecondaryMap<Notes, u32>;

impl Writer<'_> {
    pub(super) fn attributes(&mut self) -> Lists {
        let mut numbers = Lists::new();
        let mut groups = IndexSet::<SmallVec<[u64; 8]>, FxBuildHasher>::default();
        let mut lists = IndexSet::<SmallVec<[u64; 4]>, FxBuildHasher>::default();
        for &notes in &self.ids.notes {
            let mut attributes = SmallVec::<[_; 8]>::from_slice(&self.cx.notes(notes).attributes);
            attributes.sort_by_key(|attribute| target_code(attribute.target));
            let mut list = SmallVec::new();
            for group in attributes.chunk_by(|a, b| a.target == b.target) {
                self.record.push(target_code(group[0].target));
                group.iter().for_each(|attribute| self.push_attribute(attribute));
                if self.record.len() > 1 {
                    list.push(groups.insert_full(self.record.as_slice().into()).0 as u64 + 1);
                }
                self.record.clear();
            }
            if !list.is_empty() {
                numbers[notes] = lists.insert_full(list).0 as u32 + 1;
            }
        }
        if !lists.is_empty() {
            self.out.enter(block::ATTRIBUTE_GROUPS, 3);
            for (number, group) in (1..).zip(&groups) {
                self.record.push(number);
                self.record.extend(group);
                self.emit(attribute_record::GROUP);
            }
            self.out.leave();
            self.out.enter(block::ATTRIBUTE_LISTS, 3);
            lists.iter().for_each(|list| self.out.record(attribute_record::LIST, list));
            self.out.leave();
        }
        numbers
    }

    fn push_attribute(&mut self, attribute: &Attribute) {
        let code = attribute_code(&self.cx.strings[attribute.name]);
        match (attribute.value, code.filter(|&code| code <= LAST_DXIL_ATTRIBUTE)) {
            (AttributeValue::Quoted(value), _) => {
                let has_value = !self.cx.strings[value].is_empty();
                let form = [attribute_form::KEY, attribute_form::KEY_AND_VALUE];
                self.record.push(form[usize::from(has_value)]);
                for &text in &[attribute.name, value][..=usize::from(has_value)] {
                    let bytes = self.cx.strings[text].bytes().filter(|&byte| byte != 0);
                    self.record.extend(bytes.chain([0]).map(u64::from));
                }
            }
            (AttributeValue::Int(value), Some(code)) => {
                self.record.extend([attribute_form::INT, code, value]);
            }
            (_, Some(code)) => self.record.extend([attribute_form::FLAG, code]),
            (_, None) => {}
        }
    }
}

fn target_code(target: AttributeTarget) -> u64 {
    match target {
        AttributeTarget::Result => 0,
        AttributeTarget::Param(index) => u64::from(index) + 1,
        AttributeTarget::Function => FUNCTION_TARGET,
    }
}
