//! Reads a function's body: its blocks, their phis and their terminators.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Parser;
use super::headers::Signature;
use super::lexer::TokenKind;
use super::names::Name;
use super::operands::Operand;
use super::refusals::{EXCEPTIONS, unsupported};
use crate::ir::{
    Abi, Argument, Block, BlockId, Body, Dominators, Instruction, Phi, Terminator, TypeId, ValueId, limits, verify,
};
use crate::support::error::{Error, Result, Span};

/// For a guess at how many values a function has.
const USUAL_TOKENS_PER_VALUE: usize = 5;
const MOST_PLANNED_FOR: usize = 1 << 16;

pub struct BodyParser<'p, 'a> {
    pub parser: &'p mut Parser<'a>,
    pub body: Body,
    pub locals: FxHashMap<Name<'a>, ValueId>,
    /// The locals that have been used but not yet defined, and where.
    pub awaited: FxHashMap<ValueId, Span>,
    /// What the next value or block without a name is called.
    pub next_number: u32,
    /// Of the block that is being read.
    pub instructions: Vec<Instruction>,
    /// Until the whole body is read, a `BlockId` is an index into this: labels are used before they are placed.
    labels: Vec<Label>,
    label_ids: FxHashMap<Name<'a>, BlockId>,
    instruction_count: u32,
    frame_bytes: u64,
    resumes: Vec<(BlockId, Span)>,
}

struct Label {
    first_use: Span,
    block: Option<BlockId>,
    /// Works out the constant expressions that the phis of successors receive from this block.
    phi_inputs: Vec<Instruction>,
}

pub fn body<'a>(parser: &mut Parser<'a>, signature: &Signature<'a>) -> Result<Body> {
    let likely_values = (parser.unread.len() / USUAL_TOKENS_PER_VALUE).min(MOST_PLANNED_FOR);
    let body = Body {
        parameters: Vec::new(),
        variadic: signature.variadic,
        result: signature.result.ty,
        result_abi: signature.result.attributes.abi,
        no_jump_tables: false,
        values: Vec::with_capacity(likely_values),
        blocks: Vec::new(),
    };
    let mut reader = BodyParser {
        parser,
        body,
        locals: FxHashMap::with_capacity_and_hasher(likely_values / 2, FxBuildHasher),
        awaited: FxHashMap::default(),
        next_number: 0,
        instructions: Vec::new(),
        labels: Vec::new(),
        label_ids: FxHashMap::default(),
        instruction_count: 0,
        frame_bytes: 0,
        resumes: Vec::new(),
    };
    reader.parameters(signature)?;
    reader.parser.expect("{")?;
    loop {
        reader.block()?;
        while reader.parser.text() == "uselistorder" {
            reader.parser.skip_use_list_order()?;
        }
        if reader.parser.kind() == TokenKind::End || reader.parser.kind() == TokenKind::CloseBrace {
            break;
        }
    }
    reader.parser.expect("}")?;
    reader.parser.expect_end()?;
    reader.resolve_names()?;
    reader.refuse_resumes()?;
    verify::control_flow(&reader.body)?;
    Ok(reader.body)
}

impl<'a> BodyParser<'_, 'a> {
    fn parameters(&mut self, signature: &Signature<'a>) -> Result<()> {
        for parameter in [&signature.result].into_iter().chain(&signature.parameters) {
            parameter.attributes.check()?;
            self.parser.check_value_type(parameter.ty, parameter.span)?;
        }
        for parameter in &signature.parameters {
            if parameter.ty == TypeId::VOID {
                let error = Error::at(parameter.span, "a parameter cannot have the type `void`");
                return Err(error.with_hint("a function without parameters has `()`"));
            }
            let value = self.define_local(parameter.name.clone(), parameter.ty, parameter.span)?;
            let argument = self.argument(value, parameter.attributes.abi, parameter.span)?;
            self.body.parameters.push(argument);
        }
        Ok(())
    }

    /// Checks that the attributes suit the value.
    pub fn argument(&self, value: ValueId, abi: Abi, span: Span) -> Result<Argument> {
        let ty = self.body[value].ty;
        if let Some(byval) = abi.byval {
            self.parser.check_same_type(TypeId::POINTER, ty, span)?;
            self.check_frame(self.frame_bytes + u64::from(byval.size), span)?;
        }
        if abi.zeroext && abi.signext {
            return Err(Error::at(span, "a value cannot be both `zeroext` and `signext`"));
        }
        Ok(Argument { value, abi })
    }

    pub fn grow_frame(&mut self, bytes: u64, span: Span) -> Result<()> {
        self.frame_bytes = self.frame_bytes.saturating_add(bytes);
        self.check_frame(self.frame_bytes, span)
    }

    fn check_frame(&self, bytes: u64, span: Span) -> Result<()> {
        if bytes <= limits::FRAME_BYTES {
            return Ok(());
        }
        Err(Error::at(span, format!("the stack frame is bigger than the limit of {} MiB", limits::FRAME_BYTES >> 20)))
    }

    fn count_instruction(&mut self, span: Span) -> Result<()> {
        self.instruction_count += 1;
        if self.instruction_count <= limits::INSTRUCTIONS {
            return Ok(());
        }
        Err(Error::at(span, format!("this function has more than the limit of {} instructions", limits::INSTRUCTIONS)))
    }

    /// Gives what has no name the next number.
    pub fn name_or_number(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = self.next_number.max(number.saturating_add(1));
        }
        name
    }

    fn label_id(&mut self, name: Name<'a>, first_use: Span) -> BlockId {
        *self.label_ids.entry(name).or_insert_with(|| {
            self.labels.push(Label { first_use, block: None, phi_inputs: Vec::new() });
            BlockId::new(self.labels.len() - 1)
        })
    }

    fn block_name(&mut self) -> Result<BlockId> {
        let span = self.parser.span();
        let spelling = self.parser.expect_kind(TokenKind::Local, "a block such as `%loop`")?;
        Ok(self.label_id(Name::new(&spelling[1..]), span))
    }

    fn label(&mut self) -> Result<BlockId> {
        self.parser.expect("label")?;
        self.block_name()
    }

    fn block(&mut self) -> Result<()> {
        let span = self.parser.span();
        let mut name = None;
        if self.parser.kind() == TokenKind::Label {
            name = Some(Name::new(self.parser.advance().trim_end_matches(':')));
        }
        let name = self.name_or_number(name);
        let label = self.label_id(name.clone(), span);
        if self.labels[label.index()].block.is_some() {
            return Err(self.parser.defined_twice(span));
        }
        self.labels[label.index()].block = Some(BlockId::new(self.body.blocks.len()));
        let mut phis = Vec::new();
        let mut phis_may_follow = true;
        loop {
            while self.parser.eat(TokenKind::DebugRecord) {
                self.parser.skip_parentheses()?;
            }
            let start = self.parser.span();
            if matches!(self.parser.kind(), TokenKind::Label | TokenKind::CloseBrace | TokenKind::End) {
                let error = Error::at(start, format!("the block `%{}` has no terminator", name.to_text()));
                return Err(error.with_hint("end it with `ret` or `br`: a block never runs on into the next"));
            }
            self.count_instruction(start)?;
            let result = self.parser.local_name();
            if result.is_some() {
                self.parser.expect("=")?;
            }
            if self.parser.eat_text("phi") {
                if !phis_may_follow {
                    return Err(Error::at(self.parser.span_from(start), "phis must come first in their block"));
                }
                phis.push(self.phi(result, start)?);
            } else if let Some(terminator) = self.terminator()? {
                if result.is_some() {
                    return Err(Error::at(start, "a terminator gives no value to name"));
                }
                // The block gets a list that just fits, and the roomy one serves the next.
                let instructions = self.instructions.drain(..).collect();
                let terminator_span = self.parser.span_from(start);
                self.body.blocks.push(Block { name: name.to_text(), phis, instructions, terminator, terminator_span });
                return self.skip_attachments();
            } else {
                phis_may_follow = false;
                self.instruction(result, start)?;
            }
            self.skip_attachments()?;
        }
    }

    /// Skips `, !dbg !7` and the like.
    fn skip_attachments(&mut self) -> Result<()> {
        while self.parser.kind() == TokenKind::Comma && self.parser.kind_at(1) == TokenKind::Metadata {
            self.parser.unread.start += 2;
            self.parser.skip_metadata()?;
        }
        Ok(())
    }

    fn phi(&mut self, result: Option<(Name<'a>, Span)>, start: Span) -> Result<Phi> {
        self.parser.flags()?;
        let ty = self.parser.value_type()?;
        let mut entries = Vec::new();
        let mut has_more = self.parser.eat(TokenKind::OpenBracket);
        while has_more {
            let span = self.parser.span();
            let operand = self.unevaluated_operand(ty)?;
            self.parser.expect(",")?;
            entries.push((self.block_name()?, operand, span));
            self.parser.expect("]")?;
            has_more = self.parser.eat_operand_comma();
            if has_more {
                self.parser.expect("[")?;
            }
        }
        // A block is listed once for each of its edges to here.
        entries.sort_by_key(|entry| entry.0);
        if let Some([_, second]) = entries.array_windows().find(|[a, b]| a.0 == b.0 && a.1 != b.1) {
            return Err(Error::at(second.2, "this phi already has another value for this block"));
        }
        entries.dedup_by_key(|entry| entry.0);
        let incoming = entries.into_iter().map(|(label, operand, span)| (label, self.phi_input(label, operand, span)));
        let incoming = incoming.collect();
        let span = self.parser.span_from(start);
        Ok(Phi { result: self.define_local(result, ty, span)?, incoming, span })
    }

    fn phi_input(&mut self, from: BlockId, operand: Operand, span: Span) -> ValueId {
        let value = self.evaluate(operand, span);
        // Only phis have been read in this block, so all of its instructions were made just now.
        self.labels[from.index()].phi_inputs.append(&mut self.instructions);
        value
    }

    fn terminator(&mut self) -> Result<Option<Terminator>> {
        let span = self.parser.span();
        let opcode = self.parser.text();
        if !matches!(opcode, "ret" | "br" | "switch" | "unreachable" | "resume" | "indirectbr") {
            return Ok(None);
        }
        self.parser.advance();
        Ok(Some(match opcode {
            "ret" => {
                let span = self.parser.span();
                let ty = self.parser.any_type()?;
                let mismatch = self.parser.check_same_type(self.body.result, ty, self.parser.span_from(span));
                mismatch.map_err(|error| error.with_hint("`ret` must agree with the type after `define`"))?;
                Terminator::Return(if ty == TypeId::VOID { None } else { Some(self.operand(ty)?) })
            }
            "br" if self.parser.text() == "label" => Terminator::Jump(self.label()?),
            "br" => {
                let condition = self.operand_with_type(TypeId::I1)?;
                self.parser.expect(",")?;
                let if_true = self.label()?;
                self.parser.expect(",")?;
                Terminator::Branch { condition, if_true, if_false: self.label()? }
            }
            "switch" => self.switch()?,
            "indirectbr" => self.indirect_branch()?,
            "resume" => {
                self.resumes.push((BlockId::new(self.body.blocks.len()), span));
                self.typed_operand()?;
                Terminator::Unreachable
            }
            _ => Terminator::Unreachable,
        }))
    }

    fn switch(&mut self) -> Result<Terminator> {
        let value = self.integer_operand()?;
        self.parser.expect(",")?;
        let default = self.label()?;
        self.parser.expect("[")?;
        let mut cases = Vec::new();
        let mut seen = FxHashSet::default();
        while !self.parser.eat(TokenKind::CloseBracket) {
            let start = self.parser.span();
            let case = self.operand_with_type(self.body[value].ty)?;
            let span = self.parser.span_from(start);
            let case = self.body.as_int(case).cloned().ok_or_else(|| Error::at(span, "a case must be a number"))?;
            let is_new = seen.insert(case.clone());
            if !is_new {
                return Err(Error::at(span, format!("this switch already has a case for {case}")));
            }
            self.parser.expect(",")?;
            cases.push((case, self.label()?));
        }
        Ok(Terminator::Switch { value, default, cases })
    }

    fn indirect_branch(&mut self) -> Result<Terminator> {
        let address = self.operand_with_type(TypeId::POINTER)?;
        self.parser.expect(",")?;
        self.parser.expect("[")?;
        let mut targets = Vec::new();
        while self.parser.list_goes_on(targets.is_empty(), "]")? {
            self.parser.expect("label")?;
            let span = self.parser.span();
            let block = self.block_name()?;
            let name = Name::new(&self.parser.text_of(span)[1..]);
            targets.push((self.parser.label_symbol(self.parser.defining, name, span), block));
        }
        targets.sort_unstable();
        targets.dedup();
        Ok(if targets.is_empty() { Terminator::Unreachable } else { Terminator::IndirectBranch { address, targets } })
    }

    /// Even with `panic=abort`, unoptimised Rust has a `resume` in blocks that nothing leads to. Those do no harm.
    fn refuse_resumes(&self) -> Result<()> {
        if self.resumes.is_empty() {
            return Ok(());
        }
        let dominators = Dominators::new(&self.body);
        match self.resumes.iter().find(|&&(block, _)| dominators.is_reachable(block)) {
            Some(&(_, span)) => Err(unsupported(span, EXCEPTIONS, "resume")),
            None => Ok(()),
        }
    }

    /// Checks that all that is used is defined, and turns labels into blocks.
    fn resolve_names(&mut self) -> Result<()> {
        if let Some(&span) = self.awaited.values().min_by_key(|span| span.start) {
            return Err(Error::at(span, format!("`{}` is not defined", self.parser.text_of(span))));
        }
        let mut blocks = Vec::with_capacity(self.labels.len());
        for Label { first_use, block, phi_inputs } in &mut self.labels {
            let missing = || Error::at(*first_use, format!("there is no block `{}`", self.parser.text_of(*first_use)));
            let block = block.ok_or_else(missing)?;
            self.body[block].instructions.append(phi_inputs);
            blocks.push(block);
        }
        for block in &mut self.body.blocks {
            block.terminator.retarget(|label| blocks[label.index()]);
            for phi in &mut block.phis {
                phi.rename_predecessors(|label| Some(blocks[label.index()]));
            }
        }
        Ok(())
    }
}
