//! Which classes are beans, and what goes into their fields.

use std::ops::RangeInclusive;

use halfwheel_java::Line;
use halfwheel_java::program::Kind;
use halfwheel_java::syntax::{
    self, CONSTRUCTOR, Class, ClassKind, ExpressionKind, Field, TypeName,
};

use crate::application::{Application, placeholder};
use crate::entries::Found;
use crate::{MistakeKind, proxy};

const INJECTING: [&str; 6] =
    ["Autowired", "Resource", "Inject", "Reference", "DubboReference", "Qualifier"];
const STEREOTYPES: [&str; 6] =
    ["Service", "Component", "Repository", "Controller", "RestController", "Configuration"];
/// The tables of a scenario whose keys a `@Value` can name.
const SETTINGS: [&str; 5] = ["stock.", "orders.", "outbox.", "timeouts.", "spring.application."];

/// The library's beans, each by a name that it goes by, with its class and the types that ask for it.
const PROVIDED: [(&str, &str, &[&str]); 20] = [
    ("orderMapper", "$OrderMapper", &["OrderMapper"]),
    ("stockMapper", "$StockMapper", &["StockMapper"]),
    ("stringRedisTemplate", "StringRedisTemplate", &[]),
    ("redisTemplate", "RedisTemplate", &[]),
    ("redissonClient", "RedissonClient", &["Redisson"]),
    ("rocketMQTemplate", "RocketMQTemplate", &[]),
    ("producer", "TransactionMQProducer", &["DefaultMQProducer", "MQProducer"]),
    ("kafkaTemplate", "KafkaTemplate", &[]),
    ("rabbitTemplate", "RabbitTemplate", &["AmqpTemplate"]),
    ("transactionTemplate", "TransactionTemplate", &[]),
    ("objectMapper", "ObjectMapper", &[]),
    ("gson", "Gson", &[]),
    ("log", "Logger", &[]),
    ("logger", "Logger", &[]),
    ("LOGGER", "Logger", &[]),
    ("messageSender", "$MessageSender", &[]),
    ("producerPool", "$ProducerPool", &[]),
    ("outboxRepository", "$OutboxRepository", &[]),
    ("releaseRepository", "$ReleaseRepository", &[]),
    ("stockClient", "$StockClient", &[]),
];

/// A bean of the library: its class, and the name of its table if it is a mapper of one.
#[derive(Clone)]
pub struct Provided {
    pub class: &'static str,
    pub table: Option<String>,
}

impl Provided {
    pub fn by_name(name: &str) -> Option<Self> {
        let known = PROVIDED.iter().find(|(known, ..)| *known == name);
        let known = known.map(|(_, class, _)| Self { class, table: None });
        known.or_else(|| Some(Self { class: "$Table", table: Some(table_of(name)?) }))
    }

    fn by_type(name: &str) -> Option<Self> {
        let known =
            PROVIDED.iter().find(|(_, class, others)| *class == name || others.contains(&name));
        known.map(|(_, class, _)| Self { class, table: None })
    }

    fn source(&self) -> String {
        let table = self.table.as_ref().map(|table| format!("\"{table}\""));
        format!("new {}({})", self.class, table.unwrap_or_default())
    }
}

/// `consume_record` for `consumeRecordMapper`.
pub fn table_of(bean: &str) -> Option<String> {
    let stem = bean.strip_suffix("Mapper").filter(|stem| stem.starts_with(char::is_lowercase))?;
    let mut table = String::new();
    for letter in stem.chars().filter(|letter| letter.is_alphanumeric()).take(64) {
        table.extend(letter.is_uppercase().then_some('_'));
        table.extend(letter.to_lowercase());
    }
    Some(table)
}

/// A field that reads a setting of the scenario each time, since each service has its own.
pub struct Setting {
    pub field: String,
    pub key: String,
    pub is_duration: bool,
    pub lines: RangeInclusive<Line>,
}

impl Setting {
    pub fn method(&self) -> String {
        self.key.replace('.', "$")
    }
}

pub struct Context {
    /// `$Context`, which makes the beans, and their proxies.
    pub classes: Vec<Class>,
    pub settings: Vec<Setting>,
}

impl Context {
    pub fn settings_class(&self) -> Class {
        let mut methods: Vec<String> = self.settings.iter().map(Setting::method).collect();
        methods.sort();
        methods.dedup();
        let methods: String =
            methods.iter().map(|name| format!("static native <T> T {name}();")).collect();
        syntax::parse_generated(&format!("class $Settings {{ {methods} }}"), 0).remove(0)
    }
}

enum Injection {
    Bean(usize),
    Provided(Provided),
    Threads,
    Foreign,
}

impl Injection {
    fn source(&self) -> String {
        match self {
            Self::Bean(class) => format!("bean{class}"),
            Self::Provided(provided) => provided.source(),
            Self::Threads => "Executors.newCachedThreadPool()".to_owned(),
            Self::Foreign => "new $Foreign()".to_owned(),
        }
    }
}

/// What a field or a constructor's parameter is given. A class of the reader's wins over the library.
fn injection(
    name: &str,
    ty: &TypeName,
    is_marked: bool,
    application: &Application,
) -> Option<Injection> {
    let declared = application.position(&ty.name);
    let implements = |class: &usize| {
        application.classes[*class].kind == ClassKind::Class
            && declared.is_some_and(|declared| application.lineage(*class).contains(&declared))
    };
    let is_service = [
        "Service",
        "Dao",
        "DAO",
        "Repository",
        "Client",
        "Mapper",
        "Manager",
        "Template",
        "Producer",
    ];
    let is_wanted = is_marked || is_service.iter().any(|ending| ty.name.ends_with(ending));
    if let Some(class) = (0..application.classes.len()).find(implements) {
        let is_component =
            STEREOTYPES.iter().any(|name| application.classes[class].modifiers.has(name));
        return (is_wanted || is_component).then_some(Injection::Bean(class));
    }
    let holds_text =
        ty.is("RedisTemplate") && ty.arguments.get(1).is_some_and(|value| value.is("String"));
    let by_type = Provided::by_type(if holds_text { "StringRedisTemplate" } else { &ty.name });
    let by_name = Provided::by_name(name)
        .filter(|provided| provided.class.ends_with("Mapper") || provided.table.is_some());
    if let Some(provided) = by_type.or(by_name) {
        return Some(Injection::Provided(provided));
    }
    if ty.name.ends_with("Executor") || ty.is("ExecutorService") {
        return Some(Injection::Threads);
    }
    is_wanted.then_some(Injection::Foreign)
}

/// Gives the beans' fields the types of what is injected, and writes the code that injects them.
pub fn wire(application: &mut Application, entries: &[Found]) -> Context {
    let mut context = Context { classes: Vec::new(), settings: Vec::new() };
    let mut beans: Vec<usize> = entries.iter().map(|entry| entry.class).collect();
    beans.dedup();
    let mut parts = [const { String::new() }; 5];
    let mut next = 0;
    while let Some(&bean) = beans.get(next) {
        next += 1;
        let [fields, proxies, objects, injections, callbacks] = &mut parts;
        let name = application.classes[bean].name.clone();
        let mut given = constructor_arguments(bean, application);
        let arguments: Vec<String> = given.iter().map(Injection::source).collect();
        *fields += &format!("static {name} bean{bean}; static {name} target{bean};");
        // Every bean is allocated before any constructor runs, so beans may need each other.
        *proxies += &format!(
            "target{bean} = $Native.allocate({name}.class.$id); bean{bean} = target{bean};"
        );
        if let Some(proxy) = proxy::of(bean, application) {
            *proxies += &format!(
                "{{ {0} proxy = $Native.allocate({0}.class.$id); proxy.$target = target{bean}; bean{bean} = proxy; }}",
                proxy.name
            );
            context.classes.push(proxy);
        }
        *objects += &format!("target{bean}.$construct({});", arguments.join(", "));
        for class in application.lineage(bean) {
            read_values(class, application, &mut context.settings);
            for (field, injection) in injected_fields(class, application) {
                *injections += &format!("target{bean}.{field} = {};", injection.source());
                given.push(injection);
            }
        }
        for method in application.methods_of(bean).into_iter().filter(|method| is_callback(method))
        {
            *callbacks += &format!("target{bean}.{}();", method.name);
        }
        for injection in given {
            if let Injection::Bean(class) = injection
                && !beans.contains(&class)
            {
                beans.push(class);
            }
        }
    }
    for class in 0..application.classes.len() {
        retype_fields(
            class,
            application,
            beans.iter().any(|bean| application.lineage(*bean).contains(&class)),
        );
    }
    let [fields, rest @ ..] = parts;
    let listener = "$Sender.listener = (message, argument) -> $Entries.execute(message, argument);";
    let source = format!(
        "class $Context {{ {fields} static void start() {{ {listener} {} }} }}",
        rest.concat()
    );
    context.classes.extend(syntax::parse_generated(&source, 0));
    context
}

/// One that starts a client is left out, since the scenario's clients are already running.
fn is_callback(method: &syntax::Method) -> bool {
    let mut starts = false;
    if let Some(body) = &method.body {
        body.visit(&mut |expression| {
            starts |=
                matches!(&expression.kind, ExpressionKind::Call { name, .. } if name == "start");
        });
    }
    method.modifiers.has("PostConstruct") && method.parameters.is_empty() && !starts
}

fn constructor_arguments(bean: usize, application: &Application) -> Vec<Injection> {
    let constructors =
        application.classes[bean].methods.iter().filter(|method| method.name == CONSTRUCTOR);
    let parameters =
        constructors.map(|method| &method.parameters).max_by_key(|parameters| parameters.len());
    let each = parameters
        .into_iter()
        .flatten()
        .map(|each| injection(&each.name, &each.ty, true, application));
    each.map(|injection| injection.unwrap_or(Injection::Foreign)).collect()
}

fn injection_of(field: &Field, application: &Application) -> Option<Injection> {
    let is_marked =
        field.modifiers.is_final || INJECTING.iter().any(|name| field.modifiers.has(name));
    let is_open = !field.modifiers.is_static && field.value.is_none() && field.ty.dimensions == 0;
    let is_value = Kind::named(&field.ty.name).is_some()
        || !field.ty.arguments.is_empty() && !field.ty.name.ends_with("Template")
        || field.ty.is("String");
    injection(&field.name, &field.ty, is_marked && !is_value, application).filter(|_| is_open)
}

fn injected_fields(class: usize, application: &Application) -> Vec<(String, Injection)> {
    let fields = application.classes[class].fields.iter();
    fields
        .filter_map(|field| Some((field.name.clone(), injection_of(field, application)?)))
        .collect()
}

fn retype_fields(class: usize, application: &mut Application, is_bean: bool) {
    for (name, injection) in injected_fields(class, application) {
        let ty = match injection {
            Injection::Provided(provided) => provided.class,
            Injection::Threads => "ExecutorService",
            Injection::Foreign if is_bean => "$Foreign",
            Injection::Foreign | Injection::Bean(_) => continue,
        };
        let fields = &mut application.classes[class].fields;
        if let Some(field) = fields.iter_mut().find(|field| field.name == name) {
            field.ty = TypeName { name: ty.to_owned(), qualifier: None, ..field.ty.clone() };
        }
    }
}

/// A `@Value` is a setting of the scenario, or has its default. Text with neither is its own key.
fn read_values(class: usize, application: &mut Application, settings: &mut Vec<Setting>) {
    let declared = &application.classes[class];
    let last_line =
        declared.methods.iter().map(|method| method.last_line).max().unwrap_or_default();
    let lines = declared.line..=last_line;
    for mut field in declared.fields.clone() {
        let value =
            field.modifiers.annotation("Value").and_then(|value| value.get("value").first());
        let Some(text) = value.and_then(|value| application.text_of(value)) else { continue };
        let (key, default) = placeholder(&text);
        let is_plain = key.chars().all(|each| each.is_ascii_lowercase() || "._".contains(each));
        application.classes[class].fields.retain(|known| known.name != field.name);
        if default.is_none() && is_plain && SETTINGS.iter().any(|table| key.starts_with(table)) {
            let is_duration = field.ty.is("Duration");
            settings.push(Setting {
                field: field.name,
                key: key.to_owned(),
                is_duration,
                lines: lines.clone(),
            });
            continue;
        }
        let literal = match default {
            _ if field.ty.is("String") => {
                Some(ExpressionKind::String(default.unwrap_or(key).to_owned()))
            }
            Some(flag @ ("true" | "false")) => {
                Some(ExpressionKind::Primitive(halfwheel_java::Primitive::Boolean(flag == "true")))
            }
            _ if field.ty.is("Duration") => None,
            _ => default
                .and_then(|number| number.parse().ok())
                .map(|number| ExpressionKind::Primitive(halfwheel_java::Primitive::Long(number))),
        };
        if literal.is_none() {
            application.report(MistakeKind::NoValue(key.to_owned()), field.line);
        }
        field.modifiers.annotations.clear();
        field.value = literal.map(|literal| literal.at(field.line));
        application.classes[class].add_field(field);
    }
}
