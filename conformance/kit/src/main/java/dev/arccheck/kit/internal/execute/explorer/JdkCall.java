package dev.arccheck.kit.internal.execute.explorer;

import static java.util.Objects.requireNonNull;

import dev.arccheck.kit.internal.execute.JdkClasses;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap.KeySetView;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a call into the JDK, which is not rewritten, does to shared state. Each is taken for one step. */
final class JdkCall {
    enum Kind {
        NOTHING,
        OBJECT,
        SYNCHRONIZED,
        ELEMENT,
        VAR_HANDLE,
        FIRST_ARGUMENT,
        BUFFER,
        LOCK,
        PARK,
        UNPARK,
        YIELD,
        THREAD_LOCAL,
        UNKNOWN
    }

    /** How calls at one site are handled, for one class of receiver. */
    record Handling(
            @Nullable Class<?> receiver, Kind kind, Mode mode, boolean callsBackUnderLock, JdkOrders.Promise promise) {}

    private static final Pattern READS = Pattern.compile(
            "get(?!And)\\w*|contains\\w*|is\\w+|has\\w+|\\w*[iI]terator|next\\w*|size|length|keySet|values|entrySet|stream|forEach|equals|hashCode|toString|toArray|clone|peek\\w*|(last)?[iI]ndexOf|charAt|capacity|(int|long)Value|sum|readLock|writeLock|newCondition");
    private static final Pattern WRITES_ARGUMENT =
            Pattern.compile("fill|\\w*[sS]ort|\\w*[sS]etAll|shuffle|reverse|swap|rotate|toArray|get|drainTo");
    private static final Pattern STORAGE = Pattern.compile(
            "java\\.util\\.(?!concurrent\\.|Timer|zip|jar|prefs).*|java\\.util\\.concurrent\\.(atomic\\.|locks\\.(Reentrant|Stamped)|Concurrent|CopyOnWrite|Semaphore|\\w+Blocking(Queue|Deque)).*|java\\.lang\\.(\\w*StringB\\w+|ref\\..*)");
    private static final Pattern BLOCKS =
            Pattern.compile("await\\w*|take\\w*|acquire\\w*|(read|write)Lock\\w*|parallel\\w*");
    private static final Pattern SYNCHRONIZES = Pattern.compile(
            "java\\.util\\.(Hashtable|Vector|Stack|Collections\\$Synchronized.*)|java\\.lang\\.StringBuffer");

    /** The storage of {@code Unsafe}'s raw addresses. */
    static final Object RAW_MEMORY = new Object();

    private JdkCall() {}

    static boolean needsProbe(String owner, String method) {
        return JdkClasses.isJdk(owner)
                && (!JdkClasses.isUnshared(owner)
                        || owner.matches("java\\.lang\\.(Thread|ThreadLocal|Iterable|CharSequence)")
                        || method.matches("arraycopy|clone|wait"));
    }

    /** The probe that takes the place of a call, if one does. */
    static @Nullable String replacement(String owner, String method, String descriptor) {
        boolean waitSet = owner.equals(Object.class.getName()) || owner.equals(Condition.class.getName());
        if (method.equals("holdsLock") && owner.equals(Thread.class.getName())) {
            throw new CannotFollow("it calls Thread.holdsLock");
        }
        return !waitSet || !descriptor.equals("()V")
                ? null
                : switch (method) {
                    case "wait", "await", "awaitUninterruptibly" -> "await";
                    case "notify", "signal" -> "signal";
                    case "notifyAll", "signalAll" -> "signalAll";
                    default -> null;
                };
    }

    /** Whether a method of this class may read or write the arrays and collections that it is given, and not just keep them. */
    static boolean touchesArguments(String owner) {
        return !owner.matches("java\\.lang\\.invoke\\..*|java\\.util\\.concurrent\\.atomic\\..*|.*\\.Unsafe");
    }

    static Mode argumentMode(String method, int position) {
        return (method.equals("arraycopy")
                        ? position == 2
                        : position == 0 && WRITES_ARGUMENT.matcher(method).matches())
                ? Mode.WRITE
                : Mode.READ;
    }

    static void before(Scheduler scheduler, @Nullable Object receiver, @Nullable Object first, long index, Site site) {
        Handling handling = handling(receiver, site);
        scheduler.mayHoldRealLock |= handling.callsBackUnderLock();
        Mode mode = handling.mode();
        switch (handling.kind()) {
            case NOTHING -> {}
            case OBJECT -> {
                Object storage = scheduler.views.storage(requireNonNull(receiver));
                scheduler.access(storage, Accesses.WHOLE, mode, site);
                if (mode == Mode.WRITE) {
                    if (handling.callsBackUnderLock()) {
                        boolean hasKey = site.descriptor.startsWith("(Ljava/lang/Object;")
                                && (receiver instanceof Map<?, ?> || receiver instanceof KeySetView<?, ?>);
                        scheduler.callbacks.awaitKey(storage, hasKey ? first : null, site);
                    }
                    scheduler.sizes.note(storage);
                }
            }
            case SYNCHRONIZED ->
                scheduler.locks.beforeSynchronizedCall(scheduler.views.storage(requireNonNull(receiver)), mode, site);
            case ELEMENT -> scheduler.access(receiver, index, mode, site);
            case VAR_HANDLE -> varHandle(scheduler, (VarHandle) requireNonNull(receiver), first, index, mode, site);
            case FIRST_ARGUMENT -> scheduler.access(first == null ? RAW_MEMORY : first, Accesses.WHOLE, mode, site);
            case BUFFER ->
                buffer(
                        scheduler,
                        requireNonNull(receiver),
                        first == null ? index : Accesses.WHOLE,
                        index == Accesses.WHOLE ? Mode.WRITE : mode,
                        site);
            case LOCK -> scheduler.locks.beforeLock(requireNonNull(receiver), Math.max(1, index), site);
            case PARK -> scheduler.locks.beforePark(site);
            case UNPARK -> scheduler.locks.beforeUnpark(first, site);
            case YIELD -> scheduler.yieldTurn();
            case THREAD_LOCAL -> scheduler.forgetEarlierRuns((ThreadLocal<?>) requireNonNull(receiver));
            case UNKNOWN -> {
                // A class that fails to initialize is lost for good. This run is not used, and the next has no
                // initializer.
                if (!scheduler.classInitialized || site.owner.equals(Thread.class.getName())) {
                    throw scheduler.cannotFollow("it calls " + site.owner + "." + site.member
                            + (site.isTimed ? " with a timeout" : "") + ", at " + site.where);
                }
            }
        }
    }

    /** A call such as {@code updateAndGet} takes effect after its function, where another thread may have run. */
    static void afterFunction(Scheduler scheduler, @Nullable Object receiver, long index, Site site) {
        Handling handling = handling(receiver, site);
        if (receiver == null || scheduler.accesses.endsWith(site)) {
            return;
        }
        if (handling.kind() == Kind.OBJECT) {
            scheduler.log(scheduler.views.storage(receiver), Accesses.WHOLE, handling.mode(), site);
        } else if (handling.kind() == Kind.ELEMENT) {
            scheduler.log(receiver, index, handling.mode(), site);
        }
    }

    private static void varHandle(
            Scheduler scheduler, VarHandle handle, @Nullable Object first, long index, Mode mode, Site site) {
        int field = site.fieldOf(handle);
        if (field >= 0) {
            scheduler.access(handle.coordinateTypes().isEmpty() ? null : first, field, mode, site);
        } else if (first instanceof Buffer) {
            buffer(scheduler, first, index, mode, site);
        } else {
            boolean sameWidth = first != null
                    && first.getClass().isArray()
                    && (!(first instanceof byte[]) || handle.varType() == byte.class);
            scheduler.access(
                    sameWidth || first instanceof byte[] ? first : RAW_MEMORY,
                    sameWidth ? index : Accesses.WHOLE,
                    mode,
                    site);
        }
    }

    /** A byte buffer's locations are its 8-byte words. An access that is not aligned to one may reach into the next. */
    @SuppressWarnings("ReferenceEquality") // whether it is a view of another buffer
    private static void buffer(Scheduler scheduler, Object buffer, long index, Mode mode, Site site) {
        Object storage = scheduler.views.storage(buffer);
        boolean inOneWord = index >= 0
                && index % (site.member.endsWith("Int") ? 4 : 8) == 0
                && !site.member.equals("position")
                && !site.member.equals("limit");
        scheduler.access(
                storage,
                storage == buffer && buffer instanceof ByteBuffer && inOneWord ? index / 8 : Accesses.WHOLE,
                mode,
                site);
    }

    static Handling handling(@Nullable Object receiver, Site site) {
        Class<?> type = receiver == null ? null : receiver.getClass();
        Handling last = site.lastHandling;
        if (last == null || last.receiver() != type) {
            last = site.handlings.computeIfAbsent(type, unused -> chooseHandling(type, site));
            site.lastHandling = last;
        }
        return last;
    }

    private static Handling chooseHandling(@Nullable Class<?> receiver, Site site) {
        Dispatch.Code code = Dispatch.of(site, receiver);
        // A call on null throws, as it would with no probe.
        if (code != Dispatch.Code.JDK || (receiver == null && site.linkage == Site.Linkage.VIRTUAL)) {
            Kind kind = code == Dispatch.Code.NATIVE ? Kind.UNKNOWN : Kind.NOTHING;
            return new Handling(receiver, kind, Mode.READ, false, JdkOrders.NONE);
        }
        Class<?> type = receiver == null ? null : Dispatch.jdkClass(receiver);
        String owner = type == null ? site.owner : type.getName();
        boolean reads = READS.matcher(site.member).matches() || owner.startsWith("java.util.stream.");
        Kind kind = kind(type, owner, site);
        return new Handling(
                receiver,
                kind,
                reads ? Mode.READ : Mode.WRITE,
                Callbacks.mayLock(owner),
                JdkOrders.promise(kind, owner, site));
    }

    private static Kind kind(@Nullable Class<?> type, String owner, Site site) {
        String method = site.member;
        if (site.isTimed) {
            return Kind.UNKNOWN;
        } else if (site.owner.equals(Thread.class.getName())) {
            return method.matches("yield|onSpinWait|sleep")
                    ? Kind.YIELD
                    : method.matches("start|join|interrupt|<init>") ? Kind.UNKNOWN : Kind.NOTHING;
        } else if (owner.equals(LockSupport.class.getName())) {
            return method.equals("park")
                    ? Kind.PARK
                    : method.equals("unpark") ? Kind.UNPARK : method.startsWith("park") ? Kind.YIELD : Kind.NOTHING;
        } else if (owner.matches("java\\.lang\\.reflect\\.(Field|Array)|.*\\.Unsafe|.*FieldUpdater.*")) {
            return method.matches("(un)?park") ? Kind.UNKNOWN : Kind.FIRST_ARGUMENT;
        } else if (type == null) {
            // A static method or a constructor. Its arguments have probes of their own.
            return STORAGE.matcher(owner).matches()
                            || owner.matches(
                                    "java\\.lang\\.(System|ThreadLocal|invoke\\.VarHandle)|java\\.nio\\.\\w*Buffer")
                    ? Kind.NOTHING
                    : Kind.UNKNOWN;
        } else if (method.equals("wait")) {
            return Kind.UNKNOWN;
        } else if (type.isArray()) {
            return Kind.OBJECT;
        } else if (ThreadLocal.class.isAssignableFrom(type)) {
            return Kind.THREAD_LOCAL;
        } else if (VarHandle.class.isAssignableFrom(type)) {
            return Kind.VAR_HANDLE;
        } else if (Buffer.class.isAssignableFrom(type)) {
            return method.equals("array") ? Kind.UNKNOWN : Kind.BUFFER;
        } else if (!JdkClasses.isJdk(owner)
                || type.isHidden()
                || JdkClasses.isUnshared(owner)
                || owner.startsWith("java.util.Immutable")) {
            return Kind.NOTHING;
        } else if (Locks.canFollow(type, method)) {
            return Kind.LOCK;
        } else if (owner.matches("java\\.util\\.concurrent\\.atomic\\.Atomic\\w+Array")
                && !method.matches("length|toString")) {
            return Kind.ELEMENT;
        }
        boolean blocks = BLOCKS.matcher(method).matches() && type != ReentrantReadWriteLock.class;
        if (SYNCHRONIZES.matcher(owner).matches()) {
            return Kind.SYNCHRONIZED;
        }
        return STORAGE.matcher(owner).matches() && !blocks ? Kind.OBJECT : Kind.UNKNOWN;
    }
}
