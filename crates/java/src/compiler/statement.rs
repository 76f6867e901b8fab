//! Statements, and the jumps out of them.

use super::Compiler;
use super::body::Label;
use super::types::{BOOLEAN, Type};
use crate::program::{Op, Slot};
use crate::syntax::{
    Catch, Class, Expression, ExpressionKind, Statement, StatementKind, Switch, TypeName,
};
use crate::{Primitive, Reason};

/// A statement that a jump may go to the end of, or must leave in order.
pub(super) struct Enclosing {
    kind: EnclosingKind,
    label: Option<String>,
    /// To its end; for a `finally`, to its block.
    exits: Label,
    continues: Label,
}

#[derive(Clone, Copy, PartialEq)]
enum EnclosingKind {
    Loop,
    Labeled,
    Switch,
    /// A `switch` that is an expression, with the slot for its value.
    SwitchValue(Slot),
    Handler,
    /// With the slot for the address that its block goes back to.
    Finally(Slot),
}

impl Compiler<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        self.labeled_statement(statement, None);
    }

    fn labeled_statement(&mut self, statement: &Statement, label: Option<&String>) {
        self.line = statement.line;
        match &statement.kind {
            StatementKind::Block(statements) => self.scoped(|this| {
                for statement in statements {
                    this.statement(statement);
                }
            }),
            StatementKind::Group(statements) => {
                for statement in statements {
                    self.statement(statement);
                }
            }
            StatementKind::Expression(expression) => self.discard(expression),
            StatementKind::Variable { name, ty, value } => self.variable(name, ty, value.as_ref()),
            StatementKind::Class(class) => self.local_class(class),
            StatementKind::If { condition, then, otherwise } => {
                let mut skip = self.jump_unless(condition);
                self.statement(then);
                if let Some(otherwise) = otherwise {
                    let end = self.jump(Op::Jump(0));
                    self.place(std::mem::replace(&mut skip, end));
                    self.statement(otherwise);
                }
                self.place(skip);
            }
            StatementKind::Loop { condition, tests_first, update, body } => {
                self.repeat(label, condition, *tests_first, update, body);
            }
            StatementKind::ForEach { name, ty, items, body } => {
                self.scoped(|this| this.for_each(label, name, ty, items, body));
            }
            StatementKind::Switch(switch) => self.switch(switch, EnclosingKind::Switch),
            StatementKind::Labeled(label, body) => {
                let labeled = self.within(EnclosingKind::Labeled, Some(label), |this| {
                    this.labeled_statement(body, Some(label));
                });
                self.place(labeled.exits);
            }
            StatementKind::Break(label) => self.leave(false, |each| match label {
                Some(_) => each.label == *label,
                None => matches!(each.kind, EnclosingKind::Loop | EnclosingKind::Switch),
            }),
            StatementKind::Continue(label) => self.leave(true, |each| {
                each.kind == EnclosingKind::Loop && (label.is_none() || each.label == *label)
            }),
            StatementKind::Yield(value) => self.yield_value(value),
            StatementKind::Return(value) => self.return_value(value.as_ref()),
            StatementKind::Throw(exception) => {
                self.expression(exception, &Type::Unknown);
                self.emit(Op::Throw);
            }
            StatementKind::Try { body, catches, finally: None } => self.try_catch(body, catches),
            StatementKind::Try { body, catches, finally: Some(finally) } => {
                self.try_finally(body, catches, finally);
            }
            StatementKind::Construct { .. } => unreachable!("it only begins a constructor"),
        }
    }

    fn scoped(&mut self, compile: impl FnOnce(&mut Self)) {
        let kept = self.body().locals.len();
        compile(self);
        self.close_scope(kept);
    }

    fn within(
        &mut self,
        kind: EnclosingKind,
        label: Option<&String>,
        compile: impl FnOnce(&mut Self),
    ) -> Enclosing {
        let label = label.cloned();
        let enclosing =
            Enclosing { kind, label, exits: Label::default(), continues: Label::default() };
        self.body_mut().enclosing.push(enclosing);
        compile(self);
        self.body_mut().enclosing.pop().expect("it was pushed above")
    }

    fn variable(&mut self, name: &str, declared: &TypeName, value: Option<&Expression>) {
        let mut ty = self.resolve(declared);
        let Some(value) = value else {
            self.declare_local(name, ty);
            return;
        };
        let found = self.converted(value, &ty);
        if ty == Type::Unknown && found != Type::Null {
            ty = found;
        }
        self.define_local(name, ty);
    }

    /// A local class sees the fields around it, but not the variables.
    fn local_class(&mut self, class: &Class) {
        let base = &self.bodies[0];
        let mut class = class.clone();
        class.modifiers.is_static |= base.local(&super::body::this_of(base.class)).is_none();
        let id = self.declare(class, Some(base.class), self.class(base.class).is_library);
        self.declare_nested(id);
    }

    pub(super) fn jump_unless(&mut self, condition: &Expression) -> Label {
        self.expression(condition, &BOOLEAN);
        self.jump(Op::JumpIf(false, 0))
    }

    fn repeat(
        &mut self,
        label: Option<&String>,
        condition: &Expression,
        tests_first: bool,
        update: &[Expression],
        body: &Statement,
    ) {
        let is_endless =
            matches!(condition.kind, ExpressionKind::Primitive(Primitive::Boolean(true)));
        let start = self.here();
        let mut end = Label::default();
        if tests_first && !is_endless {
            end.add(self.jump_unless(condition));
        }
        let jumps = self.within(EnclosingKind::Loop, label, |this| this.statement(body));
        self.place(jumps.continues);
        for expression in update {
            self.discard(expression);
        }
        if !tests_first && !is_endless {
            end.add(self.jump_unless(condition));
        }
        self.emit(Op::Jump(start));
        end.add(jumps.exits);
        self.place(end);
    }

    fn for_each(
        &mut self,
        label: Option<&String>,
        name: &str,
        declared: &TypeName,
        items: &Expression,
        body: &Statement,
    ) {
        let line = self.line;
        let element = self.expression(items, &Type::of(self.library_class("List"))).element();
        self.invoke("iterator", 0);
        let iterator = self.stash();
        let start = self.here();
        self.emit(Op::Load(iterator));
        self.invoke("hasNext", 0);
        let end = self.jump(Op::JumpIf(false, 0));
        self.emit(Op::Load(iterator));
        self.invoke("next", 0);
        let ty = Some(self.resolve(declared)).filter(|ty| *ty != Type::Unknown).unwrap_or(element);
        self.convert(&Type::Unknown, &ty);
        self.define_local(name, ty);
        let jumps = self.within(EnclosingKind::Loop, label, |this| this.statement(body));
        self.place(jumps.continues);
        self.line = line;
        self.emit(Op::Jump(start));
        self.place(end);
        self.place(jumps.exits);
    }

    pub(super) fn switch_value(&mut self, switch: &Switch) -> Type {
        let slot = self.new_slot();
        self.switch(switch, EnclosingKind::SwitchValue(slot));
        self.emit(Op::Load(slot));
        Type::Unknown
    }

    fn switch(&mut self, switch: &Switch, kind: EnclosingKind) {
        let ty = self.expression(&switch.selector, &Type::Unknown);
        let is_enum = ty.class().is_some_and(|class| {
            self.ancestors(class).any(|each| each == self.library_class("Enum"))
        });
        let support = self.library_class("$Switch");
        self.invoke_static(support, "selector", 1);
        let selector = self.stash();
        let mut entries: Vec<Label> = Vec::new();
        for case in &switch.cases {
            let mut entry = Label::default();
            for value in &case.values {
                self.emit(Op::Load(selector));
                match value.last_name() {
                    Some(name) if is_enum || !self.is_declared(value) => self.string(name),
                    _ => self.expression(value, &Type::Unknown),
                };
                self.invoke_static(support, "matches", 2);
                entry.add(self.jump(Op::JumpIf(true, 0)));
            }
            entries.push(entry);
        }
        let mut otherwise = Some(self.jump(Op::Jump(0)));
        let mut jumps = self.within(kind, None, |this| {
            this.scoped(|this| {
                for (case, entry) in switch.cases.iter().zip(entries) {
                    this.place(entry);
                    if let Some(otherwise) = otherwise.take_if(|_| case.is_default) {
                        this.place(otherwise);
                    }
                    for statement in &case.body {
                        this.statement(statement);
                    }
                }
            });
        });
        jumps.exits.add(otherwise.unwrap_or_default());
        self.place(jumps.exits);
    }

    fn yield_value(&mut self, value: &Expression) {
        self.expression(value, &Type::Unknown);
        let slot = self.body().enclosing.iter().rev().find_map(|each| match each.kind {
            EnclosingKind::SwitchValue(slot) => Some(slot),
            _ => None,
        });
        self.emit(slot.map_or(Op::Pop, Op::Store));
        self.leave(false, |each| matches!(each.kind, EnclosingKind::SwitchValue(_)));
    }

    fn return_value(&mut self, value: Option<&Expression>) {
        match value {
            Some(value) => _ = self.converted(value, &self.body().result.clone()),
            None => self.emit(Op::Null),
        }
        if self.body().enclosing.iter().any(|each| matches!(each.kind, EnclosingKind::Finally(_))) {
            let slot = self.stash();
            self.unwind(0);
            self.emit(Op::Load(slot));
        } else {
            self.unwind(0);
        }
        self.emit(Op::Return);
    }

    fn leave(&mut self, continues: bool, is_target: impl Fn(&Enclosing) -> bool) {
        let Some(index) = self.body().enclosing.iter().rposition(is_target) else {
            return self.report(Reason::NothingToLeave);
        };
        self.unwind(index);
        let jump = self.jump(Op::Jump(0));
        let target = &mut self.body_mut().enclosing[index];
        (if continues { &mut target.continues } else { &mut target.exits }).add(jump);
    }

    /// Closes the handlers and runs the `finally` blocks that are inside the statement at `index`.
    fn unwind(&mut self, index: usize) {
        for inner in (index..self.body().enclosing.len()).rev() {
            match self.body().enclosing[inner].kind {
                EnclosingKind::Handler => self.emit(Op::EndTry),
                EnclosingKind::Finally(slot) => {
                    let call = self.call_finally(slot);
                    self.body_mut().enclosing[inner].exits.add(call);
                }
                _ => {}
            }
        }
    }

    /// The block is compiled once and jumped to, since copies of nested blocks would multiply.
    fn call_finally(&mut self, slot: Slot) -> Label {
        let was_reachable = self.body().is_reachable;
        self.emit(Op::Primitive(Primitive::Int(self.here() as i32 + 3)));
        self.emit(Op::Store(slot));
        let call = self.jump(Op::Jump(0));
        self.body_mut().is_reachable = was_reachable;
        call
    }

    /// Returns the label that an exception goes to.
    fn guarded(&mut self, compile: impl FnOnce(&mut Self)) -> Label {
        let handler = self.jump(Op::Try(0));
        self.within(EnclosingKind::Handler, None, compile);
        self.emit(Op::EndTry);
        handler
    }

    fn try_catch(&mut self, body: &Statement, catches: &[Catch]) {
        if catches.is_empty() {
            return self.statement(body);
        }
        let handler = self.guarded(|this| this.statement(body));
        let mut end = self.jump(Op::Jump(0));
        self.place(handler);
        for catch in catches {
            self.line = catch.body.line;
            let mut entry = Label::default();
            let mut ty = Type::Unknown;
            for name in &catch.types {
                ty = self.resolve(name);
                let Some(class) = ty.class() else {
                    self.report(Reason::UnknownName(name.name.clone()));
                    continue;
                };
                self.emit(Op::Duplicate);
                self.emit(Op::InstanceOf(class));
                entry.add(self.jump(Op::JumpIf(true, 0)));
            }
            let next = self.jump(Op::Jump(0));
            self.place(entry);
            self.scoped(|this| {
                this.define_local(
                    &catch.name,
                    if catch.types.len() == 1 { ty } else { Type::Unknown },
                );
                this.statement(&catch.body);
            });
            end.add(self.jump(Op::Jump(0)));
            self.place(next);
        }
        self.emit(Op::Throw);
        self.place(end);
    }

    fn try_finally(&mut self, body: &Statement, catches: &[Catch], finally: &Statement) {
        let back = self.new_slot();
        let mut handler = Label::default();
        let mut calls = self
            .within(EnclosingKind::Finally(back), None, |this| {
                handler = this.guarded(|this| this.try_catch(body, catches));
            })
            .exits;
        calls.add(self.call_finally(back));
        let end = self.jump(Op::Jump(0));
        self.place(handler);
        let exception = self.stash();
        calls.add(self.call_finally(back));
        self.emit(Op::Load(exception));
        self.emit(Op::Throw);
        self.place(calls);
        self.statement(finally);
        let completes = self.body().is_reachable;
        self.emit(Op::JumpBack(back));
        self.place(end);
        self.body_mut().is_reachable &= completes;
    }
}
