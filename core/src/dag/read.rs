//! Reads a DAG in LLVM's dump syntax: whatever `print` writes, and the same written by hand.
//!
//! Ids stay as they are, the node list is in the order of the lines, and the last line is the root.

use rustc_hash::FxHashMap;

use super::read_details::{details, split_outside_brackets};
use super::{Dag, Detail, NodeFlags, NodeId, Op, Origin, SDNode, SDValue, Type};
use crate::support::error::{Error, Result, Span};
use crate::support::text::{CleanText, Syntax};

/// Tables are indexed by id, so one huge id would be as costly as that many nodes.
const HIGHEST_ID: u32 = 1 << 18;

/// Finds an operation by the name that a dump gives it.
pub type Resolver<'a> = &'a dyn Fn(&str) -> Option<Op>;

struct Line<'a> {
    id: NodeId,
    node: SDNode,
    operands: Vec<&'a str>,
}

/// Whether the text looks like a DAG rather than IR: its first line that says anything defines a node.
pub fn is_dump(text: &str) -> bool {
    let text = CleanText::new(text, Syntax::Program);
    let types = lines(text.as_str())
        .next()
        .and_then(|line| Some(line.split_once(':').filter(|(id, _)| node_id(id).is_some())?.1.split_once('=')?.0));
    types.is_some_and(|types| !types.contains(['%', ';']))
}

/// Without comments, blank lines and LLVM's headings.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_heading = |line: &str| line.starts_with("SelectionDAG has ") || line.contains("selection DAG:");
    let lines = text.lines().map(|line| split_outside_brackets(line, ';')[0].trim());
    lines.filter(move |line| !line.is_empty() && !is_heading(line))
}

/// Fills an empty `dag`, and verifies it.
pub fn read(text: &str, resolve: Resolver, dag: &mut Dag) -> Result<()> {
    let text = &CleanText::new(text, Syntax::Program);
    let reader = Reader { text, resolve };
    let mut lines: Vec<Line> =
        lines(text.as_str()).zip(0..).map(|(line, order)| reader.line(line, order)).collect::<Result<_>>()?;
    let mut by_id = FxHashMap::default();
    for (index, line) in lines.iter().enumerate() {
        if by_id.insert(line.id, index).is_some() {
            return Err(Error::at(line.node.origin.span, format!("{} is defined twice", line.id)));
        }
    }
    let Some(root) = lines.last().map(|line| line.id) else { return Err(Error::new("there is no node in this DAG")) };
    dag.reserve_ids(lines.iter().map(|line| line.id).max().unwrap_or(root));

    // A line may use a later one, so each waits here until its operands exist.
    let (mut open, mut started): (Vec<usize>, _) = ((0..lines.len()).rev().collect(), vec![false; lines.len()]);
    while let Some(&index) = open.last() {
        let (waiting, line) = (open.len(), &lines[index]);
        for (operand, value) in line.operands.iter().filter_map(|operand| Some((operand, reference(operand)?))) {
            let source = *by_id
                .get(&value.node)
                .ok_or_else(|| reader.error(operand, format!("{} is never defined", value.node)))?;
            if !dag.contains(value.node) && std::mem::replace(&mut started[source], true) {
                return Err(reader.error(operand, format!("{} depends on itself through {operand}", line.id)));
            }
            if !dag.contains(value.node) {
                open.push(source);
                break;
            }
        }
        if open.len() == waiting {
            open.pop();
            if !dag.contains(line.id) {
                reader.add(dag, &mut lines[index])?;
            }
        }
    }
    let leaves = dag.ids().filter(|id| !by_id.contains_key(id));
    dag.set_node_order(leaves.chain(lines.iter().map(|line| line.id)).collect());
    dag.set_root(dag.chain_result(root).unwrap_or(root.value()));
    dag.verify().map_err(|(id, fault)| Error::at(dag[id].origin.span, format!("{id} {fault}")))
}

struct Reader<'a> {
    text: &'a CleanText<'a>,
    resolve: Resolver<'a>,
}

impl<'a> Reader<'a> {
    /// `t5: i32,ch = load<…> t0, t2, undef:i32`
    fn line(&self, line: &'a str, order: u32) -> Result<Line<'a>> {
        let parts = line.split_once(':').and_then(|(id, rest)| Some((id, rest.split_once('=')?)));
        let (id, (types, rest)) =
            parts.ok_or_else(|| self.error(line, "expected a line such as `t3: i32 = add t1, t2`".into()))?;
        let id = node_id(id)
            .filter(|id| id.0 <= HIGHEST_ID)
            .ok_or_else(|| self.error(id, format!("expected an id from t0 to t{HIGHEST_ID}")))?;
        let types: Vec<Type> = types.split(',').map(|ty| self.type_named(ty.trim())).collect::<Result<_>>()?;

        let rest = rest.trim_start();
        let name_end =
            rest.match_indices([' ', '\t', '<', '\'', ':']).map(|(at, _)| at).find(|at| !is_in_path(rest, *at));
        let (name, mut rest) = rest.split_at(name_end.unwrap_or(rest.len()));
        let mut flags = NodeFlags::empty();
        while let Some((promise, after)) = promise(rest) {
            (flags, rest) = (flags | promise, after);
        }
        let (mut node, operands) = self.node(name, &types, rest)?;
        (node.flags, node.origin) = (flags, Origin { order, span: self.span(line) });
        let operands =
            split_outside_brackets(operands, ',').into_iter().map(str::trim).filter(|operand| !operand.is_empty());
        Ok(Line { id, node, operands: operands.collect() })
    }

    /// The node without its operands, and the text after its details.
    fn node(&self, name: &str, types: &[Type], rest: &'a str) -> Result<(SDNode, &'a str)> {
        if let Ok(condition) = name.parse() {
            return Ok((SDNode::new(Op::CondCode, &[Type::Other], &[]).with(Detail::Condition(condition)), rest));
        }
        let current = match name {
            "ARMISD::RET_FLAG" => "ARMISD::RET_GLUE",
            "addcarry" => "uaddo_carry",
            "subcarry" => "usubo_carry",
            "poison" => "undef",
            name => name,
        };
        let op = (self.resolve)(current).filter(|op| *op != Op::CondCode);
        let op = op.ok_or_else(|| self.error(name, format!("`{name}` is not an operation that this target has")))?;
        let (detail, after) = details(op, types[0], rest).map_err(|expected| {
            self.error(if rest.trim().is_empty() { name } else { rest.trim() }, format!("expected {expected}"))
        })?;
        let types = if matches!(op, Op::BasicBlock | Op::ValueType) { &[Type::Other] } else { types };
        Ok((SDNode::new(op, types, &[]).with(detail), after))
    }

    fn add(&self, dag: &mut Dag, line: &mut Line<'a>) -> Result<()> {
        dag.origin = line.node.origin;
        line.node.operands = line
            .operands
            .iter()
            .map(|operand| reference(operand).map_or_else(|| self.leaf(dag, operand), Ok))
            .collect::<Result<_>>()?;
        dag.check_node(&line.node)
            .map_err(|fault| Error::at(line.node.origin.span, format!("{} ({}) {fault}", line.id, line.node.op)))?;
        dag.insert_as(line.id, line.node.clone());
        Ok(())
    }

    /// `Constant:i32<4>`
    fn leaf(&self, dag: &mut Dag, text: &'a str) -> Result<SDValue> {
        let expected = || self.error(text, "expected an operand such as `t5`, `t5:1` or `Constant:i32<4>`".into());
        let (name, rest) = text.split_once(':').ok_or_else(expected)?;
        let (ty, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(rest.len()));
        let (node, after) = self.node(name, &[self.type_named(ty)?], rest)?;
        if !after.trim().is_empty() || !node.is_leaf() {
            return Err(expected());
        }
        dag.check_node(&node).map_err(|fault| self.error(text, format!("{name} {fault}")))?;
        Ok(dag.intern(node).value())
    }

    fn type_named(&self, name: &str) -> Result<Type> {
        let width =
            name.strip_prefix('i').and_then(|width| width.parse().ok()).filter(|width| (1..=1024).contains(width));
        match name {
            "ch" => Ok(Type::Chain),
            "glue" => Ok(Type::Glue),
            "Untyped" => Ok(Type::Untyped),
            _ => width
                .map(Type::Int)
                .ok_or_else(|| self.error(name, format!("`{name}` is not `ch`, `glue` or an integer type"))),
        }
    }

    /// `part` is a slice of the text.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text.as_str().as_ptr() as usize;
        self.text.original_span(start..start + part.len())
    }

    fn error(&self, part: &str, message: String) -> Error {
        Error::at(self.span(part), message)
    }
}

/// Whether the mark at `at` is one of the colons of `ARMISD::ADDE`.
fn is_in_path(text: &str, at: usize) -> bool {
    text[at..].starts_with("::") || text[at..].starts_with(':') && text[..at].ends_with(':')
}

fn promise(text: &str) -> Option<(NodeFlags, &str)> {
    let (word, rest) = text.strip_prefix([' ', '\t'])?.trim_start().split_once([' ', '\t'])?;
    let after = &text[text.len() - rest.len() - 1..];
    Some((NodeFlags::from_name(&word.to_uppercase()).or((word == "nneg").then(NodeFlags::empty))?, after))
}

fn node_id(text: &str) -> Option<NodeId> {
    text.trim().strip_prefix('t')?.parse().ok().map(NodeId)
}

fn reference(text: &str) -> Option<SDValue> {
    let (id, result) = text.split_once(':').unwrap_or((text, "0"));
    Some(SDValue { node: node_id(id)?, result: result.parse().ok()? })
}
