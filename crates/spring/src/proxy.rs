//! The subclass through which other beans call a bean, as Spring makes one. It is what begins a
//! transaction, so a call on `this` begins none.

use halfwheel_java::Reason;
use halfwheel_java::syntax::{self, Annotation, Class, Expression, ExpressionKind, Method};

use crate::MistakeKind;
use crate::application::Application;

/// `None` for a bean that needs no proxy.
pub fn of(bean: usize, application: &mut Application) -> Option<Class> {
    let name = application.name_of(bean);
    let lineage = application.lineage(bean);
    let mut proxy = syntax::parse_generated(
        &format!("class $Proxy{bean} extends {name} {{ {name} $target; }}"),
        0,
    )
    .remove(0);
    proxy.prefers_library = application.classes[bean].prefers_library;
    let mut is_needed = false;
    let methods =
        application.methods_of(bean).into_iter().filter(|method| !method.modifiers.is_private);
    for (index, method) in methods.cloned().collect::<Vec<_>>().into_iter().enumerate() {
        let annotation = |name| {
            let classes = lineage.iter().map(|class| &application.classes[*class]);
            let declarations = classes
                .clone()
                .flat_map(|class| &class.methods)
                .filter(|each| each.name == method.name && each.body.is_none());
            let around = declarations
                .map(|each| &each.modifiers)
                .chain(classes.map(|class| &class.modifiers));
            [&method.modifiers]
                .into_iter()
                .chain(around)
                .find_map(|each| each.annotation(name))
                .cloned()
        };
        let transactional = annotation("Transactional").filter(|_| !method.modifiers.is_final);
        let is_async = annotation("Async").is_some();
        is_needed |= is_async || transactional.is_some();
        let arguments: Vec<String> =
            (0..method.parameters.len()).map(|position| format!("${position}")).collect();
        let arguments = arguments.join(", ");
        let mut body = format!("return $target.{}({arguments});", method.name);
        if let Some(annotation) = transactional {
            body = in_transaction(&body, &annotation, index).unwrap_or_else(|what| {
                application.report(MistakeKind::Java(Reason::Unsupported(what)), annotation.line);
                body.clone()
            });
            proxy.add_members(ending(index, &method));
        }
        if is_async {
            body = format!("return CompletableFuture.supplyAsync(() -> {{ {body} }});");
        }
        let parameters = method.parameters.iter().enumerate();
        let parameters = parameters.map(|(position, each)| {
            syntax::Parameter::new(&format!("${position}"), each.ty.clone())
        });
        let body =
            syntax::parse_members(&format!("void m() {{ {body} }}"), 0).methods.remove(0).body;
        proxy.methods.push(Method {
            parameters: parameters.collect(),
            body,
            line: 0,
            last_line: 0,
            ..method
        });
    }
    is_needed.then_some(proxy)
}

/// The commit is a call on the line of the method's closing brace.
fn ending(index: usize, method: &Method) -> Class {
    let source = format!(
        "void $end{index}($Transaction $open, Throwable $failure) {{ $open.end($failure); }}"
    );
    let mut members = syntax::parse_members(&source, method.last_line);
    members.methods[0].last_line = 0;
    members
}

fn in_transaction(body: &str, annotation: &Annotation, index: usize) -> Result<String, String> {
    let constant = |key| annotation.get(key).first().and_then(Expression::last_name);
    if let Some(isolation) = constant("isolation").filter(|isolation| *isolation != "DEFAULT") {
        return Err(format!("Isolation.{isolation}"));
    }
    let is_any_of = |keys: [&str; 2]| {
        let classes = keys.into_iter().flat_map(|key| annotation.get(key));
        let tests = classes.filter_map(|class| match &class.kind {
            ExpressionKind::ClassLiteral(ty) => {
                Some(format!(" || $failure instanceof {}", ty.name))
            }
            _ => None,
        });
        tests.collect::<String>()
    };
    let rolls_back = format!(
        "($failure instanceof RuntimeException || $failure instanceof Error{}) && !(false{})",
        is_any_of(["rollbackFor", "rollbackOn"]),
        is_any_of(["noRollbackFor", "dontRollbackOn"])
    );
    let call = body.replacen("return", "$result =", 1);
    let joined = format!(
        "$Transaction $open = $Transaction.begin();
        Object $result;
        try {{ {call} }} catch (Throwable $failure) {{
            $end{index}($open, {rolls_back} ? $failure : null);
            throw $failure;
        }}
        $end{index}($open, null);
        return $result;"
    );
    let apart = |work: &str| {
        format!(
            "if ($Transaction.current() != null) return $Transaction.apart(() -> {{ {work} }}); {work}"
        )
    };
    match constant("propagation").or(constant("value")).unwrap_or("REQUIRED") {
        "REQUIRED" => Ok(joined),
        "REQUIRES_NEW" => Ok(apart(&joined)),
        "NOT_SUPPORTED" => Ok(apart(body)),
        "SUPPORTS" => Ok(format!("if ($Transaction.current() == null) {body} {joined}")),
        other => Err(format!("Propagation.{other}")),
    }
}
