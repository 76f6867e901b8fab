//! What a name means where it stands, and how its value is reached.

use super::Compiler;
use super::body::this_of;
use super::classes::{FieldInfo, STATIC_INITIALIZER};
use super::types::Type;
use crate::Reason;
use crate::program::{ClassId, Op, Shape};
use crate::syntax::{ClassKind, Expression, ExpressionKind, TypeName};

/// How a qualified name begins when it begins with its package.
const PACKAGE_ROOTS: [&str; 7] = ["java", "javax", "jakarta", "org", "com", "cn", "io"];

pub(super) enum Meaning {
    Variable(Type),
    /// A static field, or a field of the enclosing instance of this class.
    Field(FieldInfo, ClassId),
    Class(ClassId),
    Package,
    /// A name, or a chain of names, that nothing declares.
    Undeclared(String),
    /// Anything that must be evaluated to be known.
    Value,
}

impl Compiler<'_> {
    pub(super) fn meaning(&self, expression: &Expression) -> Meaning {
        let class_named = |name: &str, qualifier: Option<&str>| {
            let name =
                TypeName { qualifier: qualifier.map(str::to_owned), ..TypeName::plain(name) };
            self.find_class(&name, self.body().class)
        };
        match &expression.kind {
            ExpressionKind::Name(name) => self
                .variable_or_field(name)
                .or_else(|| class_named(name, None).map(Meaning::Class))
                .or_else(|| PACKAGE_ROOTS.contains(&&**name).then_some(Meaning::Package))
                .or_else(|| self.imported_constant(name))
                .unwrap_or_else(|| Meaning::Undeclared(name.clone())),
            ExpressionKind::Field(before, name) => match self.meaning(before) {
                Meaning::Class(_) if name == "this" => Meaning::Value,
                Meaning::Class(class) => {
                    let outer = &self.program.class(class).name;
                    let field = self.field_of(class, name).filter(|field| field.is_static);
                    field
                        .map(|field| Meaning::Field(field, class))
                        .or_else(|| class_named(name, Some(outer)).map(Meaning::Class))
                        .unwrap_or_else(|| Meaning::Undeclared(format!("{outer}.{name}")))
                }
                Meaning::Package if name.starts_with(char::is_lowercase) => Meaning::Package,
                Meaning::Package => class_named(name, None)
                    .map_or(Meaning::Undeclared(name.clone()), Meaning::Class),
                Meaning::Undeclared(before) if before.starts_with(char::is_uppercase) => {
                    Meaning::Undeclared(format!("{before}.{name}"))
                }
                Meaning::Variable(ty) | Meaning::Field(FieldInfo { ty, .. }, _) => {
                    self.member_of(ty.class(), name)
                }
                _ if matches!(before.kind, ExpressionKind::This) => {
                    self.member_of(self.classes_in_scope().next(), name)
                }
                _ => Meaning::Value,
            },
            _ => Meaning::Value,
        }
    }

    /// A static field may be named through an object, whose value then plays no part.
    fn member_of(&self, class: Option<ClassId>, name: &str) -> Meaning {
        let field = class.and_then(|class| self.field_of(class, name));
        let field = field.filter(|field| field.is_static).zip(class);
        field.map_or(Meaning::Value, |(field, class)| Meaning::Field(field, class))
    }

    pub(super) fn is_declared(&self, expression: &Expression) -> bool {
        match &expression.kind {
            ExpressionKind::Name(name) => self.variable_or_field(name).is_some(),
            _ => !matches!(self.meaning(expression), Meaning::Undeclared(_)),
        }
    }

    /// The classes whose members can be named without a qualifier, innermost first.
    pub(super) fn classes_in_scope(&self) -> impl Iterator<Item = ClassId> {
        self.enclosing(self.body().class).filter(|class| !self.is_lambda(*class))
    }

    fn variable_or_field(&self, name: &str) -> Option<Meaning> {
        let field = |class| self.field_of(class, name).map(|field| Meaning::Field(field, class));
        let in_bodies = self.bodies.iter().rev().find_map(|body| {
            let variable = body.local(name).map(|local| Meaning::Variable(local.ty.clone()));
            variable.or_else(|| field(body.class))
        });
        in_bodies.or_else(|| self.enclosing(self.bodies[0].class).find_map(field))
    }

    /// Imports are not kept, so a bare constant is taken for the one enum constant of that name.
    fn imported_constant(&self, name: &str) -> Option<Meaning> {
        let sees_own = !self.class(self.body().class).prefers_library;
        let enums = self.classes.iter().filter(|class| class.kind == ClassKind::Enum);
        let enums = enums.filter(|class| class.is_library || sees_own);
        let mut named = enums
            .flat_map(|class| &class.fields)
            .filter(|field| field.is_static && field.name == name);
        let field = named.next().filter(|_| named.next().is_none())?;
        Some(Meaning::Field(field.clone(), field.owner))
    }

    /// Loads a variable of this method, or one that this closure captures from around it.
    pub(super) fn load_variable(&mut self, name: &str) {
        if let Some(local) = self.body().local(name) {
            return self.emit(Op::Load(local.slot));
        }
        let class = self.body().class;
        let known = self.class(class).captures.iter().find(|(known, _)| known == name);
        let index = known.map(|(_, index)| *index).unwrap_or_else(|| {
            let index = self.add_to_layout(class, "$captured", Shape::Inferred);
            self.class_mut(class).captures.push((name.to_owned(), index));
            index
        });
        self.emit(Op::Load(0));
        self.emit(Op::GetOwn(index));
    }

    /// Loads `this` of a class that the code is written in.
    pub(super) fn load_instance(&mut self, class: ClassId) {
        let is_at_hand =
            |class| self.bodies.iter().any(|body| body.local(&this_of(class)).is_some());
        let mut inner = if is_at_hand(class) { class } else { self.bodies[0].class };
        if !is_at_hand(inner) {
            self.invalid(Reason::UnknownName("this".to_owned()));
            return;
        }
        self.load_variable(&this_of(inner));
        while inner != class {
            let Some((field, outer)) = self.class(inner).outer_field.zip(self.class(inner).outer)
            else {
                return self.report(Reason::UnknownName("this".to_owned()));
            };
            self.emit(Op::GetOwn(field));
            inner = outer;
        }
    }

    /// Runs a class's static initializer before its first use from outside, as a JVM does.
    pub(super) fn initialize(&mut self, class: ClassId) {
        if let Some(superclass) = self.class(class).superclass {
            self.initialize(superclass);
        }
        // A class's own code runs only once it is initialized, unless a thread starts there.
        let is_known = self.bodies[0].class == class && (self.here() > 0 || self.bodies.len() > 1);
        if self.has_own_method(class, STATIC_INITIALIZER) && !is_known {
            self.want(class, STATIC_INITIALIZER);
            self.emit(Op::Initialize(class));
            self.emit(Op::Pop);
        }
    }

    /// The index of a static field, whose class is initialized first.
    pub(super) fn static_index(&mut self, field: &FieldInfo) -> u32 {
        self.initialize(field.owner);
        let statics = &mut self.program.statics;
        let mut fields = self.classes[field.owner as usize].fields.iter_mut();
        let stored =
            fields.find(|known| known.name == field.name).expect("the field is its owner's");
        *stored.index.get_or_insert_with(|| {
            statics.push(field.ty.shape());
            statics.len() as u32 - 1
        })
    }

    pub(super) fn load_name(&mut self, expression: &Expression, wanted: &Type) -> Type {
        match (self.meaning(expression), &expression.kind) {
            (Meaning::Variable(ty), ExpressionKind::Name(name)) => {
                self.load_variable(name);
                ty
            }
            (Meaning::Field(field, _), _) if field.is_static => {
                let index = self.static_index(&field);
                self.emit(Op::GetStatic(index));
                field.ty
            }
            (Meaning::Field(field, class), _) => {
                self.load_instance(class);
                self.emit(Op::GetOwn(field.index.unwrap_or_default()));
                field.ty
            }
            (Meaning::Value, ExpressionKind::Field(object, name)) => self.load_field(object, name),
            (Meaning::Undeclared(name), _) => match self.value_from_environment(&name) {
                Some(value) => self.expression(&value, wanted),
                None => self.invalid(Reason::UnknownName(name)),
            },
            _ => self.invalid(Reason::UnknownName(
                expression.last_name().unwrap_or_default().to_owned(),
            )),
        }
    }

    pub(super) fn value_from_environment(&mut self, name: &str) -> Option<Expression> {
        let is_own = !self.class(self.body().class).is_library;
        is_own.then(|| self.environment.value_of(name, self.line)).flatten()
    }

    fn load_field(&mut self, object: &Expression, name: &str) -> Type {
        if let Meaning::Class(class) = self.meaning(object) {
            self.load_instance(class);
            return Type::of(class);
        }
        let (ty, read, _) = self.field_access(object, name);
        self.emit(read);
        ty
    }

    /// Loads the object, and gives its field's type with the ops that read and write it.
    pub(super) fn field_access(&mut self, object: &Expression, name: &str) -> (Type, Op, Op) {
        let line = self.line;
        let receiver = self.expression(object, &Type::Unknown);
        self.line = line;
        let field = receiver.class().and_then(|class| self.field_of(class, name));
        let is_this = matches!(object.kind, ExpressionKind::This | ExpressionKind::Super);
        match field {
            Some(field) if field.is_static => {
                self.report(Reason::Unsupported(format!("object.{name}")));
                (Type::Invalid, Op::Null, Op::Null)
            }
            Some(FieldInfo { ty, index: Some(index), .. }) if is_this => {
                (ty, Op::GetOwn(index), Op::SetOwn(index))
            }
            _ => {
                let ty = match (&field, &receiver) {
                    (Some(field), _) => self.through(&field.ty, &receiver),
                    (None, Type::Array(_)) if name == "length" => super::types::INT,
                    (None, Type::Class(..) | Type::Primitive(_) | Type::Undeclared(_)) => {
                        self.invalid(Reason::UnknownName(name.to_owned()))
                    }
                    _ => Type::Unknown,
                };
                let name = self.intern(name);
                (ty, Op::GetField(name), Op::SetField(name))
            }
        }
    }
}
