//! Classes and their members.

use std::rc::Rc;

use java_lang::{Span, ast};

use super::{Result, Source, array_of, name_or_blank};
use crate::syntax::{
    Annotation, CONSTRUCTOR, Class, ClassKind, Expression, ExpressionKind, Field, Method,
    Modifiers, Parameter, Statement, StatementKind, TypeName,
};
use crate::{Line, Primitive, Reason};

fn type_parameters(list: &Option<ast::TypeParameters>) -> Vec<String> {
    list.iter().flat_map(|list| &list.params).map(|each| each.name.name.clone()).collect()
}

/// The three kinds of body declare the same members, under three enums.
macro_rules! common_members {
    ($source:expr, $class:expr, $member:expr, $Member:ident, $($other:pat $(if $guard:expr)? => $then:expr,)*) => {
        match $member {
            ast::$Member::Field(field) => $source.field($class, field)?,
            ast::$Member::Method(method) => $source.method($class, method)?,
            ast::$Member::Class(inner) => $class.classes.push($source.class(inner)?),
            ast::$Member::Interface(inner) => $class.classes.push($source.interface(inner)?),
            ast::$Member::Enum(inner) => $class.classes.push($source.enumeration(inner)?),
            ast::$Member::Record(inner) => $class.classes.push($source.record(inner)?),
            $($other $(if $guard)? => $then,)*
        }
    };
}

impl Source {
    /// An annotation's declaration gives nothing to run.
    pub(super) fn type_declaration(&self, declaration: &ast::TypeDecl) -> Result<Option<Class>> {
        Ok(Some(match declaration {
            ast::TypeDecl::Class(class) => self.class(class)?,
            ast::TypeDecl::Interface(interface) => self.interface(interface)?,
            ast::TypeDecl::Enum(enumeration) => self.enumeration(enumeration)?,
            ast::TypeDecl::Record(record) => self.record(record)?,
            ast::TypeDecl::AnnotationType(_) | ast::TypeDecl::Empty(_) => return Ok(None),
        }))
    }

    fn header(
        &self,
        kind: ClassKind,
        name: &java_lang::Ident,
        modifiers: &[ast::Modifier],
        interfaces: Option<&Vec<ast::Type>>,
    ) -> Result<Class> {
        let mut modifiers = self.modifiers(modifiers)?;
        modifiers.is_static |= !matches!(kind, ClassKind::Class | ClassKind::Abstract);
        Ok(Class {
            name: name.name.clone(),
            kind,
            modifiers,
            interfaces: interfaces.into_iter().flatten().map(|ty| self.type_name(ty)).collect(),
            line: self.line(name.span),
            ..Class::default()
        })
    }

    fn class(&self, parsed: &ast::ClassDecl) -> Result<Class> {
        let is_abstract =
            parsed.modifiers.iter().any(|each| matches!(each, ast::Modifier::Abstract(_)));
        let kind = if is_abstract { ClassKind::Abstract } else { ClassKind::Class };
        let interfaces = parsed.implements_clause.as_ref().map(|clause| &clause.supertypes);
        let mut class = self.header(kind, &parsed.name, &parsed.modifiers, interfaces)?;
        class.type_parameters = type_parameters(&parsed.type_params);
        class.superclass =
            parsed.extends_clause.as_ref().map(|clause| self.type_name(&clause.supertype));
        self.members(&mut class, &parsed.body.declarations)?;
        Ok(class)
    }

    pub(super) fn anonymous_class(&self, body: &ast::ClassBodyDeclList) -> Result<Rc<Class>> {
        let mut class = Class { line: self.line(body.brace_span.0), ..Class::default() };
        self.members(&mut class, &body.declarations)?;
        Ok(class.into())
    }

    fn members(&self, class: &mut Class, members: &[ast::ClassBodyDecl]) -> Result<()> {
        use ast::ClassBodyDecl::{AnnotationType, Constructor, Empty, InstanceInit, StaticInit};
        for member in members {
            common_members!(self, class, member, ClassBodyDecl,
                Constructor(parsed) => class.methods.push(self.constructor(&class.name, parsed)?),
                StaticInit(parsed) => class.static_initializers.push(self.block(&parsed.block)?),
                // The parser forgets the `static` before a block.
                InstanceInit(parsed) if self.text[..parsed.block.brace_span.0.start()].trim_end().ends_with("static") => {
                    class.static_initializers.push(self.block(&parsed.block)?);
                },
                InstanceInit(parsed) => class.initializers.push(self.block(&parsed.block)?),
                AnnotationType(_) | Empty(_) => {},
            );
        }
        Ok(())
    }

    fn interface(&self, parsed: &ast::InterfaceDecl) -> Result<Class> {
        use ast::InterfaceMemberDecl::{AnnotationInterface, Empty};
        let interfaces = parsed.extends_clause.as_ref().map(|clause| &clause.supertypes);
        let mut class =
            self.header(ClassKind::Interface, &parsed.name, &parsed.modifiers, interfaces)?;
        class.type_parameters = type_parameters(&parsed.type_params);
        for member in &parsed.body.members {
            common_members!(self, &mut class, member, InterfaceMemberDecl,
                AnnotationInterface(_) | Empty(_) => {},
            );
        }
        for inner in &mut class.classes {
            inner.modifiers.is_static = true;
        }
        Ok(class)
    }

    /// Each constant becomes `A = $Enums.name(new E(…), "A", 0)`.
    fn enumeration(&self, parsed: &ast::EnumDecl) -> Result<Class> {
        let interfaces = parsed.implements_clause.as_ref().map(|clause| &clause.supertypes);
        let mut class =
            self.header(ClassKind::Enum, &parsed.name, &parsed.modifiers, interfaces)?;
        let ty = TypeName::plain(&class.name);
        class.superclass = Some(TypeName::plain("Enum"));
        let mut names = Vec::new();
        for (ordinal, constant) in parsed.body.constants.iter().enumerate() {
            let line = self.line(constant.name.span);
            let name = constant.name.name.clone();
            let body = constant.body.as_ref().map(|body| self.anonymous_class(body)).transpose()?;
            let arguments = self.expressions(&constant.args)?;
            let parts = vec![
                ExpressionKind::New { ty: ty.clone(), arguments, body }.at(line),
                Expression::string(&name, line),
                ExpressionKind::Primitive(Primitive::Int(ordinal as i32)).at(line),
            ];
            let value = Some(Expression::name("$Enums", line).call("name", parts));
            let modifiers = Modifiers { is_static: true, is_final: true, ..Modifiers::default() };
            names.push(name.clone());
            class.add_field(Field { name, ty: ty.clone(), modifiers, value, line });
        }
        self.members(&mut class, &parsed.body.members)?;
        class.add_members(crate::syntax::generate::enum_members(&ty, &names));
        Ok(class)
    }

    fn record(&self, parsed: &ast::RecordDecl) -> Result<Class> {
        use ast::RecordBodyDecl::{
            CompactConstructor, Constructor, Empty, InstanceInit, StaticInit,
        };
        let interfaces = parsed.implements_clause.as_ref().map(|clause| &clause.supertypes);
        let mut class =
            self.header(ClassKind::Record, &parsed.name, &parsed.modifiers, interfaces)?;
        class.type_parameters = type_parameters(&parsed.type_params);
        for component in &parsed.components.components {
            let ast::RecordComponent::Normal { ty, name, .. } = component else {
                return Err(self.unsupported(parsed.name.span, "record R(T... values)"));
            };
            class.fields.push(Field {
                name: name.name.clone(),
                ty: self.type_name(ty),
                modifiers: Modifiers::default(),
                value: None,
                line: class.line,
            });
        }
        let mut generated = crate::syntax::generate::record_members(&class);
        for member in &parsed.body.members {
            common_members!(self, &mut class, member, RecordBodyDecl,
                Constructor(parsed) => class.methods.push(self.constructor(&class.name, parsed)?),
                StaticInit(parsed) => class.static_initializers.push(self.block(&parsed.block)?),
                CompactConstructor(parsed) => {
                    let canonical = &mut generated.methods[0];
                    let mut body = self.statements(&parsed.body.stmts)?;
                    body.extend(canonical.body.as_deref().cloned());
                    canonical.line = self.line(parsed.name.span);
                    canonical.body = Some(StatementKind::Block(body).at(canonical.line).into());
                },
                InstanceInit(_) | Empty(_) => {},
            );
        }
        class.add_members(generated);
        Ok(class)
    }

    fn field(&self, class: &mut Class, parsed: &ast::FieldDecl) -> Result<()> {
        let mut modifiers = self.modifiers(&parsed.modifiers)?;
        modifiers.is_static |= class.kind == ClassKind::Interface;
        for declarator in &parsed.declarators {
            let (name, ty, value) = self.declarator(self.type_name(&parsed.ty), declarator)?;
            let line =
                self.line(declarator.name.as_ref().map_or(parsed.semi_span, |name| name.span));
            class.add_field(Field { name, ty, modifiers: modifiers.clone(), value, line });
        }
        Ok(())
    }

    fn method(&self, class: &mut Class, parsed: &ast::MethodDecl) -> Result<()> {
        let line = self.line(parsed.name.span);
        let modifiers = self.modifiers(&parsed.modifiers)?;
        let last_line = parsed.body.as_ref().map_or(line, |body| self.line(body.brace_span.1));
        let mut body = parsed.body.as_ref().map(|body| self.block(body)).transpose()?;
        if parsed.modifiers.iter().any(|each| matches!(each, ast::Modifier::Synchronized(_))) {
            let class_literal = ExpressionKind::ClassLiteral(TypeName::plain(&class.name));
            let lock = if modifiers.is_static { class_literal } else { ExpressionKind::This };
            body = body.map(|body| super::statement::synchronized(lock.at(line), body, last_line));
        }
        let result = match &parsed.return_type {
            ast::MethodReturnType::Type(ty) => self.type_name(ty),
            ast::MethodReturnType::Void(_) => TypeName::plain("void"),
        };
        class.methods.push(Method {
            name: parsed.name.name.clone(),
            modifiers,
            type_parameters: type_parameters(&parsed.type_params),
            result,
            body: body.map(Rc::new),
            ..self.with_parameters(&parsed.params, line, last_line)?
        });
        Ok(())
    }

    fn constructor(&self, class: &str, parsed: &ast::ConstructorDecl) -> Result<Method> {
        use ast::ExplicitConstructorCall::{Super, SuperFromExpr, This};
        let line = self.line(parsed.name.span);
        // The parser takes any method without a result's type for a constructor.
        let modifiers = self.modifiers(&parsed.modifiers)?;
        if parsed.name.name != class || modifiers.is_static {
            return Err(Reason::NoResultType(parsed.name.name.clone()).at(line));
        }
        let construct = |is_super, span: &Span, arguments| -> Result<Statement> {
            let arguments = self.expressions(arguments)?;
            Ok(StatementKind::Construct { is_super, arguments }.at(self.line(*span)))
        };
        let mut body = match &parsed.body.explicit_constructor_call {
            None => Vec::new(),
            Some(This { this_span, args, .. }) => vec![construct(false, this_span, args)?],
            Some(Super { super_span, args, .. }) => vec![construct(true, super_span, args)?],
            Some(SuperFromExpr { super_span, .. }) => {
                return Err(self.unsupported(*super_span, "outer.super"));
            }
        };
        body.extend(self.statements(&parsed.body.stmts)?);
        Ok(Method {
            modifiers,
            type_parameters: type_parameters(&parsed.type_params),
            body: Some(StatementKind::Block(body).at(line).into()),
            ..self.with_parameters(&parsed.params, line, self.line(parsed.body.brace_span.1))?
        })
    }

    /// A constructor that has only these parameters.
    fn with_parameters(
        &self,
        parsed: &[ast::FormalParameter],
        line: Line,
        last_line: Line,
    ) -> Result<Method> {
        let mut parameters = Vec::new();
        let mut is_variadic = false;
        for parameter in parsed {
            let (ast::FormalParameter::Normal { modifiers, ty, name }
            | ast::FormalParameter::VarArgs { modifiers, ty, name, .. }) = parameter;
            is_variadic = matches!(parameter, ast::FormalParameter::VarArgs { .. });
            parameters.push(Parameter {
                name: name_or_blank(name),
                ty: array_of(self.type_name(ty), is_variadic.into()),
                annotations: self.modifiers(modifiers)?.annotations,
            });
        }
        Ok(Method { is_variadic, last_line, ..Method::new(CONSTRUCTOR, parameters, None, line) })
    }

    fn modifiers(&self, parsed: &[ast::Modifier]) -> Result<Modifiers> {
        let mut modifiers = Modifiers::default();
        for modifier in parsed {
            match modifier {
                ast::Modifier::Static(_) => modifiers.is_static = true,
                ast::Modifier::Final(_) => modifiers.is_final = true,
                ast::Modifier::Private(_) => modifiers.is_private = true,
                // Only a library may reach the machine or the host.
                ast::Modifier::Native(span) if matches!(self.lines, super::Lines::From(_)) => {
                    return Err(self.unsupported(*span, "native"));
                }
                ast::Modifier::Native(_) => modifiers.is_native = true,
                ast::Modifier::Annotation(each) => {
                    modifiers.annotations.push(self.annotation(each)?)
                }
                _ => {}
            }
        }
        Ok(modifiers)
    }

    fn annotation(&self, parsed: &ast::Annotation) -> Result<Annotation> {
        let mut values = Vec::new();
        match parsed {
            ast::Annotation::Marker { .. } => {}
            ast::Annotation::SingleElement { value, .. } => {
                values.push(("value".to_owned(), self.element_values(value)?));
            }
            ast::Annotation::Normal { pairs, .. } => {
                for pair in pairs {
                    values.push((pair.key.name.clone(), self.element_values(&pair.value)?));
                }
            }
        }
        let name = parsed.path().last_ident();
        Ok(Annotation { name: name.name.clone(), values, line: self.line(name.span) })
    }

    /// An annotation inside another is left out.
    fn element_values(&self, parsed: &ast::ElementValue) -> Result<Vec<Expression>> {
        Ok(match parsed {
            ast::ElementValue::Expr(value) => vec![self.expression(value)?],
            ast::ElementValue::Annotation(_) => Vec::new(),
            ast::ElementValue::Array { values, .. } => {
                let each = values.iter().map(|value| self.element_values(value));
                each.collect::<Result<Vec<_>>>()?.concat()
            }
        })
    }
}
