//! The code that calls each entry point with the arguments that it takes. It names no class of the
//! library that the reader might declare too.

use halfwheel_java::syntax::{self, Class, Expression, Parameter, TypeName};

use crate::application::Application;
use crate::entries::Found;
use crate::words::Words;
use crate::{Entry, EntryKind};

/// The class `$Entries`, with a method that has no parameters for each entry point.
pub fn class(found: &[Found], application: &Application) -> Class {
    let mut methods = String::new();
    let mut choices = String::new();
    let mut own_listener = None;
    for (index, Found { class, method, entry }) in found.iter().enumerate() {
        let arguments: Vec<String> = method
            .parameters
            .iter()
            .enumerate()
            .map(|(position, each)| argument(each, position, entry))
            .collect();
        let receiver = if method.modifiers.is_static {
            application.name_of(*class)
        } else {
            format!("$Context.bean{class}")
        };
        let call = format!("{receiver}.{}({})", method.name, arguments.join(", "));
        let receive = match (call.contains("message"), entry.is_built_in()) {
            (false, _) => "",
            (true, true) => "var message = $Arguments.message();",
            (true, false) => "var message = $Arguments.message(); message.$asSent();",
        };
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
            EntryKind::Consume(_)
                if method.result.name.starts_with("Consume") || method.result.is("Action") =>
            {
                format!("{receive} $Listeners.obey({call});")
            }
            _ => match method.parameters.iter().find(|each| is_acknowledgement(&each.ty)) {
                // Without an acknowledgement of the listener's, the container must be giving them.
                Some(Parameter { ty, .. }) if ty.is("Channel") && !acknowledges(application) => {
                    format!("{receive} var ack = new Channel(); {call};")
                }
                Some(Parameter { ty, .. }) => {
                    format!("{receive} var ack = new {}(); ack.$deliver(() -> {call});", ty.name)
                }
                None => format!("{receive} {call};"),
            },
        };
        methods += &format!("static void entry{index}() {{ {body} }}\n");
    }
    let as_sent = if own_listener.is_some() { ".$asSent()" } else { "" };
    let execute =
        own_listener.unwrap_or_else(|| format!("switch ($Shop.listener()) {{ {choices} }}"));
    let source = format!(
        "class $Entries {{ {methods} static Object execute(Object sent, Object argument) {{ var message = $Arguments.sent(sent){as_sent}; return {execute}; }} }}"
    );
    syntax::parse_generated(&source, 0).remove(0)
}

fn acknowledges(application: &Application) -> bool {
    let mut found = false;
    application.visit(&mut |node| {
        found |= node.call().is_some_and(|(_, name, _)| name.starts_with("basic"))
    });
    found
}

fn is_acknowledgement(ty: &TypeName) -> bool {
    ty.is("Acknowledgment") || ty.is("Channel")
}

fn argument(parameter: &Parameter, position: usize, entry: &Entry) -> String {
    let (ty, kind) = (&parameter.ty, &entry.kind);
    if *kind == EntryKind::ExecuteLocal && position > 0 {
        return "argument".to_owned();
    }
    if !matches!(kind, EntryKind::Consume(_) | EntryKind::ExecuteLocal | EntryKind::CheckLocal) {
        return match &*ty.name {
            "String" => "$Shop.orderId()".to_owned(),
            _ if entry.is_built_in() => "$Arguments.order()".to_owned(),
            _ => converted("$Arguments.order()", ty),
        };
    }
    if let Some(header) = parameter.annotations.iter().find(|each| each.name == "Header") {
        let named = header.get("value").iter().chain(header.get("name")).next();
        let named =
            named.and_then(|name| name.last_name().map(str::to_owned).or_else(|| text(name)));
        let values = [
            ("topic", "message.getTopic()"),
            ("partition", "0"),
            ("attempt* retry count", "1"),
            ("offset", "message.getQueueOffset()"),
            ("tag", "message.getDeliveryTag()"),
            ("redelivered", "message.getRedelivered()"),
            ("key keys", "message.getKeys()"),
            ("message", "message.getMsgId()"),
        ];
        let value = Words::of(&named.unwrap_or(parameter.name.clone())).choose(&values);
        return converted(value.unwrap_or("message.getKeys()"), ty);
    }
    match ty.arguments.first().filter(|_| ty.is("List")) {
        Some(element) => format!("$Arguments.list({})", message_as(element)),
        None if is_acknowledgement(ty) => "ack".to_owned(),
        None if ty.name.ends_with("Context") => "$OpenRecord.of(\"Context\")".to_owned(),
        None if entry.is_built_in() && ty.is("Order") => "message.$value()".to_owned(),
        None => message_as(ty),
    }
}

fn text(value: &Expression) -> Option<String> {
    if let syntax::ExpressionKind::String(text) = &value.kind { Some(text.clone()) } else { None }
}

fn converted(value: &str, ty: &TypeName) -> String {
    format!("({0}) $Properties.fit({value}, \"{0}\")", ty.name)
}

fn message_as(ty: &TypeName) -> String {
    match &*ty.name {
        "Message" | "MessageExt" => "message".to_owned(),
        "MessageView" => "new MessageView(message)".to_owned(),
        "ConsumerRecord" => {
            let value = ty.arguments.get(1).filter(|value| !value.is("Object"));
            let value = value.map_or("message.$body()".to_owned(), message_as);
            format!("new ConsumerRecord(message, {value})")
        }
        "byte" => "message.getBody()".to_owned(),
        "String" => "message.$body()".to_owned(),
        _ => converted("message.$value()", ty),
    }
}
