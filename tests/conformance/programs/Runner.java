import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Takes a folder of classes and names such as `Class.method`, and reports what each prints and throws. */
public class Runner {
    public static void main(String[] arguments) throws Exception {
        System.setOut(new PrintStream(System.out, true, StandardCharsets.UTF_8));
        System.out.print("JDK " + System.getProperty("java.version") + "\036");
        URL[] folder = {Path.of(arguments[0]).toUri().toURL()};
        for (int i = 1; i < arguments.length; i++) {
            String[] name = arguments[i].split("\\.");
            String thrown = "";
            // A loader of its own gives each program fresh static fields.
            try (URLClassLoader loader = new URLClassLoader(folder)) {
                loader.loadClass(name[0]).getMethod(name[1]).invoke(null);
            } catch (InvocationTargetException failure) {
                thrown = failure.getCause().getClass().getSimpleName();
            }
            System.out.print("\037" + thrown + "\036");
        }
    }
}
