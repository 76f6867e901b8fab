//! The page can say how true each system on its stage is.

use halfwheel_shop::{Run, language};
use halfwheel_story::starts::STARTS;
use halfwheel_text::{Lang, Words};

#[test]
fn every_system_of_a_starting_point_has_a_line_and_details() {
    let mut systems = Vec::new();
    for start in STARTS {
        let run = Run::new(&language::read(start.text).unwrap());
        systems.extend(
            run.cast().nodes.iter().map(|member| member.system).filter(|system| !system.is_empty()),
        );
    }
    assert!(systems.contains(&"rocketmq") && systems.contains(&"pulsar"));
    for words in Lang::ALL.map(Words::built_in) {
        for key in systems
            .iter()
            .flat_map(|system| ["line", "details"].map(|part| format!("fidelity.{system}.{part}")))
        {
            assert!(words.find(&key).is_some(), "{key} is missing");
        }
    }
}
