//! What the names and the calls mean that the code does not declare.

use halfwheel_java::Line;
use halfwheel_java::compiler::{self, Call};
use halfwheel_java::syntax::{Expression, ExpressionKind, TypeName};

use crate::application::Application;
use crate::beans::{Context, Provided};
use crate::entries::Found;
use crate::usage::SeenCall;
use crate::{ForeignCall, Mistake, MistakeKind, readings};

/// The annotations that are obeyed, or that change nothing about a call. Any other may be an aspect.
const KNOWN_ANNOTATIONS: &str = "Override Transactional Async Scheduled Guarantee PostConstruct SneakyThrows \
    SuppressWarnings Deprecated KafkaListener KafkaHandler RabbitListener RabbitHandler Nullable NonNull Autowired \
    PostMapping GetMapping RequestMapping";

pub struct Environment<'a> {
    context: &'a Context,
    readings: &'a [(String, String)],
    pub calls: Vec<SeenCall>,
    pub foreign_calls: Vec<ForeignCall>,
    pub mistakes: Vec<Mistake>,
}

impl<'a> Environment<'a> {
    pub fn new(context: &'a Context, readings: &'a [(String, String)]) -> Self {
        Self {
            context,
            readings,
            calls: Vec::new(),
            foreign_calls: Vec::new(),
            mistakes: Vec::new(),
        }
    }

    fn given(&self, call: &str) -> Option<&'a str> {
        self.readings.iter().find(|(name, _)| name == call).map(|(_, reading)| &**reading)
    }

    /// Without a reading the proposal is used and reported, so that one pass finds every such call.
    fn read(&mut self, name: &str, line: Line) -> String {
        let given = self.given(name);
        let reading = given.map_or_else(|| readings::propose(name), str::to_owned);
        if self.foreign_calls.iter().all(|known| known.name != name) {
            let call = ForeignCall {
                name: name.to_owned(),
                line,
                reading: reading.clone(),
                is_proposal: given.is_none(),
            };
            let place = self.foreign_calls.partition_point(|known| known.line <= line);
            self.foreign_calls.insert(place, call);
            if given.is_none() {
                self.mistakes.push(
                    MistakeKind::Unread { call: name.to_owned(), proposal: reading.clone() }
                        .at(line),
                );
            }
        }
        reading
    }

    /// An annotation that is not known must be read as `nothing`, if its method may run.
    pub fn read_annotations(&mut self, application: &Application, entries: &[Found]) {
        for method in application.own_classes().flat_map(|class| &class.methods) {
            let may_run = entries.iter().any(|entry| entry.method.line == method.line)
                || self.calls.iter().any(|call| call.method == method.name);
            let annotations = method.modifiers.annotations.iter();
            for annotation in annotations.filter(|each| {
                may_run && !KNOWN_ANNOTATIONS.split(' ').any(|name| name == each.name)
            }) {
                let call = format!("@{}", annotation.name);
                let reading = self.read(&call, annotation.line);
                if reading != readings::NOTHING {
                    self.mistakes
                        .push(MistakeKind::BadReading { call, reading }.at(annotation.line));
                }
            }
        }
    }
}

fn is_constant(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// The line on which the lambda or the anonymous class that is a call's last argument ends.
fn closing_line(arguments: &[Expression]) -> Option<Line> {
    match &arguments.last()?.kind {
        ExpressionKind::Lambda { last_line, .. } => Some(*last_line),
        ExpressionKind::New { body: Some(body), .. } => Some(body.methods.last()?.last_line),
        _ => None,
    }
}

impl compiler::Environment for Environment<'_> {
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
        !["Map", "Set", "Lock", "Latch", "Semaphore", "Timer", "ThreadLocal"]
            .iter()
            .any(|kind| name.ends_with(kind))
    }

    fn replace(&mut self, call: &Call) -> Option<Expression> {
        let receiver = call.receiver.and_then(Expression::last_name).unwrap_or_default();
        let is_read = !call.is_defined || self.given(call.name).is_some();
        if !is_read || receiver.starts_with('$') {
            let (class, method) = (call.class.to_owned(), call.method.to_owned());
            self.calls.push(SeenCall {
                line: call.line,
                class,
                receiver: receiver.trim_start_matches('$').to_owned(),
                method,
            });
            let line = closing_line(call.arguments).filter(|_| {
                call.class == "TransactionTemplate" && call.method.starts_with("execute")
            })?;
            return Some(Expression {
                line,
                ..call.receiver?.clone().call("$execute", call.arguments.to_vec())
            });
        }
        // `Status.PAID.getCode()` of an enum that is not declared.
        if call.class == "String" && is_constant(receiver) && call.arguments.is_empty() {
            return call.receiver.cloned();
        }
        let reading = self.read(call.name, call.line);
        if let Some(bean) = readings::table_bean(&reading) {
            let method = reading[bean.len() + 1..].to_owned();
            self.calls.push(SeenCall {
                line: call.line,
                class: "$Table".to_owned(),
                receiver: bean.to_owned(),
                method,
            });
        }
        readings::stand_in(&reading, call).or_else(|| {
            self.mistakes.push(
                MistakeKind::BadReading { call: call.name.to_owned(), reading }.at(call.line),
            );
            readings::stand_in(readings::NOTHING, call)
        })
    }
}
