//! The table of classes and their members.

use std::rc::Rc;

use super::Compiler;
use super::types::Type;
use crate::program::{self, ClassId, FIRST_CLASSES, FunctionId, LAMBDA, OBJECT, Shape, Signature};
use crate::syntax::{CONSTRUCTOR, Class, ClassKind, Method, Statement, StatementKind, TypeName};
use crate::{Reason, limits};

/// The method that gives an object's own fields their values.
pub(super) const FIELD_INITIALIZER: &str = "$initializeFields";
pub(super) const STATIC_INITIALIZER: &str = "<static>";

#[derive(Default)]
pub(super) struct ClassInfo {
    /// Until the class is complete.
    syntax: Option<Class>,
    pub kind: ClassKind,
    pub is_library: bool,
    pub prefers_library: bool,
    /// Whether it is a lambda or an anonymous class, which captures the variables around it.
    pub is_closure: bool,
    pub is_instantiated: bool,
    /// Whether a method is called through it, which may be one that it inherits.
    pub is_called: bool,
    pub outer: Option<ClassId>,
    /// The field of an inner class that holds the enclosing instance.
    pub outer_field: Option<u32>,
    pub superclass: Option<ClassId>,
    pub type_parameters: Vec<String>,
    /// Every field of an instance.
    pub layout: Vec<(String, Shape)>,
    pub fields: Vec<FieldInfo>,
    pub methods: Vec<MethodInfo>,
    /// The variables that a closure has captured, each with its field.
    pub captures: Vec<(String, u32)>,
}

#[derive(Clone)]
pub(super) struct FieldInfo {
    pub name: String,
    pub ty: Type,
    pub owner: ClassId,
    pub is_static: bool,
    /// Into the layout. A static field gets its index when it is first used.
    pub index: Option<u32>,
}

pub(super) struct MethodInfo {
    /// A constructor's has its class in it, since constructors are not inherited.
    pub name: String,
    pub syntax: Rc<Method>,
    pub result: Type,
    pub signature: Signature,
    pub is_wanted: bool,
    pub function: Option<FunctionId>,
}

impl MethodInfo {
    pub fn is_abstract(&self) -> bool {
        self.syntax.body.is_none() && !self.syntax.modifiers.is_native
    }
}

pub(super) fn constructor_name(class: ClassId) -> String {
    format!("{CONSTRUCTOR}{class}")
}

impl Compiler<'_> {
    pub(super) fn class(&self, id: ClassId) -> &ClassInfo {
        &self.classes[id as usize]
    }

    pub(super) fn class_mut(&mut self, id: ClassId) -> &mut ClassInfo {
        &mut self.classes[id as usize]
    }

    pub(super) fn ancestors(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self.program.class(class).ancestors.iter().copied()
    }

    /// The class, and those that it is written in.
    pub(super) fn enclosing(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |inner| self.class(*inner).outer)
    }

    pub(super) fn library_class(&self, name: &str) -> ClassId {
        self.classes_named[name][0]
    }

    pub(super) fn declare_all(&mut self, mut library: Vec<Class>, own: Vec<Class>) {
        let rank = |class: &Class| FIRST_CLASSES.iter().position(|name| *name == class.name);
        library.sort_by_key(|class| rank(class).unwrap_or(usize::MAX));
        let library_size = library.len();
        for (index, class) in library.into_iter().chain(own).enumerate() {
            let is_library = index < library_size;
            let last = self.classes_named.get(&class.name).and_then(|ids| ids.last());
            if last.is_some_and(|id| *id as usize >= library_size) {
                self.line = class.line;
                self.report(Reason::Duplicate(class.name.clone()));
            }
            self.declare(class, None, is_library);
        }
        self.declare_nested(0);
        self.let_lambdas_implement_interfaces();
    }

    /// Declares what is nested in the classes from `first` on, and completes them all.
    pub(super) fn declare_nested(&mut self, first: ClassId) {
        let mut id = first;
        while let Some(info) = self.classes.get_mut(id as usize) {
            let is_library = info.is_library;
            let nested = info.syntax.as_mut().map(|syntax| std::mem::take(&mut syntax.classes));
            for class in nested.into_iter().flatten() {
                self.declare(class, Some(id), is_library);
            }
            id += 1;
        }
        for class in first..id {
            self.complete(class);
        }
    }

    pub(super) fn declare(
        &mut self,
        class: Class,
        outer: Option<ClassId>,
        is_library: bool,
    ) -> ClassId {
        let id = self.classes.len() as ClassId;
        if outer.is_none() || class.name != FIRST_CLASSES[LAMBDA as usize] {
            self.classes_named.entry(class.name.clone()).or_default().push(id);
        }
        self.program
            .classes
            .push(program::Class { name: class.name.clone(), ..Default::default() });
        let prefers_library =
            class.prefers_library || outer.is_some_and(|outer| self.class(outer).prefers_library);
        self.classes.push(ClassInfo {
            prefers_library,
            kind: class.kind,
            type_parameters: class.type_parameters.clone(),
            syntax: Some(class),
            is_library,
            outer,
            ..ClassInfo::default()
        });
        id
    }

    /// Lambdas are compiled without knowing their interface, so they have every one that they could.
    fn let_lambdas_implement_interfaces(&mut self) {
        let is_functional = |class: &ClassId| {
            let methods = self.ancestors(*class).flat_map(|each| &self.class(each).methods);
            self.class(*class).kind == ClassKind::Interface
                && methods.filter(|method| method.is_abstract()).count() == 1
        };
        let interfaces: Vec<ClassId> =
            (0..self.classes.len() as ClassId).filter(is_functional).collect();
        self.program.classes[LAMBDA as usize].ancestors.extend(interfaces);
    }

    /// Prefers a class nested in `from` or around it, then one of the reader's, then the library's.
    pub(super) fn find_class(&self, name: &TypeName, from: ClassId) -> Option<ClassId> {
        let ClassInfo { is_library, prefers_library, .. } = *self.class(from);
        let ranked = self.classes_named.get(&name.name)?.iter().filter_map(|&id| {
            let class = self.class(id);
            let is_in = |around: ClassId| {
                class.outer.is_some_and(|outer| {
                    outer == around || self.ancestors(around).any(|each| each == outer)
                })
            };
            let outer_name = class.outer.map(|outer| &self.program.class(outer).name);
            let rank = match self.enclosing(from).position(is_in) {
                _ if class.is_closure || is_library && !class.is_library => return None,
                _ if name.qualifier.is_some() && outer_name == name.qualifier.as_ref() => 0,
                Some(distance) => 1 + distance,
                None if !class.is_library && prefers_library && !class.prefers_library => {
                    return None;
                }
                None if !class.is_library => 1_000 + usize::from(class.outer.is_some()),
                None if class.outer.is_none() => 2_000,
                None => return None,
            };
            Some((rank, id))
        });
        ranked.min().map(|(_, id)| id)
    }

    /// Works out a class's ancestors and members, after those of its supertypes.
    pub(super) fn complete(&mut self, id: ClassId) {
        self.complete_within(id, limits::DEPTH);
    }

    fn complete_within(&mut self, id: ClassId, depth: usize) {
        let Some(mut syntax) = self.class_mut(id).syntax.take() else { return };
        let mut superclass = (id != OBJECT).then_some(OBJECT);
        let mut interfaces = Vec::new();
        for name in syntax.superclass.iter().chain(&syntax.interfaces) {
            let Some(supertype) = self.resolve_in(name, id, &[]).class() else { continue };
            if depth > 0 {
                self.complete_within(supertype, depth - 1);
            }
            // A class that is still incomplete is in a circle with this one.
            if !(1..=limits::DEPTH).contains(&self.ancestors(supertype).count()) {
                self.line = syntax.line;
                self.report(Reason::TooDeep);
            } else if self.class(supertype).kind == ClassKind::Interface {
                interfaces.push(supertype);
            } else {
                superclass = Some(supertype);
            }
        }
        if superclass == Some(OBJECT) {
            self.complete(OBJECT);
        }
        let mut ancestors = vec![id];
        for ancestor in superclass.iter().chain(&interfaces).flat_map(|each| self.ancestors(*each))
        {
            if !ancestors.contains(&ancestor) {
                ancestors.push(ancestor);
            }
        }
        self.program.classes[id as usize].ancestors = ancestors;
        self.class_mut(id).superclass = superclass;
        self.class_mut(id).layout =
            superclass.map_or(Vec::new(), |each| self.class(each).layout.clone());
        self.add_fields(id, &syntax);
        self.add_implicit_methods(id, &mut syntax);
        for method in syntax.methods {
            self.add_method(id, method);
        }
    }

    pub(super) fn add_to_layout(&mut self, class: ClassId, name: &str, shape: Shape) -> u32 {
        let layout = &mut self.class_mut(class).layout;
        layout.push((name.to_owned(), shape));
        layout.len() as u32 - 1
    }

    fn add_fields(&mut self, id: ClassId, syntax: &Class) {
        let info = self.class(id);
        if info.outer.is_some() && !info.is_closure && !syntax.modifiers.is_static {
            self.class_mut(id).outer_field =
                Some(self.add_to_layout(id, "$outer", Shape::Reference));
        }
        for field in &syntax.fields {
            let ty = self.resolve_in(&field.ty, id, &[]);
            let is_static = field.modifiers.is_static;
            let index = (!is_static).then(|| self.add_to_layout(id, &field.name, ty.shape()));
            let name = field.name.clone();
            self.class_mut(id).fields.push(FieldInfo { name, ty, owner: id, is_static, index });
        }
    }

    fn add_implicit_methods(&self, id: ClassId, syntax: &mut Class) {
        let line = syntax.line;
        let method = |name, statements: Vec<Statement>, line| {
            Method::new(
                name,
                Vec::new(),
                Some(StatementKind::Block(statements).at(line).into()),
                line,
            )
        };
        let has_constructor = syntax.methods.iter().any(|method| method.name == CONSTRUCTOR);
        if !has_constructor && syntax.kind != ClassKind::Interface && !self.class(id).is_closure {
            syntax.methods.push(method(CONSTRUCTOR, Vec::new(), line));
        }
        if !syntax.initializers.is_empty() {
            syntax.methods.push(method(
                FIELD_INITIALIZER,
                std::mem::take(&mut syntax.initializers),
                line,
            ));
        }
        if !syntax.static_initializers.is_empty() {
            let mut initializer =
                method(STATIC_INITIALIZER, std::mem::take(&mut syntax.static_initializers), line);
            initializer.modifiers.is_static = true;
            syntax.methods.push(initializer);
        }
    }

    fn add_method(&mut self, class: ClassId, method: Method) {
        let mut parameters = Vec::new();
        for (index, parameter) in method.parameters.iter().enumerate() {
            let is_rest = method.is_variadic && index + 1 == method.parameters.len();
            let name = if is_rest { parameter.ty.element() } else { parameter.ty.clone() };
            parameters.push(self.resolve_in(&name, class, &method.type_parameters).shape());
        }
        // The method's own type variables hide those of its class.
        let result = self.resolve_in(&method.result, class, &method.type_parameters);
        let result = result.substitute(&|variable| {
            let is_own = method.type_parameters.iter().any(|own| own == variable);
            (!is_own).then(|| Type::Variable(variable.to_owned()))
        });
        let name =
            if method.name == CONSTRUCTOR { constructor_name(class) } else { method.name.clone() };
        let signature = Signature { parameters, is_variadic: method.is_variadic };
        let syntax = Rc::new(method);
        let info = MethodInfo { name, syntax, result, signature, is_wanted: false, function: None };
        self.class_mut(class).methods.push(info);
    }

    pub(super) fn field_of(&self, class: ClassId, name: &str) -> Option<FieldInfo> {
        let mut fields = self.ancestors(class).flat_map(|each| &self.class(each).fields);
        fields.find(|field| field.name == name).cloned()
    }

    /// The nearest class's come first.
    pub(super) fn methods_of(&self, class: ClassId, name: &str) -> Vec<&MethodInfo> {
        let methods = self.ancestors(class).flat_map(|each| &self.class(each).methods);
        methods.filter(|method| method.name == name).collect()
    }

    pub(super) fn has_own_method(&self, class: ClassId, name: &str) -> bool {
        self.class(class).methods.iter().any(|method| method.name == name)
    }
}
