package halfwheel.common;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Calls between the driver and a service, on loopback: a connection for each, with one line of JSON each way. */
public final class Rpc {
    private static final Gson GSON = new Gson();

    public interface Handler {
        Map<String, Object> handle(Table request) throws Exception;
    }

    private Rpc() {}

    /** Returns the port. Each call has a thread of its own, and a handler that throws closes the connection unanswered. */
    public static int serve(Handler handler) throws IOException {
        ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        new Thread(() -> {
            try (server) {
                while (true) {
                    Socket socket = server.accept();
                    new Thread(() -> answer(socket, handler)).start();
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }).start();
        return server.getLocalPort();
    }

    /** The request is given as alternating keys and values. */
    public static Table call(int port, Object... request) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            write(socket, Job.object(request));
            return read(socket);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void answer(Socket socket, Handler handler) {
        try (socket) {
            write(socket, handler.handle(read(socket)));
        } catch (Exception failure) {
            failure.printStackTrace();
        }
    }

    private static void write(Socket socket, Map<String, Object> object) throws IOException {
        socket.getOutputStream().write((GSON.toJson(object) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static Table read(Socket socket) throws IOException {
        String line = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8)).readLine();
        if (line == null) {
            throw new EOFException();
        }
        return new Table(JsonParser.parseString(line).getAsJsonObject());
    }
}
