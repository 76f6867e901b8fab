//! Does for the shop's Java what Spring and the clients' jars would: it finds the beans and their
//! entry points, injects them, wraps them in proxies, and compiles them with the built-in code.

mod application;
mod beans;
mod branches;
pub mod built_in;
mod calls;
mod entries;
mod environment;
mod glue;
mod mistake_text;
mod proposals;
mod proxy;
mod purpose;
pub mod readings;
mod stand_in;
mod unit;
mod usage;
mod words;

use halfwheel_java::compiler::{Sources, standard_library};
use halfwheel_java::syntax;
pub use unit::*;

use crate::application::Application;
use crate::calls::Calls;
use crate::environment::Environment;

const LIBRARY: [&str; 11] = [
    include_str!("../library/Shop.java"),
    include_str!("../library/Orders.java"),
    include_str!("../library/Helpers.java"),
    include_str!("../library/Transactions.java"),
    include_str!("../library/Mappers.java"),
    include_str!("../library/Redis.java"),
    include_str!("../library/Messages.java"),
    include_str!("../library/Producers.java"),
    include_str!("../library/Json.java"),
    include_str!("../library/Readings.java"),
    include_str!("../library/Exceptions.java"),
];

thread_local! {
    static PARSED_LIBRARY: Vec<syntax::Class> =
        LIBRARY.iter().flat_map(|source| syntax::parse_generated(source, 0)).collect();
}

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
    let (mut entries, unheard) = entries::find(&mut application);
    let context = beans::wire(&mut application, &entries);
    let mut library = standard_library();
    library.extend(PARSED_LIBRARY.with(Vec::clone));
    library.push(context.settings_class());

    let mut own = application.nested_classes();
    own.extend(context.classes.iter().cloned());
    own.push(glue::class(&entries, &application));
    let mut roots = vec![
        ("$Context".to_owned(), "start".to_owned()),
        ("$Tasks".to_owned(), "runNext".to_owned()),
    ];
    roots.extend((0..entries.len()).map(|index| ("$Entries".to_owned(), format!("entry{index}"))));
    let mut calls = Calls::new(calls, &application, &entries);
    let mut environment =
        Environment { application: &application, context: &context, calls: &mut calls };
    let sources = Sources { library, own, roots, thrown: THROWN };
    let program = halfwheel_java::compiler::compile(sources, &mut environment);

    calls.read_annotations(&application, &entries);
    for (listener, line) in unheard {
        calls.leave_out(&listener, line);
    }
    let reaches = usage::assign(&mut entries, &application, &calls.seen);
    let usage = usage::of_calls(calls.seen.iter().filter(|call| !built_in::has_line(call.line)));
    let (foreign_calls, mut mistakes) = calls.finish(&entries, &reaches);
    mistakes.append(&mut application.mistakes);
    mistakes.extend(usage::check(&entries));
    let program =
        program.map_err(|problems| mistakes.extend(problems.into_iter().map(Mistake::from)));
    // Generated code fails only through something of the reader's, such as a name that it needs too.
    for mistake in mistakes.iter_mut().filter(|each| each.line == 0) {
        mistake.line = 1;
    }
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
            usage,
            program,
        }
    });
    Compilation { foreign_calls, unit: unit.ok_or(mistakes) }
}
