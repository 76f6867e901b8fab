//! Expressions.

use java_lang::{Span, ast};

use super::{Result, Source, array_of};
use crate::program::{Operator, UnaryOperator};
use crate::syntax::{Expression, ExpressionKind, Parameter, StatementKind, TypeName, literal};
use crate::{Primitive, Reason};

fn binary_operator(parsed: &ast::BinOp) -> Operator {
    use ast::BinOp as Parsed;
    match parsed {
        Parsed::Add => Operator::Add,
        Parsed::Sub => Operator::Subtract,
        Parsed::Mul => Operator::Multiply,
        Parsed::Div => Operator::Divide,
        Parsed::Rem => Operator::Remainder,
        Parsed::And | Parsed::LAnd => Operator::And,
        Parsed::Or | Parsed::LOr => Operator::Or,
        Parsed::Xor => Operator::Xor,
        Parsed::LShift => Operator::ShiftLeft,
        Parsed::RShift => Operator::ShiftRight,
        Parsed::URShift => Operator::ShiftRightUnsigned,
        Parsed::Eq => Operator::Equal,
        Parsed::Ne => Operator::NotEqual,
        Parsed::Lt => Operator::Less,
        Parsed::Gt => Operator::Greater,
        Parsed::Le => Operator::LessOrEqual,
        Parsed::Ge => Operator::GreaterOrEqual,
    }
}

fn compound_operator(parsed: &ast::AssignOp) -> Option<Operator> {
    use ast::AssignOp as Parsed;
    Some(match parsed {
        Parsed::Assign => return None,
        Parsed::AddAssign => Operator::Add,
        Parsed::SubAssign => Operator::Subtract,
        Parsed::MulAssign => Operator::Multiply,
        Parsed::DivAssign => Operator::Divide,
        Parsed::RemAssign => Operator::Remainder,
        Parsed::AndAssign => Operator::And,
        Parsed::OrAssign => Operator::Or,
        Parsed::XorAssign => Operator::Xor,
        Parsed::LShiftAssign => Operator::ShiftLeft,
        Parsed::RShiftAssign => Operator::ShiftRight,
        Parsed::URShiftAssign => Operator::ShiftRightUnsigned,
    })
}

impl Source {
    pub(super) fn expressions(&self, parsed: &[ast::Expr]) -> Result<Vec<Expression>> {
        parsed.iter().map(|expression| self.expression(expression)).collect()
    }

    fn operand(&self, parsed: &ast::Expr) -> Result<Box<Expression>> {
        self.expression(parsed).map(Box::new)
    }

    fn at(&self, span: Span, kind: ExpressionKind) -> Result<Expression> {
        Ok(kind.at(self.line(span)))
    }

    /// The value of a variable of this type, which may be a bare `{…}`.
    pub(super) fn initializer(&self, ty: &TypeName, parsed: &ast::Expr) -> Result<Expression> {
        match parsed {
            ast::Expr::ArrayInit(array) if ty.dimensions > 0 => self.array_of(ty, array),
            _ => self.expression(parsed),
        }
    }

    fn array_of(&self, ty: &TypeName, parsed: &ast::ArrayInitExpr) -> Result<Expression> {
        let items = parsed.elements.iter().map(|item| self.initializer(&ty.element(), item));
        let items = items.collect::<Result<_>>()?;
        self.at(parsed.brace_span.0, ExpressionKind::ArrayOf { ty: ty.clone(), items })
    }

    pub(super) fn expression(&self, parsed: &ast::Expr) -> Result<Expression> {
        match parsed {
            ast::Expr::Literal(literal) => self.literal(literal),
            ast::Expr::Ident(name) => Ok(Expression::name(&name.name, self.line(name.span))),
            ast::Expr::This(span) => self.at(*span, ExpressionKind::This),
            ast::Expr::Super(span) => self.at(*span, ExpressionKind::Super),
            ast::Expr::Paren { expr, .. } => self.expression(expr),
            ast::Expr::ClassLit { type_expr, class_span, .. } => {
                self.at(*class_span, ExpressionKind::ClassLiteral(self.type_name(type_expr)))
            }
            ast::Expr::FieldAccess(access) => self.field_access(access),
            ast::Expr::ArrayAccess(access) => self.element(access),
            ast::Expr::MethodCall(call) => self.call(call),
            ast::Expr::MethodRef(reference) => self.method_reference(reference),
            ast::Expr::NewClass(new) => self.new_object(new),
            ast::Expr::ArrayNew(new) => self.new_array(new),
            ast::Expr::ArrayInit(array) => {
                Err(Reason::Unexpected("{".to_owned()).at(self.line(array.brace_span.0)))
            }
            ast::Expr::Cast(cast) => self.cast(cast),
            ast::Expr::Binary(binary) => self.binary(binary),
            ast::Expr::Unary(unary) => self.unary(unary),
            ast::Expr::Instanceof(test) => self.instance_of(test),
            ast::Expr::Assign(assignment) => self.assignment(assignment),
            ast::Expr::Conditional(choice) => self.conditional(choice),
            ast::Expr::Lambda(lambda) => self.lambda(lambda),
            ast::Expr::Switch(switch) => self.at(
                switch.switch_span,
                ExpressionKind::Switch(self.switch_expression(switch)?.into()),
            ),
        }
    }

    fn literal(&self, parsed: &ast::Lit) -> Result<Expression> {
        let text = parsed.span().source_text(&self.text);
        let kind = match parsed {
            ast::Lit::Null(_) => Some(ExpressionKind::Null),
            ast::Lit::Bool(flag) => Some(ExpressionKind::Primitive(Primitive::Boolean(flag.value))),
            ast::Lit::Int(_) => literal::integer(text).map(ExpressionKind::Primitive),
            ast::Lit::Float(_) => literal::floating(text).map(ExpressionKind::Primitive),
            ast::Lit::Char(_) => literal::character(text).map(ExpressionKind::Primitive),
            ast::Lit::Str(_) => literal::string(text).map(ExpressionKind::String),
        };
        let line = self.line(parsed.span());
        let sample = || text.chars().take(24).collect();
        Ok(kind.ok_or_else(|| Reason::BadLiteral(sample()).at(line))?.at(line))
    }

    /// The parser takes any token after a dot for a name.
    fn member_name(&self, name: &java_lang::Ident) -> Result<String> {
        let text = name.span.source_text(&self.text);
        if text.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first)) {
            return Ok(text.to_owned());
        }
        Err(Reason::Unexpected(text.chars().take(1).collect()).at(self.line(name.span)))
    }

    fn field_access(&self, parsed: &ast::FieldAccessExpr) -> Result<Expression> {
        let name = self.member_name(&parsed.field)?;
        self.at(parsed.field.span, ExpressionKind::Field(self.operand(&parsed.target)?, name))
    }

    fn element(&self, parsed: &ast::ArrayAccessExpr) -> Result<Expression> {
        let kind =
            ExpressionKind::Element(self.operand(&parsed.array)?, self.operand(&parsed.index)?);
        self.at(parsed.bracket_span.0, kind)
    }

    fn call(&self, parsed: &ast::MethodCallExpr) -> Result<Expression> {
        let receiver =
            parsed.receiver.as_deref().map(|receiver| self.operand(receiver)).transpose()?;
        let name = self.member_name(&parsed.method)?;
        let arguments = self.expressions(&parsed.args)?;
        self.at(parsed.method.span, ExpressionKind::Call { receiver, name, arguments })
    }

    fn method_reference(&self, parsed: &ast::MethodRefExpr) -> Result<Expression> {
        let span = parsed.method_name.span;
        let line = self.line(span);
        let target = match &parsed.target {
            ast::MethodRefTarget::Expr(target) => self.expression(target)?,
            ast::MethodRefTarget::Type(path) => {
                let first = Expression::name(&path.segments[0].ident.name, line);
                path.segments[1..].iter().fold(first, |before, segment| {
                    ExpressionKind::Field(before.into(), segment.ident.name.clone()).at(line)
                })
            }
            _ => return Err(self.unsupported(span, parsed.span().source_text(&self.text))),
        };
        self.at(
            span,
            ExpressionKind::MethodReference(target.into(), parsed.method_name.name.clone()),
        )
    }

    fn new_object(&self, parsed: &ast::NewClassExpr) -> Result<Expression> {
        let ty = self.path(&parsed.class_type);
        let arguments = self.expressions(&parsed.args)?;
        let body = parsed.body.as_ref().map(|body| self.anonymous_class(body)).transpose()?;
        self.at(parsed.new_span, ExpressionKind::New { ty, arguments, body })
    }

    fn new_array(&self, parsed: &ast::ArrayNewExpr) -> Result<Expression> {
        let ty =
            array_of(self.type_name(&parsed.elem_type), parsed.dim_exprs.len() + parsed.dims.len());
        if let Some(items) = &parsed.initializer {
            return self.array_of(&ty, items);
        }
        let lengths = parsed.dim_exprs.iter().map(|length| self.expression(&length.expr));
        let lengths: Vec<_> = lengths.collect::<Result<_>>()?;
        if lengths.is_empty() {
            return Err(Reason::Missing('{').at(self.line(parsed.new_span)));
        }
        self.at(parsed.new_span, ExpressionKind::NewArray { ty, lengths })
    }

    fn cast(&self, parsed: &ast::CastExpr) -> Result<Expression> {
        let ty = self.type_name(&parsed.target_type);
        self.at(parsed.paren_span.0, ExpressionKind::Cast(ty, self.operand(&parsed.expr)?))
    }

    fn binary(&self, parsed: &ast::BinaryExpr) -> Result<Expression> {
        let left = self.operand(&parsed.left)?;
        let right = self.operand(&parsed.right)?;
        let kind = match (&parsed.op.op, &left.kind, &right.kind) {
            (ast::BinOp::LAnd, ..) => ExpressionKind::And(left, right),
            (ast::BinOp::LOr, ..) => ExpressionKind::Or(left, right),
            (ast::BinOp::Add, ExpressionKind::String(left), ExpressionKind::String(right)) => {
                ExpressionKind::String(format!("{left}{right}"))
            }
            (operator, ..) => ExpressionKind::Binary(left, binary_operator(operator), right),
        };
        self.at(parsed.op.span, kind)
    }

    fn unary(&self, parsed: &ast::UnaryExpr) -> Result<Expression> {
        let target = self.operand(&parsed.expr)?;
        let step = |operator, target| ExpressionKind::Assign {
            target,
            operator: Some(operator),
            value: ExpressionKind::Primitive(Primitive::Int(1))
                .at(self.line(parsed.op_span))
                .into(),
            gives_old_value: parsed.is_postfix,
        };
        let kind = match parsed.op {
            ast::UnaryOp::Neg => ExpressionKind::Unary(UnaryOperator::Negate, target),
            ast::UnaryOp::Not => ExpressionKind::Unary(UnaryOperator::Not, target),
            ast::UnaryOp::BitNot => ExpressionKind::Unary(UnaryOperator::Complement, target),
            ast::UnaryOp::PreInc | ast::UnaryOp::PostInc => step(Operator::Add, target),
            ast::UnaryOp::PreDec | ast::UnaryOp::PostDec => step(Operator::Subtract, target),
        };
        self.at(parsed.op_span, kind)
    }

    fn instance_of(&self, parsed: &ast::InstanceofExpr) -> Result<Expression> {
        let (ty, binding) = match &parsed.pattern {
            ast::InstanceofPattern::Type(ty) => (ty, None),
            ast::InstanceofPattern::Pattern(ast::Pattern::TypePattern(pattern)) => {
                (&pattern.ty, pattern.name.as_ref().map(|name| name.name.clone()))
            }
            ast::InstanceofPattern::Pattern(ast::Pattern::RecordPattern(pattern)) => {
                return Err(self.unsupported(pattern.span, "instanceof Record(…)"));
            }
        };
        let value = self.operand(&parsed.expr)?;
        self.at(
            parsed.instanceof_span,
            ExpressionKind::InstanceOf { value, ty: self.type_name(ty), binding },
        )
    }

    fn assignment(&self, parsed: &ast::AssignExpr) -> Result<Expression> {
        let target = match &parsed.target {
            ast::AssignTarget::Ident(name) => Expression::name(&name.name, self.line(name.span)),
            ast::AssignTarget::FieldAccess(access) => self.field_access(access)?,
            ast::AssignTarget::ArrayAccess(access) => self.element(access)?,
        };
        let kind = ExpressionKind::Assign {
            target: target.into(),
            operator: compound_operator(&parsed.op.op),
            value: self.operand(&parsed.value)?,
            gives_old_value: false,
        };
        self.at(parsed.op.span, kind)
    }

    fn conditional(&self, parsed: &ast::ConditionalExpr) -> Result<Expression> {
        let condition = self.operand(&parsed.cond)?;
        let then = self.operand(&parsed.then_expr)?;
        let otherwise = self.operand(&parsed.else_expr)?;
        self.at(parsed.question_span, ExpressionKind::Conditional(condition, then, otherwise))
    }

    fn lambda(&self, parsed: &ast::LambdaExpr) -> Result<Expression> {
        let parameter = |name: &ast::LambdaParamName, ty| match name {
            ast::LambdaParamName::Named(name) => Parameter::new(&name.name, ty),
            ast::LambdaParamName::Unnamed(_) => Parameter::new("_", ty),
        };
        let untyped = |name| parameter(name, TypeName::default());
        let parameters = match &parsed.params {
            ast::LambdaParams::Single(name) => vec![untyped(name)],
            ast::LambdaParams::IdentList { idents, .. } => idents.iter().map(untyped).collect(),
            ast::LambdaParams::List { params, .. } => {
                params.iter().map(|each| parameter(&each.name, self.type_name(&each.ty))).collect()
            }
        };
        let body = match &parsed.body {
            ast::LambdaBody::Block(block) => self.block(block)?,
            ast::LambdaBody::Expr(value) => StatementKind::Return(Some(self.expression(value)?))
                .at(self.line(parsed.arrow_span)),
        };
        let last_line = self.line_at(parsed.span.end().saturating_sub(1));
        self.at(
            parsed.arrow_span,
            ExpressionKind::Lambda { parameters, body: body.into(), last_line },
        )
    }
}
