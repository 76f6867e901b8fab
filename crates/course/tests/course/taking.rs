//! Lessons as the page takes them: baked, read back, and played.

use halfwheel_course::site;
use halfwheel_picture::course::{AttemptStatus, LearnerProgress, Player, Script};
use halfwheel_picture::{Lang, Words};
use halfwheel_shop::goal::Judgement;
use halfwheel_shop::language;
use halfwheel_sim::scenario::Scenario;

use crate::course;

fn script(id: &str) -> Script {
    site::scripts(&course(), &Words::built_in(Lang::En))
        .into_iter()
        .find(|script| script.id == id)
        .unwrap()
}

/// Plays a scenario to its end, and lets any trial finish.
fn attempt(player: &mut Player, scenario: &Scenario) {
    let (session, _) = player.session(scenario);
    player.observe(&session, session.story.last_step());
    while player.outcome == AttemptStatus::Searching {
        player.search(10_000);
    }
}

fn with_fault(player: &Player, fault: &str) -> Scenario {
    language::read(&format!("{}\n[[fault]]\n{fault}", language::write(&player.given))).unwrap()
}

fn with_lever(player: &Player, word: &str) -> Scenario {
    let lever = &player.goal.levers[0];
    let mut design = player.given.clone();
    lever.pull(
        &mut design,
        (0..lever.values.len()).find(|position| lever.word(*position) == word).unwrap(),
    );
    design
}

#[test]
fn every_script_reads_back_and_every_panel_has_its_words() {
    let course = course();
    for words in Lang::ALL.map(Words::built_in) {
        for script in site::scripts(&course, &words) {
            assert_eq!(Script::read(&script.write()), script);
            for step in
                (0..script.steps.len()).filter(|step| !script.steps[*step].scenario.is_empty())
            {
                let player = Player::new(script.clone(), step, None);
                let panel = player.panel(&words, &player.given, &LearnerProgress::default());
                let bare_key = [">course.", ">choice.", ">setting."]
                    .iter()
                    .find(|start| panel.contains(**start));
                assert_eq!(bare_key, None, "{}: {panel}", script.id);
            }
        }
    }
}

#[test]
fn a_mend_replays_the_learners_fault_and_must_survive_others_too() {
    let mut breaking = Player::new(script("two-writes"), 1, None);
    let broken = with_fault(&breaking, "kind = 'drop'\nmessage = 'send'");
    breaking.observe(&breaking.session(&broken).0, 0);
    assert!(!breaking.is_done, "the outcome waits for the end of the run");
    attempt(&mut breaking, &broken);
    assert!(breaking.is_done);

    let mut mending = Player::new(script("two-writes"), 2, breaking.winner());
    assert_eq!(mending.given, broken);
    let lucky = with_lever(&mending, "send-then-write");
    attempt(&mut mending, &lucky);
    assert!(!mending.is_done && mending.face_failure().is_some());
    let sound = with_lever(&mending, "outbox");
    attempt(&mut mending, &sound);
    assert!(mending.is_done);
}

#[test]
fn a_design_that_was_beaten_is_not_accepted_after_another_failure_has_been_played() {
    let mut breaking = Player::new(script("clocks"), 2, None);
    let broken = with_fault(&breaking, "kind = 'clock'\nnode = 'timeouts'\nat = '1s'\nby = '40s'");
    attempt(&mut breaking, &broken);
    let mut mending = Player::new(script("clocks"), 3, breaking.winner());
    for delay in ["timer-message", "redis-zset"] {
        let design = with_lever(&mending, delay);
        attempt(&mut mending, &design);
        assert!(!mending.is_done && mending.face_failure().is_some(), "{delay}");
    }
    let wheel = with_lever(&mending, "wheel");
    attempt(&mut mending, &wheel);
    assert!(mending.is_done);
}

#[test]
fn a_challenge_counts_only_when_it_was_not_given_away() {
    let mut player = Player::new(script("make-a-ghost"), 0, None);
    let mut progress = LearnerProgress::default();
    let solution = player.give_up();
    attempt(&mut player, &solution);
    player.record(&mut progress);
    assert!(
        player.outcome == AttemptStatus::Judged(Judgement::Met) && !progress.has("make-a-ghost")
    );

    let mut player = Player::new(script("make-a-ghost"), 0, None);
    let another_way =
        with_fault(&player, "kind = 'crash'\nnode = 'orders'\nafter = 'half-ack'\nfor = '5s'");
    attempt(&mut player, &another_way);
    player.record(&mut progress);
    assert!(progress.has("make-a-ghost") && progress.has("make-a-ghost+par"));
}

#[test]
fn progress_of_format_1_stays_readable() {
    let saved = include_str!("../format-1/progress.txt");
    let progress = LearnerProgress::read(saved).unwrap();
    assert_eq!(progress.to_string(), saved);
    assert_eq!(
        LearnerProgress::read(&format!("\u{feff}{}", saved.replace('\n', "\r\n"))).as_ref(),
        Ok(&progress)
    );
    assert_eq!(Player::first_step(&script("lost-commit"), None, &progress), 1);
}

#[test]
fn what_is_not_progress_is_refused() {
    let refusal = |text: &str| LearnerProgress::read(text).unwrap_err().key;
    assert_eq!(refusal("halfwheel-progress 2\n{}"), "course.progress.newer");
    let too_long = format!("halfwheel-progress 1\n{}", "a\n".repeat(LearnerProgress::MAX_BYTES));
    for text in ["", "two-writes", "halfwheel-progress 1\n<b>", &too_long] {
        assert_eq!(refusal(text), "course.progress.unreadable");
    }
}
