package dev.arccheck.kit.internal.execute.lincheck;

import static org.jetbrains.kotlinx.lincheck.strategy.nativecalls.DeterministicMethodDescriptorKt.getDeterministicMethodDescriptorOrNull;
import static org.jetbrains.lincheck.util.AnalysisSectionsKt.leaveIgnoredSection;

import dev.arccheck.kit.internal.execute.JdkClasses;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jetbrains.kotlinx.lincheck.strategy.nativecalls.MethodCallInfo;
import org.jetbrains.lincheck.descriptors.MethodDescriptor;
import org.jetbrains.lincheck.descriptors.Types;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;
import org.jetbrains.lincheck.jvm.agent.TransformationConfiguration;
import org.jetbrains.lincheck.jvm.agent.TransformationProfile;
import org.jetbrains.lincheck.trace.TraceContext;
import org.jspecify.annotations.Nullable;

/**
 * Lincheck's way of rewriting classes, less its stand-ins. On its own threads it makes every identity hash 0, stops the clock
 * at 1337 and replaces random numbers. Set-up and clean-up run on another thread, so a runtime would see those values jump.
 */
record RealValues(TransformationProfile usual) implements TransformationProfile {
    @Override
    public boolean shouldTransform(String className) {
        return usual.shouldTransform(className);
    }

    @Override
    public TransformationConfiguration getMethodConfiguration(String className, String method, String descriptor) {
        TransformationConfiguration configuration = usual.getMethodConfiguration(className, method, descriptor);
        configuration.setInterceptIdentityHashCodes(false);
        if (getsRealResults(className)) {
            configuration.setInterceptMethodCallResults(false);
        }
        return configuration;
    }

    /** Inside the JDK the clock stays stopped, so that no timed wait ends because the machine is slow. */
    private static boolean getsRealResults(String caller) {
        return !JdkClasses.isJdk(caller);
    }

    /**
     * Lincheck suspends its analysis for a call that it has a stand-in for, and resumes only if it has supplied the result. This
     * resumes after the others. It is told of the calls of one thread at a time.
     */
    static final class Resumer {
        private record Site(int place, int method, @Nullable Class<?> receiver) {}

        private final Map<Site, Boolean> suspends = new HashMap<>();
        private final BitSet suspended = new BitSet();

        void beforeCall(int thread, int place, int method, @Nullable Object receiver, Object[] arguments) {
            Site site = new Site(place, method, receiver == null ? null : receiver.getClass());
            suspended.set(thread, suspends.computeIfAbsent(site, unused -> suspends(site, receiver, arguments)));
        }

        private static boolean suspends(Site site, @Nullable Object receiver, Object[] arguments) {
            TraceContext context = LincheckInstrumentation.INSTANCE.getContext();
            MethodDescriptor callee = context.getMethodPool().get(site.method());
            MethodCallInfo call = new MethodCallInfo(
                    new Types.ObjectType(callee.getClassName()),
                    callee.getMethodSignature(),
                    site.place(),
                    site.method());
            return getDeterministicMethodDescriptorOrNull(receiver, arguments, call) != null
                    && getsRealResults(context.stackTrace(site.place()).getClassName());
        }

        void afterCall(int thread) {
            if (suspended.get(thread)) {
                suspended.clear(thread);
                leaveIgnoredSection();
            }
        }
    }
}
