//! Calls of methods and constructors.

use super::classes::MethodInfo;
use super::names::Meaning;
use super::types::Type;
use super::{Call, Compiler, RECEIVER};
use crate::Reason;
use crate::program::{CallSite, ClassId, OBJECT, Op, STRING, Shape, Signature};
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

/// As in `inventoryService.reduce`.
pub fn name_of_call(receiver: Option<&Expression>, method: &str) -> String {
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
        if let Some(receiver) = receiver
            && matches!((method, arguments), ("builder" | "newBuilder", []))
            && let Some(made) = self.open_record_named(receiver)
        {
            self.new_object(&TypeName::plain(&made), &[], None);
            self.invoke("$building", 0);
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
            let has_object = matches!(target, Target::Special(_) | Target::Object(_));
            let call = Call {
                name: &name,
                receiver,
                class: &class,
                method,
                arguments,
                wanted: &wanted_name,
                has_object,
                is_open: matches!(&target, Target::Object(ty) if self.may_be_open_record(ty)),
                is_defined,
                line,
            };
            if let Some(replacement) = self.environment.replace(&call) {
                let kept = self.body().locals.len();
                match target {
                    Target::Special(class) => self.define_local(RECEIVER, Type::of(class)),
                    Target::Object(ty) => self.define_local(RECEIVER, ty),
                    Target::Static(_) | Target::Nowhere => {}
                }
                let ty = self.expression(&replacement, wanted);
                self.close_scope(kept);
                return ty;
            }
        }
        match target {
            Target::Static(class) if is_defined => {
                self.initialize(class);
                self.want(class, method);
                let (site, result) = self.arguments(Some(class), method, arguments);
                self.emit(Op::InvokeStatic(class, site));
                // A host gives a number as it is, where the method's type may call for a box.
                let overloads = self.overloads(class, method, arguments.len());
                let is_native = overloads.iter().any(|each| each.syntax.modifiers.is_native);
                if is_native && result.class().is_some_and(|class| class <= OBJECT) {
                    self.convert(&Type::Unknown, &result);
                }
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
            if overloads.iter().all(|each| each.syntax.modifiers.is_static) {
                return Target::Static(class);
            }
            self.load_instance(class);
            return if self.is_private(class, method, arguments) {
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
            _ => match self.expression(receiver, &Type::Undeclared(format!(".{method}"))) {
                Type::Class(class, _)
                    if matches!(receiver.kind, ExpressionKind::Super)
                        || self.is_private(class, method, arguments) =>
                {
                    Target::Special(class)
                }
                ty => Target::Object(ty),
            },
        }
    }

    /// The name, if it is that of a class whose objects are open records.
    fn open_record_named(&self, name: &Expression) -> Option<String> {
        match self.meaning(name) {
            Meaning::Undeclared(name) => Some(name),
            Meaning::Class(class) if self.may_be_open_record(&Type::of(class)) => {
                Some(self.program.class(class).name.clone())
            }
            _ => None,
        }
    }

    fn may_be_open_record(&self, ty: &Type) -> bool {
        let open = self.library_class("$OpenRecord");
        match ty.class() {
            Some(class) => self.ancestors(class).any(|each| each == open),
            None => !matches!(ty, Type::Primitive(_)),
        }
    }

    fn is_private(&self, class: ClassId, method: &str, arguments: usize) -> bool {
        let overloads = self.overloads(class, method, arguments);
        !overloads.is_empty() && overloads.iter().all(|each| each.syntax.modifiers.is_private)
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
        // `Boolean.TRUE.equals(…)` says what its argument is taken for.
        let compared = class.filter(|class| *class <= STRING && method == "equals");
        let only = compared.map(|class| vec![Shape::Class(class)]).or(only);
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
        let signature = chosen.map(|each| each.signature.clone());
        if let Some(signature) = &signature {
            self.wrap_lone_argument(signature, &types);
        }
        let signature = signature.map(|each| self.signature_id(&each));
        (
            CallSite { name: self.intern(method), arguments: arguments.len() as u32, signature },
            result,
        )
    }

    /// The machine takes any array in the last place for all the further arguments. Java does so only
    /// if its static type fits.
    fn wrap_lone_argument(&mut self, signature: &Signature, types: &[Type]) {
        let is_lone = signature.is_variadic && signature.parameters.len() == types.len();
        let Some((element, ty)) = signature.parameters.last().zip(types.last()) else { return };
        let is_one_value = match ty {
            Type::Array(inner) => {
                matches!(**inner, Type::Primitive(_)) && inner.shape() != *element
            }
            _ => ty.class() == Some(OBJECT),
        };
        if is_lone && is_one_value && !self.class(self.body().class).is_library {
            self.emit(Op::ArrayOf(*element, 1));
        }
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
