//! Builds the syntax tree from what the grammar matched.

use std::cell::Cell;
use std::sync::Arc;

use pest::Parser;

use super::grammar::{Grammar, Pair, Rule};
use super::tree::*;
use super::{Diagnostic, MAX_NESTING, Source, Span, hints, mending};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// The deepest tree, counting both brackets and the operators of a chain.
const MAX_DEPTH: usize = 2000;

pub fn parse(source: &Arc<Source>) -> Result<Block> {
    build(source).map_err(|error| mending::complete(error, |mended| build(mended).err()))
}

fn build(source: &Arc<Source>) -> Result<Block> {
    check_nesting(source)?;
    let program = Grammar::parse(Rule::program, &source.text);
    let program = program.map_err(|error| hints::explain(source, &error))?;
    let builder = Builder { source, depth: Cell::new(0) };
    builder.statements(program.flat_map(Pair::into_inner))
}

fn check_nesting(source: &Arc<Source>) -> Result<()> {
    if source.text.matches(['(', '[', '{']).count() <= MAX_NESTING {
        return Ok(());
    }
    let mut depth = 0usize;
    for token in super::tokens(&source.text) {
        depth = depth.saturating_add_signed(token.nesting() as isize);
        if depth > MAX_NESTING {
            let message = format!("brackets nest too deep here: the limit is {MAX_NESTING}");
            return Err(Diagnostic::new(message).at(&Span::new(source, token.bytes())));
        }
    }
    Ok(())
}

pub(super) struct Builder<'s> {
    source: &'s Arc<Source>,
    depth: Cell<usize>,
}

/// The parts of a match that carry meaning.
pub(super) fn parts(pair: Pair) -> impl Iterator<Item = Pair> {
    use Rule::*;
    let is_mark =
        |rule| matches!(rule, r#in | equals | quote | close_paren | close_bracket | close_brace);
    pair.into_inner().filter(move |part| !is_mark(part.as_rule()))
}

pub(super) fn required<'a>(parts: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    parts.next().expect("the grammar requires this part")
}

impl Builder<'_> {
    pub fn span(&self, pair: &Pair) -> Span {
        Span::new(self.source, pair.as_span().start()..pair.as_span().end())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { span: self.span(pair), global: 0, local: None }
    }

    /// Counts one more level, so that no later walk of the tree can overflow the stack.
    pub fn deepen(&self, pair: &Pair) -> Result<()> {
        self.depth.set(self.depth.get() + 1);
        if self.depth.get() <= MAX_DEPTH {
            return Ok(());
        }
        let message = format!("this expression is too long: the limit is {MAX_DEPTH} operators");
        Err(Diagnostic::new(message).at(&self.span(pair)).help("split it into several lines"))
    }

    pub fn nested<T>(&self, pair: &Pair, build: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = self.depth.get();
        let built = self.deepen(pair).and_then(|()| build());
        self.depth.set(depth);
        built
    }

    pub fn statements<'a>(&self, pairs: impl Iterator<Item = Pair<'a>>) -> Result<Block> {
        let mut block = Block::new();
        for pair in pairs {
            match pair.as_rule() {
                Rule::EOI => {}
                Rule::silence => block.last_mut().into_iter().for_each(silence),
                _ => block.push(self.statement(pair)?),
            }
        }
        Ok(block)
    }

    fn statement(&self, pair: Pair) -> Result<Statement> {
        let span = self.span(&pair);
        let mut parts = parts(pair.clone()).filter(|part| part.as_rule() != Rule::r#for);
        let kind = self.nested(&pair, || {
            let first = required(&mut parts);
            Ok(match (pair.as_rule(), first.as_rule()) {
                (Rule::for_loop, _) => StatementKind::For {
                    variable: self.name(&first),
                    source: self.expression(required(&mut parts))?,
                    body: self.block(required(&mut parts))?,
                },
                (Rule::while_loop, _) => StatementKind::While {
                    condition: self.expression(first)?,
                    body: self.block(required(&mut parts))?,
                },
                (Rule::timed, _) => StatementKind::Time(Box::new(self.statement(first)?)),
                (_, Rule::r#break) => StatementKind::Break,
                (_, Rule::r#continue) => StatementKind::Continue,
                (_, Rule::r#return) => {
                    StatementKind::Return(parts.next().map(|p| self.expression(p)).transpose()?)
                }
                _ => match parts.next() {
                    Some(right) => self.assignment(self.phrase(first)?, right, &span)?,
                    None => StatementKind::Show { value: self.phrase(first)?, silent: false },
                },
            })
        })?;
        Ok(Statement { kind, span })
    }

    pub fn block(&self, pair: Pair) -> Result<Block> {
        self.statements(parts(pair))
    }

    fn phrase(&self, pair: Pair) -> Result<Expr> {
        match pair.as_rule() {
            Rule::command => self.command(pair),
            Rule::block => Err(Diagnostic::new("braces hold a function's body, not a value")
                .at(&self.span(&pair))
                .help("a vector has square brackets: `[1, 2, 3]`")),
            _ => self.expression(pair),
        }
    }

    fn assignment(&self, left: Expr, right: Pair, span: &Span) -> Result<StatementKind> {
        let (target, subscripts) = match left.kind {
            ExprKind::Call(call) if !call.is_command => return self.definition(*call, right, span),
            ExprKind::Index(base, subscripts) => (*base, subscripts),
            _ => (left, Vec::new()),
        };
        match target.kind {
            ExprKind::Name(name) => {
                Ok(StatementKind::Assign { name, subscripts, value: self.phrase(right)? })
            }
            _ => Err(hints::bad_target(&target)),
        }
    }

    fn definition(&self, head: CallNode, body: Pair, span: &Span) -> Result<StatementKind> {
        let Some(name) = head.callee.name().cloned() else {
            return Err(hints::bad_target(&head.callee));
        };
        let mut parameters: Vec<Span> = Vec::new();
        for argument in &head.arguments {
            let parameter = argument.value.name().filter(|_| argument.name.is_none());
            let parameter = parameter.ok_or_else(|| hints::bad_parameter(&name, argument))?;
            if parameters.iter().any(|earlier| earlier.text() == parameter.text()) {
                let message = format!("two parameters are called `{}`", parameter.text());
                return Err(Diagnostic::new(message).at(&parameter.span));
            }
            parameters.push(parameter.span.clone());
        }
        let body = match body.as_rule() {
            Rule::block => self.block(body)?,
            _ => vec![show(self.phrase(body)?)],
        };
        let definition = Arc::new(Definition {
            name: name.span.clone(),
            parameters,
            body,
            span: span.clone(),
            captured: 0,
            own_slot: None,
            frame_size: 0,
        });
        Ok(StatementKind::Define { name, definition })
    }

    fn command(&self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let mut parts = parts(pair);
        let name = self.name(&required(&mut parts));
        let callee = Expr { span: name.span.clone(), kind: ExprKind::Name(name) };
        Ok(Expr { kind: self.call(callee, parts, true)?, span })
    }

    pub fn call<'a>(
        &self,
        callee: Expr,
        pairs: impl Iterator<Item = Pair<'a>>,
        is_command: bool,
    ) -> Result<ExprKind> {
        let (arguments, clauses) = (Vec::new(), Vec::new());
        let mut call = CallNode { callee, arguments, clauses, is_command, x_slot: 0 };
        let mut spaced = is_command;
        for pair in pairs {
            if pair.as_rule() == Rule::comma {
                spaced = false;
                continue;
            }
            self.call_part(&mut call, pair, spaced)?;
            spaced = is_command;
        }
        Ok(ExprKind::Call(Box::new(call)))
    }

    fn call_part(&self, call: &mut CallNode, pair: Pair, spaced: bool) -> Result<()> {
        let (name, value) = match pair.as_rule() {
            Rule::command_for | Rule::inner_for | Rule::filter => {
                call.clauses.push(self.clause(pair)?);
                return Ok(());
            }
            Rule::option | Rule::inner_option => {
                let mut parts = parts(pair);
                (Some(self.span(&required(&mut parts))), required(&mut parts))
            }
            _ => (None, pair),
        };
        let values = match call.is_command {
            true => self.split_at_signs(value)?,
            false => vec![self.expression(value)?],
        };
        let heads = std::iter::once((name, spaced)).chain(std::iter::repeat((None, true)));
        let argument = |((name, spaced), value)| ArgumentNode { name, value, spaced };
        call.arguments.extend(heads.zip(values).map(argument));
        Ok(())
    }

    pub fn clause(&self, pair: Pair) -> Result<Clause> {
        let rule = pair.as_rule();
        let mut parts = parts(pair);
        let first = required(&mut parts);
        if rule == Rule::filter {
            return Ok(Clause::Filter(self.expression(first)?));
        }
        let variable = self.name(&required(&mut parts));
        let source = required(&mut parts);
        if rule == Rule::command_for {
            self.forbid_tight_sign(&source)?;
        }
        let source = self.expression(source)?;
        Ok(Clause::Loop { is_each: first.as_rule() == Rule::each, variable, source })
    }
}

pub(super) fn show(value: Expr) -> Statement {
    Statement { span: value.span.clone(), kind: StatementKind::Show { value, silent: false } }
}

fn silence(statement: &mut Statement) {
    match &mut statement.kind {
        StatementKind::Show { silent, .. } => *silent = true,
        StatementKind::Time(inner) => silence(inner),
        _ => {}
    }
}
