//! What the reader's `if` and `switch` statements say about the values that they test.
//!
//! Pasted code asks its messages for properties that the shop's orders lack, such as an event's type.
//! A made-up value would skip the code's work in silence, so such a call needs a reading.

use std::collections::{BTreeMap, BTreeSet};

use halfwheel_java::compiler::name_of_call;
use halfwheel_java::program::Operator;
use halfwheel_java::syntax::{
    ClassKind, Expression, ExpressionKind, Node, Statement, StatementKind, Switch,
};

use crate::application::Application;
use crate::words::Words;

/// The last words of the properties whose numbers are codes.
const NUMBERED: &str = "type status state result code flag";
/// The methods that take the name of a property.
const BY_NAME: &str =
    "get path getString getInteger getIntValue getProperty getUserProperty getHeader";
const SETS_BY_NAME: &str = "put putUserProperty setHeader";
/// Methods that give their receiver's value in another form.
const CONVERSIONS: &str = "toString asText asInt intValue toUpperCase";
/// The libraries answer these.
const ANSWERED: [&str; 2] = ["sendstatus", "localtransactionstate"];
const SHOP_STATUSES: [&str; 3] = ["unpaid", "paid", "cancelled"];

#[derive(Clone)]
pub struct Constant {
    /// As a reading writes it.
    pub text: String,
    pub written: Expression,
    /// Whether the code gives up when the property has this value.
    pub stops: bool,
}

#[derive(Default)]
pub struct Branches {
    /// What each property that the code does not set is compared with, by the name of its call.
    pub constants: BTreeMap<String, Vec<Constant>>,
    /// The calls after which the code stops if they find something, as a test for a duplicate does.
    pub guards: BTreeSet<String>,
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|each| each == name)
}

/// The name of a call in `[calls]` if it reads a property, as `event.getType` or `body.get(type)`,
/// and that property.
pub fn property_read(
    receiver: Option<&Expression>,
    method: &str,
    arguments: &[Expression],
) -> Option<(String, String)> {
    let name = name_of_call(Some(receiver?), method);
    match arguments {
        [] => Some((name, method.strip_prefix("get").unwrap_or(method).to_owned())),
        [Expression { kind: ExpressionKind::String(key), .. }] if is_among(method, BY_NAME) => {
            let is_plain = key.chars().all(|each| each.is_alphanumeric() || "_-".contains(each));
            is_plain.then(|| (format!("{name}({key})"), key.clone()))
        }
        _ => None,
    }
}

struct Finder<'a> {
    application: &'a Application,
    /// The latest value that a variable of each name was declared with.
    variables: BTreeMap<&'a str, &'a Expression>,
    /// Each with the call's name and the property.
    compared: Vec<(String, String, Constant)>,
    /// The properties that the code sets, in lower case, each with its constant if it has one.
    set: BTreeSet<(String, Option<String>)>,
    guards: BTreeSet<String>,
    /// The condition of the latest `if` that gives up, and whether it is being looked at.
    stopping: Option<&'a Expression>,
    stops: bool,
}

pub fn find(application: &Application) -> Branches {
    let mut finder = Finder {
        application,
        variables: BTreeMap::new(),
        compared: Vec::new(),
        set: BTreeSet::new(),
        guards: BTreeSet::new(),
        stopping: None,
        stops: false,
    };
    let mut made = BTreeSet::new();
    application.visit(&mut |node| {
        finder.look_at(node);
        if let Node::Expression(Expression { kind: ExpressionKind::New { ty, .. }, line: 1.. }) =
            node
        {
            made.insert(&ty.name);
        }
    });
    let classes = application.own_classes();
    for class in classes.filter(|class| made.contains(&class.name) || class.kind == ClassKind::Enum)
    {
        finder.set.extend(class.fields.iter().map(|field| (field.name.to_lowercase(), None)));
    }
    let Finder { compared, set, guards, .. } = finder;
    let is_answered = |property: &str, text: &String| {
        let property = property.to_lowercase();
        ANSWERED.contains(&&*property)
            || SHOP_STATUSES.contains(&&**text)
            || set.contains(&(property.clone(), None))
            || set.contains(&(property, Some(text.clone())))
    };
    let mut constants = BTreeMap::<_, Vec<_>>::new();
    let mut answered = BTreeSet::new();
    for (call, property, constant) in compared {
        answered.extend(is_answered(&property, &constant.text).then(|| call.clone()));
        constants.entry(call).or_default().push(constant);
    }
    constants.retain(|call, _| !answered.contains(call));
    Branches { constants, guards }
}

impl<'a> Finder<'a> {
    fn look_at(&mut self, node: Node<'a>) {
        self.stops = matches!((node, self.stopping), (Node::Expression(one), Some(other)) if std::ptr::eq(one, other));
        match node {
            Node::Statement(statement) => match &statement.kind {
                StatementKind::Variable { name, value: Some(value), .. } => {
                    self.variables.insert(name, value);
                }
                StatementKind::Switch(switch) => self.switch(switch),
                StatementKind::If { condition, then, .. } if only_leaves(then) => {
                    self.guards.extend(self.tested_for_presence(condition));
                    if !commits(then)
                        && !matches!(
                            condition.kind,
                            ExpressionKind::Binary(_, Operator::NotEqual, _)
                        )
                    {
                        self.stopping = Some(condition);
                    }
                }
                _ => {}
            },
            Node::Expression(Expression { line: 0, .. }) => {}
            Node::Expression(expression) => match &expression.kind {
                ExpressionKind::Switch(switch) => self.switch(switch),
                ExpressionKind::Binary(left, Operator::Equal | Operator::NotEqual, right) => {
                    self.compare(left, right);
                }
                ExpressionKind::Call { receiver, name, arguments } => {
                    self.call(receiver.as_deref(), name, arguments);
                }
                _ => {}
            },
        }
    }

    fn switch(&mut self, switch: &'a Switch) {
        for value in switch.cases.iter().flat_map(|case| &case.values) {
            self.compare(&switch.selector, value);
        }
    }

    fn call(
        &mut self,
        receiver: Option<&'a Expression>,
        method: &str,
        arguments: &'a [Expression],
    ) {
        match (receiver, arguments) {
            (Some(one), [other]) | (_, [one, other]) if method.starts_with("equals") => {
                self.compare(one, other);
            }
            (Some(_), [key, value]) if is_among(method, SETS_BY_NAME) => {
                let key = self.application.text_of(key).unwrap_or_default();
                self.set.insert((key.to_lowercase(), self.constant(value)));
            }
            (Some(_), [value]) => {
                let property = method.strip_prefix("set").unwrap_or(method);
                self.set.insert((property.to_lowercase(), self.constant(value)));
            }
            _ => {}
        }
    }

    fn compare(&mut self, one: &'a Expression, other: &'a Expression) {
        for (value, constant) in [(one, other), (other, one)] {
            let Some(text) = self.constant(constant) else { continue };
            let mut value = self.origin(value);
            while let Some((receiver, method, arguments)) = Node::Expression(value).call() {
                let inner = receiver.filter(|_| is_among(method, CONVERSIONS));
                if let Some(inner) = inner.filter(|inner| Node::Expression(inner).call().is_some())
                {
                    value = inner;
                    continue;
                }
                let read = property_read(receiver, method, arguments);
                // An order has an id and amounts of its own.
                let is_text = !matches!(constant.kind, ExpressionKind::Primitive(_));
                let read = read.filter(|(_, property)| {
                    let words = Words::of(property);
                    words.ends_with(NUMBERED)
                        || is_text && !words.ends_with("id no sn key keys class string")
                });
                let constant = Constant { text, written: constant.clone(), stops: self.stops };
                let found = read.map(|(call, property)| (call, property, constant));
                self.compared.extend(found);
                break;
            }
        }
    }

    /// The expression that a value comes from, through a variable and a cast.
    fn origin(&self, value: &'a Expression) -> &'a Expression {
        let value = match &value.kind {
            ExpressionKind::Name(name) => self.variables.get(&**name).copied().unwrap_or(value),
            _ => value,
        };
        if let ExpressionKind::Cast(_, inner) = &value.kind { inner } else { value }
    }

    fn constant(&self, value: &Expression) -> Option<String> {
        match &value.kind {
            ExpressionKind::String(text) if !text.is_empty() => Some(text.clone()).filter(|text| {
                text.chars().all(|each| each.is_alphanumeric() || " ._-:".contains(each))
            }),
            ExpressionKind::Primitive(number) => Some(number.to_string()),
            ExpressionKind::Call { receiver, arguments, .. } if arguments.is_empty() => {
                self.constant(receiver.as_deref()?)
            }
            _ => value.last_name().filter(|name| is_constant(name)).map(str::to_owned),
        }
    }

    /// The call whose result a condition is true for having found something.
    fn tested_for_presence(&self, condition: &'a Expression) -> Option<String> {
        let tested = match &condition.kind {
            ExpressionKind::Binary(left, Operator::NotEqual | Operator::Greater, right) => {
                if matches!(left.kind, ExpressionKind::Null) { right } else { left }
            }
            ExpressionKind::Call { receiver: Some(inner), name, .. } if name == "isPresent" => {
                inner
            }
            ExpressionKind::Call { name, arguments, .. } if is_among(name, "nonNull isNotNull") => {
                arguments.first()?
            }
            _ => condition,
        };
        let (receiver, method, _) = Node::Expression(self.origin(tested)).call()?;
        Some(name_of_call(receiver, method))
    }
}

pub fn is_constant(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn commits(branch: &Statement) -> bool {
    let mut commits = false;
    branch.visit(&mut |node| {
        commits |= matches!(node, Node::Expression(each) if each.last_name().is_some_and(|name| name.starts_with("COMMIT")));
    });
    commits
}

/// Whether a branch does nothing but log, acknowledge and leave.
fn only_leaves(branch: &Statement) -> bool {
    let is_harmless = |statement: &Statement| match &statement.kind {
        StatementKind::Expression(expression) => {
            Node::Expression(expression).call().is_some_and(|(_, method, _)| {
                Words::of(method).has("info warn debug error print* ack*")
            })
        }
        _ => false,
    };
    match &branch.kind {
        StatementKind::Block(statements) => statements
            .split_last()
            .is_some_and(|(last, before)| only_leaves(last) && before.iter().all(is_harmless)),
        kind => matches!(kind, StatementKind::Return(_) | StatementKind::Continue(_)),
    }
}
