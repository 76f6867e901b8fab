//! The classes that are being wired, and the questions that are asked of them.

use std::collections::BTreeMap;

use halfwheel_java::program::Operator;
use halfwheel_java::syntax::{self, Class, Expression, ExpressionKind, Method, Node};
use halfwheel_java::{Line, limits};

use crate::{Mistake, MistakeKind, built_in};

thread_local! {
    static BUILT_IN: Vec<Class> = built_in::FILES.iter().map(parse_built_in).collect();
}

fn parse_built_in(file: &built_in::File) -> Class {
    let class = syntax::parse_file(&file.text(), file.lines().start).remove(0);
    Class { name: format!("${}", file.class), prefers_library: true, ..class }
}

#[derive(Default)]
pub struct Application {
    /// The reader's, each followed by those nested in it, and then the built-in ones under names
    /// that begin with `$`.
    pub classes: Vec<Class>,
    /// The class that each is nested in.
    outers: Vec<Option<usize>>,
    positions: BTreeMap<String, usize>,
    /// The first value that a field of each name is declared with.
    constants: BTreeMap<String, Expression>,
    pub mistakes: Vec<Mistake>,
}

impl Application {
    pub fn new(own: Vec<Class>) -> Self {
        let mut application = Self::default();
        for class in own {
            application.add(class, None);
        }
        for field in application.classes.iter().flat_map(|class| &class.fields).rev() {
            application
                .constants
                .extend(field.value.clone().map(|value| (field.name.clone(), value)));
        }
        for class in BUILT_IN.with(Vec::clone) {
            application.add(class, None);
        }
        application
    }

    fn add(&mut self, mut class: Class, outer: Option<usize>) {
        let index = self.classes.len();
        let nested = std::mem::take(&mut class.classes);
        if outer.is_none() || self.position(&class.name).is_none() {
            self.positions.insert(class.name.clone(), index);
        }
        self.classes.push(class);
        self.outers.push(outer);
        for class in nested {
            self.add(class, Some(index));
        }
    }

    /// The classes as they were nested, for the compiler.
    pub fn nested_classes(&self) -> Vec<Class> {
        let mut classes = self.classes.clone();
        let mut top_level = Vec::new();
        while let Some(class) = classes.pop() {
            match self.outers[classes.len()] {
                Some(outer) => classes[outer].classes.insert(0, class),
                None => top_level.push(class),
            }
        }
        top_level.reverse();
        top_level
    }

    pub fn report(&mut self, kind: MistakeKind, line: Line) {
        self.mistakes.push(kind.at(line));
    }

    pub fn own_classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().filter(|class| !built_in::has_line(class.line))
    }

    /// Visits all the reader's code.
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Node<'a>)) {
        self.own_classes().for_each(|class| class.visit(visitor));
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// How generated code names a class.
    pub fn name_of(&self, class: usize) -> String {
        let outer = self.outers[class].map(|outer| format!("{}.", self.classes[outer].name));
        outer.unwrap_or_default() + &self.classes[class].name
    }

    /// The class that an object of this one needs an instance of.
    pub fn enclosing(&self, class: usize) -> Option<usize> {
        self.outers[class].filter(|_| !self.classes[class].modifiers.is_static)
    }

    /// A class and its declared supertypes, nearest first. The compiler refuses a longer line.
    pub fn lineage(&self, class: usize) -> Vec<usize> {
        let mut lineage = vec![class];
        for next in 0..limits::DEPTH {
            let Some(class) = lineage.get(next).map(|index| &self.classes[*index]) else { break };
            for supertype in class.superclass.iter().chain(&class.interfaces) {
                lineage.extend(
                    self.position(&supertype.name).filter(|index| !lineage.contains(index)),
                );
            }
        }
        lineage
    }

    /// The methods of a class's objects that have a body, less those that are overridden.
    pub fn methods_of(&self, class: usize) -> Vec<&Method> {
        let mut methods: Vec<&Method> = Vec::new();
        for ancestor in self.lineage(class) {
            let nearer = methods.len();
            for method in &self.classes[ancestor].methods {
                let overrides = |near: &&Method| {
                    near.name == method.name && near.parameters.len() == method.parameters.len()
                };
                let is_instance_method =
                    !method.modifiers.is_static && method.name != syntax::CONSTRUCTOR;
                if is_instance_method
                    && method.body.is_some()
                    && !methods[..nearer].iter().any(overrides)
                {
                    methods.push(method);
                }
            }
        }
        methods
    }

    /// The text of a literal or of a constant. A constant that is not declared stands for its name.
    pub fn text_of(&self, value: &Expression) -> Option<String> {
        self.text_within(value, &mut { limits::DEPTH })
    }

    pub fn number_of(&self, value: &Expression) -> Option<i64> {
        self.number_within(value, &mut { limits::DEPTH })
    }

    fn text_within(&self, value: &Expression, steps: &mut usize) -> Option<String> {
        *steps = steps.checked_sub(1)?;
        match (&value.kind, value.last_name()) {
            (ExpressionKind::String(text), _) => Some(text.clone()),
            (ExpressionKind::Binary(left, Operator::Add, right), _) => {
                Some(self.text_within(left, steps)? + &self.text_within(right, steps)?)
            }
            (_, Some(name)) => match self.constants.get(name) {
                Some(value) => self.text_within(value, steps),
                None => Some(name.to_owned()),
            },
            _ => None,
        }
    }

    fn number_within(&self, value: &Expression, steps: &mut usize) -> Option<i64> {
        *steps = steps.checked_sub(1)?;
        match (&value.kind, value.last_name()) {
            (ExpressionKind::Primitive(number), _) => Some(number.as_long()),
            (ExpressionKind::String(text), _) => placeholder(text).1?.parse().ok(),
            (ExpressionKind::Binary(left, Operator::Multiply, right), _) => {
                self.number_within(left, steps)?.checked_mul(self.number_within(right, steps)?)
            }
            (_, name) => self.number_within(self.constants.get(name?)?, steps),
        }
    }
}

/// The key and the default of `${key:default}`. Any other text is its own default.
pub fn placeholder(text: &str) -> (&str, Option<&str>) {
    match text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
        Some(inner) => {
            inner.split_once(':').map_or((inner, None), |(key, default)| (key, Some(default)))
        }
        None => (text, Some(text)),
    }
}
