//! Which classes are beans, and what goes into their fields.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use halfwheel_java::program::Kind;
use halfwheel_java::syntax::{
    self, CONSTRUCTOR, Class, ClassKind, Expression, ExpressionKind, Field, Node, Parameter,
    TypeName,
};
use halfwheel_java::{Line, Primitive};

use crate::application::{Application, placeholder};
use crate::entries::Found;
use crate::{MistakeKind, proxy};

/// The receiver of the calls that stand for settings which the code does not give, in `[calls]`.
pub const CONFIGURATION: &str = "Configuration";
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
    ("objectMapper", "ObjectMapper", &["JsonMapper"]),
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
    /// A constructor's parameter that is no bean, as Java source.
    Value(String),
}

impl Injection {
    fn source(&self) -> String {
        match self {
            Self::Bean(class) => format!("bean{class}"),
            Self::Provided(provided) => provided.source(),
            Self::Threads => "$Arguments.threads()".to_owned(),
            Self::Value(source) => source.clone(),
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
    let candidates =
        declared.into_iter().chain(declared.map_or(0..0, |_| 0..application.classes.len()));
    if let Some(class) = { candidates }.find(implements) {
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
    let mut values = Class::default();
    let mut wired = BTreeSet::new();
    let mut next = 0;
    while let Some(&bean) = beans.get(next) {
        next += 1;
        let [fields, proxies, objects, injections, callbacks] = &mut parts;
        let name = application.name_of(bean);
        let mut given = constructor_arguments(bean, application, &mut values);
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
        if let Some(outer) = application.enclosing(bean) {
            *objects += &format!("$Arguments.enclose(target{bean}, target{outer});");
            given.push(Injection::Bean(outer));
        }
        *objects += &format!("target{bean}.$construct({});", arguments.join(", "));
        for class in application.lineage(bean) {
            if wired.insert(class) {
                read_values(class, application, &mut context.settings);
            }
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
        retype_fields(class, application, wired.contains(&class));
    }
    let [fields, rest @ ..] = parts;
    let listener = "$Sender.listener = (message, argument) -> $Entries.execute(message, argument);";
    let source = format!(
        "class $Context {{ {fields} static void start() {{ {listener} {} }} }}",
        rest.concat()
    );
    let mut class = syntax::parse_generated(&source, 0).remove(0);
    class.methods.append(&mut values.methods);
    context.classes.push(class);
    context
}

/// One that starts a client is left out, since the scenario's clients are already running.
fn is_callback(method: &syntax::Method) -> bool {
    let mut starts = false;
    if let Some(body) = &method.body {
        body.visit(&mut |node| starts |= node.call().is_some_and(|(_, name, _)| name == "start"));
    }
    method.modifiers.has("PostConstruct") && method.parameters.is_empty() && !starts
}

/// `values` gets a method for each argument that is a setting.
fn constructor_arguments(
    bean: usize,
    application: &Application,
    values: &mut Class,
) -> Vec<Injection> {
    let constructors =
        application.classes[bean].methods.iter().filter(|method| method.name == CONSTRUCTOR);
    let Some(constructor) = constructors.max_by_key(|method| method.parameters.len()) else {
        return Vec::new();
    };
    let line = constructor.line.max(application.classes[bean].line);
    let argument = |Parameter { name, ty, annotations }: &Parameter| {
        if !is_value(ty) {
            return injection(name, ty, true, application).unwrap_or(Injection::Foreign);
        }
        let given = annotations.iter().find(|each| each.name == "Value");
        let text = given.and_then(|given| application.text_of(given.get("value").first()?));
        let (key, default) = text.as_deref().map_or((&**name, None), placeholder);
        let method = format!("value{}", values.methods.len());
        let body = syntax::StatementKind::Return(Some(setting(key, default, ty, line))).at(line);
        let mut made = syntax::Method::new(&method, Vec::new(), Some(body.into()), line);
        made.modifiers.is_static = true;
        values.methods.push(syntax::Method { result: ty.clone(), ..made });
        Injection::Value(format!("{method}()"))
    };
    constructor.parameters.iter().map(argument).collect()
}

fn is_value(ty: &TypeName) -> bool {
    Kind::named(&ty.name).is_some() || ["String", "Integer", "Long", "Boolean"].contains(&&*ty.name)
}

/// Text with no default is its own key. Anything else with none needs a reading.
fn setting(key: &str, default: Option<&str>, ty: &TypeName, line: Line) -> Expression {
    match default {
        _ if ty.is("String") => Expression::string(default.unwrap_or(key), line),
        Some(text) if let Ok(flag) = text.parse() => {
            ExpressionKind::Primitive(Primitive::Boolean(flag)).at(line)
        }
        Some(text) if let Ok(number) = text.parse() => {
            ExpressionKind::Primitive(Primitive::Long(number)).at(line)
        }
        _ => Expression::name(CONFIGURATION, line).call(key, Vec::new()),
    }
}

/// The fields that a class gives values of its own making, in code that runs when its bean is made.
fn made_fields(class: &Class) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let methods =
        class.methods.iter().filter(|method| method.name == CONSTRUCTOR || is_callback(method));
    for body in methods.flat_map(|method| &method.body) {
        body.visit(&mut |node| {
            if let Node::Expression(Expression {
                kind: ExpressionKind::Assign { target, value, .. },
                ..
            }) = node
                && !matches!(value.kind, ExpressionKind::Name(_))
            {
                names.extend(target.last_name());
            }
        });
    }
    names
}

fn injection_of(field: &Field, application: &Application) -> Option<Injection> {
    let is_marked = INJECTING.iter().any(|name| field.modifiers.has(name))
        || field.modifiers.is_final && field.ty.arguments.is_empty();
    let is_open = !field.modifiers.is_static && field.value.is_none() && field.ty.dimensions == 0;
    if !is_open || is_value(&field.ty) {
        return None;
    }
    injection(&field.name, &field.ty, is_marked, application)
}

fn injected_fields(class: usize, application: &Application) -> Vec<(String, Injection)> {
    let made = made_fields(&application.classes[class]);
    let fields =
        application.classes[class].fields.iter().filter(|field| !made.contains(&*field.name));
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
            Injection::Foreign | Injection::Bean(_) | Injection::Value(_) => continue,
        };
        let fields = &mut application.classes[class].fields;
        if let Some(field) = fields.iter_mut().find(|field| field.name == name) {
            field.ty = TypeName { name: ty.to_owned(), qualifier: None, ..field.ty.clone() };
        }
    }
}

/// A `@Value` is a setting of the scenario, or else of the application.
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
        if !is_value(&field.ty) {
            application.report(MistakeKind::NoValue(key.to_owned()), field.line);
            continue;
        }
        field.modifiers.annotations.clear();
        field.value = Some(setting(key, default, &field.ty, field.line));
        application.classes[class].add_field(field);
    }
}
