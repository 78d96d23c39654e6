//! Resolves the names in a rule, and checks that each thing stands where its sort belongs.
//!
//! Widths are not checked here: one rule serves every integer type, so `plan` checks them at each match.

use std::sync::Arc;

use super::expression::Expression;
use super::functions::FUNCTIONS;
use super::rule::{Head, Term};
use super::syntax::{Clause, Definition, Form, Tree, integer_type};
use super::{Case, Class, Datum, Example, Purpose, TextRule};
use crate::dag::{Indexing, Op, Sort};
use crate::machine::{Effects, Role};
use crate::support::error::{Error, Result};
use crate::target::Target;

const MOST_COMMUTATIONS: usize = 64;
const OPERATORS: [&str; 18] =
    ["||", "&&", "==", "!=", "<", "<=", ">", ">=", "|", "^", "&", "<<", ">>", "+", "-", "*", "/", "%"];

/// What an operand position takes, and the names that a number may go by there.
type Position = (Class, &'static [&'static str]);

/// `None` if the rule is for another target.
pub fn check(definition: &Definition, text: &str, target: &dyn Target) -> Result<Option<TextRule>> {
    let purpose = if definition.is_pattern { Purpose::Select } else { Purpose::Combine };
    let (name, explanation) = (definition.name.into(), definition.explanation.as_str().into());
    let mut rule = TextRule { name, explanation, purpose, place: None, cases: Vec::new(), examples: Vec::new() };
    let mut checker = Checker { text, target, purpose, variables: Vec::new() };
    let mut clauses = definition.clauses.iter().peekable();
    while let Some(clause) = clauses.next() {
        match (clause.keyword, &clause.trees[..]) {
            ("target", names) => {
                if !names
                    .iter()
                    .map(|name| checker.is_this_target(name))
                    .collect::<Result<Vec<bool>>>()?
                    .contains(&true)
                {
                    return Ok(None);
                }
            }
            ("match", [_]) => {
                let conditions: Vec<&Clause> =
                    std::iter::from_fn(|| clauses.next_if(|next| next.keyword == "when")).collect();
                let case = checker.case(clause, &conditions, clauses.next())?;
                rule.cases.extend(
                    case.pattern
                        .commutations(MOST_COMMUTATIONS)
                        .into_iter()
                        .map(|pattern| Case { pattern, ..case.clone() }),
                );
            }
            ("example", [before, after]) => {
                rule.examples.push(Example { before: checker.quote(before), after: Some(checker.quote(after)) })
            }
            ("keeps", [before]) => rule.examples.push(Example { before: checker.quote(before), after: None }),
            ("example", _) => return Err(Error::at(clause.span.clone(), "an example has the form `BEFORE => AFTER`")),
            ("match" | "keeps", _) => {
                return Err(Error::at(clause.span.clone(), format!("`{}` takes one term", clause.keyword)));
            }
            _ => {
                return Err(Error::at(
                    clause.span.clone(),
                    format!("this `{}` has no `match` before it", clause.keyword),
                ));
            }
        }
    }
    if rule.cases.is_empty() {
        return Err(Error::at(definition.span.clone(), format!("`{}` has no `match`", rule.name)));
    }
    Ok(Some(rule))
}

struct Checker<'a> {
    text: &'a str,
    target: &'a dyn Target,
    purpose: Purpose,
    variables: Vec<(&'a str, Position)>,
}

/// Where a term stands.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Root,
    Pattern,
    Result,
}

impl<'a> Checker<'a> {
    fn case(&mut self, pattern: &Clause<'a>, conditions: &[&Clause<'a>], result: Option<&Clause<'a>>) -> Result<Case> {
        self.variables.clear();
        let root = self.term(&pattern.trees[0], (Class::Value, &[]), Side::Root)?;
        if root.roots().is_empty() || self.purpose == Purpose::Combine && root.roots() == [Op::Constant] {
            return Err(Error::at(pattern.span.clone(), "a `match` must start with an operation, as in `(add x y)`"));
        }
        let conditions = conditions.iter().flat_map(|clause| &clause.trees);
        let conditions = conditions
            .map(|tree| Ok((self.expression(tree, Class::Truth)?, self.quote(tree))))
            .collect::<Result<_>>()?;
        let keyword = if self.purpose == Purpose::Select { "select" } else { "rewrite" };
        let Some(result) = result.filter(|clause| clause.keyword == keyword) else {
            let error = Error::at(pattern.span.clone(), format!("this `match` needs a `{keyword}` after it"));
            return Err(error.with_hint("a `rule` ends in `rewrite`, and a `pattern` in `select`"));
        };
        Ok(Case {
            pattern: root,
            conditions,
            results: result
                .trees
                .iter()
                .map(|tree| self.term(tree, (Class::Value, &[]), Side::Result))
                .collect::<Result<_>>()?,
            variables: self.variables.iter().map(|(name, _)| (*name).into()).collect(),
            choices: self.variables.iter().map(|(_, (_, choices))| *choices).collect(),
            pattern_text: self.text[pattern.span.clone()].into(),
            result_text: self.text[result.span.clone()].into(),
        })
    }

    fn term(&mut self, tree: &Tree<'a>, position: Position, side: Side) -> Result<Term> {
        let (class, choices) = position;
        let as_content = if class == Class::Value { Class::Number } else { class };
        Ok(match &tree.form {
            Form::Name("_") if side != Side::Result => Term::Anything,
            Form::Name("undef") if class == Class::Value => {
                Term::Node(Head { op: Op::Undef, access: None }, Vec::new())
            }
            Form::Name(name) if let Some(index) = choices.iter().position(|choice| choice == name) => {
                Term::Computed(Expression::Literal(Datum::Number(index as i128)))
            }
            Form::Name(name) if named_constant(name).is_none() => match side {
                Side::Result => Term::Variable(self.variable(tree, name, class)?),
                _ => Term::Variable(self.bind(tree, name, position)?),
            },
            Form::Named(name, inner) if side != Side::Result => {
                Term::Named(self.bind(tree, name, position)?, Box::new(self.term(inner, position, side)?))
            }
            Form::Named(..) => return Err(Error::at(tree.span.clone(), "`@` names a node only in a `match`")),
            Form::Typed(inner, width) => Term::Typed(Box::new(self.term(inner, position, side)?), *width),
            Form::List(head, operands) => match &head.form {
                Form::Typed(head, width) => Term::Typed(Box::new(self.list(head, operands, class, side)?), *width),
                _ => self.list(head, operands, class, side)?,
            },
            Form::Name(_) | Form::Number(_) | Form::Call(..) => Term::Computed(self.content(tree, as_content, side)?),
        })
    }

    fn list(&mut self, head: &Tree<'a>, operands: &[Tree<'a>], class: Class, side: Side) -> Result<Term> {
        let Form::Name(name) = head.form else {
            return Err(Error::at(head.span.clone(), "expected an operation's name"));
        };
        if let ("const", [operand], Class::Value | Class::Number) = (name, operands, class) {
            return match operand.form {
                Form::Name(name) if side != Side::Result && named_constant(name).is_none() => {
                    self.bind(operand, name, (Class::Number, &[])).map(Term::AnyConstant)
                }
                _ => self.content(operand, Class::Number, side).map(Term::Computed),
            };
        }
        if !matches!(class, Class::Value | Class::Flags) {
            return Err(Error::at(head.span.clone(), format!("expected {class} here, not a node")));
        }
        let matcher = self.target.family().matchers.iter().find(|matcher| matcher.name == name && side != Side::Result);
        let (positions, node) = match matcher {
            Some(matcher) => (matcher.parts.to_vec(), None),
            None => self.head(head, name, side).map(|(head, positions)| (positions, Some(head)))?,
        };
        if positions.len() != operands.len() {
            let message = format!("`{name}` takes {} operands, not {}", positions.len(), operands.len());
            return Err(Error::at(head.span.clone(), message));
        }
        let inner = if side == Side::Root { Side::Pattern } else { side };
        let operands = operands
            .iter()
            .zip(positions)
            .map(|(tree, position)| self.term(tree, position, inner))
            .collect::<Result<_>>()?;
        Ok(match (matcher, node) {
            (Some(matcher), _) => Term::Complex(matcher, operands),
            (_, head) => Term::Node(head.expect("a list is a node if it is not complex"), operands),
        })
    }

    /// The operation, and the operands that a rule writes for it. Chains are passed on unwritten.
    fn head(&self, tree: &Tree, name: &str, side: Side) -> Result<(Head, Vec<Position>)> {
        let refuse = |message: String| Err(Error::at(tree.span.clone(), message));
        let head = Head::of_access(name).or_else(|| self.target.op_named(name).map(|op| Head { op, access: None }));
        let Some(head) = head else {
            let error =
                Error::at(tree.span.clone(), format!("`{name}` is not an operation or an instruction of this target"));
            return Err(error
                .with_hint("names are as a dump prints them; a line such as `target arm` keeps a rule to one target"));
        };
        let selects = side == Side::Result && self.purpose == Purpose::Select;
        let signature = match (head.op, head.op.signature()) {
            (Op::Machine(instruction), _) if selects => {
                let flags = instruction.has(Effects::READS_FLAGS).then_some((Class::Flags, &[][..]));
                return Ok((
                    head,
                    instruction.inputs().iter().map(|(_, role)| position_of_role(*role)).chain(flags).collect(),
                ));
            }
            (_, Some(signature)) if !selects => signature,
            (_, Some(_)) => return refuse(format!("`{name}` is not an instruction, so a `select` cannot choose it")),
            (_, None) => return refuse(format!("`{name}` is an instruction, so only a `select` can name it")),
        };
        let has_chain = signature.results.contains(&Sort::Chain);
        if has_chain && (side != Side::Root || self.purpose != Purpose::Select) {
            return refuse(format!("`{name}` has a chain, so it can stand only at the start of a pattern's `match`"));
        }
        if signature.operands.is_empty() {
            return refuse(format!("`{name}` is a leaf; match a constant with `(const c)`, and any other with a name"));
        }
        let unindexed = usize::from(head.access.is_some_and(|access| access.indexing == Indexing::None));
        let written = &signature.operands[usize::from(has_chain)..signature.operands.len() - unindexed];
        Ok((head, written.iter().map(|(_, sort)| position_of_sort(*sort)).collect()))
    }

    /// A pattern is matched in any order, so what it computes cannot use what it has matched.
    fn content(&self, tree: &Tree, class: Class, side: Side) -> Result<Expression> {
        if side == Side::Result {
            self.expression(tree, class)
        } else {
            Checker { variables: Vec::new(), ..*self }.expression(tree, class)
        }
    }

    fn expression(&self, tree: &Tree, expected: Class) -> Result<Expression> {
        let (expression, class) = match &tree.form {
            Form::Number(number) => (Expression::Literal(Datum::Number(*number)), Class::Number),
            Form::Name(name) if let Some(constant) = named_constant(name) => constant,
            Form::Name(name) if expected == Class::Value => {
                (Expression::Node(self.variable(tree, name, expected)?), expected)
            }
            Form::Name(name) => (Expression::Content(self.variable(tree, name, expected)?), expected),
            Form::Call(name, arguments) => self.call(tree, name, arguments)?,
            _ => return Err(Error::at(tree.span.clone(), format!("expected {expected} here"))),
        };
        if class == expected {
            Ok(expression)
        } else {
            Err(Error::at(tree.span.clone(), format!("expected {expected} here, but this is {class}")))
        }
    }

    fn call(&self, tree: &Tree, name: &str, arguments: &[Tree]) -> Result<(Expression, Class)> {
        match (name, arguments) {
            ("-" | "~" | "!", [operand]) => {
                let class = if name == "!" { Class::Truth } else { Class::Number };
                return Ok((
                    Expression::Unary(name.as_bytes()[0].into(), Box::new(self.expression(operand, class)?)),
                    class,
                ));
            }
            (_, [left, right]) if let Some(operator) = OPERATORS.into_iter().find(|known| *known == name) => {
                let (takes, gives) = match operator {
                    "&&" | "||" => (Class::Truth, Class::Truth),
                    "==" | "!=" if self.is_test(left) => (Class::Test, Class::Truth),
                    "==" | "!=" | "<" | "<=" | ">" | ">=" => (Class::Number, Class::Truth),
                    _ => (Class::Number, Class::Number),
                };
                let operands = [self.expression(left, takes)?, self.expression(right, takes)?];
                return Ok((Expression::Binary(operator, Box::new(operands)), gives));
            }
            _ => {}
        }
        let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
            let names: Vec<&str> = FUNCTIONS.iter().map(|function| function.name).collect();
            let error = Error::at(tree.span.clone(), format!("there is no function `{name}`"));
            return Err(error.with_hint(format!("the functions are {}", names.join(", "))));
        };
        if function.parameters.len() != arguments.len() {
            let message = format!("`{name}` takes {} arguments, not {}", function.parameters.len(), arguments.len());
            return Err(Error::at(tree.span.clone(), message));
        }
        let arguments =
            arguments.iter().zip(function.parameters).map(|(argument, class)| self.expression(argument, *class));
        Ok((Expression::Call(function, arguments.collect::<Result<_>>()?), function.result))
    }

    /// It does not look inside a call, or checking a row of `==` would take exponential time.
    fn is_test(&self, tree: &Tree) -> bool {
        match tree.form {
            Form::Call(name, _) => FUNCTIONS.iter().any(|known| known.name == name && known.result == Class::Test),
            _ => self.expression(tree, Class::Test).is_ok(),
        }
    }

    fn bind(&mut self, tree: &Tree, name: &'a str, position: Position) -> Result<usize> {
        if !self.variables.iter().any(|(known, _)| *known == name) {
            self.variables.push((name, position));
        }
        self.variable(tree, name, position.0)
    }

    fn variable(&self, tree: &Tree, name: &str, expected: Class) -> Result<usize> {
        let Some(index) = self.variables.iter().position(|(known, _)| *known == name) else {
            return Err(Error::at(tree.span.clone(), format!("the `match` gives `{name}` no meaning here")));
        };
        let error =
            |class: Class| Error::at(tree.span.clone(), format!("expected {expected} here, but `{name}` is {class}"));
        let (_, (class, _)) = self.variables[index];
        match (class, expected) {
            (class, _) if class == expected => Ok(index),
            (Class::Number | Class::Slot, Class::Value) => Ok(index),
            (Class::Value, Class::Number) => {
                Err(error(Class::Value).with_hint(format!("match it as `(const {name})`")))
            }
            (class, _) => Err(error(class)),
        }
    }

    fn is_this_target(&self, tree: &Tree) -> Result<bool> {
        match tree.form {
            Form::Name(name @ ("arm" | "thumb1")) => Ok(name == self.target.instruction_set()),
            _ => Err(Error::at(tree.span.clone(), "expected `arm` or `thumb1`")),
        }
    }

    fn quote(&self, tree: &Tree) -> Arc<str> {
        self.text[tree.span.clone()].into()
    }
}

/// `width`, a comparison such as `seteq`, or a type such as `i8`, which stands for its width.
fn named_constant(name: &str) -> Option<(Expression, Class)> {
    let test = name.parse().ok().map(|test| (Expression::Literal(Datum::Test(test)), Class::Test));
    let ty = integer_type(name).map(|width| (Expression::Literal(Datum::Number(width.into())), Class::Number));
    test.or(ty).or((name == "width").then_some((Expression::Width, Class::Number)))
}

fn position_of_sort(sort: Sort) -> Position {
    match sort {
        Sort::Choice(names) => (Class::Number, names),
        Sort::Flags => (Class::Flags, &[]),
        Sort::Leaf(Op::CondCode) => (Class::Test, &[]),
        Sort::Leaf(Op::BasicBlock) => (Class::Block, &[]),
        Sort::Leaf(Op::TargetJumpTable) => (Class::Table, &[]),
        Sort::Leaf(_) => (Class::Number, &[]),
        _ => (Class::Value, &[]),
    }
}

fn position_of_role(role: Role) -> Position {
    let class = match role {
        Role::Immediate(_) | Role::Choice(_) => Class::Number,
        Role::Slot => Class::Slot,
        Role::Symbol => Class::Symbol,
        Role::Block => Class::Block,
        Role::JumpTable => Class::Table,
        _ => Class::Value,
    };
    (class, role.choices())
}
