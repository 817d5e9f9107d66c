package dev.arccheck.kit.internal.execute.lincheck;

import dev.arccheck.kit.internal.execute.Frames;
import dev.arccheck.kit.internal.execute.OwnThreads;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.model.Undecided;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jetbrains.kotlinx.lincheck.strategy.Strategy;
import org.jetbrains.kotlinx.lincheck.strategy.managed.ManagedStrategy;
import org.jetbrains.lincheck.descriptors.MethodDescriptor;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;
import org.jetbrains.lincheck.trace.TraceContext;
import org.jspecify.annotations.Nullable;

/** Looks at each call of a race. It adds the switch points that Lincheck lacks, and notes where none would be enough. */
final class UnseenCalls {
    private record Site(int place, int method, @Nullable Class<?> receiver) {}

    private static final Map<Site, Visibility> KNOWN = new ConcurrentHashMap<>();

    private final TraceContext context = LincheckInstrumentation.INSTANCE.getContext();
    private final MethodHandle switchPoint;
    private @Nullable String first;

    UnseenCalls(Strategy strategy) throws ReflectiveOperationException {
        Method method = ManagedStrategy.class.getDeclaredMethod("newSwitchPoint", int.class, int.class);
        method.setAccessible(true);
        switchPoint = MethodHandles.lookup().unreflect(method).bindTo(strategy);
    }

    /** Why the schedules so far may have missed a race, if they may. */
    Optional<String> first() {
        return Optional.ofNullable(first);
    }

    void beforeCall(int thread, int place, int method, @Nullable Object receiver) {
        Site site = new Site(place, method, receiver == null ? null : receiver.getClass());
        Visibility visibility = KNOWN.get(site);
        if (visibility == null) {
            visibility = Visibility.of(context.getMethodPool().get(method), receiver, context.stackTrace(place));
            KNOWN.put(site, visibility);
        }
        if (visibility == Visibility.STARTS_THREAD) {
            // Lincheck would wait minutes for that thread to end.
            throw new Undecided(OwnThreads.complaint(new Throwable().getStackTrace()));
        }
        if (visibility == Visibility.UNSEEN && first == null) {
            MethodDescriptor callee = context.getMethodPool().get(method);
            first = "the scheduler cannot see inside " + callee.getClassName() + "." + callee.getMethodName()
                    + ", called at " + Frames.name(context.stackTrace(place));
        }
        if (visibility != Visibility.SEEN) {
            offerSwitch(thread, place);
        }
    }

    private void offerSwitch(int thread, int place) {
        try {
            switchPoint.invokeExact(thread, place);
        } catch (RuntimeException | Error unchecked) {
            // Lincheck ends a schedule by throwing in each thread.
            throw unchecked;
        } catch (Throwable e) {
            throw new ToolException("Lincheck failed", e);
        }
    }
}
