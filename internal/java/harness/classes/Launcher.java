import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs programs with gates in their classes, and reports on standard output what they do. process.go is the other side.
 *
 * <p>Each line of standard input asks for a trial: the folder of its classes, its main class, the number of main's parameters, and
 * whether it needs the JVM to itself. The one argument, if there is one, is the file of a plan to follow.
 */
public final class Launcher {
    private static final PrintStream EVENTS = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
    private static final Map<Path, byte[]> PATCHED = new ConcurrentHashMap<>();

    static void tell(String event) { EVENTS.println(event); }

    static void finish(String event) {
        tell(event);
        Runtime.getRuntime().halt(0);
    }

    public static void main(String[] args) throws Throwable {
        System.setOut(new PrintStream(new OutputStream() {
            @Override public void write(int b) { write(new byte[] {(byte) b}, 0, 1); }

            @Override public void write(byte[] bytes, int from, int length) {
                tell("out " + Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, from, from + length)));
            }
        }, true, "UTF-8"));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> tell("failed uncaught-exception " + failure.getClass().getName()));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String command; (command = commands.readLine()) != null;) {
            String[] words = command.split(" ");
            if (Boolean.parseBoolean(words[3])) {
                runAlone(words, args);
                return;
            }
            runShared(words);
        }
    }

    private static void runAlone(String[] words, String[] args) throws Throwable {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Director director = args.length == 0 ? null : new Director(Paths.get(args[0]));
        ThreadlifeGates.director = director;
        Thread watchdog = new Thread(group.getParent(), () -> {
            if (director != null) director.run();
            new Watchdog(group, director).watch(false);
        }, "threadlife");
        watchdog.setDaemon(true);
        watchdog.start();
        if (director != null) Role.CURRENT.set(director.roles.get(1));
        callMain(words);
    }

    private static void runShared(String[] words) {
        int[] status = {0};
        ThreadGroup group = new ThreadGroup("main");
        new Thread(group, () -> {
            try {
                callMain(words);
            } catch (Throwable failure) {
                status[0] = 1;
                Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), failure);
            }
        }, "main").start();
        new Watchdog(group, null).watch(true);
        tell("end " + status[0]);
    }

    private static void callMain(String[] words) throws Throwable {
        Class<?> type = Class.forName(words[1], false, new ClassLoader(Launcher.class.getClassLoader()) {
            @Override protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Path file = Paths.get(words[0], name.replace('.', '/') + ".class");
                if (findLoadedClass(name) != null || !Files.exists(file)) return super.loadClass(name, resolve);
                byte[] patched = PATCHED.computeIfAbsent(file, Launcher::patch);
                return defineClass(name, patched, 0, patched.length);
            }
        });
        boolean takesArgs = words[2].equals("1");
        Method main = takesArgs ? type.getDeclaredMethod("main", String[].class) : type.getDeclaredMethod("main");
        main.setAccessible(true);
        try {
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.invoke(instance, takesArgs ? new Object[] {new String[0]} : new Object[0]);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static byte[] patch(Path file) {
        try {
            return new GatePatcher(Files.readAllBytes(file)).patch();
        } catch (IOException e) {
            finish("error " + e.getMessage());
            return null;
        }
    }
}
