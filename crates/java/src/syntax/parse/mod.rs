//! Parses with `java-lang`, and turns its tree into ours.

mod declaration;
mod error;
mod expression;
mod statement;

use java_lang::{Span, ast};

use super::{BARE_CLASS, Class, TypeName, scan};
use crate::{Line, Problem, Reason};

type Result<T> = std::result::Result<T, Problem>;

/// The cleaned source inside a class of our own, so that bare members parse as any others do.
struct Source {
    text: String,
    line_starts: Vec<usize>,
    lines: Lines,
}

#[derive(Clone, Copy)]
pub enum Lines {
    From(Line),
    All(Line),
}

pub fn classes(source: &str, lines: Lines, is_trusted: bool) -> Result<Vec<Class>> {
    let text = format!("class {BARE_CLASS} {{ {} }}", scan::clean(source, is_trusted)?);
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let source = Source { text, line_starts, lines };
    let parsed: ast::TypeDecl = java_lang::parse_str(&source.text)
        .map_err(|error| source.syntax_error(error.span().start(), error.message()))?;
    let mut bare = source.type_declaration(&parsed)?.unwrap_or_default();
    let mut classes = std::mem::take(&mut bare.classes);
    let has_members = !bare.methods.is_empty() || !bare.fields.is_empty();
    if has_members {
        classes.insert(0, bare);
    }
    Ok(classes)
}

impl Source {
    fn line(&self, span: Span) -> Line {
        self.line_at(span.start())
    }

    fn line_at(&self, offset: usize) -> Line {
        match self.lines {
            Lines::From(first) => {
                first + self.line_starts.partition_point(|start| *start <= offset) as Line
            }
            Lines::All(line) => line,
        }
    }

    fn after(&self, offset: usize) -> &str {
        self.text.get(offset..).unwrap_or_default().trim_start()
    }

    fn unsupported(&self, span: Span, what: &str) -> Problem {
        Reason::Unsupported(what.to_owned()).at(self.line(span))
    }

    fn path(&self, path: &ast::Path) -> TypeName {
        let before = path.segments.iter().rev().nth(1);
        let arguments = path.last_segment().args.iter().flat_map(|arguments| &arguments.args);
        TypeName {
            name: path.last_ident().name.clone(),
            qualifier: before.map(|segment| segment.ident.name.clone()),
            arguments: arguments.map(|argument| self.type_argument(argument)).collect(),
            dimensions: 0,
        }
    }

    fn type_argument(&self, argument: &ast::TypeArgument) -> TypeName {
        match argument {
            ast::TypeArgument::Type(ty)
            | ast::TypeArgument::Wildcard(ast::Wildcard {
                bound: Some(ast::WildcardBound::Extends(ty)),
                ..
            }) => self.type_name(ty),
            ast::TypeArgument::Wildcard(_) => TypeName::plain("Object"),
        }
    }

    fn type_name(&self, ty: &ast::Type) -> TypeName {
        use ast::ReferenceType::{Array, ClassOrInterfaceType, TypeVar};
        match ty {
            ast::Type::Void(_) => TypeName::plain("void"),
            ast::Type::Primitive(primitive) => TypeName::plain(primitive.kind.as_str()),
            ast::Type::Reference(ClassOrInterfaceType(class)) => self.path(&class.path),
            ast::Type::Reference(TypeVar(name)) => TypeName::plain(&name.name),
            ast::Type::Reference(Array(array)) => {
                array_of(self.type_name(&array.elem_type), array.dims.len())
            }
        }
    }
}

fn array_of(element: TypeName, dimensions: usize) -> TypeName {
    TypeName { dimensions: element.dimensions + dimensions, ..element }
}

fn name_or_blank(name: &Option<java_lang::Ident>) -> String {
    name.as_ref().map_or("_", |name| &name.name).to_owned()
}
