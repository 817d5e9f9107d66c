package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.TraceParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rule counts as tested only at an event that could have broken it. */
class TestedRulesTest {
    /** Each row has a trace that comes near the rule, and one that reaches it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory.no-use-after-free | literal s; retain s | alloc a
            memory.no-leak      | literal s; retain s | alloc a
            pool.holds          | alloc a; push p; retainAutorelease a; pop p | alloc a; push p; autorelease a; pop p
            pool.drains         | alloc a; push p; retainAutorelease a; pop p | alloc a; push p; autorelease a; pop p
            assoc.holds         | alloc a; alloc b; setAssociated a k b retain; removeAssociated a | alloc a; alloc b; setAssociated a k b retain; release b; release a
            assoc.releases      | alloc a; alloc b; setAssociated a k b retain; removeAssociated a | alloc a; alloc b; setAssociated a k b retain; release b; release a
            dealloc.order       | alloc a; release a | alloc a destructor; release a
            pool.order          | alloc a; push p; autorelease a; pop p | alloc a; alloc b; push p; autorelease a; autorelease b; pop p
            pool.pages          | alloc a; push p; retainAutorelease a x3; pop p | alloc a; push p; retainAutorelease a x600; pop p
            count.inline        | alloc a; retainCount a | alloc a; retain a
            count.transcription | alloc a; retain a x255 | alloc a; retain a x256
            count.borrow        | alloc a; retain a x255; release a x255 | alloc a; retain a x256; release a x129
            count.borrow        | alloc a; retain a x256; parallel { thread { retain a }; thread { retain a } } | alloc a; retain a x256; release a x129
            count.raw           | alloc a raw | alloc a raw; retain a
            class.change        | alloc a raw; parallel { thread { retain a }; thread { retain a } } | alloc a; setClass a raw
            isa.flags           | alloc a; retain a | alloc a; initWeak w a
            weak.table          | alloc a; initWeak w a | alloc a; repeat 60 { allocBeside b[i] a; initWeak w[i] b[i] }
            race.linearizable   | alloc a; parallel { thread { retain a } } | alloc a; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w } }
            weak.load           | alloc a; parallel { thread { retain a }; thread { retain a } } | alloc a; initWeak w a; parallel { thread { retain a }; thread { loadWeakRetained w } }
            """)
    void aRuleIsTestedOnlyWhereItCouldBreak(String id, String near, String reaching) {
        Rule rule = Rule.withId(id).orElseThrow();
        assertThat(coverageOf(near).of(rule)).isZero();
        assertThat(coverageOf(reaching).of(rule)).isPositive();
    }

    private static Coverage coverageOf(String trace) {
        Coverage coverage = new Coverage();
        try (JvmTarget target = new JvmTarget(new ReferenceProvider(Profile.DEFAULT))) {
            assertThat(new TraceChecker(target, Level.LAYOUT, coverage)
                            .judge(TraceParser.parse(trace).numbered(), Depth.QUICK))
                    .isInstanceOf(Verdict.Passed.class);
        }
        return coverage;
    }
}
