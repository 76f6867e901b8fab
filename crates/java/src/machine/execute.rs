//! The instruction loop.

use std::fmt::Write;
use std::sync::Arc;

use super::heap::Object;
use super::{Handler, Host, Machine, NULL_POINTER, Reference, Reply, Stop, Trap, Value, code_of};
use crate::number::ArithmeticError;
use crate::program::{
    ARRAY, CONCAT, CallSite, ClassId, LENGTH, Name, Op, Operator, STATIC_INITIALIZER, STRING, Shape,
};
use crate::{Primitive, Reason, limits};

/// This many of a library's instructions count as one of the reader's, since growing a large map
/// is one call to them.
const LIBRARY_DISCOUNT: u32 = 50;
pub(super) const FUEL: u32 = limits::INSTRUCTIONS * LIBRARY_DISCOUNT;
/// Going over this many bytes counts as one of a library's instructions.
const BYTES_PER_INSTRUCTION: usize = 16;

impl Machine<'_> {
    pub(super) fn run(&mut self, host: &mut dyn Host, reply: Option<Reply>) -> Stop {
        self.restore_allocated();
        let mut outcome = reply.map_or(Ok(()), |reply| self.accept(reply));
        loop {
            let exception = match outcome.and_then(|()| self.execute(host)) {
                Ok(result) => return Stop::Returned(result),
                Err(Trap::Wait) => {
                    self.save_allocated();
                    return Stop::Waiting;
                }
                Err(Trap::Refuse(reason)) => {
                    return Stop::Refused(reason.at(self.thread.line(self.program)));
                }
                Err(Trap::Throw(exception)) => exception,
                Err(Trap::Raise(class, message)) => self.new_exception(class, message),
            };
            let Some(Handler { frames, stack, target }) = self.thread.handlers.pop() else {
                return self.uncaught(&exception);
            };
            self.thread.frames.truncate(frames as usize);
            self.thread.stack.truncate(stack as usize);
            self.push(exception);
            self.jump(target);
            outcome = Ok(());
        }
    }

    pub(super) fn accept(&mut self, reply: Reply) -> Result<(), Trap> {
        let value = match reply {
            Reply::Value(value) => value,
            Reply::Array(values) => self.allocate(Object::array(Shape::Reference, values)),
            Reply::Throw(class, message) => return Err(Trap::Raise(class, message)),
        };
        self.push(value);
        Ok(())
    }

    /// The message is the first field of `Throwable`.
    fn new_exception(&mut self, class: &str, message: Value) -> Value {
        let class = self.program.class_named(class).expect("the exception was given as a root");
        let exception = self.instantiate(class);
        if let Value::Object(reference) = exception {
            self.store(reference, 0, message);
        }
        exception
    }

    fn uncaught(&self, exception: &Value) -> Stop {
        let message = self.reference(exception).ok().and_then(|reference| {
            self.object(reference).values.first()?.as_str().map(str::to_owned)
        });
        Stop::Threw { class: self.class_name(exception).to_owned(), message }
    }

    /// Counts work on long strings and large heaps, which one instruction can ask for.
    pub(super) fn charge(&mut self, bytes: usize) {
        self.fuel = self.fuel.saturating_sub((bytes / BYTES_PER_INSTRUCTION) as u32);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: Value) {
        self.thread.stack.push(value);
    }

    #[inline(always)]
    fn pop(&mut self) -> Value {
        self.thread.stack.pop().expect("the compiler keeps the stack balanced")
    }

    fn jump(&mut self, target: u32) {
        self.thread.frames.last_mut().expect("a running thread has a frame").next = target;
    }

    /// Runs until the first frame returns.
    fn execute(&mut self, host: &mut dyn Host) -> Result<Value, Trap> {
        loop {
            self.check_heap()?;
            let frame = *self.thread.frames.last().expect("a running thread has a frame");
            let code = code_of(self.program, frame.function);
            let cost = if code.lines.is_empty() { 1 } else { LIBRARY_DISCOUNT };
            let base = frame.base as usize;
            let mut next = frame.next;
            // Runs the ops that stay within the frame, and ends with the one that does not.
            let last = loop {
                let op = &code.ops[next as usize];
                next += 1;
                let Some(left) = self.fuel.checked_sub(cost) else {
                    break Err(Reason::TooManyInstructions.into());
                };
                self.fuel = left;
                match self.step(op, &code.ops, base, &mut next) {
                    Ok(true) => {}
                    Ok(false) => break Ok(op),
                    Err(trap) => break Err(trap),
                }
            };
            self.jump(next);
            let is_own = || code.lines.get(next as usize - 1).is_some_and(|line| *line > 0);
            let throws = matches!(last, Err(Trap::Throw(_) | Trap::Raise(..)));
            if throws || (matches!(last, Ok(Op::Return)) && is_own()) {
                host.leaving(self.thread, self.memory);
            }
            match *last? {
                Op::Invoke(site) => self.invoke(site, host)?,
                Op::InvokeSpecial(class, site) => self.invoke_in(class, site, true, host)?,
                Op::InvokeStatic(class, site) => self.invoke_in(class, site, false, host)?,
                Op::Initialize(class) => {
                    let site = CallSite { name: STATIC_INITIALIZER, arguments: 0, signature: None };
                    self.invoke_in(class, site, false, host)?;
                }
                Op::Concat | Op::Binary(_) => self.concatenate(host)?,
                Op::Return => {
                    let top = self.thread.stack.len() - 1;
                    self.thread.stack.swap(base, top);
                    self.thread.stack.truncate(base + 1);
                    self.thread.frames.pop();
                    if self.thread.frames.is_empty() {
                        return Ok(self.pop());
                    }
                }
                _ => {}
            }
        }
    }

    /// Carries out an op, or returns false if it must be left to [`Self::execute`] because it may
    /// change the frame or has allocated much. Some ops carry out the one after them too, which saves
    /// copying a value onto the stack only to take it off.
    #[inline(always)]
    fn step(&mut self, op: &Op, ops: &[Op], base: usize, next: &mut u32) -> Result<bool, Trap> {
        match *op {
            Op::Null => match (&ops[*next as usize], self.thread.stack.last_mut()) {
                (Op::Binary(operator @ (Operator::Equal | Operator::NotEqual)), Some(value))
                    if !matches!(value, Value::Primitive(_)) =>
                {
                    *value =
                        (matches!(value, Value::Null) == (*operator == Operator::Equal)).into();
                    *next += 1;
                }
                _ => self.push(Value::Null),
            },
            Op::Primitive(value) => self.push(Value::Primitive(value)),
            Op::String(name) => self.push(Value::String(self.program.string(name).clone())),
            Op::Load(slot) => {
                let value = &self.thread.stack[base + slot as usize];
                let result = match (&ops[*next as usize], value) {
                    (Op::InstanceOf(class), _) => self.is_instance(value, *class).into(),
                    (Op::GetOwn(index), Value::Object(object)) => {
                        self.object(*object).values[*index as usize].clone()
                    }
                    _ => {
                        self.push(value.clone());
                        return Ok(true);
                    }
                };
                *next += 1;
                self.push(result);
            }
            Op::Store(slot) => self.thread.stack[base + slot as usize] = self.pop(),
            Op::Duplicate => {
                match (&ops[*next as usize], &self.thread.stack[self.thread.stack.len() - 1]) {
                    (Op::JumpIf(when, target), Value::Primitive(Primitive::Boolean(value))) => {
                        *next = if value == when { *target } else { *next + 1 };
                    }
                    (_, value) => self.push(value.clone()),
                }
            }
            Op::Pop => _ = self.pop(),
            Op::New(class) => {
                let object = self.instantiate(class);
                self.push(object);
            }
            Op::GetOwn(index) => {
                let object = self.pop_reference()?;
                self.push(self.object(object).values[index as usize].clone());
            }
            Op::SetOwn(index) => {
                let value = self.pop();
                let object = self.pop_reference()?;
                self.set_field(object, index as usize, value)?;
            }
            Op::GetField(name) => {
                let object = self.pop_reference()?;
                let value = self.field(object, name)?;
                self.push(value);
            }
            Op::SetField(name) => {
                let value = self.pop();
                let object = self.pop_reference()?;
                self.set_field(object, self.field_index(object, name)?, value)?;
            }
            Op::GetStatic(index) => self.push(self.static_field(index).clone()),
            Op::SetStatic(index) => {
                let value = self.pop();
                let value = self.convert(value, self.program.statics[index as usize])?;
                self.store_static(index, value);
            }
            Op::Initialize(class) if self.begin_initializing(class) => return Ok(false),
            Op::Initialize(_) => self.push(Value::Null),
            Op::NewArray(element) => {
                let length = self.pop_primitive()?.as_long();
                let array = self.new_array(element, length)?;
                self.push(array);
                return Ok(false);
            }
            Op::ArrayOf(element, length) => self.pack(element, length as usize)?,
            Op::GetElement => {
                let (array, index) = self.pop_element()?;
                self.push(self.object(array).values[index].clone());
            }
            Op::SetElement => {
                let value = self.pop();
                let (array, index) = self.pop_element()?;
                let value = self.convert(value, self.object(array).element)?;
                self.store(array, index, value);
            }
            Op::Unary(operator) => {
                let operand = self.pop_primitive()?;
                let result = operand.unary(operator).ok_or_else(|| wrong_kind(operand))?;
                self.push(Value::Primitive(result));
            }
            Op::Binary(Operator::Add) if self.has_text_operand() => return Ok(false),
            Op::Binary(operator) => {
                let right = self.pop();
                let left = self.pop();
                let result = self.binary(&left, operator, &right)?;
                self.push(Value::Primitive(result));
            }
            Op::Convert(shape) => self.convert_in_place(self.thread.stack.len() - 1, shape)?,
            Op::ConvertLike => {
                let value = self.pop();
                let value = match self.pop() {
                    Value::Primitive(old) => self.convert(value, Shape::Primitive(old.kind()))?,
                    Value::Boxed(old) if value.as_str().is_none() => {
                        let unboxed = self.convert(value, Shape::Primitive(old.kind()))?;
                        self.convert(unboxed, Shape::Reference)?
                    }
                    _ => value,
                };
                self.push(value);
            }
            Op::InstanceOf(class) => {
                let value = self.pop();
                self.push(self.is_instance(&value, class).into());
            }
            Op::Jump(target) => {
                *next = target;
                self.check_heap()?;
            }
            Op::JumpIf(when, target) => {
                let condition = match self.thread.stack.last() {
                    Some(&Value::Primitive(Primitive::Boolean(value))) => {
                        self.thread.stack.truncate(self.thread.stack.len() - 1);
                        Primitive::Boolean(value)
                    }
                    _ => self.pop_primitive()?,
                };
                match condition {
                    Primitive::Boolean(value) if value == when => *next = target,
                    Primitive::Boolean(_) => {}
                    other => return Err(wrong_kind(other)),
                }
            }
            Op::JumpBack(slot) => {
                *next = self.thread.stack[base + slot as usize].as_long().unwrap_or(0) as u32;
            }
            Op::Try(target) => self.thread.handlers.push(Handler {
                frames: self.thread.frames.len() as u32,
                stack: self.thread.stack.len() as u32,
                target,
            }),
            Op::EndTry => _ = self.thread.handlers.pop(),
            Op::Throw => return Err(Trap::Throw(Value::Object(self.pop_reference()?))),
            Op::Concat
            | Op::Invoke(_)
            | Op::InvokeSpecial(..)
            | Op::InvokeStatic(..)
            | Op::Return => return Ok(false),
        }
        Ok(true)
    }

    /// `None` is the class of `null`.
    #[inline]
    pub(super) fn class_of(&self, value: &Value) -> Option<ClassId> {
        Some(match value {
            Value::Null => return None,
            Value::Primitive(value) => value.kind() as ClassId,
            Value::Boxed(value) => value.kind() as ClassId,
            Value::String(_) => STRING,
            Value::Object(reference) => self.object(*reference).class,
        })
    }

    pub(super) fn class_name(&self, value: &Value) -> &str {
        self.class_of(value).map_or("null", |class| &self.program.class(class).name)
    }

    pub(super) fn is_instance(&self, value: &Value, class: ClassId) -> bool {
        self.class_of(value).is_some_and(|own| self.program.class(own).ancestors.contains(&class))
    }

    pub(super) fn wrong_type(&self, value: &Value) -> Trap {
        match value {
            Value::Null => NULL_POINTER,
            _ => Reason::WrongType(self.class_name(value).to_owned()).into(),
        }
    }

    pub(super) fn reference(&self, value: &Value) -> Result<Reference, Trap> {
        match value {
            Value::Object(reference) => Ok(*reference),
            _ => Err(self.wrong_type(value)),
        }
    }

    pub(super) fn primitive(&self, value: &Value) -> Result<Primitive, Trap> {
        value.primitive().ok_or_else(|| self.wrong_type(value))
    }

    fn pop_reference(&mut self) -> Result<Reference, Trap> {
        let value = self.pop();
        self.reference(&value)
    }

    fn pop_primitive(&mut self) -> Result<Primitive, Trap> {
        let value = self.pop();
        self.primitive(&value)
    }

    fn pop_element(&mut self) -> Result<(Reference, usize), Trap> {
        let index = self.pop_primitive()?.as_long();
        let array = self.pop_reference()?;
        let object = self.object(array);
        let length = object.values.len();
        if object.class != ARRAY {
            return Err(self.wrong_type(&Value::Object(array)));
        }
        if !(0..length as i64).contains(&index) {
            let message = format!("Index {index} out of bounds for length {length}");
            return Err(Trap::Raise("ArrayIndexOutOfBoundsException", message.into()));
        }
        Ok((array, index as usize))
    }

    pub(super) fn new_array(&mut self, element: Shape, length: i64) -> Result<Value, Trap> {
        if length < 0 {
            return Err(Trap::Raise("NegativeArraySizeException", length.to_string().into()));
        }
        if length > limits::HEAP_BYTES as i64 / 4 {
            return Err(Reason::HeapTooLarge.into());
        }
        Ok(self.allocate(Object::array(element, vec![Value::default_of(element); length as usize])))
    }

    /// Replaces the top values by an array of them.
    pub(super) fn pack(&mut self, element: Shape, length: usize) -> Result<(), Trap> {
        let values = self.thread.stack.split_off(self.thread.stack.len() - length);
        let values = values.into_iter().map(|value| self.convert(value, element));
        let array = Object::array(element, values.collect::<Result<_, _>>()?);
        let array = self.allocate(array);
        self.push(array);
        Ok(())
    }

    fn field_index(&self, object: Reference, name: Name) -> Result<usize, Trap> {
        let fields = &self.program.class(self.object(object).class).fields;
        let unknown = || Reason::UnknownName(self.program.string(name).to_string()).into();
        fields.iter().rposition(|field| field.name == name).ok_or_else(unknown)
    }

    fn field(&self, reference: Reference, name: Name) -> Result<Value, Trap> {
        let object = self.object(reference);
        if object.class == ARRAY && name == LENGTH {
            return Ok(Value::from(object.values.len() as i32));
        }
        Ok(object.values[self.field_index(reference, name)?].clone())
    }

    pub(super) fn set_field(
        &mut self,
        object: Reference,
        index: usize,
        value: Value,
    ) -> Result<(), Trap> {
        let shape = self.program.class(self.object(object).class).fields[index].shape;
        let value = self.convert(value, shape)?;
        self.store(object, index, value);
        Ok(())
    }

    /// Most values on the stack have their shape already, and are left where they are.
    #[inline(always)]
    pub(super) fn convert_in_place(&mut self, index: usize, shape: Shape) -> Result<(), Trap> {
        let has_shape = match (&self.thread.stack[index], shape) {
            (Value::Primitive(value), Shape::Primitive(kind)) => value.kind() == kind,
            (Value::Primitive(_), _) | (_, Shape::Primitive(_)) => false,
            _ => true,
        };
        if !has_shape {
            let value = std::mem::take(&mut self.thread.stack[index]);
            self.thread.stack[index] = self.convert(value, shape)?;
        }
        Ok(())
    }

    pub(super) fn convert(&self, value: Value, shape: Shape) -> Result<Value, Trap> {
        Ok(match (shape, value) {
            (Shape::Primitive(kind), value) => {
                let primitive = self.primitive(&value)?;
                Value::Primitive(primitive.to(kind).ok_or_else(|| wrong_kind(primitive))?)
            }
            (Shape::Class(_) | Shape::Reference, Value::Primitive(primitive)) => {
                // `Byte b = 1` narrows the constant before it boxes it.
                let kind = shape.boxed_kind().unwrap_or(primitive.kind());
                Value::Boxed(Arc::new(primitive.to(kind).unwrap_or(primitive)))
            }
            (_, value) => value,
        })
    }

    fn binary(&self, left: &Value, operator: Operator, right: &Value) -> Result<Primitive, Trap> {
        let is_primitive = |value: &Value| matches!(value, Value::Primitive(_));
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            let is_numeric = (is_primitive(left) || is_primitive(right))
                && [left, right].iter().all(|side| side.primitive().is_some());
            if !is_numeric {
                let is_same = self.is_same(left, right)?;
                return Ok(Primitive::Boolean(is_same == (operator == Operator::Equal)));
            }
        }
        let left = self.primitive(left)?;
        left.binary(operator, self.primitive(right)?).map_err(|error| match error {
            ArithmeticError::DivisionByZero => {
                Trap::Raise("ArithmeticException", "/ by zero".into())
            }
            ArithmeticError::WrongKind => wrong_kind(left),
        })
    }

    fn is_same(&self, left: &Value, right: &Value) -> Result<bool, Trap> {
        Ok(match (left, right) {
            (Value::Primitive(_), other) | (other, Value::Primitive(_)) => {
                return Err(self.wrong_type(other));
            }
            (Value::Null, Value::Null) => true,
            (Value::Boxed(left), Value::Boxed(right)) => {
                Arc::ptr_eq(left, right) || left == right && left.has_cached_box()
            }
            (Value::String(left), Value::String(right)) => Arc::ptr_eq(left, right),
            (Value::Object(left), Value::Object(right)) => {
                self.thread.follow(*left) == self.thread.follow(*right)
            }
            _ => false,
        })
    }

    fn operands(&self) -> &[Value] {
        &self.thread.stack[self.thread.stack.len() - 2..]
    }

    fn has_text_operand(&self) -> bool {
        self.operands().iter().any(|value| matches!(value, Value::String(_) | Value::Object(_)))
    }

    /// An object's `toString` is code, so joining one is left to the library.
    fn concatenate(&mut self, host: &mut dyn Host) -> Result<(), Trap> {
        let mut text = String::new();
        for operand in self.operands() {
            match operand {
                Value::Null => text.push_str("null"),
                Value::String(part) => text.push_str(part),
                Value::Primitive(value) => _ = write!(text, "{value}"),
                Value::Boxed(value) => _ = write!(text, "{value}"),
                Value::Object(_) => {
                    let site = CallSite { name: CONCAT, arguments: 2, signature: None };
                    return self.invoke_in(STRING, site, false, host);
                }
            }
        }
        self.thread.stack.truncate(self.thread.stack.len() - 2);
        let text = self.new_string(&text)?;
        self.push(text);
        Ok(())
    }
}

fn wrong_kind(value: Primitive) -> Trap {
    Reason::WrongType(value.kind().keyword().to_owned()).into()
}
