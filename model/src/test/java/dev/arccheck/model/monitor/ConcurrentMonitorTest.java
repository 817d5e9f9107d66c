package dev.arccheck.model.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.model.Violation;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Profile;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories of threads, in the notation of {@link Histories}. Each starts with a and b, and a slot w that holds a. */
class ConcurrentMonitorTest {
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
            life.once         | retain a = a; fork; 1 > release a; 2 > release a; 1 enter a; 2 enter a
            """)
    void rejects(String rule, String history) {
        assertThat(check(history).map(violation -> violation.rule().id())).contains(rule);
    }

    private static Optional<Violation> check(String history) {
        return Monitor.check(
                Histories.of("alloc a; alloc b; initWeak w a = a; " + history + "; end completed"),
                Claim.objc4(Profile.DEFAULT),
                rule -> {});
    }
}
