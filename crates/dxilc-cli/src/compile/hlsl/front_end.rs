//! The runs of clang that give one shader's IR: one, unless the source needs a closer look.

use std::ffi::OsString;

use dxilc::Options;

use super::dialect::Dialect;
use super::edits::Edits;
use super::members::find_members;
use super::padding::Fault;
use super::preprocessed::Preprocessed;
use super::syntax::{MOST_LEVELS, Node, Refusal};
use super::warnings::{self, Warning};
use super::{arithmetic, columns, orders};
use crate::clang::{Clang, cc1};
use crate::compile::Job;
use crate::failure::{Failure, Result};
use crate::files;

/// The target of clang's Make rule, which gives way to the real one.
const RULE_TARGET: &str = "shader";
const RULE_FILE: &str = "dependencies";

pub(super) struct FrontEnd<'a> {
    job: &'a Job,
    clang: Clang<'a>,
    flags: Vec<OsString>,
    pub dialect: Dialect,
    /// The files for debug information to embed, where clang saw other text.
    pub sources: Vec<(String, String)>,
    strict_floats: bool,
    has_debug: bool,
}

impl<'a> FrontEnd<'a> {
    pub(super) fn new(job: &'a Job, options: &Options) -> Result<Self> {
        let flags = job.hlsl.command_line(options)?;
        Ok(Self {
            job,
            clang: Clang::new(&job.input, &flags, options.limits.input_bytes)?,
            flags,
            dialect: job.hlsl.dialect,
            sources: Vec::new(),
            strict_floats: options.strict_floats,
            has_debug: options.debug.enabled(),
        })
    }

    /// The shader's IR. Only the messages of the runs that count go to `log`.
    pub(super) fn translate(&mut self, log: &mut String) -> Result<Vec<u8>> {
        let mut messages = String::new();
        let ir = self.try_in_turn(&mut messages);
        warnings::sift(&mut messages, |_| self.job.hlsl.is_quiet);
        *log += &messages;
        ir
    }

    fn try_in_turn(&mut self, messages: &mut String) -> Result<Vec<u8>> {
        let mut ir = self.first_try(messages);
        if ir.is_err()
            && Dialect::may_explain(messages)
            && let Ok(source) = self.clang.preprocess(&self.plain_flags())
        {
            messages.clear();
            self.dialect = self.dialect.survey(&source).map_err(|why| self.clang.failure(why))?;
            if self.dialect.other_order.is_some() {
                return self.mend(None, messages);
            }
            ir = self.first_try(messages);
        }
        let hints = warnings::sift(messages, Warning::is_ours);
        let ir = ir?;
        // The closer look also gives the warnings that the user's own flags ask for.
        let are_wanted = !hints.is_empty() && self.flags.iter().any(warnings::turns_some_on);
        if are_wanted
            || arithmetic::is_suspected(&ir, &hints)
            || columns::is_suspected(&ir)
            || Fault::suspected(&ir).is_some()
        {
            messages.clear();
            return self.mend(Some(ir), messages);
        }
        Ok(ir)
    }

    fn first_try(&self, log: &mut String) -> Result<Vec<u8>> {
        let mut flags = self.flags_for_input();
        flags.extend(warnings::flags().map(OsString::from));
        self.clang.compile(&flags, log)
    }

    /// Reads clang's tree, and compiles the source again if that shows something to edit.
    fn mend(&mut self, ir: Option<Vec<u8>>, log: &mut String) -> Result<Vec<u8>> {
        let (dialect, (source, json)) = (self.dialect, self.inspect(log)?);
        let root = Node::parse(&json).map_err(|why| self.clang.failure(why))?;
        let (members, mut edits) = (find_members(&root, dialect.other_order), Edits::default());
        let text = source.text.as_str();
        let mut mend_all = || {
            arithmetic::mend(text, &root, &mut edits)?;
            if ir.as_deref().is_some_and(columns::is_from_clang_22) {
                columns::mend(&root, dialect.row_major, &mut edits)?;
            }
            match dialect.other_order {
                Some(_) => orders::mend(text, &root, &members, dialect.row_major, &mut edits),
                None => Ok(dialect.row_major),
            }
        };
        self.dialect.row_major = mend_all().map_err(|refusal| self.report(text, &refusal, log))?;
        if self.has_debug && !edits.is_empty() {
            let main = String::from_utf8_lossy(&self.clang.source).into_owned();
            self.sources = vec![(files::input_name(&self.job.input).to_owned(), main)];
            self.sources.extend(source.included_sources());
        }
        // The warnings are known, from the source as the user wrote it.
        self.flags.extend(cc1(["-w"]));
        let ir = match ir.filter(|_| edits.is_empty()) {
            Some(ir) => ir,
            None => {
                self.clang.substitute(&edits.apply(text))?;
                self.clang.compile(&self.flags_for_code(self.has_debug), log)?
            }
        };
        let checked = Fault::suspected(&ir).map_or(Ok(()), |fault| fault.check(&members, dialect));
        checked.map(|()| ir).map_err(|refusal| self.report(text, &refusal, log))
    }

    /// The preprocessed source, which clang reads from now on, and its tree as JSON.
    fn inspect(&mut self, log: &mut String) -> Result<(Preprocessed, Vec<u8>)> {
        let source = Preprocessed::new(&self.clang.preprocess_whole(&self.flags_for_input(), log)?);
        self.clang.substitute(&source.text)?;
        Ok((source, self.clang.syntax_tree(&self.plain_flags(), MOST_LEVELS, log)?))
    }

    /// Clang knows the file and line that an offset stands for, so it is made to report the error.
    fn report(&mut self, source: &str, refusal: &Refusal, log: &mut String) -> Failure {
        let before = source.get(..refusal.offset).unwrap_or_default();
        let line = before.rfind('\n').map_or(0, |end| end + 1);
        let (above, rest) = source.split_at(line);
        let (cause, column) = (&refusal.cause, before.len() - line);
        let written =
            self.clang.substitute(&format!("{above}{:>column$}error {cause}\n{rest}", '#'));
        let mut flags = self.plain_flags();
        flags.extend(cc1(["-fno-caret-diagnostics", "-w"]));
        let failed = written.and_then(|()| self.clang.compile(&flags, log)).err();
        failed.unwrap_or_else(|| self.clang.failure(cause))
    }

    /// The IR once more, with the places that it comes from.
    pub(super) fn with_lines(&self) -> Result<Vec<u8>> {
        self.clang.compile(&self.flags_for_code(true), &mut String::new())
    }

    /// The files that the shader was made from, as a Make rule has them after its colon.
    pub(super) fn prerequisites(&self) -> Result<Vec<u8>> {
        if self.job.outputs.dependencies.is_none() {
            return Ok(Vec::new());
        }
        let rule = std::fs::read(self.clang.scratch_file(RULE_FILE)).map_err(|error| {
            self.clang.failure(format!("clang listed no dependencies: {error}"))
        })?;
        Ok(rule.into_iter().skip(RULE_TARGET.len() + ":".len()).collect())
    }

    fn plain_flags(&self) -> Vec<OsString> {
        // All that clang's own -Gis does, without its warnings.
        let strict =
            (self.strict_floats || self.dialect.has_precise).then_some("-ffp-contract=off");
        cc1(strict).chain(self.dialect.flags()).chain(self.flags.iter().cloned()).collect()
    }

    fn flags_for_code(&self, has_debug: bool) -> Vec<OsString> {
        let mut flags = self.plain_flags();
        if has_debug {
            flags.push("-Zi".into());
            // Before version 23, clang embeds sources only in this way.
            flags.extend(cc1(["-dwarf-version=5", "-gembed-source"]));
        }
        flags
    }

    /// For a run that reads the user's own files.
    fn flags_for_input(&self) -> Vec<OsString> {
        let mut flags = self.flags_for_code(self.has_debug);
        if self.job.outputs.dependencies.is_some() {
            flags.extend(cc1(["-MT", RULE_TARGET, "-dependency-file"]));
            flags.extend(cc1([self.clang.scratch_file(RULE_FILE)]));
        }
        flags
    }
}
