//! The members that Java writes for enums and records, and that Lombok writes for its annotations.

use super::{CONSTRUCTOR, Class, Field, TypeName, parse_members};

fn joined(fields: &[&Field], separator: &str, each: impl Fn(&Field) -> String) -> String {
    fields.iter().map(|field| each(field)).collect::<Vec<_>>().join(separator)
}

fn constructor(fields: &[&Field]) -> String {
    let parameters = joined(fields, ", ", |Field { name, ty, .. }| format!("{ty} {name}"));
    let body = joined(fields, " ", |Field { name, .. }| format!("this.{name} = {name};"));
    format!("Members({parameters}) {{ {body} }}")
}

fn values_of(object: &str, fields: &[&Field]) -> String {
    let values = joined(fields, ", ", |field| format!("{object}.{}", field.name));
    format!("new Object[] {{ {values} }}")
}

fn equality(class: &str, fields: &[&Field]) -> String {
    let own = values_of("this", fields);
    let others = values_of("same", fields);
    format!(
        "public int hashCode() {{ return $Values.hash({own}); }}
        public boolean equals(Object other) {{
            return other instanceof {class} same && $Values.areEqual({own}, {others});
        }}"
    )
}

fn to_string(class: &str, fields: &[&Field], [open, close]: [char; 2]) -> String {
    let names = joined(fields, ", ", |field| format!("\"{}\"", field.name));
    let list = format!("$Values.list(new String[] {{ {names} }}, {})", values_of("this", fields));
    format!("public String toString() {{ return \"{class}{open}\" + {list} + '{close}'; }}")
}

fn instance_fields(class: &Class) -> Vec<&Field> {
    class.fields.iter().filter(|field| !field.modifiers.is_static).collect()
}

pub(super) fn enum_members(ty: &TypeName, constants: &[String]) -> Class {
    let constants = constants.join(", ");
    let members = format!(
        "static {ty}[] values() {{ return new {ty}[] {{ {constants} }}; }}
        static {ty} valueOf(String name) {{ return $Enums.find(values(), name); }}"
    );
    parse_members(&members, 0)
}

/// The canonical constructor comes first.
pub(super) fn record_members(class: &Class) -> Class {
    let fields = instance_fields(class);
    let accessors = joined(&fields, "\n", |Field { name, ty, .. }| {
        format!("public {ty} {name}() {{ return this.{name}; }}")
    });
    let text = to_string(&class.name, &fields, ['[', ']']);
    parse_members(
        &[constructor(&fields), accessors, equality(&class.name, &fields), text].concat(),
        0,
    )
}

pub fn capitalized(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn apply_lombok(class: &mut Class) {
    let has = |names: &[&str]| names.iter().any(|name| class.modifiers.has(name));
    let fields = instance_fields(class);
    let mut members = String::new();
    for Field { name, ty, modifiers, .. } in &fields {
        let is_flag = ty.is("boolean");
        let rest =
            name.strip_prefix("is").filter(|rest| is_flag && rest.starts_with(char::is_uppercase));
        let property = capitalized(rest.unwrap_or(name));
        if has(&["Data", "Value", "Getter"]) || modifiers.has("Getter") {
            let verb = if is_flag { "is" } else { "get" };
            members += &format!("{ty} {verb}{property}() {{ return this.{name}; }}");
        }
        // A setter returns the object, for `@Accessors(chain = true)`.
        if has(&["Data", "Setter"]) || modifiers.has("Setter") {
            let class = &class.name;
            members +=
                &format!("{class} set{property}({ty} v) {{ this.{name} = v; return this; }}");
        }
    }
    let has_constructor = class.methods.iter().any(|method| method.name == CONSTRUCTOR);
    let is_unset = |field: &&Field| field.modifiers.is_final && field.value.is_none();
    let required: Vec<&Field> = fields.iter().copied().filter(is_unset).collect();
    let is_settable = |field: &&Field| !field.modifiers.is_final || field.value.is_none();
    let all: Vec<&Field> = fields.iter().copied().filter(is_settable).collect();
    if has(&["RequiredArgsConstructor"]) || has(&["Data"]) && !has_constructor {
        members += &constructor(&required);
    }
    if has(&["AllArgsConstructor", "Value", "Builder", "SuperBuilder"]) {
        members += &constructor(&all);
    }
    if has(&["NoArgsConstructor"]) {
        members += &constructor(&[]);
    }
    if has(&["Data", "Value", "EqualsAndHashCode"]) {
        members += &equality(&class.name, &fields);
    }
    if has(&["Data", "Value", "ToString"]) {
        members += &to_string(&class.name, &fields, ['(', ')']);
    }
    if has(&["Builder", "SuperBuilder"]) {
        members += &builder(&class.name, &all);
    }
    if !members.is_empty() {
        class.add_members(parse_members(&members, 0));
    }
    class.classes.iter_mut().for_each(apply_lombok);
}

/// As in Lombok, a field that is not set loses its initial value unless it is a `@Builder.Default`.
fn builder(class: &str, fields: &[&Field]) -> String {
    let members = joined(fields, "\n", |Field { name, ty, .. }| {
        format!(
            "{ty} {name}; boolean {name}$set;
            {class}Builder {name}({ty} v) {{ this.{name} = v; this.{name}$set = true; return this; }}"
        )
    });
    let arguments = joined(fields, ", ", |Field { name, modifiers, .. }| {
        if modifiers.has("Default") {
            format!("this.{name}$set ? this.{name} : $Values.blank({class}.class).{name}")
        } else {
            format!("this.{name}")
        }
    });
    format!(
        "static {class}Builder builder() {{ return new {class}Builder(); }}
        static class {class}Builder {{ {members} {class} build() {{ return new {class}({arguments}); }} }}"
    )
}
