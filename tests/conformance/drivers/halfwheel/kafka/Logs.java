package halfwheel.kafka;

import halfwheel.common.Job;
import halfwheel.common.Wait;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Utils;

/** What a case left behind: logs from the segment files, offsets from the admin client, values from real consumers. */
record Logs(Cluster cluster, String prefix) {
    List<Object> partitions(Collection<String> names) throws Exception {
        List<Object> partitions = new ArrayList<>();
        for (String name : names) {
            TopicPartition partition = new TopicPartition(prefix + name, 0);
            long highWatermark = end(partition, IsolationLevel.READ_UNCOMMITTED);
            long lastStable = end(partition, IsolationLevel.READ_COMMITTED);
            partitions.add(Job.object(
                    "name", name,
                    "high_watermark", highWatermark,
                    "last_stable_offset", lastStable,
                    "log", segment(partition),
                    "read_committed", consume(partition, "read_committed", lastStable),
                    "read_uncommitted", consume(partition, "read_uncommitted", highWatermark)));
        }
        return partitions;
    }

    List<Object> offsets(Collection<String> groups) throws Exception {
        List<Object> offsets = new ArrayList<>();
        for (String group : groups) {
            Map<String, Long> byPartition = new TreeMap<>();
            cluster.admin.listConsumerGroupOffsets(prefix + group).partitionsToOffsetAndMetadata().get().forEach((partition, committed) -> {
                if (committed != null) {
                    byPartition.put(partition.topic().substring(prefix.length()), committed.offset());
                }
            });
            byPartition.forEach((partition, offset) -> offsets.add(Job.object("group", group, "partition", partition, "offset", offset)));
        }
        return offsets;
    }

    private long end(TopicPartition partition, IsolationLevel level) throws Exception {
        var answer = cluster.admin.listOffsets(Map.of(partition, OffsetSpec.latest()), new ListOffsetsOptions(level));
        return answer.partitionResult(partition).get().offset();
    }

    private List<Object> segment(TopicPartition partition) throws Exception {
        byte[] bytes = Files.readAllBytes(Cluster.DATA.resolve(partition + "/00000000000000000000.log"));
        List<Object> entries = new ArrayList<>();
        for (var batch : MemoryRecords.readableRecords(ByteBuffer.wrap(bytes)).batches()) {
            for (var record : batch) {
                Map<String, Object> entry = Job.object("offset", record.offset(), "epoch", batch.producerEpoch());
                if (batch.isControlBatch()) {
                    entry.put("marker", ControlRecordType.parse(record.key()) == ControlRecordType.COMMIT ? "commit" : "abort");
                } else {
                    entry.put("value", Utils.utf8(record.value()));
                }
                entries.add(entry);
            }
        }
        return entries;
    }

    private List<String> consume(TopicPartition partition, String level, long end) throws InterruptedException {
        Map<String, Object> settings = Cluster.clientSettings();
        settings.putAll(Map.of("isolation.level", level, "fetch.max.wait.ms", 20));
        List<String> values = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            Wait.until("the end of " + partition, () -> {
                consumer.poll(Duration.ofMillis(50)).forEach(record -> values.add(record.value()));
                return consumer.position(partition) >= end;
            });
        }
        return values;
    }
}
