package dev.arccheck.model.monitor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.model.Violation;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories of threads, in the notation of {@link Histories}. Each starts with a and b, and a slot w that holds a. */
class ConcurrentMonitorTest {
    private static final String PERMITTED_ABORT =
            "; 3 alloc c; 3 > release c; 3 enter c; 3 > initWeak z c; 3 end aborted";

    @ParameterizedTest
    @ValueSource(
            strings = {
                // A load on either side of the hidden mark
                "fork; 1 > release a; 2 loadWeakRetained w = nil; 1 dealloc a; 1 <; join",
                "fork; 1 > release a; 2 loadWeakRetained w = a; 1 <; join",
                "fork; 2 > loadWeakRetained w; 1 release a; 2 < a; join",
                // The release that began first need not take effect first
                "retain a = a; fork; 1 > release a; 2 release a; 1 dealloc a; 1 <; join",
                // A copy's own reference can be counted, and can be the last
                "fork; 1 > copyWeak x w; 2 retainCount a = 2; 1 <; join",
                "fork; 1 > copyWeak x w; 2 release a; 1 dealloc a; 1 <; join",
                // A setter acquires, swaps and releases in three steps
                "fork; 1 > setAssociated a k b retain; 2 retainCount b = 2; 2 getAssociated a k = nil; 1 <; join",
                "setAssociated a k b retain; fork; 1 > removeAssociated a; 2 getAssociated a k = nil;"
                        + " 2 retainCount b = 2; 1 <; join",
                // A hand-off may leave the retain to the accepting call
                "fork; 1 retainAutoreleaseReturnValue a = a; 2 retainCount a = 1;"
                        + " 1 retainAutoreleasedReturnValue a = a; 1 exitThread; join",
                // A pop is a series of releases
                "fork; 1 push p; 1 retainAutorelease a x2 = a; 1 > pop p; 2 retainCount a = 2; 1 <; join"
            })
    void accepts(String history) {
        assertThat(check(history)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The load and the final release both won.
            race.linearizable | fork; 1 > release a; 2 > loadWeakRetained w; 1 dealloc a; 2 < a; 1 <; join
            # A load gave nil, and a later one the object.
            race.linearizable | fork; 1 > release a; 2 loadWeakRetained w = nil; 2 loadWeakRetained w = a; 1 <; join
            # A move that is not atomic lost a store.
            race.linearizable | fork; 1 > moveWeak x w; 2 storeWeak w b = b; 1 <; join; loadWeakRetained x = a; loadWeakRetained w = nil
            # Real time orders these calls.
            weak.load         | fork; 1 storeWeak w b = b; 2 loadWeakRetained w = a; join
            race.linearizable | fork; 1 > retain a; 2 retainCount a = 2; 1 < a; 2 retainCount a = 1; join
            count.exact       | fork; 1 retainAutoreleaseReturnValue a = a; 2 retainCount a = 1; 1 exitThread; join
            life.not-late     | retain a = a; fork; 1 > release a; 2 > release a; 1 <; 2 <; join
            # objc4 aborts in these calls, on any thread.
            weak.refusal      | fork; 1 > release a; 1 enter a; 1 storeWeak w a = nil; 1 leave a; 1 <; join
            weak.refusal      | alloc c refusesWeak; fork; 1 initWeak x c = nil; join
            assoc.forbidden   | alloc c forbidsAssociations; fork; 1 setAssociated c k b retain; join
            # The accepting call may take the second reference, which leaves the first in the pool.
            count.exact       | fork; 1 retainAutoreleaseReturnValue a = a; 1 retainAutoreleaseReturnValue a = a; 1 retainAutoreleasedReturnValue a = a; 1 retainCount a = 2; 1 exitThread; join
            life.once         | retain a = a; fork; 1 > release a; 2 > release a; 1 enter a; 2 enter a
            """)
    void rejects(String rule, String history) {
        assertThat(rule(check(history))).contains(rule);
    }

    @Test
    void withNoOrderBetweenThreadsALostReleaseStillShowsAtTheJoin() {
        assertThat(rule(checkUnordered("retain a = a; fork; 1 release a; 2 release a; join")))
                .contains("life.not-late");
        assertThat(checkUnordered("retain a = a; fork; 1 > release a; 1 dealloc a; 1 <; 2 release a; join"))
                .isEmpty();
    }

    /** Thread 3 ends each history with an abort that the runtime has declared. Other threads' calls are still open. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                // An open call may have taken effect
                "fork; 1 > storeWeak w b; 2 loadWeakRetained w = b",
                "fork; 1 > release a; 2 loadWeakRetained w = nil",
                "fork; 1 > moveWeak x w; 2 loadWeakRetained w = nil",
                "fork; 1 > setAssociated a k b retain; 2 getAssociated a k = b",
                "fork; 1 > retain a; 2 retainCount a = 2",
                "fork; 1 > tryRetain a; 2 retainCount a = 2",
                "fork; 1 > loadWeak w; 2 retainCount a = 2",
                "fork; 1 > loadWeakRetained w; 2 release a; 2 loadWeakRetained w = a",
                "alloc o ivars; setIvar o weak a; fork; 1 > getIvar o weak; 2 retainCount a = 2",
                "setAssociated a k b retain; fork; 1 > getAssociated a k; 2 retainCount b = 3",
                // Or not
                "fork; 1 > storeWeak w b; 2 loadWeakRetained w = a",
                "fork; 1 > release a; 2 loadWeakRetained w = a",
                "fork; 1 > loadWeakRetained w; 2 > release a; 2 dealloc a; 2 <",
                // The call that was never made might have accepted the value
                "fork; 1 retainAutoreleaseReturnValue a = a; 2 retainCount a = 1"
            })
    void acceptsBeforeAPermittedAbort(String history) {
        assertThat(checkCutShort(history + PERMITTED_ABORT)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weak.load         | fork; 1 storeWeak w b = b; 2 loadWeakRetained w = a
            count.exact       | fork; 1 retain a = a; 2 retainCount a = 1
            life.not-early    | fork; 1 retain a = a; 2 > release a; 2 enter a
            # An open call takes effect once, and only after it was made.
            race.linearizable | fork; 1 > storeWeak w b; 2 loadWeakRetained w = b; 2 loadWeakRetained w = a
            weak.load         | fork; 2 loadWeakRetained w = b; 1 > storeWeak w b
            """)
    void rejectsBeforeAPermittedAbort(String rule, String history) {
        assertThat(rule(checkCutShort(history + PERMITTED_ABORT))).contains(rule);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The stored object is dying only because it was deallocated under the storing thread.
            life.not-early | retain a = a; fork; 1 > storeWeak w a; 2 > release a; 2 enter a; 1 end aborted
            # The thread that may abort is not the one that did.
            run.no-crash   | fork; 1 > release a; 1 enter a; 1 > storeWeak w a; 2 > retain b; 2 end aborted
            # Another object is dying.
            run.no-crash   | fork; 1 > release a; 1 enter a; 2 > storeWeak w b; 2 end aborted
            """)
    void anAbortNeedsAnObjectThatIsRightlyDying(String rule, String history) {
        assertThat(rule(checkCutShort(history))).contains(rule);
    }

    /** Each follows a dealloc of an object that another thread holds. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 leave a; 1 <; join; census 2 0",
                "2 > release a; 2 enter a",
                "2 > release a; 2 end usedAfterFree",
                "2 > release a; 2 end crashed",
                "2 > release a; 2 end hung",
                "2 > release a; 2 end badUnlock",
                "1 sent destruct a",
                "2 setAssociated b k b copy",
                // A callback with no call in progress, and a history with no end
                "3 enter b",
                "2 > release a",
                // A wrong result of a call that was open all along
                "4 < nil; 1 leave a; 1 <; join; end completed"
            })
    void theEarliestViolationIsReported(String rest) {
        String start = "fork; 4 > retain b; 2 loadWeakRetained w = a; 2 retainCount a = 2; 1 > release a; 1 enter a";

        assertThat(checkCutShort(start + "; " + rest)).hasValueSatisfying(violation -> {
            assertThat(violation.rule()).isEqualTo(Rule.LIFE_NOT_EARLY);
            assertThat(violation.position()).isEqualTo(events(start).size() - 1);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory.no-leak           | fork; 1 > release a; 1 dealloc a; 1 <; join; census 2 0
            memory.no-use-after-free | fork; 2 > loadWeakRetained w; 1 > release a; 1 dealloc a; 1 <; 2 end usedAfterFree
            run.no-hang              | fork; 1 > storeWeak w b; 2 loadWeakRetained w = b; 1 end hung
            # The load is right, since the store was open. The store's result is what is wrong.
            race.linearizable        | fork; 1 > storeWeak w b; 2 loadWeakRetained w = b; 1 < nil
            """)
    void theLastEventIsBlamedIfAllBeforeItWasLegal(String rule, String history) {
        Optional<Violation> violation = checkCutShort(history);

        assertThat(rule(violation)).contains(rule);
        assertThat(violation.map(Violation::position)).contains(events(history).size() - 1);
    }

    private static Optional<String> rule(Optional<Violation> violation) {
        return violation.map(found -> found.rule().id());
    }

    @ParameterizedTest
    @CsvSource({"1, false", "300, true"})
    void aCrashSaysWhetherWhatCameBeforeItCouldBeJudged(int rounds, boolean unjudged) {
        // Each round has two orders that leave different states, and only the last load shows that none fits.
        String stores = IntStream.range(0, rounds)
                .mapToObj(i -> "1 > storeWeak s%d a; 2 > storeWeak s%1$d b; 1 < a; 2 < b; ".formatted(i))
                .collect(joining());
        String slots = IntStream.range(0, rounds)
                .mapToObj(i -> "initWeak s" + i + " nil = nil; ")
                .collect(joining());
        String load = unjudged ? "1 loadWeakRetained w = nil; " : "";

        assertThat(checkCutShort(slots + "fork; " + stores + load + "1 > retain a; 1 end crashed"))
                .get()
                .returns(Rule.RUN_NO_CRASH, Violation::rule)
                .returns(unjudged, Violation::mayHideAnother);
    }

    private static Optional<Violation> check(String history) {
        return checkCutShort(history + "; end completed");
    }

    private static Optional<Violation> checkCutShort(String history) {
        return Monitor.check(events(history), Claim.objc4(Profile.DEFAULT), rule -> {});
    }

    private static Optional<Violation> checkUnordered(String history) {
        return Monitor.checkUnordered(events(history + "; end completed"), Claim.objc4(Profile.DEFAULT));
    }

    private static List<Event> events(String history) {
        return Histories.of("alloc a; alloc b; initWeak w a = a; " + history);
    }
}
