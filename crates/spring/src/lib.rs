//! Does for the shop's Java what Spring and the clients' jars would: it finds the beans and their
//! entry points, injects them, wraps them in proxies, and compiles them with the built-in code.

mod application;
mod beans;
pub mod built_in;
mod entries;
mod environment;
mod mistake_text;
mod proxy;
pub mod readings;
mod unit;
mod usage;

use halfwheel_java::compiler::{Sources, standard_library};
use halfwheel_java::syntax;
pub use unit::*;

use crate::application::Application;
use crate::environment::Environment;

const LIBRARY: [&str; 9] = [
    include_str!("../library/Shop.java"),
    include_str!("../library/Transactions.java"),
    include_str!("../library/Mappers.java"),
    include_str!("../library/Redis.java"),
    include_str!("../library/Messages.java"),
    include_str!("../library/Producers.java"),
    include_str!("../library/Json.java"),
    include_str!("../library/Readings.java"),
    include_str!("../library/Exceptions.java"),
];

/// The exceptions that the host may throw.
const THROWN: &[&str] = &[
    "RuntimeException",
    "IllegalStateException",
    "OrderDeclinedException",
    "SoldOutException",
    "DataIntegrityViolationException",
    "DataAccessResourceFailureException",
    "CannotAcquireLockException",
    "DeadlockLoserDataAccessException",
    "UncategorizedSQLException",
    "RedisConnectionFailureException",
    "RedisSystemException",
    "MessagingException",
];

/// Compiles a reader's code, which may be empty, with its `[calls]`.
pub fn compile(source: &str, calls: &[(String, String)]) -> Compilation {
    let own = match syntax::parse(source) {
        Ok(own) => own,
        Err(problem) => {
            return Compilation { foreign_calls: Vec::new(), unit: Err(vec![problem.into()]) };
        }
    };
    let mut application = Application::new(own);
    let mut entries = entries::find(&mut application);
    let context = beans::wire(&mut application, &entries);
    let mut library = standard_library();
    library.extend(LIBRARY.iter().flat_map(|source| syntax::parse_generated(source, 0)));
    library.push(context.settings_class());

    let mut own = application.classes.clone();
    own.extend(context.classes.iter().cloned());
    own.push(entries::glue(&entries, &application));
    let mut roots = vec![
        ("$Context".to_owned(), "start".to_owned()),
        ("$Tasks".to_owned(), "runNext".to_owned()),
    ];
    roots.extend((0..entries.len()).map(|index| ("$Entries".to_owned(), format!("entry{index}"))));
    let mut environment = Environment::new(&context, calls);
    let sources = Sources { library, own, roots, thrown: THROWN };
    let program = halfwheel_java::compiler::compile(sources, &mut environment);

    environment.read_annotations(&application, &entries);
    usage::assign(&mut entries, &application, &environment.calls);
    let mut mistakes = application.mistakes;
    mistakes.append(&mut environment.mistakes);
    mistakes.extend(usage::check(&entries));
    let program =
        program.map_err(|problems| mistakes.extend(problems.into_iter().map(Mistake::from)));
    mistakes.sort_by_key(|mistake| mistake.line);
    mistakes.dedup();
    let unit = program.ok().filter(|_| mistakes.is_empty()).map(|program| {
        let root = |class, method: &str| program.find(class, method).expect("it was a root");
        let numbered = entries.into_iter().enumerate();
        Unit {
            entries: numbered
                .map(|(index, found)| Entry {
                    function: root("$Entries", &format!("entry{index}")),
                    ..found.entry
                })
                .collect(),
            start: root("$Context", "start"),
            task: root("$Tasks", "runNext"),
            usage: usage::of_lines(&environment.calls, |line| !built_in::has_line(line)),
            program,
        }
    });
    Compilation { foreign_calls: environment.foreign_calls, unit: unit.ok_or(mistakes) }
}
