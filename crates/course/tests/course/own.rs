//! A teacher's own lesson, in one file.

use halfwheel_course::{Lesson, Task, check, own};
use halfwheel_prose::LessonFile;
use halfwheel_text::{Lang, Words};

fn read(text: &str, lang: Lang) -> Result<Lesson, String> {
    own::read(LessonFile::parse(text), &Words::built_in(lang)).map_err(|error| format!("{error:#}"))
}

fn sample(lang: Lang) -> &'static str {
    Words::built_in(lang).find("teach.lesson.sample").unwrap()
}

#[test]
fn the_sample_is_a_true_prediction_however_it_is_saved() {
    let claims = "\n```toml lesson.toml\nstep.step-1.answers = ['A.deductions = 1', 'A.deductions = 0']\n```\n";
    for lang in Lang::ALL {
        let text = format!("\u{feff}{}{claims}", sample(lang)).replace('\n', "\r\n");
        let lesson = read(&text, lang).unwrap();
        assert!(lesson.steps[0].task == Task::Predict);
        assert_eq!(check::mistakes_in_own(&lesson), [""; 0]);

        let swapped = text.replace("= 1'", "= 2'").replace("= 0'", "= 1'");
        assert_eq!(check::mistakes_in_own(&read(&swapped, lang).unwrap()).len(), 1);
    }
}

#[test]
fn the_lessons_in_the_teachers_guide_are_sound() {
    let pages = [
        include_str!("../../../../docs/teaching.md"),
        include_str!("../../../../docs/teaching.zh.md"),
    ];
    for (page, lang) in pages.into_iter().zip(Lang::ALL) {
        let (_, rest) = page.split_once("````markdown\n").unwrap();
        let lesson = read(rest.split_once("````").unwrap().0, lang).unwrap();
        assert_eq!(check::mistakes_in_own(&lesson), [""; 0]);
    }
}

#[test]
fn the_write_step_in_the_authors_guide_is_sound() {
    let page = include_str!("../../../../docs/lessons.md");
    let (step, _) = page.split_once("[step.write]").unwrap().1.split_once("```").unwrap();
    let text = format!(
        "# Title\n\n## Step {{#write}}\n\nText.\n\n```toml lesson.toml\n[step.write]{step}```\n\n\
        ```toml stub.toml\nfault = [{{ kind = 'drop', message = 'end' }}]\n```\n"
    );
    assert_eq!(check::mistakes_in_own(&read(&text, Lang::En).unwrap()), [""; 0]);
}

#[test]
fn a_mistake_is_told_in_the_teachers_language() {
    let text = sample(Lang::Zh).replace("local-commit", "local-comit");
    let said = read(&text, Lang::Zh).err().unwrap();
    assert!(said.contains("local-commit") && said.contains("位置"), "{said}");
}

#[test]
fn no_markup_of_the_authors_reaches_the_page() {
    let hostile = "<script>x</script>\n\n[a](javascript:x) [b](JaVaScRiPt:x) <data:x> ![c](https://example.org/c.png)\n\n### d {#e .f onclick=x}\n\n";
    let text = sample(Lang::En).replace("The order is", &format!("{hostile}The order is"));
    let lesson = read(&text, Lang::En).unwrap();
    let html = own::for_the_page(&lesson, &text, &Words::built_in(Lang::En)).introduction.0;
    assert!(html.contains("&lt;script&gt;") && html.contains("<h3>d</h3>"), "{html}");
    assert_eq!(html.matches("href=").count(), 1, "{html}");
    assert!(!html.contains("<img"));
}
