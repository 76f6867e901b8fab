//! `=`, `+=` and `++`.

use super::Compiler;
use super::names::Meaning;
use super::types::{INT, Type};
use crate::Reason;
use crate::program::{Op, Slot};
use crate::syntax::{Expression, ExpressionKind};

/// Something that can be assigned.
struct Place {
    ty: Type,
    /// How many values it has put on the stack: an object, or an array and an index.
    operands: usize,
    read: Op,
    write: Op,
}

impl Compiler<'_> {
    fn place_of(&mut self, target: &Expression) -> Option<Place> {
        Some(match (self.meaning(target), &target.kind) {
            (Meaning::Variable(ty), ExpressionKind::Name(name)) => {
                let Some(slot) = self.body().local(name).map(|local| local.slot) else {
                    self.report(Reason::Unsupported(format!("() -> {name} = …")));
                    return None;
                };
                Place { ty, operands: 0, read: Op::Load(slot), write: Op::Store(slot) }
            }
            (Meaning::Field(field, _), _) if field.is_static => {
                let index = self.static_index(&field);
                Place {
                    ty: field.ty,
                    operands: 0,
                    read: Op::GetStatic(index),
                    write: Op::SetStatic(index),
                }
            }
            (Meaning::Field(field, class), _) => {
                self.load_instance(class);
                let index = field.index.unwrap_or_default();
                Place {
                    ty: field.ty,
                    operands: 1,
                    read: Op::GetOwn(index),
                    write: Op::SetOwn(index),
                }
            }
            (Meaning::Value, ExpressionKind::Field(object, name)) => {
                let (ty, read, write) = self.field_access(object, name);
                Place { ty, operands: 1, read, write }
            }
            (_, ExpressionKind::Element(array, index)) => {
                let ty = self.expression(array, &Type::Unknown).element();
                self.expression(index, &INT);
                Place { ty, operands: 2, read: Op::GetElement, write: Op::SetElement }
            }
            _ => {
                self.report(Reason::UnknownName(target.last_name().unwrap_or("++").to_owned()));
                return None;
            }
        })
    }

    /// Leaves a value on the stack only if `is_used`.
    pub(super) fn assign(&mut self, assignment: &Expression, is_used: bool) -> Type {
        let ExpressionKind::Assign { target, operator, value, gives_old_value } = &assignment.kind
        else {
            unreachable!("only an assignment is passed");
        };
        self.line = target.line;
        let Some(Place { ty, operands, read, write }) = self.place_of(target) else {
            return Type::Invalid;
        };
        let mut result: Option<Slot> = None;
        let mut keep_if = |this: &mut Self, is_kept: bool| {
            if is_kept && is_used {
                this.emit(Op::Duplicate);
                result = Some(this.stash());
            }
        };
        if let Some(operator) = operator {
            self.duplicate(operands);
            self.emit(read);
            keep_if(self, *gives_old_value);
            let is_known = ty.unboxed().is_some() || ty.is_string();
            if !is_known {
                self.emit(Op::Duplicate);
            }
            let right = self.expression(value, &ty);
            self.line = assignment.line;
            let found = self.operate(&ty, *operator, &right);
            if is_known { self.convert(&found, &ty) } else { self.emit(Op::ConvertLike) }
        } else {
            self.converted(value, &ty);
        }
        keep_if(self, !gives_old_value);
        self.line = assignment.line;
        self.emit(write);
        if let Some(slot) = result {
            self.emit(Op::Load(slot));
        }
        ty
    }

    /// Repeats the top `count` values of the stack.
    fn duplicate(&mut self, count: usize) {
        if count == 1 {
            return self.emit(Op::Duplicate);
        }
        let slots: Vec<Slot> = (0..count).map(|_| self.stash()).collect();
        for slot in slots.iter().rev().chain(slots.iter().rev()) {
            self.emit(Op::Load(*slot));
        }
    }
}
