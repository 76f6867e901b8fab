//! Java's primitive values, with their conversions and operators (JLS chapters 5 and 15).

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

/// In the order of widening, but for `Boolean`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Kind {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Boolean, "boolean"),
        (Self::Byte, "byte"),
        (Self::Short, "short"),
        (Self::Char, "char"),
        (Self::Int, "int"),
        (Self::Long, "long"),
        (Self::Float, "float"),
        (Self::Double, "double"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, keyword)| *keyword == name).map(|(kind, _)| *kind)
    }

    pub fn keyword(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn widens_to(self, wider: Self) -> bool {
        self == wider || self != Self::Boolean && wider != Self::Char && self < wider
    }

    /// The kind in which arithmetic on the two is done.
    pub fn promoted(self, other: Self) -> Self {
        self.max(other).max(Self::Int)
    }

    pub fn zero(self) -> Primitive {
        Primitive::Int(0).to(self).unwrap_or(Primitive::Boolean(false))
    }
}

/// Floating-point values are held as their bits, so that they hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    Boolean(bool),
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
}

impl Operator {
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }

    pub fn is_comparison(self) -> bool {
        self.holds(None).is_some()
    }

    /// Whether a comparison holds of operands in this order, where `None` stands for a NaN.
    fn holds(self, order: Option<Ordering>) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::NotEqual => !order.is_some_and(Ordering::is_eq),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::LessOrEqual => order.is_some_and(Ordering::is_le),
            Self::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOperator {
    Negate,
    Not,
    Complement,
}

pub enum ArithmeticError {
    DivisionByZero,
    WrongKind,
}

impl Primitive {
    /// Every NaN is made the same one, since processors differ in the bits that they give it.
    pub fn double(value: f64) -> Self {
        Self::Double(if value.is_nan() { 0x7ff8_0000_0000_0000 } else { value.to_bits() })
    }

    pub fn float(value: f32) -> Self {
        Self::Float(if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() })
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Boolean(_) => Kind::Boolean,
            Self::Byte(_) => Kind::Byte,
            Self::Short(_) => Kind::Short,
            Self::Char(_) => Kind::Char,
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
        }
    }

    pub fn as_long(self) -> i64 {
        match self {
            Self::Boolean(value) => value.into(),
            Self::Byte(value) => value.into(),
            Self::Short(value) => value.into(),
            Self::Char(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Long(value) => value,
            Self::Float(_) | Self::Double(_) => self.as_double() as i64,
        }
    }

    pub fn as_double(self) -> f64 {
        match self {
            Self::Float(bits) => f32::from_bits(bits).into(),
            Self::Double(bits) => f64::from_bits(bits),
            _ => self.as_long() as f64,
        }
    }

    /// A cast. There is none between a boolean and a number.
    pub fn to(self, kind: Kind) -> Option<Self> {
        if self.kind() == kind {
            return Some(self);
        }
        let is_floating = self.kind() >= Kind::Float;
        let int = if is_floating { self.as_double() as i32 } else { self.as_long() as i32 };
        Some(match kind {
            _ if self.kind() == Kind::Boolean => return None,
            Kind::Boolean => return None,
            Kind::Byte => Self::Byte(int as i8),
            Kind::Short => Self::Short(int as i16),
            Kind::Char => Self::Char(int as u16),
            Kind::Int => Self::Int(int),
            Kind::Long => Self::Long(self.as_long()),
            Kind::Float if is_floating => Self::float(self.as_double() as f32),
            Kind::Float => Self::float(self.as_long() as f32),
            Kind::Double => Self::double(self.as_double()),
        })
    }

    /// Whether `valueOf` gives the same box each time.
    pub fn has_cached_box(self) -> bool {
        self.kind() < Kind::Float && (-128..=127).contains(&self.as_long())
    }

    pub fn unary(self, operator: UnaryOperator) -> Option<Self> {
        let kind = self.kind().promoted(Kind::Int);
        match (operator, self) {
            (UnaryOperator::Not, Self::Boolean(value)) => Some(Self::Boolean(!value)),
            (UnaryOperator::Not, _) | (_, Self::Boolean(_)) => None,
            (UnaryOperator::Negate, Self::Float(_) | Self::Double(_)) => {
                Self::double(-self.as_double()).to(kind)
            }
            (UnaryOperator::Negate, _) => Self::Long(self.as_long().wrapping_neg()).to(kind),
            (UnaryOperator::Complement, _) => Self::Long(!self.as_long()).to(kind),
        }
    }

    pub fn binary(self, operator: Operator, other: Self) -> Result<Self, ArithmeticError> {
        let result = match (self, other) {
            (Self::Boolean(left), Self::Boolean(right)) => logical(left, operator, right),
            (Self::Boolean(_), _) | (_, Self::Boolean(_)) => None,
            _ if operator.is_shift() => self.shift(operator, other.as_long() as u32),
            _ => match self.kind().promoted(other.kind()) {
                kind @ (Kind::Int | Kind::Long) => {
                    integral(self.as_long(), operator, other.as_long())?
                        .and_then(|result| result.in_kind(kind))
                }
                // Doing a float's arithmetic in doubles and then rounding gives the same result.
                kind => self.to(kind).zip(other.to(kind)).and_then(|(left, right)| {
                    floating(left.as_double(), operator, right.as_double())?.in_kind(kind)
                }),
            },
        };
        result.ok_or(ArithmeticError::WrongKind)
    }

    fn in_kind(self, kind: Kind) -> Option<Self> {
        if self.kind() == Kind::Boolean { Some(self) } else { self.to(kind) }
    }

    fn shift(self, operator: Operator, by: u32) -> Option<Self> {
        Some(match (self.to(self.kind().promoted(Kind::Int))?, operator) {
            (Self::Int(value), Operator::ShiftLeft) => Self::Int(value.wrapping_shl(by)),
            (Self::Int(value), Operator::ShiftRight) => Self::Int(value.wrapping_shr(by)),
            (Self::Int(value), _) => Self::Int((value as u32).wrapping_shr(by) as i32),
            (Self::Long(value), Operator::ShiftLeft) => Self::Long(value.wrapping_shl(by)),
            (Self::Long(value), Operator::ShiftRight) => Self::Long(value.wrapping_shr(by)),
            (Self::Long(value), _) => Self::Long((value as u64).wrapping_shr(by) as i64),
            _ => return None,
        })
    }
}

fn logical(left: bool, operator: Operator, right: bool) -> Option<Primitive> {
    Some(Primitive::Boolean(match operator {
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor | Operator::NotEqual => left != right,
        Operator::Equal => left == right,
        _ => return None,
    }))
}

fn integral(
    left: i64,
    operator: Operator,
    right: i64,
) -> Result<Option<Primitive>, ArithmeticError> {
    Ok(Some(Primitive::Long(match operator {
        Operator::Divide | Operator::Remainder if right == 0 => {
            return Err(ArithmeticError::DivisionByZero);
        }
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => left.wrapping_div(right),
        Operator::Remainder => left.wrapping_rem(right),
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        _ => return Ok(operator.holds(Some(left.cmp(&right))).map(Primitive::Boolean)),
    })))
}

fn floating(left: f64, operator: Operator, right: f64) -> Option<Primitive> {
    Some(Primitive::double(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        _ => return operator.holds(left.partial_cmp(&right)).map(Primitive::Boolean),
    }))
}

/// As `String.valueOf` writes it.
impl fmt::Display for Primitive {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Boolean(value) => value.fmt(out),
            Self::Char(unit) => char::from_u32(unit.into()).unwrap_or('?').fmt(out),
            Self::Float(bits) => write_floating(f32::from_bits(bits), out),
            Self::Double(bits) => write_floating(f64::from_bits(bits), out),
            _ => self.as_long().fmt(out),
        }
    }
}

fn write_floating<F>(value: F, out: &mut fmt::Formatter) -> fmt::Result
where
    F: Copy + Into<f64> + fmt::Display + fmt::LowerExp,
{
    let wide: f64 = value.into();
    let point = |digits: &str| if digits.contains('.') { "" } else { ".0" };
    if wide.is_nan() {
        out.write_str("NaN")
    } else if wide.is_infinite() {
        out.write_str(if wide < 0.0 { "-Infinity" } else { "Infinity" })
    } else if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
        let digits = value.to_string();
        write!(out, "{digits}{}", point(&digits))
    } else {
        let scientific = format!("{value:e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        write!(out, "{digits}{}E{exponent}", point(digits))
    }
}
