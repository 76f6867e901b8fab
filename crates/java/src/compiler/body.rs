//! The method that is being compiled: its code, variables and jumps.

use super::Compiler;
use super::classes::{FIELD_INITIALIZER, constructor_name};
use super::statement::Enclosing;
use super::types::Type;
use crate::Reason;
use crate::machine::intrinsic_named;
use crate::program::{self, Address, ClassId, Code, Function, OBJECT, Op, Slot, Variable};
use crate::syntax::{CONSTRUCTOR, Expression, Method, Statement, StatementKind};

pub(super) struct Body {
    pub class: ClassId,
    pub type_parameters: Vec<String>,
    pub result: Type,
    pub code: Code,
    pub locals: Vec<Local>,
    pub enclosing: Vec<Enclosing>,
    /// Whether control can reach the next op.
    pub is_reachable: bool,
}

pub(super) struct Local {
    pub name: String,
    pub slot: Slot,
    pub ty: Type,
    from: Address,
}

/// Jumps whose target is still to come.
#[derive(Default)]
pub(super) struct Label(Vec<Address>);

/// `this` is a variable, so that closures capture it as they do any other.
pub(super) fn this_of(class: ClassId) -> String {
    format!("$this{class}")
}

impl Body {
    pub fn local(&self, name: &str) -> Option<&Local> {
        self.locals.iter().rfind(|local| local.name == name)
    }
}

impl Compiler<'_> {
    pub(super) fn body(&self) -> &Body {
        self.bodies.last().expect("a method is being compiled")
    }

    pub(super) fn body_mut(&mut self) -> &mut Body {
        self.bodies.last_mut().expect("a method is being compiled")
    }

    pub(super) fn compile_method(&mut self, class: ClassId, index: usize) {
        let info = &self.class(class).methods[index];
        let method = info.syntax.clone();
        let signature = self.signature_id(&info.signature.clone());
        let body = match &method.body {
            Some(body) => program::Body::Code(self.code_of(class, &method, body)),
            None => self.native(format!("{}.{}", self.program.class(class).name, method.name)),
        };
        self.class_mut(class).methods[index].function = Some(self.program.functions.len() as u32);
        self.program.functions.push(Function {
            signature,
            is_static: method.modifiers.is_static,
            body,
        });
    }

    fn native(&mut self, name: String) -> program::Body {
        intrinsic_named(&name).map(program::Body::Intrinsic).unwrap_or_else(|| {
            self.program.host_calls.push(name);
            program::Body::Host(self.program.host_calls.len() as u32 - 1)
        })
    }

    fn code_of(&mut self, class: ClassId, method: &Method, body: &Statement) -> Code {
        let line = std::mem::replace(&mut self.line, method.line);
        self.bodies.push(Body {
            class,
            type_parameters: method.type_parameters.clone(),
            result: Type::Unknown,
            code: Code::default(),
            locals: Vec::new(),
            enclosing: Vec::new(),
            is_reachable: true,
        });
        self.body_mut().result = self.resolve(&method.result);
        if !method.modifiers.is_static {
            self.declare_local(&this_of(class), Type::of(class));
        }
        for parameter in &method.parameters {
            let ty = self.resolve(&parameter.ty);
            self.declare_local(&parameter.name, ty);
        }
        if method.modifiers.is_static && !self.class(class).is_library {
            self.initialize(class);
        }
        match &body.kind {
            StatementKind::Block(statements) if method.name == CONSTRUCTOR => {
                self.constructor_body(class, statements);
            }
            _ => self.statement(body),
        }
        self.line = method.last_line;
        if self.body().is_reachable && self.body().result != Type::Unknown {
            self.report(Reason::MissingReturn(method.name.clone()));
        }
        self.emit(Op::Null);
        self.emit(Op::Return);
        self.close_scope(0);
        self.line = line;
        let mut code = self.bodies.pop().expect("it was pushed above").code;
        if code.lines.iter().all(|line| *line == 0) {
            code.lines.clear();
            code.variables.clear();
        }
        code
    }

    fn constructor_body(&mut self, class: ClassId, mut statements: &[Statement]) {
        let mut delegation = (true, &[][..]);
        if let [
            Statement { kind: StatementKind::Construct { is_super, arguments }, .. },
            rest @ ..,
        ] = statements
        {
            delegation = (*is_super, arguments);
            statements = rest;
        }
        let (is_super, arguments) = delegation;
        self.emit(Op::Load(0));
        self.construct(
            if is_super { self.class(class).superclass } else { Some(class) },
            arguments,
        );
        if is_super {
            self.initialize_fields(class);
        }
        self.emit(Op::Pop);
        for statement in statements {
            self.statement(statement);
        }
    }

    /// Calls a constructor of `class` on the object on the stack, and leaves it there.
    pub(super) fn construct(&mut self, class: Option<ClassId>, arguments: &[Expression]) {
        let Some(class) = class.filter(|class| *class != OBJECT) else { return };
        self.emit(Op::Duplicate);
        self.call_special(class, &constructor_name(class), arguments);
        self.emit(Op::Pop);
    }

    pub(super) fn initialize_fields(&mut self, class: ClassId) {
        if self.has_own_method(class, FIELD_INITIALIZER) {
            self.emit(Op::Duplicate);
            self.call_special(class, FIELD_INITIALIZER, &[]);
            self.emit(Op::Pop);
        }
    }

    pub(super) fn here(&self) -> Address {
        self.body().code.ops.len() as Address
    }

    pub(super) fn emit(&mut self, op: Op) {
        let line = self.line;
        let body = self.body_mut();
        body.code.ops.push(op);
        body.code.lines.push(line);
        body.is_reachable &= !matches!(op, Op::Jump(_) | Op::JumpBack(_) | Op::Return | Op::Throw);
    }

    pub(super) fn replace_op(&mut self, at: Address, op: Op) {
        self.body_mut().code.ops[at as usize] = op;
    }

    /// Emits a jump, unless control cannot come here.
    pub(super) fn jump(&mut self, op: Op) -> Label {
        if !self.body().is_reachable {
            return Label::default();
        }
        self.emit(op);
        Label(vec![self.here() - 1])
    }

    /// Makes the next op the label's target.
    pub(super) fn place(&mut self, label: Label) {
        let here = self.here();
        let body = self.body_mut();
        for address in label.0 {
            if let Op::Jump(target) | Op::JumpIf(_, target) | Op::Try(target) =
                &mut body.code.ops[address as usize]
            {
                *target = here;
            }
            body.is_reachable = true;
        }
    }

    /// Slots are never used twice, since a `finally` block may run while another scope's is in use.
    pub(super) fn new_slot(&mut self) -> Slot {
        self.body_mut().code.slots += 1;
        self.body().code.slots - 1
    }

    /// Moves the top of the stack to a slot of its own.
    pub(super) fn stash(&mut self) -> Slot {
        let slot = self.new_slot();
        self.emit(Op::Store(slot));
        slot
    }

    pub(super) fn declare_local(&mut self, name: &str, ty: Type) -> Slot {
        let local = Local { name: name.to_owned(), slot: self.new_slot(), ty, from: self.here() };
        self.body_mut().locals.push(local);
        self.body().code.slots - 1
    }

    /// Declares a variable whose value is on the stack.
    pub(super) fn define_local(&mut self, name: &str, ty: Type) {
        self.emit(Op::Store(self.body().code.slots));
        self.declare_local(name, ty);
    }

    /// Ends the scope of all but the first `kept` variables.
    pub(super) fn close_scope(&mut self, kept: usize) {
        let is_shown = !self.class(self.body().class).is_library;
        for Local { name, slot, from, .. } in self.body_mut().locals.split_off(kept) {
            if is_shown && !name.starts_with(['$', '_']) {
                let variable =
                    Variable { name: self.intern(&name), slot, scope: from..self.here() };
                let variables = &mut self.body_mut().code.variables;
                variables.insert(variables.partition_point(|known| known.slot < slot), variable);
            }
        }
    }
}

impl Label {
    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
