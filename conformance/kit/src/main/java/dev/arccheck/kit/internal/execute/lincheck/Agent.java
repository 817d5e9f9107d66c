package dev.arccheck.kit.internal.execute.lincheck;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.jar.JarFile;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jetbrains.lincheck.jvm.agent.InstrumentationMode;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;

/** Lincheck's instrumentation. It stays on between scenarios, since rewriting the classes takes seconds. */
public final class Agent {
    /** A shrinker mixes a few sequential traces with its races. This many in a row mean that the races are over. */
    private static final int MOST_IDLE_RUNS = 500;

    private static boolean installed;
    private static int idleRuns;

    private Agent() {}

    static void install() throws ReflectiveOperationException {
        idleRuns = 0;
        if (installed) {
            return;
        }
        // What goes wrong comes back as an exception. The log adds only a warning for each field of a record.
        System.getProperties().putIfAbsent("lincheck.logLevel", "OFF");
        boolean first = !LincheckInstrumentation.INSTANCE.isInitialized();
        if (first) {
            LincheckInstrumentation.INSTANCE.attachJavaAgentDynamically(tidy(ByteBuddyAgent.install()));
        }
        LincheckInstrumentation.INSTANCE.install(InstrumentationMode.MODEL_CHECKING);
        Field profile = LincheckInstrumentation.class.getDeclaredField("transformationProfile");
        profile.setAccessible(true);
        profile.set(null, new RealValues(LincheckInstrumentation.INSTANCE.getTransformationProfile()));
        if (first) {
            // This class is in the jar that the agent has just put on the boot class path.
            Class.forName("sun.nio.ch.lincheck.Injections")
                    .getMethod("enableThreadLocalEventTracking")
                    .invoke(null);
        }
        installed = true;
        speedUpThisThread();
    }

    /**
     * Set-up and clean-up run instrumented code on this thread, and at each access that asks for the thread's
     * descriptor. Only for the root thread is the answer, that there is none, had without a slow ThreadLocal.
     */
    private static void speedUpThisThread() throws ReflectiveOperationException {
        Field root = Class.forName("sun.nio.ch.lincheck.ThreadDescriptor").getDeclaredField("rootThread");
        root.setAccessible(true);
        root.set(null, Thread.currentThread());
    }

    /** Notes a sequential run, which instrumented code slows down. */
    public static void idle() {
        if (installed && ++idleRuns > MOST_IDLE_RUNS) {
            LincheckInstrumentation.INSTANCE.uninstall();
            installed = false;
        }
    }

    /** Instruments the classes of all that the object refers to. Lincheck finds for itself what a thread creates. */
    static void instrument(Object root) {
        LincheckInstrumentation.INSTANCE.ensureObjectIsTransformed(root);
    }

    /** Lincheck unpacks a jar into the temporary folder and leaves it there. The JVM needs only to have opened it. */
    private static Instrumentation tidy(Instrumentation real) {
        return (Instrumentation) Proxy.newProxyInstance(
                Agent.class.getClassLoader(), new Class<?>[] {Instrumentation.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    if (arguments != null && arguments[0] instanceof JarFile jar) {
                        boolean unused = new File(jar.getName()).delete();
                    }
                    return result;
                });
    }
}
