//! Reads attributes. Those that change the code are kept or refused; all others, known or not, are skipped.

use super::Parser;
use super::constants::is_constant_word;
use super::instructions::is_opcode;
use super::lexer::Kind;
use super::refusals::unsupported;
use super::types::is_type_word;
use crate::ir::{Abi, ByVal};
use crate::support::error::{Error, Result};

/// The attributes of one parameter, argument or result.
#[derive(Clone, Default)]
pub struct ValueAttributes {
    pub abi: Abi,
    pub align: Option<u32>,
    /// It is raised only if the function is compiled or called, so a declaration may say anything.
    pub refusal: Option<Box<Error>>,
}

#[derive(Clone, Default)]
pub struct FunctionAttributes {
    pub no_realign_stack: bool,
    pub returns_twice: bool,
    pub align: Option<u32>,
    pub refusal: Option<Error>,
}

impl ValueAttributes {
    pub fn check(&self) -> Result<()> {
        self.refusal.as_deref().cloned().map_or(Ok(()), Err)
    }

    /// A call's own attributes, with those that only the callee's declaration gives.
    pub fn merged_abi(&self, declared: &ValueAttributes) -> Abi {
        let align = self.align.or(declared.align);
        Abi {
            zeroext: self.abi.zeroext || declared.abi.zeroext,
            signext: self.abi.signext || declared.abi.signext,
            sret: self.abi.sret || declared.abi.sret,
            byval: self.abi.byval.or(declared.abi.byval).map(|it| ByVal { align: align.unwrap_or(it.align), ..it }),
        }
    }
}

fn is_foreign_convention(word: &str) -> bool {
    const FAMILIES: [&str; 7] = ["amdgpu_", "ptx_", "spir_", "aarch64_", "riscv_", "intel_", "cheriot_"];
    let is_numbered = word.strip_prefix("cc").is_some_and(|number| number.parse::<u32>().is_ok());
    let is_convention = word.ends_with("cc") || is_numbered || FAMILIES.iter().any(|family| word.starts_with(family));
    is_convention && !matches!(word, "ccc" | "arm_aapcscc" | "fastcc")
}

impl Parser<'_> {
    /// Reads up to the next type or value. Before a result's type, that takes in the calling convention.
    pub(super) fn value_attributes(&mut self) -> Result<ValueAttributes> {
        let mut attributes = ValueAttributes::default();
        loop {
            let (span, word) = (self.span(), self.text());
            if self.eat(Kind::String) {
                if self.eat(Kind::Equals) {
                    self.string()?;
                }
                continue;
            }
            if self.kind() != Kind::Word || is_type_word(word) || is_constant_word(word) {
                break;
            }
            self.advance();
            let mut refusal = None;
            match word {
                "zeroext" => attributes.abi.zeroext = true,
                "signext" => attributes.abi.signext = true,
                "sret" => attributes.abi.sret = true,
                "align" => attributes.align = Some(self.alignment()?),
                "byval" => {
                    self.expect("(")?;
                    let ty = self.any_type()?;
                    self.expect(")")?;
                    match self.object_size(ty, self.span_from(span)) {
                        Ok(size) => attributes.abi.byval = Some(ByVal { size, align: self.types.align(ty) }),
                        Err(error) => refusal = Some(error),
                    }
                }
                "inalloca" | "preallocated" | "nest" | "swiftself" | "swifterror" | "swiftasync" => {
                    refusal = Some(unsupported(span, "this way of passing an argument", word));
                }
                // The numbers of the three conventions that we accept.
                "cc" if ["0", "8", "67"].iter().any(|number| self.eat_text(number)) => {}
                _ if is_foreign_convention(word) => {
                    self.eat(Kind::Integer);
                    let span = self.span_from(span);
                    let error = unsupported(span, "this calling convention", self.text_of(span));
                    refusal = Some(error.with_hint("dagstep accepts `ccc`, `arm_aapcscc` and `fastcc`"));
                }
                _ => {}
            }
            self.skip_parentheses()?;
            attributes.refusal = attributes.refusal.or(refusal.map(Box::new));
        }
        attributes.abi = attributes.merged_abi(&ValueAttributes::default());
        Ok(attributes)
    }

    /// Reads one attribute of a function or a call, if one is next.
    pub(super) fn function_attribute(&mut self, attributes: &mut FunctionAttributes) -> Result<bool> {
        let (span, spelling) = (self.span(), self.text());
        if !(self.eat(Kind::Word) || self.eat(Kind::String) || self.eat(Kind::AttributeGroup)) {
            return Ok(false);
        }
        let mut refusal = None;
        match spelling.trim_matches('"') {
            "no-realign-stack" => attributes.no_realign_stack = true,
            "returns_twice" => attributes.returns_twice = true,
            "align" => attributes.align = Some(self.alignment()?),
            "target-cpu" if self.eat(Kind::Equals) => {
                let cpu = (self.string()?, self.span_from(span));
                self.notes.cpu.get_or_insert(cpu);
            }
            word @ ("naked" | "interrupt" | "cmse_nonsecure_entry" | "cmse_nonsecure_call") => {
                refusal = Some(unsupported(span, "a special way to enter or leave a function", word));
            }
            _ => {
                if let Some(group) = self.attribute_groups.get(spelling) {
                    attributes.no_realign_stack |= group.no_realign_stack;
                    attributes.returns_twice |= group.returns_twice;
                    attributes.align = attributes.align.or(group.align);
                    refusal = group.refusal.clone();
                }
            }
        }
        attributes.refusal = attributes.refusal.take().or(refusal);
        if self.eat(Kind::Equals) {
            self.advance();
        }
        self.skip_parentheses()?;
        Ok(true)
    }

    /// Reads the attributes after a call's arguments. A word on a new line is the next instruction, even
    /// a misspelt one, unless it is one of the attributes that people wrap.
    pub(super) fn call_attributes(&mut self) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        loop {
            let word = self.text();
            let may_wrap = matches!(word, "nounwind" | "noreturn" | "readnone" | "readonly" | "optsize" | "minsize");
            let is_instruction = self.kind() == Kind::Word && !may_wrap && (self.at_line_start() || is_opcode(word));
            if is_instruction || !self.function_attribute(&mut attributes)? {
                return attributes.refusal.take().map_or(Ok(attributes), Err);
            }
        }
    }

    /// Reads `attributes #0 = { … }`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.advance();
        let name = self.expect_kind(Kind::AttributeGroup, "a group such as `#0`")?;
        self.expect("=")?;
        self.expect("{")?;
        let mut attributes = FunctionAttributes::default();
        while self.function_attribute(&mut attributes)? {}
        self.attribute_groups.insert(name, attributes);
        self.expect("}")
    }
}
