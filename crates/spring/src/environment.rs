//! What the names and the calls mean that the code does not declare.

use halfwheel_java::Line;
use halfwheel_java::compiler::{self, Call, RECEIVER};
use halfwheel_java::syntax::{ClassKind, Expression, ExpressionKind, TypeName, capitalized};

use crate::application::Application;
use crate::beans::{CONFIGURATION, Context, Provided};
use crate::branches::{self, is_constant};
use crate::calls::Calls;
use crate::readings::{self, NOTHING, RETURNS};
use crate::usage::SeenCall;
use crate::words::Words;
use crate::{MistakeKind, built_in, proposals, stand_in};

/// The last words of the properties that code branches on.
const DECIDING: &str = "type status state result code action kind op operation flag";

pub struct Environment<'a, 'c> {
    pub application: &'a Application,
    pub context: &'a Context,
    pub calls: &'a mut Calls<'c>,
}

impl Environment<'_, '_> {
    /// Whether the reader declares a class of this name that can be made field by field.
    fn is_own_class(&self, name: &str) -> bool {
        let class = self.application.position(name).map(|class| &self.application.classes[class]);
        class.is_some_and(|class| matches!(class.kind, ClassKind::Class | ClassKind::Record))
    }

    fn typed(&self, value: Expression, call: &Call) -> Expression {
        stand_in::typed(value, call, self.is_own_class(stand_in::wanted(call)))
    }

    /// A call that reads a property of what may be a message's payload.
    fn property(&mut self, call: &Call) -> Option<Expression> {
        let (name, property) = branches::property_read(call.receiver, call.method, call.arguments)?;
        let is_by_name = !call.arguments.is_empty();
        let compared = self.calls.branches.constants.get(&name).cloned();
        let is_component = call.is_open
            && !call.is_defined
            && (compared.is_some() || stand_in::is_component(call.method));
        if !call.has_object
            || !call.is_defined && !is_component
            || call.class.ends_with("Operations")
        {
            return None;
        }
        // Where the class is not known, the method may be a library's.
        let is_data = call.is_open && !call.class.is_empty() || self.is_own_class(call.class);
        let is_deciding = (call.is_open || is_by_name) && Words::of(&property).ends_with(DECIDING);
        if let Some(compared) = compared.filter(|_| is_data || is_deciding) {
            let proposal = proposals::of_property(&compared, self.calls.follows_status);
            let reading = self.calls.read(&name, call.line, Some(proposal));
            if let Some(text) = reading.strip_prefix(RETURNS) {
                return Some(stand_in::of_constant(text, &compared, call));
            } else if reading != NOTHING {
                self.calls.refuse(&name, &reading, call.line);
            }
        }
        let is_getter =
            call.is_open && call.method.starts_with("get") || call.method == "getPayload";
        let is_typed = !matches!(call.wanted, "" | "Object") && call.class != "JsonNode";
        let getter = match () {
            () if is_component => format!("get{}", capitalized(call.method)),
            () if is_typed && (is_getter || is_by_name) => call.method.to_owned(),
            () => return None,
        };
        Some(self.typed(stand_in::of_property(&getter, &property, call), call))
    }

    fn foreign(&mut self, call: &Call) -> Expression {
        let is_lambda = |each: &Expression| matches!(each.kind, ExpressionKind::Lambda { .. });
        // No reading says when a lambda would run. A listener's has become an entry point.
        if call.arguments.iter().any(is_lambda) && !call.method.ends_with("Listener") {
            self.calls.mistakes.push(MistakeKind::TakesLambda(call.name.to_owned()).at(call.line));
            return stand_in::of_reading(NOTHING, call).expect("it is a reading");
        }
        let setting = call.name.strip_prefix(CONFIGURATION).filter(|rest| rest.starts_with('.'));
        let proposal = setting.map(|name| proposals::of_setting(name, call.wanted));
        let reading = self.calls.read(call.name, call.line, proposal);
        if call.class == "$Foreign" || call.class.ends_with("Mapper") || call.class == "$Table" {
            self.calls.on_beans.insert(call.name.to_owned());
        }
        if let Some(text) = reading.strip_prefix(RETURNS) {
            return stand_in::of_constant(text, &[], call);
        }
        self.calls.seen.extend(SeenCall::made_by(&reading, call.line));
        let value = stand_in::of_reading(&reading, call).or_else(|| {
            self.calls.refuse(call.name, &reading, call.line);
            stand_in::of_reading(readings::NOTHING, call)
        });
        self.typed(value.expect("`nothing` is a reading"), call)
    }
}

impl compiler::Environment for Environment<'_, '_> {
    /// A constant that is not declared is the text of its own name.
    fn value_of(&mut self, name: &str, line: Line) -> Option<Expression> {
        let mut settings = self.context.settings.iter();
        if let Some(setting) =
            settings.find(|setting| setting.field == name && setting.lines.contains(&line))
        {
            let value = Expression::name("$Settings", line).call(&setting.method(), Vec::new());
            return Some(if setting.is_duration {
                Expression::name("Duration", line).call("ofMillis", vec![value])
            } else {
                value
            });
        }
        if let Some(Provided { class, table }) = Provided::by_name(name.trim_start_matches('$')) {
            let arguments = table.iter().map(|table| Expression::string(table, line)).collect();
            return Some(
                ExpressionKind::New { ty: TypeName::plain(class), arguments, body: None }.at(line),
            );
        }
        let last = name.rsplit('.').next().filter(|last| is_constant(last))?;
        Some(Expression::string(last, line))
    }

    fn is_data_class(&mut self, name: &str) -> bool {
        let kinds =
            "map set list queue deque stack lock latch barrier semaphore timer executor pool local";
        !Words::of(name).ends_with(kinds)
    }

    fn replace(&mut self, call: &Call) -> Option<Expression> {
        let receiver = call.receiver.and_then(Expression::last_name).unwrap_or_default();
        let is_readers =
            !receiver.starts_with('$') && call.line > 0 && !built_in::has_line(call.line);
        if is_readers {
            let is_given = self.calls.given(call.name).is_some()
                && !self.calls.branches.constants.contains_key(call.name);
            // `Status.PAID.getCode()` of an enum that is not declared.
            let is_of_constant = call.class == "String" && is_constant(receiver);
            if !is_given && !call.is_defined && is_of_constant && call.arguments.is_empty() {
                return Some(Expression::name(RECEIVER, call.line));
            }
            let property = if is_given { None } else { self.property(call) };
            if property.is_none() && (is_given || !call.is_defined) {
                return Some(self.foreign(call));
            }
            if property.is_some() {
                return property;
            }
        }
        self.calls.seen.push(SeenCall {
            line: call.line,
            class: call.class.to_owned(),
            receiver: receiver.trim_start_matches('$').to_owned(),
            method: call.method.to_owned(),
            is_read_in: !is_readers,
        });
        let simpler =
            || stand_in::of_template(call).or_else(|| stand_in::with_class_literals(call));
        call.is_defined.then(simpler).flatten()
    }
}
