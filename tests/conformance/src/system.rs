//! The real systems, and how each is driven.

use serde_json::Value;

use crate::{Case, seeded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum System {
    Rocketmq,
    Kafka,
    KafkaShop,
    Netty,
    KafkaWheel,
    Rabbitmq,
    Redis,
    Postgresql,
    Mysql,
    Pulsar,
    Seata,
    Java,
}

/// A Java program under `drivers/`, with the jars that it runs on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Driver {
    pub package: &'static str,
    /// The profiles of `drivers/pom.xml`.
    pub profile: &'static str,
    pub most_cases: usize,
}

impl Driver {
    /// Whether the driver starts programs that are not jars.
    pub fn needs_servers(self) -> bool {
        !matches!(self.package, "kafka" | "wheels")
    }
}

impl System {
    pub const ALL: [Self; 12] = [
        Self::Rocketmq,
        Self::Kafka,
        Self::KafkaShop,
        Self::Netty,
        Self::KafkaWheel,
        Self::Rabbitmq,
        Self::Redis,
        Self::Postgresql,
        Self::Mysql,
        Self::Pulsar,
        Self::Seata,
        Self::Java,
    ];

    pub fn name(self) -> &'static str {
        [
            "rocketmq",
            "kafka",
            "kafka-shop",
            "netty",
            "kafka-wheel",
            "rabbitmq",
            "redis",
            "postgresql",
            "mysql",
            "pulsar",
            "seata",
            "java",
        ][self as usize]
    }

    /// How far a time may be from the engine's, unless the case says otherwise. The wheels run on a
    /// virtual clock, and the observations of Kafka's calls hold no times. Its groups act on heartbeats
    /// that come every 3 s. A service under Spring takes seconds to connect again after a crash.
    pub fn tolerance_ms(self) -> u64 {
        match self {
            Self::Kafka | Self::Netty | Self::KafkaWheel => 0,
            Self::Rocketmq => 800,
            Self::Java => 5_000,
            Self::KafkaShop => 4_000,
            Self::Rabbitmq
            | Self::Redis
            | Self::Postgresql
            | Self::Mysql
            | Self::Pulsar
            | Self::Seata => 500,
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
            Self::Mysql => (16, seeded::sql_script),
            Self::KafkaShop | Self::Postgresql | Self::Pulsar | Self::Seata | Self::Java => {
                return Vec::new();
            }
        };
        (1..=count).map(|seed| Case::new(self, format!("seed-{seed}"), scenario(seed))).collect()
    }

    /// Cases with the same driver and the same second value can share one start of the driver.
    pub(crate) fn batch_of(self, case: &Case) -> (Driver, String) {
        let driver = |package, profile, most_cases| Driver { package, profile, most_cases };
        let scenario = &case.scenario;
        let shared = shared_servers(scenario);
        match self {
            _ if case.is_sql_script() => (driver("sql", "sql", 30), shared),
            Self::Java => {
                (driver("spring", "rocketmq-5,spring", 16), settings_of(scenario, &["/rocketmq"]))
            }
            _ if scenario["broker"] == "rocketmq-4" || scenario["broker"] == "rocketmq-5" => {
                let is_4 = scenario["broker"] == "rocketmq-4";
                let profile = if is_4 { "rocketmq-4" } else { "rocketmq-5" };
                // Each case has its own brokers. With a slave, that is two more JVMs.
                let has_slave = !scenario["rocketmq"]["replication"].is_null();
                let settings = settings_of(scenario, &DATABASE_KEYS);
                (driver("rocketmq", profile, if has_slave { 3 } else { 8 }), settings)
            }
            Self::Kafka => (driver("kafka", "kafka", 100), settings_of(scenario, &KAFKA_NODE_KEYS)),
            Self::KafkaShop => (driver("kafkashop", "shop,kafka", 24), shared),
            // The broker has one wheel for delays, which starts with the first delayed message.
            Self::Pulsar if scenario["delay"] == "deliver-after" => {
                (driver("pulsar", "shop,pulsar", 1), shared)
            }
            Self::Pulsar => (driver("pulsar", "shop,pulsar", 12), shared),
            Self::Seata => (driver("seata", "shop,seata", 16), shared),
            Self::Netty | Self::KafkaWheel => (driver("wheels", "wheels", 100), String::new()),
            _ => (driver("shop", "shop", 12), shared),
        }
    }
}

/// The settings that belong to a server, as JSON pointers into a scenario.
const DATABASE_KEYS: [&str; 3] = ["/database", "/mysql", "/orders/replica_lag"];
const KAFKA_NODE_KEYS: [&str; 2] = ["/kafka/protocol", "/kafka/abort_scan"];
const BROKER_KEYS: [&str; 4] =
    ["/kind", "/kafka/replicas", "/rabbitmq/consumer_timeout", "/rabbitmq/channel_tick"];

fn settings_of(scenario: &Value, keys: &[&str]) -> String {
    keys.iter().map(|key| format!("{:?}", scenario.pointer(key))).collect()
}

/// What the cases that share servers must agree on: the servers' settings, and their faults.
fn shared_servers(scenario: &Value) -> String {
    let needs_plugin = scenario["delay"] == "delay-plugin";
    let waits_in_rabbitmq = needs_plugin || scenario["delay"] == "ttl-dlx";
    let is_shared = |node: &str| {
        node.starts_with("broker")
            || node.ends_with("-db")
            || node == "delay-store" && waits_in_rabbitmq
    };
    let faults = scenario["fault"].as_array().into_iter().flatten();
    let faults = faults.filter(|fault| fault["node"].as_str().is_some_and(is_shared));
    let settings = settings_of(scenario, &DATABASE_KEYS) + &settings_of(scenario, &BROKER_KEYS);
    format!("{settings} {needs_plugin} {:?}", faults.collect::<Vec<_>>())
}
