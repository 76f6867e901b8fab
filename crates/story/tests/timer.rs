//! What the drawing of a timer shows, for timers that have really run.

use halfwheel_figure::geometry::{Point, Rect};
use halfwheel_figure::markup::Markup;
use halfwheel_figure::motion::Motion;
use halfwheel_figure::scene::{Anchor, Change, Entrance, Layer, Part, Scene, Shape, width_of};
use halfwheel_figure::timer::Drawing;
use halfwheel_shop::{Run, language};
use halfwheel_story::Localizer;
use halfwheel_systems::timers::TimerView;
use halfwheel_text::{Lang, Words};
use halfwheel_view::timer::{Timer, WheelForm};

/// A box's width and height, and the size of its smallest text.
type Size = (f32, f32, f32);

const PHONE: Size = (110.0, 130.0, 12.0);
const LARGE: Size = (600.0, 500.0, 14.0);
const SIZES: [Size; 9] = [
    PHONE,
    (170.0, 210.0, 12.0),
    (230.0, 250.0, 14.0),
    (340.0, 150.0, 12.0),
    (350.0, 460.0, 12.0),
    (400.0, 480.0, 14.0),
    LARGE,
    (1200.0, 400.0, 14.0),
    (1800.0, 800.0, 21.0),
];
const FORMS: [WheelForm; 2] = [WheelForm::Dial, WheelForm::Row];
const KINDS: [&str; 4] = ["textbook", "netty", "kafka", "heap"];
const HANDFUL: &str =
    "task = [{ delay = '5s' }, { delay = '25s' }, { delay = '45s' }, { delay = '28s' }]";

fn run(text: &str) -> Run {
    Run::new(&language::read(&format!("kind = 'timers'\n{text}")).unwrap())
}

fn timer(run: &Run, at: u64, words: &Words) -> Timer {
    let moment = run.moment(u32::MAX, at);
    let view = TimerView::of(&moment.nodes[0].panels[0].body).expect("the panel is a timer");
    let localizer = Localizer { words, scenario: run.scenario(), cast: run.cast() };
    halfwheel_story::timer::view(view, &localizer)
}

fn draw(timer: &Timer, at: u64, size: Size, form: WheelForm, words: &Words) -> Scene {
    let (width, height, text_size) = size;
    let area = Rect::new(0.0, 0.0, width, height);
    let shapes = Drawing { timer, key: "t", area, form, text_size, words, at }.shapes();
    Scene { width, height, at, shapes, ..Scene::default() }
}

fn dial(text: &str, at: u64, size: Size) -> Scene {
    let words = Words::built_in(Lang::En);
    draw(&timer(&run(text), at, &words), at, size, WheelForm::Dial, &words)
}

/// Each text of a shape, with its size and its box in the scene.
fn texts(shape: &Shape) -> impl Iterator<Item = (&str, f32, Rect)> {
    shape.parts.iter().filter_map(|part| {
        let Part::Text { at, size, anchor, text, .. } = part else { return None };
        let scale = shape.pose.scale_x;
        let width = width_of(text, size * scale);
        let shift = if *anchor == Anchor::Start { width / 2.0 } else { 0.0 };
        let middle = shape.pose.point().offset(at.x * scale + shift, at.y * scale);
        Some((text.as_str(), size * scale, Rect::around(middle, width, size * scale)))
    })
}

fn all_text(scene: &Scene) -> String {
    scene.shapes.iter().flat_map(texts).map(|(text, ..)| format!("{text} ")).collect()
}

fn shape<'a>(scene: &'a Scene, name: &str) -> &'a Shape {
    let key = format!("t/{name}");
    scene.shapes.iter().find(|shape| shape.key == key).unwrap_or_else(|| panic!("no {name}"))
}

fn check_layout(scene: &Scene, text_size: f32, case: &str) {
    let area = Rect::new(0.0, 0.0, scene.width, scene.height).inset(-0.5);
    let is_inside = |rect: Rect| {
        rect.x >= area.x
            && rect.y >= area.y
            && rect.right() <= area.right()
            && rect.bottom() <= area.bottom()
    };
    let texts: Vec<_> = scene.shapes.iter().flat_map(texts).collect();
    for (index, (text, size, rect)) in texts.iter().enumerate() {
        assert!(*size >= text_size, "{text} is small: {case}");
        assert!(is_inside(*rect), "{text} is outside: {case}");
        for (other, _, room) in &texts[..index] {
            assert!(!rect.overlaps(*room), "{text} overlaps {other}: {case}");
        }
    }
    for (index, shape) in scene.shapes.iter().enumerate() {
        let key = &shape.key;
        assert!(scene.shapes[..index].iter().all(|other| other.key != *key), "two {key}: {case}");
        for part in shape.parts.iter().filter(|_| key != "t/pointer") {
            let Part::Rect { rect, .. } = part else { continue };
            let scale = shape.pose.scale_x;
            let corner = shape.pose.point().offset(rect.x * scale, rect.y * scale);
            let rect =
                Rect::new(corner.x, corner.y, rect.width * scale, rect.height * shape.pose.scale_y);
            assert!(is_inside(rect), "{key} is outside: {case}");
        }
    }
}

#[test]
fn every_drawing_stays_in_its_box_with_its_text_large_and_apart() {
    let wheels = [("1s", 20), ("1s", 2), ("100ms", 512), ("1ms", 65_536), ("1s", 7), ("1s", 60)];
    let loads = [
        HANDFUL,
        "task = [{ id = 'a rather long name', delay = '29d' }, { id = '订单超时', delay = '9s' }]",
        "task = [{ delay = '1s', runs_for = '9s' }, { delay = '2s' }, { at = '2s', delay = '3s' }]",
        "task = [{ count = 12, delay = '25s' }]",
        "task = [{ count = 31, delay = '4s', spread = '2m' }]",
        "task = [{ count = 2000, delay = '1s', spread = '30s' }]",
    ];
    let languages = Lang::ALL.map(Words::built_in);
    for (kind, (tick, buckets)) in KINDS.iter().flat_map(|kind| wheels.map(|wheel| (kind, wheel))) {
        for load in loads {
            let wheel =
                format!("wheel = {{ type = '{kind}', tick = '{tick}', buckets = {buckets} }}");
            let run = run(&format!("{wheel}\n{load}"));
            for (at, words) in [0, 3_000, 21_000]
                .iter()
                .flat_map(|at| languages.iter().map(move |words| (*at, words)))
            {
                let timer = timer(&run, at, words);
                for (size, form) in SIZES.iter().flat_map(|size| FORMS.map(|form| (*size, form))) {
                    let case = format!("{wheel} {load} at {at} in {size:?} as {form:?}");
                    check_layout(&draw(&timer, at, size, form, words), size.2, &case);
                }
            }
        }
    }
}

#[test]
fn a_handful_of_tasks_keep_their_rounds_and_bucket_numbers_at_every_size() {
    let words = Words::built_in(Lang::En);
    let timer = timer(&run(HANDFUL), 0, &words);
    for (size, form) in SIZES.iter().flat_map(|size| FORMS.map(|form| (*size, form))) {
        let scene = draw(&timer, 0, size, form, &words);
        let text = |name: &str| texts(shape(&scene, name)).next().unwrap().0.to_owned();
        let rounds = [0, 1, 2, 3].map(|task| text(&format!("rounds/{task}.0")));
        assert_eq!(rounds, ["0", "1", "2", "1"], "{size:?} {form:?}");
        assert_eq!([text("number/0/5"), text("number/0/8")], ["5", "8"]);
    }
}

#[test]
fn five_tasks_in_five_buckets_all_show_on_a_phone() {
    let words = Words::built_in(Lang::En);
    let delays =
        ["4s", "6500ms", "25s", "47s", "52s"].map(|delay| format!("{{ delay = '{delay}' }}"));
    let timer = timer(&run(&format!("task = [{}]", delays.join(", "))), 0, &words);
    for form in FORMS {
        let scene = draw(&timer, 0, PHONE, form, &words);
        let badges = scene.shapes.iter().filter(|shape| shape.layer == Layer::Badges);
        assert_eq!(badges.count(), 5, "{form:?}");
    }
}

#[test]
fn a_task_shows_its_arithmetic_and_then_how_late_it_was() {
    let text = "task = [{ delay = '44250ms' }]";
    let start = all_text(&dial(text, 0, LARGE));
    for expected in ["A: remainingRounds = 2", "(0 + 45) mod 20 = 5", "⌊(45 − 1) / 20⌋ = 2"] {
        assert!(start.contains(expected), "{start}");
    }
    assert!(all_text(&dial(text, 0, PHONE)).contains("A: 2 rounds left"));
    let end = all_text(&dial(text, 45_000, LARGE));
    assert!(end.contains("due 00:44.250 · fired 00:45.0 · 750 ms late"), "{end}");
}

#[test]
fn a_narrow_drawing_says_the_rounds_before_anything_else() {
    for width in [72.0, 85.0, 100.0] {
        let text = all_text(&dial("task = [{ delay = '25s' }]", 0, (width, 200.0, 12.0)));
        assert!(text.contains("A: 1 round"), "{width}: {text}");
    }
}

#[test]
fn the_rounds_flip_at_the_instant_when_the_pointer_passes() {
    for (kind, passes_at) in [("textbook", 5_000), ("netty", 14_000)] {
        let text = format!("wheel.type = '{kind}'\ntask = [{{ delay = '45s' }}]");
        let before = dial(&text, passes_at - 1, LARGE);
        let after = dial(&text, passes_at + 2_500, LARGE);
        for name in ["rounds/0.0", "note/0.0"] {
            let flipped = shape(&after, name);
            assert_ne!(shape(&before, name).id(), flipped.id());
            assert_eq!((flipped.change, flipped.since), (Change::Flip, Some(passes_at)));
        }
    }
}

#[test]
fn the_pointer_is_on_a_tasks_bucket_when_it_fires() {
    for (kind, fires_at, angle) in [("textbook", 45_000, 90.0), ("netty", 46_000, 13.0 * 11.25)] {
        let text = format!("wheel.type = '{kind}'\ntask = [{{ delay = '45s' }}]");
        assert_eq!(run(&text).report.tasks()[0].fired_ms, Some(fires_at));
        let scene = dial(&text, 0, LARGE);
        let pointer = shape(&scene, "pointer");
        assert_eq!(pointer.timed.unwrap().pose(pointer.pose, fires_at).angle, angle);
    }
}

#[test]
fn a_slow_task_holds_the_pointer_on_its_own_bucket() {
    let text = "wheel.type = 'netty'\ntask = [{ delay = '3s', runs_for = '9s' }]";
    for at in [5_000, 12_000] {
        let scene = dial(text, at, LARGE);
        let pointer = shape(&scene, "pointer");
        assert_eq!((pointer.pose.angle, pointer.timed), (3.0 * 11.25, None));
        assert!(all_text(&scene).contains("A slow task holds the thread until 00:13.0."));
    }
}

#[test]
fn only_the_task_that_cascades_moves_and_it_moves_inward() {
    let text = "wheel.type = 'kafka'\ntask = [{ delay = '45s' }, { delay = '15m' }]";
    let before = dial(text, 0, LARGE);
    let centre = shape(&before, "floor").pose.point();
    let motion = Motion::between(&before, dial(text, 40_000, LARGE), &[], 1_000.0);
    let chips = motion.tracks.iter().filter(|track| track.shape.layer == Layer::Items);
    let moving: Vec<_> = chips.filter(|track| track.moves()).collect();
    assert_eq!(moving.iter().map(|track| track.shape.entity).collect::<Vec<_>>(), [Some(0)]);
    let radius = |time| moving[0].pose_at(time).point().distance(centre);
    assert!(radius(1_000.0) < radius(0.0) - 20.0);
}

#[test]
fn a_new_task_sifts_up_from_the_last_leaf_through_its_parents() {
    let text = "wheel.type = 'heap'\n\
        task = [{ delay = '7s' }, { delay = '8s' }, { delay = '9s' }, { at = '1s', delay = '1s' }]";
    let scene = dial(text, 1_000, LARGE);
    let at = |task: u32| -> Point { shape(&scene, &format!("task/{task}.0")).pose.point() };
    assert_eq!(shape(&scene, "task/3.0").entrance, Entrance::From(vec![at(1), at(0), at(3)]));
}

#[test]
fn the_drawing_does_not_grow_with_the_tasks() {
    let text = "wheel.buckets = 65536\ntask = [{ count = 50000, delay = '1s', spread = '1d' }]";
    let scene = dial(text, 0, LARGE);
    assert_eq!(Markup::from(&scene).to_string().matches("class=\"heat\"").count(), 128);
    assert!(scene.shapes.len() < 180);
    assert!(all_text(&scene).contains("50,000 tasks"));
}

#[test]
fn a_tasks_name_stays_text_in_every_structure() {
    for kind in KINDS {
        let text = format!("wheel.type = '{kind}'\ntask = [{{ id = '<u>', delay = '9s' }}]");
        let markup = Markup::from(&dial(&text, 2_000, LARGE)).to_string();
        assert!(markup.contains("&lt;u&gt;") && !markup.contains("<u>"), "{markup}");
    }
}
