//! Finding a method, and entering it.

use super::intrinsics::INTRINSICS;
use super::{Frame, Host, Machine, NULL_POINTER, Trap, Value, code_of};
use crate::program::{ARRAY, Body, CALL, CallSite, ClassId, FunctionId, MISSING, Name, Shape};
use crate::{Reason, limits};

/// Frames of the library and of generated code do not count towards the reader's limit, but a
/// `toString` of a list that holds itself must end too.
const MAX_FRAMES: usize = 8 * limits::DEPTH;

impl Machine<'_> {
    pub(super) fn invoke(&mut self, site: CallSite, host: &mut dyn Host) -> Result<(), Trap> {
        let receiver = &self.thread.stack[self.thread.stack.len() - site.arguments as usize - 1];
        let class = self.class_of(receiver).ok_or(NULL_POINTER)?;
        self.invoke_in(class, site, true, host)
    }

    pub(super) fn invoke_in(
        &mut self,
        class: ClassId,
        site: CallSite,
        has_receiver: bool,
        host: &mut dyn Host,
    ) -> Result<(), Trap> {
        let mut arguments = site.arguments as usize;
        let by_values = |name| CallSite { name, signature: None, ..site };
        let found = self.resolve(class, site).or_else(|| self.resolve(class, by_values(CALL)));
        let function = match found {
            Some(function) => function,
            None => {
                let missing = self.overloads(class, MISSING).next();
                let missing = missing.ok_or_else(|| self.unknown_call(class, site.name))?;
                self.pack(Shape::Reference, arguments)?;
                let name = Value::String(self.program.string(site.name).clone());
                self.thread.stack.insert(self.thread.stack.len() - 1, name);
                arguments = 2;
                missing
            }
        };
        let is_static = self.program.function(function).is_static;
        if is_static && has_receiver {
            self.thread.stack.remove(self.thread.stack.len() - arguments - 1);
        } else if !is_static && !has_receiver {
            return Err(self.unknown_call(class, site.name));
        }
        self.enter(function, arguments, host)
    }

    fn unknown_call(&self, class: ClassId, name: Name) -> Trap {
        let class = self.program.class(class).name.trim_start_matches('$');
        Reason::UnknownCall(format!("{class}.{}", self.program.string(name))).into()
    }

    /// The nearest class's come first.
    fn overloads(&self, class: ClassId, name: Name) -> impl Iterator<Item = FunctionId> {
        let program = self.program;
        let ancestors = program.class(class).ancestors.iter();
        ancestors.flat_map(move |ancestor| program.class(*ancestor).methods_named(name))
    }

    #[inline(always)]
    fn resolve(&self, class: ClassId, site: CallSite) -> Option<FunctionId> {
        // No signature has an id this high, so the number of arguments can stand in its place.
        let signature =
            site.signature.unwrap_or(u32::from(u16::MAX).saturating_sub(site.arguments));
        let is_distinct =
            site.signature.is_some() || signature as usize >= self.program.signatures.len();
        let find = || self.resolve_statically(class, site);
        let known = if is_distinct {
            self.program.dispatch.get_or_find([class, site.name, signature], find)
        } else {
            find()
        };
        known.or_else(|| self.resolve_by_values(class, site))
    }

    /// The function that a site calls whatever its arguments are, if there is one.
    #[cold]
    fn resolve_statically(&self, class: ClassId, site: CallSite) -> Option<FunctionId> {
        let program = self.program;
        let mut overloads = self.overloads(class, site.name);
        let Some(chosen) = site.signature else {
            let mut candidates = overloads
                .filter(|function| program.signature_of(*function).takes(site.arguments as usize));
            return candidates.next().filter(|_| candidates.next().is_none());
        };
        overloads.find(|function| {
            program.function(*function).signature == chosen
                || program.signature_of(*function).overrides(&program.signatures[chosen as usize])
        })
    }

    fn resolve_by_values(&self, class: ClassId, site: CallSite) -> Option<FunctionId> {
        let program = self.program;
        let count = site.arguments as usize;
        let mut candidates = self
            .overloads(class, site.name)
            .filter(|function| program.signature_of(*function).takes(count))
            .peekable();
        let first = candidates.next()?;
        if candidates.peek().is_none() {
            return Some(first);
        }
        let shape_of = |value: &Value| match value {
            Value::Primitive(value) => Shape::Primitive(value.kind()),
            _ => self.class_of(value).map_or(Shape::Reference, Shape::Class),
        };
        let arguments = &self.thread.stack[self.thread.stack.len() - count..];
        let shapes: Vec<Shape> = arguments.iter().map(shape_of).collect();
        std::iter::once(first).chain(candidates).min_by_key(|function| {
            program.signature_of(*function).distance(&shapes, &program.classes).unwrap_or(u32::MAX)
        })
    }

    #[inline(always)]
    fn enter(&mut self, id: FunctionId, arguments: usize, host: &mut dyn Host) -> Result<(), Trap> {
        let function = self.program.function(id);
        let signature = self.program.signature_of(id);
        let mut fixed = &signature.parameters[..];
        let first = self.thread.stack.len() - arguments;
        if let Some((element, before)) = fixed.split_last().filter(|_| signature.is_variadic) {
            let is_packed = arguments == fixed.len()
                && self.class_of(&self.thread.stack[first + before.len()]) == Some(ARRAY);
            if !is_packed {
                self.pack(*element, arguments - before.len())?;
            }
            fixed = before;
        }
        for (index, shape) in (first..).zip(fixed) {
            self.convert_in_place(index, *shape)?;
        }
        let base = first - usize::from(!function.is_static);
        match &function.body {
            Body::Code(code) => {
                if self.thread.frames.len() > limits::DEPTH {
                    self.check_depth()?;
                }
                self.thread.stack.resize_with(base + code.slots as usize, Value::default);
                self.thread.frames.push(Frame { function: id, next: 0, base: base as u32 });
                Ok(())
            }
            Body::Intrinsic(index) => {
                let mut arguments = [const { Value::Null }; 3];
                for (slot, value) in arguments.iter_mut().zip(self.thread.stack.drain(base..)) {
                    *slot = value;
                }
                self.charge(arguments.iter().filter_map(Value::as_str).map(str::len).sum());
                let result = INTRINSICS[*index as usize].1(self, &arguments)?;
                self.push(result);
                Ok(())
            }
            Body::Host(index) => {
                host.calling(self.thread, self.memory);
                let reply = host.call(*index, &self.thread.stack[first..]);
                self.thread.stack.truncate(base);
                self.accept(reply.ok_or(Trap::Wait)?)
            }
        }
    }

    #[cold]
    fn check_depth(&self) -> Result<(), Trap> {
        let frames = &self.thread.frames;
        let is_own = |frame: &&Frame| !code_of(self.program, frame.function).lines.is_empty();
        let is_too_deep =
            frames.len() >= MAX_FRAMES || frames.iter().filter(is_own).count() > limits::DEPTH;
        if is_too_deep { Err(Reason::CallsTooDeep.into()) } else { Ok(()) }
    }
}
