//! The classes that are being wired, and the questions that are asked of them.

use halfwheel_java::program::Operator;
use halfwheel_java::syntax::{self, Class, Expression, ExpressionKind, Field, Method};
use halfwheel_java::{Line, limits};

use crate::{Mistake, MistakeKind, built_in};

pub struct Application {
    /// The reader's, and then the built-in ones under names that begin with `$`.
    pub classes: Vec<Class>,
    pub mistakes: Vec<Mistake>,
}

impl Application {
    pub fn new(own: Vec<Class>) -> Self {
        let mut classes = Vec::new();
        for class in own {
            hoist_components(class, &mut classes);
        }
        for file in built_in::FILES {
            let mut class = syntax::parse_file(&file.text(), file.lines().start).remove(0);
            class.name = format!("${}", file.class);
            classes.push(class);
        }
        Self { classes, mistakes: Vec::new() }
    }

    pub fn report(&mut self, kind: MistakeKind, line: Line) {
        self.mistakes.push(kind.at(line));
    }

    pub fn own_classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().filter(|class| !built_in::has_line(class.line))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.classes.iter().position(|class| class.name == name)
    }

    /// A class and its declared supertypes, nearest first.
    pub fn lineage(&self, class: usize) -> Vec<usize> {
        let mut lineage = vec![class];
        let mut next = 0;
        while let Some(class) = lineage.get(next).map(|index| &self.classes[*index]) {
            for supertype in class.superclass.iter().chain(&class.interfaces) {
                lineage.extend(
                    self.position(&supertype.name).filter(|index| !lineage.contains(index)),
                );
            }
            next += 1;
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

    fn constant(&self, name: &str) -> Option<&Expression> {
        let nested = self.own_classes().flat_map(|class| &class.classes);
        let mut fields = self.own_classes().chain(nested).flat_map(|class| &class.fields);
        fields.find(|field: &&Field| field.name == name)?.value.as_ref()
    }

    fn text_within(&self, value: &Expression, steps: &mut usize) -> Option<String> {
        *steps = steps.checked_sub(1)?;
        match (&value.kind, value.last_name()) {
            (ExpressionKind::String(text), _) => Some(text.clone()),
            (ExpressionKind::Binary(left, Operator::Add, right), _) => {
                Some(self.text_within(left, steps)? + &self.text_within(right, steps)?)
            }
            (_, Some(name)) => match self.constant(name) {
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
            (_, name) => self.number_within(self.constant(name?)?, steps),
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

/// A listener that is nested in another class moves to the top level, with copies of the constants
/// and the injected fields around it.
fn hoist_components(mut class: Class, classes: &mut Vec<Class>) {
    let is_listener =
        |inner: &Class| inner.methods.iter().any(|method| crate::entries::is_entry(method, inner));
    let (listeners, others): (Vec<Class>, _) =
        std::mem::take(&mut class.classes).into_iter().partition(is_listener);
    class.classes = others;
    for mut listener in listeners {
        let is_inner = !listener.modifiers.is_static;
        let constants = class
            .fields
            .iter()
            .filter(|field| field.modifiers.is_static && field.modifiers.is_final);
        let injected =
            class.fields.iter().filter(|field| !field.modifiers.is_static && field.value.is_none());
        for field in constants.chain(injected.filter(|_| is_inner)) {
            if listener.fields.iter().all(|own| own.name != field.name) {
                listener.add_field(field.clone());
            }
        }
        classes.push(listener);
    }
    classes.push(class);
}
