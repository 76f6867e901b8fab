//! Calls of methods and constructors.

use super::classes::MethodInfo;
use super::names::Meaning;
use super::types::Type;
use super::{Call, Compiler};
use crate::Reason;
use crate::program::{CallSite, ClassId, OBJECT, Op, Shape};
use crate::syntax::{Class, ClassKind, Expression, ExpressionKind, TypeName};

/// The name of the type of an open record's builder, which takes any call.
const OPEN_BUILDER: &str = "$Builder";

/// `object.$construct(…)` runs a constructor on an object that reflection has allocated.
const CONSTRUCT: &str = "$construct";

/// Where a method is looked for, once any receiver is on the stack.
enum Target {
    Static(ClassId),
    /// `super`, or a private method.
    Special(ClassId),
    Object(Type),
    Nowhere,
}

fn is_accessor(method: &str, arguments: usize) -> bool {
    let follows =
        |verb| method.strip_prefix(verb).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    arguments == 0 && (follows("get") || follows("is")) || arguments == 1 && follows("set")
}

fn overrides(method: &MethodInfo, other: &MethodInfo) -> bool {
    method.signature == other.signature
        || other.is_abstract() && method.signature.overrides(&other.signature)
}

fn name_of_call(receiver: Option<&Expression>, method: &str) -> String {
    match receiver.map(|receiver| (receiver.last_name(), &receiver.kind)) {
        Some((Some(name), _)) => format!("{name}.{method}"),
        Some((_, ExpressionKind::Call { name, .. })) => format!("{name}().{method}"),
        Some((_, ExpressionKind::New { ty, .. } | ExpressionKind::Cast(ty, _))) => {
            format!("{}.{method}", ty.name)
        }
        _ => method.to_owned(),
    }
}

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        receiver: Option<&Expression>,
        method: &str,
        arguments: &[Expression],
        wanted: &Type,
    ) -> Type {
        let line = self.line;
        let start = self.here();
        if let Some(Meaning::Undeclared(class)) = receiver.map(|receiver| self.meaning(receiver))
            && method == "builder"
            && arguments.is_empty()
        {
            self.new_open_record(&class, &[]);
            return Type::Undeclared(OPEN_BUILDER.to_owned());
        }
        if let (Some(object), CONSTRUCT) = (receiver, method) {
            let ty = self.expression(object, &Type::Unknown);
            if let Some(class) = ty.class() {
                self.initialize(class);
            }
            self.construct(ty.class(), arguments);
            return ty;
        }
        let target = self.target(receiver, method, arguments.len());
        self.line = line;
        if matches!(target, Target::Object(Type::Invalid)) {
            return Type::Invalid;
        }
        let is_defined = self.is_defined(&target, method, arguments.len());
        let name = name_of_call(receiver, method);
        if !self.class(self.body().class).is_library {
            let wanted_name = self.simple_name(wanted).to_owned();
            let class = match &target {
                Target::Static(class) | Target::Special(class) => {
                    self.program.class(*class).name.clone()
                }
                Target::Object(ty) => self.simple_name(ty).to_owned(),
                Target::Nowhere => String::new(),
            };
            let call = Call {
                name: &name,
                receiver,
                class: &class,
                method,
                arguments,
                wanted: &wanted_name,
                is_defined,
                line,
            };
            if let Some(replacement) = self.environment.replace(&call) {
                self.rewind(start);
                return self.expression(&replacement, wanted);
            }
        }
        match target {
            Target::Static(class) if is_defined => {
                self.initialize(class);
                self.want(class, method);
                let (site, result) = self.arguments(Some(class), method, arguments);
                self.emit(Op::InvokeStatic(class, site));
                self.through(&result, &Type::Unknown)
            }
            Target::Special(class) if is_defined => self.call_special(class, method, arguments),
            Target::Object(receiver) if is_defined => {
                self.invoked.insert(method.to_owned());
                let (site, result) = self.arguments(receiver.class(), method, arguments);
                self.emit(Op::Invoke(site));
                // A lambda does not know what type it is to return.
                if receiver
                    .class()
                    .is_some_and(|class| self.class(class).kind == ClassKind::Interface)
                {
                    self.convert(&Type::Unknown, &result);
                }
                let is_building =
                    receiver == Type::Undeclared(OPEN_BUILDER.to_owned()) && method != "build";
                if is_building { receiver } else { self.through(&result, &receiver) }
            }
            _ => {
                self.report(Reason::UnknownCall(name));
                for argument in arguments {
                    self.expression(argument, &Type::Unknown);
                }
                Type::Invalid
            }
        }
    }

    fn target(&mut self, receiver: Option<&Expression>, method: &str, arguments: usize) -> Target {
        let Some(receiver) = receiver else {
            let has_method =
                |class: &ClassId| !self.overloads(*class, method, arguments).is_empty();
            let Some(class) = self.classes_in_scope().find(has_method) else {
                return Target::Nowhere;
            };
            let overloads = self.overloads(class, method, arguments);
            let is_private = overloads.iter().all(|each| each.syntax.modifiers.is_private);
            if overloads.iter().all(|each| each.syntax.modifiers.is_static) {
                return Target::Static(class);
            }
            self.load_instance(class);
            return if is_private {
                Target::Special(class)
            } else {
                Target::Object(Type::of(class))
            };
        };
        match self.meaning(receiver) {
            Meaning::Class(class) => Target::Static(class),
            Meaning::Undeclared(name) => match self.value_from_environment(&name) {
                Some(value) => Target::Object(self.expression(&value, &Type::Unknown)),
                None => Target::Nowhere,
            },
            _ => match self.expression(receiver, &Type::Unknown) {
                Type::Class(class, _) if matches!(receiver.kind, ExpressionKind::Super) => {
                    Target::Special(class)
                }
                ty => Target::Object(ty),
            },
        }
    }

    fn overloads(&self, class: ClassId, method: &str, arguments: usize) -> Vec<&MethodInfo> {
        let mut methods = self.methods_of(class, method);
        methods.retain(|each| each.signature.takes(arguments));
        methods
    }

    fn is_defined(&self, target: &Target, method: &str, arguments: usize) -> bool {
        let has_method = |class| !self.overloads(class, method, arguments).is_empty();
        let is_accessor = is_accessor(method, arguments);
        match target {
            Target::Nowhere => false,
            Target::Static(class) => self
                .overloads(*class, method, arguments)
                .iter()
                .any(|each| each.syntax.modifiers.is_static),
            Target::Special(class) => has_method(*class),
            Target::Object(Type::Undeclared(name)) => {
                is_accessor || has_method(OBJECT) || name == OPEN_BUILDER && arguments <= 1
            }
            Target::Object(ty) => match ty.class() {
                Some(class) => {
                    has_method(class)
                        || is_accessor && !self.methods_of(class, "$missing").is_empty()
                }
                None => {
                    let mut methods = self.classes.iter().flat_map(|class| &class.methods);
                    is_accessor
                        || methods
                            .any(|each| each.name == method && each.signature.takes(arguments))
                }
            },
        }
    }

    /// Evaluates the arguments, and chooses the overload if their static types decide it.
    fn arguments(
        &mut self,
        class: Option<ClassId>,
        method: &str,
        arguments: &[Expression],
    ) -> (CallSite, Type) {
        let line = self.line;
        let only =
            class.and_then(|class| match &self.overloads(class, method, arguments.len())[..] {
                [only] => Some(only.signature.parameters.clone()),
                _ => None,
            });
        let mut types = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let wanted = match only.as_ref().and_then(|parameters| parameters.get(index)) {
                Some(Shape::Primitive(kind)) => Type::Primitive(*kind),
                Some(Shape::Class(class)) => Type::of(*class),
                _ => Type::Unknown,
            };
            types.push(self.expression(argument, &wanted));
        }
        self.line = line;
        let overloads =
            class.map_or(Vec::new(), |class| self.overloads(class, method, arguments.len()));
        let shapes: Vec<Shape> = types.iter().map(Type::shape).collect();
        let is_known = |ty: &Type| {
            matches!(ty, Type::Null | Type::Primitive(_) | Type::Class(..) | Type::Array(_))
        };
        let distance = |each: &MethodInfo| each.signature.distance(&shapes, &self.program.classes);
        let nearest = overloads.iter().filter_map(|each| Some((distance(each)?, each)));
        let chosen = match &overloads[..] {
            [first, rest @ ..] if rest.iter().all(|each| overrides(first, each)) => Some(first),
            _ if types.iter().all(is_known) => {
                nearest.min_by_key(|(distance, _)| *distance).map(|(_, each)| each)
            }
            _ => None,
        };
        let agreed = overloads
            .first()
            .filter(|first| overloads.iter().all(|each| each.result == first.result));
        let result = chosen.or(agreed).map_or(Type::Unknown, |each| each.result.clone());
        let signature =
            chosen.map(|each| each.signature.clone()).map(|each| self.signature_id(&each));
        (
            CallSite { name: self.intern(method), arguments: arguments.len() as u32, signature },
            result,
        )
    }

    /// Calls a method of `class` itself on the object on the stack.
    pub(super) fn call_special(
        &mut self,
        class: ClassId,
        method: &str,
        arguments: &[Expression],
    ) -> Type {
        if self.overloads(class, method, arguments.len()).is_empty() {
            self.report(Reason::WrongArguments(self.program.class(class).name.clone()));
        }
        self.want(class, method);
        let (site, result) = self.arguments(Some(class), method, arguments);
        self.emit(Op::InvokeSpecial(class, site));
        self.through(&result, &Type::Unknown)
    }

    /// Calls a method whose receiver and arguments are on the stack.
    pub(super) fn invoke(&mut self, method: &str, arguments: u32) {
        self.invoked.insert(method.to_owned());
        let name = self.intern(method);
        self.emit(Op::Invoke(CallSite { name, arguments, signature: None }));
    }

    pub(super) fn invoke_static(&mut self, class: ClassId, method: &str, arguments: u32) {
        self.want(class, method);
        let name = self.intern(method);
        self.emit(Op::InvokeStatic(class, CallSite { name, arguments, signature: None }));
    }

    pub(super) fn new_object(
        &mut self,
        name: &TypeName,
        arguments: &[Expression],
        body: Option<&Class>,
    ) -> Type {
        let ty = self.resolve(name);
        if let Some(body) = body {
            return self.anonymous_class(name, &ty, arguments, body);
        }
        let Some(class) = ty.class() else {
            self.new_open_record(&name.name, arguments);
            return ty;
        };
        // Strings and boxes are not objects on the heap, so the library makes them.
        if self.has_own_method(class, "$new") {
            self.want(class, "$new");
            let (site, _) = self.arguments(Some(class), "$new", arguments);
            self.emit(Op::InvokeStatic(class, site));
            return ty;
        }
        if matches!(self.class(class).kind, ClassKind::Interface | ClassKind::Abstract) {
            return self.invalid(Reason::WrongArguments(name.name.clone()));
        }
        self.allocate(class);
        self.construct(Some(class), arguments);
        ty
    }

    /// Makes an object, and gives it the enclosing instances that it needs.
    pub(super) fn allocate(&mut self, class: ClassId) {
        self.initialize(class);
        self.instantiates(class);
        self.emit(Op::New(class));
        for ancestor in self.program.class(class).ancestors.clone() {
            if let Some((field, outer)) =
                self.class(ancestor).outer_field.zip(self.class(ancestor).outer)
            {
                let around = self
                    .classes_in_scope()
                    .find(|each| self.ancestors(*each).any(|each| each == outer));
                self.emit(Op::Duplicate);
                self.load_instance(around.unwrap_or(outer));
                self.emit(Op::SetOwn(field));
            }
        }
    }

    fn new_open_record(&mut self, class: &str, arguments: &[Expression]) {
        let line = self.line;
        let name = Expression::string(class, line);
        let arguments = std::iter::once(name).chain(arguments.iter().cloned()).collect();
        let made = Expression::name("$OpenRecord", line).call("of", arguments);
        let is_data =
            !self.class(self.body().class).is_library && self.environment.is_data_class(class);
        if is_data {
            self.expression(&made, &Type::Unknown);
        } else {
            self.invalid(Reason::UnknownName(class.to_owned()));
        }
    }
}
