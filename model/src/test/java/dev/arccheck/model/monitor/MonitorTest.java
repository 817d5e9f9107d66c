package dev.arccheck.model.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.model.Violation;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.rule.Rule;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sequential histories, in the notation of {@link Histories}. Each starts with two objects, a and b. */
class MonitorTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                // Either drain order
                "push p; autorelease a = a; autorelease b = b; > pop p; dealloc a; dealloc b; <",
                "push p; autorelease a = a; autorelease b = b; > pop p; dealloc b; dealloc a; <",
                // A hand-off, or none
                "push p; autoreleaseReturnValue a = a; retainAutoreleasedReturnValue a = a; > release a; dealloc a; <; pop p",
                "push p; autoreleaseReturnValue a = a; retainAutoreleasedReturnValue a = a; release a; > pop p; dealloc a; <",
                "push p; retainAutoreleaseReturnValue a = a; retainAutoreleasedReturnValue a = a; > release a x2; dealloc a; <",
                // Either source of a move
                "initWeak w a = a; moveWeak x w; loadWeakRetained w = a",
                "initWeak w a = a; moveWeak x w; loadWeakRetained w = nil",
                // A nested dealloc, at once or put off
                "> release a; enter a; > release b; dealloc b; <; leave a; <",
                "> release a; enter a; release b; leave a; dealloc b; <",
                // What a dealloc adds to a drain goes once that dealloc is over
                "push p; autorelease a = a; > pop p; enter a; push q; autorelease b = b; leave a; dealloc b; <",
                // A value's +initialize runs before the association is stored, and an owner's after
                "> setAssociated a k b retain; initialize b; getAssociated a k = nil; <",
                "> setAssociated a k a retain; initialize a; getAssociated a k = nil; <",
                "> setAssociated a k b retain; initialize a; getAssociated a k = b; <",
                // A dangling assigned value may look like anything
                "setAssociated a k b assign; > release b; dealloc b; <; getAssociated a k = c"
            })
    void accepts(String history) {
        assertThat(check(history + "; end completed", Claim.arc())).isEmpty();
    }

    /** Each history stops at the event that breaks the rule. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run.no-crash             | > retain a; end crashed
            run.no-crash             | > initWeak w a; end aborted
            run.no-hang              | > retain a; end hung
            lock.owner               | > retain a; end badUnlock
            memory.no-use-after-free | > retain a; end usedAfterFree
            memory.no-leak           | > release a; dealloc a; <; census 2 0
            memory.no-leak           | > release a; dealloc a; <; census 1 1
            life.not-early           | retain a = a; > release a; enter a
            life.not-early           | storeStrong v a; > release a; enter a
            life.not-early           | literal s; > release s; enter s
            life.not-late            | release a
            life.not-late            | > release a; enter a; release b; leave a; <
            life.not-late            | storeStrong v a; release a; storeStrong v nil
            life.not-late            | initWeak w a = a; copyWeak x w; release a
            life.once                | > release a; enter a; retain a = a; > release a; enter a
            call.returns-argument    | retain a = b
            call.returns-argument    | push p; autorelease nil = a
            weak.load                | initWeak w a = a; loadWeakRetained w = nil
            weak.load                | initWeak w a = a; moveWeak x w; loadWeakRetained x = nil
            weak.load                | initWeak w a = a; moveWeak x w; loadWeakRetained w = nil; loadWeakRetained w = a
            weak.load                | initWeak w a = a; push p; autoreleaseReturnValue a = a; unsafeClaimAutoreleasedReturnValue a = a; loadWeakRetained w = nil
            weak.nil-after-dealloc   | initWeak w a = a; > release a; enter a; loadWeakRetained w = a
            weak.nil-after-dealloc   | initWeak w a = a; > release a; dealloc a; <; loadWeakRetained w = b
            weak.store               | initWeak w a = nil
            weak.store-dying         | > release a; enter a; initWeak w a = a
            strong.value             | storeStrong v a; loadStrong v = nil
            pool.holds               | push p; > autorelease a; enter a
            pool.holds               | push p; autorelease a = a; push q; > pop q; enter a
            pool.holds               | push p; autoreleaseReturnValue a = a; push q; > unsafeClaimAutoreleasedReturnValue a; enter a
            pool.holds               | push p; autorelease a = a; > unsafeClaimAutoreleasedReturnValue a; enter a
            pool.holds               | push p; autorelease a = a; retainAutoreleasedReturnValue a = a; > release a; enter a
            pool.holds               | push p; retainAutorelease a = a; retainAutoreleasedReturnValue a = a; > release a x2; enter a
            pool.holds               | push p; initWeak w a = a; loadWeak w = a; retainAutoreleasedReturnValue a = a; > release a x2; enter a
            pool.holds               | push p; setAssociated a k b retain; getAssociated a k = b; retainAutoreleasedReturnValue b = b; removeAssociated a; > release b x2; enter b
            pool.holds               | push p; retainAutorelease a = a; autoreleaseReturnValue a = a; unsafeClaimAutoreleasedReturnValue a = a; > unsafeClaimAutoreleasedReturnValue a; enter a
            pool.holds               | push p; autorelease a = a; > pop p; enter a; > autorelease b; enter b
            pool.holds               | push p; autorelease a = a; > pop p; enter a; autorelease b = b; push q; > pop q; enter b
            pool.holds               | setAssociated a k b retain; release b; push p; getAssociated a k = b; > removeAssociated a; enter b
            pool.drains              | push p; push q; autorelease a = a; pop p
            pool.drains              | push p; autorelease a = a; > pop p; enter a; autorelease b = b; leave a; <
            assoc.value              | setAssociated a k b assign; getAssociated a other = b
            assoc.value              | setAssociated a k b assign; removeAssociated a; getAssociated a k = b
            assoc.holds              | setAssociated a k b retain; > release b; enter b
            assoc.holds              | setAssociated a k b retain; release b; > release a; enter b
            assoc.releases           | setAssociated a k b retain; release b; setAssociated a k nil retain
            assoc.releases           | setAssociated a k b retain; release b; > release a; dealloc a; <
            assoc.copy               | setAssociated a k b copy
            class.destructors        | alloc c destructor; > release c; dealloc c; <
            class.destructors        | alloc c destructor; > release c; sent destruct c
            class.destructors        | alloc c destructor; > release c; dealloc c; sent destruct c; sent destruct c
            """)
    void rejects(String rule, String history) {
        assertThat(check(history, Claim.arc())).hasValueSatisfying(violation -> {
            assertThat(violation.rule()).hasToString(rule);
            assertThat(violation.position()).isEqualTo(events(history).size() - 1);
        });
    }

    @Test
    void aDyingStoreMayAbortOnlyIfTheRuntimeDeclaresIt() {
        String history = "> release a; enter a; > initWeak w a; end aborted";
        Claim aborts = new Claim(Level.ARC, null, true);

        assertThat(check(history, aborts)).isEmpty();
        assertThat(check(history, Claim.arc()).map(Violation::rule)).contains(Rule.RUN_NO_CRASH);
        assertThat(check(history.replace("initWeak", "initWeakOrNil"), aborts).map(Violation::rule))
                .contains(Rule.RUN_NO_CRASH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count.exact     | alloc z; > release z; enter z; retainCount a = 2; leave z; <
            weak.load       | initWeak w a = a; moveWeak x w; loadWeakRetained w = a
            """)
    void someHistoriesAreWrongOnlyForObjc4(String rule, String history) {
        assertThat(check(history, Claim.arc())).isEmpty();
        assertThat(check(history, Claim.objc4(Profile.DEFAULT)).map(Violation::rule))
                .isEqualTo(Rule.withId(rule))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
count.exact      | retainCount a = 2
count.exact      | alloc z; > release z; enter z; retainCount a = 0; leave z; <
count.try-retain | isDeallocating a = true
dead.retain      | > release a; dealloc a; <; retainIfLive a = a
dead.retain      | > release a; dealloc a; <; retainCount a = 1
dead.retain      | retainIfLive a = nil
dead.release     | > release a; dealloc a; <; surplusRelease a = false
""")
    void aQuestionAboutACountIsJudgedAtEveryLevel(String rule, String history) {
        assertThat(check(history, Claim.arc()).map(Violation::rule))
                .isEqualTo(Rule.withId(rule))
                .isPresent();
    }

    private static List<Event> events(String history) {
        return Histories.of("alloc a; alloc b; " + history);
    }

    private static Optional<Violation> check(String history, Claim claim) {
        return Monitor.check(events(history), claim, rule -> {});
    }
}
