//! Expressions. Each leaves one value on the stack and gives its static type.

use super::Compiler;
use super::types::{BOOLEAN, INT, Type};
use crate::program::{ClassId, Kind, OBJECT, Op, Operator, STRING, Shape, UnaryOperator};
use crate::syntax::{ClassKind, Expression, ExpressionKind, TypeName};
use crate::{Primitive, Reason};

impl Compiler<'_> {
    /// `wanted` is the type that the value is used as, which tells the environment what a call that
    /// it replaces should give.
    pub(super) fn expression(&mut self, expression: &Expression, wanted: &Type) -> Type {
        self.line = expression.line;
        match &expression.kind {
            ExpressionKind::Null => {
                self.emit(Op::Null);
                Type::Null
            }
            ExpressionKind::Primitive(value) => {
                self.emit(Op::Primitive(*value));
                Type::Primitive(value.kind())
            }
            ExpressionKind::String(text) => self.string(text),
            ExpressionKind::ClassLiteral(name) => {
                let ty = self.resolve(name);
                self.class_literal(&ty)
            }
            ExpressionKind::Name(_) | ExpressionKind::Field(..) => {
                self.load_name(expression, wanted)
            }
            ExpressionKind::This | ExpressionKind::Super => {
                let class = self.classes_in_scope().next().unwrap_or(OBJECT);
                self.load_instance(class);
                let superclass = self.class(class).superclass;
                let is_super = matches!(expression.kind, ExpressionKind::Super);
                Type::of(superclass.filter(|_| is_super).unwrap_or(class))
            }
            ExpressionKind::Element(array, index) => {
                let element = self.expression(array, &Type::Unknown).element();
                self.expression(index, &INT);
                self.emit(Op::GetElement);
                element
            }
            ExpressionKind::Call { receiver, name, arguments } => {
                self.call(receiver.as_deref(), name, arguments, wanted)
            }
            ExpressionKind::New { ty, arguments, body } => {
                self.new_object(ty, arguments, body.as_deref())
            }
            ExpressionKind::NewArray { ty, lengths } => self.new_array(ty, lengths),
            ExpressionKind::ArrayOf { ty, items } => {
                let ty = self.resolve(ty);
                for item in items {
                    self.expression(item, &ty.element());
                }
                self.emit(Op::ArrayOf(ty.element().shape(), items.len() as u32));
                ty
            }
            ExpressionKind::Cast(ty, value) => self.cast(ty, value),
            ExpressionKind::InstanceOf { value, ty, binding } => {
                self.instance_of(value, ty, binding)
            }
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExpressionKind::Binary(left, operator, right) => self.binary(left, *operator, right),
            ExpressionKind::And(left, right) => self.short_circuit(left, false, right),
            ExpressionKind::Or(left, right) => self.short_circuit(left, true, right),
            ExpressionKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, wanted)
            }
            ExpressionKind::Assign { .. } => self.assign(expression, true),
            ExpressionKind::Lambda { parameters, body, last_line } => {
                self.lambda(vec![(parameters.clone(), body.clone())], *last_line)
            }
            ExpressionKind::MethodReference(target, name) => self.method_reference(target, name),
            ExpressionKind::Switch(switch) => self.switch_value(switch),
        }
    }

    /// Evaluates an expression for its effect.
    pub(super) fn discard(&mut self, expression: &Expression) {
        if matches!(expression.kind, ExpressionKind::Assign { .. }) {
            self.assign(expression, false);
        } else {
            self.expression(expression, &Type::Unknown);
            self.emit(Op::Pop);
        }
    }

    /// Evaluates an expression as an assignment to `ty` does, and gives the type that it had.
    pub(super) fn converted(&mut self, expression: &Expression, ty: &Type) -> Type {
        let found = self.expression(expression, ty);
        self.convert(&found, ty);
        // As javac does for a generic result. An open record has getters, but no record's accessors.
        let is_record = |class| self.class(class).kind == ClassKind::Record;
        if found == Type::Unknown && ty.class().is_some_and(is_record) {
            self.check_cast(ty);
        }
        found
    }

    pub(super) fn convert(&mut self, from: &Type, to: &Type) {
        let is_needed = match (from.shape(), to.shape()) {
            (_, Shape::Inferred) => false,
            (from, to @ Shape::Primitive(_)) => from != to,
            (from, _) => matches!(from, Shape::Primitive(_) | Shape::Inferred),
        };
        if is_needed {
            self.emit(Op::Convert(to.shape()));
        }
    }

    pub(super) fn invalid(&mut self, reason: Reason) -> Type {
        self.report(reason);
        self.emit(Op::Null);
        Type::Invalid
    }

    pub(super) fn string(&mut self, text: &str) -> Type {
        let name = self.intern(text);
        self.emit(Op::String(name));
        Type::of(STRING)
    }

    /// Reflection may make objects of a class whose literal is used.
    fn class_literal(&mut self, ty: &Type) -> Type {
        let class = ty.class().or(ty.unboxed().map(|kind| kind as ClassId));
        if let Some(class) = class {
            self.instantiates(class);
        }
        self.emit(Op::Primitive(Primitive::Int(class.map_or(-1, |class| class as i32))));
        let name = self.simple_name(ty).to_owned();
        self.string(&name);
        let reflection = self.library_class("Class");
        self.invoke_static(reflection, "of", 2);
        Type::of(reflection)
    }

    fn new_array(&mut self, name: &TypeName, lengths: &[Expression]) -> Type {
        let ty = self.resolve(name);
        let Some((length, inner)) = lengths.split_first() else { return ty };
        self.expression(length, &INT);
        self.emit(Op::NewArray(ty.element().shape()));
        if !inner.is_empty() {
            // One row is made, and the library copies it.
            self.new_array(&name.element(), inner);
            self.invoke_static(self.library_class("$Array"), "withRows", 2);
        }
        ty
    }

    fn cast(&mut self, name: &TypeName, value: &Expression) -> Type {
        let ty = self.resolve(name);
        let found = self.expression(value, &ty);
        if let (Type::Primitive(kind), Some(OBJECT)) = (&ty, found.class()) {
            self.check_cast(&Type::of(*kind as ClassId));
        }
        self.convert(&found, &ty);
        if found.class() != ty.class() {
            self.check_cast(&ty);
        }
        ty
    }

    /// An open record is converted, where any other value would be refused.
    fn check_cast(&mut self, ty: &Type) {
        let Some(class) = ty.class().filter(|_| !self.class(self.body().class).is_library) else {
            return;
        };
        self.emit(Op::Duplicate);
        self.emit(Op::InstanceOf(class));
        let fits = self.jump(Op::JumpIf(true, 0));
        self.class_literal(ty);
        self.invoke_static(self.library_class("$OpenRecord"), "cast", 2);
        self.place(fits);
    }

    fn instance_of(
        &mut self,
        value: &Expression,
        name: &TypeName,
        binding: &Option<String>,
    ) -> Type {
        let ty = self.resolve(name);
        self.expression(value, &Type::Unknown);
        if let Some(name) = binding {
            self.emit(Op::Duplicate);
            self.define_local(name, ty.clone());
        }
        let class = ty.class().unwrap_or_else(|| self.library_class("$OpenRecord"));
        self.emit(Op::InstanceOf(class));
        BOOLEAN
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &Expression) -> Type {
        let is_logical = operator == UnaryOperator::Not;
        let kind = self.expression(operand, if is_logical { &BOOLEAN } else { &INT }).unboxed();
        self.emit(Op::Unary(operator));
        if is_logical {
            return BOOLEAN;
        }
        kind.map_or(Type::Unknown, |kind| Type::Primitive(kind.promoted(Kind::Int)))
    }

    fn binary(&mut self, left: &Expression, operator: Operator, right: &Expression) -> Type {
        let line = self.line;
        let may_take_objects =
            matches!(operator, Operator::Equal | Operator::NotEqual | Operator::Add);
        let wanted = match &right.kind {
            ExpressionKind::Primitive(value) => Type::Primitive(value.kind()),
            ExpressionKind::Null => Type::of(OBJECT),
            _ if may_take_objects => Type::Unknown,
            _ => INT,
        };
        let left = self.expression(left, &wanted);
        if matches!(right.kind, ExpressionKind::Null) {
            self.convert(&left, &Type::Null);
        } else if let Some(kind) = left.unboxed().filter(|_| !may_take_objects) {
            self.convert(&left, &Type::Primitive(kind));
        }
        let other = if left == Type::Null { Type::of(OBJECT) } else { Type::Unknown };
        let right = self.expression(right, &left.unboxed().map_or(other, Type::Primitive));
        self.line = line;
        self.operate(&left, operator, &right)
    }

    pub(super) fn operate(&mut self, left: &Type, operator: Operator, right: &Type) -> Type {
        if operator == Operator::Add && (left.is_string() || right.is_string()) {
            self.emit(Op::Concat);
            return Type::of(STRING);
        }
        self.emit(Op::Binary(operator));
        match (left.unboxed(), right.unboxed()) {
            _ if operator.is_comparison() => BOOLEAN,
            (Some(Kind::Boolean), _) => BOOLEAN,
            (Some(left), _) if operator.is_shift() => Type::Primitive(left.promoted(Kind::Int)),
            (Some(left), Some(right)) => Type::Primitive(left.promoted(right)),
            _ => Type::Unknown,
        }
    }

    fn short_circuit(&mut self, left: &Expression, stops_at: bool, right: &Expression) -> Type {
        self.converted(left, &BOOLEAN);
        self.emit(Op::Duplicate);
        let end = self.jump(Op::JumpIf(stops_at, 0));
        self.emit(Op::Pop);
        self.converted(right, &BOOLEAN);
        self.place(end);
        BOOLEAN
    }

    fn conditional(
        &mut self,
        condition: &Expression,
        then: &Expression,
        otherwise: &Expression,
        wanted: &Type,
    ) -> Type {
        let skip = self.jump_unless(condition);
        let first = self.expression(then, wanted);
        // The conversion of the first branch is known only after the second.
        let conversion = self.here();
        self.emit(Op::Convert(Shape::Inferred));
        let end = self.jump(Op::Jump(0));
        self.place(skip);
        let second = self.expression(otherwise, wanted);
        let ty = common_type((&first, then), (&second, otherwise));
        self.convert(&second, &ty);
        self.replace_op(conversion, Op::Convert(ty.shape()));
        self.place(end);
        ty
    }
}

/// The type of `? :`, which unboxes and widens its branches (JLS 15.25).
fn common_type(first: (&Type, &Expression), second: (&Type, &Expression)) -> Type {
    let fits = |branch: &Expression, kind: Kind| {
        matches!(branch.kind, ExpressionKind::Primitive(value @ Primitive::Int(_))
            if value.to(kind).is_some_and(|narrow| narrow.as_long() == value.as_long()))
    };
    let boxed = |ty: &Type| ty.unboxed().map_or(ty.clone(), |kind| Type::of(kind as ClassId));
    match (first.0.unboxed(), second.0.unboxed()) {
        _ if first.0 == second.0 => first.0.clone(),
        _ if *first.0 == Type::Null => boxed(second.0),
        _ if *second.0 == Type::Null => boxed(first.0),
        (Some(one), Some(other)) if one == other => Type::Primitive(one),
        (Some(Kind::Boolean), _) | (_, Some(Kind::Boolean)) => Type::Unknown,
        (Some(narrow), Some(_)) if narrow < Kind::Int && fits(second.1, narrow) => {
            Type::Primitive(narrow)
        }
        (Some(_), Some(narrow)) if narrow < Kind::Int && fits(first.1, narrow) => {
            Type::Primitive(narrow)
        }
        (Some(one), Some(other)) if one.max(other) == Kind::Short => Type::Primitive(Kind::Short),
        (Some(one), Some(other)) => Type::Primitive(one.promoted(other)),
        _ => Type::Unknown,
    }
}
