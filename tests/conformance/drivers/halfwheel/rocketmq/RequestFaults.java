package halfwheel.rocketmq;

import halfwheel.common.Timeline;
import halfwheel.stage.Faults;
import io.netty.channel.ChannelHandlerContext;
import java.util.Map;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.netty.NettyRequestProcessor;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/** Drops, holds or repeats an END or a send-back as it reaches the broker's processor, and withholds the answer to a request. */
record RequestFaults(BrokerController broker, NettyRequestProcessor real, Faults faults, Timeline time)
        implements NettyRequestProcessor, RPCHook {
    private static final int CONSUMER_SEND_MSG_BACK = 36;
    private static final int END_TRANSACTION = 37;
    private static final int SEND_MESSAGE_V2 = 310;

    static void install(BrokerController broker, Faults faults, Timeline time) {
        RequestFaults wrapper = null;
        for (int code : new int[] {CONSUMER_SEND_MSG_BACK, END_TRANSACTION}) {
            var processor = broker.getRemotingServer().getProcessorPair(code);
            wrapper = new RequestFaults(broker, processor.getObject1(), faults, time);
            broker.getRemotingServer().registerProcessor(code, wrapper, processor.getObject2());
        }
        broker.getRemotingServer().registerRPCHook(wrapper);
    }

    @Override
    public RemotingCommand processRequest(ChannelHandlerContext channel, RemotingCommand request) throws Exception {
        Map<String, String> header = request.getExtFields();
        boolean isEnd = request.getCode() == END_TRANSACTION;
        String message = !isEnd ? "send-back" : Boolean.parseBoolean(header.get("fromTransactionCheck")) ? "check-reply" : "end";
        long offset = Long.parseLong(header.get(isEnd ? "commitLogOffset" : "offset"));
        String order = Names.orderOf(broker.getMessageStore().lookMessageByOffset(offset));
        long delay = faults.delay(message, order);
        var duplicate = faults.strike("duplicate", "message", message, order);
        if (faults.drops(message, order)) {
            return null;
        }
        duplicate.ifPresent(fault -> time.at(time.now() + delay + fault.millis("by", 0), () -> real.processRequest(channel, request)));
        if (delay > 0) {
            time.at(time.now() + delay, () -> real.processRequest(channel, request));
            return null;
        }
        RemotingCommand response = real.processRequest(channel, request);
        return !isEnd && faults.drops("send-back-ack", order) ? null : response;
    }

    @Override
    public boolean rejectRequest() {
        return false;
    }

    /** The broker stores a one-way request like any other, but does not answer it. */
    @Override
    public void doBeforeRequest(String address, RemotingCommand request) {
        if (request.getCode() == SEND_MESSAGE_V2 && time.hasBegun()) {
            String order = MessageDecoder.string2messageProperties(request.getExtFields().get("i")).get(MessageConst.PROPERTY_KEYS);
            if (faults.drops("half-ack", order)) {
                request.markOnewayRPC();
            }
        }
    }

    @Override
    public void doAfterResponse(String address, RemotingCommand request, RemotingCommand response) {}
}
