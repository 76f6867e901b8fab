//! A compiled program: what the compiler writes and the machine reads.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::dispatch::DispatchCache;
pub use crate::number::{Kind, Operator, UnaryOperator};
use crate::{Line, Primitive};

pub type ClassId = u32;
pub type FunctionId = u32;
/// An index into [`Program::strings`].
pub type Name = u32;
/// An index into [`Program::signatures`].
pub type SignatureId = u32;
/// An index into a function's code.
pub type Address = u32;
/// An index into a frame's variables.
pub type Slot = u32;

/// The classes that every program has, in the order of their ids. The boxes are in the order of
/// [`Kind`].
pub const FIRST_CLASSES: [&str; 12] = [
    "Boolean",
    "Byte",
    "Short",
    "Character",
    "Integer",
    "Long",
    "Float",
    "Double",
    "Object",
    "String",
    "$Array",
    "$Lambda",
];
pub const OBJECT: ClassId = 8;
pub const STRING: ClassId = 9;
pub const ARRAY: ClassId = 10;
pub const LAMBDA: ClassId = 11;

/// The names that the machine itself calls, in the order of their ids.
pub const FIRST_NAMES: [&str; 5] = ["$call", "$missing", "$concat", "<static>", "length"];
/// A lambda's body, which answers to any name that the lambda has no method for.
pub const CALL: Name = 0;
/// The method that takes the calls that its class has no method for, as a name and an array.
pub const MISSING: Name = 1;
pub const CONCAT: Name = 2;
pub const STATIC_INITIALIZER: Name = 3;
pub const LENGTH: Name = 4;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// Literals and names. Equal literals are one object, as on a JVM.
    pub strings: Vec<Arc<str>>,
    pub classes: Vec<Class>,
    pub functions: Vec<Function>,
    pub signatures: Vec<Signature>,
    pub statics: Vec<Shape>,
    /// The `native` methods that the host answers, as `Class.method`.
    pub host_calls: Vec<String>,
    #[serde(skip)]
    pub(crate) dispatch: DispatchCache,
}

/// A class that the program never uses is left empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    /// The class itself, its superclasses up to `Object`, and then its interfaces.
    pub ancestors: Vec<ClassId>,
    /// Those of its superclasses come first.
    pub fields: Vec<Field>,
    /// Its own methods that have a body, sorted by name.
    pub methods: Vec<(Name, FunctionId)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: Name,
    pub shape: Shape,
}

/// As much of a type as is kept when the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    Primitive(Kind),
    Class(ClassId),
    /// A type variable, or a class that is not declared. As an argument's shape, `null`.
    Reference,
    /// No type was written, so a value is kept as it comes.
    Inferred,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// Without `this`. With `is_variadic`, the last is the shape of each further argument.
    pub parameters: Vec<Shape>,
    pub is_variadic: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Function {
    pub signature: SignatureId,
    pub is_static: bool,
    pub body: Body,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Body {
    Code(Code),
    /// An index into the machine's own table of native methods.
    Intrinsic(u32),
    /// An index into [`Program::host_calls`].
    Host(u32),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Code {
    pub ops: Vec<Op>,
    pub slots: u32,
    /// The line of each op. Library code has none.
    #[serde(with = "runs")]
    pub lines: Vec<Line>,
    pub variables: Vec<Variable>,
}

/// A local variable of the reader's code, for showing its value.
#[derive(Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: Name,
    pub slot: Slot,
    pub scope: std::ops::Range<Address>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CallSite {
    pub name: Name,
    /// Without the receiver.
    pub arguments: u32,
    /// The overload that the static types chose. Without one, the values choose.
    pub signature: Option<SignatureId>,
}

/// An instruction of a stack machine. Every call leaves a value, which is `null` for `void`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Op {
    Null,
    Primitive(Primitive),
    String(Name),
    Load(Slot),
    Store(Slot),
    Duplicate,
    Pop,
    New(ClassId),
    /// A field by its index, where the object is known to be `this` or an enclosing instance.
    GetOwn(u32),
    SetOwn(u32),
    GetField(Name),
    SetField(Name),
    GetStatic(u32),
    SetStatic(u32),
    /// Runs the class's static initializer if it has not run, and leaves a value either way.
    Initialize(ClassId),
    /// Takes the length from the stack.
    NewArray(Shape),
    /// Takes this many elements from the stack.
    ArrayOf(Shape, u32),
    GetElement,
    SetElement,
    Unary(UnaryOperator),
    Binary(Operator),
    /// `+` where one side is known to be a string.
    Concat,
    /// Boxes, unboxes or casts between primitives, as an assignment to this shape does.
    Convert(Shape),
    /// Converts the top value to the type of the one below it, which it replaces. This is the cast
    /// that is hidden in `+=` and `++`.
    ConvertLike,
    InstanceOf(ClassId),
    Jump(Address),
    JumpIf(bool, Address),
    /// Jumps to the address in a variable, as the end of a `finally` block does.
    JumpBack(Slot),
    /// Until the matching `EndTry`, an exception goes to this address.
    Try(Address),
    EndTry,
    Throw,
    /// Calls a method of the receiver's class.
    Invoke(CallSite),
    /// Calls a method of this class, with the receiver that is below the arguments.
    InvokeSpecial(ClassId, CallSite),
    InvokeStatic(ClassId, CallSite),
    Return,
}

impl Signature {
    pub fn takes(&self, arguments: usize) -> bool {
        arguments == self.parameters.len()
            || self.is_variadic && arguments + 1 >= self.parameters.len()
    }

    /// Whether a method with this signature overrides one with `other`.
    pub fn overrides(&self, other: &Self) -> bool {
        let is_open = |shape: &Shape| matches!(shape, Shape::Reference | Shape::Inferred);
        self.parameters.len() == other.parameters.len()
            && self.is_variadic == other.is_variadic
            && std::iter::zip(&self.parameters, &other.parameters)
                .all(|(own, other)| own == other || is_open(other))
    }

    /// How far these arguments are from the parameters, if they fit. Java takes the nearest
    /// overload: by widening before boxing, and by boxing before variable arity.
    pub fn distance(&self, arguments: &[Shape], classes: &[Class]) -> Option<u32> {
        if !self.takes(arguments.len()) {
            return None;
        }
        let last = self.parameters.len().saturating_sub(1);
        let each = arguments.iter().enumerate().map(|(index, argument)| {
            if self.is_variadic && index == last && *argument == Shape::Class(ARRAY) {
                return Some(0);
            }
            argument.distance_to(self.parameters[index.min(last)], classes)
        });
        Some(each.sum::<Option<u32>>()? + if self.is_variadic { 1_000_000 } else { 0 })
    }
}

impl Shape {
    /// The kind that this class is the box of.
    pub fn boxed_kind(self) -> Option<Kind> {
        let Self::Class(class) = self else { return None };
        Kind::ALL.get(class as usize).map(|(kind, _)| *kind)
    }

    fn distance_to(self, parameter: Self, classes: &[Class]) -> Option<u32> {
        const TO_OBJECT: u32 = 100;
        const BOXING: u32 = 1_000;
        match (self, parameter) {
            (Self::Primitive(kind), Self::Primitive(wider)) => {
                kind.widens_to(wider).then(|| wider as u32 - kind as u32)
            }
            (Self::Primitive(kind), _) => {
                Some(BOXING + Self::Class(kind as ClassId).distance_to(parameter, classes)?)
            }
            (_, Self::Primitive(_)) => {
                Some(BOXING + Self::Primitive(self.boxed_kind()?).distance_to(parameter, classes)?)
            }
            (_, Self::Class(OBJECT) | Self::Reference | Self::Inferred) => Some(TO_OBJECT),
            (Self::Class(class), Self::Class(ancestor)) => {
                let ancestors = &classes[class as usize].ancestors;
                ancestors.iter().position(|known| *known == ancestor).map(|steps| steps as u32)
            }
            (_, Self::Class(_)) => Some(0),
        }
    }
}

impl Class {
    pub fn methods_named(&self, name: Name) -> impl Iterator<Item = FunctionId> {
        let first = self.methods.partition_point(|(known, _)| *known < name);
        self.methods[first..].iter().take_while(move |(known, _)| *known == name).map(|(_, id)| *id)
    }
}

impl Program {
    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id as usize]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id as usize]
    }

    pub fn signature_of(&self, id: FunctionId) -> &Signature {
        &self.signatures[self.function(id).signature as usize]
    }

    pub fn string(&self, name: Name) -> &Arc<str> {
        &self.strings[name as usize]
    }

    /// A library's class wins over one of the reader's with the same name.
    pub fn class_named(&self, name: &str) -> Option<ClassId> {
        self.classes.iter().position(|class| class.name == name).map(|id| id as ClassId)
    }

    /// A method that the compiler was given as a root.
    pub fn find(&self, class: &str, method: &str) -> Option<FunctionId> {
        let methods = &self.class(self.class_named(class)?).methods;
        methods.iter().find(|(name, _)| &**self.string(*name) == method).map(|(_, id)| *id)
    }
}

/// Stores lines as runs of equal ones, each as a step from the one before, since most ops share theirs.
mod runs {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Line;

    pub fn serialize<S: Serializer>(lines: &[Line], serializer: S) -> Result<S::Ok, S::Error> {
        let mut before = 0;
        let run = |run: &[Line]| {
            (run[0].wrapping_sub(std::mem::replace(&mut before, run[0])) as i32, run.len() as u32)
        };
        Vec::from_iter(lines.chunk_by(Line::eq).map(run)).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Line>, D::Error> {
        let mut lines: Vec<Line> = Vec::new();
        for (step, count) in Vec::<(i32, u32)>::deserialize(deserializer)? {
            let line = lines.last().unwrap_or(&0).wrapping_add_signed(step);
            lines.extend(std::iter::repeat_n(line, count as usize));
        }
        Ok(lines)
    }
}
