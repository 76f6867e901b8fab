//! The `native` methods of the library that the machine answers itself: what Java cannot say about
//! strings, numbers and classes. The rest of the library is written in Java.

use std::borrow::Cow;

use super::heap::Object;
use super::{Machine, Reference, Trap, Value};
use crate::program::{ClassId, Kind, LAMBDA, Shape};
use crate::{Primitive, Reason, limits};

/// A method's receiver, if it has one, and then its arguments.
type Intrinsic = fn(&mut Machine, &[Value; 3]) -> Result<Value, Trap>;

pub(crate) fn intrinsic_named(name: &str) -> Option<u32> {
    INTRINSICS.iter().position(|(known, _)| *known == name).map(|index| index as u32)
}

pub(super) static INTRINSICS: &[(&str, Intrinsic)] = &[
    ("String.length", |machine, [text, ..]| Ok(index(length(machine.text(text)?)))),
    ("String.equals", |_, [text, other, _]| Ok((text == other).into())),
    ("String.hashCode", |machine, [text, ..]| {
        let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
        Ok(machine.text(text)?.encode_utf16().fold(0, step).into())
    }),
    ("String.charAt", |machine, [text, at, _]| {
        let at = machine.primitive(at)?.as_long();
        let unit = slice(machine.text(text)?, at, at + 1)?.encode_utf16().next();
        Ok(Value::Primitive(Primitive::Char(unit.unwrap_or_default())))
    }),
    ("String.substring", |machine, [text, from, to]| {
        let from = machine.primitive(from)?.as_long();
        let part = slice(machine.text(text)?, from, machine.primitive(to)?.as_long())?;
        if part.len() == machine.text(text)?.len() {
            return Ok(text.clone());
        }
        machine.new_string(&part)
    }),
    ("String.indexOf", |machine, [text, part, from]| {
        let text = machine.text(text)?;
        let end = length(text) as i64;
        let from = machine.primitive(from)?.as_long().clamp(0, end);
        let rest = slice(text, from, end)?;
        let found = rest.find(machine.text(part)?);
        Ok(found.map_or((-1).into(), |at| index(from as usize + length(&rest[..at]))))
    }),
    ("String.startsWith", |machine, [text, part, _]| {
        Ok(machine.text(text)?.starts_with(machine.text(part)?).into())
    }),
    ("String.endsWith", |machine, [text, part, _]| {
        Ok(machine.text(text)?.ends_with(machine.text(part)?).into())
    }),
    ("$Native.replace", |machine, [text, part, by]| {
        let (whole, part, by) = (machine.text(text)?, machine.text(part)?, machine.text(by)?);
        match whole.matches(part).count() {
            0 => Ok(text.clone()),
            count if count.saturating_mul(by.len()) > limits::HEAP_BYTES => {
                Err(Reason::HeapTooLarge.into())
            }
            _ => machine.new_string(&whole.replace(part, by)),
        }
    }),
    ("$Native.endsWithWords", |machine, [name, endings, _]| {
        let name = machine.text(name)?;
        let ends_with = |ending: &str| {
            let mut letters = name.char_indices().rev().filter(|(_, letter)| *letter != '_');
            let mut start = name.len();
            let is_suffix = ending.chars().rev().all(|wanted| {
                letters
                    .next()
                    .inspect(|(at, _)| start = *at)
                    .is_some_and(|(_, letter)| letter.to_ascii_lowercase() == wanted)
            });
            is_suffix
                && (start == 0
                    || name[..start].ends_with('_')
                    || name[start..].starts_with(char::is_uppercase))
        };
        Ok(machine.text(endings)?.split(' ').any(ends_with).into())
    }),
    // An enum's case is given by its name, which is the first field of a constant.
    ("$Switch.matches", |machine, [selector, value, _]| {
        let selector = match selector {
            Value::Object(constant) => machine.object(*constant).values.first().unwrap_or(selector),
            _ => selector,
        };
        Ok(match (selector.as_long(), value.as_long()) {
            (Some(one), Some(other)) => one == other,
            _ => selector == value,
        }
        .into())
    }),
    ("String.toUpperCase", |machine, [text, ..]| {
        machine.new_string(&machine.text(text)?.to_uppercase())
    }),
    ("String.toLowerCase", |machine, [text, ..]| {
        machine.new_string(&machine.text(text)?.to_lowercase())
    }),
    ("String.getBytes", |machine, [text, ..]| {
        let bytes = machine.text(text)?.bytes();
        let values = bytes.map(|byte| Value::Primitive(Primitive::Byte(byte as i8))).collect();
        Ok(machine.allocate(Object::array(Shape::Primitive(Kind::Byte), values)))
    }),
    ("$Native.copyOfString", |machine, [text, ..]| machine.new_string(machine.text(text)?)),
    ("$Native.stringOfArray", |machine, [array, ..]| {
        let array = machine.object(machine.reference(array)?);
        let units = array.values.iter().filter_map(Value::as_long);
        let text = if array.element == Shape::Primitive(Kind::Byte) {
            String::from_utf8_lossy(&units.map(|unit| unit as u8).collect::<Vec<_>>()).into_owned()
        } else {
            String::from_utf16_lossy(&units.map(|unit| unit as u16).collect::<Vec<_>>())
        };
        machine.new_string(&text)
    }),
    ("$Native.isLetter", |machine, [unit, ..]| {
        let letter = char::from_u32(machine.primitive(unit)?.as_long() as u32);
        Ok(letter.is_some_and(char::is_alphabetic).into())
    }),
    ("$Native.parseLong", |machine, [text, ..]| {
        let number = text.as_str().and_then(|text| text.parse::<i64>().ok());
        machine.convert(number.into(), Shape::Reference)
    }),
    ("$Native.parseDouble", |machine, [text, ..]| {
        let number = machine.text(text)?.trim().parse().ok().map(Primitive::double);
        machine.convert(number.map_or(Value::Null, Value::Primitive), Shape::Reference)
    }),
    ("$Native.bits", |machine, [number, ..]| {
        Ok(Value::from(match machine.primitive(number)? {
            Primitive::Float(bits) => i64::from(bits),
            Primitive::Double(bits) => bits as i64,
            other => other.as_long(),
        }))
    }),
    ("Math.sqrt", |machine, [number, ..]| {
        Ok(Value::Primitive(Primitive::double(machine.primitive(number)?.as_double().sqrt())))
    }),
    ("$Native.resize", |machine, [array, length, _]| {
        let array = machine.reference(array)?;
        let length = machine.primitive(length)?.as_long();
        if !(0..=limits::HEAP_BYTES as i64 / 4).contains(&length) {
            return machine.new_array(Shape::Reference, length);
        }
        let mut copy = machine.object(array).clone();
        copy.values.resize(length as usize, Value::default_of(copy.element));
        Ok(machine.allocate(copy))
    }),
    ("$Native.classOf", |machine, [value, ..]| {
        let class = machine.class_of(value).ok_or_else(|| machine.wrong_type(value))?;
        Ok(index(class as usize))
    }),
    ("$Native.className", |machine, [class, ..]| {
        Ok(machine.program.class(machine.class_id(class)?).name.as_str().into())
    }),
    ("$Native.isInstance", |machine, [class, value, _]| {
        Ok(machine.is_instance(value, machine.class_id(class)?).into())
    }),
    ("$Native.allocate", |machine, [class, ..]| match machine.class_id(class)? {
        // Boxes, strings and arrays are not made of fields.
        class @ ..=LAMBDA => {
            Err(Reason::WrongType(machine.program.class(class).name.clone()).into())
        }
        class => Ok(machine.instantiate(class)),
    }),
    ("$Native.fieldNames", |machine, [object, ..]| {
        let class = machine.object(machine.reference(object)?).class;
        let fields = machine.program.class(class).fields.iter();
        let names = fields.map(|field| Value::String(machine.program.string(field.name).clone()));
        Ok(machine.allocate(Object::array(Shape::Reference, names.collect())))
    }),
    ("$Native.fieldClass", |machine, [object, field, _]| {
        let (object, field) = machine.field_at(object, field)?;
        Ok(match machine.program.class(machine.object(object).class).fields[field].shape {
            Shape::Primitive(kind) => index(kind as usize),
            Shape::Class(class) => index(class as usize),
            Shape::Reference | Shape::Inferred => (-1).into(),
        })
    }),
    ("$Native.getField", |machine, [object, field, _]| {
        let (object, field) = machine.field_at(object, field)?;
        machine.convert(machine.object(object).values[field].clone(), Shape::Reference)
    }),
    ("$Native.setField", |machine, [object, field, value]| {
        let (object, field) = machine.field_at(object, field)?;
        machine.set_field(object, field, value.clone()).map(|()| Value::Null)
    }),
    ("$Native.threadLocals", |machine, _| Ok(machine.thread.stack[0].clone())),
    ("$Native.threadContext", |machine, _| Ok(machine.thread.stack[1].clone())),
    ("$Native.setThreadContext", |machine, [context, ..]| {
        machine.thread.stack[1] = context.clone();
        Ok(Value::Null)
    }),
    ("$Native.setThreadLocals", |machine, [table, ..]| {
        machine.thread.stack[0] = table.clone();
        Ok(Value::Null)
    }),
    ("$Native.unsupported", |machine, [what, ..]| {
        Err(Reason::Unsupported(machine.text(what)?.to_owned()).into())
    }),
    ("$Native.unknownCall", |machine, [call, ..]| {
        Err(Reason::UnknownCall(machine.text(call)?.to_owned()).into())
    }),
];

fn index(value: usize) -> Value {
    Value::from(value as i32)
}

/// In UTF-16 units, as Java counts.
fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

fn slice(text: &str, from: i64, to: i64) -> Result<Cow<'_, str>, Trap> {
    let length = length(text);
    if from < 0 || from > to || to > length as i64 {
        let message = format!("begin {from}, end {to}, length {length}");
        return Err(Trap::Raise("StringIndexOutOfBoundsException", message.into()));
    }
    let range = from as usize..to as usize;
    if length == text.len() {
        return Ok(text[range].into());
    }
    let units: Vec<u16> = text.encode_utf16().collect();
    let half_a_pair = |_| Reason::Unsupported("surrogate char".to_owned()).into();
    String::from_utf16(&units[range]).map(Cow::from).map_err(half_a_pair)
}

impl Machine<'_> {
    fn text<'v>(&self, value: &'v Value) -> Result<&'v str, Trap> {
        value.as_str().ok_or_else(|| self.wrong_type(value))
    }

    fn class_id(&self, value: &Value) -> Result<ClassId, Trap> {
        let id = self.primitive(value)?.as_long();
        let is_class = (0..self.program.classes.len() as i64).contains(&id);
        if is_class { Ok(id as ClassId) } else { Err(self.wrong_type(value)) }
    }

    fn field_at(&self, object: &Value, field: &Value) -> Result<(Reference, usize), Trap> {
        let reference = self.reference(object)?;
        let fields = self.program.class(self.object(reference).class).fields.len();
        let index = usize::try_from(self.primitive(field)?.as_long()).ok();
        let index = index.filter(|index| *index < fields).ok_or_else(|| self.wrong_type(object))?;
        Ok((reference, index))
    }
}
