package halfwheel.pulsar;

import halfwheel.common.Job;
import halfwheel.common.Table;
import halfwheel.shop.Shop;
import halfwheel.stage.Databases;
import halfwheel.stage.Start;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.pulsar.PulsarStandaloneStarter;
import org.apache.pulsar.PulsarVersion;
import org.apache.pulsar.client.api.ClientBuilder;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.SubscriptionType;

/** Plays shop scenarios and transactions on a standalone Pulsar in this JVM. Cases share it, each with topics of its own. */
public final class Main {
    private static final long ALLOWED_LATENESS = 300;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            startBroker(job.firstScenario());
            String version = "Pulsar " + PulsarVersion.getVersion();
            Start start = new Start(job.size());
            if (job.firstScenario().is("kind", "kafka")) {
                job.play(version, job.size(), (index, scenario) -> new Transactions(index, scenario).play(start));
                return;
            }
            Databases databases = Databases.start(job.firstScenario());
            job.play(version + ", " + databases.orders().version, job.size(),
                    (index, scenario) -> new Shop(index, scenario, ALLOWED_LATENESS).play(start, databases, Topics::new));
        });
    }

    static ClientBuilder client() {
        return PulsarClient.builder().serviceUrl("pulsar://127.0.0.1:6650");
    }

    private static void startBroker(Table scenario) throws Exception {
        Files.writeString(Path.of("standalone.conf"), """
                clusterName=standalone
                brokerServicePort=6650
                webServicePort=8080
                advertisedAddress=127.0.0.1
                allowLoopback=true
                managedLedgerDefaultEnsembleSize=1
                managedLedgerDefaultWriteQuorum=1
                managedLedgerDefaultAckQuorum=1
                journalMaxSizeMB=64
                logSizeLimit=67108864
                transactionCoordinatorEnabled=%s
                isDelayedDeliveryDeliverAtTimeStrict=%s
                """.formatted(scenario.is("kind", "kafka"), scenario.table("pulsar").flag("delay_strict", false)));
        new PulsarStandaloneStarter(new String[] {"--config", "standalone.conf", "--no-functions-worker", "--no-stream-storage"}).start();
        // The first message loads enough classes to be late.
        try (PulsarClient client = client().build()) {
            var consumer = client.newConsumer().topic("warm-up").subscriptionName("warm-up").subscriptionType(SubscriptionType.Shared).subscribe();
            client.newProducer().topic("warm-up").create().send(new byte[0]);
            consumer.acknowledge(consumer.receive());
        }
    }
}
