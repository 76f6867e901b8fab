//! The entry points: finding them, and the code that calls each with the arguments that it takes.

use std::mem::discriminant;

use halfwheel_java::Reason;
use halfwheel_java::syntax::{
    self, Annotation, Class, ClassKind, Expression, ExpressionKind, Method, Parameter, TypeName,
};

use crate::application::{Application, placeholder};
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

pub fn is_entry(method: &Method, class: &Class) -> bool {
    let marks = [
        "KafkaListener",
        "RabbitListener",
        "RabbitHandler",
        "KafkaHandler",
        "Scheduled",
        "Guarantee",
    ];
    let is_marked = marks.iter().any(|name| method.modifiers.has(name));
    is_marked
        || kind_by_name(method).is_some()
            && !method.modifiers.is_private
            && class.kind != ClassKind::Interface
}

pub fn find(application: &mut Application) -> Vec<Found> {
    for class in &mut application.classes {
        adopt_inline_listeners(class);
    }
    let mut found = Vec::new();
    for class in 0..application.classes.len() {
        let declared = application.classes[class].clone();
        if declared.kind != ClassKind::Class {
            continue;
        }
        let statics = declared.methods.iter().filter(|method| method.modifiers.is_static);
        let methods = application.methods_of(class).into_iter().chain(statics);
        let methods: Vec<Method> =
            methods.filter(|method| is_entry(method, &declared)).cloned().collect();
        for method in methods {
            let entry = Entry {
                kind: kind_of(&method, &declared, application),
                class: declared.name.trim_start_matches('$').to_owned(),
                method: method.name.clone(),
                line: method.line,
                function: 0,
                usage: Usage::default(),
            };
            found.push(Found { class, method, entry });
        }
    }
    drop_helpers(&mut found, application);
    check(&found, application);
    found
}

/// A tutorial often writes its listener inside `main`, as an anonymous class or a lambda.
fn adopt_inline_listeners(class: &mut Class) {
    let mut adopted = Class::default();
    class.visit(&mut |expression| match &expression.kind {
        ExpressionKind::New { ty, body: Some(body), .. }
            if ty.name.contains("Listener")
                && body.methods.iter().any(|method| is_entry(method, body)) =>
        {
            adopted.add_members((**body).clone());
        }
        ExpressionKind::Call { name, arguments, .. } if name.ends_with("MessageListener") => {
            let mut argument = arguments.first();
            if let Some(Expression { kind: ExpressionKind::Cast(_, inner), .. }) = argument {
                argument = Some(inner);
            }
            if let Some(Expression {
                kind: ExpressionKind::Lambda { parameters, body, last_line },
                line,
            }) = argument
            {
                let list = TypeName {
                    arguments: vec![TypeName::plain("MessageExt")],
                    ..TypeName::plain("List")
                };
                let types = [list, TypeName::plain("ConsumeConcurrentlyContext")];
                let typed =
                    parameters.iter().zip(types).map(|(each, ty)| Parameter::new(&each.name, ty));
                let method =
                    Method::new("consumeMessage", typed.collect(), Some(body.clone()), *line);
                let result = TypeName::plain("ConsumeConcurrentlyStatus");
                adopted.methods.push(Method { result, last_line: *last_line, ..method });
            }
        }
        _ => {}
    });
    class.add_members(adopted);
}

/// A `createOrder` that the reader's own code calls is a step of another entry point.
fn drop_helpers(found: &mut Vec<Found>, application: &Application) {
    let mut called = Vec::new();
    for entry in found.iter().filter(|each| !each.entry.is_built_in()) {
        let Some(body) = &entry.method.body else { continue };
        body.visit(&mut |expression| {
            if let ExpressionKind::Call { name, .. } = &expression.kind {
                called.push((name.clone(), entry.entry.line));
            }
        });
    }
    let has_listener = application
        .own_classes()
        .flat_map(|class| &class.methods)
        .any(|method| method.name == "executeLocalTransaction");
    found.retain(|each| {
        let is_called = called.iter().any(|(name, from)| *name == each.method.name && *from != each.entry.line);
        let mut sends = false;
        if let Some(body) = each.method.body.as_ref().filter(|_| has_listener) {
            body.visit(&mut |expression| {
                sends |= matches!(&expression.kind, ExpressionKind::Call { name, .. } if name == "sendMessageInTransaction");
            });
        }
        each.entry.is_built_in() || !is_called || sends || kind_by_name(&each.method).is_none()
    });
}

fn kind_of(method: &Method, class: &Class, application: &mut Application) -> EntryKind {
    let annotation = |name| method.modifiers.annotation(name).or(class.modifiers.annotation(name));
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
            tags: text(given, "selectorExpression"),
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
            (one, other) => discriminant(one) == discriminant(other),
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
        for (listener, line) in listeners {
            if let Some(topic) =
                listener.topic.as_ref().filter(|topic| !is_sent_to(topic, application))
            {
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

/// Whether the topic's name is in any method of the reader's.
fn is_sent_to(topic: &str, application: &Application) -> bool {
    let mut is_named = topic == ORDER_TOPIC;
    let bodies =
        application.own_classes().flat_map(|class| &class.methods).flat_map(|method| &method.body);
    for body in bodies {
        body.visit(&mut |expression| {
            is_named |= application
                .text_of(expression)
                .is_some_and(|text| text.split(':').next() == Some(topic));
        });
    }
    is_named
}

/// The class `$Entries`, with a method that has no parameters for each entry point.
pub fn glue(found: &[Found], application: &Application) -> Class {
    let mut methods = String::new();
    let mut choices = String::new();
    let mut own_listener = None;
    for (index, Found { class, method, entry }) in found.iter().enumerate() {
        let arguments: Vec<String> = method
            .parameters
            .iter()
            .enumerate()
            .map(|(position, each)| argument(each, position, &entry.kind))
            .collect();
        let class_name = &application.classes[*class].name;
        let receiver = if method.modifiers.is_static {
            class_name.clone()
        } else {
            format!("$Context.bean{class}")
        };
        let call = format!("{receiver}.{}({})", method.name, arguments.join(", "));
        let receive =
            if call.contains("message") { "Message message = Message.$received();" } else { "" };
        let body = match &entry.kind {
            EntryKind::ExecuteLocal if entry.is_built_in() => {
                choices += &format!("case \"{}\" -> {call};", entry.class);
                String::new()
            }
            EntryKind::ExecuteLocal => {
                own_listener = Some(call);
                String::new()
            }
            EntryKind::CheckLocal => format!("{receive} return $Listeners.verdict({call});"),
            EntryKind::Guarantee => format!("return {call};"),
            EntryKind::Consume(_) if method.result.name.starts_with("Consume") => {
                format!("{receive} $Listeners.obey({call});")
            }
            _ => match method.parameters.iter().find(|each| is_acknowledgement(&each.ty)) {
                Some(Parameter { ty, .. }) => {
                    format!("{receive} var ack = new {}(); ack.$deliver(() -> {call});", ty.name)
                }
                None => format!("{receive} {call};"),
            },
        };
        methods += &format!("static void entry{index}() {{ {body} }}\n");
    }
    let execute =
        own_listener.unwrap_or_else(|| format!("switch ($Shop.listener()) {{ {choices} }}"));
    let source = format!(
        "class $Entries {{ {methods} static Object execute(Message message, Object argument) {{ return {execute}; }} }}"
    );
    syntax::parse_generated(&source, 0).remove(0)
}

fn is_acknowledgement(ty: &TypeName) -> bool {
    ty.is("Acknowledgment") || ty.is("Channel")
}

fn argument(parameter: &Parameter, position: usize, kind: &EntryKind) -> String {
    let ty = &parameter.ty;
    if *kind == EntryKind::ExecuteLocal && position > 0 {
        return "argument".to_owned();
    }
    if !matches!(kind, EntryKind::Consume(_) | EntryKind::ExecuteLocal | EntryKind::CheckLocal) {
        return match &*ty.name {
            "String" | "Long" => "$Shop.orderId()".to_owned(),
            "long" => "Long.parseLong($Shop.orderId())".to_owned(),
            _ => format!("({ty}) (Object) Order.$of($Shop.orderId(), \"unpaid\")"),
        };
    }
    if let Some(header) = parameter.annotations.iter().find(|each| each.name == "Header") {
        let is_key = header
            .get("value")
            .first()
            .and_then(Expression::last_name)
            .is_some_and(|name| name.contains("KEY"));
        return if is_key || ty.is("String") { "message.getKeys()" } else { "1L" }.to_owned();
    }
    match ty.arguments.first().filter(|_| ty.is("List")) {
        Some(element) => format!("List.of({})", message_as(element)),
        None if is_acknowledgement(ty) => "ack".to_owned(),
        None if ty.name.ends_with("Context") => "$OpenRecord.of(\"Context\")".to_owned(),
        None => message_as(ty),
    }
}

fn message_as(ty: &TypeName) -> String {
    match &*ty.name {
        "Message" | "MessageExt" | "MessageView" => "message".to_owned(),
        "ConsumerRecord" => "new ConsumerRecord(message)".to_owned(),
        "byte" => "message.getBody()".to_owned(),
        "String" => "message.$body()".to_owned(),
        "Long" => "message.$order()".to_owned(),
        "long" => "Long.parseLong(message.$order())".to_owned(),
        _ => format!("({}) message.$value()", ty.name),
    }
}
