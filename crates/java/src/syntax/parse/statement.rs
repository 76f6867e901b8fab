//! Statements. Those that are shorthand for others are written out here.

use java_lang::{Span, ast};

use super::{Result, Source, array_of, name_or_blank};
use crate::syntax::{
    Case, Catch, Expression, ExpressionKind, Statement, StatementKind, Switch, TypeName,
};
use crate::{Line, Primitive};

fn variable(name: &str, value: Expression) -> Statement {
    let line = value.line;
    StatementKind::Variable { name: name.to_owned(), ty: TypeName::default(), value: Some(value) }
        .at(line)
}

fn try_finally(body: Statement, finally: Expression) -> Statement {
    let line = body.line;
    let finally = Some(finally.statement().into());
    StatementKind::Try { body: body.into(), catches: Vec::new(), finally }.at(line)
}

pub(super) fn synchronized(lock: Expression, body: Statement, last_line: Line) -> Statement {
    let line = lock.line;
    let monitor = |method, line| {
        Expression::name("$Monitors", line).call(method, vec![Expression::name("$lock", line)])
    };
    let enter = monitor("enter", line).statement();
    let guarded = try_finally(body, monitor("exit", last_line));
    StatementKind::Block(vec![variable("$lock", lock), enter, guarded]).at(line)
}

impl Source {
    pub(super) fn block(&self, block: &ast::Block) -> Result<Statement> {
        Ok(StatementKind::Block(self.statements(&block.stmts)?).at(self.line(block.brace_span.0)))
    }

    pub(super) fn statements(&self, parsed: &[ast::Stmt]) -> Result<Vec<Statement>> {
        parsed.iter().map(|statement| self.statement(statement)).collect()
    }

    fn boxed(&self, parsed: &ast::Stmt) -> Result<Box<Statement>> {
        self.statement(parsed).map(Box::new)
    }

    fn statement(&self, parsed: &ast::Stmt) -> Result<Statement> {
        let label = |jump: &ast::JumpStmt| jump.label.as_ref().map(|label| label.name.clone());
        let (span, kind) = match parsed {
            ast::Stmt::Block(block) => return self.block(block),
            ast::Stmt::LocalVarDecl(declaration) => return self.variables(declaration),
            ast::Stmt::If(parsed) => return self.branch(parsed),
            ast::Stmt::For(parsed) => return self.counted_loop(parsed),
            ast::Stmt::EnhancedFor(parsed) => return self.for_each(parsed),
            ast::Stmt::Try(parsed) => return self.attempt(parsed),
            ast::Stmt::Labeled(parsed) => return self.labeled(parsed),
            ast::Stmt::Expr(parsed) => return Ok(self.expression(&parsed.expr)?.statement()),
            ast::Stmt::Synchronized(parsed) => {
                let lock = self.expression(&parsed.lock)?;
                let last_line = self.line(parsed.body.brace_span.1);
                return Ok(synchronized(lock, self.block(&parsed.body)?, last_line));
            }
            // Assertions are off unless a JVM is told otherwise.
            ast::Stmt::Empty(span)
            | ast::Stmt::Assert(ast::AssertStmt { assert_span: span, .. }) => {
                (*span, StatementKind::Group(Vec::new()))
            }
            ast::Stmt::ClassDecl(declaration) => {
                let class = self.type_declaration(declaration)?.unwrap_or_default();
                (declaration.span(), StatementKind::Class(class.into()))
            }
            ast::Stmt::Switch(parsed) => (parsed.switch_span, self.switch_statement(parsed)?),
            ast::Stmt::While(parsed) => {
                (parsed.while_span, self.plain_loop(&parsed.cond, true, &parsed.body)?)
            }
            ast::Stmt::DoWhile(parsed) => {
                (parsed.do_span, self.plain_loop(&parsed.cond, false, &parsed.body)?)
            }
            ast::Stmt::Break(jump) => (jump.keyword_span, StatementKind::Break(label(jump))),
            ast::Stmt::Continue(jump) => (jump.keyword_span, StatementKind::Continue(label(jump))),
            ast::Stmt::Return(parsed) => {
                let value = parsed.value.as_ref().map(|value| self.expression(value));
                (parsed.return_span, StatementKind::Return(value.transpose()?))
            }
            ast::Stmt::Throw(parsed) => {
                (parsed.throw_span, StatementKind::Throw(self.expression(&parsed.expr)?))
            }
            ast::Stmt::Yield(parsed) => {
                (parsed.yield_span, StatementKind::Yield(self.expression(&parsed.value)?))
            }
        };
        Ok(kind.at(self.line(span)))
    }

    fn branch(&self, parsed: &ast::IfStmt) -> Result<Statement> {
        let condition = self.expression(&parsed.cond)?;
        let then = self.boxed(&parsed.then_stmt)?;
        let otherwise =
            parsed.else_clause.as_ref().map(|(_, body)| self.boxed(body)).transpose()?;
        Ok(StatementKind::If { condition, then, otherwise }.at(self.line(parsed.if_span)))
    }

    /// A `for` is a block that ends in its loop, and the label belongs to the loop.
    fn labeled(&self, parsed: &ast::LabeledStmt) -> Result<Statement> {
        let label = |body: Statement| {
            StatementKind::Labeled(parsed.label.name.clone(), body.into())
                .at(self.line(parsed.label.span))
        };
        let mut body = self.statement(&parsed.stmt)?;
        if let (ast::Stmt::For(_), StatementKind::Block(parts)) = (&*parsed.stmt, &mut body.kind) {
            let repeated = parts.pop().map(label);
            parts.extend(repeated);
            return Ok(body);
        }
        Ok(label(body))
    }

    fn plain_loop(
        &self,
        condition: &ast::Expr,
        tests_first: bool,
        body: &ast::Stmt,
    ) -> Result<StatementKind> {
        let condition = self.expression(condition)?;
        Ok(StatementKind::Loop {
            condition,
            tests_first,
            update: Vec::new(),
            body: self.boxed(body)?,
        })
    }

    fn counted_loop(&self, parsed: &ast::ForStmt) -> Result<Statement> {
        let line = self.line(parsed.for_span);
        let mut parts = match &parsed.init {
            ast::ForInit::LocalVarDecl(declaration) => vec![self.variables(declaration)?],
            ast::ForInit::Exprs(each) => {
                self.expressions(each)?.into_iter().map(Expression::statement).collect()
            }
        };
        let condition = match &parsed.cond {
            Some(condition) => self.expression(condition)?,
            None => ExpressionKind::Primitive(Primitive::Boolean(true)).at(line),
        };
        let update = self.expressions(&parsed.update)?;
        let body = self.boxed(&parsed.body)?;
        parts.push(StatementKind::Loop { condition, tests_first: true, update, body }.at(line));
        Ok(StatementKind::Block(parts).at(line))
    }

    fn for_each(&self, parsed: &ast::EnhancedForStmt) -> Result<Statement> {
        let declared = &parsed.var_decl;
        let (name, ty, _) = self.declarator(self.local_type(declared), &declared.declarators[0])?;
        let items = self.expression(&parsed.iterable)?;
        let body = self.boxed(&parsed.body)?;
        Ok(StatementKind::ForEach { name, ty, items, body }.at(self.line(parsed.for_span)))
    }

    fn local_type(&self, declaration: &ast::LocalVarDeclStmt) -> TypeName {
        match &declaration.ty {
            ast::LocalVarType::Type(ty) => self.type_name(ty),
            ast::LocalVarType::Var(_) => TypeName::default(),
        }
    }

    fn variables(&self, declaration: &ast::LocalVarDeclStmt) -> Result<Statement> {
        let mut parts = Vec::new();
        for declarator in &declaration.declarators {
            let (name, ty, value) = self.declarator(self.local_type(declaration), declarator)?;
            let span = declarator.name.as_ref().map_or(declaration.semi_span, |name| name.span);
            parts.push(StatementKind::Variable { name, ty, value }.at(self.line(span)));
        }
        let line = parts.first().map_or(0, |first| first.line);
        Ok(StatementKind::Group(parts).at(line))
    }

    pub(super) fn declarator(
        &self,
        ty: TypeName,
        parsed: &ast::VariableDeclarator,
    ) -> Result<(String, TypeName, Option<Expression>)> {
        let ty = array_of(ty, parsed.dims.len());
        let end = parsed.dims.last().map(|last| last.bracket_span.1);
        let end = end.or(parsed.name.as_ref().map(|name| name.span)).unwrap_or_default();
        let value = match &parsed.initializer {
            Some(value) => Some(self.initializer(&ty, value)?),
            // The parser drops a value that it cannot read.
            None if self.after(end.end()).starts_with('=') => {
                return Err(self.syntax_error(end.start(), ""));
            }
            None => None,
        };
        Ok((name_or_blank(&parsed.name), ty, value))
    }

    fn attempt(&self, parsed: &ast::TryStmt) -> Result<Statement> {
        let (ast::TryStmt::Basic { try_span, block, catches, finally_block, .. }
        | ast::TryStmt::TryWithResources { try_span, block, catches, finally_block, .. }) = parsed;
        let end = catches.last().map_or(block, |last| &last.block).brace_span.1;
        // The parser drops a `finally` block that it cannot read.
        if finally_block.is_none() && self.after(end.end()).starts_with("finally") {
            return Err(self.syntax_error(end.end(), ""));
        }
        let mut body = self.block(block)?;
        if let ast::TryStmt::TryWithResources { resources, .. } = parsed {
            for resource in resources.iter().rev() {
                body = self.with_resource(resource, body, block.brace_span.1)?;
            }
        }
        let catches = catches.iter().map(|clause| {
            Ok(Catch {
                types: clause.param.ty.types.iter().map(|ty| self.type_name(ty)).collect(),
                name: clause.param.name.name.clone(),
                body: self.block(&clause.block)?,
            })
        });
        let catches = catches.collect::<Result<_>>()?;
        let finally = finally_block.as_ref().map(|(_, block)| self.block(block).map(Box::new));
        Ok(StatementKind::Try { body: body.into(), catches, finally: finally.transpose()? }
            .at(self.line(*try_span)))
    }

    /// An exception from `close` gives way to one from the body.
    fn with_resource(
        &self,
        resource: &ast::TryResource,
        body: Statement,
        end: Span,
    ) -> Result<Statement> {
        let line = self.line(end);
        let (mut parts, name) = match resource {
            ast::TryResource::VarRef(name) => (Vec::new(), name.name.clone()),
            ast::TryResource::Decl(declared) => {
                (vec![self.variables(declared)?], name_or_blank(&declared.declarators[0].name))
            }
        };
        let failure = || Expression::name("$failure", line);
        let thrown = || Expression::name("$thrown", line);
        let keep =
            vec![failure().assign(thrown()).statement(), StatementKind::Throw(thrown()).at(line)];
        let catches = vec![Catch {
            types: vec![TypeName::plain("Throwable")],
            name: "$thrown".to_owned(),
            body: StatementKind::Block(keep).at(line),
        }];
        let arguments = vec![Expression::name(&name, line), failure()];
        let close = Expression::name("$Resources", line).call("close", arguments);
        let finally = Some(close.statement().into());
        parts.push(variable("$failure", ExpressionKind::Null.at(line)));
        parts.push(StatementKind::Try { body: body.into(), catches, finally }.at(line));
        Ok(StatementKind::Block(parts).at(line))
    }

    fn switch_statement(&self, parsed: &ast::SwitchStmt) -> Result<StatementKind> {
        let mut cases = Vec::new();
        for group in &parsed.cases {
            let mut case = self.case(&group.labels, self.statements(&group.stmts)?)?;
            if self.after(group.colon_span.start()).starts_with("->") {
                case.body.push(StatementKind::Break(None).at(self.line(group.colon_span)));
            }
            cases.push(case);
        }
        Ok(StatementKind::Switch(Switch { selector: self.expression(&parsed.selector)?, cases }))
    }

    pub(super) fn switch_expression(&self, parsed: &ast::SwitchExpr) -> Result<Switch> {
        let mut cases = Vec::new();
        for arm in &parsed.cases {
            let (label, body) = match arm {
                ast::SwitchArm::Expr(label, arrow, value) => (
                    label,
                    vec![StatementKind::Yield(self.expression(value)?).at(self.line(*arrow))],
                ),
                ast::SwitchArm::Throw(label, arrow, value) => (
                    label,
                    vec![StatementKind::Throw(self.expression(value)?).at(self.line(*arrow))],
                ),
                ast::SwitchArm::Block(label, _, block) => (label, vec![self.block(block)?]),
                ast::SwitchArm::Colon(label, body) => (label, self.statements(body)?),
            };
            cases.push(self.case(std::slice::from_ref(label), body)?);
        }
        Ok(Switch { selector: self.expression(&parsed.selector)?, cases })
    }

    fn case(&self, labels: &[ast::SwitchCase], body: Vec<Statement>) -> Result<Case> {
        let mut case = Case { body, ..Case::default() };
        for label in labels {
            match label {
                ast::SwitchCase::CaseValues { values, .. } => {
                    case.values.extend(self.expressions(values)?);
                }
                ast::SwitchCase::Default { .. } => case.is_default = true,
                ast::SwitchCase::CaseNull { case_span, .. }
                | ast::SwitchCase::CaseNullDefault { case_span, .. } => {
                    return Err(self.unsupported(*case_span, "case null"));
                }
                ast::SwitchCase::CasePattern { case_span, .. } => {
                    return Err(self.unsupported(*case_span, "case Type name"));
                }
            }
        }
        Ok(case)
    }
}
