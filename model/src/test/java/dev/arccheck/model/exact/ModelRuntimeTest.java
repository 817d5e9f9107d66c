package dev.arccheck.model.exact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.arccheck.spec.Profile;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.ClassFlag;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.Host;
import dev.arccheck.spec.runtime.ObjectState;
import dev.arccheck.spec.runtime.ObjectState.WeakEntry;
import dev.arccheck.spec.runtime.ObjectState.WeakTable;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.runtime.ThreadContext;
import dev.arccheck.spec.runtime.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a trace cannot state as an expectation: the model's fields, warnings and aborts, against objc4's figures. */
class ModelRuntimeTest {
    private final List<Warning> warnings = new ArrayList<>();
    private LongConsumer onDealloc = object -> {};
    private ModelRuntime model = model("779.1:x86_64");

    @ParameterizedTest
    @CsvSource(textBlock = """
            # profile,    retains, releases, extra_rc, side, has_sidetable_rc
            779.1:x86_64, 0,       0,        0,        0,      false
            779.1:x86_64, 255,     0,        255,      0,      false
            779.1:x86_64, 256,     0,        128,      128,    true
            779.1:x86_64, 256,     128,      0,        128,    true
            779.1:x86_64, 256,     129,      127,      0,      true
            779.1:arm64,  524288,  0,        262144,   262144, true
            951.1:x86_64, 0,       0,        1,        0,      false
            951.1:arm64e, 255,     0,        128,      128,    true
            951.1:x86_64, 255,     128,      0,        128,    true
            951.1:x86_64, 255,     129,      127,      0,      false
            951.1:tiny,   5,       3,        1,        2,      true
            """)
    void splitsTheCount(String profile, int retains, int releases, long inline, long side, boolean flag) {
        model = model(profile);
        long object = model.allocate();
        times(retains, () -> model.retain(object));
        times(releases, () -> model.release(object));

        ObjectState state = model.inspectObject(object);
        assertThat(List.<Object>of(
                        state.isa().extraRc(),
                        state.record().count(),
                        state.isa().hasSidetableRc()))
                .containsExactly(inline, side, flag);
    }

    @ParameterizedTest
    @CsvSource({"779.1:x86_64, 255, 128, 8", "951.1:x86_64, 254, 0, 4"})
    void onlyAMoveByCopyOverflowsAndGrowsTheEntry(String profile, int retains, long side, int capacity) {
        model = model(profile);
        long object = model.allocate();
        long source = model.allocateSlot();
        model.initWeak(source, object);
        times(3, () -> model.initWeak(model.allocateSlot(), object));
        times(retains, () -> model.retain(object));

        model.moveWeak(model.allocateSlot(), source);

        assertThat(model.inspectObject(object).record().count()).isEqualTo(side);
        assertThat(model.inspectObject(object).entry()).isEqualTo(new WeakEntry(4, capacity));
    }

    @ParameterizedTest
    @CsvSource({"4, 4", "5, 8", "6, 8", "7, 16", "12, 16", "13, 32"})
    void growsAnEntry(int slots, int capacity) {
        long object = model.allocate();
        times(slots, () -> model.initWeak(model.allocateSlot(), object));

        assertThat(model.inspectObject(object).entry()).isEqualTo(new WeakEntry(slots, capacity));
    }

    @ParameterizedTest
    @CsvSource({"4, 0", "5, 8"})
    void keepsAnEmptiedEntryOnlyIfItIsOutOfLine(int count, int capacity) {
        long object = model.allocate();
        long[] slots = LongStream.generate(model::allocateSlot).limit(count).toArray();
        LongStream.of(slots).forEach(slot -> model.initWeak(slot, object));
        LongStream.of(slots).forEach(model::destroyWeak);

        assertThat(model.inspectObject(object).entry()).isEqualTo(new WeakEntry(0, capacity));
    }

    @ParameterizedTest
    @CsvSource({"48, 48, 64", "49, 49, 128", "97, 97, 256", "384, 1, 512", "385, 65, 1024", "385, 64, 128"})
    void resizesATable(int most, int left, int capacity) {
        long[] objects = LongStream.generate(model::allocate).limit(most).toArray();
        LongStream.of(objects).forEach(object -> model.initWeak(model.allocateSlot(), object));
        LongStream.of(objects).skip(left).forEach(model::release);

        assertThat(model.inspectObject(objects[0]).table()).isEqualTo(new WeakTable(left, capacity));
    }

    @ParameterizedTest
    @CsvSource({"251, 1", "252, 2"})
    void keepsASparePageFromHalfFull(int below, int pages) {
        ThreadContext thread = model.attachThread();
        times(below, () -> model.autoreleasePoolPush(thread));
        long token = model.autoreleasePoolPush(thread);
        times(1_011 - below - 1, () -> model.autoreleasePoolPush(thread));
        assertThat(model.inspectPools(thread).pages()).isEqualTo(3);

        model.autoreleasePoolPop(thread, token);
        assertThat(model.inspectPools(thread).pages()).isEqualTo(pages);
    }

    @ParameterizedTest
    @CsvSource({"779.1, 1, 3, 3", "951.1, 4, 3, 4", "951.1, 5, 3, 15", "951.1, 1, 65536, 1", "951.1, 1, 65537, 2"})
    void coalescesARotation(String release, int count, int rounds, int cells) {
        model = model(release + ":x86_64");
        ThreadContext thread = model.attachThread();
        model.autoreleasePoolPush(thread);
        long[] objects = LongStream.generate(model::allocate).limit(count).toArray();
        times(rounds, () -> LongStream.of(objects).forEach(object -> model.retainAutorelease(thread, object)));

        assertThat(model.inspectPools(thread).cells()).isEqualTo(1 + cells);
    }

    @ParameterizedTest
    @CsvSource({"779.1:x86_64, 1", "951.1:x86_64, 0"})
    void logsAnOverrelease(String profile, int logged) {
        model = model(profile);
        onDealloc = model::release;
        model.release(model.allocate());

        assertThat(warnings).hasSize(logged).allMatch(Warning.OVERRELEASE::equals);
    }

    @Test
    void reportsAnOverwrittenSlotOnLoadingAndOnClearing() {
        model = model("951.1:x86_64");
        long object = model.allocate();
        long slot = model.allocateSlot();
        model.initWeak(slot, object);
        model.overwriteSlot(slot, model.allocate());
        model.loadWeakRetained(slot);
        model.release(object);

        assertThat(warnings).containsExactly(Warning.WEAK_NOT_REGISTERED, Warning.WEAK_ERROR);
    }

    @Test
    void abortsWhereObjc4Does() {
        ThreadContext thread = model.attachThread();
        long outer = model.autoreleasePoolPush(thread);
        long inner = model.autoreleasePoolPush(thread);
        model.autoreleasePoolPop(thread, outer);
        assertAborts(() -> model.autoreleasePoolPop(thread, inner));

        long owner = model.createInstance(model.defineClass(0, Set.of(ClassFlag.FORBIDS_ASSOCIATIONS)));
        assertAborts(() -> model.setAssociatedObject(owner, 1, model.allocate(), Policy.ASSIGN));

        onDealloc = object -> model.initWeak(model.allocateSlot(), object);
        assertAborts(() -> model.release(model.allocate()));
    }

    private static void assertAborts(Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.kind()).isEqualTo(Fault.Kind.ABORT));
    }

    private static void times(int count, Runnable call) {
        for (int i = 0; i < count; i++) {
            call.run();
        }
    }

    private ModelRuntime model(String profile) {
        World world = new World();
        return new ModelRuntime(Profile.parse(profile), world, world);
    }

    /** Puts every object in stripe 0. */
    private final class World implements Environment, Host {
        private long objects;

        @Override
        public long nextAddress() {
            return ++objects << 15;
        }

        @Override
        public long nextToDie() {
            return ArcRuntime.NIL;
        }

        @Override
        public void crossed(Boundary boundary) {}

        @Override
        public void dealloc(long object) {
            onDealloc.accept(object);
        }

        @Override
        public void destruct(long object, long cls) {}

        @Override
        public void initialize(long cls) {}

        @Override
        public long copy(long object) {
            return model.retain(object);
        }

        @Override
        public void moved(long from, long to) {}

        @Override
        public void warn(Warning warning) {
            warnings.add(warning);
        }
    }
}
