//! A rule's `match` as a function with a blank for each name.
//!
//! Once the blanks are filled it can be made twice over: as a graph, to learn quickly whether the rule fires, and as
//! LLVM IR, to be compiled and run. So it holds only operations that IR can spell, and none that touch memory.

use super::fillings::Filling;
use super::graph::with_context;
use crate::dag::{Op, Type};
use crate::pattern::{Case, Match, RuleValue, Term};
use crate::phases::settings::Settings;

pub struct Template {
    pub blanks: Vec<Blank>,
    /// Each comes after its operands, so the last is the root.
    pub parts: Vec<Part>,
}

pub struct Blank {
    pub kind: BlankKind,
    pub width: u32,
    /// `_` has none.
    pub variable: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum BlankKind {
    Value,
    Constant,
    Comparison,
}

pub struct Part {
    pub width: u32,
    pub content: Content,
}

pub enum Content {
    /// An index into the blanks.
    Blank(usize),
    Fixed(Filling),
    /// The operands are indices into the parts.
    Operation(Op, Vec<usize>),
}

/// How IR spells an operation, which also tells the types of its operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Binary(&'static str),
    Shift(&'static str),
    /// Its name, and what it takes after the node's operands.
    Intrinsic(&'static str, &'static str),
    Widening(&'static str),
    Truncation,
    Comparison,
    Select,
}

pub fn spelling(op: Op) -> Option<Spelling> {
    use Spelling::*;
    Some(match op {
        Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => Binary(op.into()),
        Op::Udiv | Op::Sdiv | Op::Urem | Op::Srem => Binary(op.into()),
        Op::Shl => Shift("shl"),
        Op::Srl => Shift("lshr"),
        Op::Sra => Shift("ashr"),
        Op::Smin | Op::Smax | Op::Umin | Op::Umax | Op::Ctpop | Op::Bitreverse => Intrinsic(op.into(), ""),
        Op::Abs | Op::Ctlz | Op::Cttz => Intrinsic(op.into(), ", i1 false"),
        Op::ZeroExtend => Widening("zext"),
        Op::SignExtend => Widening("sext"),
        Op::Truncate => Truncation,
        Op::Setcc => Comparison,
        Op::Select => Select,
        _ => return None,
    })
}

/// The width that a term must have, if the pattern leaves no choice.
fn fixed_width(term: &Term) -> Option<u32> {
    match term {
        Term::Typed(_, ty) => ty.integer_width(),
        Term::Named(_, inner) => fixed_width(inner),
        Term::Node(head, operands) => match spelling(head.op)? {
            Spelling::Comparison => Some(1),
            Spelling::Widening(_) | Spelling::Truncation => None,
            Spelling::Shift(_) => fixed_width(&operands[0]),
            Spelling::Select => operands[1..].iter().find_map(fixed_width),
            Spelling::Binary(_) | Spelling::Intrinsic(..) => operands.iter().find_map(fixed_width),
        },
        _ => None,
    }
}

struct TemplateBuilder<'a> {
    settings: &'a Settings,
    /// For the values whose width the pattern leaves open.
    usual_width: u32,
    template: Template,
    /// By variable, the part that stands for it.
    bound: Vec<Option<usize>>,
}

impl TemplateBuilder<'_> {
    /// Gives the index of the term's part. `kind` is what a plain name stands for in this place.
    fn add(&mut self, term: &Term, width: u32, kind: BlankKind) -> Option<usize> {
        let variable = match term {
            Term::Variable(variable) | Term::AnyConstant(variable) | Term::Named(variable, _) => Some(*variable),
            _ => None,
        };
        let part = match term {
            _ if let Some(part) = variable.and_then(|variable| self.bound[variable]) => part,
            Term::Anything | Term::Variable(_) => self.add_blank(Blank { kind, width, variable }),
            Term::AnyConstant(_) => self.add_blank(Blank { kind: BlankKind::Constant, width, variable }),
            Term::Named(_, inner) | Term::Typed(inner, _) => self.add(inner, width, kind)?,
            Term::Computed(expression) => {
                let datum = with_context(self.settings, |cx| {
                    let root = cx.dag.undef(Type::Int(width)).node;
                    expression.evaluate(&cx.match_context(), &Match::at(root, 0))
                })?;
                let filling = match datum {
                    RuleValue::Test(condition) => Filling::Comparison(condition),
                    number => Filling::Constant(number.to_int(width)?),
                };
                self.add_part(width, Content::Fixed(filling))
            }
            Term::Node(head, operands) => self.add_operation(head.op, operands, width)?,
            Term::Complex(..) => return None,
        };
        if let Some(variable) = variable {
            self.bound[variable] = Some(part);
        }
        if self.template.parts[part].width == width { Some(part) } else { None }
    }

    fn add_operation(&mut self, op: Op, terms: &[Term], width: u32) -> Option<usize> {
        let spelling = spelling(op)?;
        let wanted = terms.iter().find_map(fixed_width);
        let (operand_width, is_well_typed) = match spelling {
            Spelling::Widening(_) => {
                let narrow = wanted.unwrap_or(width / 2);
                (narrow, 0 < narrow && narrow < width)
            }
            Spelling::Truncation => {
                let wide = wanted.unwrap_or(2 * width);
                (wide, width < wide)
            }
            Spelling::Comparison => (wanted.unwrap_or(self.usual_width), width == 1),
            _ => (width, true),
        };
        if !is_well_typed || operand_width.max(width) > u64::BITS {
            return None;
        }
        let mut operands = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            operands.push(match (spelling, place) {
                (Spelling::Select, 0) => self.add(term, 1, BlankKind::Value)?,
                (Spelling::Comparison, 2) => self.add(term, 1, BlankKind::Comparison)?,
                _ => self.add(term, operand_width, BlankKind::Value)?,
            });
        }
        Some(self.add_part(width, Content::Operation(op, operands)))
    }

    fn add_blank(&mut self, blank: Blank) -> usize {
        let part = self.add_part(blank.width, Content::Blank(self.template.blanks.len()));
        self.template.blanks.push(blank);
        part
    }

    fn add_part(&mut self, width: u32, content: Content) -> usize {
        self.template.parts.push(Part { width, content });
        self.template.parts.len() - 1
    }
}

impl Template {
    /// `None` if IR cannot spell the pattern with values of this width.
    pub fn of(settings: &Settings, case: &Case, width: u32) -> Option<Template> {
        let mut builder = TemplateBuilder {
            settings,
            usual_width: width,
            template: Template { blanks: Vec::new(), parts: Vec::new() },
            bound: vec![None; case.variables.len()],
        };
        builder.add(&case.pattern, fixed_width(&case.pattern).unwrap_or(width), BlankKind::Value)?;
        Some(builder.template)
    }
}
