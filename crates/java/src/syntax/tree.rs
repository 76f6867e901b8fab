//! The syntax tree. It keeps what running a program needs, and a line for each part.

use std::fmt;
use std::rc::Rc;

use crate::program::{Operator, UnaryOperator};
use crate::{Line, Primitive};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypeName {
    /// The simple name, or a primitive's keyword. It is empty for `var`, and for a lambda's
    /// parameter that has no type.
    pub name: String,
    /// The part before the last dot.
    pub qualifier: Option<String>,
    pub arguments: Vec<TypeName>,
    pub dimensions: usize,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    pub name: String,
    /// A lone value has the key `value`. An array gives its elements.
    pub values: Vec<(String, Vec<Expression>)>,
    pub line: Line,
}

#[derive(Clone, Debug, Default)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_final: bool,
    pub is_private: bool,
    pub is_native: bool,
    pub annotations: Vec<Annotation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ClassKind {
    #[default]
    Class,
    Abstract,
    Interface,
    Enum,
    Record,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    pub kind: ClassKind,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<String>,
    pub superclass: Option<TypeName>,
    pub interfaces: Vec<TypeName>,
    /// An enum's constants and a record's components are fields too.
    pub fields: Vec<Field>,
    /// The assignments of the fields' values and the initializer blocks, in their written order.
    pub initializers: Vec<Statement>,
    pub static_initializers: Vec<Statement>,
    pub methods: Vec<Method>,
    pub classes: Vec<Class>,
    /// Whether it sees only the libraries and other such classes, whatever the reader names theirs.
    pub prefers_library: bool,
    pub line: Line,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: TypeName,
    pub modifiers: Modifiers,
    pub value: Option<Expression>,
    pub line: Line,
}

/// The name of every constructor.
pub const CONSTRUCTOR: &str = "<init>";

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<String>,
    pub result: TypeName,
    pub parameters: Vec<Parameter>,
    /// The last parameter's type is then an array.
    pub is_variadic: bool,
    pub body: Option<Rc<Statement>>,
    pub line: Line,
    /// The line of the closing brace.
    pub last_line: Line,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: TypeName,
    pub annotations: Vec<Annotation>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub line: Line,
    pub kind: StatementKind,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Block(Vec<Statement>),
    /// Statements whose variables stay in scope after them.
    Group(Vec<Statement>),
    Expression(Expression),
    Variable {
        name: String,
        ty: TypeName,
        value: Option<Expression>,
    },
    Class(Box<Class>),
    If {
        condition: Expression,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    /// `while`, `do` and `for`.
    Loop {
        condition: Expression,
        tests_first: bool,
        update: Vec<Expression>,
        body: Box<Statement>,
    },
    ForEach {
        name: String,
        ty: TypeName,
        items: Expression,
        body: Box<Statement>,
    },
    Switch(Switch),
    Labeled(String, Box<Statement>),
    Break(Option<String>),
    Continue(Option<String>),
    Yield(Expression),
    Return(Option<Expression>),
    Throw(Expression),
    Try {
        body: Box<Statement>,
        catches: Vec<Catch>,
        finally: Option<Box<Statement>>,
    },
    /// `this(…)` or `super(…)`.
    Construct {
        is_super: bool,
        arguments: Vec<Expression>,
    },
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub types: Vec<TypeName>,
    pub name: String,
    pub body: Statement,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub selector: Expression,
    /// An arrow's body ends in a `break` or a `yield`, so every case may fall through.
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub values: Vec<Expression>,
    pub is_default: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub line: Line,
    pub kind: ExpressionKind,
}

type Operand = Box<Expression>;

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Null,
    Primitive(Primitive),
    String(String),
    ClassLiteral(TypeName),
    Name(String),
    This,
    Super,
    Field(Operand, String),
    Element(Operand, Operand),
    Call {
        receiver: Option<Operand>,
        name: String,
        arguments: Vec<Expression>,
    },
    New {
        ty: TypeName,
        arguments: Vec<Expression>,
        body: Option<Rc<Class>>,
    },
    /// `ty` is that of the whole array.
    NewArray {
        ty: TypeName,
        lengths: Vec<Expression>,
    },
    ArrayOf {
        ty: TypeName,
        items: Vec<Expression>,
    },
    Cast(TypeName, Operand),
    InstanceOf {
        value: Operand,
        ty: TypeName,
        binding: Option<String>,
    },
    Unary(UnaryOperator, Operand),
    Binary(Operand, Operator, Operand),
    And(Operand, Operand),
    Or(Operand, Operand),
    Conditional(Operand, Operand, Operand),
    /// Also `+=` and `++`. With `gives_old_value`, the postfix form.
    Assign {
        target: Operand,
        operator: Option<Operator>,
        value: Operand,
        gives_old_value: bool,
    },
    Lambda {
        parameters: Vec<Parameter>,
        body: Rc<Statement>,
        last_line: Line,
    },
    MethodReference(Operand, String),
    Switch(Box<Switch>),
}

impl TypeName {
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn element(&self) -> Self {
        Self { dimensions: self.dimensions.saturating_sub(1), ..self.clone() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name && self.dimensions == 0
    }
}

/// As Java source.
impl fmt::Display for TypeName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(qualifier) = &self.qualifier {
            write!(out, "{qualifier}.")?;
        }
        out.write_str(if self.name.is_empty() { "var" } else { &self.name })?;
        if !self.arguments.is_empty() {
            let arguments: Vec<String> = self.arguments.iter().map(Self::to_string).collect();
            write!(out, "<{}>", arguments.join(", "))?;
        }
        out.write_str(&"[]".repeat(self.dimensions))
    }
}

impl Annotation {
    pub fn get(&self, key: &str) -> &[Expression] {
        self.values.iter().find(|(known, _)| known == key).map_or(&[], |(_, values)| values)
    }
}

impl Modifiers {
    pub fn annotation(&self, name: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.name == name)
    }

    pub fn has(&self, annotation: &str) -> bool {
        self.annotation(annotation).is_some()
    }
}

impl Class {
    /// Adds a field, and the assignment of its value.
    pub fn add_field(&mut self, field: Field) {
        if let Some(value) = field.value.clone() {
            let is_static = field.modifiers.is_static;
            let list =
                if is_static { &mut self.static_initializers } else { &mut self.initializers };
            list.push(Expression::name(&field.name, field.line).assign(value).statement());
        }
        self.fields.push(field);
    }

    /// Adds the members of `other`, but for methods that this class has by name and arity.
    pub fn add_members(&mut self, other: Self) {
        for method in other.methods {
            let is_same = |own: &Method| {
                own.name == method.name && own.parameters.len() == method.parameters.len()
            };
            if !self.methods.iter().any(is_same) {
                self.methods.push(method);
            }
        }
        self.fields.extend(other.fields);
        self.initializers.extend(other.initializers);
        self.static_initializers.extend(other.static_initializers);
        self.classes.extend(other.classes);
    }
}

impl Method {
    /// A method with no modifiers, whose result has no written type.
    pub fn new(
        name: &str,
        parameters: Vec<Parameter>,
        body: Option<Rc<Statement>>,
        line: Line,
    ) -> Self {
        Self {
            name: name.to_owned(),
            modifiers: Modifiers::default(),
            type_parameters: Vec::new(),
            result: TypeName::default(),
            parameters,
            is_variadic: false,
            body,
            line,
            last_line: line,
        }
    }
}

impl Parameter {
    pub fn new(name: &str, ty: TypeName) -> Self {
        Self { name: name.to_owned(), ty, annotations: Vec::new() }
    }
}

impl StatementKind {
    pub fn at(self, line: Line) -> Statement {
        Statement { line, kind: self }
    }
}

impl ExpressionKind {
    pub fn at(self, line: Line) -> Expression {
        Expression { line, kind: self }
    }
}

impl Expression {
    pub fn name(name: &str, line: Line) -> Self {
        ExpressionKind::Name(name.to_owned()).at(line)
    }

    pub fn string(text: &str, line: Line) -> Self {
        ExpressionKind::String(text.to_owned()).at(line)
    }

    pub fn call(self, name: &str, arguments: Vec<Self>) -> Self {
        let line = self.line;
        ExpressionKind::Call { receiver: Some(self.into()), name: name.to_owned(), arguments }
            .at(line)
    }

    pub fn assign(self, value: Self) -> Self {
        let line = self.line;
        let target = self.into();
        ExpressionKind::Assign {
            target,
            operator: None,
            value: value.into(),
            gives_old_value: false,
        }
        .at(line)
    }

    pub fn statement(self) -> Statement {
        let line = self.line;
        StatementKind::Expression(self).at(line)
    }

    /// The last name of a variable or a constant, as `PAID` of `Status.PAID`.
    pub fn last_name(&self) -> Option<&str> {
        match &self.kind {
            ExpressionKind::Name(name) | ExpressionKind::Field(_, name) => Some(name),
            _ => None,
        }
    }
}
