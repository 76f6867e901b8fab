//! Lambdas, method references and anonymous classes. Each is a class whose fields hold the variables
//! that it captures.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Compiler;
use super::classes::constructor_name;
use super::names::Meaning;
use super::types::Type;
use crate::Line;
use crate::program::{ClassId, LAMBDA, Op};
use crate::syntax::{
    Class, ClassKind, Expression, ExpressionKind, Method, Parameter, Statement, StatementKind,
    TypeName,
};

impl Compiler<'_> {
    pub(super) fn is_lambda(&self, class: ClassId) -> bool {
        self.class(class).superclass == Some(LAMBDA)
    }

    /// Compiles the class at once, while the variables around it are in scope, and makes an object.
    fn closure(&mut self, class: Class) -> ClassId {
        let outer = self.body().class;
        let id = self.declare(class, Some(outer), self.class(outer).is_library);
        self.class_mut(id).is_closure = true;
        self.declare_nested(id);
        for index in 0..self.class(id).methods.len() {
            if !self.class(id).methods[index].is_abstract() {
                self.compile_method(id, index);
            }
        }
        self.allocate(id);
        for (name, field) in self.class(id).captures.clone() {
            self.emit(Op::Duplicate);
            self.load_variable(&name);
            self.emit(Op::SetOwn(field));
        }
        id
    }

    /// Takes a body for each number of parameters.
    pub(super) fn lambda(
        &mut self,
        bodies: Vec<(Vec<Parameter>, Rc<Statement>)>,
        last_line: Line,
    ) -> Type {
        let line = self.line;
        let method = |(parameters, body)| Method {
            last_line,
            ..Method::new("$call", parameters, Some(body), line)
        };
        self.closure(Class {
            name: "$Lambda".to_owned(),
            superclass: Some(TypeName::plain("$Lambda")),
            methods: bodies.into_iter().map(method).collect(),
            line,
            ..Class::default()
        });
        Type::of(LAMBDA)
    }

    pub(super) fn anonymous_class(
        &mut self,
        name: &TypeName,
        ty: &Type,
        arguments: &[Expression],
        body: &Class,
    ) -> Type {
        let supertype = Some(name.clone()).filter(|_| ty.class().is_some());
        let id = self.closure(Class {
            name: format!("{}$1", name.name),
            superclass: supertype,
            ..body.clone()
        });
        let superclass = ty.class().filter(|class| self.class(*class).kind != ClassKind::Interface);
        self.construct(superclass, arguments);
        self.initialize_fields(id);
        Type::of(id)
    }

    /// The interface is not known, so the lambda takes each number of arguments that the method could.
    pub(super) fn method_reference(&mut self, target: &Expression, method: &str) -> Type {
        let line = self.line;
        let kept = self.body().locals.len();
        let mut receiver = target.clone();
        let (class, is_type) = match self.meaning(target) {
            Meaning::Class(class) => (Some(class), true),
            Meaning::Undeclared(name) => (None, name.starts_with(char::is_uppercase)),
            Meaning::Variable(ty) => (ty.class(), false),
            Meaning::Field(field, _) => (field.ty.class(), false),
            _ => {
                let ty = self.expression(target, &Type::Unknown);
                self.define_local("$receiver", ty.clone());
                receiver = Expression::name("$receiver", line);
                (ty.class(), false)
            }
        };
        let name = class.filter(|_| method == "new").map_or(method.to_owned(), constructor_name);
        // Each form is a number of parameters, and whether the first of them is the receiver.
        let mut forms = BTreeSet::new();
        for each in class.map_or(Vec::new(), |class| self.methods_of(class, &name)) {
            let takes_receiver = is_type && method != "new" && !each.syntax.modifiers.is_static;
            let count = each.signature.parameters.len() + usize::from(takes_receiver);
            forms.insert((count, takes_receiver));
            forms.insert((count - usize::from(each.signature.is_variadic), takes_receiver));
        }
        if forms.is_empty() {
            let is_getter = method.starts_with("get") || method.starts_with("is");
            forms.insert((
                usize::from(method != "new" && (is_type || !is_getter)),
                is_type && is_getter,
            ));
        }
        let bodies = forms.into_iter().map(|(count, takes_receiver)| {
            let names: Vec<String> = (0..count).map(|index| format!("argument{index}")).collect();
            let mut values: Vec<Expression> =
                names.iter().map(|name| Expression::name(name, line)).collect();
            let value = if method == "new" {
                let ty = TypeName::plain(target.last_name().unwrap_or_default());
                ExpressionKind::New { ty, arguments: values, body: None }.at(line)
            } else if takes_receiver {
                values.remove(0).call(method, values)
            } else {
                receiver.clone().call(method, values)
            };
            let parameters = names.iter().map(|name| Parameter::new(name, TypeName::default()));
            (parameters.collect(), Rc::new(StatementKind::Return(Some(value)).at(line)))
        });
        let ty = self.lambda(bodies.collect(), line);
        self.close_scope(kept);
        ty
    }
}
