//! Static types, as far as they can be known.

use super::Compiler;
use crate::program::{ARRAY, ClassId, Kind, STRING, Shape};
use crate::syntax::{TypeName, parse_generated};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Unknown,
    /// The type of what has been reported already, which gives no further problem.
    Invalid,
    Null,
    Primitive(Kind),
    Class(ClassId, Vec<Type>),
    Array(Box<Type>),
    Variable(String),
    /// A data class that the code does not declare, whose objects are open records.
    Undeclared(String),
}

pub(super) const BOOLEAN: Type = Type::Primitive(Kind::Boolean);
pub(super) const INT: Type = Type::Primitive(Kind::Int);

impl Type {
    pub fn of(class: ClassId) -> Self {
        Self::Class(class, Vec::new())
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::Class(STRING, _))
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Unknown | Self::Invalid => Shape::Inferred,
            Self::Primitive(kind) => Shape::Primitive(*kind),
            Self::Class(class, _) => Shape::Class(*class),
            Self::Array(_) => Shape::Class(ARRAY),
            Self::Null | Self::Variable(_) | Self::Undeclared(_) => Shape::Reference,
        }
    }

    pub fn class(&self) -> Option<ClassId> {
        if let Shape::Class(class) = self.shape() { Some(class) } else { None }
    }

    /// The kind of a primitive or of a box.
    pub fn unboxed(&self) -> Option<Kind> {
        if let Self::Primitive(kind) = self { Some(*kind) } else { self.shape().boxed_kind() }
    }

    /// The type of what a loop over a value of this type gives.
    pub fn element(&self) -> Self {
        match self {
            Self::Array(element) => (**element).clone(),
            Self::Class(_, arguments) if arguments.len() == 1 => arguments[0].clone(),
            _ => Self::Unknown,
        }
    }

    /// Replaces the type variables that `value_of` knows, and forgets the others.
    pub fn substitute(&self, value_of: &dyn Fn(&str) -> Option<Self>) -> Self {
        match self {
            Self::Variable(name) => value_of(name).unwrap_or(Self::Unknown),
            Self::Array(element) => Self::Array(element.substitute(value_of).into()),
            Self::Class(class, arguments) => Self::Class(
                *class,
                arguments.iter().map(|each| each.substitute(value_of)).collect(),
            ),
            _ => self.clone(),
        }
    }
}

impl Compiler<'_> {
    /// The type that a name means in a class, with these further type variables in scope.
    pub(super) fn resolve_in(
        &mut self,
        name: &TypeName,
        class: ClassId,
        variables: &[String],
    ) -> Type {
        let is_variable = variables.contains(&name.name)
            || self
                .enclosing(class)
                .any(|each| self.class(each).type_parameters.contains(&name.name));
        let element = if let Some(kind) = Kind::named(&name.name) {
            Type::Primitive(kind)
        } else if matches!(&*name.name, "" | "void") {
            Type::Unknown
        } else if is_variable {
            Type::Variable(name.name.clone())
        } else if let Some(found) = self.find_or_make_class(name, class) {
            let arguments =
                name.arguments.iter().map(|each| self.resolve_in(each, class, variables));
            Type::Class(found, arguments.collect())
        } else {
            Type::Undeclared(name.name.clone())
        };
        (0..name.dimensions).fold(element, |element, _| Type::Array(element.into()))
    }

    pub(super) fn resolve(&mut self, name: &TypeName) -> Type {
        let variables: Vec<String> =
            self.bodies.iter().flat_map(|body| body.type_parameters.clone()).collect();
        self.resolve_in(name, self.body().class, &variables)
    }

    /// An exception that is not declared is taken to be unchecked, as an application's own are.
    fn find_or_make_class(&mut self, name: &TypeName, from: ClassId) -> Option<ClassId> {
        let found = self.find_class(name, from);
        if found.is_some() || !name.name.ends_with("Exception") {
            return found;
        }
        let source = format!(
            "class {0} extends $OpenException {{ {0}(Object... parts) {{ super(parts); }} }}",
            name.name
        );
        let class = self.declare(parse_generated(&source, 0).remove(0), None, true);
        self.complete(class);
        Some(class)
    }

    /// A member's type as seen through a receiver, whose class's type arguments it may use.
    pub(super) fn through(&self, member: &Type, receiver: &Type) -> Type {
        member.substitute(&|variable| {
            let Type::Class(class, arguments) = receiver else { return None };
            let parameters = &self.class(*class).type_parameters;
            arguments.get(parameters.iter().position(|known| known == variable)?).cloned()
        })
    }

    pub(super) fn simple_name<'t>(&'t self, ty: &'t Type) -> &'t str {
        match ty {
            Type::Primitive(kind) => kind.keyword(),
            Type::Class(class, _) => &self.program.class(*class).name,
            Type::Undeclared(name) => name,
            _ => "",
        }
    }
}
