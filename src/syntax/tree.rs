//! The syntax tree. The parser leaves slots at 0; the interpreter fills them before it runs.

use std::sync::Arc;

use super::Span;
use crate::numerics::{Elementary, Operator};

#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    /// The slot of the global variable and the built-in of this name.
    pub global: usize,
    /// The slot in the running frame, which hides the global once it is set.
    pub local: Option<usize>,
}

impl Name {
    pub fn text(&self) -> &str {
        self.span.text()
    }
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Show { value: Expr, silent: bool },
    Assign { name: Name, subscripts: Vec<Subscript>, value: Expr },
    Define { name: Name, definition: Arc<Definition> },
    For { variable: Name, source: Expr, body: Block },
    While { condition: Expr, body: Block },
    Time(Box<Statement>),
    Break,
    Continue,
    Return(Option<Expr>),
}

/// A function. Its frame holds the captured slots, then the parameters, then other locals.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Span,
    pub parameters: Vec<Span>,
    pub body: Block,
    pub span: Span,
    /// How many slots it copies from the function that it is defined in.
    pub captured: usize,
    /// The captured slot of its own name, so that a nested function can call itself.
    pub own_slot: Option<usize>,
    pub frame_size: usize,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(f64),
    Bool(bool),
    Text(Arc<String>),
    Format(Vec<Piece>),
    Name(Name),
    Unary(Elementary, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `.*`, `./` or `.^`, which work element by element on matrices too.
    Dotted(Operator, Box<Expr>, Box<Expr>),
    Transpose(Box<Expr>),
    Solve(Box<Expr>, Box<Expr>),
    Range(Box<Range>),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Call(Box<CallNode>),
    Index(Box<Expr>, Vec<Subscript>),
    Field(Box<Expr>, Span),
    If(Box<Conditional>),
}

/// A part of an `f` string.
#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Hole { value: Expr, specification: Option<Span> },
}

#[derive(Clone, Debug)]
pub struct Range {
    pub first: Expr,
    pub last: Expr,
    pub step: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Subscript {
    Value(Expr),
    /// A range whose ends may be left out or count from the end.
    Slice {
        first: Option<Expr>,
        last: Option<Expr>,
        step: Option<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct Conditional {
    pub condition: Expr,
    pub then: Block,
    pub otherwise: Block,
}

/// A call, in either spelling: `f(a, k=1)` or `f a k=1`.
#[derive(Clone, Debug)]
pub struct CallNode {
    pub callee: Expr,
    pub arguments: Vec<ArgumentNode>,
    pub clauses: Vec<Clause>,
    pub is_command: bool,
    /// The local slot that `x` means here, which a formula takes as its variable.
    pub x_slot: usize,
}

#[derive(Clone, Debug)]
pub struct ArgumentNode {
    pub name: Option<Span>,
    pub value: Expr,
    /// Only a space parts it from what came before.
    pub spaced: bool,
}

impl ArgumentNode {
    /// Whether it could be read as a subtraction or addition too, like `-b` in `print a -b`.
    pub fn is_signed(&self) -> bool {
        self.spaced && self.name.is_none() && self.value.span.text().starts_with(['-', '+'])
    }

    pub fn span(&self) -> Span {
        self.name.as_ref().unwrap_or(&self.value.span).to(&self.value.span)
    }
}

#[derive(Clone, Debug)]
pub enum Clause {
    /// `for v in S`, or `each v in S`.
    Loop {
        is_each: bool,
        variable: Name,
        source: Expr,
    },
    Filter(Expr),
}

impl Clause {
    pub fn expression(&self) -> &Expr {
        let (Self::Loop { source: expression, .. } | Self::Filter(expression)) = self;
        expression
    }
}

impl Subscript {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Value(value) => vec![value],
            Self::Slice { first, last, step } => {
                [first, last, step].into_iter().flatten().collect()
            }
        }
    }
}

impl Statement {
    /// The outermost expressions in this statement, those of its blocks included.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StatementKind::*;
        match &self.kind {
            Show { value, .. } | Return(Some(value)) => vec![value],
            Assign { subscripts, value, .. } => {
                subscripts.iter().flat_map(Subscript::expressions).chain([value]).collect()
            }
            Define { definition, .. } => expressions(&definition.body).collect(),
            For { source: head, body, .. } | While { condition: head, body } => {
                expressions(body).chain([head]).collect()
            }
            Time(statement) => statement.expressions(),
            Break | Continue | Return(None) => Vec::new(),
        }
    }
}

pub fn expressions(block: &Block) -> impl Iterator<Item = &Expr> {
    block.iter().flat_map(Statement::expressions)
}

impl Expr {
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it is written with a minus sign in front, as `-1` and `-k - 1` are.
    pub fn begins_with_minus(&self) -> bool {
        match &self.kind {
            ExprKind::Number(value) => value.is_sign_negative(),
            ExprKind::Unary(function, _) => *function == Elementary::Negate,
            ExprKind::Binary(_, left, _) => left.begins_with_minus(),
            _ => false,
        }
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Number(_) | Bool(_) | Text(_) | Name(_) => Vec::new(),
            Format(pieces) => pieces.iter().filter_map(Piece::value).collect(),
            Unary(_, inner) | Transpose(inner) | Field(inner, _) => vec![inner],
            Binary(_, left, right) | Dotted(_, left, right) | Solve(left, right) => {
                vec![left, right]
            }
            Range(range) => [&range.first, &range.last].into_iter().chain(&range.step).collect(),
            List(items) => items.iter().collect(),
            Comprehension(item, clauses) => {
                clauses.iter().map(Clause::expression).chain([&**item]).collect()
            }
            Call(call) => {
                let arguments = call.arguments.iter().map(|argument| &argument.value);
                let clauses = call.clauses.iter().map(Clause::expression);
                arguments.chain(clauses).chain([&call.callee]).collect()
            }
            Index(base, subscripts) => {
                subscripts.iter().flat_map(Subscript::expressions).chain([&**base]).collect()
            }
            If(node) => {
                let branches = expressions(&node.then).chain(expressions(&node.otherwise));
                branches.chain([&node.condition]).collect()
            }
        }
    }
}

impl Piece {
    fn value(&self) -> Option<&Expr> {
        match self {
            Self::Text(_) => None,
            Self::Hole { value, .. } => Some(value),
        }
    }
}
