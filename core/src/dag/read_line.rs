//! Takes one line of a dump apart.
//!
//! ```text
//! t5: i32,ch = load<(load (s32))> t0, t2, undef:i32
//! id  types    name and details   operands
//! t6: i32 = add nuw t5, Constant:i32<1>
//!               flags   a leaf
//! ```

use super::read_brackets::split_outside_brackets;
use super::read_details::details;
use super::{Detail, FloatCondition, NodeFlags, NodeId, Op, Origin, SDNode, SDValue, Type};
use crate::machine::MachineInfo;
use crate::support::error::{Error, Result, Span};
use crate::support::text::CleanText;

/// Tables are indexed by id, so one huge id would be as costly as that many nodes.
const HIGHEST_ID: u32 = 1 << 18;

/// Finds an operation by the name that a dump gives it.
pub type OpResolver<'a> = &'a dyn Fn(&str) -> Option<Op>;

/// What one line says.
pub struct Definition<'a> {
    pub id: NodeId,
    /// Without its operands, which are still text.
    pub node: SDNode,
    pub operands: Vec<&'a str>,
}

/// Every `&str` that its methods take is a slice of `text`, and so says where it stands.
pub struct LineReader<'a> {
    pub text: &'a CleanText<'a>,
    pub resolve: OpResolver<'a>,
    pub machine: &'static MachineInfo,
}

impl LineReader<'_> {
    pub fn definition<'t>(&self, line: &'t str, order: u32) -> Result<Definition<'t>> {
        let malformed = || self.error(line, "expected a line such as `t3: i32 = add t1, t2`".into());
        let (id_text, rest) = line.split_once(':').ok_or_else(malformed)?;
        let (types_text, rest) = rest.split_once('=').ok_or_else(malformed)?;
        let id = match parse_node_id(id_text) {
            Some(id) if id.0 <= HIGHEST_ID => id,
            _ => return Err(self.error(id_text, format!("expected an id from t0 to t{HIGHEST_ID}"))),
        };
        let mut types = Vec::new();
        for name in types_text.split(',') {
            types.push(self.type_named(name.trim())?);
        }

        let (name, mut rest) = split_name(rest.trim_start());
        let mut flags = NodeFlags::empty();
        while let Some((flag, after)) = split_flag(rest) {
            flags |= flag;
            rest = after;
        }
        let (mut node, operands_text) = self.node(name, &types, rest)?;
        node.flags = flags;
        node.origin = Origin { order, span: self.span(line) };

        let operands = split_outside_brackets(operands_text, ',');
        let operands = operands.into_iter().map(str::trim).filter(|operand| !operand.is_empty()).collect();
        Ok(Definition { id, node, operands })
    }

    /// `Constant:i32<4>`
    pub fn leaf(&self, text: &str) -> Result<SDNode> {
        let malformed = || self.error(text, "expected an operand such as `t5`, `t5:1` or `Constant:i32<4>`".into());
        let (name, rest) = text.split_once(':').ok_or_else(malformed)?;
        let type_end = rest.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let (type_name, rest) = rest.split_at(type_end);
        let (node, after) = self.node(name, &[self.type_named(type_name)?], rest)?;
        if !after.trim().is_empty() || !node.is_leaf() {
            return Err(malformed());
        }
        Ok(node)
    }

    /// The node without its operands, and the text after its details.
    fn node<'t>(&self, name: &str, types: &[Type], rest: &'t str) -> Result<(SDNode, &'t str)> {
        // A condition goes by its own name, such as `setult`, and never by that of its operation.
        if let Ok(condition) = name.parse() {
            let node = SDNode::new(Op::CondCode, &[Type::Other], &[]).with(Detail::Condition(condition));
            return Ok((node, rest));
        }
        if let Some(condition) = FloatCondition::named(name) {
            let node = SDNode::new(Op::CondCode, &[Type::Other], &[]).with(Detail::FloatCondition(condition));
            return Ok((node, rest));
        }
        let op = match (self.resolve)(&current_name(name)) {
            Some(op) if op != Op::CondCode => op,
            _ => return Err(self.error(name, format!("`{name}` is not an operation that this target has"))),
        };
        let (detail, after) = details(op, types[0], rest, self.machine).map_err(|expected| {
            let culprit = if rest.trim().is_empty() { name } else { rest.trim() };
            self.error(culprit, format!("expected {expected}"))
        })?;
        // These are printed with the type `ch`, but are no chains.
        let types = if matches!(op, Op::BasicBlock | Op::ValueType) { &[Type::Other] } else { types };
        Ok((SDNode::new(op, types, &[]).with(detail), after))
    }

    fn type_named(&self, name: &str) -> Result<Type> {
        match name {
            "ch" => Ok(Type::Chain),
            "glue" => Ok(Type::Glue),
            "Untyped" => Ok(Type::Untyped),
            _ => Type::named(name).ok_or_else(|| {
                self.error(name, format!("`{name}` is not `ch`, `glue` or a type such as `i8`, `f32` or `v4i16`"))
            }),
        }
    }

    pub fn error(&self, part: &str, message: String) -> Error {
        Error::at(self.span(part), message)
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text.as_str().as_ptr() as usize;
        self.text.original_span(start..start + part.len())
    }
}

/// Our name for what other versions of LLVM call otherwise.
fn current_name(name: &str) -> String {
    match name {
        "addcarry" => "uaddo_carry".into(),
        "subcarry" => "usubo_carry".into(),
        "poison" => "undef".into(),
        _ => name.replace("::RET_FLAG", "::RET_GLUE"),
    }
}

/// The operation's name, and the rest. One colon ends a name, but the two in a target's names do not.
fn split_name(text: &str) -> (&str, &str) {
    for (index, mark) in text.match_indices([' ', '\t', '<', '\'', ':']) {
        let is_double_colon = mark == ":" && (text[index + 1..].starts_with(':') || text[..index].ends_with(':'));
        if !is_double_colon {
            return text.split_at(index);
        }
    }
    text.split_at(text.len())
}

/// A flag such as ` nuw`, and the rest from the space after it.
fn split_flag(text: &str) -> Option<(NodeFlags, &str)> {
    let text = text.strip_prefix([' ', '\t'])?.trim_start();
    let (word, rest) = text.split_at(text.find([' ', '\t'])?);
    // We make no use of this one.
    if word == "nneg" {
        return Some((NodeFlags::empty(), rest));
    }
    Some((NodeFlags::from_name(&word.to_uppercase())?, rest))
}

/// `t5`
pub fn parse_node_id(text: &str) -> Option<NodeId> {
    let number = text.trim().strip_prefix('t')?;
    number.parse().ok().map(NodeId)
}

/// `t5` or `t5:1`
pub fn parse_value(text: &str) -> Option<SDValue> {
    let (id, result) = text.split_once(':').unwrap_or((text, "0"));
    Some(SDValue { node: parse_node_id(id)?, result: result.parse().ok()? })
}
