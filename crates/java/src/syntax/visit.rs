//! Walks over the expressions and statements of a syntax tree.

use super::{Class, Expression, ExpressionKind, Statement, StatementKind, Switch};

#[derive(Clone, Copy)]
pub enum Node<'t> {
    Expression(&'t Expression),
    Statement(&'t Statement),
}

/// Is shown each node before its parts.
type Visitor<'v, 't> = &'v mut dyn FnMut(Node<'t>);

impl<'t> Node<'t> {
    /// The receiver, the name and the arguments, if this is a call.
    pub fn call(self) -> Option<(Option<&'t Expression>, &'t str, &'t [Expression])> {
        match self {
            Self::Expression(Expression {
                kind: ExpressionKind::Call { receiver, name, arguments },
                ..
            }) => Some((receiver.as_deref(), name, arguments)),
            _ => None,
        }
    }
}

impl Class {
    /// Visits its own initializers and methods, and not those of the classes nested in it.
    pub fn visit<'t>(&'t self, visitor: Visitor<'_, 't>) {
        let bodies = self.methods.iter().filter_map(|method| method.body.as_deref());
        for statement in self.initializers.iter().chain(&self.static_initializers).chain(bodies) {
            statement.visit(visitor);
        }
    }
}

impl Switch {
    fn visit<'t>(&'t self, visitor: Visitor<'_, 't>) {
        self.selector.visit(visitor);
        for statement in self.cases.iter().flat_map(|case| &case.body) {
            statement.visit(visitor);
        }
    }
}

impl Statement {
    pub fn visit<'t>(&'t self, visitor: Visitor<'_, 't>) {
        use StatementKind::*;
        visitor(Node::Statement(self));
        let (expressions, statements): (Vec<&super::Expression>, Vec<&Self>) = match &self.kind {
            Block(statements) | Group(statements) => (vec![], statements.iter().collect()),
            Expression(value) | Yield(value) | Throw(value) => (vec![value], vec![]),
            Variable { value, .. } | Return(value) => (value.iter().collect(), vec![]),
            If { condition, then, otherwise } => {
                (vec![condition], [&**then].into_iter().chain(otherwise.as_deref()).collect())
            }
            Loop { condition, update, body, .. } => {
                ([condition].into_iter().chain(update).collect(), vec![body])
            }
            ForEach { items, body, .. } => (vec![items], vec![body]),
            Labeled(_, body) => (vec![], vec![body]),
            Try { body, catches, finally } => {
                let handlers = catches.iter().map(|catch| &catch.body);
                (vec![], [&**body].into_iter().chain(handlers).chain(finally.as_deref()).collect())
            }
            Construct { arguments, .. } => (arguments.iter().collect(), vec![]),
            Class(class) => return class.visit(visitor),
            Switch(switch) => return switch.visit(visitor),
            Break(_) | Continue(_) => return,
        };
        for expression in expressions {
            expression.visit(visitor);
        }
        for statement in statements {
            statement.visit(visitor);
        }
    }
}

impl Expression {
    pub fn visit<'t>(&'t self, visitor: Visitor<'_, 't>) {
        use ExpressionKind::*;
        visitor(Node::Expression(self));
        let parts: Vec<&Self> = match &self.kind {
            Field(one, _)
            | Cast(_, one)
            | Unary(_, one)
            | InstanceOf { value: one, .. }
            | MethodReference(one, _) => vec![one],
            Element(one, other)
            | Binary(one, _, other)
            | And(one, other)
            | Or(one, other)
            | Assign { target: one, value: other, .. } => vec![one, other],
            Conditional(condition, then, otherwise) => vec![condition, then, otherwise],
            Call { receiver, arguments, .. } => {
                receiver.as_deref().into_iter().chain(arguments).collect()
            }
            New { arguments, body, .. } => {
                if let Some(class) = body {
                    class.visit(visitor);
                }
                arguments.iter().collect()
            }
            NewArray { lengths: each, .. } | ArrayOf { items: each, .. } => each.iter().collect(),
            Lambda { body, .. } => return body.visit(visitor),
            Switch(switch) => return switch.visit(visitor),
            Null | Primitive(_) | String(_) | ClassLiteral(_) | Name(_) | This | Super => return,
        };
        for part in parts {
            part.visit(visitor);
        }
    }
}
