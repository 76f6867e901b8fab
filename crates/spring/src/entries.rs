//! The entry points: finding them, and what their annotations say.

use std::collections::{BTreeMap, BTreeSet};

use halfwheel_java::syntax::{
    self, Annotation, Class, ClassKind, Expression, ExpressionKind, Field, Method, Modifiers, Node,
    Parameter, StatementKind, TypeName,
};

use halfwheel_java::{Line, Reason};

use crate::application::{Application, placeholder};
use crate::words::Words;
use crate::{Client, Entry, EntryKind, Listener, MistakeKind, Usage};

pub const ORDER_TOPIC: &str = "ORDER_TOPIC";

pub struct Found {
    /// An index into the application's classes.
    pub class: usize,
    pub method: Method,
    pub entry: Entry,
}

/// `createOrder` is a common name, so it is an entry point only if it takes just the order.
fn kind_by_name(method: &Method) -> Option<EntryKind> {
    Some(match (&*method.name, method.parameters.len()) {
        ("createOrder", 1) => EntryKind::CreateOrder,
        ("executeLocalTransaction", _) => EntryKind::ExecuteLocal,
        ("checkLocalTransaction", _) => EntryKind::CheckLocal,
        ("onMessage" | "consumeMessage", _) => EntryKind::Consume(Listener::default()),
        ("consume", _) if method.result.is("ConsumeResult") || method.result.is("Action") => {
            EntryKind::Consume(Listener::default())
        }
        ("onPayment", 1) => EntryKind::Payment,
        ("onTimeout", 1) => EntryKind::Timeout,
        ("onRelease", 1) => EntryKind::Release,
        ("afterCancel", 1) => EntryKind::AfterCancel,
        ("resendReleases", 0) => EntryKind::ResendReleases,
        ("relay", 0) if !method.modifiers.has("Scheduled") => EntryKind::Relay,
        ("onOutboxInsert", 1) => EntryKind::OutboxInsert,
        _ => return None,
    })
}

fn is_entry(method: &Method, class: &Class) -> bool {
    let marks = [
        "KafkaListener",
        "RabbitListener",
        "RabbitHandler",
        "KafkaHandler",
        "Scheduled",
        "Guarantee",
    ];
    let is_marked =
        marks.iter().any(|name| method.modifiers.has(name)) && method.name != syntax::CONSTRUCTOR;
    is_marked
        || kind_by_name(method).is_some()
            && !method.modifiers.is_private
            && class.kind != ClassKind::Interface
}

/// Also gives the listeners that are for other messages than the shop's, each with its line.
pub fn find(application: &mut Application) -> (Vec<Found>, Vec<(String, Line)>) {
    for class in &mut application.classes {
        adopt_inline_listeners(class);
    }
    let mut found = Vec::new();
    for class in 0..application.classes.len() {
        let Class { name, kind, modifiers, .. } = &application.classes[class];
        if *kind != ClassKind::Class {
            continue;
        }
        let (name, around) = (name.trim_start_matches('$').to_owned(), modifiers.clone());
        let declared = &application.classes[class];
        let statics = declared.methods.iter().filter(|method| method.modifiers.is_static);
        let methods = application.methods_of(class).into_iter().chain(statics);
        let methods: Vec<Method> =
            methods.filter(|method| is_entry(method, declared)).cloned().collect();
        for method in methods {
            let entry = Entry {
                kind: kind_of(&method, &around, application),
                class: name.clone(),
                method: method.name.clone(),
                line: method.line,
                function: 0,
                usage: Usage::default(),
            };
            found.push(Found { class, method, entry });
        }
    }
    drop_helpers(&mut found, application);
    let unheard = drop_other_listeners(&mut found, application);
    check(&found, application);
    (found, unheard)
}

/// A tutorial often writes its listener inside `main`, as an anonymous class or a lambda. Its methods
/// become the class's, and the variables that it captures become fields.
fn adopt_inline_listeners(class: &mut Class) {
    let mut adopted = Class::default();
    let mut variables = BTreeMap::new();
    class.visit(&mut |node| {
        if let Node::Statement(statement) = node
            && let StatementKind::Variable { name, ty, value: value @ Some(_) } = &statement.kind
        {
            variables.insert(name, (ty, value, statement.line));
        }
        let Some(listener) = inline_listener(node) else { return };
        listener.visit(&mut |node| match node {
            Node::Statement(statement) => {
                if let StatementKind::Variable { name, .. } = &statement.kind {
                    variables.remove(name);
                }
            }
            Node::Expression(expression) => {
                let ExpressionKind::Name(name) = &expression.kind else { return };
                if let Some((ty, value, line)) = variables.remove(name) {
                    let (name, modifiers) = (name.clone(), Modifiers::default());
                    adopted.add_field(Field {
                        name,
                        ty: ty.clone(),
                        modifiers,
                        value: value.clone(),
                        line,
                    });
                }
            }
        });
        let Class { mut methods, .. } = listener.clone();
        adopted.add_members(Class { methods: Vec::new(), ..listener });
        adopted.methods.append(&mut methods);
    });
    class.methods.append(&mut adopted.methods);
    class.add_members(adopted);
}

fn inline_listener(node: Node) -> Option<Class> {
    if let Node::Expression(Expression {
        kind: ExpressionKind::New { ty, body: Some(body), .. },
        ..
    }) = node
    {
        let has_entry = body.methods.iter().any(|method| is_entry(method, body));
        return (ty.name.contains("Listener") && has_entry).then(|| Class::clone(body));
    }
    let (_, name, arguments) =
        node.call().filter(|(_, name, _)| name.ends_with("MessageListener"))?;
    let (argument, is_orderly) = match &arguments.first()?.kind {
        ExpressionKind::Cast(ty, inner) => (&**inner, ty.name.ends_with("Orderly")),
        _ => (&arguments[0], false),
    };
    let ExpressionKind::Lambda { parameters, body, last_line } = &argument.kind else {
        return None;
    };
    let list =
        TypeName { arguments: vec![TypeName::plain("MessageExt")], ..TypeName::plain("List") };
    let (first, result) = match parameters.len() {
        1 if name == "setMessageListener" => (TypeName::plain("MessageView"), "ConsumeResult"),
        _ if is_orderly => (list, "ConsumeOrderlyStatus"),
        _ => (list, "ConsumeConcurrentlyStatus"),
    };
    let types = [first, TypeName::plain("ConsumeConcurrentlyContext")];
    let typed = parameters.iter().zip(types).map(|(each, ty)| Parameter::new(&each.name, ty));
    let method = Method::new("consumeMessage", typed.collect(), Some(body.clone()), argument.line);
    let method = Method { result: TypeName::plain(result), last_line: *last_line, ..method };
    Some(Class { methods: vec![method], ..Class::default() })
}

fn names_called_by(method: &Method) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    if let Some(body) = &method.body {
        body.visit(&mut |node| names.extend(node.call().map(|(_, name, _)| name)));
    }
    names
}

/// A `createOrder` that the reader's own code calls is a step of another entry point.
fn drop_helpers(found: &mut Vec<Found>, application: &Application) {
    let mut called = BTreeSet::new();
    for Found { method, .. } in found.iter().filter(|each| !each.entry.is_built_in()) {
        let others = names_called_by(method).into_iter();
        called.extend(others.map(|name| (name.to_owned(), method.line)));
    }
    let mut methods = application.own_classes().flat_map(|class| &class.methods);
    let has_listener = methods.any(|method| method.name == "executeLocalTransaction");
    found.retain(|Found { method, entry, .. }| {
        let mut callers = called.range((method.name.clone(), 0)..=(method.name.clone(), Line::MAX));
        entry.is_built_in()
            || kind_by_name(method).is_none()
            || !callers.any(|(_, line)| *line != method.line)
            || has_listener && names_called_by(method).contains("sendMessageInTransaction")
    });
}

/// A class may listen to several of Kafka's topics or RabbitMQ's queues, or for several types of
/// payload. The shop's orders go to the listener whose names suggest new orders.
fn drop_other_listeners(found: &mut Vec<Found>, application: &Application) -> Vec<(String, Line)> {
    let source_of = |Found { method, entry, .. }: &Found| {
        let annotations = ["KafkaListener", "KafkaHandler", "RabbitListener", "RabbitHandler"];
        let annotation = annotations.iter().find_map(|name| method.modifiers.annotation(name))?;
        let topic = annotation.get("topics").iter().chain(annotation.get("queues")).next();
        let payload = method.parameters.first().map(|each| each.ty.to_string());
        let topic = topic.and_then(|topic| application.text_of(topic)).or(payload);
        Some((annotation.name.clone(), topic.unwrap_or_default())).filter(|_| !entry.is_built_in())
    };
    let weight = |each: &Found, source: &str| {
        let words = Words::of(&format!("{} {source}", each.method.name));
        let failures = "cancel* fail* releas* dlt dlq dead refund* compensat* retry rollback";
        let signs = [("creat* place* new reserve", 2), ("order*", 1), (failures, -4)];
        signs.iter().filter(|(stems, _)| words.has(stems)).map(|(_, weight)| *weight).sum::<i32>()
    };
    let mut heard = BTreeMap::new();
    for (each, (_, source)) in found.iter().filter_map(|each| Some((each, source_of(each)?))) {
        let candidate = (weight(each, &source), source);
        let best = heard.entry(each.class).or_insert(candidate.clone());
        if candidate.0 > best.0 {
            *best = candidate;
        }
    }
    let mut unheard = Vec::new();
    found.retain(|each| {
        let other = source_of(each).filter(|(_, source)| *source != heard[&each.class].1);
        let named = |(annotation, _): &_| {
            (format!("@{annotation}({})", each.method.name), each.method.line)
        };
        unheard.extend(other.as_ref().map(named));
        other.is_none()
    });
    unheard
}

fn kind_of(method: &Method, around: &Modifiers, application: &mut Application) -> EntryKind {
    let annotation = |name| method.modifiers.annotation(name).or(around.annotation(name));
    if method.modifiers.has("Guarantee") {
        return EntryKind::Guarantee;
    }
    if let Some(schedule) = method.modifiers.annotation("Scheduled") {
        return job(schedule, application);
    }
    let kind = kind_by_name(method).unwrap_or(EntryKind::Consume(Listener::default()));
    if !matches!(kind, EntryKind::Consume(_)) {
        return kind;
    }
    let text = |annotation: &Annotation, key| {
        let text = application.text_of(annotation.get(key).first()?)?;
        let (key, default) = placeholder(&text);
        Some(default.unwrap_or(key).to_owned())
    };
    let is_orderly = method.result.is("ConsumeOrderlyStatus");
    EntryKind::Consume(if let Some(given) = annotation("KafkaListener") {
        Listener { client: Client::Kafka, group: text(given, "groupId"), ..Listener::default() }
    } else if let Some(given) = annotation("RabbitListener") {
        Listener { client: Client::Rabbit, group: text(given, "queues"), ..Listener::default() }
    } else if let Some(given) = annotation("RocketMQMessageListener") {
        Listener {
            client: Client::Any,
            group: text(given, "consumerGroup"),
            topic: text(given, "topic"),
            tags: text(given, "selectorExpression").or_else(|| text(given, "tag")),
            is_orderly: text(given, "consumeMode").is_some_and(|mode| mode == "ORDERLY"),
        }
    } else {
        Listener { is_orderly, ..Listener::default() }
    })
}

fn job(schedule: &Annotation, application: &mut Application) -> EntryKind {
    let unit = match schedule.get("timeUnit").first().and_then(Expression::last_name) {
        Some("SECONDS") => 1_000,
        Some("MINUTES") => 60_000,
        Some("HOURS") => 3_600_000,
        _ => 1,
    };
    let millis = |key: &str| {
        let value = schedule.get(key).first().or(schedule.get(&format!("{key}String")).first())?;
        u64::try_from(application.number_of(value)?).ok()?.checked_mul(unit)
    };
    let cron =
        schedule.get("cron").first().and_then(|cron| cron_period(&application.text_of(cron)?));
    let delay = millis("fixedDelay");
    let first_after = millis("initialDelay").or(cron).unwrap_or(0);
    let period =
        delay.or(millis("fixedRate")).or(cron).filter(|period| (1..1 << 32).contains(period));
    if period.is_none() {
        application.report(MistakeKind::NotConstant("@Scheduled".to_owned()), schedule.line);
    }
    EntryKind::Job {
        period: period.unwrap_or(1),
        first_after: first_after.min(1 << 32),
        waits_for_end: delay.is_some(),
    }
}

/// The period of a schedule that is every so many seconds or minutes.
fn cron_period(cron: &str) -> Option<u64> {
    let fields: Vec<&str> = cron.split_whitespace().collect();
    let step = |field: &str| match field.split_once('/') {
        Some(("*" | "0", step)) => step.parse::<u64>().ok().filter(|step| *step < 60),
        _ => (field == "*").then_some(1),
    };
    let is_any = |fields: &[&str]| fields.iter().all(|field| matches!(*field, "*" | "?"));
    match fields[..] {
        ["0", minutes, ref rest @ ..] if is_any(rest) => Some(step(minutes)? * 60_000),
        [seconds, ref rest @ ..] if is_any(rest) => Some(step(seconds)? * 1_000),
        _ => None,
    }
}

fn check(found: &[Found], application: &mut Application) {
    let own: Vec<&Entry> =
        found.iter().map(|each| &each.entry).filter(|entry| !entry.is_built_in()).collect();
    if own.is_empty() && application.own_classes().next().is_some() {
        application.report(MistakeKind::NoEntry, 1);
    }
    for (index, entry) in own.iter().enumerate() {
        let repeats = |earlier: &&Entry| match (&earlier.kind, &entry.kind) {
            (EntryKind::Consume(one), EntryKind::Consume(other)) => one.group == other.group,
            (EntryKind::Guarantee, EntryKind::Guarantee) => earlier.method == entry.method,
            (EntryKind::Job { .. }, _) => false,
            (one, other) => one.is_like(other),
        };
        if own[..index].iter().any(repeats) {
            application.report(MistakeKind::Repeated(entry.method.clone()), entry.line);
        }
    }
    let listeners = own.iter().filter_map(|entry| match &entry.kind {
        EntryKind::Consume(listener) => Some((listener, entry.line)),
        _ => None,
    });
    if listeners.clone().count() > 1 {
        let topics = named_topics(application);
        for (listener, line) in listeners {
            if let Some(topic) = listener.topic.as_ref().filter(|topic| !topics.contains(*topic)) {
                application.report(MistakeKind::NothingSendsTo(topic.clone()), line);
            }
        }
    }
    for Found { method, .. } in found.iter().filter(|each| each.entry.kind == EntryKind::Guarantee)
    {
        if !method.result.is("boolean") && !method.result.is("Boolean") {
            let reason = Reason::WrongType(method.result.to_string());
            application.report(MistakeKind::Java(reason), method.line);
        }
    }
}

/// The topics whose names are in a method of the reader's, and the shop's own.
fn named_topics(application: &Application) -> BTreeSet<String> {
    let mut topics = BTreeSet::from([ORDER_TOPIC.to_owned()]);
    let methods = application.own_classes().flat_map(|class| &class.methods);
    for body in methods.flat_map(|method| &method.body) {
        body.visit(&mut |node| {
            let Node::Expression(expression) = node else { return };
            let text = application.text_of(expression);
            topics.extend(text.and_then(|text| Some(text.split(':').next()?.to_owned())));
        });
    }
    topics
}
