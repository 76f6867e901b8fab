//! The real systems, and how each is driven.

use crate::{Case, seeded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum System {
    Rocketmq,
    Kafka,
    Netty,
    KafkaWheel,
    Rabbitmq,
    Redis,
    Postgresql,
}

/// A Java program under `drivers/`, with the jars that it runs on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Driver {
    pub package: &'static str,
    /// A profile of `drivers/pom.xml`.
    pub profile: &'static str,
    pub most_cases: usize,
}

impl Driver {
    /// Whether the driver starts programs that are not jars.
    pub fn needs_servers(self) -> bool {
        matches!(self.package, "rocketmq" | "shop")
    }
}

impl System {
    pub const ALL: [Self; 7] = [
        Self::Rocketmq,
        Self::Kafka,
        Self::Netty,
        Self::KafkaWheel,
        Self::Rabbitmq,
        Self::Redis,
        Self::Postgresql,
    ];

    pub fn name(self) -> &'static str {
        ["rocketmq", "kafka", "netty", "kafka-wheel", "rabbitmq", "redis", "postgresql"]
            [self as usize]
    }

    /// How far a time may be from the engine's, unless the case says otherwise. The wheels run on a
    /// virtual clock, and Kafka's observations hold no times.
    pub fn tolerance_ms(self) -> u64 {
        match self {
            Self::Kafka | Self::Netty | Self::KafkaWheel => 0,
            Self::Rocketmq => 800,
            Self::Rabbitmq | Self::Redis | Self::Postgresql => 500,
        }
    }

    pub(crate) fn seeded_cases(self) -> Vec<Case> {
        let (count, scenario): (u64, seeded::Generator) = match self {
            Self::Rocketmq => (12, seeded::half_messages),
            Self::Kafka => (40, seeded::kafka_calls),
            Self::Netty => (20, seeded::netty_tasks),
            Self::KafkaWheel => (20, seeded::kafka_tasks),
            Self::Rabbitmq => (10, seeded::requeues),
            Self::Redis => (10, seeded::sorted_set),
            Self::Postgresql => return Vec::new(),
        };
        (1..=count).map(|seed| Case::new(self, format!("seed-{seed}"), scenario(seed))).collect()
    }

    /// Cases with the same driver and the same second value can share one start of the driver.
    pub(crate) fn batch_of(self, case: &Case) -> (Driver, String) {
        let driver = |package, profile, most_cases| Driver { package, profile, most_cases };
        let scenario = &case.scenario;
        match self {
            _ if scenario["broker"] == "rocketmq-4" => {
                (driver("rocketmq", "rocketmq-4", 5), String::new())
            }
            _ if scenario["broker"] == "rocketmq-5" => {
                (driver("rocketmq", "rocketmq-5", 5), String::new())
            }
            Self::Kafka => {
                let settings = &scenario["kafka"];
                (
                    driver("kafka", "kafka", 100),
                    format!("{} {}", settings["protocol"], settings["abort_scan"]),
                )
            }
            Self::Netty | Self::KafkaWheel => (driver("wheels", "wheels", 100), String::new()),
            _ => {
                // A case that kills a shared server gets a start of its own.
                let waits_in_rabbitmq = scenario["delay"] == "ttl-dlx";
                let is_shared = |node: &str| {
                    node == "broker"
                        || node.ends_with("-db")
                        || node == "delay-store" && waits_in_rabbitmq
                };
                let mut faults = scenario["fault"].as_array().into_iter().flatten();
                let kills = faults.any(|fault| fault["node"].as_str().is_some_and(is_shared));
                let alone = if kills { case.name.clone() } else { String::new() };
                (driver("shop", "shop", 12), alone)
            }
        }
    }
}
