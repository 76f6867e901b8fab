//! The reader's code in a text, with what the compiler says of it.

use halfwheel_shop::compiled;
use halfwheel_shop::settings::code::CODE;
use halfwheel_spring::ForeignCall;
use halfwheel_text::Words;
use halfwheel_view::document::Document;
use halfwheel_view::source::{Call, Mistake, Source};

use super::readings;
use crate::examples;
use crate::patch::{Draft, Reading};

/// One mistake often causes more, and they would bury the code.
const MAX_MISTAKES: usize = 8;

pub fn read(document: &Document, words: &Words) -> Source {
    let draft = Draft::new(&document.text, document.variant);
    let Some((code, calls)) = draft.get(&CODE.spec).zip(draft.calls()) else {
        return Source::default();
    };
    let code = code.unwrap_or_default();
    let mut source = Source::default();
    let pairs: Vec<_> = calls.iter().map(Reading::pair).collect();
    let compilation = (!code.trim().is_empty()).then(|| compiled::get(&code, &pairs)).flatten();
    if let Some(compilation) = compilation {
        let mistakes = compilation.unit.as_ref().err().into_iter().flatten();
        source.mistakes = mistakes.take(MAX_MISTAKES).map(|found| mistake(words, found)).collect();
        source.calls = compilation.foreign_calls.iter().map(|found| call(found, &calls)).collect();
        source.readings = readings::offered(&compilation.foreign_calls, words);
    }
    let half = examples::halves().find(|half| half.code().trim() == code.trim());
    source.example = half.map(|half| (half.example.describe(words), half.is_fixed));
    Source { code: Some(code), ..source }
}

pub(super) fn mistake(words: &Words, mistake: &halfwheel_spring::Mistake) -> Mistake {
    let (key, arguments) = mistake.text();
    let arguments: Vec<_> = arguments.iter().map(|(name, value)| (*name, &**value)).collect();
    Mistake { line: mistake.line.max(1), cause: words.rich(key, &arguments) }
}

fn call(call: &ForeignCall, given: &[Reading]) -> Call {
    Call {
        name: call.name.clone(),
        reading: call.reading.clone(),
        is_proposed: given.iter().all(|given| given.call != call.name || given.is_proposed),
        is_written: !call.is_proposal,
    }
}
